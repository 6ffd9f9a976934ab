"""Many jobs on an executor, with their results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future
from typing import TypeVar

from ludolog.workers import check_executor

A = TypeVar("A")
T = TypeVar("T")

#: Called with the number done and the total.
Progress = Callable[[int, int], object]

MOST_IN_FLIGHT = 256


def in_order(
    job: Callable[[A], T], arguments: Iterable[A], executor: Executor | None
) -> Generator[T, None, None]:
    """Like `Executor.map`, but it submits only a little ahead, so results come from the start."""
    check_executor(executor)
    if executor is None:
        yield from map(job, arguments)
        return
    waiting: deque[Future[T]] = deque()
    try:
        for argument in arguments:
            waiting.append(executor.submit(job, argument))
            while waiting and (waiting[0].done() or len(waiting) == MOST_IN_FLIGHT):
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()
