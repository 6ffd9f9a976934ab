"""The processes that work out hints and analyses, within the service's limits."""

import threading
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from ludolog.server.limits import Limits
from ludolog.server.refusals import TooMany, Unavailable
from ludolog.server.tokens import Caller
from ludolog.workers import WorkerFailed, WorkerPool


class Analysts:
    """They are apart from the bots' processes, so that no analysis delays a bot's move."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        self._idle: list[WorkerPool] = []
        self._busy: dict[WorkerPool, Caller] = {}

    @contextmanager
    def one_for(self, caller: Caller) -> Iterator[Executor]:
        """A process for one request, which is stopped at the time limit. Raises TooMany."""
        seconds, pool, is_late = (
            self._limits.analysis_seconds,
            self._take(caller),
            threading.Event(),
        )

        def time_out() -> None:
            is_late.set()
            pool.shutdown()

        timer, is_reusable = threading.Timer(seconds, time_out), False
        timer.daemon = True
        timer.start()
        try:
            yield pool
            is_reusable = True
        except WorkerFailed:
            if is_late.is_set():
                message = f"This took over {seconds:g} seconds. Ask for fewer moves or iterations."
                raise Unavailable(message, code="too-slow") from None
            raise Unavailable("The analysis was stopped. Try again.", code="worker-died") from None
        finally:
            timer.cancel()
            with self._lock:
                if self._busy.pop(pool, None) and is_reusable and not is_late.is_set():
                    self._idle.append(pool)
                else:
                    pool.shutdown()

    def _take(self, caller: Caller) -> WorkerPool:
        with self._lock:
            if not caller.is_host and caller in self._busy.values():
                raise TooMany("A seat gets one hint or analysis at a time.", is_passing=True)
            if len(self._busy) >= (limit := self._limits.analyses):
                message = f"The server is at its limit of {limit} hints and analyses at once."
                raise TooMany(message, is_passing=True)
            pool = self._idle.pop() if self._idle else WorkerPool(1, thread_fallback=True, nice=10)
            self._busy[pool] = caller
            return pool

    def stop(self) -> None:
        with self._lock:
            pools, self._idle, self._busy = [*self._idle, *self._busy], [], {}
        for pool in pools:
            pool.shutdown()
