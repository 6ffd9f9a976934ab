"""Stops rules that never return.

A signal reaches only the main thread, and an executor's tasks may run in any. So a second thread
watches, and raises an exception in the one that is stuck.
"""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

#: The CPU seconds that the rules may spend on one call.
TIME_LIMIT = 2.0
#: A call that waits and uses no CPU gets this many times as long.
_WAITING = 10
_TICK = 0.05


class Hang(BaseException):
    """Not an Exception, so that the stuck code cannot catch it by accident."""


class Watchdog:
    """Raises Hang in the thread that entered it, when `calls` has stood still for too long."""

    def __init__(self) -> None:
        self.calls = 0
        self.time_limit = TIME_LIMIT
        self._armed = False
        self._lock = threading.Lock()
        self._done = threading.Event()

    def __enter__(self) -> Self:
        self._watched = threading.get_ident()
        threading.Thread(target=self._watch, name="ludolog-watchdog", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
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
            self.calls += 1
        return before

    def _watch(self) -> None:
        calls, since, ticks = -1, 0.0, 0
        while not self._done.wait(_TICK):
            with self._lock:
                ticks += 1
                if calls != self.calls or not self._armed:
                    calls, since, ticks = self.calls, time.process_time(), 0
                elif max(time.process_time() - since, ticks * _TICK / _WAITING) > self.time_limit:
                    calls = -1
                    self._interrupt()

    def _interrupt(self) -> None:
        frames = sys._current_frames()  # noqa: SLF001 - documented, despite its name
        stack = traceback.walk_stack(frames[self._watched])
        in_debugger = any(frame.f_globals.get("__name__") == "bdb" for frame, _ in stack)
        if not in_debugger:
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(self._watched), ctypes.py_object(Hang))
