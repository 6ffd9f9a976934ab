"""Forfeits, clocks, players' ids, happenings and reopening."""

import re
from datetime import UTC, datetime, timedelta

import pytest

import ludolog
from tests.cli.terminal import data, error, on_a_terminal, printed, run, screen
from tests.toys import Counting

pytestmark = pytest.mark.usefixtures("toys")

TOLD = "--rules tests.server.toys:Told"


def started_an_hour_ago(name, players, clock):
    then = datetime.now(UTC) - timedelta(hours=1)
    with ludolog.open("ludolog.db", rules=[Counting], now=lambda: then) as store:
        store.create("counting", name, players, clock=clock)


def test_one_of_three_resigns_and_the_others_play_on():
    run("new counting --name g --players Ann,Bo,Cy")
    shown = run("resign g --seat 0").stdout
    assert "Ann resigned, and is out.\n" in shown and shown.endswith("Bo to move.\n")
    assert data("show g")["forfeits"] == [{"seat": 0, "reason": "resigned"}]
    assert "Ann resigned, and is out." in run("log g").stdout
    assert "is out" not in run("undo g").stdout


def test_a_partner_is_not_said_to_have_resigned():
    run("new rune --name g --players Ann,Bo,Cy,Di")
    shown = run("resign g --seat 2").stdout
    assert "Cy resigned: Bo and Di win" in shown and "Ann resigned" not in shown


def test_a_stored_game_whose_rules_are_not_installed_says_how_to_name_them():
    assert "--rules MODULE:OBJECT" in error("show sums", env={"LUDOLOG_RULES": ""})["message"]


@on_a_terminal
@pytest.mark.parametrize("command", ["list", "log g", "log g --changes"])
def test_a_table_fits_a_terminal_of_80_columns(command):
    run("new arnak --name g --players Annabel,Bartholomew,Cynthia,Dimitri --clock 3d/turn")
    lines = screen(*command.split()).read().splitlines()
    assert len(lines) > 3 and max(len(line) for line in lines if "Clocks" not in line) <= 80


@pytest.mark.parametrize(("time", "seconds"), [("90", 90), ("5m", 300), ("'1h 30M'", 5400)])
def test_time_is_added_to_one_clock(time, seconds):
    run("new counting --name g --players Ann,Bo --clock 10m+5s")
    assert re.search(r"Clocks:  Ann (10:00|9:\d\d) running  Bo 10:00\n", run("show g").stdout)
    assert data(f"add-time g {time} --seat 1")["clocks"][1]["left"] == 600 + seconds


def test_bad_clocks_and_times_are_refused():
    assert error("new counting --clock soon")["code"] == "bad-clock"
    assert error("add-time sums 5m")["code"] == "no-clock"
    assert error("add-time sums:side 5m", exits=2)["code"] == "bad-point"
    for time in "soon", "1h30", "9" * 400:
        assert error(f"add-time sums {time}", exits=2)["code"] == "usage"


def test_timeouts_forfeits_those_who_are_late_once():
    started_an_hour_ago("late", ["Ann", "Bo"], "10m")
    started_an_hour_ago("early", ["Ann", "Bo"], "3d/turn")
    refused = error("move late add 1")
    assert refused["code"] == "out-of-time" and "legal move" not in refused["message"]
    assert "Clocks:  Ann out of time  Bo 10:00\n" in run("show late").stdout
    assert re.search("to move, out of time .*\n.*to move, 2d 2[23]h left ", run("list").stdout)
    assert run("timeouts").stdout == "late: Ann ran out of time. The game is over.\n"
    assert (run("timeouts").stdout, data("timeouts")) == ("", [])
    assert run("show late").stdout.endswith("Game over, Ann ran out of time: Bo wins, 0-0.\n")
    assert "over: Ann ran out of time" in run("list").stdout


def test_the_prompt_shows_clocks_and_goes_on_without_whoever_is_late():
    started_an_hour_ago("g", ["Ann", "Bo", "Cy"], "10m")
    shown = printed("play g")
    assert "Ann ran out of time, and is out." in shown and "Clocks:" in shown and "Bo> " in shown


def test_ids_tell_players_of_one_name_apart():
    for name, one in ("a", "id-1"), ("b", "id-2"):
        run(f"new counting --name {name} --players Ann,Bo --player-id {one} --player-id id-0")
        run(f"resign {name} --seat 1")
    assert [game["name"] for game in data("list --player id-2")] == ["b"]
    assert [report["games"] for report in data("stats --player id-1")] == [1]
    assert data("player a 0 Cy --player-id id-3")["player_ids"] == ["id-3", "id-0"]
    assert "\nAnn (id-2) " in run("stats").stdout
    assert "--player-id" in error("new counting --players 2 --player-id x", exits=2)["message"]


def test_happenings_are_told_after_a_move_in_the_log_and_at_the_prompt():
    run(f"new told --name g --players Ann,Bo {TOLD}")
    for shown in (
        printed(f"move g add 2 {TOLD}"),
        printed(f"log g {TOLD}"),
        printed(f"replay g {TOLD}"),
    ):
        assert "* Ann has 2\n" in shown and "Only for seat 1" not in shown
    assert "* Only for seat 1\n" in printed(f"log g --seat 1 {TOLD}")
    shown = printed(f"play g --bot 0=random {TOLD}", "add 3")
    assert "* Ann has 2\n" in shown and "* Bo has 3\n" in shown
    assert data(f"log g --changes --labels {TOLD}")[1]["events"][0]["happenings"]


def test_a_game_that_a_seat_looked_into_needs_reopen(toys):
    run("end cards")
    toys.game("cards").seat(0).export()
    refused = error("undo cards")
    assert refused["code"] == "was-open" and "--reopen" in refused["message"]
    assert "was reopened" in run("undo cards --reopen").stdout


def test_a_redo_goes_to_a_ply():
    run("undo sums --to 0")
    assert "Redone  Ann: add 1; Bo: add 2\n" in run("redo sums --to 2").stdout


def test_an_amendment_names_the_branches_that_it_left_behind():
    run("branch sums@2 side")
    assert "still hold what was corrected: side." in run("amend sums@1 add 2").stdout


def test_the_list_gives_the_rules_version():
    assert " counting@1 " in run("list").stdout


@pytest.mark.parametrize(
    "command",
    ["end sums", "move sums add 1 --seat 0", "tag sums a=b", "rename sums x", "delete sums --yes"],
)
def test_a_retry_never_acts_on_a_game_that_has_since_taken_the_name(toys, command):
    run(f"{command} --key k")
    if toys.games(named="sums"):
        toys.rename("sums", "old")
    toys.create("counting", "sums")
    cursor = toys.cursor
    run(f"{command} --key k")
    assert toys.cursor == cursor
