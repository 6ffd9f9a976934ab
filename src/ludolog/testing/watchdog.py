"""Stops rules that never return.

A signal reaches only the main thread, and an executor's tasks may run in any. So a second thread
watches, and raises an exception in the one that is stuck.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from traceback import walk_stack
from types import FrameType
from typing import Self

#: The CPU seconds that the rules may spend on one call.
TIME_LIMIT = 2.0
#: A call that waits and uses no CPU gets this many times as long.
_WAITING = 10
_TICK = 0.05

_PACKAGE = Path(__file__).parents[1]
_RULES_FOLDERS = (_PACKAGE / "games", _PACKAGE / "rules")


class Hang(BaseException):
    """Not an Exception, so that the stuck code cannot catch it by accident."""


def is_library_code(filename: str) -> bool:
    """Is this a file of ludolog that calls the rules, and no part of any game's rules?"""
    path = Path(filename)
    return path.is_relative_to(_PACKAGE) and not any(map(path.is_relative_to, _RULES_FOLDERS))


class Watchdog:
    """Raises Hang in the thread that entered it, when one call of the rules takes too long."""

    def __init__(self) -> None:
        #: Raise it often. While it rises, the watchdog need not look at the stack.
        self.progress = 0
        self.time_limit = TIME_LIMIT
        self._armed = False
        self._lock = threading.Lock()
        self._done = threading.Event()

    def __enter__(self) -> Self:
        self._watched = threading.get_ident()
        self._cpu_time = _clock_of_this_thread()
        self._outer_frames = len(self._stack()) - 2
        threading.Thread(target=self._watch, name="ludolog-watchdog", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._done.set()

    @contextmanager
    def armed(self, armed: bool = True) -> Iterator[None]:
        before = self._arm(armed)
        try:
            yield
        finally:
            self._arm(before)

    def _arm(self, armed: bool) -> bool:
        with self._lock:
            before, self._armed = self._armed, armed
            self.progress += 1
        return before

    def _watch(self) -> None:
        progress, call, cpu_time, spent = -1, None, 0.0, 0.0
        while not self._done.wait(_TICK):
            with self._lock:
                if progress != self.progress or not self._armed or self._done.is_set():
                    progress, call = self.progress, None
                    continue
                last_call, call = call, self._running_call()
                last_cpu_time, cpu_time = cpu_time, self._cpu_time()
                worked = cpu_time - last_cpu_time
                if call is None or call is not last_call:
                    spent = 0.0
                else:
                    spent += max(worked, _TICK / _WAITING)
                if spent > self.time_limit:
                    call = None
                    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    raise_in(ctypes.c_ulong(self._watched), ctypes.py_object(Hang))

    def _running_call(self) -> FrameType | None:
        """The frame of our call into the rules. None between calls, and in a debugger."""
        stack = self._stack()[self._outer_frames :]
        if any(frame.f_globals.get("__name__") == "bdb" for frame in stack):
            return None
        return next((one for one in stack if not is_library_code(one.f_code.co_filename)), None)

    def _stack(self) -> list[FrameType]:
        """The watched thread's frames, the outermost first."""
        frames = sys._current_frames()  # noqa: SLF001 - documented, despite its name
        return [frame for frame, _ in walk_stack(frames[self._watched])][::-1]


def _clock_of_this_thread() -> Callable[[], float]:
    """Its CPU time, which any thread can read."""
    if hasattr(time, "pthread_getcpuclockid"):
        return partial(time.clock_gettime, time.pthread_getcpuclockid(threading.get_ident()))
    return _ShareOfProcessTime()


class _ShareOfProcessTime:
    """For macOS and Windows: the process's CPU time, divided among the threads that are watched."""

    def __init__(self) -> None:
        self._read_at, self._share = time.process_time(), 0.0

    def __call__(self) -> float:
        watched = sum(thread.name == "ludolog-watchdog" for thread in threading.enumerate())
        before, self._read_at = self._read_at, time.process_time()
        self._share += (self._read_at - before) / max(1, watched)
        return self._share
