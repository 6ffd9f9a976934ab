"""Server-sent events: one message for each command on a branch."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager, suppress

from starlette.concurrency import run_in_threadpool
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from ludolog.errors import LudologError
from ludolog.server.limits import Limits
from ludolog.server.refusals import TooMany, Unavailable, explain
from ludolog.server.tokens import HOST, SPECTATOR, Caller
from ludolog.server.watch import Wake, Watch
from ludolog.store.reports import Change

_HEARTBEAT = ": heartbeat\n\n"


class Streams:
    """The streams that are open."""

    def __init__(self, watch: Watch, limits: Limits) -> None:
        self.limits = limits
        self.is_closed = False
        self._watch = watch
        self._open: dict[Wake, Caller] = {}

    @contextmanager
    def place(self, caller: Caller, game: str, wake: Wake) -> Iterator[None]:
        """Hold one of the limited places, and be woken when the game changes. Raises TooMany."""
        limits = self.limits
        if len(self._open) >= limits.streams:
            raise TooMany(f"The server is at its limit of {limits.streams} streams.")
        own = limits.spectator_streams if caller == SPECTATOR else limits.seat_streams
        if caller != HOST and Counter(self._open.values())[caller] >= own:
            who = "Spectators are at their" if caller == SPECTATOR else "This seat is at its"
            raise TooMany(f"{who} limit of {own} streams.")
        self._open[wake] = caller
        self._watch.follow(game, wake)
        try:
            yield
        finally:
            self._watch.unfollow(game, wake)
            del self._open[wake]

    def close(self) -> None:
        """End them all, from any thread."""
        self.is_closed = True
        for wake in list(self._open):
            wake()


class ChangeStream(StreamingResponse):
    """It only ever sends what it has read from the log, so it neither loses nor repeats.

    `read(since)` gives the changes after a revision, and raises once the caller may not see them.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        streams: Streams,
        caller: Caller,
        game: str,
        read: Callable[[int], list[Change]],
        since: int,
    ) -> None:
        self._streams = streams
        self._caller = caller
        self._game = game
        self._news = asyncio.Event()
        super().__init__(self._messages(read, since), headers={"X-Accel-Buffering": "no"})

    async def _messages(
        self, read: Callable[[int], list[Change]], since: int
    ) -> AsyncIterator[str]:
        yield _HEARTBEAT
        try:
            while not self._streams.is_closed:
                self._news.clear()
                if changes := await run_in_threadpool(read, since):
                    since = changes[-1].revision
                    yield "".join(map(_message, changes))
                try:
                    async with asyncio.timeout(self._streams.limits.heartbeat_seconds):
                        await self._news.wait()
                except TimeoutError:
                    yield _HEARTBEAT
            raise Unavailable("The server is shutting down.")
        except LudologError as error:
            yield f"event: end\ndata: {explain(error)[1].model_dump_json()}\n\n"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        loop = asyncio.get_running_loop()

        def wake() -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(self._news.set)

        # The base class may notice a lost client only at the next heartbeat, and hold its place.
        with self._streams.place(self._caller, self._game, wake):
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


def _message(change: Change) -> str:
    return f"id: {change.revision}\ndata: {change.model_dump_json()}\n\n"
