"""Bad requests and bad stores: always `{code, message}`, and never a path."""

import sqlite3
from contextlib import closing

import pytest

import ludolog
from ludolog.server import Limits
from tests.server.sites import HOST, eventually, headers_of, refusal
from tests.toys import Counting

JSON = headers_of(HOST, Content_Type="application/json")
HUGE = "9" * 40


class Retired(Counting):
    name = "retired"


class Faulty(Counting):
    name = "faulty"

    def view(self, state, viewer):
        raise KeyError("the ace of spades")


def test_the_frameworks_own_refusals_have_our_shape(site):
    assert refusal(site.get("/nowhere")) == refusal(site.get("/docs")) == (404, "no-such-route")
    assert refusal(site.call("DELETE", "/games")) == (405, "bad-method")
    missing = site.post("/games", HOST, {})
    assert (missing.status_code, missing.json()["message"]) == (
        422,
        "The field 'rules' is missing.",
    )


def test_a_405_lists_every_method_of_its_route(site):
    allowed = site.call("DELETE", "/games").headers["allow"]
    assert set(allowed.split(", ")) == {"GET", "HEAD", "POST"}


@pytest.mark.parametrize("route", ["", "/stream", "/tree", "/nowhere"])
def test_head_gets_the_headers_of_get_and_no_body(site, route):
    path = site.table().path + route
    head = site.call("HEAD", path)
    with site.stream(path) as stream:
        got = stream.response
    assert (head.status_code, head.content) == (got.status_code, b"")
    for name in "content-type", "content-length", "cache-control":
        assert head.headers.get(name) == got.headers.get(name)


def test_a_challenge_names_the_error_only_if_a_bearer_token_was_sent(site):
    for sent, ending in ("Bearer wrong", ', error="invalid_token"'), ("Basic wrong", ""):
        answer = site.client.get("/me", headers={"Authorization": sent})
        assert answer.headers["www-authenticate"] == f'Bearer realm="ludolog"{ending}'


def test_a_wrong_token_is_refused_ahead_of_a_bad_body(site):
    assert refusal(site.post(f"{site.table().path}/moves", "wrong", {})) == (401, "bad-token")


def test_health_fails_once_the_store_cannot_be_read(start):
    site = start()
    assert site.read("/health") == {"status": "ok"}
    site.store.close()
    assert refusal(site.get("/health"))[0] == 503


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"null",
        b"[]",
        b"{",
        b"\xff\xfe\xfd",
        pytest.param(b"[" * 30_000, id="deep"),
        pytest.param(b'{"move": ' + b'{"a":' * 400 + b"1" + b"}" * 401, id="nested"),
        pytest.param(b'{"move": "add 1", "expect": ' + b"9" * 5000 + b"}", id="digits"),
        b'{"move": "add 1", "expect": NaN}',
        b'{"move": "add 1", "expect": true}',
        b'{"move": "add 1", "expect": "1"}',
        b'{"move": "add 1", "exepct": 1}',
        b'{"move": "add 1", "\\ud800": 1}',
        b'{"move": "\\ud800"}',
        b'{"move": "add \\u0000"}',
        b'{"move": "deal \\ud800"}',
        b'{"move": {"type": "deal", "piece": "\\ud800"}}',
        b'{"move": {"type": "add", "amount": 1e999}}',
        b'{"move": {"type": ["add"]}}',
        b'{"move": 1}',
    ],
)
def test_a_bad_move_body_is_a_422_and_plays_nothing(site, body):
    table = site.table("counting")
    assert refusal(site.client.post(f"{table.path}/moves", content=body, headers=JSON))[0] == 422
    assert table.game.revision == 1


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ('"rules": "chess"', "unknown-rules"),
        ('"rules": "os:getpid"', "unknown-rules"),
        ('"rules": "\\ud800"', "unknown-rules"),
        ('"rules": "rune", "name": "../up"', "bad-name"),
        ('"rules": "rune", "players": 3', "bad-players"),
        ('"rules": "rune", "players": true', "bad-request"),
        ('"rules": "rune", "players": ["a", "\\ud800"]', "bad-players"),
        (f'"rules": "rune", "seed": {HUGE}', "bad-seed"),
        ('"rules": "rune", "options": {"\\ud800": 1}', "bad-options"),
        ('"rules": "rune", "options": {"cards": "\\ud800"}', "bad-options"),
        ('"rules": "rune", "options": {"cards": "cards.txt"}', "bad-options"),
        ('"rules": "tikal", "options": {"mode": NaN}', "bad-options"),
    ],
)
def test_a_bad_new_game_is_a_422(site, fields, code):
    assert refusal(site.client.post("/games", content=f"{{{fields}}}", headers=JSON)) == (422, code)


@pytest.mark.parametrize("number", [HUGE, f"-{HUGE}", "-1", "1.5", "%00", ""])
@pytest.mark.parametrize(
    "query", ["?at=", "?event=", "?seat=", "/diff?before=", "/diff?before_event=", "/frame?event="]
)
def test_a_number_that_names_nothing_is_refused(site, query, number):
    table = site.table("counting")
    for token in HOST, None:
        assert refusal(site.get(table.path + query + number, token))[0] in (403, 404, 422)


def test_json_sent_as_a_form_is_told_what_to_change(site):
    headers = headers_of(HOST, Content_Type="application/x-www-form-urlencoded")
    response = site.client.post("/games", content='{"rules": "rune"}', headers=headers)
    assert response.status_code == 422 and "application/json" in response.json()["message"]


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_body_may_reach_the_limit_but_not_pass_it(site, in_chunks):
    path = f"{site.table('counting').path}/moves"

    def send(size):
        body = b'{"move": "add 1"}'.ljust(size)
        content = iter([body[:40_000], body[40_000:]]) if in_chunks else body
        return site.client.post(path, content=content, headers=JSON)

    assert refusal(send(65_537)) == (413, "too-large")
    assert send(65_536).json()["ply"] == 1


def test_a_read_only_store_serves_and_refuses_every_write(start_at, location):
    table = start_at(location).table("counting")
    site = start_at(location, readonly=True)
    assert site.read(table.path, table.tokens[0])["moves"]
    for response in (
        site.play(table, 0, "add 1"),
        site.post("/games", HOST, {"rules": "counting"}),
        site.post(f"{table.path}/tokens", HOST),
        site.call("PUT", f"{table.path}/bots/0", HOST, {"bot": "random"}),
    ):
        assert refusal(response) == (403, "read-only") and location not in response.text
    with site.stream(f"{table.path}/stream?since=1") as stream:
        table.game.play("add 1")
        assert stream.change()["ply"] == 1


def test_trouble_with_the_store_is_a_503_and_only_the_log_names_the_file(
    start_at, tmp_path, caplog
):
    path = tmp_path / "club.db"
    with ludolog.open(path, rules=[Retired, Counting]) as store:
        store.create("retired", "old")
        store.create("counting", "torn").play("add 1")
    with closing(sqlite3.connect(path, isolation_level=None)) as raw:
        raw.execute("DROP TRIGGER guard_update")
        raw.execute("UPDATE events SET payload = x'00' WHERE game = 2 AND id = 2")
        site = start_at(path, timeout=0.2)
        table = site.table("counting")
        raw.execute("BEGIN IMMEDIATE")
        busy = site.post(f"{table.path}/moves", HOST, {"move": "add 1"})
        raw.execute("ROLLBACK")
    assert refusal(busy) == (503, "busy")
    assert busy.headers["retry-after"] == "1"
    assert "retry-after" not in site.get("/games/torn", HOST).headers
    assert "club.db" not in busy.text and "club.db" in caplog.text
    assert refusal(site.get("/games/old", HOST)) == (503, "unknown-rules")
    assert refusal(site.get("/games/torn", HOST)) == (503, "corrupt-log")
    assert site.read("/games/torn?at=0", HOST)["ply"] == 0
    assert len(site.read("/games", HOST)) == 3
    assert site.play(table, 0, "add 1").status_code == 200


def test_a_lost_database_is_a_503_and_moves_streams_and_bots_go_on_once_it_is_back(
    start_at, own_cluster
):
    site = start_at(own_cluster.url(), bots={"two": lambda position, seat, random: "add 2"})
    table = site.table("counting")
    site.call("PUT", f"{table.path}/bots/1", HOST, {"bot": "two"})
    own_cluster.stop()
    for response in site.get("/health"), site.play(table, 0, "add 1", Idempotency_Key="k"):
        assert refusal(response) == (503, "unavailable")
        assert response.headers["retry-after"] == "1"
    own_cluster.start()
    eventually(lambda: site.get("/health").is_success)
    with site.stream(f"{table.path}/stream?since=1") as stream:
        eventually(lambda: site.play(table, 0, "add 1", Idempotency_Key="k").is_success)
        assert [stream.change()["events"][0]["text"] for _ in "12"] == ["add 1", "add 2"]


def test_a_bug_in_a_games_rules_gives_nothing_away(start):
    site = start(rules=[Faulty])
    response = site.get(site.table("faulty").path)
    assert refusal(response) == (500, "internal") and "spades" not in response.text
    assert response.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("value", [0, -1, 1.5, True, None, float("nan")])
def test_a_limit_must_be_a_number_above_zero(value):
    with pytest.raises(ludolog.BadOptions, match="streams"):
        Limits(streams=value)
