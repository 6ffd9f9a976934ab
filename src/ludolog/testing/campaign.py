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
from ludolog.testing.checker import Checker, Counterexample, Invariant, named_invariants
from ludolog.testing.explorer import Explorer, GameResult, Policy, StartingPoint
from ludolog.testing.report import GROUPS, Coverage, Failure, Report, RulesBroken
from ludolog.testing.setups import name_of, setups_for
from ludolog.testing.shrinker import shrink
from ludolog.testing.trace import Feature, Trace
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
    setups = setups_for(find_rules(rules), players, options)
    if games is None and seconds is None:
        games = max(_DEFAULT_GAMES, len(setups))
    deadline = time.time() + (seconds or math.inf)
    plan = Plan(setups, read_seed(seed), named_invariants(invariants), policy, deadline)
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
    setups: list[Setup]
    seed: int
    invariants: tuple[tuple[str, Invariant], ...]
    policy: Policy | None
    deadline: float


@dataclass(frozen=True)
class Batch:
    plan: Plan
    #: By the number of the game, from 0.
    starts: dict[int, StartingPoint]
    seen: dict[Feature, int]


BatchResult = tuple[list[GameResult], Failure | None]


def play_batch(batch: Batch) -> BatchResult:
    plan, seen = batch.plan, Counter(batch.seen)
    results: list[GameResult] = []
    with Watchdog() as watchdog:
        checker = Checker(plan.setups[0].rules, plan.invariants, watchdog)
        for number, start in batch.starts.items():
            if number and time.time() > plan.deadline:
                break
            setup = plan.setups[start.setup]
            if number == 0 and (
                unstarted := checker.attempt(Trace(setup, []), setup.opening_state)
            ):
                return [GameResult(start)], _failure(unstarted, unstarted, number)
            explorer = Explorer(setup, start, seen, checker, f"{plan.seed} {number}")
            example = explorer.play(plan.policy, thoroughly=number == 0)
            results.append(explorer.result)
            if example is not None:
                return results, _failure(example, shrink(example, checker, plan.setups), number)
    return results, None


def _failure(found: Counterexample, shrunk: Counterexample, number: int) -> Failure:
    pending = shrunk.trace.pending
    next_event = None if pending is None else event_line(pending)
    notes = [f"{shrunk.check}: {' '.join(shrunk.message.split())[:500]}"]
    if next_event is not None:
        notes.append(f"It happens on the next event, {next_event}")
    return Failure(
        check=shrunk.check,
        message=shrunk.message,
        record=shrunk.trace.record() + "".join(f"# {note}\n" for note in notes),
        next_event=next_event,
        traceback=shrunk.traceback,
        game=number + 1,
        events=len(shrunk.trace.events),
        events_before_shrinking=len(found.trace.events),
    )


class Campaign:
    """Plans batches, and learns from their outcomes in the order in which they were planned."""

    def __init__(self, plan: Plan, games: int | None) -> None:
        self._plan = plan
        self._limit = games or math.inf
        self._random = Random(plan.seed)
        self._began = time.monotonic()
        self._planned = self._games = self._events = 0
        self._seen: Counter[Feature] = Counter()
        #: The part of `_seen` that is reported, by group. The rest is large.
        self._covered: dict[str, Counter[str]] = {group: Counter() for group in GROUPS}
        self._pieces: set[str] = set()
        #: For each feature, the way there that left the largest share of its game still to play.
        self._routes: dict[Feature, tuple[float, StartingPoint]] = {}
        #: How many games have reached each feature, or gone on from it.
        self._visits: Counter[Feature] = Counter()
        self._failure: Failure | None = None

    def run(self, executor: Executor | None) -> Iterator[None]:
        """Play to the end, yielding after each batch."""
        waiting: deque[Batch | Future[BatchResult]] = deque()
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
        starts = {number: self._starting_point(number) for number in range(first, self._planned)}
        return Batch(self._plan, starts, dict(self._seen))

    def _starting_point(self, number: int) -> StartingPoint:
        setups, random = self._plan.setups, self._random
        if number < len(setups):
            return StartingPoint(number)
        if self._routes and self._plan.policy is None and random.random() < _RESUMED_SHARE:
            features = list(self._routes)
            weights = [self._visits[feature] ** -2 for feature in features]
            (feature,) = random.choices(features, weights)
            self._visits[feature] += 1
            _, route = self._routes[feature]
            # Starting a little earlier tries other ways through the rare position too.
            back = random.choice((0, 0, 1, 4, 16, 64))
            return StartingPoint(route.setup, route.events[: max(0, len(route.events) - back)])
        count = random.choice(sorted({len(setup.players) for setup in setups}))
        alike = [index for index, setup in enumerate(setups) if len(setup.players) == count]
        return StartingPoint(random.choice(alike))

    def _learn(self, results: list[GameResult], failure: Failure | None) -> None:
        self._failure = failure
        for result in results:
            self._games += 1
            self._events += max(0, len(result.events) - len(result.start.events))
            self._seen.update(result.reached)
            for (group, name), count in result.reached.items():
                if group in self._covered:
                    self._covered[group][name] += count
            self._pieces |= result.pieces
            for feature, length in result.arrivals.items():
                self._visits[feature] += 1
                left = 1 - length / len(result.events)
                if left > (self._routes[feature][0] if feature in self._routes else 0):
                    route = StartingPoint(result.start.setup, result.events[:length])
                    self._routes[feature] = left, route

    def report(self) -> Report:
        rules = self._plan.setups[0].rules
        known: dict[str, Iterable[str]] = {
            "setups": map(name_of, self._plan.setups),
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
            steps=self._events,
            seconds=round(time.monotonic() - self._began, 3),
            coverage=coverage,
            failure=self._failure,
        )
