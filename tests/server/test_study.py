"""Corrections, notes, branches, hints and analysis."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.sites import HOST, PATIENCE, eventually, refusal


def counted(site, *amounts, **body):
    table = site.table("counting", **body)
    for amount in amounts:
        table.game.play(f"add {amount}")
    return table


def follow(stream, until):
    """The line as a follower keeps it who knows only the one rule."""
    line, revision = [], 0
    while revision < until:
        change = stream.change()
        assert change["revision"] > revision
        revision = change["revision"]
        line = [event for event in line if event["id"] <= change["base"]] + change["events"]
    return [event["text"] for event in line]


def test_a_follower_ends_on_the_corrected_line(site):
    table = counted(site, 1, 1, 3)
    with site.stream(f"{table.path}/stream") as stream:
        amended = site.post(f"{table.path}/amend", HOST, {"moves": ["add 2"], "ply": 2}).json()
        assert amended["scores"] == [4, 2]
        assert follow(stream, amended["revision"]) == ["add 1", "add 2", "add 3"]


def test_a_correction_that_does_not_fit_writes_nothing(site):
    table = counted(site, 1, 1)
    revision = table.game.revision
    assert site.post(f"{table.path}/amend", HOST, {"moves": ["add 9"], "ply": 1}).status_code == 422
    assert table.game.revision == revision


def test_followers_of_both_branches_end_on_the_traded_lines(site):
    table = counted(site, 1, 1)
    side = table.game.branch("side", 1)
    side.play("add 3")
    with (
        site.stream(f"{table.path}/stream") as main,
        site.stream(f"{table.path}/stream?branch=side&since={side.revision}", HOST) as other,
    ):
        promoted = site.post(f"{table.path}/branches/side/promote", HOST).json()
        assert (promoted["branch"], promoted["scores"]) == ("main", [1, 3])
        assert follow(main, promoted["revision"]) == ["add 1", "add 3"]
        assert follow(other, side.revision) == ["add 1"]  # what follows the fork


def test_a_branchs_stream_follows_its_renaming_and_ends_with_its_deletion(site):
    table = counted(site, 1)
    branches, since = f"{table.path}/branches", table.game.branch("side").revision
    with site.stream(f"{table.path}/stream?branch=side&since={since}", HOST) as stream:
        assert site.call("PATCH", f"{branches}/side", HOST, {"name": "b"}).json()["branch"] == "b"
        assert stream.change()["branch"] == "b"
        assert site.call("DELETE", f"{branches}/b", HOST).status_code == 204
        assert stream.end() == "no-such-branch"
    assert [branch["name"] for branch in site.read(branches, HOST)] == ["main"]
    assert site.call("DELETE", f"{branches}/main", HOST).status_code == 422


def test_a_note_reaches_no_seat_until_the_game_is_over(site):
    table, text = counted(site, 1, 2), 'Bo holds "the ace" <b>#1'
    notes = site.call("PUT", f"{table.path}/notes", HOST, {"text": text, "at": 1}).json()
    assert notes == [{"event": 2, "ply": 1, "text": text}]
    for route in "", "/timeline", "/frame", "/changes", "/events?labels=true":
        assert "the ace" not in site.get(table.path + route, table.tokens[0]).text
    table.game.end()
    assert site.read(f"{table.path}/notes") == notes
    assert site.call("PUT", f"{table.path}/notes", HOST, {"text": None, "at": 1}).json() == []


def test_one_line_is_exported_up_to_a_ply(site):
    table = counted(site, 1, 1)
    table.game.branch("side", 1).play("add 3")
    for query, events in ("branch=side&branches=false", ["add 1", "add 3"]), ("at=1", ["add 1"]):
        copy = site.store.import_record(site.get(f"{table.path}/export?{query}", HOST).text)
        assert (list(map(str, copy.events())), len(copy.branches())) == (events, 1)


def test_a_hint_puts_the_winning_move_first(site):
    table = counted(site, 1, 3, options={"goal": 4})
    hints = site.read(f"{table.path}/hint?iterations=60", HOST)
    assert sorted(hint["text"] for hint in hints) == ["add 1", "add 2", "add 3"]
    assert (hints[0]["text"], hints[0]["label"]) == ("add 3", "Add 3")


def test_an_analysis_finds_the_move_that_threw_the_game_away(site):
    table = counted(site, 3, 3, 1, 3, options={"goal": 6})
    decisions = site.read(f"{table.path}/analysis?seat=0&iterations=60", table.tokens[1])
    assert [decision["ply"] for decision in decisions] == [1, 3]
    lost = decisions[1]
    assert (lost["played_labels"], lost["best_labels"]) == (["Add 1"], ["Add 3"])
    assert lost["points_lost"] > 0


@pytest.mark.parametrize("query", ["hint?iterations=51", "analysis?iterations=51", "analysis"])
def test_work_past_a_limit_is_refused(start, query):
    site = start(analysis_iterations=50, analysis_plies=2)
    table = counted(site, 1, 1, 1)
    assert refusal(site.get(f"{table.path}/{query}", HOST)) == (422, "bad-budget")


def test_an_analysis_is_stopped_at_its_time_limit_and_frees_its_place(start):
    site = start(analysis_seconds=0.001, analyses=1)
    table = counted(site, 1, 1, 1)
    for _ in "12":
        late = site.get(f"{table.path}/analysis", HOST)
        assert refusal(late) == (503, "too-slow") and "retry-after" not in late.headers


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [
        ("POST", "/end", {"winners": [1]}),
        ("POST", "/amend", {"moves": ["add 2"], "ply": 1}),
        ("POST", "/branches/side/promote", None),
        ("PATCH", "/branches/side", {"name": "other"}),
        ("DELETE", "/branches/side", None),
        ("PATCH", "", {"name": "renamed", "players": ["Ann", "Bo"]}),
    ],
)
def test_a_retry_gets_the_first_answer_though_the_game_has_moved_on(site, method, route, body):
    table = counted(site, 1, 1)
    table.game.branch("side", 1).play("add 3")
    first = site.call(method, table.path + route, HOST, body, Idempotency_Key="k")
    for branch in table.game.branches():
        site.store.game(table.game.id, branch.name).undo()
    cursor = site.store.cursor
    again = site.call(method, table.path + route, HOST, body, Idempotency_Key="k")
    assert (again.status_code, again.text) == (first.raise_for_status().status_code, first.text)
    assert site.store.cursor == cursor


def test_renaming_a_missing_game_changes_no_game_that_has_the_new_name(site):
    table = counted(site)
    body = {"name": table.game.name, "players": ["Ann", "Bo"]}
    answer = site.call("PATCH", "/games/missing", HOST, body, Idempotency_Key="k")
    assert (refusal(answer), table.game.revision) == ((404, "no-such-game"), 1)


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [
        ("POST", "/end", None),
        ("POST", "/moves", {"move": "add 1"}),
        ("PUT", "/notes", {"text": "Bold"}),
        ("PATCH", "", {"name": "NAME-new"}),
        ("PATCH", "", {"public": True}),
        ("DELETE", "", None),
    ],
)
def test_a_retry_never_acts_on_a_game_that_has_since_taken_the_name(site, method, route, body):
    table = counted(site, public=False)
    name = table.game.name
    body = {"name": f"{name}-new"} if body and "name" in body else body
    request = method, table.path + route, HOST, body
    first = site.call(*request, Idempotency_Key=name).raise_for_status()
    if site.get(table.path, HOST).is_success:
        site.store.rename(name, f"{name}-old")
    counted(site, name=name, public=False)
    cursor = site.store.cursor
    assert site.call(*request, Idempotency_Key=name).status_code == first.status_code
    assert site.store.cursor == cursor and site.get(table.path).status_code == 404


def test_a_redo_goes_to_a_ply_in_one_command(site):
    table = counted(site, 1, 2, 3)
    table.game.undo(3)
    assert site.post(f"{table.path}/redo", HOST, {"to": 2}).json()["scores"] == [1, 2]


def test_an_analysis_that_is_running_is_joined_and_not_begun_again(start, monkeypatch):
    begun, release = [], threading.Event()

    def analyse(game, **_):
        begun.append(game)
        release.wait(PATIENCE)
        return []

    monkeypatch.setattr("ludolog.bots.analyse", analyse)
    site = start(analyses=1)
    table = counted(site, 3, options={"goal": 3})
    path, token = f"{table.path}/analysis", table.tokens[0]
    with ThreadPoolExecutor(3) as pool:
        requests = [pool.submit(site.get, path, token) for _ in range(3)]
        eventually(lambda: begun)
        assert refusal(site.get(f"{path}?seat=0", token)) == (429, "limit")
        release.set()
        assert [request.result().status_code for request in requests] == [200] * 3
    assert len(begun) == 1
    table.game.amend(["add 1"], reopen=True)
    assert site.get(path, HOST).is_success and len(begun) == 2


def test_a_player_finishes_a_what_if_alone_and_nobody_else_may_touch_it(start):
    site = start(bots={"three": lambda position, seat, random: "add 3"})
    table = counted(site, 3, 1, 3, options={"goal": 6})
    (own, rival), branch = table.tokens, f"{table.path}/branches/mine"
    site.post(f"{table.path}/branches", own, {"name": "mine", "at": 0}).raise_for_status()

    def play(token, seat):
        return site.post(f"{table.path}/moves?branch=mine&seat={seat}", token, {"move": "add 1"})

    assert refusal(play(rival, 0)) == (403, "not-your-seat")
    assert [play(own, seat).json()["ply"] for seat in (0, 1)] == [1, 2]
    for seat in 0, 1:
        seating = "PUT", f"{table.path}/bots/{seat}?branch=mine"
        assert site.call(*seating, rival, {"bot": "three"}).status_code == 403
        assert site.call(*seating, own, {"bot": "three"}).json()["bots"][seat] == "three"
    eventually(lambda: site.read(f"{table.path}?branch=mine", own)["scores"] == [7, 4])
    assert site.read(f"{table.path}/table", own)["bots"] == [None, None]
    assert site.call("PATCH", branch, rival, {"name": "b"}).status_code == 403
    assert site.call("DELETE", branch, rival).status_code == 403
    for _ in "12":
        renamed = site.call("PATCH", branch, own, {"name": "b"}, Idempotency_Key="k")
        assert renamed.json()["branch"] == "b"
    for _ in "12":
        deleted = site.call("DELETE", f"{table.path}/branches/b", own, Idempotency_Key="j")
        assert deleted.status_code == 204


def test_a_player_takes_a_bots_seat_on_its_own_branch_only(site):
    table = counted(site, 3, options={"goal": 3})
    site.call("PUT", f"{table.path}/bots/1", HOST, {"bot": "random"})
    site.post(f"{table.path}/branches", table.tokens[0], {"name": "mine", "at": 0})
    taken = site.call("DELETE", f"{table.path}/bots/1?branch=mine", table.tokens[0])
    assert taken.json()["bots"] == [None, None]
    assert site.read(f"{table.path}/table")["bots"] == [None, "random"]


def test_a_seats_retry_is_answered_after_its_game_was_renamed(site):
    table = counted(site, public=False)
    first, name = site.play(table, 0, "add 1", Idempotency_Key="k").json(), table.game.name
    site.store.rename(name, f"{name}-old")
    namesake = counted(site, name=name)
    assert site.play(table, 0, "add 1", Idempotency_Key="k").json()["revision"] == first["revision"]
    assert site.play(namesake, 0, "add 2", Idempotency_Key="k").json()["scores"] == [2, 0]
