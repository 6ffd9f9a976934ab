import gc
import subprocess
import sys
import tracemalloc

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
        store.game("old").at()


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


def test_another_class_cannot_take_the_place_of_rules_that_have_games(store, counting):
    class House(Counting):
        def scores(self, state):
            return (99, 99)

    counting.play("add 2")
    with pytest.raises(ludolog.Conflict, match="a name or a version of its own"):
        store.create(House())
    assert len(store.games()) == 1
    assert store.game("count").position.scores == list(counting.replay())[-1].scores == (2, 0)


def test_a_class_defined_again_plays_new_games_and_leaves_the_old_ones_alone(path):
    def notebook_cell(factor):
        class Scaled(Counting):
            def scores(self, state):
                return tuple(factor * total for total in state.totals)

        return Scaled()

    with ludolog.open(path) as store:
        for factor in (1, 10, 100):
            store.create(notebook_cell(factor), f"times-{factor}").play("add 2")
        assert store.verify().ok  # which also reads every game afresh
        for factor in (1, 10, 100):
            game = store.game(f"times-{factor}")
            assert game.position.scores == list(game.replay())[-1].scores == (2 * factor, 0)


PLUG_IN = """
import json, pathlib
from tests.toys import Counting, replace
BONUS = json.loads((pathlib.Path(__file__).parent / "cards.json").read_text())

class WithBonus(Counting):
    def apply(self, state, event):
        return replace(state, totals=(state.totals[0] + BONUS * 1,))
"""
HOST = """
import pathlib, sys
sys.dont_write_bytecode = True
sys.path.append({folder!r})
import ludolog, plug_in
{meanwhile}
with ludolog.open({path!r}, rules=[plug_in.WithBonus], snapshot_every=1) as store:
    if not store.games():
        store.create("counting", name="g", players=1).play("add 1")
    print(*store.game("g").position.scores)
"""


@pytest.mark.parametrize("file", ["plug_in.py", "plug_in/__init__.py"])
@pytest.mark.parametrize("edited", ["its data", "its source, after the import"])
def test_a_snapshot_is_ignored_once_a_plug_in_has_changed(path, tmp_path, file, edited):
    def score(meanwhile=""):
        script = HOST.format(folder=str(tmp_path), path=str(path), meanwhile=meanwhile)
        return int(subprocess.check_output([sys.executable, "-c", script]))

    (source := tmp_path / file).parent.mkdir(exist_ok=True)
    source.write_text(PLUG_IN)
    (cards := source.with_name("cards.json")).write_text("1")
    if edited == "its data":
        assert score() == 1
        cards.write_text("7")
    else:
        upgrade = PLUG_IN.replace("* 1", "* 7")
        assert score(f"pathlib.Path(plug_in.__file__).write_text({upgrade!r})") == 1
    assert score() == 7


def test_memory_is_flat_in_the_number_of_games(store):
    def held_after(games):
        for _ in range(games // 2):
            store.create("counting")
            store.import_record("rules: counting\nplayers: 1\nadd 1")
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        few, many = held_after(300), held_after(600)
    finally:
        tracemalloc.stop()
    assert many < 1.2 * few
