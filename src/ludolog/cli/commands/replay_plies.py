"""The plies that `replay` shows, as one viewer saw them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ludolog import Event, Game, NotFound, Position, Status
from ludolog.cli.output import Part
from ludolog.cli.points import Point
from ludolog.cli.wording import standing, told
from ludolog.projections import drawing

_OPENING = 1  # the id of the event that creates a game


class ShownPly(NamedTuple):
    position: Position
    #: The move and the deals that led to it from the ply before.
    events: list[Event]
    #: How to name it in other commands.
    point: Point


class Replay:
    """The plies from `start` to `stop` on the line that leads to a point."""

    def __init__(
        self,
        game: Game,
        point: Point,
        start: int | None,
        stop: int | None,
        *,
        seat: int | None,
        reveal: bool,
    ) -> None:
        self._game, self._point, self._reveal = game, point, reveal
        self._reader = game.view_as(seat, reveal=reveal)
        self._events: dict[int, list[Event]] = defaultdict(list)
        for event in self._reader.events(point.ply, event=point.event):
            self._events[event.ply].append(event)
        last = max(self._events, default=0)
        for ply in start, stop:
            if ply is not None and not 0 <= ply <= last:
                message = f"There is no ply {ply}: {point} runs from 0 to {last}."
                raise NotFound(message, code="no-such-ply")
        self._plies = range(start or 0, (last if stop is None else stop) + 1)
        self.end = self._point_at(self._plies[-1])

    def _last_event(self, ply: int) -> int:
        return self._events[ply][-1].id if self._events[ply] else _OPENING

    def _point_at(self, ply: int) -> Point:
        # A ply would name another position where the line is not the branch's own.
        if self._point.event is not None:
            return self._point._replace(event=self._last_event(ply))
        return self._point._replace(ply=ply)

    def plies(self) -> Iterator[ShownPly]:
        for position in self._game.replay(self._plies[0], self._plies[-1], event=self._point.event):
            yield ShownPly(position, self._events[position.ply], self._point_at(position.ply))

    def statuses(self) -> list[Status]:
        points = map(self._point_at, self._plies)
        return [self._reader.status(point.ply, event=point.event) for point in points]

    def table(self, shown: ShownPly) -> list[list[Part]]:
        position = shown.position
        view = position.view(self._reader.number, reveal=self._reveal)
        return [[*line] for line in drawing.sheet(position.rules, view, position.players).spans()]

    def caption(self, shown: ShownPly) -> list[Part]:
        position = shown.position
        what = told(shown.events, position.players) if position.ply else ["The opening."]
        ending = ["  ", *standing(position)] if position.is_over else []
        return [(f" Ply {position.ply} of {self._plies[-1]} ", "bold reverse"), " ", *what, *ending]
