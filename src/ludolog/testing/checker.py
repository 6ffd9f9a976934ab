"""Runs the checks, and turns a failed check, a crash or a hang into a Counterexample."""

import inspect
import math
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from ludolog.errors import BadOptions, UnknownRules, quote, suggest
from ludolog.events.moves import Played
from ludolog.projections.position import awaited_by
from ludolog.projections.setup import Setup
from ludolog.rules.hooks import Labels, Teams
from ludolog.rules.piles import Draw
from ludolog.rules.protocol import AnyRules, Rules
from ludolog.testing import diagnosis
from ludolog.testing.checks import (
    forfeits,
    happenings,
    labels,
    leaks,
    legality,
    protocol,
    purity,
    round_trips,
    service,
)
from ludolog.testing.checks.against import Comparison
from ludolog.testing.trace import Check, CheckFailed, MoveOrDeal, Trace, random_event, require
from ludolog.testing.watchdog import Hang, Watchdog

#: Takes a Position, or (before, event, after). It fails by AssertionError or by returning False.
Invariant = Callable[..., object]


@dataclass(frozen=True)
class _Sampled:
    """A check that is too costly for every event."""

    check: Callable[[Trace, Random], None]
    #: Roughly, in events.
    cost: int
    #: The names under which it can fail. It is left out if all are skipped.
    names: tuple[str, ...]
    #: It runs only for rules with this base.
    base: type = Rules
    #: It looks at the last event, so a rare kind of event gives it few chances.
    of_last_event: bool = False
    #: It runs at this share of events at least, however long the campaign.
    least_share: float = 0.0


_LEGALITY = (
    "listed-move-refused",
    "unlisted-move-accepted",
    "undeclared-refusal",
    "duplicate-move",
)
_SAMPLED = (
    # One rule's refusal may show in only one near miss of thousands.
    _Sampled(legality.list_and_refusals_agree, 6, _LEGALITY, least_share=0.1),
    _Sampled(round_trips.events_round_trip, 15, ("round-trip",)),
    _Sampled(round_trips.snapshot_plays_the_same, 40, ("snapshot", "nondeterminism")),
    _Sampled(service.view_can_be_sent, 30, ("bad-view",)),
    _Sampled(service.view_arrives_whole, 200, ("bad-view", "round-trip")),
    _Sampled(protocol.results_are_well_formed, 15, ("bad-result",)),
    _Sampled(leaks.undoable_move_shows_nothing_new, 20, ("missing-reveals",), of_last_event=True),
    _Sampled(leaks.last_event_keeps_secrets, 20, ("leak",), of_last_event=True),
    _Sampled(leaks.resampling_changes_nothing, 20, ("leak",)),
    _Sampled(leaks.resampled_state_is_plausible, 20, ("bad-resample",)),
    _Sampled(purity.answers_repeat, 60, ("nondeterminism",)),
    _Sampled(service.patch_leads_to_the_view, 200, ("bad-patch",)),
    _Sampled(labels.choices_have_distinct_labels, 40, ("bad-label",), Labels),
    _Sampled(labels.last_event_has_a_label, 40, ("bad-label",), Labels, of_last_event=True),
    _Sampled(labels.score_sheet_adds_up, 30, ("bad-score-sheet",), Labels),
    _Sampled(labels.labels_keep_secrets, 100, ("leak",), Labels),
    _Sampled(
        happenings.happenings_keep_secrets, 2, ("bad-happening", "leak"), Labels, of_last_event=True
    ),
    _Sampled(forfeits.idle_moves_are_legal, 20, ("bad-idle-move",)),
    _Sampled(protocol.position_can_be_drawn, 600, ("missing-spot",)),
    _Sampled(leaks.drawings_keep_secrets, 1200, ("leak",)),
)
#: What each may cost on average for every event played, so costly checks run less often.
_SPENT_ON_EACH = 0.25
#: These compare two answers, so impure rules fail them too.
_COMPARISONS = ("leak", "missing-reveals", "bad-resample", "bad-patch", "stored-replay")
_PURITY_TRIES = 20

#: Play cannot go on after `crash`, `dead-end` or `bad-seats`. All else can be skipped.
_SKIPPABLE = {
    *(name for sampled in _SAMPLED for name in sampled.names),
    *("mutable-state", "mutation", "hang", "endless", "pile-grew", "missing-resample"),
    *("stored-replay", "hash-seed", "bad-options", "bad-sides", "missing-base", "differs", "lines"),
}


class OutOfTime(BaseException):
    """The checker's deadline has passed. Not an Exception, which would be taken for a crash."""


@dataclass(frozen=True)
class Counterexample:
    """A fault at the end of a trace, and the check that finds it again."""

    check: str
    message: str
    trace: Trace
    recheck: Check | None = None
    #: What running `recheck` costs, roughly, in events.
    cost: int = 0
    traceback: str = ""
    #: Tells one crash from another.
    place: str = ""

    @property
    def events(self) -> list[MoveOrDeal]:
        """The trace's events, and the one that could not be applied, if any."""
        return [*self.trace.events, *filter(None, [self.trace.pending])]


def named_invariants(
    invariants: Iterable[Invariant] | Mapping[str, Invariant] | Invariant,
) -> tuple[tuple[str, Invariant], ...]:
    """A user's invariants with their names. Raises BadOptions."""
    if isinstance(invariants, Mapping):
        named = tuple(invariants.items())
    else:
        functions = invariants if isinstance(invariants, Iterable) else [invariants]
        named = tuple((getattr(one, "__name__", "invariant"), one) for one in functions)
    for name, function in named:
        if not callable(function):
            raise BadOptions(f"An invariant is a function, not {quote(function)}.")
        if not (takes(function, 1) or takes(function, 3)):
            raise BadOptions(
                f"The invariant {name} must take (position) or (before, event, after)."
            )
    return named


def names_to_skip(
    skip: Iterable[str] | str, rules: AnyRules, invariants: Iterable[tuple[str, Invariant]]
) -> frozenset[str]:
    """The checks that a user leaves out. Raises BadOptions."""
    names = list(skip) if isinstance(skip, Iterable) and not isinstance(skip, str) else [skip]
    own = [*_named(rules.invariants), *_named(rules.transition_invariants), *invariants]
    known = sorted({*_SKIPPABLE, *(name for name, _ in own)})
    for name in names:
        if name in ("crash", "dead-end", "bad-seats") and name not in known:
            raise BadOptions(f"The check '{name}' cannot be skipped: play cannot go on after it.")
        if name not in known:
            hint = suggest(name, known) or f" These can be skipped: {', '.join(known)}."
            raise BadOptions(f"There is no check called {quote(name)}.{hint}")
    return frozenset(names)


def _named(method: Callable[[], Mapping[str, Invariant]]) -> Iterable[tuple[str, Invariant]]:
    given = method()
    if not isinstance(given, Mapping) or not all(map(callable, given.values())):
        message = (
            f"`{method.__name__}` must give a dict from names to functions, not {quote(given)}."
        )
        raise UnknownRules(message, code="broken-plug-in")
    return given.items()


def takes(function: Callable[..., object], count: int) -> bool:
    """Can it be called with that many arguments?"""
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    except ValueError:  # a function written in C may have no signature
        pass
    return True


class Checker:
    """Plays events onto a trace and checks them. Use it inside `attempt`."""

    def __init__(
        self,
        rules: AnyRules,
        invariants: Iterable[tuple[str, Invariant]],
        skip: frozenset[str],
        watchdog: Watchdog,
        against: AnyRules | None = None,
    ) -> None:
        self.watchdog = watchdog
        #: When `time.time()` passes it, `attempt` raises OutOfTime.
        self.deadline = math.inf
        self._skip = skip
        callers = [
            *((_state_invariant, *pair) for pair in _named(rules.invariants)),
            *((_transition_invariant, *pair) for pair in _named(rules.transition_invariants)),
            *(
                (_users_invariant if takes(holds, 1) else _users_transition, name, holds)
                for name, holds in invariants
            ),
        ]
        self._always: list[Check] = [
            protocol.last_state_is_unchanged,
            *(partial(call, name, holds) for call, name, holds in callers if name not in skip),
            protocol.play_can_go_on,
        ]
        self._sampled = [
            sampled
            for sampled in _SAMPLED
            if isinstance(rules, sampled.base) and not skip.issuperset(sampled.names)
        ]
        self._comparison = Comparison(against) if against else None
        if self._comparison:
            self._always.append(self._comparison.play_is_the_same)
            view = self._comparison.a_view_is_the_same
            self._sampled.insert(0, _Sampled(view, 8, ("differs",), of_last_event=True))
        self._running: Check | None = None
        self._cost = 0

    def attempt(self, trace: Trace, play: Callable[[], object]) -> Counterexample | None:
        """Call `play`, which extends or checks the trace, and return what it finds wrong."""
        self._running, self._cost = None, 0
        try:
            with self.watchdog.armed("hang" not in self._skip):
                play()
        except CheckFailed as fault:
            recheck, cost = (
                (fault.recheck, fault.cost) if fault.recheck else (self._running, self._cost)
            )
            return Counterexample(fault.check, fault.message, trace, recheck, cost)
        except (Exception, Hang) as error:
            return self._crash_or_hang(trace, error)
        return None

    def root_cause(self, example: Counterexample) -> Counterexample:
        """The impurity or the earlier difference behind a fault, or else the example itself."""
        trace = example.trace
        if example.check == "differs" and self._comparison:
            check = self._comparison.all_views_are_the_same
            with suppress(OutOfTime):
                for part in map(trace.cut, range(len(trace.events))):
                    if cause := self.attempt(part, partial(self.run, check, part, 40)):
                        return cause

        def look_for_impurity() -> None:
            for seed in range(_PURITY_TRIES):
                self.run(partial(_seeded, purity.answers_repeat, seed), trace, cost=20)

        if example.check in _COMPARISONS:
            with suppress(OutOfTime):
                cause = self.attempt(trace, look_for_impurity)
                if cause is not None and cause.check in ("nondeterminism", "mutation"):
                    return cause
        return example

    def _crash_or_hang(self, trace: Trace, error: BaseException) -> Counterexample:
        frames = diagnosis.authors_frames(error)
        running = f"`{frames[0].name}`" if frames else "A call of the rules"
        recheck = self._running or (None if trace.pending else protocol.steering_aids_work)
        if isinstance(error, Hang):
            seconds = f"{self.watchdog.time_limit:g} seconds"
            check, place, message = (
                "hang",
                running,
                f"{running} had not returned after {seconds} of work.",
            )
        elif wrong := self._wrong_answer(trace):
            check, (place, message), frames = "crash", wrong, []
        else:
            frames = frames or traceback.extract_tb(error.__traceback__)
            check, place = "crash", f"{type(error).__name__} {frames[-1].name}"
            message = diagnosis.what_raised(error)
        lines = "".join(traceback.format_list(frames[-8:]))
        return Counterexample(check, message, trace, recheck, self._cost, lines, place)

    def _wrong_answer(self, trace: Trace) -> tuple[str, str] | None:
        with suppress(Hang), self.watchdog.armed("hang" not in self._skip):
            return diagnosis.wrong_answer(trace)
        return None

    def tick(self) -> None:
        """Call this between steps of work: it tells the watchdog, and keeps to the deadline."""
        self.watchdog.progress += 1
        if time.time() > self.deadline:
            raise OutOfTime

    def run(self, check: Check, trace: Trace, cost: int = 0) -> None:
        self.tick()
        self._running, self._cost, length = check, cost, len(trace.events)
        try:
            check(trace)
        except CheckFailed as fault:
            if fault.check not in self._skip:
                raise
            trace.truncate(length)
        self._running, self._cost = None, 0

    def replay(self, trace: Trace, events: Iterable[MoveOrDeal]) -> None:
        """Begin a game with events that have been checked before."""
        for event in events:
            self.tick()
            trace.push(event)
        if self._comparison:
            self._comparison.catch_up(trace)
        self.check_always(trace)

    def play(self, trace: Trace, event: MoveOrDeal) -> None:
        if isinstance(event, Played):
            # Every played move is tried, because a record with a refused one would not import.
            self.run(partial(legality.move_is_accepted_if_listed, event.move), trace, cost=2)
        trace.push(event)
        self.check_always(trace)
        if isinstance(event, Played) and event.seat in trace.seats:
            # A limit on doing something again is tested by little else.
            self.run(partial(legality.move_is_accepted_if_listed, event.move), trace, cost=2)

    def play_out(self, trace: Trace) -> None:
        random = Random(0)
        while not trace.position.is_over and len(trace.events) < protocol.MAX_EVENTS:
            self.tick()
            trace.push(random_event(trace.position, random))
        protocol.game_has_ended(trace)

    def try_to_start(self, setup: Setup) -> Counterexample | None:
        """Look for the faults that come before any position."""
        trace = Trace(setup, [])

        def start() -> None:
            if "missing-base" not in self._skip:
                labels.no_base_is_forgotten(trace)
            setup.opening_state()

        return self.attempt(trace, start)

    def check_setup(self, trace: Trace) -> None:
        if "bad-options" not in self._skip:
            self.run(service.options_survive, trace, cost=100)
        self.run(service.view_has_a_schema, trace, cost=100)
        if isinstance(trace.rules, Labels):
            self.run(labels.components_can_be_sent, trace, cost=100)

    def check_always(self, trace: Trace) -> None:
        self.tick()
        for check in self._always:  # This is `run`, without its cost for each check.
            self._running = check
            try:
                check(trace)
            except CheckFailed as fault:
                if fault.check not in self._skip:
                    raise
        self._running = None

    def check_sometimes(
        self, trace: Trace, random: Random, boost: float, *, is_rare_kind: bool = False
    ) -> None:
        """Run each costly check by chance, `boost` times as often as usual."""
        for sampled in self._sampled:
            share = max(_SPENT_ON_EACH * boost / sampled.cost, sampled.least_share)
            if random.random() < share or (is_rare_kind and sampled.of_last_event):
                check = partial(_seeded, sampled.check, random.getrandbits(32))
                self.run(check, trace, sampled.cost)

    def check_whole_game(self, trace: Trace) -> None:
        self.run(protocol.game_has_ended, trace)
        self.run(protocol.no_earlier_state_has_changed, trace, cost=20)
        self.run(protocol.piles_never_grow, trace, cost=20)
        self.run(leaks.secrets_can_be_resampled, trace)
        if self._comparison:
            self.run(self._comparison.all_views_are_the_same, trace, cost=40)
        if isinstance(trace.rules, Teams):
            self.run(labels.sides_win_together, trace)

    def try_forfeits(self, game: Trace, random: Random) -> Counterexample | None:
        """Go back to some point of a finished game, and let seats leave there."""
        if "bad-idle-move" in self._skip:
            return None
        trace = game.cut(int(len(game.events) * random.random() ** 2))
        check = partial(_seeded, forfeits.game_ends_after_forfeits, random.getrandbits(32))
        return self.attempt(trace, partial(self.run, check, trace, len(game.events)))

    def check_stored_game(self, trace: Trace) -> None:
        if "stored-replay" not in self._skip:
            self.run(round_trips.stored_replay_equals_live_play, trace, cost=1000)


def _seeded(check: Callable[[Trace, Random], None], seed: int, trace: Trace) -> None:
    before = _hash(trace.position.state)
    check(trace, Random(seed))
    if _hash(trace.position.state) != before:
        message = "The state was changed in place by a method that only reads it."
        raise CheckFailed("mutation", message)


def _hash(state: object) -> int | None:
    """None for a mutable state, which gets this far when `mutable-state` is skipped."""
    try:
        return hash(state)
    except TypeError:
        return None


def _state_invariant(name: str, holds: Invariant, trace: Trace) -> None:
    require(name, holds, trace.positions[-1].state)


def _transition_invariant(name: str, holds: Invariant, trace: Trace) -> None:
    if trace.events:
        before, after = trace.positions[-2:]
        require(name, holds, before.state, trace.events[-1], after.state)


def _users_invariant(name: str, holds: Invariant, trace: Trace) -> None:
    # With the automatic dealer, no caller ever holds a position in the middle of a deal.
    if not isinstance(awaited_by(trace.position), Draw):
        require(name, holds, trace.position)


def _users_transition(name: str, holds: Invariant, trace: Trace) -> None:
    if trace.events:
        require(name, holds, trace.positions[-2], trace.events[-1], trace.position)
