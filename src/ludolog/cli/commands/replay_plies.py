"""The plies that `replay` shows, as one viewer saw them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ludolog import Event, Game, NotFound, Position, Status
from ludolog.cli.output import Parts
from ludolog.cli.points import OPENING, Point
from ludolog.cli.wording import in_words, labelled, note_lines, notes_for, standing, told
from ludolog.projections import drawing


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
        self._notes = notes_for(game, self._last_event(last), seat, reveal=reveal)
        self.end = self._point_at(self._plies[-1])

    def _last_event(self, ply: int) -> int:
        return self._events[ply][-1].id if self._events[ply] else OPENING

    def _point_at(self, ply: int) -> Point:
        # A ply would name another position where the line is not the branch's own.
        if self._point.event is not None:
            return self._point._replace(event=self._last_event(ply))
        return self._point._replace(ply=ply)

    def plies(self) -> Iterator[ShownPly]:
        shown = [event for ply in self._plies for event in self._events[ply]]
        by_id = {event.id: event for event in labelled(self._reader, shown)}
        for position in self._game.replay(self._plies[0], self._plies[-1], event=self._point.event):
            events = [by_id[event.id] for event in self._events[position.ply]]
            yield ShownPly(position, events, self._point_at(position.ply))

    def statuses(self, *, labels: bool) -> list[Status]:
        points = map(self._point_at, self._plies)
        return [
            self._reader.status(point.ply, event=point.event, labels=labels) for point in points
        ]

    def table(self, shown: ShownPly) -> list[Parts]:
        position = shown.position
        view = position.view(self._reader.number, reveal=self._reveal)
        return [[*line] for line in drawing.sheet(position.rules, view, position.players).spans()]

    def caption(self, shown: ShownPly) -> list[Parts]:
        """What was played, and under it the same in words, and the notes."""
        position = shown.position
        what = told(shown.events, position.players) if position.ply else ["The opening."]
        ending = ["  ", *standing(position)] if position.is_over else []
        noted = [*([] if position.ply else [OPENING]), *(event.id for event in shown.events)]
        return [
            [(f" Ply {position.ply} of {self._plies[-1]} ", "bold reverse"), " ", *what, *ending],
            *in_words(shown.events if position.ply else [], position.players),
            *(line for event in noted for line in note_lines(self._notes.get(event, ""))),
        ]
