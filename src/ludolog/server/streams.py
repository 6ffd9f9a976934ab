"""Server-sent events: one message for each command."""

import asyncio
import sys
import threading
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from ludolog import Change, LudologError, StorageError
from ludolog.page import Reader
from ludolog.server.limits import Limits
from ludolog.server.refusals import EVENT_STREAM, TooMany, Unavailable, explain, last_message
from ludolog.server.threads import LONG_READ, in_thread
from ludolog.server.tokens import ANONYMOUS, HOST, Caller
from ludolog.server.watcher import Listener, Watcher
from ludolog.store.seating import Seating

_FILES_KEPT_FREE = 96
_HEARTBEAT = ": heartbeat\n\n"
#: A backlog is read so many changes at a time, so that it holds up no other request.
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


class Backlogs:
    """The latest full chunks of branches, each with the checksum of its last row.

    Spectators all ask for the same ones, and 40 of them then catch up several times sooner
    (`python -m benchmarks.server heavy_read`).
    """

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._lock = threading.Lock()
        self._full: OrderedDict[Hashable, tuple[Chunk, bytes | None]] = OrderedDict()

    def after(self, since: int, reader: Reader, labels: bool) -> Chunk | None:
        """The next commands as a reader sees them. Raises once it may not."""
        seat, game = reader.seat, reader.game.id
        if labels:  # they hold the players' names, which may be erased
            return chunk_of(seat.changes(since, limit=CHUNK_SIZE, labels=True))
        first = seat.changes(since, limit=2)
        if len(first) < 2:
            return chunk_of(first)
        # The first change has the current names of the game and the branch.
        key = first[0].model_dump_json(), seat.number, reader.reveal
        chunk, checksum = self._full.get(key, (None, None))
        if chunk is None or checksum != self._seating.checksum(game, chunk.last):
            chunk = chunk_of(seat.changes(since, limit=CHUNK_SIZE))
            if chunk and chunk.is_full:
                checksum = self._seating.checksum(game, chunk.last)
                with self._lock:
                    self._full[key] = chunk, checksum
                    if len(self._full) > _REMEMBERED:
                        self._full.popitem(last=False)
        return chunk


def _room_for_streams() -> int:
    """Each stream holds a socket. Requests, the store and the bots need open files too."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if files == resource.RLIM_INFINITY:
        return sys.maxsize
    return max(1, min(files // 2, files - _FILES_KEPT_FREE))


class Streams:
    """The streams that are open."""

    def __init__(self, seating: Seating, watcher: Watcher, limits: Limits) -> None:
        self.limits = limits
        self.backlogs = Backlogs(seating)
        self.is_closed = False
        self._watcher = watcher
        self._open: dict[Listener, Caller] = {}

    @contextmanager
    def listening(self, caller: Caller, game: int | None) -> Iterator[asyncio.Event]:
        """Count as one stream, and get an event that is set when the game changes.

        Raises TooMany.
        """
        caller = ANONYMOUS if caller.is_spectator else caller  # all spectators count together
        self._check_limits(caller)
        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def listener(_: int) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(changed.set)

        self._open[listener] = caller
        self._watcher.add(game, listener)
        try:
            yield changed
        finally:
            self._watcher.remove(game, listener)
            del self._open[listener]

    def _check_limits(self, caller: Caller) -> None:
        limits = self.limits
        most = min(limits.streams, _room_for_streams())
        if len(self._open) >= most:
            raise TooMany(f"The server is at its limit of {most} streams.", is_passing=True)
        if caller == ANONYMOUS:  # they keep their share, so that they cannot crowd out the players
            who, own = "Spectators are at their", limits.spectator_streams * most // limits.streams
        else:
            who, own = "This seat is at its", limits.seat_streams
        if caller != HOST and list(self._open.values()).count(caller) >= own:
            raise TooMany(f"{who} limit of {own} streams.", is_passing=True)

    def close(self) -> None:
        """End them all, from any thread."""
        self.is_closed = True
        for listener in list(self._open):
            listener(0)


class ChangeStream(StreamingResponse):
    """It only ever sends what it has read from the store, so it neither loses nor repeats.

    `read(after)` gives the chunk that follows a message's id, if there is one yet. It raises once
    the caller may not see it.
    """

    media_type = EVENT_STREAM

    def __init__(
        self,
        streams: Streams,
        caller: Caller,
        game: int | None,
        read: Callable[[Any], Chunk | None],
        after: int | str | None,
        opening: str = "",
    ) -> None:
        period = f"{streams.limits.heartbeat_seconds:g}"
        super().__init__((), headers={"X-Accel-Buffering": "no", "Heartbeat-Seconds": period})
        self._streams = streams
        self._caller = caller
        self._game = game
        self._read = read
        self._after = after
        self._opening = opening

    def _read_if_up(self, after: Any) -> Chunk | None:
        """It waits for a lost database, so as to find out then whether what it sent was kept."""
        try:
            return self._read(after)
        except StorageError as error:
            if error.code in ("unavailable", "busy"):
                return None
            raise

    async def _messages(self, changed: asyncio.Event) -> AsyncIterator[str]:
        streams, after, is_behind = self._streams, self._after, True
        yield self._opening + _HEARTBEAT
        try:
            while not streams.is_closed:
                changed.clear()
                # Streams that are up to date do not queue behind those that are catching up.
                queue = self._game, is_behind
                chunk = await in_thread(partial(self._read_if_up, after), LONG_READ, queue)
                if chunk:
                    after = chunk.last
                    yield chunk.text
                if not (is_behind := chunk is not None and chunk.is_full):
                    try:
                        async with asyncio.timeout(streams.limits.heartbeat_seconds):
                            await changed.wait()
                    except TimeoutError:
                        yield _HEARTBEAT
            raise Unavailable("The server is shutting down.")
        except LudologError as error:
            yield last_message(explain(error)[1])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The base class may notice a lost client only at the next heartbeat, and go on counting it.
        with self._streams.listening(self._caller, self._game) as changed:
            self.body_iterator = self._messages(changed)
            sending = asyncio.create_task(self.stream_response(send))
            listening = asyncio.create_task(self.listen_for_disconnect(receive))
            try:
                await asyncio.wait((sending, listening), return_when=asyncio.FIRST_COMPLETED)
            finally:
                sending.cancel()
                listening.cancel()
            if sending.done():
                with suppress(OSError):  # the client has gone
                    sending.result()
