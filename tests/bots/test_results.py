"""The results table and `stats`, as someone with plain SQL meets them."""

import sqlite3
from contextlib import closing

import pytest

import ludolog
from tests.bots.shell import run
from tests.cli.terminal import data
from tests.toys import Counting

OWN = "--rules tests.toys:Counting"
WINS = "SELECT player, sum(won), sum(score) FROM results GROUP BY player ORDER BY player"


def sql(query):
    with closing(sqlite3.connect("ludolog.db")) as connection:
        return connection.execute(query).fetchall()


def race(store, name, players, *amounts, goal=3):
    game = store.create(Counting(), name, players, options={"goal": goal})
    for amount in amounts:
        game.play(f"add {amount}")
    return game


@pytest.fixture
def club(store):
    """Ann beats Ben 3-0 and 4-1, then loses 1-3. One more game is not over."""
    race(store, "one", ["Ann", "Ben"], 3)
    race(store, "two", ["Ann", "Ben"], 2, 1, 2)
    race(store, "three", ["Ann", "Ben"], 1, 3)
    race(store, "open", ["Ben", "Ann"], 1)
    return store


def test_plain_sql_sees_only_finished_games(club):
    assert sql(WINS) == [("Ann", 2, 8), ("Ben", 1, 4)]
    assert sql("SELECT DISTINCT json_extract(options, '$.goal') FROM results") == [(3,)]


def test_results_follow_undo_redo_and_another_ending(club):
    game = club.game("three")
    game.undo()
    assert sql(WINS) == [("Ann", 2, 7), ("Ben", 0, 1)]
    game.redo()
    assert sql(WINS) == [("Ann", 2, 8), ("Ben", 1, 4)]
    game.undo(2)
    game.play("add 3")
    assert sql(WINS) == [("Ann", 3, 10), ("Ben", 0, 1)]


def test_a_dropped_table_is_rebuilt_from_the_log(club):
    club.game("two").undo()
    club.close()
    sql("DROP TABLE results")
    ludolog.open("ludolog.db", rules=[Counting]).close()
    assert sql(WINS) == [("Ann", 1, 4), ("Ben", 1, 3)]


def test_stats_reports_by_player_and_by_seat(club):
    (report,) = data("stats")
    assert (report["rules"], report["games"], report["options"]) == ("counting", 3, {"goal": 3})
    ann, ben = report["by_player"]
    assert (ann["name"], ann["wins"], ann["scores"]["median"]) == ("Ann", 2, 3)
    assert (ben["name"], ben["wins"], ben["scores"]["max"]) == ("Ben", 1, 3)
    assert "66.7%" in run("stats counting")
    run(f"undo three {OWN}")
    assert data("stats")[0]["games"] == 2


def test_stats_counts_other_branches_only_when_asked(club):
    club.game("three").branch("what-if", at=0).play("add 3")
    assert data("stats")[0]["games"] == 3
    assert data("stats --branches")[0]["by_player"][0]["wins"] == 3


def test_stats_keeps_different_set_ups_apart(club):
    race(club, "short", ["Ann", "Ben"], 1, goal=1)
    race(club, "solo", ["[red]Ann"], 3)
    assert [(one["players"], one["games"]) for one in data("stats")] == [(1, 1), (2, 1), (2, 3)]
    assert "[red]Ann" in run("stats")


def test_stats_says_when_there_is_nothing_to_report(club):
    assert "No game has been finished" in run("stats rune")
    assert data("stats rune") == []
    assert "Did you mean 'rune'" in run("stats runes", status=1)
