"""The processes that work out hints and analyses, within the service's limits."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from ludolog.server.limits import Limits
from ludolog.server.refusals import TooMany, Unavailable
from ludolog.server.tokens import Caller
from ludolog.workers import WorkerFailed, WorkerPool

T = TypeVar("T")

_REMEMBERED = 32


class Analysts:
    """They are apart from the bots' processes, so that no analysis delays a bot's move."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._lock = threading.Lock()
        self._idle: list[WorkerPool] = []
        self._busy: dict[WorkerPool, Caller] = {}
        self._answers: dict[Hashable, Future[Any]] = {}

    def answer(self, caller: Caller, question: Hashable, work: Callable[[Executor], T]) -> T:
        """Do some work, unless the same question is being or has lately been answered.

        Raises TooMany, or Unavailable at the time limit.
        """
        pool = None
        with self._lock:
            if question not in self._answers:
                pool = self._take(caller)
                done = [asked for asked, answer in self._answers.items() if answer.done()]
                for asked in done[:-_REMEMBERED]:
                    del self._answers[asked]
                self._answers[question] = Future()
            future: Future[T] = self._answers[question]
        if pool is not None:
            try:
                future.set_result(self._run(pool, work))
            except Exception as error:
                with self._lock:
                    del self._answers[question]
                future.set_exception(error)
        return future.result()

    def _run(self, pool: WorkerPool, work: Callable[[Executor], T]) -> T:
        seconds, is_late = self._limits.analysis_seconds, threading.Event()

        def time_out() -> None:
            is_late.set()
            pool.shutdown()

        timer, is_reusable = threading.Timer(seconds, time_out), False
        timer.daemon = True
        timer.start()
        try:
            result = work(pool)
            is_reusable = True
            return result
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
