"""Routes that read a game."""

from typing import Annotated

from fastapi import Header, Query, Response
from fastapi.responses import PlainTextResponse

from ludolog import BranchInfo, Change, Conflict, Event, LegalMove, Line, Status, diff
from ludolog.errors import quote
from ludolog.page import Reader
from ludolog.projections.models import legal_move
from ludolog.server.bodies import Difference
from ludolog.server.parameters import PUBLIC, AtBranch, AtGame, Authorization, EventId, Ply, Since
from ludolog.server.router import Router, long_read
from ludolog.server.streams import PIECE, ChangeStream

router = Router(tags=["reading"])

_SVG = "image/svg+xml"
_MESSAGE = {
    "type": "object",
    "required": ["data"],
    "properties": {
        "id": {"type": "string", "description": "The revision."},
        "event": {"const": "end", "description": "Only on the last message."},
        "data": {"type": "string", "description": "JSON: a Change, or at the end why it ends."},
    },
}


@router.get("/games/{name}", openapi_extra=PUBLIC)
def get_status(access: AtBranch, at: Ply = None, event: EventId = None) -> Status:
    """The game as the caller may know it. The host sees what a spectator does, unless it asks."""
    return access.seat.status(at, event=event)


@router.get("/games/{name}/moves", openapi_extra=PUBLIC)
def list_moves(access: AtBranch, at: Ply = None, event: EventId = None) -> list[LegalMove]:
    """The caller's legal moves. The host gets those of whoever is awaited, the dealer too."""
    position, seat = access.position(at, event), access.seat.number
    moves = position.legal_moves(seat) if seat is not None or access.caller.is_host else []
    return [legal_move(move) for move in moves]


@router.get("/games/{name}/events", openapi_extra=PUBLIC)
@long_read
def list_events(access: AtBranch, at: Ply = None, event: EventId = None) -> list[Event]:
    """The moves and deals that lead to a point. Hidden ones read like `deal ?`."""
    return access.seat.events(at, event=event)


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
    patch = diff(earlier, after, access.seat.number, reveal=access.reveal)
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
    access: AtGame,
    seeds: Annotated[bool, Query(description="Write the seeds too. Host only.")] = False,
) -> Response:
    """The game and its branches as a record, with every deal. The host's until it is over."""
    return PlainTextResponse(access.seat.export(seeds=seeds))


@router.get("/games/{name}/changes", openapi_extra=PUBLIC)
@long_read
def list_changes(access: AtBranch, since: Since = 0) -> list[Change]:
    """Every command on the branch after a revision: what a stream would send."""
    return access.seat.changes(since)


@router.get(
    "/games/{name}/stream",
    openapi_extra=PUBLIC,
    response_class=Response,
    responses={200: {"content": {ChangeStream.media_type: {"schema": _MESSAGE}}}},
)
def stream(
    access: AtBranch,
    authorization: Authorization,
    since: Since = 0,
    last: Annotated[
        int | None, Header(alias="Last-Event-ID", ge=0, description="In place of `since`.")
    ] = None,
) -> Response:
    """Server-sent events: a Change for each command, with its revision as the event's id.

    The last message, if the server ends the stream, is an `end` event with `{code, message}`.
    """
    service, game = access.service, access.game
    since = since if last is None else last
    if since > game.revision:  # as after a restore from a backup; silence would lose commands
        message = f"The branch is at revision {game.revision}, and has not reached {quote(since)}."
        raise Conflict(message, code="unknown-revision")

    def read(sent: Change | None) -> list[Change]:
        changes = access.seat.changes(since if sent is None else sent.revision, limit=PIECE)
        # Second, so that nothing written after the token was revoked is sent.
        service.tokens.identify(authorization)
        return changes

    return ChangeStream(service.streams, access.caller, game.id, read)
