"""The threads on which requests do their blocking work."""

import asyncio
import gc
import threading

import pytest

from ludolog.server.threads import Threads
from tests.server.sites import PATIENCE


def test_even_a_stop_iteration_reaches_the_request():
    work = Threads(readers=1, writers=1).write(lambda: next(iter(())))
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(asyncio.wait_for(work, PATIENCE))


def test_threads_work_at_once_up_to_their_number_and_end_with_their_pool():
    together = threading.Barrier(3, timeout=PATIENCE)

    def work():
        together.wait()
        return threading.current_thread()

    async def crowd(threads):
        return set(await asyncio.gather(*(threads.read(work) for _ in range(12))))

    used = asyncio.run(crowd(Threads(readers=3, writers=1)))
    assert len(used) == 3
    gc.collect()
    for thread in used:
        thread.join(PATIENCE)
        assert not thread.is_alive()


def test_work_whose_request_has_gone_is_not_begun():
    threads, released, done = Threads(readers=1, writers=1), threading.Event(), []

    async def requests():
        first = asyncio.create_task(threads.write(released.wait))
        gone = asyncio.create_task(threads.write(lambda: done.append("gone")))
        await asyncio.sleep(0)
        gone.cancel()
        released.set()
        await asyncio.gather(first, threads.write(lambda: done.append("last")))

    asyncio.run(requests())
    assert done == ["last"]
