"""Routes that read a game."""

from typing import Annotated

from fastapi import Query, Response
from fastapi.responses import PlainTextResponse

from ludolog import BranchInfo, Event, LegalMove, Line, Status, diff
from ludolog.page import Reader
from ludolog.server.bodies import Difference
from ludolog.server.parameters import (
    PUBLIC,
    AtBranch,
    AtGame,
    EventId,
    Labelled,
    Ply,
)
from ludolog.server.router import Router, long_read

router = Router(tags=["reading"])

_SVG = "image/svg+xml"


@router.get("/games/{name}", openapi_extra=PUBLIC)
def get_status(
    access: AtBranch, at: Ply = None, event: EventId = None, labels: Labelled = False
) -> Status:
    """The game as the caller may know it. The host sees what a spectator does, unless it asks."""
    return access.seat.status(at, event=event, labels=labels)


@router.get("/games/{name}/moves", openapi_extra=PUBLIC)
def list_moves(
    access: AtBranch, at: Ply = None, event: EventId = None, labels: Labelled = False
) -> list[LegalMove]:
    """The caller's legal moves. The host gets those of whoever is awaited, the dealer too."""
    position, seat = access.position(at, event), access.seat.number
    if seat is None and not access.is_host:
        return []
    if labels:
        return position.labelled_moves(seat)
    return [LegalMove(text=str(move), move=move.to_json()) for move in position.legal_moves(seat)]


@router.get("/games/{name}/events", openapi_extra=PUBLIC)
@long_read
def list_events(
    access: AtBranch, at: Ply = None, event: EventId = None, labels: Labelled = False
) -> list[Event]:
    """The moves and deals that lead to a point. Hidden ones read like `deal ?`."""
    return access.seat.events(at, event=event, labels=labels)


@router.get("/games/{name}/diff", openapi_extra=PUBLIC)
def get_diff(
    access: AtBranch,
    at: Ply = None,
    event: EventId = None,
    before: Annotated[int | None, Query(description="By default, the ply before.")] = None,
    before_event: EventId = None,
    before_branch: Annotated[str | None, Query(description="By default, `branch`.")] = None,
) -> Difference:
    """How the caller's view changed from the `before` point to the one that `at` names."""
    after = access.position(at, event)
    if before_branch is not None:
        seat = access.seat.view_as(access.seat.number, reveal=access.reveal, branch=before_branch)
        game = access.service.store.game(access.game.id, before_branch)
        earlier = Reader(game, seat, access.reveal, access.is_host).position(before, before_event)
    elif (before, before_event) != (None, None):
        earlier = access.position(before, before_event)
    else:
        earlier = access.before(after.ply, event) or after
    patch = diff(earlier, after, access.seat.number, reveal=access.reveal, by_alias=True)
    return Difference(patch=patch, sentences=list(patch.sentences))


@router.get(
    "/games/{name}/board.svg",
    openapi_extra=PUBLIC,
    response_class=Response,
    responses={200: {"content": {_SVG: {"schema": {"type": "string"}}}}},
)
def get_board(access: AtBranch, at: Ply = None, event: EventId = None) -> Response:
    """The table, drawn from the caller's view."""
    drawing = access.seat.svg(at, event=event)
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return Response(drawing, headers={"Content-Security-Policy": policy}, media_type=_SVG)


@router.get("/games/{name}/tree", openapi_extra=PUBLIC)
@long_read
def get_tree(access: AtBranch) -> list[Line]:
    """Every line ever played, undone ones too. The host's until the game is over."""
    return access.seat.tree()


@router.get("/games/{name}/branches", openapi_extra=PUBLIC)
def list_branches(access: AtGame) -> list[BranchInfo]:
    """The named branches, oldest first. The host's until the game is over."""
    return access.seat.branches()


@router.get("/games/{name}/export", openapi_extra=PUBLIC, response_class=PlainTextResponse)
@long_read
def export(
    access: AtBranch,
    seeds: Annotated[bool, Query(description="Write the seeds too. Host only.")] = False,
    branches: Annotated[bool, Query(description="False gives the line of `branch` alone.")] = True,
    at: Annotated[int | None, Query(description="The ply at which that line ends.")] = None,
) -> Response:
    """The game and its branches as a record, with every deal. The host's until it is over."""
    return PlainTextResponse(
        access.seat.export(seeds=seeds, branches=branches and at is None, at=at)
    )
