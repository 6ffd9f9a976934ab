"""What holds for every request: a limit on its body, private answers, and HEAD wherever GET is."""

from http import HTTPStatus

from starlette.datastructures import URL, Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludolog.server.limits import Limits
from ludolog.server.refusals import PRIVATE, Problem, refuse

_PRIVATE = [(name.lower().encode(), value.encode()) for name, value in PRIVATE.items()]


class Middleware:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app = app
        self._limits = limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_head, received = scope["method"] == "HEAD", 0
        is_record = scope["method"] == "POST" and scope["path"].endswith("/records")
        limit = self._limits.record_bytes if is_record else self._limits.body_bytes

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                if message["status"] == HTTPStatus.TEMPORARY_REDIRECT:
                    headers = MutableHeaders(scope=message)
                    headers["location"] = _relative(URL(headers["location"]), scope["path"])
                await send({**message, "headers": [*message.get("headers", ()), *_PRIVATE]})
                if is_head:  # finishing the answer also ends a stream
                    await send({"type": "http.response.body"})
            elif not is_head:
                await send(message)

        app = self._app
        announced = Headers(scope=scope).get("content-length", "")
        if announced.isdecimal() and float(announced) > limit:
            app = refuse(413, Problem(code="too-large", message=_too_large(limit)))
        if is_head:
            scope = {**scope, "method": "GET"}
        return await app(scope, receive_within_limit, send_privately)


def _relative(target: URL, path: str) -> str:
    """A redirect that adds or drops a last slash. Only the client knows its scheme and prefix."""
    up = "../" * (len(path) - len(path.rstrip("/"))) or "./"
    last = target.path.rstrip("/").rpartition("/")[2] + "/" * target.path.endswith("/")
    return up + last + (f"?{target.query}" if target.query else "")


def _too_large(limit: int) -> str:
    return f"The body is over the limit of {limit:,} bytes."
