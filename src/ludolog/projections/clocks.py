"""Time controls, and the arithmetic of a game's clocks. All times here are in milliseconds."""

import re
from collections.abc import Collection
from typing import NamedTuple, Self

from ludolog.errors import BadOptions, quote
from ludolog.events.text import tidy

_UNITS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
LONGEST = 1000 * _UNITS["d"]
_SPAN = "([0-9]{1,9}) ?([smhd])"
_CONTROL = re.compile(f"{_SPAN}(?:( ?/ ?turn)|(?: ?\\+ ?{_SPAN})?(?: max {_SPAN})?)")


class TimeControl(NamedTuple):
    text: str
    start: int
    increment: int
    #: The most that a seat can have in hand when its turn ends.
    most: int | None


def read_clock(text: object) -> TimeControl:
    """From a text such as `10m+5s`. Raises BadOptions."""
    match = isinstance(text, str) and len(text) < 100 and _CONTROL.fullmatch(tidy(text).lower())
    if not match:
        raise bad_clock(
            "A clock is written like 10m, 10m+5s, 7d+1d max 7d or 3d/turn, with whole numbers of "
            f"s, m, h or d: not {quote(text)}."
        )
    spans = [f"{int(match[n])}{match[n + 1]}" if match[n] else "" for n in (1, 4, 6)]
    start, increment, most = (int(one[:-1]) * _UNITS[one[-1]] if one else 0 for one in spans)
    if not start or max(start, increment, most) > LONGEST:
        raise bad_clock(f"A clock's times are from 1s to 1000d, not {quote(text)}.")
    if spans[2] and most < start:
        raise bad_clock(f"The clock {quote(text)} starts with more than its max.")
    if match[3]:
        return TimeControl(f"{spans[0]}/turn", start, start, start)
    tidied = spans[0] + (spans[1] and f"+{spans[1]}") + (spans[2] and f" max {spans[2]}")
    return TimeControl(tidied, start, increment, most or None)


def bad_clock(message: str) -> BadOptions:
    return BadOptions(message, code="bad-clock")


class Clocks(NamedTuple):
    """A game's clocks after one command. The log stores these fields in this order."""

    #: By seat, as of `time`. It is below zero for a seat that is late.
    left: tuple[int, ...]
    #: By seat, all that the host has ever added.
    added: tuple[int, ...]
    running: tuple[int, ...]
    time: int
    #: How long the line has taken. It goes back when the host takes moves back.
    elapsed: int = 0
    #: The seat that moved last and who was awaited then, until that move's deals are done.
    turn: tuple[int, tuple[int, ...]] | None = None
    #: What the seat had left when it moved, before any increment.
    at_move: int | None = None

    @classmethod
    def at_start(cls, control: TimeControl, seats: int, time: int) -> Self:
        return cls((control.start,) * seats, (0,) * seats, (), time)

    def deadline(self, seat: int) -> int | None:
        return self.time + self.left[seat] if seat in self.running else None

    @property
    def first_deadline(self) -> int | None:
        return min((self.time + self.left[seat] for seat in self.running), default=None)

    def at(self, time: int) -> Self:
        """With the running clocks charged up to this time. One that is earlier changes nothing."""
        passed = max(0, time - self.time)
        left = tuple(one - passed * (seat in self.running) for seat, one in enumerate(self.left))
        return self._replace(left=left, time=self.time + passed, elapsed=self.elapsed + passed)

    def with_left(self, seat: int, left: int) -> Self:
        return self._replace(left=(*self.left[:seat], left, *self.left[seat + 1 :]))

    def with_added(self, time: int, seats: Collection[int]) -> Self:
        more = [time * (seat in seats) for seat in range(len(self.left))]
        left, added = (tuple(map(sum, zip(old, more, strict=True))) for old in self[:2])
        return self._replace(left=left, added=added)

    def with_increment(self, control: TimeControl, seat: int) -> Self:
        more = self.left[seat] + control.increment
        return self.with_left(seat, more if control.most is None else min(more, control.most))
