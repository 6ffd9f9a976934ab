"""Keeping SQLite's connections out of forked processes.

A child inherits SQLite's record of the locks that it holds, but not the locks. It would then
write to a `-wal` file that its parent is free to delete. So connections are closed for a fork.
"""

import os
import threading
import time
from typing import TYPE_CHECKING
from weakref import WeakSet

from ludolog.storage.sqlite.access import Identity

if TYPE_CHECKING:
    from ludolog.storage.sqlite.connections import Connections

_PATIENCE = 2.0

#: How many forks led to this process. Comparing it is cheaper than asking for the process's id.
count = 0
is_forking = False
#: Held while a connection is made, and during a fork.
gate = threading.RLock()
#: The connections to files of every store in this process.
pools: "WeakSet[Connections]" = WeakSet()
#: Files that a thread went on using during a fork. This process cannot open them safely.
inherited: set[Identity | None] = set()


def is_open_here(identity: Identity | None) -> bool:
    with gate:
        return any(not pool.closed and pool.identity == identity for pool in pools)


def _before() -> None:
    global is_forking
    gate.acquire()
    is_forking = True
    deadline = time.monotonic() + _PATIENCE
    for pool in list(pools):
        pool.close_idle()
        while pool.connected and time.monotonic() < deadline:
            time.sleep(0.001)
            pool.close_idle()


def _in_parent() -> None:
    global is_forking
    is_forking, known = False, list(pools)
    gate.release()
    for pool in known:
        pool.reconnect()  # a connection's lock is how other programs see that a store is in use


def _in_child() -> None:
    global count, is_forking, gate
    count, is_forking, gate = count + 1, False, threading.RLock()
    for pool in pools:
        for connection in pool.connected:
            import ctypes

            inherited.add(pool.identity)
            # Never freed, since closing it here could harm the parent's file.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(connection))
    pools.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)
