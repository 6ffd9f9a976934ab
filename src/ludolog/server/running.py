"""Running the app under uvicorn."""

import os
import socket

import uvicorn
from fastapi import FastAPI

from ludolog.errors import BadOptions, quote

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
            listener.listen()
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
