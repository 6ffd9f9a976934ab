"""A game as one HTML file that needs no server."""

import base64
import gzip
import json
from typing import Any

from ludolog import Game
from ludolog.page import document, frames, timelines
from ludolog.page.reader import Reader
from ludolog.rules import Viewer


def replay_html(game: Game, viewer: Viewer, at: int | None = None, event: int | None = None) -> str:
    """The page with a game inside it, holding only what the viewer may see.

    Given a point, it ends there. Otherwise it has the whole branch, and the other lines too if the
    viewer sees everything or the main branch is over: until then they would show the future.
    """
    seat = game.view_as(viewer.seat, reveal=viewer.everything)
    reader, tip = (
        Reader(game, seat, viewer.everything, is_host=False),
        seat.status(at, event=event).event,
    )
    line = timelines.timeline(reader, tip)
    is_open = viewer.everything or game.spectator().is_open
    tree = seat.tree() if is_open and at is None and event is None else []
    moments = _Moments(reader, line.revision)
    for end in (tip, *(other.event for other in tree)):
        moments.add_line(end)
    contents = {
        "heading": line.model_dump(exclude={"steps", "can_undo", "can_redo"}),
        "tip": tip,
        "tree": [other.model_dump() for other in tree],
        "moments": moments.by_event,
        "fragments": list(moments.fragments),
    }
    packed = gzip.compress(json.dumps(contents, separators=(",", ":")).encode(), 6, mtime=0)
    return document.offline_html(base64.b64encode(packed).decode())


class _Moments:
    """Every ply's step and frame, kept once however many lines lead through it."""

    def __init__(self, reader: Reader, revision: int) -> None:
        self._reader = reader
        self._revision = revision
        #: By the id of the ply's last event.
        self.by_event: dict[int, dict[str, Any]] = {}
        #: Drawings differ in few tags, so each is a list of numbers from this table of tags.
        self.fragments: dict[str, int] = {}

    def add_line(self, tip: int) -> None:
        reader = self._reader
        if tip in self.by_event:
            return
        plies = reader.events_by_ply(tip)
        start = sum(timelines.last_event(ply) in self.by_event for ply in plies)
        previous = timelines.last_event(plies[start - 1]) if start else None
        before = reader.before(start, tip)
        positions = reader.game.replay(start, event=tip)
        for events, position in zip(plies[start:], positions, strict=True):
            step = timelines.step(events, position)
            frame = frames.draw(reader, before, position, step.event, self._revision, [])
            self.by_event[step.event] = {
                "previous": previous,
                "step": step.model_dump(mode="json"),
                "frame": frame.model_dump(mode="json") | {"svg": self._numbered(frame.svg)},
            }
            previous, before = step.event, position

    def _numbered(self, svg: str) -> list[int]:
        numbers = self.fragments
        return [numbers.setdefault(tag, len(numbers)) for tag in svg.split("<")]
