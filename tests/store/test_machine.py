"""Every command of the store against a plain model, with the index and the feed after each."""

from collections import defaultdict
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

import ludolog
from tests.store import model
from tests.store.files import open_store, sql
from tests.store.follower import Follower
from tests.store.model import End

PICK = st.integers(0, 1000)
SEAT = st.integers(0, 1)
PEOPLE = ("Ann", "Bo", "Cy")


def one_of(choices, index):
    return list(choices)[index % len(choices)]


class Machine(RuleBasedStateMachine):
    def __init__(self, location, snapshot_every):
        super().__init__()
        self.location, self.snapshot_every = location, snapshot_every
        self.store = open_store(location, snapshot_every=snapshot_every)
        self.games, self.names, self.newest = [], (f"n{n}" for n in count()), 0
        self.cursor, self.revisions = self.store.cursor, {}
        self.followers = defaultdict(Follower)

    def pick(self, index):
        """A game and one of its branches in the model, and the store's handle on that branch."""
        game, name = one_of([(g, name) for g in self.games for name in g.branches], index)
        return game, game.branches[name], self.store.game(game.name, name)

    def told(self, game, *kinds):
        """The feed has just these commands, and each branch's last says where it stands."""
        changes = self.store.changes(self.cursor)
        assert [(c.game_id, c.kind) for c in changes] == [(game.id, kind) for kind in kinds]
        for change in changes:
            assert change.revision > self.revisions.get(game.id, 0)
            self.cursor, self.revisions[game.id] = change.cursor, change.revision
        for name, change in {change.branch: change for change in changes if change.branch}.items():
            branch, handle = game.branches[name], self.store.game(game.id, name)
            assert (change.game, change.ply) == (game.name, len(branch.steps) - 1)
            assert (change.to_act, change.is_over) == (branch.to_act, not branch.to_act)
            assert handle.at(event=change.head) == branch.steps[-1].position
            assert handle.changes(change.revision - 1) == [
                change.model_copy(update={"cursor": None})
            ]
            for who, reader in enumerate([handle, handle.seat(0), handle.seat(1)]):
                assert self.followers[game.id, branch, who].catch_up(reader) == reader.events()

    def refuses(self, game, call, *codes):
        with pytest.raises(ludolog.LudologError) as refusal:
            call()
        assert refusal.value.code in codes
        self.told(game)

    # Games

    @initialize()
    def first_game(self):
        self.create(0, 1, "A")

    @rule(first=PICK, second=PICK, league=st.sampled_from("AB"))
    def create(self, first, second, league):
        name, players = next(self.names), [one_of(PEOPLE, first), one_of(PEOPLE, second)]
        made = self.store.create("secrets", name, players, seed=model.SEED, tags={"league": league})
        assert made.id > self.newest
        self.newest = made.id
        self.games.append(game := model.Game(made.id, name, players, {"league": league}))
        self.told(game, "create")

    @rule(index=PICK)
    def delete(self, index):
        if len(self.games) > 1:
            game, _, handle = self.pick(index)
            self.games.remove(game)
            self.store.delete(game.name)
            self.told(game, "delete")
            self.refuses(game, handle.undo, "no-such-game")

    @rule(index=PICK, seat=SEAT, what=st.sampled_from(["name", "A", "B", None, *PEOPLE]))
    def change_metadata(self, index, seat, what):
        game, _, handle = self.pick(index)
        if what == "name":
            game.name = next(self.names)
            self.store.rename(handle.name, game.name)
        elif what in PEOPLE:
            game.players[seat] = what
            handle.set_player(seat, what)
        else:
            game.tags = {"league": what} if what else {}
            handle.set_tag("league", what)
        self.told(game, "metadata")

    @rule(index=PICK, ply=PICK, text=st.sampled_from([None, "Good", "Bad\nvery"]))
    def note(self, index, ply, text):
        game, branch, handle = self.pick(index)
        one_of(branch.steps, ply).note = text
        handle.set_note(text, ply % len(branch.steps))
        self.told(game, "metadata")

    # Play

    @rule(index=PICK, choices=st.lists(PICK, min_size=1, max_size=8))
    def play(self, index, choices):
        game, branch, handle = self.pick(index)
        for choice in choices:
            if not branch.to_act:
                self.refuses(game, lambda: handle.seat(0).play("act wait"), "game-over")
                break
            (seat,), last = branch.to_act, branch.line[-1]
            move = str(one_of(last.position.legal_moves(), choice))
            branch.write([*branch.line, last.then(seat, move)])
            branch.asked &= {seat} if len(branch.steps) <= branch.asked_at else set()
            assert handle.play(move, expect=handle.revision) == branch.line[-1].position
            self.told(game, "move")

    @rule(index=PICK, steps=st.integers(1, 4))
    def undo(self, index, steps):
        game, branch, handle = self.pick(index)
        if steps >= len(branch.line):
            return self.refuses(game, lambda: handle.undo(steps), "nothing-to-undo")
        branch.go_back(len(branch.line) - steps)
        handle.undo(steps)
        return self.told(game, "undo")

    @rule(index=PICK, ply=PICK)
    def undo_to(self, index, ply):
        game, branch, handle = self.pick(index)
        if (ply := ply % len(branch.steps)) == len(branch.steps) - 1:
            return self.refuses(game, lambda: handle.undo(to=ply), "nothing-to-undo")
        branch.go_back(ply + 1)
        handle.undo(to=ply)
        return self.told(game, "undo")

    @rule(index=PICK, steps=st.integers(1, 3))
    def redo(self, index, steps):
        game, branch, handle = self.pick(index)
        if steps > len(branch.undone):
            return self.refuses(game, lambda: handle.redo(steps), "nothing-to-redo")
        branch.write(branch.line + branch.undone[:steps], branch.undone[steps:])
        handle.redo(steps)
        return self.told(game, "redo")

    @rule(index=PICK, ahead=st.integers(1, 3))
    def redo_to(self, index, ahead):
        game, branch, handle = self.pick(index)
        ply = len(branch.steps) - 1 + ahead
        if ahead > sum(not isinstance(step, End) for step in branch.undone):
            return self.refuses(game, lambda: handle.redo(to=ply), "nothing-to-redo")
        ahead += any(isinstance(step, End) for step in branch.undone[ahead : ahead + 1])
        branch.write(branch.line + branch.undone[:ahead], branch.undone[ahead:])
        assert handle.redo(to=ply).ply == ply
        return self.told(game, "redo")

    @rule(index=PICK, seat=st.none() | SEAT, winners=st.sets(SEAT))
    def end(self, index, seat, winners):
        game, branch, handle = self.pick(index)
        if seat is None:
            end, call = End("timeout", None, tuple(sorted(winners))), lambda: handle.end(winners)
        else:
            end, call = End("resigned", seat, (1 - seat,)), handle.seat(seat).resign
        if not branch.to_act:
            return self.refuses(game, call, "game-over")
        branch.write([*branch.line, end])
        branch.asked = set()
        call()
        return self.told(game, "end")

    @rule(index=PICK, seat=SEAT, answer=st.sampled_from([None, True, True, False]))
    def take_back(self, index, seat, answer):
        game, branch, handle = self.pick(index)
        own = [ply for ply, step in enumerate(branch.steps) if step.seat == seat]
        if not branch.to_act or branch.takeback or seat in branch.asked or not own:
            codes = "game-over", "takeback-open", "already-asked", "nothing-to-undo"
            self.refuses(game, handle.seat(seat).request_takeback, *codes)
        else:
            branch.takeback = seat, own[-1] - 1
            branch.asked_at = max(len(branch.steps), branch.asked_at if branch.asked else 0)
            branch.asked.add(seat)
            request = handle.seat(seat).request_takeback().takeback
            crossed = {step.move for step in branch.steps[own[-1] :]}
            assert request.reveals == bool(crossed & {"act draw", "act peek"})
            self.told(game, "takeback")
        if branch.takeback and answer is not None:
            (asker, ply), branch.takeback = branch.takeback, None
            rival = handle.seat(1 - asker)
            rival.answer_takeback(rival.status().takeback.id, answer)
            if answer:
                branch.go_back(ply + 1)
                branch.asked = set()
            self.told(game, "undo" if answer else "takeback")

    # Branches

    @rule(index=PICK, ply=PICK)
    def branch(self, index, ply):
        game, branch, handle = self.pick(index)
        name, ply = next(self.names), ply % len(branch.steps)
        game.branches[name] = model.Branch(branch.steps[: ply + 1])
        handle.branch(name, at=ply)
        self.told(game, "branch")

    @rule(index=PICK, what=st.sampled_from(["rename", "delete", "promote", "promote"]))
    def manage_a_branch(self, index, what):
        game, branch, handle = self.pick(index)
        if branch is game.main:
            self.refuses(game, handle.promote, "is-main")
        elif what == "promote":
            lines = game.main.line, branch.line
            for target, line in zip((branch, game.main), lines, strict=True):
                target.write(line)
                target.asked = set()
            handle.promote()
            self.told(game, "promote", "promote")
        else:
            del game.branches[handle.branch_name]
            if what == "rename":
                game.branches[name := next(self.names)] = branch
            handle.rename_branch(name) if what == "rename" else handle.delete_branch()
            self.told(game, "metadata")

    @rule(
        index=PICK,
        ply=PICK,
        moves=st.lists(st.sampled_from(["act wait", "act peek", "act end"]), max_size=2),
        replaced=st.integers(0, 1),
    )
    def amend(self, index, ply, moves, replaced):
        game, branch, handle = self.pick(index)
        steps, ply = branch.steps, 1 + ply % len(branch.steps)
        old, later = steps[ply : ply + replaced], steps[ply + replaced :]
        if len(old) < replaced or not (moves or old) or any(s.move == "act draw" for s in old):
            return None
        new = steps[:ply]
        try:
            for seat, move in [(None, move) for move in moves] + [(s.seat, s.move) for s in later]:
                mover = new[-1].position.to_act[:1] or (0,)
                new.append(new[-1].then(mover[0] if seat is None else seat, move))
        except ludolog.IllegalMove as error:
            return self.refuses(
                game, lambda: handle.amend(moves, ply=ply, count=replaced), error.code
            )
        others = [s for b in game.branches.values() if b is not branch for s in b.steps]
        pairs = [*zip(old, new[ply : ply + len(moves)], strict=False)]
        pairs += zip(later, new[ply + len(moves) :], strict=True)
        for before, after in pairs:
            after.note, before.note = before.note, before.note if before in others else None
        end = [branch.end] if branch.end and new[-1].position.to_act else []
        branch.write(new + end)
        branch.asked = set()
        handle.amend(moves, ply=ply, count=replaced)
        return self.told(game, "amend")

    # Reading

    @rule(
        drop=st.sampled_from([None, "branch_heads", "snapshots", "playing", "results"]),
        index=PICK,
        ply=PICK,
    )
    def reopen_seek_and_replay(self, drop, index, ply):
        self.store.close()
        if drop and "://" not in str(self.location):
            sql(self.location, f"DROP TABLE {drop}")
        self.store = open_store(self.location, snapshot_every=self.snapshot_every)
        _, branch, handle = self.pick(index)
        states = [step.position.state for step in branch.steps]
        assert handle.at(ply % len(states)).state == one_of(states, ply)
        assert [position.state for position in handle.replay()] == states

    @invariant()
    def every_branch_agrees(self):
        for game in self.games:
            for name, branch in game.branches.items():
                self.agrees(self.store.game(game.name, name), game, branch)

    def agrees(self, handle, game, branch, *, whole=True):
        status, end = handle.view_as().status(), branch.end
        assert handle.position.state == branch.steps[-1].position.state
        assert (status.to_act, status.winners) == (branch.to_act, branch.winners)
        assert status.ending == (end and ludolog.Ending(reason=end.reason, seat=end.seat))
        assert (status.players, handle.tags) == (game.players, game.tags)
        notes = [(ply, step.note) for ply, step in enumerate(branch.steps) if step.note]
        assert [(note.ply, note.text) for note in handle.notes()] == notes
        if whole:
            assert (status.can_undo, status.can_redo) == (len(branch.line) > 1, bool(branch.undone))
            assert (
                status.takeback and (status.takeback.seat, status.takeback.to)
            ) == branch.takeback

    @invariant()
    def the_index_and_the_results_agree(self):
        def found(wanted, **filters):
            expected = [game.name for game in self.games if wanted(game)]
            assert [info.name for info in self.store.games(**filters)] == expected

        for who in PEOPLE:
            found(lambda g: who in g.players, player=who)  # noqa: B023
            found(lambda g: who in [g.players[seat] for seat in g.main.to_act], awaiting=who)  # noqa: B023
        found(lambda game: game.main.to_act, over=False)
        found(lambda game: not game.main.to_act, over=True)
        found(lambda game: game.tags.get("league") == "A", tags={"league": "A"})
        assert [(i.id, i.to_act, i.ply, i.branches) for i in self.store.games()] == [
            (g.id, g.main.to_act, len(g.main.steps) - 1, len(g.branches)) for g in self.games
        ]
        assert [
            (r.game, r.branch, r.seat, r.player, r.won) for r in self.store.results(branches=True)
        ] == sorted(
            (game.name, name, seat, player, seat in branch.winners)
            for game in self.games
            for name, branch in game.branches.items()
            for seat, player in enumerate(game.players)
            if not branch.to_act
        )

    def teardown(self):
        with self.store:
            assert self.store.verify().problems == []
            for game in self.games:
                copy = self.store.import_record(self.store.game(game.name).export())
                for name, branch in game.branches.items():
                    self.agrees(self.store.game(copy.id, name), game, branch, whole=False)
            for info in self.store.games():
                self.store.delete(info.id)


@pytest.mark.parametrize("snapshot_every", [1, 5])
@pytest.mark.slow
def test_the_store_behaves_as_the_model(location, snapshot_every):
    quick = settings(
        derandomize=True,
        deadline=None,
        max_examples=4 if "://" in location else 15,
        stateful_step_count=40,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Machine(location, snapshot_every), settings=quick)
