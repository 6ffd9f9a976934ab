"""Which checks run when, and what is made of whatever goes wrong in one."""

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
from ludolog.testing import agreement, conduct, leaks, round_trips
from ludolog.testing.trail import Check, Event, Fault, Trail, random_event, require
from ludolog.testing.watchdog import Hung, Watchdog

#: Takes a Position, or (before, event, after). It fails by AssertionError or by returning False.
Invariant = Callable[..., object]

#: The costly checks, each with roughly what it costs, in events.
_SAMPLED: tuple[tuple[Callable[[Trail, Random], None], int], ...] = (
    (agreement.list_and_refusals_agree, 3),
    (round_trips.events_round_trip, 10),
    (round_trips.snapshot_plays_the_same, 15),
    (round_trips.views_round_trip, 15),
    (conduct.results_are_well_formed, 10),
    (leaks.last_event_keeps_secrets, 10),
    (leaks.resampling_changes_nothing, 15),
    (conduct.table_can_be_drawn, 100),
    (leaks.drawings_keep_secrets, 300),
)
#: What each may cost on average for every event played: the dearer, the rarer.
_SPENT_ON_EACH = 0.3
_STORED_SHARE = 0.1
_PLUMBING = tuple(str(Path(__file__).parents[1] / name) for name in ("testing", "projections"))


@dataclass(frozen=True)
class Finding:
    """A fault at the end of a trail, and the check that finds it again."""

    check: str
    message: str
    trail: Trail
    again: Check | None
    #: What running `again` costs, roughly, in events.
    cost: int
    traceback: str = ""
    #: Tells one crash from another.
    place: str = ""

    @property
    def events(self) -> list[Event]:
        """The trail's events, and the one that could not be applied, if any."""
        return [*self.trail.events, *filter(None, [self.trail.pending])]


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


class Referee:
    """Plays events onto a trail and checks them. Use it inside `attempt`."""

    def __init__(
        self, rules: AnyRules, invariants: Iterable[tuple[str, Invariant]], watchdog: Watchdog
    ) -> None:
        self.watchdog = watchdog
        self._always: list[Check] = [
            conduct.last_state_is_unchanged,
            *(partial(_state_invariant, *pair) for pair in _named(rules.invariants)),
            *(partial(_step_invariant, *pair) for pair in _named(rules.transition_invariants)),
            *(
                partial(_users_invariant if _takes(holds, 1) else _users_transition, name, holds)
                for name, holds in invariants
            ),
            conduct.play_can_go_on,
        ]
        self._running: Check | None = None
        self._cost = 0

    def attempt(self, trail: Trail, play: Callable[[], object]) -> Finding | None:
        """Call `play`, which extends or checks the trail, and return what it finds wrong."""
        self._running, self._cost = None, 0
        try:
            with self.watchdog.armed():
                play()
        except Fault as fault:
            again, cost = (fault.again, 2) if fault.again else (self._running, self._cost)
            return Finding(fault.check, fault.message, trail, again, cost)
        except (Exception, Hung) as error:
            return self._accident(trail, error)
        return None

    def _accident(self, trail: Trail, error: BaseException) -> Finding:
        stack = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in stack if not frame.filename.startswith(_PLUMBING)] or stack
        if isinstance(error, Hung):
            check, place = "hang", frames[0].name
            message = (
                f"`{place}` had not returned after {self.watchdog.patience:g} seconds of work."
            )
        else:
            check, place = "crash", f"{type(error).__name__} {frames[-1].name}"
            told = " ".join("".join(traceback.format_exception_only(error)).split())
            message = f"`{frames[0].name}` raised {told}"
        lines = "".join(traceback.format_list(frames[-8:]))
        again = self._running or (None if trail.pending else conduct.steering_aids_work)
        return Finding(check, message, trail, again, self._cost, lines, place)

    def run(self, check: Check, trail: Trail, cost: int = 0) -> None:
        self._running, self._cost = check, cost
        self.watchdog.beats += 1
        check(trail)
        self._running, self._cost = None, 0

    def play(self, trail: Trail, event: Event) -> None:
        if isinstance(event, Played):
            # Every played move is tried, because a record with a refused one would not import.
            self.run(partial(agreement.move_is_accepted_if_listed, event.move), trail, cost=2)
        trail.push(event)
        self.check_always(trail)

    def play_out(self, trail: Trail) -> None:
        random = Random(0)
        while not trail.position.is_over and len(trail.events) < conduct.MAX_EVENTS:
            self.watchdog.beats += 1
            trail.push(random_event(trail.position, random))
        conduct.game_has_ended(trail)

    def check_always(self, trail: Trail) -> None:
        for check in self._always:
            self.run(check, trail)

    def check_sometimes(self, trail: Trail, random: Random, boost: float) -> None:
        """Run each costly check by chance, `boost` times as often as usual."""
        for check, cost in _SAMPLED:
            if random.random() * cost < _SPENT_ON_EACH * boost:
                self.run(partial(_seeded, check, random.getrandbits(32)), trail, cost)

    def check_whole_game(self, trail: Trail, random: Random, thoroughly: bool) -> None:
        self.run(conduct.game_has_ended, trail)
        self.run(conduct.no_earlier_state_has_changed, trail, cost=20)
        self.run(conduct.piles_never_grow, trail, cost=20)
        self.run(leaks.secrets_can_be_resampled, trail)
        if thoroughly or random.random() < _STORED_SHARE:
            # All of these events have been applied once, and a long game takes a while.
            with self.watchdog.armed(False):
                self.run(round_trips.stored_replay_equals_live_play, trail, cost=1000)
        if thoroughly:
            self.check_sometimes(trail, random, math.inf)


def _seeded(check: Callable[[Trail, Random], None], seed: int, trail: Trail) -> None:
    before = hash(trail.position.state)
    check(trail, Random(seed))
    if hash(trail.position.state) != before:
        raise Fault("mutation", "The state was changed in place by a method that only reads it.")


def _state_invariant(name: str, holds: Invariant, trail: Trail) -> None:
    require(name, holds, trail.positions[-1].state)


def _step_invariant(name: str, holds: Invariant, trail: Trail) -> None:
    if trail.events:
        before, after = trail.positions[-2:]
        require(name, holds, before.state, trail.events[-1], after.state)


def _users_invariant(name: str, holds: Invariant, trail: Trail) -> None:
    # With the automatic dealer, no caller ever holds a position in the middle of a deal.
    if not isinstance(awaited_by(trail.position), Draw):
        require(name, holds, trail.position)


def _users_transition(name: str, holds: Invariant, trail: Trail) -> None:
    if trail.events:
        require(name, holds, trail.positions[-2], trail.events[-1], trail.position)
