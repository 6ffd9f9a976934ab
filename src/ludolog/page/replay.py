"""A game as one HTML file that needs no server."""

import base64
import gzip
import json
from typing import Any

from ludolog.page import document, frames, timelines
from ludolog.page.plies import before_ply, plies
from ludolog.rules.protocol import Viewer
from ludolog.store.game import Game
from ludolog.store.history import History
from ludolog.store.log import ROOT, Row


def replay_html(game: Game, viewer: Viewer, at: int | None = None, event: int | None = None) -> str:
    """The page with a game inside it, holding only what the viewer may see.

    Given a point, it ends there. Otherwise it has the whole branch, and the other lines too if the
    viewer sees everything or the main branch is over: until then they would show the future.
    """
    tip = game._read(lambda history: history.point(game._branch, at, event))
    line = timelines.timeline(game, viewer, tip.id)
    is_whole = at is None and event is None
    tree = game._tree(viewer) if is_whole and (viewer.everything or game._read(_is_over)) else []
    reel = _Reel(game, viewer, line.revision)
    for end in (tip.id, *(limb.event for limb in tree)):
        reel.add_line(end)
    contents = {
        "heading": line.model_dump(exclude={"steps", "can_undo", "can_redo"}),
        "tip": tip.id,
        "tree": [limb.model_dump() for limb in tree],
        "moments": reel.moments,
        "fragments": list(reel.fragments),
    }
    packed = gzip.compress(json.dumps(contents, separators=(",", ":")).encode(), 6, mtime=0)
    return document.offline_html(base64.b64encode(packed).decode())


def _is_over(history: History) -> bool:
    main = history.branch(ROOT)
    return history.position(main, history.head(main)).is_over


class _Reel:
    """Every ply's step and frame, kept once however many lines lead through it."""

    def __init__(self, game: Game, viewer: Viewer, revision: int) -> None:
        self._game = game
        self._viewer = viewer
        self._revision = revision
        #: By the id of the ply's last event.
        self.moments: dict[int, dict[str, Any]] = {}
        #: Drawings differ in few tags, so each is a list of numbers from this table of tags.
        self.fragments: dict[str, int] = {}

    def add_line(self, event: int) -> None:
        branch, viewer = self._game._branch, self._viewer
        history, known, tip = self._game._read(lambda history: self._new_part(history, event))
        previous = known and known.id
        before = known and self._game.at(event=known.id)
        for rows, position in plies(history, branch, known, tip):
            step = timelines.step(history, rows, position, viewer)
            frame = frames.draw(before, position, viewer, step.event, self._revision, [])
            self.moments[step.event] = {
                "previous": previous,
                "step": step.model_dump(mode="json"),
                "frame": frame.model_dump(mode="json") | {"svg": self._numbered(frame.svg)},
            }
            previous, before = step.event, position

    def _new_part(self, history: History, event: int) -> tuple[History, Row | None, Row]:
        """The end of the last ply on the way to an event that is on the reel, and the event."""
        tip = history.log.row(event)
        known: Row | None = tip
        while known and known.id not in self.moments:
            known = before_ply(history.log, known)
        return history, known, tip

    def _numbered(self, svg: str) -> list[int]:
        table = self.fragments
        return [table.setdefault(tag, len(table)) for tag in svg.split("<")]
