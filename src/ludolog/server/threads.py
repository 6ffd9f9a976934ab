"""Where requests do their blocking work."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from itertools import count
from queue import SimpleQueue
from typing import Any, TypeVar
from weakref import WeakValueDictionary, finalize

T = TypeVar("T")
#: Some work, and the future for its result and its error. None tells a thread to end.
_Job = tuple[Callable[[], Any], asyncio.Future[tuple[Any, BaseException | None]]] | None


class Threads:
    """The service's own, so that an app which mounts it keeps all of the framework's.

    Writes have theirs apart, since they may all be waiting for another program's lock.
    """

    def __init__(self, *, readers: int, writers: int) -> None:
        self._readers = _Pool(readers, "ludolog-read")
        self._writers = _Pool(writers, "ludolog-write")
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def write(self, work: Callable[[], T]) -> T:
        return await self._writers.run(work)

    async def read(self, work: Callable[[], T]) -> T:
        return await self._readers.run(work)

    async def read_in_turn(self, queue: Hashable, work: Callable[[], T]) -> T:
        """Do a read that may be long, after all that came before it in the same queue.

        However many readers a long game has, they then hold one thread between them.
        """
        key = asyncio.get_running_loop(), queue  # a lock works in one event loop only
        async with self._turns.setdefault(key, asyncio.Lock()):
            return await self.read(work)


class _Pool:
    """Threads that start when they are needed, and end when the pool is garbage.

    `run_in_executor` chains two futures under locks, which adds a tenth to the CPU of a move
    (`python -m benchmarks.server move_cost`).
    """

    def __init__(self, size: int, name: str) -> None:
        self._size, self._name, self._started = size, name, count()
        self._jobs: SimpleQueue[_Job] = SimpleQueue()
        #: A thread leaves a mark here after each job, and a new job takes one.
        self._idle: list[None] = []
        finalize(self, self._jobs.put, None).atexit = False

    async def run(self, work: Callable[[], T]) -> T:
        try:
            self._idle.pop()
        except IndexError:
            if next(self._started) < self._size:
                serve = partial(_serve, self._jobs, self._idle)
                threading.Thread(target=serve, name=self._name, daemon=True).start()
        done = asyncio.get_running_loop().create_future()
        self._jobs.put((partial(copy_context().run, work), done))
        result: T
        result, error = await done
        if error is not None:
            raise error
        return result


def _serve(jobs: SimpleQueue[_Job], idle: list[None]) -> None:
    while job := jobs.get():
        work, done = job
        try:
            outcome: tuple[Any, BaseException | None] = None if done.cancelled() else work(), None
        except BaseException as error:
            outcome = None, error
        idle.append(None)
        with suppress(RuntimeError):  # the loop has closed
            done.get_loop().call_soon_threadsafe(_settle, done, outcome)
        del job, work, done, outcome  # or a waiting thread would keep its pool from being garbage
    jobs.put(None)  # for the next thread


def _settle(done: asyncio.Future[Any], outcome: object) -> None:
    if not done.cancelled():
        done.set_result(outcome)
