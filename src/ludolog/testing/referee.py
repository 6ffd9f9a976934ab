"""Which checks run when, and what is made of whatever goes wrong in one."""

import inspect
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Played
from ludolog.projections.piles import Draw
from ludolog.projections.protocol import AnyRules
from ludolog.testing import agreement, conduct, leaks, round_trips
from ludolog.testing.trail import Check, Event, Fault, Trail
from ludolog.testing.watchdog import PATIENCE, Hung, Watchdog

#: Takes a Position, or (before, event, after). It fails by AssertionError or by returning False.
Invariant = Callable[..., object]

#: The costly checks, each with the share of positions that it looks at.
_SAMPLED: tuple[tuple[Callable[[Trail, Random], None], float], ...] = (
    (agreement.list_and_refusals_agree, 0.1),
    (round_trips.events_round_trip, 0.03),
    (round_trips.snapshot_plays_the_same, 0.02),
    (round_trips.views_round_trip, 0.02),
    (conduct.results_are_well_formed, 0.02),
    (leaks.last_event_keeps_secrets, 0.03),
    (leaks.resampling_changes_nothing, 0.02),
    (conduct.table_can_be_drawn, 0.003),
    (leaks.drawings_keep_secrets, 0.001),
)
#: How many times likelier each is where the position is of a kind that has seldom been seen.
_CLOSER_LOOK = 25
_STORED_SHARE = 0.1
_PLUMBING = tuple(str(Path(__file__).parents[1] / name) for name in ("testing", "projections"))


@dataclass(frozen=True)
class Finding:
    """A fault at the end of a trail, and the check that finds it again."""

    check: str
    message: str
    trail: Trail
    again: Check | None
    cheap: bool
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
            *(partial(_state_invariant, *pair) for pair in rules.invariants().items()),
            *(partial(_step_invariant, *pair) for pair in rules.transition_invariants().items()),
            *(
                partial(_users_invariant if _takes(holds, 1) else _users_transition, name, holds)
                for name, holds in invariants
            ),
            conduct.play_can_go_on,
        ]
        self._running: Check | None = None
        self._cheap = True

    def attempt(self, trail: Trail, play: Callable[[], object]) -> Finding | None:
        """Call `play`, which extends or checks the trail, and return what it finds wrong."""
        self._running, self._cheap = None, True
        try:
            with self.watchdog.armed():
                play()
        except Fault as fault:
            again = fault.again or self._running
            cheap = self._cheap or fault.again is not None
            return Finding(fault.check, fault.message, trail, again, cheap)
        except (Exception, Hung) as error:
            return self._accident(trail, error)
        return None

    def _accident(self, trail: Trail, error: BaseException) -> Finding:
        stack = traceback.extract_tb(error.__traceback__)
        frames = [frame for frame in stack if not frame.filename.startswith(_PLUMBING)] or stack
        if isinstance(error, Hung):
            check, place = "hang", frames[0].name
            message = f"`{place}` had not returned after {PATIENCE:g} seconds of work."
        else:
            check, place = "crash", f"{type(error).__name__} {frames[-1].name}"
            told = " ".join("".join(traceback.format_exception_only(error)).split())
            message = f"`{frames[0].name}` raised {told}"
        lines = "".join(traceback.format_list(frames[-8:]))
        return Finding(check, message, trail, self._running, self._cheap, lines, place)

    def run(self, check: Check, trail: Trail, cheap: bool = True) -> None:
        self._running, self._cheap = check, cheap
        self.watchdog.beats += 1
        check(trail)
        self._running, self._cheap = None, True

    def play(self, trail: Trail, event: Event) -> None:
        if isinstance(event, Played):
            agreement.played_move_was_accepted(trail, event)
        trail.push(event)
        self.check_always(trail)

    def check_always(self, trail: Trail) -> None:
        for check in self._always:
            self.run(check, trail)

    def check_sometimes(self, trail: Trail, random: Random, closely: bool) -> None:
        for check, share in _SAMPLED:
            if random.random() < (share * _CLOSER_LOOK if closely else share):
                self.run(partial(_seeded, check, random.getrandbits(32)), trail, cheap=False)

    def check_whole_game(self, trail: Trail, random: Random, thoroughly: bool) -> None:
        self.run(conduct.game_has_ended, trail, cheap=False)
        self.run(conduct.no_earlier_state_has_changed, trail, cheap=False)
        self.run(conduct.piles_never_grow, trail, cheap=False)
        if thoroughly or random.random() < _STORED_SHARE:
            # All of these events have been applied once, and a long game takes a while.
            with self.watchdog.armed(False):
                self.run(round_trips.stored_replay_equals_live_play, trail, cheap=False)
        if thoroughly:
            for check, _ in _SAMPLED:
                self.run(partial(_seeded, check, random.getrandbits(32)), trail, cheap=False)


def _seeded(check: Callable[[Trail, Random], None], seed: int, trail: Trail) -> None:
    check(trail, Random(seed))


def _state_invariant(name: str, holds: Invariant, trail: Trail) -> None:
    _require(name, holds, trail.positions[-1].state)


def _step_invariant(name: str, holds: Invariant, trail: Trail) -> None:
    if trail.events:
        before, after = trail.positions[-2:]
        _require(name, holds, before.state, trail.events[-1], after.state)


def _users_invariant(name: str, holds: Invariant, trail: Trail) -> None:
    # With the automatic dealer, no caller ever holds a position in the middle of a deal.
    if not isinstance(trail.position._await(), Draw):
        _require(name, holds, trail.position)


def _users_transition(name: str, holds: Invariant, trail: Trail) -> None:
    if trail.events:
        _require(name, holds, trail.positions[-2], trail.events[-1], trail.position)


def _require(name: str, holds: Invariant, *arguments: object) -> None:
    try:
        verdict = holds(*arguments)
    except AssertionError as error:
        raise Fault(name, f"The invariant '{name}' is broken. {error}".strip()) from None
    if verdict is not None and not verdict:
        raise Fault(name, f"The invariant '{name}' is broken.")
