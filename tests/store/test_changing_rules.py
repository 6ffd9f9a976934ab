import subprocess
import sys

import pytest

import ludolog
from ludolog.rules import Played, replace
from tests.toys import Add, Counting


class Doubling(Counting):
    version = 2

    def apply(self, state, event):
        return super().apply(state, Played(event.seat, Add(2 * event.move.amount)))


def test_old_games_keep_their_meaning_beside_new_ones(path):
    with ludolog.open(path, rules=[Counting()]) as store:
        store.create("counting", name="old").play("add 3")
    with ludolog.open(path, rules=[Counting(), Doubling()]) as store:
        assert store.create("counting", name="new").play("add 3").scores == (6, 0)
        assert store.game("old").play("add 1").scores == (3, 1)
        assert store.import_record(store.game("old").export()).position.scores == (3, 1)
        assert store.verify().ok
    with (
        ludolog.open(path, rules=[Doubling()]) as store,
        pytest.raises(ludolog.UnknownRules, match=r"Version 1 of counting .*installed: 2"),
    ):
        store.game("old")


def test_verify_names_the_first_event_that_a_change_of_rules_would_break(path, store, counting):
    class NoThrees(Counting):
        def legal_moves(self, state, seat):
            return [Add(1), Add(2)]

    for move in ("add 1", "add 3", "add 3"):
        counting.play(move)
    store.create("counting").play("add 1")
    with ludolog.open(path, rules=[NoThrees()]) as changed:
        (problem,) = changed.verify().problems
    assert (problem.game, problem.event, problem.code) == ("count", 3, "rules-changed")
    assert "'add 3' at ply 2" in problem.message


def test_a_snapshot_spares_the_replay(path):
    applied = []

    class Watched(Counting):
        def apply(self, state, event):
            applied.append(event)
            return super().apply(state, event)

    with ludolog.open(path, rules=[Watched()], snapshot_every=10) as store:
        store.import_record("rules: counting\nplayers: 1\n" + "add 1\n" * 95, "g")
    applied.clear()
    with ludolog.open(path, rules=[Watched()]) as store:
        assert (store.game("g").position.scores, len(applied)) == ((95,), 5)


SCRIPT = """
import ludolog
from tests.toys import Counting, replace
from bonus import BONUS

class WithBonus(Counting):
    def apply(self, state, event):
        return replace(state, totals=(state.totals[0] + BONUS,))

with ludolog.open({path!r}, rules=[WithBonus()], snapshot_every=1) as store:
    if not store.games():
        store.create("counting", name="g", players=1).play("add 1")
    print(*store.game("g").position.scores)
"""


def test_snapshots_are_ignored_once_the_code_has_changed(path, tmp_path):
    (script := tmp_path / "host.py").write_text(SCRIPT.format(path=str(path)))
    for bonus in (1, 20):
        (tmp_path / "bonus.py").write_text(f"BONUS = {bonus}")
        launch = f"import runpy, sys; sys.path.append({str(tmp_path)!r}); import {script.stem}"
        assert int(subprocess.check_output([sys.executable, "-c", launch])) == bonus


def test_rules_with_no_source_file_never_reuse_a_snapshot(path):
    cell = {"__name__": "notebook", "Counting": Counting, "replace": replace}
    exec(
        "class Bonus(Counting):\n"
        "    def apply(self, state, event): return replace(state, totals=(bonus,))",
        cell,
    )
    for cell["bonus"] in (1, 20):
        with ludolog.open(path, rules=[cell["Bonus"]], snapshot_every=1) as store:
            if not store.games():
                store.create("counting", name="g", players=1).play("add 1")
            assert store.game("g").position.scores == (cell["bonus"],)
