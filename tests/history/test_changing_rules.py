import gc
import shutil
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

import pytest

import ludolog
from ludolog.rules import Played, frozen, replace
from tests.playing import play_on
from tests.store.test_fair_play import refused
from tests.toys import Add, Count, Counting, Hide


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
    for move in ("add 1", "add 3", "add 3"):
        counting.play(move)
    store.create("counting").play("add 1")
    with ludolog.open(path, rules=[NoThrees()]) as changed:
        (problem,) = changed.verify().problems
    assert (problem.game, problem.event, problem.code) == ("count", 3, "rules-changed")
    assert "'add 3' at ply 2" in problem.message


def test_the_feed_tells_of_a_game_whose_moves_the_edited_rules_cannot_read(path, counting):
    counting.play("add 1")
    counting.end([0])

    class Reworded(Counting):
        move_types = (Hide,)

    with ludolog.open(path, rules=[Reworded()]) as changed:
        assert [change.kind for change in changed.changes()] == ["create", "move", "end"]


def test_no_time_is_added_to_a_game_that_edited_rules_have_stopped(path, store):
    store.create("counting", clock="1m").play("add 3")
    with ludolog.open(path, rules=[NoThrees()]) as changed:
        assert refused(lambda: changed.game(1).view_as().add_time(5)) == "rules-changed"
        assert changed.cursor == store.cursor and changed.changes()[-1].kind == "move"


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


def test_rules_with_no_source_file_never_reuse_a_snapshot(path):
    cell = {"__name__": "notebook", "Counting": Counting, "replace": replace}
    exec(
        "class Bonus(Counting):\n"
        "    def apply(self, state, event): return replace(state, totals=(bonus,))",
        cell,
    )
    cell["bonus"] = 1
    with ludolog.open(path, rules=[cell["Bonus"]], snapshot_every=1) as store:
        store.create("counting", name="g", players=1).play("add 1")
    cell["bonus"] = 20
    with ludolog.open(path, rules=[cell["Bonus"]]) as store:
        assert refused(store.game("g").at) == "rules-changed"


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
import engine
from helper import BONUS
from tests.toys import Counting, replace
CARDS = json.loads((pathlib.Path(__file__).parent / "cards.json").read_text())

class WithBonus(Counting):
    def apply(self, state, event):
        from late import worth
        print("applied")
        return replace(state, totals=(CARDS * BONUS * worth() * engine.run() * 1,))
"""
HOST = """
import pathlib, sys
sys.dont_write_bytecode = True
sys.path += [{folder!r}, {folder!r} + "/site-packages"]
import ludolog, plug_in
{meanwhile}
with ludolog.open({folder!r} + "/club.db", rules=[plug_in.WithBonus], snapshot_every=1) as store:
    try:
        if not store.games():
            store.create("counting", name="g", players=1).play("add 1")
        print(*store.game("g").position.scores)
    except ludolog.CorruptLog as error:
        print(error.code)
"""
FILES = {
    "plug_in.py": PLUG_IN,
    "cards.json": "1",
    "helper.py": "BONUS = 1",
    "late.py": "def worth(): return 1",
    "site-packages/engine.py": "def run(): return 1",
    "site-packages/engine-1.dist-info/METADATA": "",
}


@pytest.fixture
def host(tmp_path):
    """Runs a program whose one move has a snapshot, and gives the words that it printed."""

    def run(meanwhile=""):
        time.sleep(0.03)  # a file that is newer than the process is never trusted
        script = HOST.format(folder=str(tmp_path), meanwhile=meanwhile)
        return subprocess.check_output([sys.executable, "-c", script], text=True).split()

    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return run


@pytest.mark.parametrize("name", [name for name in FILES if "dist-info" not in name])
def test_an_edit_of_anything_that_the_rules_use_is_noticed_despite_a_snapshot(host, tmp_path, name):
    assert host() == ["applied", "1"]
    (tmp_path / name).write_text(FILES[name].replace("1", "7"))
    if "engine" in name:  # a new release
        (tmp_path / "site-packages/engine-1.dist-info").rename(
            tmp_path / "site-packages/engine-7.dist-info"
        )
    assert host() == ["applied", "rules-changed"]


def test_an_edit_after_the_import_is_not_taken_for_the_running_code(host):
    upgrade = PLUG_IN.replace("* 1", "* 7")
    assert host(f"pathlib.Path(plug_in.__file__).write_text({upgrade!r})")[-1] == "1"
    assert host()[-1] == "rules-changed"


def test_a_comment_costs_one_replay_and_a_file_that_is_not_imported_costs_none(host, tmp_path):
    host()
    (tmp_path / "unrelated.py").write_text("x = 1")
    assert host() == ["1"]
    (tmp_path / "plug_in.py").write_text(PLUG_IN + "# A comment")
    assert host() == ["applied", "1"]


def test_no_file_is_opened_that_might_be_a_store(host, tmp_path):
    host()
    for name in ("cards.db", "store.py", "cards.toml"):
        (tmp_path / name).hardlink_to(tmp_path / "club.db")
    watch = "sys.addaudithook(lambda event, args: event == 'open' and print(args[0]))"
    opened = {Path(word).name for word in host(watch) if word.startswith(str(tmp_path))}
    assert "late.py" in opened and not opened & {"club.db", "cards.db", "store.py", "cards.toml"}


class OtherScores(Counting):
    def scores(self, state):
        return tuple(total + 1 for total in state.totals)


class OtherTurns(Counting):
    def awaited(self, state):
        return (0, 1)


class OtherState(Counting):
    def start(self, players, options):
        return replace(super().start(players, options), goal=77)


class NoThrees(Counting):
    def legal_moves(self, state, seat):
        return [Add(1), Add(2)]


@pytest.mark.parametrize("edited", [OtherScores, OtherTurns, OtherState, NoThrees])
def test_edited_rules_stop_a_game_which_can_still_be_kept(location, tmp_path, edited):
    with ludolog.open(location, rules=[Counting], snapshot_every=1) as store:
        store.create("counting", "g").play("add 3")
    with ludolog.open(location, rules=[edited]) as store:
        game, cursor = store.game("g"), store.cursor
        reads = game.at, lambda: game.at(0), game.events, game.export, game.changes, game.replay
        writes = lambda: game.play("add 1"), game.undo, game.end, lambda: game.branch("b")
        for call in (*reads, *writes, game.seat(0).status):
            with pytest.raises(ludolog.CorruptLog, match=r"version.*--accept-results") as refusal:
                list(call())
            assert refusal.value.code == "rules-changed" and "add 3" not in refusal.value.message
        assert store.cursor == cursor and not store.games()[0].damaged
        store.rename("g", "h")
        game.set_player(0, "Nobody")
        store.backup(tmp_path / "copy.db")
        for _ in range(2):
            assert [problem.code for problem in store.verify(rebuild=True).problems] == [
                "rules-changed"
            ]
        with ludolog.open(location, rules=[edited]) as other:
            assert other.verify(accept_results=True).ok == (edited is not NoThrees)
        if edited is not NoThrees:
            assert game.play("add 1", 1).ply == 2


@frozen
class Renamed:
    sums: tuple[int, ...]
    goal: int
    mover: int


class Refactored(Counting):
    state_type = Renamed

    def start(self, players, options):
        return Renamed((0,) * players, options.goal, 0)

    def awaited(self, state):
        return (state.mover,)

    def apply(self, state, event):
        after = super().apply(Count(state.sums, state.mover, state.goal), event)
        return Renamed(after.totals, after.goal, after.turn)

    def scores(self, state):
        return state.sums


def test_a_state_with_other_fields_is_no_change_of_rules(path, counting):
    counting.play("add 3")
    with ludolog.open(path, rules=[Refactored]) as store:
        assert store.game("count").play("add 1").scores == (3, 1) and store.verify().ok


@pytest.mark.parametrize("then", ["verified", "written to"])
def test_a_game_from_an_earlier_format_gets_its_witness(tmp_path, then):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures/format-2/games.db", tmp_path)
    with ludolog.open(path) as store:
        rules = type(store.game("asking").rules)
        assert store.verify() if then == "verified" else play_on(store.game("asking"), 1)

    class Generous(rules):
        def scores(self, state):
            return tuple(score + 1 for score in super().scores(state))

    with ludolog.open(path, rules=[Generous]) as store:
        assert refused(store.game("asking").at) == "rules-changed"


@pytest.mark.slow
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
