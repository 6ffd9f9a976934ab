"""`tag`, `player`, `rename`, `delete`, the filters of `list`, and `tables`."""

import sqlite3
from contextlib import closing

import pytest

from tests.cli.terminal import data, error, run

pytestmark = pytest.mark.usefixtures("toys")


def names(filters=""):
    return [game["name"] for game in data(f"list {filters}")]


def test_tags_are_set_listed_and_removed():
    run("new counting --name g --tag league=winter --tag sum=1+1=2")
    run("tag g title The final")
    assert data("tag g league=spring table=4") == {
        "league": "spring",
        "sum": "1+1=2",
        "title": "The final",
        "table": "4",
    }
    assert data("tag g --remove sum table title") == {"league": "spring"}
    assert run("tag g").stdout.splitlines()[1].split() == ["league", "spring"]


def test_shuffled_seats_vary_but_not_on_a_retry():
    def order(key):
        return tuple(data(f"new counting --players A,B,C --shuffle-seats --key {key}")["players"])

    orders = [order(key) for key in range(16)]
    assert len(set(orders)) > 1 and {tuple(sorted(one)) for one in orders} == {("A", "B", "C")}
    assert [order(key) for key in range(4)] == orders[:4]


def test_a_replaced_player_is_replaced_in_the_results():
    run("move sums add 3")
    assert data("player sums 0 Cy")["players"] == ["Cy", "Bo"]
    assert {one["name"]: one["wins"] for one in data("stats")[0]["by_player"]} == {"Cy": 1, "Bo": 0}


@pytest.mark.parametrize("name", ["खेल", "เล่น", "e\u0301te\u0301", "x²"])
def test_a_point_takes_names_in_any_script(name):
    assert data(f"rename sums {name}") == {"game": name, "branch": None}
    run(f"branch {name}@1 b")
    assert data(f"rename {name}:b {name}") == {"game": name, "branch": name}
    assert data(f"show {name}:{name}@1")["scores"] == [1, 0]
    assert error("show sums")["code"] == "no-such-game"


@pytest.mark.parametrize(
    ("answer", "left"), [("y\n", 1), ("YES", 1), ("\n", 2), ("", 2), ("yo", 2)]
)
def test_delete_asks_first(answer, left):
    result = run("delete sums", input=answer, exits=left - 1)
    assert "Erase the game sums (counting: Ann, Bo) for good? [y/N]" in result.stderr
    assert len(names()) == left


def test_a_game_whose_rules_are_missing_can_be_renamed_and_deleted(monkeypatch):
    monkeypatch.delenv("LUDOLOG_RULES")
    run("rename sums old")
    run("delete old", input="y")
    assert names() == ["cards"]


def test_deleting_a_branch_leaves_the_game_and_its_line():
    run("branch sums@1 b")
    run("move sums:b add 3")
    assert data("delete sums:b --yes") == {"game": "sums", "branch": "b"}
    assert [line["kind"] for line in data("tree sums")] == ["branch", "abandoned"]


@pytest.mark.parametrize(
    "command", ["tag sums a=b", "player sums 0 Cy", "rename sums new", "delete sums --yes"]
)
def test_metadata_takes_expect_and_key(toys, command):
    assert error(f"{command} --expect 4")["code"] == "stale-revision"
    first = data(f"{command} --expect 5 --key k")
    feed = toys.changes()
    assert data(f"{command} --expect 5 --key k") == first
    assert toys.changes() == feed


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("delete sums:main --yes", 1),
        ("delete sums@2 --yes", 2),
        ("delete sums", 2),
        ("rename sums:main other", 1),
        ("rename sums cards", 1),
        ("rename sums 'a b'", 1),
        ("player sums 2 Cy", 1),
        ("player sums:main 0 Cy", 2),
        ("tag sums league", 2),
        ("tag sums --remove", 2),
        (f"tag sums a=b c={'x' * 100_000}", 1),
        ("new counting --tag league", 2),
        ("list --updated-before soon", 2),
        ("list --updated-before 99999999999w", 2),
        ("list --rules rune --rules tikal", 2),
        ("list --limit -1", 1),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_writes_nothing(toys, command, status):
    feed = toys.changes()
    error(command, exits=status)
    assert toys.changes() == feed


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ("--player Bo", "sums cards done"),
        ("--awaiting Ann", "sums cards"),
        ("--awaiting Bo", ""),
        ("--over", "done"),
        ("--no-over --rules counting", "sums"),
        ("--rules tests.toys:Counting", "sums cards done"),
        ("--tag league=winter", "done"),
        ("--updated-before 1h", ""),
        ("--updated-before 2999-01-01", "sums cards done"),
    ],
)
def test_list_is_filtered(filters, found):
    run("new counting --name done --players Cy,Bo --option goal=1 --tag league=winter")
    run("move done add 1")
    assert names(filters) == found.split()


def test_a_page_says_how_to_get_the_next():
    more = run("list --limit 1").stdout.partition("add ")[2]
    assert names(f"--limit 1 {more}") == ["cards"]
    assert names("--newest-first") == names("")[::-1]


def test_tables_hold_the_finished_games_and_follow_an_undo():
    def games(file):
        with closing(sqlite3.connect(file)) as db:
            return db.execute("SELECT count(*) FROM games").fetchone()[0]

    run("move sums add 3")
    run("tables out.db")
    run("tables all.db --reveal")
    assert (games("out.db"), games("all.db")) == (1, 2)
    run("undo sums")
    run("tables out.db")
    assert games("out.db") == 0


def test_tables_are_never_written_into_the_store():
    error("tables ludolog.db")
    assert data("verify")["ok"]
