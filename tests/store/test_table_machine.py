"""Forfeits and clocks against a plain model, which works every clock out again from the start."""

from dataclasses import dataclass, replace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ludolog.rules import Played
from tests.store.files import FakeTime, open_store
from tests.store.follower import Follower
from tests.store.test_fair_play import refused
from tests.toys import Add, Counting, CountOptions, Sealed

SEATS, START, INCREMENT, MOST = 3, 100, 10, 120
SEAT = st.integers(0, SEATS - 1)


@dataclass(frozen=True)
class Act:
    """A seat's `move`, its `resigned` or `timeout`, or the host's gift of `time`."""

    at: int
    what: str
    seat: int
    #: When the line stood here last, which is what the host's undo goes back to.
    reached: int


class Table:
    """What follows from some acts, at a time. Time does not count what the host has undone."""

    def __init__(self, rules, acts, now):
        self.rules, self.state = rules, rules.start(SEATS, CountOptions())
        self.left, self.out, self.time, self.last_step = [START] * SEATS, [], 0, []
        for act in acts:
            self.run_to(act.at)
            before, self.last_step = self.awaited, self.last_step if act.what == "time" else []
            if act.what == "time":
                self.left[act.seat] += 25
                continue
            self.move(act.seat) if act.what == "move" else self.out.append((act.seat, act.what))
            while idle := [seat for seat in self.awaited if seat in dict(self.out)]:
                self.move(idle[0])
            if act.what == "move" and self.awaited != before:
                self.left[act.seat] = min(self.left[act.seat] + INCREMENT, MOST)
        self.run_to(now)

    @property
    def awaited(self):
        return () if len(self.out) == SEATS - 1 else self.rules.awaited(self.state)

    def run_to(self, time):
        for seat in self.awaited:
            self.left[seat] -= time - self.time
        self.time = time

    def move(self, seat):
        event = Played(seat, Add(1))
        self.last_step.append(self.rules.reveals(self.state, event))
        self.state = self.rules.apply(self.state, event)


class Machine(RuleBasedStateMachine):
    def __init__(self, location, rules):
        super().__init__()
        self.rules, self.wall, self.now, self.acts = rules, FakeTime(), 0, []
        self.store = open_store(location, now=self.wall, snapshot_every=3)
        clock = f"{START}s+{INCREMENT}s max {MOST}s"
        self.game, self.follower = (
            self.store.create(rules.name, None, SEATS, clock=clock),
            Follower(),
        )

    def table(self, acts=None):
        return Table(self.rules, self.acts if acts is None else acts, self.now)

    def add(self, what, seat):
        self.acts.append(Act(self.now, what, seat, self.now))

    @property
    def steps(self):
        return [index for index, act in enumerate(self.acts) if act.what != "time"]

    @rule(seconds=st.sampled_from([1, 7, 20, 45]))
    def wait(self, seconds):
        self.now += seconds
        self.wall.seconds += seconds

    @precondition(lambda self: self.table().awaited)
    @rule(picks=st.lists(SEAT, min_size=1, max_size=3))
    def move(self, picks):
        for pick in picks:
            table = self.table()
            seat = table.awaited[pick % len(table.awaited)]
            if table.left[seat] < 0:
                assert refused(lambda: self.game.play("add 1", seat)) == "out-of-time"  # noqa: B023
            else:
                self.game.seat(seat).play("add 1")
                self.add("move", seat)

    @rule(seat=SEAT)
    def undo_own_move(self, seat):
        steps = self.steps
        own = [index for index in steps if self.acts[index].seat == seat]
        since = [index for index in steps if own and index >= own[-1]]
        is_fair = own and all(
            self.acts[index].what == "move"
            and self.table(self.acts[: index + 1]).last_step == [False]
            and self.acts[index].seat in self.table(self.acts[: own[-1]]).awaited
            for index in since
        )
        if not is_fair:
            assert refused(self.game.seat(seat).undo) != "out-of-time"
            return
        without = [
            replace(act, reached=self.now) if index in since else act
            for index, act in enumerate(self.acts)
            if index != own[-1]
        ]
        if self.table(without).left[seat] < 0:
            assert refused(self.game.seat(seat).undo) == "out-of-time"
        else:
            self.game.seat(seat).undo()
            self.acts = without

    @precondition(lambda self: self.steps)
    @rule()
    def undo_as_the_host(self):
        earlier = self.steps[:-1]
        kept = earlier[-1] + 1 if earlier else 0
        self.now = self.acts[kept - 1].reached if earlier else 0
        gifts = [act for act in self.acts[kept:] if act.what == "time"]
        self.acts = self.acts[:kept] + [replace(act, at=min(act.at, self.now)) for act in gifts]
        self.game.undo()

    @precondition(lambda self: self.table().awaited)
    @rule(seat=SEAT, what=st.sampled_from(["resigned", "time", "time"]))
    def resign_or_add_time(self, seat, what):
        if what == "time":
            self.game.add_time(25, seat)
        elif seat in dict(self.table().out):
            assert refused(self.game.seat(seat).resign) == "forfeited"
            return
        else:
            self.game.seat(seat).resign()
        self.add(what, seat)

    @rule()
    def enforce(self):
        acts, expected = list(self.acts), []
        while late := sorted(
            (t.left[n], n) for t in [self.table()] for n in t.awaited if t.left[n] < 0
        ):
            if sum(left == late[0][0] for left, _ in late) == SEATS - len(self.table().out):
                self.acts = acts  # a dead heat, which has a test of its own
                return
            self.add("timeout", late[0][1])
            expected.append(late[0][1])
        assert [change.seat for change in self.store.enforce_clocks()] == expected

    @invariant()
    def the_store_agrees(self):
        table, status = self.table(), self.game.spectator().status()
        assert (status.to_act, self.game.position.state) == (table.awaited, table.state)
        assert [(one.seat, one.reason) for one in status.forfeits] == table.out
        deadlines = {n: self.wall.at(self.wall.seconds + table.left[n]) for n in table.awaited}
        for seat, clock in enumerate(status.clocks):
            assert clock.deadline == deadlines.get(seat)
            assert clock.deadline or clock.left == max(0, table.left[seat])
        assert self.store.games()[0].deadline == min(deadlines.values(), default=None)
        assert self.follower.catch_up(self.game) == self.game.events()

    def teardown(self):
        with self.store:
            assert self.store.verify().problems == []
            self.store.delete(self.game.id)


@pytest.mark.parametrize("rules", [Counting(), Sealed()], ids=["in turn", "at once"])
@pytest.mark.slow
def test_clocks_and_forfeits_behave_as_the_model(location, rules):
    quick = settings(
        derandomize=True,
        deadline=None,
        max_examples=6 if "://" in location else 60,
        stateful_step_count=40,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Machine(location, rules), settings=quick)
