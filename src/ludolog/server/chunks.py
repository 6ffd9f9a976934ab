"""Changes as server-sent events, a bounded number at a time, so that a backlog holds up no one."""

import threading
from collections import OrderedDict
from typing import Any, NamedTuple

from ludolog import Change, Seat

CHUNK_SIZE = 100
_REMEMBERED = 200


class Chunk(NamedTuple):
    text: str
    #: The id of its last message: a revision, or in the feed a cursor.
    last: Any
    #: Whether more may follow at once.
    is_full: bool


def chunk_of(changes: list[Change]) -> Chunk | None:
    ids = [change.cursor or change.revision for change in changes]
    messages = (
        f"id: {one}\ndata: {c.model_dump_json()}\n\n" for one, c in zip(ids, changes, strict=True)
    )
    return Chunk("".join(messages), ids[-1], len(ids) >= CHUNK_SIZE) if changes else None


class BranchChunks:
    """Reads chunks of branches, and remembers the latest full ones.

    Spectators all ask for the same ones, and 40 of them then catch up several times sooner
    (`python -m benchmarks.server heavy_read`).
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._full: OrderedDict[tuple[str, int | None, bool], Chunk] = OrderedDict()

    def after(self, since: int, seat: Seat, reveal: bool) -> Chunk | None:
        """The next commands as a seat sees them. Raises once it may not."""
        first = seat.changes(since, limit=2)
        if len(first) < 2:
            return chunk_of(first)
        # The log only grows, so the first change settles the rest. It also has the current names.
        key = first[0].model_dump_json(), seat.number, reveal
        if (chunk := self._full.get(key)) is None:
            chunk = chunk_of(seat.changes(since, limit=CHUNK_SIZE))
            if chunk and chunk.is_full:
                with self._lock:
                    self._full[key] = chunk
                    if len(self._full) > _REMEMBERED:
                        self._full.popitem(last=False)
        return chunk
