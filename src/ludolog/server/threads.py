"""Sharing AnyIO's threads out, so that no game and no kind of work can take them all."""

import asyncio
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread

T = TypeVar("T")


class Lane(NamedTuple):
    """A kind of work, with how many threads it may have in all and for any one game."""

    name: str
    threads: int
    per_game: int


READ = Lane("read", 8, 3)
#: Writes may all be waiting for another program's lock, and reads must go on meanwhile.
WRITE = Lane("write", 8, 3)
LONG_READ = Lane("long read", 8, 1)
ANALYSIS = Lane("analysis", 64, 16)

_limiters: WeakValueDictionary[Hashable, CapacityLimiter] = WeakValueDictionary()


def _limiter(name: Hashable, size: int) -> CapacityLimiter:
    key = asyncio.get_running_loop(), name  # a limiter works in one event loop only
    return _limiters.get(key) or _limiters.setdefault(key, CapacityLimiter(size))


async def in_thread(work: Callable[[], T], lane: Lane = READ, game: Hashable = None) -> T:
    """AnyIO's default limiter is left to the app that mounts ours."""
    async with _limiter((lane, game), lane.per_game):
        return await to_thread.run_sync(work, limiter=_limiter(lane, lane.threads))
