import re
import shlex
from importlib.metadata import EntryPoint

import pytest

from ludolog.rules import registry
from tests.cli.terminal import data, error, run, stored
from tests.toys import Counting

pytestmark = pytest.mark.usefixtures("folder")


class Broken(Counting):
    name = "broken"

    def apply(self, state, event):
        raise KeyError("oops")


def install(monkeypatch, **games):
    points = [EntryPoint(name, target, "ludolog.games") for name, target in games.items()]
    monkeypatch.setattr(registry, "_entry_points", lambda: points)


def commands(tour):
    lines = re.findall(r"^\$ ludolog (.*)", tour, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def test_the_demo_really_plays_undoes_corrects_annotates_and_branches_every_game():
    tour = run("demo --db 'my games.db'").stdout
    assert len(tour.splitlines()) < 120
    with stored("my games.db") as store:
        for name in "demo-rune", "demo-tikal", "demo-arnak":
            main, other = store.game(name), store.game(name, "what-if")
            assert main.position.is_over and other.position.is_over
            assert main.position.scores != other.position.scores
            assert "undo" in [change.kind for change in main.changes()]
            assert len(main.notes()) == 1
            assert [line.kind for line in main.tree()].count("abandoned") == 2
            assert f"tree {name}" in tour
    for words in commands(tour.partition("Your turn")[2]):
        assert words[:2] == ["--db", "my games.db"]
        # A replay of a whole long game is slow, and `play` wants a keyboard.
        run([*words, "--to", "2"] if "replay" in words else words, input="")


def test_the_commands_that_the_demo_shows_do_what_it_did(monkeypatch):
    install(monkeypatch, rune="ludolog.games.rune:Rune")
    new, move, undo, *_ = commands(run("demo").stdout)
    for words in new, move, undo:
        run(["--db", "again.db", *words])
    slip = min(data("tree demo-rune"), key=lambda line: line["event"])
    assert slip["kind"] == "abandoned"
    line = f"log demo-rune@e{slip['event']} --reveal"
    shown, again = (data(line + db) for db in ("", " --db again.db"))
    assert [one | {"time": 0} for one in shown] == [one | {"time": 0} for one in again]


def test_a_second_demo_harms_no_game(monkeypatch):
    install(monkeypatch, rune="ludolog.games.rune:Rune")
    mine = data("new rune --name demo-rune")
    first, second = data("demo"), data("demo")
    assert [status["game"] for status in first + second] == ["demo-rune-2"] * 2 + [
        "demo-rune-3"
    ] * 2
    assert [status["view"] for status in first] == [status["view"] for status in second]
    assert data("show demo-rune") == mine


def test_the_demo_tours_any_game_and_outlives_a_broken_one(monkeypatch):
    monkeypatch.setattr("ludolog.cli.commands.demo_games._MAX_PLIES", 20)
    install(monkeypatch, counting="tests.toys:Counting", broken=f"{__name__}:Broken")
    result = run("demo")
    assert "broken is left out. KeyError" in result.stderr
    assert [(game["name"], game["ply"]) for game in data("list")] == [("demo-counting", 20)]


def test_a_demo_with_no_games_says_so(monkeypatch, folder):
    install(monkeypatch)
    assert error("demo")["code"] == "unknown-rules"
    assert list(folder.iterdir()) == []
