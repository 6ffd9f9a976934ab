"""Where long jobs run: in this process, in worker processes, or on a Dask cluster.

Workers are started with `subprocess`. A fork would copy any open SQLite connection, which can lose
a commit. `multiprocessing` would run the main script of whoever embeds us, share our Ctrl-C while
it starts, and allow only 61 workers on Windows.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, InvalidStateError
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from ludolog.errors import BadOptions, LudologError, UnknownRules, quote

__all__ = ["WorkerFailed", "WorkerPool", "check_executor", "open_executor"]

T = TypeVar("T")

_MAX_WORKERS = 256
_CONNECT_SECONDS = 10


class WorkerFailed(LudologError):
    """A worker died, ran out of time (the code is then `worker-timeout`), or was shut down."""

    code = "worker-died"


class _CannotSend(BadOptions):
    """The job cannot be pickled."""


class _CannotLoad(UnknownRules):
    """The job names code that the worker cannot import."""


def open_executor(
    workers: int = 1, scheduler: str | None = None
) -> AbstractContextManager[Executor]:
    """An executor for a `with` block. Jobs that are unfinished when the block ends are dropped.

    One worker is this process, and more are a WorkerPool. Given the address of a Dask
    `scheduler`, jobs run on its workers, however many it has.
    """
    if type(workers) is not int or not 1 <= workers <= _MAX_WORKERS:
        message = f"Workers are a whole number from 1 to {_MAX_WORKERS}, not {quote(workers)}."
        raise BadOptions(message, code="bad-workers")
    if scheduler is not None:
        return _cluster(scheduler)
    return _InProcess() if workers == 1 else WorkerPool(workers)


def check_executor(executor: object) -> None:
    if executor is not None and not hasattr(executor, "submit"):
        message = f"An executor is a `concurrent.futures.Executor`, not {quote(executor)}."
        raise BadOptions(message, code="bad-workers")


class _InProcess(Executor):
    """Runs each job as it is submitted."""

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        try:
            future.set_result(job(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


# A job travels as bytes, so that the worker can extend its path before it imports the job's code.


def _pack(job: Callable[[], object]) -> tuple[list[str], bytes]:
    """The folders in which we find code outside this Python installation, and the pickled job."""
    installation = tuple(os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix))
    folders = [one for one in map(os.path.abspath, sys.path) if not one.startswith(installation)]
    try:
        return folders, pickle.dumps(job)
    except Exception as error:
        advice = "Define its functions and classes at the top level of a module."
        raise _CannotSend(f"The job cannot be sent to other processes: {error}. {advice}") from None


def _unpack_and_run(folders: list[str], pickled: bytes) -> Any:
    sys.path.extend([folder for folder in folders if folder not in sys.path])
    try:
        job = pickle.loads(pickled)
    except Exception as error:
        message = f"A worker cannot load the code to run: {error}. Install it on every worker."
        raise _CannotLoad(message, code="broken-plug-in") from None
    return job()


# Worker processes


class WorkerPool(Executor):
    """Runs jobs in up to `workers` processes, which start when they are first needed.

    A job whose process dies, or takes over `seconds`, fails with WorkerFailed, and the next job
    gets a new process. With `thread_fallback`, a job that no other process can load runs in a
    thread of this one, where it has no time limit. `nice` lowers the processes' priority, `env`
    adds to their environment, and on POSIX they inherit the open files in `pass_fds`.
    """

    def __init__(
        self,
        workers: int,
        *,
        seconds: float | None = None,
        thread_fallback: bool = False,
        nice: int = 0,
        env: Mapping[str, str] | None = None,
        pass_fds: Sequence[int] = (),
    ) -> None:
        start = partial(_start_process, nice, env or {}, pass_fds)
        self._new_worker = partial(_Worker, start, seconds)
        self._most_workers = workers
        self._thread_fallback = thread_fallback
        self._lock = threading.Lock()
        self._is_shut_down = False
        self._workers: list[_Worker] = []
        self._unfinished: set[Future[Any]] = set()
        self._queue: SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = SimpleQueue()

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            if self._is_shut_down:
                raise _shut_down()
            self._unfinished.add(future)
            future.add_done_callback(self._unfinished.discard)
            self._queue.put((future, partial(job, *args, **kwargs)))
            if len(self._workers) < min(len(self._unfinished), self._most_workers):
                self._workers.append(worker := self._new_worker())
                feed = partial(self._feed, worker)
                threading.Thread(target=feed, name="ludolog-worker", daemon=True).start()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        """End the processes now. Unfinished jobs fail with WorkerFailed. Any thread may call it."""
        with self._lock:
            self._is_shut_down = True
        for worker in self._workers:
            worker.close()
            self._queue.put(None)
        for future in self._unfinished.copy():
            with suppress(InvalidStateError):
                future.set_exception(_shut_down())

    def _feed(self, worker: "_Worker") -> None:
        """Give one worker job after job, until the pool is shut down."""
        while (queued := self._queue.get()) is not None:
            future, job = queued
            with self._lock:
                if self._is_shut_down or not future.set_running_or_notify_cancel():
                    continue
            with suppress(InvalidStateError):  # a shutdown has failed the job already
                try:
                    future.set_result(self._run(worker, job))
                except Exception as error:
                    future.set_exception(error)
                except BaseException as error:  # a job in this thread called `sys.exit`
                    future.set_exception(WorkerFailed(f"A job ended with {error!r}."))
        worker.discard_process()

    def _run(self, worker: "_Worker", job: Callable[[], T]) -> T:
        try:
            return worker.run(job)
        except (_CannotSend, _CannotLoad):
            if not self._thread_fallback:
                raise
        return job()


def _shut_down() -> WorkerFailed:
    return WorkerFailed("The workers have been shut down.", code="closed")


class _Worker:
    """One process at a time. One thread runs jobs in it, and any thread may close it."""

    def __init__(
        self, start: Callable[[], "subprocess.Popen[bytes]"], seconds: float | None
    ) -> None:
        self._start, self._seconds = start, seconds
        self._lock = threading.Lock()
        self._is_closed = False
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, job: Callable[[], T]) -> T:
        packed = _pack(job)
        process, is_late = self._live_process(), threading.Event()
        assert process.stdin and process.stdout

        def time_out() -> None:
            is_late.set()
            process.kill()

        timer = threading.Timer(self._seconds or 0, time_out)
        timer.daemon = True
        if self._seconds is not None:
            timer.start()
        try:
            _send(packed, process.stdin)
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.discard_process()
            if self._is_closed:
                raise _shut_down() from None
            if is_late.is_set():
                message = f"A job took over {self._seconds:g} seconds."
                raise WorkerFailed(message, code="worker-timeout") from None
            message = "A worker process died. With one worker, the same run may show why."
            raise WorkerFailed(message) from None
        finally:
            timer.cancel()
        if is_late.is_set():  # it answered just as it was killed
            self.discard_process()
        result: T
        result, error = pickle.loads(answer)
        if error is not None:
            raise error
        return result

    def _live_process(self) -> "subprocess.Popen[bytes]":
        if self._process and self._process.poll() is not None:
            self.discard_process()
        with self._lock:
            if self._is_closed:
                raise _shut_down()
            if self._process is None:
                try:
                    self._process = self._start()
                except OSError as error:
                    raise WorkerFailed(f"A worker process cannot start: {error}") from error
            return self._process

    def discard_process(self) -> None:
        """Only for the thread that runs jobs, since it closes the pipes that `run` uses."""
        if process := self._process:
            with suppress(OSError), process:
                process.kill()
        self._process = None

    def close(self) -> None:
        with self._lock:
            self._is_closed, process = True, self._process
        if process:
            process.kill()
            process.wait()


def _start_process(
    nice: int, env: Mapping[str, str], pass_fds: Sequence[int]
) -> "subprocess.Popen[bytes]":
    path = os.pathsep.join(map(os.path.abspath, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve({nice:d})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": path, **env},
        pass_fds=pass_fds,
        # In a group of its own it never gets the terminal's Ctrl-C, even while it starts.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


def _serve(nice: int) -> None:
    """A worker process's main function."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a job reads or prints must stay out of those two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if nice and hasattr(os, "nice"):
        os.nice(nice)
    jobs: SimpleQueue[tuple[list[str], bytes]] = SimpleQueue()

    def listen() -> None:
        """End this process when its parent dies, even in the middle of a job."""
        try:
            while True:
                jobs.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        while True:
            _send(_answer(*jobs.get()), answers)
    finally:
        os._exit(1)


def _answer(folders: list[str], pickled: bytes) -> bytes:
    """A job's result and its error, of which at least one is None."""
    try:
        return pickle.dumps((_unpack_and_run(folders, pickled), None))
    except Exception as error:
        if not isinstance(error, LudologError):
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
        try:
            answer = pickle.dumps((None, error))
            pickle.loads(answer)
        except Exception:
            return pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))
        return answer


# Dask


class _Cluster(Executor):
    def __init__(self, dask_executor: Executor) -> None:
        self._dask_executor = dask_executor

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._dask_executor.submit(_unpack_and_run, *_pack(partial(job, *args, **kwargs)))


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    # These log tracebacks when the scheduler is lost, which is reported as a plain error.
    with _muted("distributed.client"), _muted("distributed.batched"), _connect(address) as cluster:
        yield cluster


@contextmanager
def _connect(address: str) -> Iterator[Executor]:
    # Without an address, Dask would start a cluster of its own.
    if not isinstance(address, str) or not address.strip():
        message = f"A scheduler's address is like tcp://127.0.0.1:8786, not {quote(address)}."
        raise BadOptions(message, code="bad-scheduler")
    try:
        import distributed
    except ImportError:
        message = 'A scheduler needs the extra "dask": pip install "ludolog[dask]"'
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
        yield _Cluster(client.get_executor(pure=False))
    except dask.KilledWorker as error:
        raise WorkerFailed("A Dask worker died during a job.") from error
    except Exception as error:
        # Dask reports a lost scheduler in several ways, so ask the client rather than the error.
        if isinstance(error, LudologError) or client.status == "running":
            raise
        message = f"The connection to the Dask scheduler at {quote(address)} was lost."
        raise LudologError(message, code="no-scheduler") from error
    finally:
        client.close()


@contextmanager
def _muted(logger: str) -> Iterator[None]:
    log = logging.getLogger(logger)
    was_disabled, log.disabled = log.disabled, True
    try:
        yield
    finally:
        log.disabled = was_disabled
