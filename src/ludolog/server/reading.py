"""Routes that read a game."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import PlainTextResponse

from ludolog.errors import Conflict, quote
from ludolog.page.plies import before_ply
from ludolog.projections.diff import diff
from ludolog.projections.position import Position
from ludolog.server.access import admit, require_host
from ludolog.server.bodies import Difference
from ludolog.server.parameters import (
    PUBLIC,
    AtBranch,
    AtGame,
    Authorization,
    EventId,
    Ply,
    Serving,
    Since,
)
from ludolog.server.streams import ChangeStream
from ludolog.store.history import History
from ludolog.store.reports import BranchInfo, Change, Event, LegalMove, Line, Status
from ludolog.store.telling import legal_move

router = APIRouter(tags=["reading"])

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
def get_status(visit: AtBranch, at: Ply = None, event: EventId = None) -> Status:
    """The game as the caller may know it. The host sees what a spectator does, unless it asks."""
    return visit.game._status(visit.viewer, at, visit.event(event))


@router.get("/games/{name}/moves", openapi_extra=PUBLIC)
def list_moves(visit: AtBranch, at: Ply = None, event: EventId = None) -> list[LegalMove]:
    """The caller's legal moves. The host gets those of whoever is awaited, the dealer too."""
    position, seat = visit.game.at(at, event=visit.event(event)), visit.viewer.seat
    moves = position.legal_moves(seat) if seat is not None or visit.caller.is_host else []
    return [legal_move(move) for move in moves]


@router.get("/games/{name}/events", openapi_extra=PUBLIC)
def list_events(visit: AtBranch, at: Ply = None, event: EventId = None) -> list[Event]:
    """The moves and deals that lead to a point. Hidden ones read like `deal ?`."""
    return visit.game._events(visit.viewer, at, visit.event(event))


@router.get("/games/{name}/diff", openapi_extra=PUBLIC)
def get_diff(
    visit: AtBranch,
    at: Ply = None,
    event: EventId = None,
    before: Annotated[int | None, Query(description="By default, the ply before.")] = None,
    before_event: EventId = None,
    before_branch: Annotated[str | None, Query(description="By default, `branch`.")] = None,
) -> Difference:
    """How the caller's view changed from the `before` point to the one that `at` names."""
    after = visit.game.at(at, event=visit.event(event))
    if (before, before_event, before_branch) != (None, None, None):
        source = visit.game if before_branch is None else visit.branch(before_branch)
        earlier = source.at(before, event=visit.event(before_event))
    else:

        def previous(history: History) -> Position:
            point = history.point(visit.game._branch, at, event)
            row = before_ply(history.log, point) or point
            return history.position(visit.game._branch, row)

        earlier = visit.game._read(previous)
    patch = diff(earlier, after, visit.viewer.seat, reveal=visit.viewer.everything)
    return Difference(patch=patch, sentences=list(patch.sentences))


@router.get(
    "/games/{name}/board.svg",
    openapi_extra=PUBLIC,
    response_class=Response,
    responses={200: {"content": {_SVG: {"schema": {"type": "string"}}}}},
)
def get_board(visit: AtBranch, at: Ply = None, event: EventId = None) -> Response:
    """The table, drawn from the caller's view."""
    position = visit.game.at(at, event=visit.event(event))
    drawing = position.svg(visit.viewer.seat, reveal=visit.viewer.everything)
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return Response(drawing, headers={"Content-Security-Policy": policy}, media_type=_SVG)


@router.get("/games/{name}/tree", openapi_extra=PUBLIC)
def get_tree(visit: AtBranch) -> list[Line]:
    """Every line ever played, undone ones too. The host's until the game is over."""
    visit.require_open("see other branches")
    return visit.game._tree(visit.viewer)


@router.get("/games/{name}/branches", openapi_extra=PUBLIC)
def list_branches(visit: AtGame) -> list[BranchInfo]:
    """The named branches, oldest first. The host's until the game is over."""
    visit.require_open("see other branches")
    return visit.game.branches()


@router.get("/games/{name}/export", openapi_extra=PUBLIC, response_class=PlainTextResponse)
def export(
    visit: AtGame,
    seeds: Annotated[bool, Query(description="Write the seeds too. Host only.")] = False,
) -> str:
    """The game and its branches as a record, with every deal. The host's until it is over."""
    visit.require_open("export it")
    if seeds:  # a host may well use a seed again
        require_host(visit.caller, "export the seeds")
    return visit.game.export(seeds=seeds)


@router.get("/games/{name}/changes", openapi_extra=PUBLIC)
def list_changes(visit: AtBranch, since: Since = 0) -> list[Change]:
    """Every command on the branch after a revision: what a stream would send."""
    return visit.game._changes(visit.viewer, since)


@router.get(
    "/games/{name}/stream",
    openapi_extra=PUBLIC,
    response_class=Response,
    responses={200: {"content": {ChangeStream.media_type: {"schema": _MESSAGE}}}},
)
def stream(
    service: Serving,
    authorization: Authorization,
    visit: AtBranch,
    since: Since = 0,
    last: Annotated[
        int | None, Header(alias="Last-Event-ID", ge=0, description="In place of `since`.")
    ] = None,
) -> Response:
    """Server-sent events: a Change for each command, with its revision as the event's id.

    The last message, if the server ends the stream, is an `end` event with `{code, message}`.
    """
    game, viewer = visit.game, visit.viewer
    since = since if last is None else last
    if since > game.revision:  # as after a restore from a backup; silence would lose commands
        message = f"The branch is at revision {game.revision}, and has not reached {quote(since)}."
        raise Conflict(message, code="unknown-revision")

    def read(after: int) -> list[Change]:
        changes = game._changes(viewer, after)
        # Second, so that nothing written after the caller's rights ended can slip through.
        caller = service.tokens.identify(authorization)
        admit(service.store, caller, game.name, game.branch_name, viewer.seat, viewer.everything)
        return changes

    return ChangeStream(service.streams, visit.caller, game.name, read, since)
