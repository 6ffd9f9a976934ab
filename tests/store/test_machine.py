"""The store against a plain model that keeps every branch as a list of positions."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

import ludolog
from tests.store.files import open_store, sql
from tests.toys import Secrets

PICK = st.integers(0, 1000)


class Machine(RuleBasedStateMachine):
    def __init__(self, snapshot_every):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "model.db"
        self.store = open_store(self.path, snapshot_every=snapshot_every)
        self.snapshot_every = snapshot_every
        self.store.create("secrets", name="g", seed=3)
        self.lines = {"main": [ludolog.start(Secrets(), seed=3)]}
        self.undone = {"main": []}
        self.revisions = {"main": 0}

    def pick(self, index):
        name = list(self.lines)[index % len(self.lines)]
        return self.store.game("g", name), self.lines[name], self.undone[name]

    def written(self, game):
        assert game.revision > self.revisions.get(game.branch_name, 0)
        self.revisions[game.branch_name] = game.revision

    @rule(branch=PICK, choices=st.lists(PICK, min_size=1, max_size=6))
    def play(self, branch, choices):
        game, line, undone = self.pick(branch)
        for choice in choices:
            if moves := line[-1].legal_moves():
                line.append(line[-1].play(move := moves[choice % len(moves)]))
                undone.clear()
                assert game.play(str(move), expect=game.revision) == line[-1]
                self.written(game)

    @rule(branch=PICK, steps=st.integers(1, 4), back=st.booleans())
    def undo_or_redo(self, branch, steps, back):
        game, line, undone = self.pick(branch)
        source, target, travel = (line, undone, game.undo) if back else (undone, line, game.redo)
        if steps > len(source) - back:
            with pytest.raises(ludolog.UndoRefused):
                travel(steps)
            return
        target.extend(source.pop() for _ in range(steps))
        assert travel(steps) == line[-1]
        self.written(game)

    @rule(branch=PICK, ply=PICK)
    def branch(self, branch, ply):
        game, line, _ = self.pick(branch)
        name, ply = f"b{len(self.lines)}", ply % len(line)
        self.lines[name], self.undone[name] = line[: ply + 1], []
        self.written(game.branch(name, at=ply))

    @rule(drop=st.sampled_from([None, None, "heads", "snapshots"]))
    def reopen(self, drop):
        self.store.close()
        if drop:
            sql(self.path, f"DROP TABLE {drop}")
        self.store = open_store(self.path, snapshot_every=self.snapshot_every)

    @rule(branch=PICK, ply=PICK)
    def seek_from_a_snapshot_and_replay_from_the_start(self, branch, ply):
        self.reopen(None)
        game, line, _ = self.pick(branch)
        assert game.at(ply % len(line)) == line[ply % len(line)]
        assert list(game.replay()) == line

    @invariant()
    def every_head_agrees(self):
        for name, line in self.lines.items():
            assert self.store.game("g", name).position == line[-1]

    def teardown(self):
        assert self.store.verify().problems == []
        self.store.import_record(self.store.game("g").export(), "copy")
        for name, line in self.lines.items():
            assert list(self.store.game("copy", name).replay()) == line
        self.store.close()
        self.folder.cleanup()


@pytest.mark.parametrize("snapshot_every", [1, 3, 8, 1000])
def test_the_store_behaves_as_the_model(snapshot_every):
    quick = settings(derandomize=True, deadline=None, max_examples=12, stateful_step_count=35)
    run_state_machine_as_test(lambda: Machine(snapshot_every), settings=quick)
