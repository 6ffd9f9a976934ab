"""A branch of a game, with the Seat through which someone looks at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from ludolog import Event, Game, Position, Seat

#: The id of a game's creation, which is the last event of an opening with no deals.
OPENING = 1


class Ply(NamedTuple):
    """A move with the deals that follow it, or else the opening deals, and where they lead."""

    last_event: int
    events: list[Event]
    position: Position


@dataclass
class Reader:
    """Drawing needs positions, which only a Game gives. The seat says which may be looked at."""

    game: Game
    seat: Seat
    #: Whether the seat sees every secret, and whether it has the host's rights.
    reveal: bool
    is_host: bool

    def position(self, at: int | None = None, event: int | None = None) -> Position:
        """The position at a point. Raises Forbidden if the seat may not look at it."""
        if event is not None:
            self.seat.status(at, event=event)
        return self.game.at(at, event=event)

    def before(self, ply: int, event: int | None) -> Position | None:
        """The end of the ply before `ply`, on the line to an event. The opening has none."""
        return next(self.game.replay(ply - 1, ply - 1, event=event)) if ply else None

    def plies(self, start: int, event: int) -> Iterator[Ply]:
        """The plies from `start` to an event, with their events labelled."""
        line = self.seat.events(event=event, start=start, labels=True)
        by_ply = {ply: list(events) for ply, events in groupby(line, lambda one: one.ply)}
        for position in self.game.replay(start, event=event):
            events = by_ply.get(position.ply, [])
            yield Ply(events[-1].id if events else OPENING, events, position)
