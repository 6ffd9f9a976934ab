"""Where long jobs run: in this process, in several, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from ludolog.errors import BadOptions, LudologError, quote

__all__ = ["open_executor"]

T = TypeVar("T")

_MAX_WORKERS = 256
_CONNECT_SECONDS = 10


def open_executor(
    workers: int = 1, scheduler: str | None = None
) -> AbstractContextManager[Executor]:
    """An executor for a `with` block. Jobs that are unfinished when the block ends are dropped.

    One worker is this process, and more are spawned processes. Given the address of a Dask
    `scheduler`, jobs run on its workers, however many it has.
    """
    if type(workers) is not int or not 1 <= workers <= _MAX_WORKERS:
        message = f"Workers are a whole number from 1 to {_MAX_WORKERS}, not {quote(workers)}."
        raise BadOptions(message, code="bad-workers")
    if scheduler is not None:
        return _cluster(scheduler)
    return _InProcess() if workers == 1 else _processes(workers)


class _InProcess(Executor):
    """Runs each job as it is submitted."""

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(job(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    # A fork would copy any open SQLite connection, which can lose a commit.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(workers, context, initializer=_follow, initargs=(lifeline,))
    try:
        yield pool
    except BrokenExecutor as error:
        message = "A worker process died, or could not load its job. One worker may show why."
        raise LudologError(message, code="worker-died") from error
    finally:
        # Closing the lifeline ends the jobs that are running, which a shutdown waits for.
        grace = threading.Timer(0.2, held.close)
        grace.start()
        pool.shutdown(cancel_futures=True)
        grace.cancel()


def _follow(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and stop when it lets go or dies."""

    def wait() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    # Without an address, Dask would start a cluster of its own.
    if not isinstance(address, str) or not address.strip():
        message = f"A scheduler's address is like tcp://127.0.0.1:8786, not {quote(address)}."
        raise BadOptions(message, code="bad-scheduler")
    try:
        import distributed
    except ImportError:
        message = "A scheduler needs the extra 'dask': pip install 'ludolog[dask]'"
        raise LudologError(message, code="missing-extra") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        message = f"No Dask scheduler answers at {quote(address)}. Is `dask scheduler` running?"
        raise LudologError(message, code="no-scheduler") from error
    try:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            message = f"The Dask scheduler at {quote(address)} has no workers."
            raise LudologError(message, code="no-workers") from None
        yield client.get_executor(pure=False)
    except dask.KilledWorker as error:
        raise LudologError("A Dask worker died during a job.", code="worker-died") from error
    finally:
        client.close()
