"""Running the app under uvicorn, in this process or in several."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import AbstractContextManager, suppress
from functools import partial

import uvicorn
from fastapi import FastAPI

from ludolog.errors import BadOptions, quote
from ludolog.server.refusals import log
from ludolog.workers import WorkerPool

#: Opens a store and gives its app. Workers are sent it, so it must be picklable.
OpenApp = Callable[[], AbstractContextManager[FastAPI]]

_OPEN_FILES = 8192
_RESTART_SECONDS = 1
_GRACE_SECONDS = 2


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any that is free."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        # asyncio turns Nagle's 40 ms delay off only for sockets that name their protocol.
        listener = socket.socket(family, kind, protocol)
        try:
            if os.name == "posix":
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
            listener.bind(address)
            listener.listen(2048)
        except OSError:
            listener.close()
            raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "that is not an address"
        message = f"Cannot listen on {quote(host)}, port {port}: {reason}."
        raise BadOptions(message, code="cannot-listen") from error
    return listener


def address_of(listener: socket.socket) -> str:
    """The address at which a browser on this machine reaches a socket."""
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    """It keeps no access log, since a client may put a token where none belongs."""

    def __init__(self, app: FastAPI) -> None:
        self._service = app.state.service
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn tells the app only once every connection has closed, and a stream never would.
        self._service.stop()
        await super().shutdown(sockets)


def allow_more_files() -> None:
    """Raise this process's limit on open files, as far as it may, since each stream holds one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < most:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def run_workers(open_app: OpenApp, listener: socket.socket, count: int) -> None:
    """Serve one socket from several processes until interrupted. One that dies is replaced."""
    stop_signal, keep_going = os.pipe()  # closing our end tells every worker to stop
    with WorkerPool(count, pass_fds=(listener.fileno(), stop_signal)) as pool:
        start = partial(pool.submit, _work, open_app, listener.fileno(), stop_signal)
        workers = {start() for _ in range(count)}
        try:
            while True:
                ended, workers = wait(workers, return_when=FIRST_COMPLETED)
                for worker in ended:
                    log.error("A worker has stopped, and is replaced. %s", worker.exception() or "")
                time.sleep(_RESTART_SECONDS)
                workers |= {start() for _ in ended}
        finally:
            os.close(keep_going)
            wait(workers, timeout=_GRACE_SECONDS + 3)
            os.close(stop_signal)


def _work(open_app: OpenApp, listener: int, stop_signal: int) -> None:
    with open_app() as app, socket.socket(fileno=os.dup(listener)) as own:
        server = Server(app)

        def await_stop() -> None:
            os.read(stop_signal, 1)
            server.should_exit = True

        threading.Thread(target=await_stop, daemon=True).start()
        server.run([own])
