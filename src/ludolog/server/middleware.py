"""What holds for every request: a limit on its body, and headers that keep its answer private."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludolog.server.refusals import Refusal, refuse

# The same address gives each seat a different answer, so nothing may be cached.
_PRIVATE = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


class Middleware:
    def __init__(self, app: ASGIApp, body_bytes: int) -> None:
        self._app = app
        self._body_bytes = body_bytes
        self._too_large = f"The body is over the limit of {body_bytes:,} bytes."

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._body_bytes:
                raise HTTPException(413, self._too_large)
            return message

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_PRIVATE]
            await send(message)

        app = self._app
        announced = Headers(scope=scope).get("content-length", "")
        if announced.isdecimal() and float(announced) > self._body_bytes:
            app = refuse(413, Refusal(code="too-large", message=self._too_large))
        return await app(scope, receive_within_limit, send_privately)
