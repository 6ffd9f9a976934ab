"""Where requests do their blocking work."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Threads:
    """The service's own, so that an app which mounts it keeps all of the framework's.

    Writes have theirs apart, since they may all be waiting for another program's lock.
    """

    def __init__(self, *, readers: int, writers: int) -> None:
        self._readers = ThreadPoolExecutor(readers, "ludolog-read")
        self._writers = ThreadPoolExecutor(writers, "ludolog-write")
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def write(self, work: Callable[[], T]) -> T:
        return await _run(self._writers, work)

    async def read(self, work: Callable[[], T]) -> T:
        return await _run(self._readers, work)

    async def read_in_turn(self, queue: Hashable, work: Callable[[], T]) -> T:
        """Do a read that may be long, after all that came before it in the same queue.

        However many readers a long game has, they then hold one thread between them.
        """
        key = asyncio.get_running_loop(), queue  # a lock works in one event loop only
        async with self._turns.setdefault(key, asyncio.Lock()):
            return await self.read(work)


def _run(pool: ThreadPoolExecutor, work: Callable[[], T]) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(pool, copy_context().run, work)
