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

#: Tells the OpenAPI document that a route answers without a token, if its game is public.
PUBLIC: dict[str, Any] = {"security": [{}]}


class _Bearer(HTTPBearer):
    async def __call__(self, request: HTTPConnection) -> Any:
        # Whole, so that a malformed header is refused rather than taken for none.
        return request.headers.get("authorization")


_bearer = _Bearer(scheme_name="token", description="The host's, a seat's or the spectators'.")

Authorization = Annotated[str | None, Depends(_bearer)]
Name = Annotated[str, Path(description="The game's name, or ~ and its id.")]
Branch = Annotated[str, Query(description="Others are the host's until the end.")]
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


def _pending(request: Request, game: str | None, check: Callable[[], Access]) -> PendingAccess:
    request.state.access = pending = PendingAccess(request.app.state.service, game, check)
    return pending


async def _service(request: Request, authorization: Authorization) -> PendingAccess:
    game = request.path_params.get("name")
    return _pending(request, game, partial(admit, request.app.state.service, authorization))


async def _game(request: Request, authorization: Authorization, name: Name) -> PendingAccess:
    return await _branch(request, authorization, name)


async def _table(
    request: Request, authorization: Authorization, name: Name, branch: Branch = MAIN
) -> PendingAccess:
    return await _branch(request, authorization, name, branch)


async def _branch(
    request: Request,
    authorization: Authorization,
    name: Name,
    branch: Branch = MAIN,
    seat: Annotated[
        int | None,
        Query(description="See, or as the host act, as this seat. The host's until the end."),
    ] = None,
    reveal: Annotated[bool, Query(description="See all. The host's until the end.")] = False,
) -> PendingAccess:
    # A retry is for the game that its key was first used on, whatever has that name now.
    key = None if request.method == "GET" else request.headers.get("idempotency-key")
    place = name, key, branch, seat, reveal
    check = partial(admit_to_game, request.app.state.service, authorization, *place)
    return _pending(request, name, check)


# A route takes one of these as `access`. The Router admits it before the route runs.
AtService = Annotated[Access, Depends(_service)]
AtGame = Annotated[GameAccess, Depends(_game)]
#: One branch of a game.
AtTable = Annotated[GameAccess, Depends(_table)]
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
    bool, Query(description="Add labels and happenings in the players' words, and a score sheet.")
]
Expected = Annotated[
    int | None, Query(description="A revision. If it is stale, the answer is 409.")
]
