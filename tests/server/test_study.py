"""Corrections, notes, branches, hints and analysis."""

import pytest

from tests.server.sites import HOST, refusal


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
