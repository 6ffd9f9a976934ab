"""A branch of a game, with the Seat through which someone looks at it."""

from dataclasses import dataclass
from itertools import groupby

from ludolog import Event, Game, Position, Seat


@dataclass
class Reader:
    """Drawing needs positions, which a Seat never gives. So the seat is asked first."""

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

    def events_by_ply(self, event: int) -> list[list[Event]]:
        """The line that leads to an event: the opening deals, then each move with its deals."""
        line = self.seat.events(event=event)
        plies = {ply: list(events) for ply, events in groupby(line, lambda one: one.ply)}
        return list(({0: []} | plies).values())
