"""`resign`, `end`, `takeback` and `undo --to`."""

import pytest

from tests.cli.terminal import data, error, run

pytestmark = pytest.mark.usefixtures("toys")


def test_the_leader_may_resign_and_loses():
    shown = run("resign sums --seat 0").stdout
    assert shown.endswith("Game over, Ann resigned: Bo wins, 3-4.\n")
    assert run("log sums").stdout.endswith("The game is over: Ann resigned.\n")
    assert "Ann resigned" in run("tree sums").stdout
    assert "Ann resigned" in run("replay sums --from 4").stdout
    assert "resigned" not in run("log sums@3").stdout
    assert error("move sums add 1")["code"] == "game-over"


def test_only_the_host_undoes_an_ending():
    assert data("resign sums --seat 1")["ending"] == {"reason": "resigned", "seat": 1}
    assert error("undo sums --seat 1")["code"] == "game-over"
    assert "Undone  the ending\nsums@4 " in run("undo sums").stdout


@pytest.mark.parametrize(
    ("flags", "winners", "reason"),
    [
        ("", [], "timeout"),
        ("--winners 1", [1], "timeout"),
        ("--winners 0,1 --reason late", [0, 1], "late"),
    ],
)
def test_the_host_ends_a_game_with_winners_and_a_reason(flags, winners, reason):
    status = data(f"end sums {flags}")
    assert (status["is_over"], status["winners"], status["scores"]) == (True, winners, [4, 3])
    assert f"ended by the host ({reason})" in run("show sums").stdout


def test_stats_count_the_games_that_ended_early(toys):
    run("resign sums --seat 0")
    toys.create("counting", "full", ["Cy", "Bo"], options={"goal": 6})
    for _ in range(3):
        run("move full add 3")
    assert [one["reasons"] for one in data("stats")] == [{"resigned": 1, "finished": 1}]
    assert "as they stood: 1 resigned." in run("stats").stdout
    assert [one["reasons"] for one in data("stats --player Cy")] == [{"finished": 1}]


def test_a_takeback_needs_consent_and_crosses_the_rivals_reply():
    asked = run("takeback sums --seat 0").stdout
    assert "Ann asks to go back to ply 2" in asked and "Waiting for Bo." in asked
    assert "Ann asks" in run("show sums").stdout and "Ann asks" in run("log sums").stdout
    assert data("show sums")["ply"] == 4
    suggested = asked.partition("To answer: ludolog ")[2].partition(" (or")[0]
    assert "Undone  Ann: add 3; Bo: add 1\nsums@2 " in run(suggested).stdout


def test_an_answer_to_an_old_request_accepts_no_newer_one():
    old = data("takeback sums --seat 0")["takeback"]["id"]
    assert data("takeback sums --seat 1 --refuse")["takeback"] is None
    assert data("takeback sums --seat 1 --to 0")["takeback"]["to"] == 0
    error(f"takeback sums --seat 0 --accept {old}")
    assert data("show sums")["ply"] == 4
    assert data("takeback sums --seat 0 --accept")["ply"] == 0


def test_undo_goes_back_to_a_ply_in_one_command(toys):
    assert data("undo sums --to 1")["scores"] == [1, 0]
    assert [change.kind for change in toys.game("sums").changes(5)] == ["undo"]


@pytest.mark.parametrize(
    "command",
    [
        "resign sums --seat 0",
        "end sums",
        "takeback sums --seat 0",
        "amend sums@2 add 1",
        "promote sums:side",
        "branch sums@3 new",
        "rename sums:side new",
        "delete sums:side --yes",
    ],
)
def test_a_retry_with_its_key_writes_nothing_more_and_gets_the_first_answer(toys, command):
    toys.game("sums").branch("side")
    first = data(f"{command} --key k")
    for branch in toys.game("sums").branches():
        toys.game("sums", branch.name).undo()
    cursor = toys.cursor
    assert (data(f"{command} --key k"), toys.cursor) == (first, cursor)


def test_the_list_says_why_a_game_ended_early():
    run("resign sums --seat 1")
    run("end cards --reason flood")
    _, sums, cards = run("list").stdout.splitlines()
    assert "over: Bo resigned" in sums and "over: flood" in cards


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("resign sums", 2),
        ("resign sums --seat 2", 1),
        ("resign sums --seat 0 --expect 4", 1),
        ("end sums --winners Ann", 2),
        ("end sums --winners 2", 1),
        ("end sums --reason 'two words'", 1),
        ("end sums --seat 2", 1),
        ("end sums --expect 4", 1),
        ("takeback sums --seat 0 --accept", 1),
        ("takeback sums --seat 0 --accept --refuse", 2),
        ("takeback sums --seat 0 2", 2),
        ("takeback sums --seat 0 --to 9", 1),
        ("takeback sums --seat 0 --expect 4", 1),
        ("undo sums --to 1 --steps 2", 2),
        ("undo sums --to 1 --seat 1", 1),
    ],
)
def test_a_refusal_writes_nothing(toys, command, status):
    error(command, exits=status)
    assert toys.game("sums").revision == 5


@pytest.mark.parametrize(
    ("winners", "told"),
    [
        ("0,1,2,3", ": a draw, 0-0-0-0."),
        ("0,2", ": Ann and Cy win, 0-0-0-0."),
    ],
)
def test_partners_win_together_and_a_tie_of_all_sides_is_a_draw(winners, told):
    run("new rune --name pairs --players Ann,Bo,Cy,Di")
    assert run(f"end pairs --winners {winners}").stdout.endswith(f"{told}\n")
