"""A game under test, with every position that it has passed through."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable
from random import Random

from pydantic import BaseModel

from ludolog.events.moves import Dealt, Played
from ludolog.projections.position import Position, advance, awaited_by
from ludolog.projections.setup import Setup
from ludolog.records.writer import event_line, write_record
from ludolog.rules.piles import Die, Draw
from ludolog.rules.protocol import Viewer
from ludolog.testing.setups import changed_options

MoveOrDeal = Played | Dealt
#: Something that play can reach: its group, such as "landmarks", and its name.
Feature = tuple[str, str]
#: Looks at the end of a trace, and raises CheckFailed if a rule is broken there.
Check = Callable[["Trace"], None]


class CheckFailed(Exception):
    """A broken rule. `recheck` tests for this very fault, where the check had a free choice.

    `cost` is what running `recheck` costs, roughly, in events.
    """

    def __init__(
        self, check: str, message: str, recheck: Check | None = None, cost: int = 2
    ) -> None:
        super().__init__(message)
        self.check = check
        self.message = message
        self.recheck = recheck
        self.cost = cost


def require(name: str, holds: Callable[..., object], *arguments: object) -> None:
    """An invariant fails by AssertionError or by a false answer. No answer is a pass."""
    try:
        verdict = holds(*arguments)
    except AssertionError as error:
        raise CheckFailed(name, f"The invariant '{name}' is broken. {error}".strip()) from None
    if verdict is not None and not verdict:
        raise CheckFailed(name, f"The invariant '{name}' is broken.")


class Trace:
    """`positions[n]` follows the first n `events`. Each deal is an event like any other."""

    def __init__(self, setup: Setup, positions: list[Position] | None = None) -> None:
        self.setup = setup
        self.rules = setup.rules
        self.positions = (
            [Position(setup, setup.opening_state(), 0)] if positions is None else positions
        )
        self.events: list[MoveOrDeal] = []
        #: The first positions again, under the rules that these are compared with.
        self.others: list[Position] = []
        #: The hash that each state had when it was new, by its index.
        self.hashes: dict[int, int] = {}
        self.reached: Counter[Feature] = Counter()
        #: The event being applied, which is to blame if the rules never come back from it.
        self.pending: MoveOrDeal | None = None

    @property
    def position(self) -> Position:
        return self.positions[-1]

    @property
    def seats(self) -> tuple[int, ...]:
        """The awaited seats: none while a draw waits."""
        awaited = awaited_by(self.position)
        return () if isinstance(awaited, Draw) else awaited

    def push(self, event: MoveOrDeal) -> None:
        self.pending = event
        after = advance(self.position, event)
        awaited_by(after)
        self.pending = None
        self.positions.append(after)
        self.events.append(event)

    def truncate(self, length: int) -> None:
        """Keep only the first events."""
        del self.positions[length + 1 :], self.others[length + 1 :], self.events[length:]

    def cut(self, length: int) -> "Trace":
        """A new trace with this one's first events."""
        trace = Trace(self.setup, self.positions[: length + 1])
        trace.events, trace.others = self.events[:length], self.others[: length + 1]
        return trace

    def record(self) -> str:
        return record_of(self.setup, self.events)


def record_of(setup: Setup, events: Iterable[MoveOrDeal]) -> str:
    """A record with the manual dealer, so that importing it stops at its last event."""
    rules, options = setup.rules, changed_options(setup)
    header = write_record(rules.name, rules.version, setup.players, options, (), dealer="manual")
    return header + "".join(f"{_annotated(event)}\n" for event in events)


def _annotated(event: MoveOrDeal) -> str:
    if isinstance(event, Played):
        return event_line(event)
    seats = f", for seat {' and '.join(map(str, event.seen_by))}" if event.seen_by else ""
    return f"{event_line(event)}  # {event.pile}{seats}"


def random_event(position: Position, random: Random) -> MoveOrDeal:
    """The next event of uniform random play."""
    awaited = awaited_by(position)
    if isinstance(awaited, Draw):
        pile = awaited.pile
        if isinstance(pile, Die):  # its game may end only because of the weights
            return awaited.answer(random.choices(pile.faces, [*pile.chances().values()])[0])
        return awaited.answer(random.choice(pile.pieces))
    seat = random.choice(awaited)
    return Played(seat, random.choice(position.legal_moves(seat)))


def viewers(trace: Trace) -> list[Viewer]:
    """The host, a spectator and each seat."""
    return [Viewer(everything=True), Viewer(), *map(Viewer, range(len(trace.setup.players)))]


def who(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"


def plain_data(value: object) -> object:
    """A value as lists, text and whole numbers, whatever the order of its sets and keys."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, tuple | list):
        return list(map(plain_data, value))
    if isinstance(value, dict | set | frozenset):
        parts = value.items() if isinstance(value, dict) else value
        return sorted(map(plain_data, parts), key=repr)
    if isinstance(value, BaseModel):
        return [plain_data(getattr(value, name)) for name in type(value).model_fields]
    if dataclasses.is_dataclass(value):
        fields = dataclasses.fields(value)
        return [plain_data(getattr(value, field.name)) for field in fields if field.compare]
    # The default repr holds an address, which differs for equal objects.
    return repr(type(value) if type(value).__repr__ is object.__repr__ else value)
