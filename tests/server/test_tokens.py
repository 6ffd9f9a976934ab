import logging

import pytest

import ludolog
from ludolog.server import create_app
from tests.server.sites import HOST, refusal, running_site

NEW = {"rules": "counting"}


def test_tokens_outlive_the_server_and_are_neither_stored_nor_logged(tmp_path, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    with running_site(tmp_path / "club.db") as site:
        table = site.table()
        keyed = site.post("/games", HOST, NEW, Idempotency_Key="k").json()["tokens"]
        site.play(table, 0, "act wait")
        site.play(table, 1, "nonsense")
        written = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert table.game.name.encode() in written
    said = caplog.text + "".join(capfd.readouterr())
    for token in HOST, *table.tokens, *keyed:
        assert token.encode() not in written and token not in said
    with running_site(tmp_path / "club.db", token="another") as site:
        assert site.play(table, 0, "act wait").json()["ply"] == 2
        assert refusal(site.get("/games", HOST)) == (401, "bad-token")


def test_any_stored_game_gets_tokens_and_new_ones_revoke_only_its_own(site):
    other = site.table()
    site.store.create("counting", "made-elsewhere", 3)
    old, new = (site.post("/games/made-elsewhere/tokens", HOST).json()["tokens"] for _ in "12")
    assert [site.read("/me", token)["seat"] for token in new] == [0, 1, 2]
    assert {refusal(site.get("/me", token)) for token in old} == {(401, "bad-token")}
    assert site.read("/me", other.tokens[1])["seat"] == 1


def test_a_retried_creation_gives_the_same_game_and_tokens_even_after_a_restart(location):
    answers = []
    for _ in range(2):
        with running_site(location) as site:
            answers.append(site.post("/games", HOST, NEW, Idempotency_Key="k").json())
            assert len(site.store.games()) == 1
            assert site.read("/me", answers[0]["tokens"][1])["seat"] == 1
    assert answers[0] == answers[1]


def test_a_retried_creation_does_not_bring_revoked_tokens_back(site):
    made = site.post("/games", HOST, NEW, Idempotency_Key="k").json()
    other = site.post("/games", HOST, NEW | {"players": 3}, Idempotency_Key="k")
    assert refusal(other) == (409, "key-reused")
    site.post(f"/games/{made['name']}/tokens", HOST)
    assert refusal(site.post("/games", HOST, NEW, Idempotency_Key="k")) == (409, "tokens-replaced")
    assert site.get("/me", made["tokens"][0]).status_code == 401


def test_the_hosts_token_comes_from_the_environment_and_is_not_printed(start, monkeypatch, capsys):
    monkeypatch.setenv("LUDOLOG_TOKEN", "from-outside")
    assert start(token=None).read("/me", "from-outside")["role"] == "host"
    assert capsys.readouterr().out == ""


def test_with_no_token_given_one_is_made_and_printed(start, monkeypatch, capsys):
    monkeypatch.setenv("LUDOLOG_TOKEN", "")
    site = start(token=None)
    token = capsys.readouterr().out.split()[-1]
    assert len(token) == 32 and site.read("/me", token)["role"] == "host"


@pytest.mark.parametrize("token", ["", "two words", "clé", 7])
def test_a_token_that_no_header_could_carry_is_refused(token):
    with ludolog.open(":memory:") as store, pytest.raises(ludolog.BadOptions, match="ASCII"):
        create_app(store, token=token)


def test_one_seats_token_is_replaced_while_the_other_plays_on(site):
    table = site.table("counting")
    with site.stream(f"{table.path}/stream?since=1", table.tokens[1]) as lost:
        new = site.post(f"{table.path}/tokens/1", HOST).json()["token"]
        assert lost.end() == "bad-token"
    assert site.play(table, 0, "add 1").status_code == 200
    assert refusal(site.play(table, 1, "add 1")) == (401, "bad-token")
    assert site.post(f"{table.path}/moves", new, {"move": "add 1"}).json()["ply"] == 2
    assert refusal(site.post(f"{table.path}/tokens/2", HOST)) == (404, "no-such-seat")


def test_the_spectators_token_follows_its_game_and_gives_no_rights(start):
    site = start(spectator_streams=1)
    table, other = site.table(name="before"), site.table()
    assert site.read(f"{table.path}/table")["spectator_token"] is None
    token = site.read(f"{table.path}/table", table.tokens[0])["spectator_token"]
    site.store.rename("before", "after")
    assert site.read("/me", token) == {"role": "spectator", "game": "after", "seat": None}
    assert site.read("/games/after", token) == site.read("/games/after")
    moved = site.post("/games/after/moves", token, {"move": "act wait"})
    assert refusal(moved) == (403, "spectator")
    with site.stream(f"{other.path}/stream") as first:
        first.message()
        with site.stream("/games/after/stream", token) as second:
            assert refusal(second.response) == (429, "limit")
    assert refusal(site.get(other.path, token)) == (401, "bad-token")
    for game in other.game.id, 0, 10**17:
        assert refusal(site.get("/me", f"{game}.{token.partition('.')[2]}")) == (401, "bad-token")
    site.store.delete("after")
    assert refusal(site.get("/me", token)) == (401, "bad-token")
