"""A quicker way in for the commonest request: a well-formed move with no query.

The framework's routing and parameters cost more CPU than the move itself. Going round them makes
a move about a third cheaper (`python -m benchmarks.server move_cost`). Any other request, and any
body that does not parse, is left to the framework, so the answers are the same either way.
"""

import re

from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludolog import LudologError
from ludolog.server.access import admit_to_game
from ludolog.server.bodies import NewMove
from ludolog.server.refusals import answer_to
from ludolog.server.routes.playing import play
from ludolog.server.service import Service

_MOVES = re.compile("/games/([^/]+)/moves")


class MoveShortcut:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._service = service

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_plain_post = scope.get("method") == "POST" and not scope["query_string"]
        path = scope["path"].removeprefix(scope.get("root_path", "")) if is_plain_post else ""
        if not (match := _MOVES.fullmatch(path)):
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        headers = request.headers
        # A body that announces its length is known by now to be within the limit.
        if headers.get("content-type") != "application/json" or "content-length" not in headers:
            return await self._app(scope, receive, send)
        try:
            body = await request.body()
            move = NewMove.model_validate_json(body)
        except ClientDisconnect:
            return None
        except ValidationError:

            async def receive_again() -> Message:
                return {"type": "http.request", "body": body}

            return await self._app(scope, receive_again, send)

        def respond() -> Response:
            try:
                access = admit_to_game(self._service, headers.get("authorization"), match[1])
                status = play(access, move, headers.get("idempotency-key"))
            except LudologError as error:
                return answer_to(request, error)
            return Response(status.model_dump_json(by_alias=True), media_type="application/json")

        response = await self._service.threads.write(respond)
        return await response(scope, receive, send)
