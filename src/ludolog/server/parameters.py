"""The parameters that routes share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPBearer

from ludolog.names import MAIN
from ludolog.server.access import Access, GameAccess, admit, admit_to_game
from ludolog.server.service import Service

#: Tells the OpenAPI document that a route also answers without a token.
PUBLIC: dict[str, Any] = {"security": [{}]}


class _Bearer(HTTPBearer):
    async def __call__(self, request: HTTPConnection) -> Any:
        # Whole, so that a malformed header is refused rather than taken for a spectator's.
        return request.headers.get("authorization")


_bearer = _Bearer(
    scheme_name="token", description="The host's or a seat's. A spectator needs none."
)

Authorization = Annotated[str | None, Depends(_bearer)]
Name = Annotated[str, Path(description="The game's name.")]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description="A request repeated with the same key acts once and gets the first answer.",
    ),
]


@dataclass
class PendingAccess:
    """Checking a token reads the store, so it is left for the thread that runs the route."""

    service: Service
    game: str | None
    admit: Callable[[], Access]


def _pending(
    request: Request, check: Callable[..., Access], authorization: str | None, *place: Any
) -> PendingAccess:
    service: Service = request.app.state.service
    checking = partial(check, service, authorization, *place)
    request.state.access = pending = PendingAccess(service, next(iter(place), None), checking)
    return pending


async def _service(request: Request, authorization: Authorization) -> PendingAccess:
    return _pending(request, admit, authorization)


async def _game(request: Request, authorization: Authorization, name: Name) -> PendingAccess:
    return _pending(request, admit_to_game, authorization, name)


async def _branch(
    request: Request,
    authorization: Authorization,
    name: Name,
    branch: Annotated[str, Query(description="Others are the host's until the end.")] = MAIN,
    seat: Annotated[
        int | None,
        Query(description="See, or as the host act, as this seat. The host's until the end."),
    ] = None,
    reveal: Annotated[bool, Query(description="See all. The host's until the end.")] = False,
) -> PendingAccess:
    return _pending(request, admit_to_game, authorization, name, branch, seat, reveal)


# A route takes one of these as `access`. The Router admits it before the route runs.
AtService = Annotated[Access, Depends(_service)]
AtGame = Annotated[GameAccess, Depends(_game)]
#: For a route that is a coroutine, and so admits its caller itself.
Pending = Annotated[PendingAccess, Depends(_service)]
#: One branch of a game, through someone's eyes.
AtBranch = Annotated[GameAccess, Depends(_branch)]

Ply = Annotated[int | None, Query(description="A ply of the branch. By default, its head.")]
EventId = Annotated[
    int | None,
    Query(description="An event's id. Off the current line, it is the host's until the end."),
]
Labelled = Annotated[
    bool, Query(description="Add labels in the players' words, and a score sheet.")
]
Expected = Annotated[
    int | None, Query(description="A revision. If it is stale, the answer is 409.")
]
