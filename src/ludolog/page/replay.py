"""A game as one HTML file that needs no server."""

import base64
import gzip
import json
from typing import Any

from ludolog import Game
from ludolog.page import document, frames, timelines
from ludolog.page.reader import Ply, Reader
from ludolog.rules import Viewer

_ONLY_LIVE = {"steps", "can_undo", "can_redo", "undo_refusal"}


def replay_html(game: Game, viewer: Viewer, at: int | None = None, event: int | None = None) -> str:
    """The page with a game inside it, holding only what the viewer may see.

    Given a point, it ends there. Otherwise it has the whole branch, and the other lines too if the
    viewer sees everything or the main branch is over: until then they would show the future.
    Notes go in on the same terms.
    """
    seat = game.view_as(viewer.seat, reveal=viewer.everything)
    reader = Reader(game, seat, viewer.everything, is_host=False)
    end = seat.status(at, event=event)
    # The moments hold the steps, so the timeline needs none.
    line = timelines.timeline(reader, end.event, after=end.event)
    is_open = viewer.everything or game.spectator().is_open
    tree = timelines.scored_lines(reader) if is_open and at is None and event is None else []
    moments = _Moments(reader, line.revision)
    for tip, fork in [(end.event, 0), *((other.event, other.fork_ply) for other in tree)]:
        moments.add_line(tip, fork)
    notes = seat.notes(event=end.event, all_lines=bool(tree)) if is_open else []
    outcome = {"is_over": end.is_over, "winners": end.winners, "ending": end.ending}
    heading = line.model_copy(update={**outcome, "notes": notes})
    contents = {
        "heading": heading.model_dump(exclude=_ONLY_LIVE),
        "tip": end.event,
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

    def add_line(self, tip: int, fork: int) -> None:
        """Add a line from the ply at which it leaves another."""
        if tip in self.by_event:
            return
        before: Ply | None = None
        for ply in self._reader.plies(max(fork - 1, 0), tip):
            if ply.last_event not in self.by_event and (before or not ply.position.ply):
                self._add(before, ply)
            before = ply

    def _add(self, before: Ply | None, ply: Ply) -> None:
        reader, earlier = self._reader, before.position if before else None
        frame = frames.draw(reader, earlier, ply.position, ply.last_event, self._revision)
        self.by_event[ply.last_event] = {
            "previous": before.last_event if before else None,
            "step": timelines.step(reader, ply).model_dump(mode="json"),
            "frame": frame.model_dump(mode="json") | {"svg": self._numbered(frame.svg)},
        }

    def _numbered(self, svg: str) -> list[int]:
        numbers = self.fragments
        return [numbers.setdefault(tag, len(numbers)) for tag in svg.split("<")]
