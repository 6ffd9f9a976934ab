"""Many games, in batches that any executor can run.

What a batch plays depends only on the seed and on a fixed set of earlier batches, never on timing
or on the number of workers. So a seed and a number of games give the same findings anywhere.
"""

import math
import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass
from random import Random
from typing import Any

from ludolog.errors import BadOptions, quote
from ludolog.projections.setup import Setup, read_seed
from ludolog.records.writer import event_line
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules
from ludolog.testing.explorer import Explorer, Opening, Outing, Policy
from ludolog.testing.referee import Finding, Invariant, Referee, named_invariants
from ludolog.testing.report import GROUPS, Coverage, Failure, Report, RulesBroken
from ludolog.testing.setups import name_of, tables_for
from ludolog.testing.shrinker import shrink
from ludolog.testing.trail import Feature, Trail
from ludolog.testing.watchdog import Watchdog

_BATCH_GAMES = 4
_MAX_IN_FLIGHT = 128
_RESUMED_SHARE = 0.5
_DEFAULT_GAMES = 20

RulesLike = str | AnyRules | type[AnyRules]
Invariants = Iterable[Invariant] | Mapping[str, Invariant]


def check_rules(
    rules: RulesLike,
    *,
    games: int | None = None,
    seed: int = 0,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    policy: Policy | None = None,
    invariants: Invariants = (),
) -> Report:
    """Play seeded games and check all that a game promises. Raises RulesBroken.

    `players` and `options` default to every set-up that the rules accept, and `games` to 20 or
    one for each set-up. `policy(position, moves, random)` chooses the moves if it is given.
    """
    __tracebackhide__ = True
    report = fuzz(
        rules,
        games=games,
        seed=seed,
        players=players,
        options=options,
        policy=policy,
        invariants=invariants,
    )
    if report.failure is not None:
        raise RulesBroken(report.failure)
    return report


def fuzz(
    rules: RulesLike,
    *,
    games: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    players: int | None = None,
    options: Mapping[str, Any] | None = None,
    policy: Policy | None = None,
    invariants: Invariants = (),
    executor: Executor | None = None,
    progress: Callable[[Report], None] | None = None,
) -> Report:
    """`check_rules` as a campaign: it stops at the first failure, and reports it without raising.

    It also stops after `games` or `seconds`, whichever is first. With an `executor`, the rules,
    policy and invariants must be picklable. `progress` is given the report so far, now and then.
    """
    if games is not None and (type(games) is not int or games < 1):
        raise BadOptions(f"The number of games is a whole number from 1, not {quote(games)}.")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise BadOptions(f"The time limit is a number of seconds above 0, not {quote(seconds)}.")
    tables = tables_for(find_rules(rules), players, options)
    if games is None and seconds is None:
        games = max(_DEFAULT_GAMES, len(tables))
    deadline = time.time() + (seconds or math.inf)
    plan = Plan(tables, read_seed(seed), named_invariants(invariants), policy, deadline)
    if isinstance(executor, ProcessPoolExecutor):
        _check_picklable(plan)
    campaign = Campaign(plan, games)
    for _ in campaign.run(executor):
        if progress is not None:
            progress(campaign.report())
    return campaign.report()


def _check_picklable(plan: "Plan") -> None:
    try:
        pickle.dumps(plan)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        advice = "Define the rules, policy and invariants at the top level of a module."
        raise BadOptions(f"The job cannot be sent to other processes: {error}. {advice}") from error


@dataclass(frozen=True)
class Plan:
    tables: list[Setup]
    seed: int
    invariants: tuple[tuple[str, Invariant], ...]
    policy: Policy | None
    deadline: float


@dataclass(frozen=True)
class Batch:
    plan: Plan
    #: By the number of the game, from 0.
    openings: dict[int, Opening]
    seen: dict[Feature, int]


Outcome = tuple[list[Outing], Failure | None]


def play_batch(batch: Batch) -> Outcome:
    plan, seen = batch.plan, Counter(batch.seen)
    outings: list[Outing] = []
    with Watchdog() as watchdog:
        referee = Referee(plan.tables[0].rules, plan.invariants, watchdog)
        for number, opening in batch.openings.items():
            if number and time.time() > plan.deadline:
                break
            table = plan.tables[opening.table]
            if number == 0 and (
                unstarted := referee.attempt(Trail(table, []), table.opening_state)
            ):
                return [Outing(opening)], _failure(unstarted, unstarted, number)
            explorer = Explorer(table, opening, seen, referee, f"{plan.seed} {number}")
            finding = explorer.play(plan.policy, thoroughly=number == 0)
            outings.append(explorer.outing)
            if finding is not None:
                return outings, _failure(finding, shrink(finding, referee, plan.tables), number)
    return outings, None


def _failure(found: Finding, shrunk: Finding, number: int) -> Failure:
    pending = shrunk.trail.pending
    next_event = None if pending is None else event_line(pending)
    notes = [f"{shrunk.check}: {' '.join(shrunk.message.split())[:500]}"]
    if next_event is not None:
        notes.append(f"It happens on the next event, {next_event}")
    return Failure(
        check=shrunk.check,
        message=shrunk.message,
        record=shrunk.trail.record() + "".join(f"# {note}\n" for note in notes),
        next_event=next_event,
        traceback=shrunk.traceback,
        game=number + 1,
        events=len(shrunk.trail.events),
        events_before_shrinking=len(found.trail.events),
    )


class Campaign:
    """Plans batches, and learns from their outcomes in the order in which they were planned."""

    def __init__(self, plan: Plan, games: int | None) -> None:
        self._plan = plan
        self._limit = games or math.inf
        self._random = Random(plan.seed)
        self._began = time.monotonic()
        self._planned = self._games = self._steps = 0
        self._seen: Counter[Feature] = Counter()
        #: The part of `_seen` that is reported, by group. The rest is large.
        self._covered: dict[str, Counter[str]] = {group: Counter() for group in GROUPS}
        self._pieces: set[str] = set()
        #: For each feature, the way there that left the largest share of its game still to play.
        self._ways: dict[Feature, tuple[float, Opening]] = {}
        #: How many games have reached each feature, or gone on from it.
        self._visits: Counter[Feature] = Counter()
        self._failure: Failure | None = None

    def run(self, executor: Executor | None) -> Iterator[None]:
        """Play to the end, yielding after each batch."""
        waiting: deque[Batch | Future[Outcome]] = deque()
        try:
            while self._failure is None:
                while len(waiting) < self._in_flight() and (batch := self._next_batch()):
                    waiting.append(executor.submit(play_batch, batch) if executor else batch)
                if not waiting:
                    break
                first = waiting.popleft()
                self._learn(*(play_batch(first) if isinstance(first, Batch) else first.result()))
                yield
        finally:
            for task in waiting:
                if isinstance(task, Future):
                    task.cancel()

    def _in_flight(self) -> int:
        """Few batches at first, when each has much to teach the next; then enough for a cluster."""
        return min(_MAX_IN_FLIGHT, 2 + self._games // (16 * _BATCH_GAMES))

    def _next_batch(self) -> Batch | None:
        first = self._planned
        if first >= self._limit or (first and time.time() > self._plan.deadline):
            return None
        self._planned = int(min(self._limit, first + _BATCH_GAMES))
        openings = {number: self._opening(number) for number in range(first, self._planned)}
        return Batch(self._plan, openings, dict(self._seen))

    def _opening(self, number: int) -> Opening:
        tables, random = self._plan.tables, self._random
        if number < len(tables):
            return Opening(number)
        if self._ways and self._plan.policy is None and random.random() < _RESUMED_SHARE:
            features = list(self._ways)
            weights = [self._visits[feature] ** -2 for feature in features]
            (feature,) = random.choices(features, weights)
            self._visits[feature] += 1
            _, way = self._ways[feature]
            # Starting a little earlier tries other ways through the rare position too.
            back = random.choice((0, 0, 1, 4, 16, 64))
            return Opening(way.table, way.events[: max(0, len(way.events) - back)])
        count = random.choice(sorted({len(table.players) for table in tables}))
        alike = [index for index, table in enumerate(tables) if len(table.players) == count]
        return Opening(random.choice(alike))

    def _learn(self, outings: list[Outing], failure: Failure | None) -> None:
        self._failure = failure
        for outing in outings:
            self._games += 1
            self._steps += max(0, len(outing.events) - len(outing.opening.events))
            self._seen.update(outing.reached)
            for (group, name), count in outing.reached.items():
                if group in self._covered:
                    self._covered[group][name] += count
            self._pieces |= outing.pieces
            for feature, length in outing.arrivals.items():
                self._visits[feature] += 1
                left = 1 - length / len(outing.events)
                if left > (self._ways[feature][0] if feature in self._ways else 0):
                    way = Opening(outing.opening.table, outing.events[:length])
                    self._ways[feature] = left, way

    def report(self) -> Report:
        rules = self._plan.tables[0].rules
        known: dict[str, Iterable[str]] = {
            "setups": map(name_of, self._plan.tables),
            "moves": [move_type.kind for move_type in rules.move_types],
            "pieces": sorted(self._pieces),
            "refusals": rules.refusal_codes,
            "landmarks": rules.landmarks(),
        }
        coverage = {}
        for group, names in known.items():
            reached = self._covered[group]
            never = [name for name in dict.fromkeys(names) if name not in reached]
            coverage[group] = Coverage(reached=dict(sorted(reached.items())), never=never)
        return Report(
            rules=rules.name,
            seed=self._plan.seed,
            games=self._games,
            steps=self._steps,
            seconds=round(time.monotonic() - self._began, 3),
            coverage=coverage,
            failure=self._failure,
        )
