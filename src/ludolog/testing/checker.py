"""Runs the checks, and turns a failed check, a crash or a hang into a Counterexample."""

import inspect
import math
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from ludolog.errors import BadOptions, UnknownRules, quote
from ludolog.events.moves import Played
from ludolog.projections.position import awaited_by
from ludolog.rules.piles import Draw
from ludolog.rules.protocol import AnyRules
from ludolog.testing.checks import leaks, legality, protocol, round_trips
from ludolog.testing.trace import Check, CheckFailed, MoveOrDeal, Trace, random_event, require
from ludolog.testing.watchdog import Hang, Watchdog

#: Takes a Position, or (before, event, after). It fails by AssertionError or by returning False.
Invariant = Callable[..., object]

#: The costly checks, each with roughly what it costs, in events.
_SAMPLED: tuple[tuple[Callable[[Trace, Random], None], int], ...] = (
    (legality.list_and_refusals_agree, 3),
    (round_trips.events_round_trip, 10),
    (round_trips.snapshot_plays_the_same, 15),
    (round_trips.views_round_trip, 15),
    (protocol.results_are_well_formed, 10),
    (leaks.last_event_keeps_secrets, 10),
    (leaks.resampling_changes_nothing, 15),
    (protocol.position_can_be_drawn, 100),
    (leaks.drawings_keep_secrets, 300),
)
#: What each may cost on average for every event played, so costly checks run less often.
_SPENT_ON_EACH = 0.3
_STORED_SHARE = 0.1
_OUR_FOLDERS = tuple(str(Path(__file__).parents[1] / name) for name in ("testing", "projections"))


@dataclass(frozen=True)
class Counterexample:
    """A fault at the end of a trace, and the check that finds it again."""

    check: str
    message: str
    trace: Trace
    recheck: Check | None
    #: What running `recheck` costs, roughly, in events.
    cost: int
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
        if not (_takes(function, 1) or _takes(function, 3)):
            raise BadOptions(
                f"The invariant {name} must take (position) or (before, event, after)."
            )
    return named


def _named(method: Callable[[], Mapping[str, Invariant]]) -> Iterable[tuple[str, Invariant]]:
    given = method()
    if not isinstance(given, Mapping) or not all(map(callable, given.values())):
        message = (
            f"`{method.__name__}` must give a dict from names to functions, not {quote(given)}."
        )
        raise UnknownRules(message, code="broken-plug-in")
    return given.items()


def _takes(function: Invariant, count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    return True


class Checker:
    """Plays events onto a trace and checks them. Use it inside `attempt`."""

    def __init__(
        self, rules: AnyRules, invariants: Iterable[tuple[str, Invariant]], watchdog: Watchdog
    ) -> None:
        self.watchdog = watchdog
        self._always: list[Check] = [
            protocol.last_state_is_unchanged,
            *(partial(_state_invariant, *pair) for pair in _named(rules.invariants)),
            *(partial(_step_invariant, *pair) for pair in _named(rules.transition_invariants)),
            *(
                partial(_users_invariant if _takes(holds, 1) else _users_transition, name, holds)
                for name, holds in invariants
            ),
            protocol.play_can_go_on,
        ]
        self._running: Check | None = None
        self._cost = 0

    def attempt(self, trace: Trace, play: Callable[[], object]) -> Counterexample | None:
        """Call `play`, which extends or checks the trace, and return what it finds wrong."""
        self._running, self._cost = None, 0
        try:
            with self.watchdog.armed():
                play()
        except CheckFailed as fault:
            recheck, cost = (fault.recheck, 2) if fault.recheck else (self._running, self._cost)
            return Counterexample(fault.check, fault.message, trace, recheck, cost)
        except (Exception, Hang) as error:
            return self._crash_or_hang(trace, error)
        return None

    def _crash_or_hang(self, trace: Trace, error: BaseException) -> Counterexample:
        stack = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in stack if not frame.filename.startswith(_OUR_FOLDERS)] or stack
        if isinstance(error, Hang):
            check, place = "hang", frames[0].name
            message = (
                f"`{place}` had not returned after {self.watchdog.time_limit:g} seconds of work."
            )
        else:
            check, place = "crash", f"{type(error).__name__} {frames[-1].name}"
            told = " ".join("".join(traceback.format_exception_only(error)).split())
            message = f"`{frames[0].name}` raised {told}"
        lines = "".join(traceback.format_list(frames[-8:]))
        recheck = self._running or (None if trace.pending else protocol.steering_aids_work)
        return Counterexample(check, message, trace, recheck, self._cost, lines, place)

    def run(self, check: Check, trace: Trace, cost: int = 0) -> None:
        self._running, self._cost = check, cost
        self.watchdog.calls += 1
        check(trace)
        self._running, self._cost = None, 0

    def play(self, trace: Trace, event: MoveOrDeal) -> None:
        if isinstance(event, Played):
            # Every played move is tried, because a record with a refused one would not import.
            self.run(partial(legality.move_is_accepted_if_listed, event.move), trace, cost=2)
        trace.push(event)
        self.check_always(trace)

    def play_out(self, trace: Trace) -> None:
        random = Random(0)
        while not trace.position.is_over and len(trace.events) < protocol.MAX_EVENTS:
            self.watchdog.calls += 1
            trace.push(random_event(trace.position, random))
        protocol.game_has_ended(trace)

    def check_always(self, trace: Trace) -> None:
        for check in self._always:
            self.run(check, trace)

    def check_sometimes(self, trace: Trace, random: Random, boost: float) -> None:
        """Run each costly check by chance, `boost` times as often as usual."""
        for check, cost in _SAMPLED:
            if random.random() * cost < _SPENT_ON_EACH * boost:
                self.run(partial(_seeded, check, random.getrandbits(32)), trace, cost)

    def check_whole_game(self, trace: Trace, random: Random, thoroughly: bool) -> None:
        self.run(protocol.game_has_ended, trace)
        self.run(protocol.no_earlier_state_has_changed, trace, cost=20)
        self.run(protocol.piles_never_grow, trace, cost=20)
        self.run(leaks.secrets_can_be_resampled, trace)
        if thoroughly or random.random() < _STORED_SHARE:
            # All of these events have been applied once, and a long game takes a while.
            with self.watchdog.armed(False):
                self.run(round_trips.stored_replay_equals_live_play, trace, cost=1000)
        if thoroughly:
            self.check_sometimes(trace, random, math.inf)


def _seeded(check: Callable[[Trace, Random], None], seed: int, trace: Trace) -> None:
    before = hash(trace.position.state)
    check(trace, Random(seed))
    if hash(trace.position.state) != before:
        raise CheckFailed(
            "mutation", "The state was changed in place by a method that only reads it."
        )


def _state_invariant(name: str, holds: Invariant, trace: Trace) -> None:
    require(name, holds, trace.positions[-1].state)


def _step_invariant(name: str, holds: Invariant, trace: Trace) -> None:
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
