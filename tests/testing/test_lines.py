"""The report says which lines of the game's own source play reached."""

import importlib
import sys

import pytest

from ludolog.testing import fuzz

pytestmark = pytest.mark.usefixtures("no_second_process")

GAME = '''\
from functools import cache
from ludolog import BadOptions
from tests.testing.games import Race

from .points import bonus


def table():
    return {total: total for total in range(99)}


TABLE = table()


@cache
def points(total):
    """A docstring is no statement."""
    if total > 50:
        return bonus(
            total
        )
    return (
        TABLE[total]
    )


class Scored(Race):
    def scores(self, state):
        return tuple(points(total) + bonus(0) for total in state.totals)

    def invariants(self):
        return {}

    def landmarks(self):
        return []

    def start(self, players, options):
        if players == 3:
            raise BadOptions("Not for three.")
        return super().start(players, options)
'''
POINTS = "def bonus(total):\n    return total\n\n\ndef unused():\n    return 0\n"


@pytest.fixture
def game(tmp_path, monkeypatch):
    folder = tmp_path / "odd [name]" / "scored"
    folder.mkdir(parents=True)
    (folder / "game.py").write_text(GAME)
    (folder / "old.py").write_text(GAME)
    (folder / "points.py").write_text(POINTS)
    monkeypatch.syspath_prepend(folder.parent)
    yield importlib.import_module("scored.game").Scored
    for name in [name for name in sys.modules if name.partition(".")[0] == "scored"]:
        del sys.modules[name]


def lines_of(report):
    lines, own = report.coverage["lines"], ("game.py", "points.py", "old.py")
    return [[one for one in part if one.startswith(own)] for part in (lines.reached, lines.never)]


def test_each_statement_of_a_function_is_reached_or_never_whatever_was_cached_before(game):
    reached = [*(f"game.py:{line}" for line in (18, 22, 29, 32, 35, 38, 39, 40)), "points.py:2"]
    for _ in range(2):
        report = fuzz(game, games=3)
        assert lines_of(report) == [reached, ["game.py:19", "points.py:6"]]
    assert "game.py:19, points.py:6" in str(report)


def test_the_lines_of_the_other_rules_are_not_counted(game):
    report = fuzz(game, games=3, against=importlib.import_module("scored.old").Scored)
    assert lines_of(report)[1] == ["game.py:19", "points.py:6"]


def test_without_the_extra_the_report_says_how_to_get_lines(game, monkeypatch):
    monkeypatch.setitem(sys.modules, "coverage", None)
    report = fuzz(game, games=1)
    assert (lines_of(report), report.failure) == ([[], []], None)
    assert "ludolog[fuzz]" in report.skipped["lines"]


def test_a_debugger_keeps_its_trace_function(game):
    def debugger(*_):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        report = fuzz(game, games=1)
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)
    assert "debugger" in report.skipped["lines"]
