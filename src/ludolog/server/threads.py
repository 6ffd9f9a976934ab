"""Where requests do their blocking work."""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Threads:
    """The service's own, so that an app which mounts it keeps all of the framework's."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(count, "ludolog-request")
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def run(self, work: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._pool, copy_context().run, work)

    async def run_in_turn(self, queue: Hashable, work: Callable[[], T]) -> T:
        """Run work that may be long, after all that came before it in the same queue.

        However many readers a long game has, they then hold one thread between them.
        """
        key = asyncio.get_running_loop(), queue  # a lock works in one event loop only
        async with self._turns.setdefault(key, asyncio.Lock()):
            return await self.run(work)
