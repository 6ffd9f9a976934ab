"""How a route is run: its caller is checked, and its answer made, on one of our own threads."""

import inspect
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any, TypeVar

from fastapi import APIRouter, Response
from pydantic import TypeAdapter

from ludolog.server.parameters import PendingAccess

Route = TypeVar("Route", bound=Callable[..., Any])

_long_reads: set[Callable[..., Any]] = set()


def long_read(route: Route) -> Route:
    """Marks a route whose work grows with the game. A game's long reads take turns."""
    _long_reads.add(route)
    return route


class Router(APIRouter):
    """Its routes are plain functions that take `access`, unless they are coroutines."""

    def add_api_route(self, path: str, endpoint: Callable[..., Any], **settings: Any) -> None:
        if not inspect.iscoroutinefunction(endpoint):
            status, writes = settings.get("status_code") or 200, "GET" not in settings["methods"]
            endpoint = _on_a_thread(endpoint, status, writes)
        super().add_api_route(path, endpoint, **settings)


def _on_a_thread(
    route: Callable[..., Any], status: int, writes: bool
) -> Callable[..., Awaitable[Response]]:
    signature = inspect.signature(route)
    adapter = cache(lambda: TypeAdapter[Any](signature.return_annotation))

    async def endpoint(access: PendingAccess, **arguments: Any) -> Response:
        def respond() -> Response:
            answer = route(access.admit(), **arguments)
            if isinstance(answer, Response):
                return answer
            body = adapter().dump_json(answer, by_alias=True)
            return Response(body, status, media_type="application/json")

        threads = access.service.threads
        if route in _long_reads:
            return await threads.read_in_turn((long_read, access.game), respond)
        return await (threads.write if writes else threads.read)(respond)

    # Not `functools.wraps`: the framework would look through it, and see a plain function.
    vars(endpoint)["__signature__"] = signature
    endpoint.__name__, endpoint.__doc__ = route.__name__, route.__doc__
    return endpoint
