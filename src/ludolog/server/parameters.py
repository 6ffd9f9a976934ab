"""The parameters that routes share. Those that touch the store run off the event loop."""

from typing import Annotated, Any

from fastapi import Depends, Header, Path, Query, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPBearer

from ludolog.server.access import Visit, admit
from ludolog.server.service import Service
from ludolog.server.tokens import Caller
from ludolog.store.names import MAIN

#: Tells the OpenAPI document that a route also answers without a token.
PUBLIC: dict[str, Any] = {"security": [{}]}


class _Bearer(HTTPBearer):
    async def __call__(self, request: HTTPConnection) -> Any:
        # Whole, so that a malformed header is refused rather than taken for a spectator's.
        return request.headers.get("authorization")


_bearer = _Bearer(scheme_name="token", description="The host's or a seat's. A spectator has none.")

Authorization = Annotated[str | None, Depends(_bearer)]
Name = Annotated[str, Path(description="The game's name.")]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        description="A request repeated with the same key acts once and gets the first answer.",
    ),
]


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Serving = Annotated[Service, Depends(_service)]


def _caller(service: Serving, authorization: Authorization) -> Caller:
    return service.tokens.identify(authorization)


def _game(service: Serving, authorization: Authorization, name: Name) -> Visit:
    return admit(service.store, _caller(service, authorization), name)


def _branch(
    service: Serving,
    authorization: Authorization,
    name: Name,
    branch: Annotated[str, Query(description="Others are the host's until the end.")] = MAIN,
    seat: Annotated[
        int | None,
        Query(description="See, or as the host act, as this seat. The host's until the end."),
    ] = None,
    reveal: Annotated[bool, Query(description="See all. The host's until the end.")] = False,
) -> Visit:
    return admit(service.store, _caller(service, authorization), name, branch, seat, reveal)


Calling = Annotated[Caller, Depends(_caller)]
#: A visit to a game as a whole, and to one branch of it through someone's eyes.
AtGame = Annotated[Visit, Depends(_game)]
AtBranch = Annotated[Visit, Depends(_branch)]

Ply = Annotated[int | None, Query(description="A ply of the branch. By default, its head.")]
EventId = Annotated[
    int | None,
    Query(description="An event's id. Off the current line, it is the host's until the end."),
]
Since = Annotated[int, Query(ge=0, description="A revision: only later commands are given.")]
