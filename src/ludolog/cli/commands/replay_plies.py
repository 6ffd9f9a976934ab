"""The plies that `replay` shows, as one viewer saw them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ludolog import Event, Game, NotFound, Position, Status
from ludolog.cli.output import Part
from ludolog.cli.points import Point
from ludolog.cli.wording import standing, told
from ludolog.projections import drawing
from ludolog.rules.protocol import Viewer
from ludolog.store.history import History
from ludolog.store.log import Row


class ShownPly(NamedTuple):
    position: Position
    #: The move and the deals that led to it from the ply before.
    events: list[Event]
    #: How to name it in other commands.
    point: Point


class Replay:
    """The plies from `start` to `stop` on the line that leads to a point."""

    def __init__(
        self, game: Game, point: Point, viewer: Viewer, start: int | None, stop: int | None
    ) -> None:
        def ends(history: History) -> tuple[History, Row, Row]:
            tip = history.point(game._branch, point.ply, point.event)
            for ply in start, stop:
                if ply is not None and not 0 <= ply <= tip.ply:
                    message = f"There is no ply {ply}: {point} runs from 0 to {tip.ply}."
                    raise NotFound(message, code="no-such-ply")
            last = tip if stop is None else history.log.at_ply(tip, stop)
            return history, history.log.at_ply(last, start or 0), last

        self._game, self._point, self._viewer = game, point, viewer
        self._history, self._first, self._last = game._read(ends)
        self.end = self._point_of(self._last.ply, self._last.id)

    def _point_of(self, ply: int, event: int) -> Point:
        # A ply would name another position where the line is not the branch's own.
        if self._point.event is not None:
            return self._point._replace(event=event)
        return self._point._replace(ply=ply)

    def plies(self) -> Iterator[ShownPly]:
        by_ply: dict[int, list[Event]] = defaultdict(list)
        for event in self._game._events(self._viewer, event=self._last.id):
            by_ply[event.ply].append(event)
        for position in self._history.replay(self._game._branch, self._first, self._last):
            events = by_ply[position.ply]
            reached = events[-1] if events else self._first
            yield ShownPly(position, events, self._point_of(position.ply, reached.id))

    def statuses(self) -> list[Status]:
        game, viewer = self._game, self._viewer
        revision = game._status(viewer, event=self._first.id).revision
        return [game._status_of(viewer, revision, shown.position) for shown in self.plies()]

    def table(self, shown: ShownPly) -> list[list[Part]]:
        position, viewer = shown.position, self._viewer
        view = position.view(viewer.seat, reveal=viewer.everything)
        return [[*line] for line in drawing.sheet(position.rules, view, position.players).spans()]

    def caption(self, shown: ShownPly) -> list[Part]:
        position = shown.position
        what = told(shown.events, position.players) if position.ply else ["The opening."]
        ending = ["  ", *standing(position)] if position.is_over else []
        return [(f" Ply {position.ply} of {self._last.ply} ", "bold reverse"), " ", *what, *ending]
