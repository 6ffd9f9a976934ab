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
from typing import Any

from ludolog.errors import BadOptions, quote
from ludolog.projections.setup import Setup, read_seed
from ludolog.records.writer import event_line
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules
from ludolog.testing.checker import (
    Checker,
    Counterexample,
    Invariant,
    named_invariants,
    names_to_skip,
    takes,
)
from ludolog.testing.checks.against import accepts
from ludolog.testing.checks.labels import ignored_methods
from ludolog.testing.diagnosis import table
from ludolog.testing.explorer import Explorer, Policy
from ludolog.testing.lines import LineCount, Lines, Source, measuring, obstacle
from ludolog.testing.planner import GameResult, Planner, StartingPoint
from ludolog.testing.report import GROUPS, Coverage, Failure, Report, RulesBroken
from ludolog.testing.second_process import PlayedGame, SecondProcess
from ludolog.testing.setups import name_of, setups_for
from ludolog.testing.shrinker import shrink
from ludolog.testing.trace import Feature, Trace
from ludolog.testing.watchdog import Watchdog
from ludolog.workers import check_executor

#: A batch has this many games. Later, short games are batched until they have this many events.
_BATCH_GAMES, _BATCH_EVENTS = 4, 1_000
_MAX_IN_FLIGHT = 128
_DEFAULT_GAMES = 20
_MOST_SETUPS_AWAITED = 50
#: A second process costs about a second. One is started after this many events, again whenever
#: they have grown by this factor, and at the end.
_FIRST_COMPARISON, _COMPARISON_GROWTH = 4_000, 8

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
    skip: Iterable[str] = (),
    against: RulesLike | None = None,
) -> Report:
    """Play seeded games and check all that a game promises. Raises RulesBroken.

    `players` and `options` default to every set-up that the rules accept, and `games` to 20 or
    one for each set-up. `policy(position, moves, random)` chooses the moves if it is given.
    `skip` names checks or invariants to leave out. The rules `against` must play the same game.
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
        skip=skip,
        against=against,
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
    skip: Iterable[str] = (),
    against: RulesLike | None = None,
    every_setup: bool = False,
) -> Report:
    """`check_rules` as a campaign: it stops at the first failure, and reports it without raising.

    It also stops after `games` or `seconds`, whichever is first. With `every_setup`, the time
    limit waits until each set-up, up to 50, has been played. With an `executor`, the rules, policy
    and invariants must be picklable. `progress` is given the report so far, now and then.
    """
    if games is not None and (type(games) is not int or games < 1):
        raise BadOptions(f"The number of games is a whole number from 1, not {quote(games)}.")
    if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
        raise BadOptions(f"The time limit is a number of seconds above 0, not {quote(seconds)}.")
    if policy is not None and not (callable(policy) and takes(policy, 3)):
        raise BadOptions(
            f"A policy is a function of (position, moves, random), not {quote(policy)}."
        )
    check_executor(executor)
    found, named = find_rules(rules), named_invariants(invariants)
    skipped = names_to_skip(skip, found, named)
    other = None if against is None or "differs" in skipped else find_rules(against)
    source = None if "lines" in skipped else Source.of(found, other)
    with measuring(source) as first_lines:
        setups = all_setups = setups_for(found, players, options, watched="hang" not in skipped)
        found.landmarks()  # The report calls it too, but its lines are not counted there.
    if other is not None and not (setups := [one for one in setups if accepts(other, one)]):
        raise BadOptions(f"The other rules cannot be set up like these: {name_of(all_setups[0])}.")
    if games is None and seconds is None:
        games = max(_DEFAULT_GAMES, len(setups))
    seconds = seconds or math.inf
    settings = Settings(
        setups=setups,
        seed=read_seed(seed),
        invariants=named,
        skip=skipped,
        policy=policy,
        against=other,
        source=source,
        seconds=seconds,
        deadline=time.time() + seconds,
        unhurried_games=min(len(setups), _MOST_SETUPS_AWAITED) if every_setup else 0,
    )
    if isinstance(executor, ProcessPoolExecutor):
        _check_picklable(settings)
    campaign = Campaign(settings, games, all_setups, first_lines)
    if other is not None:
        campaign.look_for_lost_setups(other, players, options)
    for _ in campaign.run(executor):
        if progress is not None:
            progress(campaign.report())
    return campaign.report()


def _check_picklable(settings: "Settings") -> None:
    try:
        pickle.dumps(settings)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        advice = "Define the rules, policy and invariants at the top level of a module."
        raise BadOptions(f"The job cannot be sent to other processes: {error}. {advice}") from error


@dataclass(frozen=True)
class Settings:
    setups: list[Setup]
    seed: int
    invariants: tuple[tuple[str, Invariant], ...]
    skip: frozenset[str]
    policy: Policy | None
    against: AnyRules | None
    source: Source | None
    seconds: float
    deadline: float
    #: The time limit does not stop this many of the first games.
    unhurried_games: int

    def deadline_of(self, game: int) -> float:
        if game < self.unhurried_games:
            return math.inf
        # The first game gets the whole time, however long a worker took to start.
        return self.deadline if game else time.time() + self.seconds


@dataclass(frozen=True)
class Batch:
    settings: Settings
    #: By the number of the game, from 0.
    starts: dict[int, StartingPoint]
    seen: dict[Feature, int]


@dataclass(frozen=True)
class BatchResult:
    games: list[GameResult]
    lines: Lines
    failure: Failure | None = None
    seconds_shrinking: float = 0.0


def play_batch(batch: Batch) -> BatchResult:
    settings = batch.settings
    results: list[GameResult] = []
    with Watchdog() as watchdog:
        rules = settings.setups[0].rules
        with measuring(settings.source) as lines:
            checker = Checker(rules, settings.invariants, settings.skip, watchdog, settings.against)
            example = _play_until_a_fault(batch, checker, results)
        if example is None:
            return BatchResult(results, lines)
        began, events = time.monotonic(), len(example.trace.events)
        if example.trace.positions:
            example = shrink(example, checker, settings.setups)
    failure = _failure(example, events, min(batch.starts) + len(results) - 1)
    return BatchResult(results, lines, failure, time.monotonic() - began)


def _play_until_a_fault(
    batch: Batch, checker: Checker, results: list[GameResult]
) -> Counterexample | None:
    settings, seen = batch.settings, Counter(batch.seen)
    for number, start in batch.starts.items():
        checker.deadline = settings.deadline_of(number)
        if time.time() > checker.deadline:
            break
        setup = settings.setups[start.setup]
        if number == 0 and (example := checker.try_to_start(setup)):
            results.append(GameResult(start))
            return example
        explorer = Explorer(setup, start, seen, checker, f"{settings.seed} {number}")
        results.append(explorer.result)
        if example := explorer.play(settings.policy, thoroughly=number == 0):
            return example
    return None


def _failure(shrunk: Counterexample, events_before_shrinking: int, number: int) -> Failure:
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
        table=table(shrunk.trace),
        game=number + 1,
        events=len(shrunk.trace.events),
        events_before_shrinking=events_before_shrinking,
    )


class Campaign:
    """Plans batches, and learns from their outcomes in the order in which they were planned."""

    def __init__(
        self, settings: Settings, games: int | None, all_setups: list[Setup], lines: Lines
    ) -> None:
        self._settings = settings
        self._all_setups = all_setups
        self._limit = games or math.inf
        self._began = time.monotonic()
        self._planned = self._games = self._events = 0
        self._seen: Counter[Feature] = Counter()
        #: The part of `_seen` that is reported, by group. The rest is large.
        self._covered: dict[str, Counter[str]] = {group: Counter() for group in GROUPS}
        self._pieces: set[str] = set()
        self._planner = Planner(settings.setups, settings.seed, resumes=settings.policy is None)
        self._failure: Failure | None = None
        self._second_process = SecondProcess(settings.setups, settings.seed, settings.skip)
        self._next_comparison = _FIRST_COMPARISON
        self._skipped = dict.fromkeys(sorted(settings.skip), "You asked to skip it.")
        self._lines = settings.source and LineCount(settings.source, lines)
        if settings.source and (reason := obstacle(settings.source)):
            self._lines, self._skipped["lines"] = None, reason
        if len(all_setups) > len(settings.setups):
            self._skipped["differs"] = "Set-ups that the other rules lack were not played."
        if "missing-base" not in settings.skip:
            for message, is_certain in ignored_methods(settings.setups[0].rules):
                if not is_certain:
                    self._skipped["missing-base"] = message

    def look_for_lost_setups(
        self, other: AnyRules, players: int | None, options: Mapping[str, Any] | None
    ) -> None:
        """A stored game may have any set-up that the other rules accept."""
        for setup in setups_for(other, players, options, watched=False):
            if self._failure is None and not accepts(self._settings.setups[0].rules, setup):
                message = f"Only the other rules can be set up with {name_of(setup)}."
                self._failure = _failure(Counterexample("differs", message, Trace(setup, [])), 0, 0)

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
                self._learn(play_batch(first) if isinstance(first, Batch) else first.result())
                if self._events >= self._next_comparison:
                    self._compare_with_second_process(is_last=False)
                yield
            self._compare_with_second_process(is_last=True)
        finally:
            for task in waiting:
                if isinstance(task, Future):
                    task.cancel()

    def _compare_with_second_process(self, *, is_last: bool) -> None:
        self._next_comparison = self._events * _COMPARISON_GROWTH
        if self._failure is None and (found := self._second_process.compare(is_last=is_last)):
            game, example = found
            self._failure = _failure(example, len(game.events), game.number)

    def _in_flight(self) -> int:
        """Few batches at first, when each has much to teach the next; then enough for a cluster."""
        if not self._games:
            return 1
        return min(_MAX_IN_FLIGHT, 2 + self._games // (16 * _BATCH_GAMES))

    def _next_batch(self) -> Batch | None:
        first = self._planned
        if first >= self._limit or time.time() > self._settings.deadline_of(first):
            return None
        size = min(self._games // 16, _BATCH_EVENTS * self._games // max(1, self._events))
        self._planned = int(min(self._limit, first + max(_BATCH_GAMES, size)))
        starts = {
            number: self._planner.plan(number, self._events)
            for number in range(first, self._planned)
        }
        return Batch(self._settings, starts, dict(self._seen))

    def _learn(self, batch: BatchResult) -> None:
        self._failure = batch.failure
        self._began += batch.seconds_shrinking
        if self._lines:
            self._lines.add(batch.lines)
        for result in batch.games:
            is_novel = self._planner.learn(result)
            game = PlayedGame(self._games, result.start.setup, result.events)
            self._second_process.add(game, is_novel)
            self._games += 1
            self._events += result.new_events
            self._seen.update(result.reached)
            for (group, name), count in result.reached.items():
                if group in self._covered:
                    self._covered[group][name] += count
            self._pieces |= result.pieces

    def report(self) -> Report:
        rules = self._settings.setups[0].rules
        known: dict[str, Iterable[str]] = {
            "setups": map(name_of, self._all_setups),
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
        coverage["lines"] = (
            self._lines.coverage() if self._lines else Coverage(reached={}, never=[])
        )
        skipped = dict(self._skipped)
        if self._second_process.obstacle is not None:
            skipped.setdefault("hash-seed", self._second_process.obstacle)
        return Report(
            rules=rules.name,
            version=rules.version,
            seed=self._settings.seed,
            games=self._games,
            steps=self._events,
            seconds=round(max(0, time.monotonic() - self._began), 3),
            coverage=coverage,
            failure=self._failure,
            skipped=skipped,
        )
