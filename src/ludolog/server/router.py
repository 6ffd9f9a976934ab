"""How a route is run: its caller is checked, and its answer made, in one trip to a thread."""

import inspect
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, TypeVar

from fastapi import APIRouter, Response
from pydantic import TypeAdapter

from ludolog.server.access import GameAccess
from ludolog.server.parameters import PendingAccess
from ludolog.server.threads import LONG_READ, READ, WRITE, Lane, in_thread

Route = TypeVar("Route", bound=Callable[..., Any])


def in_lane(lane: Lane) -> Callable[[Route], Route]:
    def mark(route: Route) -> Route:
        vars(route)["lane"] = lane
        return route

    return mark


#: Marks a route whose work grows with the game.
long_read = in_lane(LONG_READ)


class Router(APIRouter):
    """Its routes are plain functions that take `access`, unless they are coroutines."""

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **settings: Any) -> None:
        if not inspect.iscoroutinefunction(endpoint):
            lane = vars(endpoint).get("lane", READ if "GET" in settings["methods"] else WRITE)
            endpoint = _on_a_thread(endpoint, settings.get("status_code") or 200, lane)
        super().add_api_route(path, endpoint, **settings)


def _on_a_thread(
    route: Callable[..., Any], status: int, lane: Lane
) -> Callable[..., Awaitable[Response]]:
    signature = inspect.signature(route)
    adapter = cache(lambda: TypeAdapter[Any](signature.return_annotation))

    async def endpoint(access: PendingAccess, **arguments: Any) -> Response:
        def respond() -> Response:
            answer = route(admitted := access.admit(), **arguments)
            if lane is WRITE and isinstance(admitted, GameAccess):
                access.service.wrote(admitted.game.id)
            if isinstance(answer, Response):
                return answer
            # FastAPI would make the JSON on the event loop, where a long answer delays all others.
            body = adapter().dump_json(answer, by_alias=True)
            return Response(body, status, media_type="application/json")

        return await in_thread(respond, lane, access.game or route)

    # Not `functools.wraps`: the framework would look through it, and see a plain function.
    vars(endpoint)["__signature__"] = signature
    endpoint.__name__, endpoint.__doc__ = route.__name__, route.__doc__
    return endpoint
