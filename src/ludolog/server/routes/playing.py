"""Routes that play a game or end it. Each answers with the caller's new Status."""

from ludolog import Status
from ludolog.server.bodies import (
    MoreTime,
    NewEnding,
    NewMove,
    NewTakeback,
    Revision,
    TakebackAnswer,
    Travel,
    Undo,
)
from ludolog.server.parameters import AtBranch, AtGame, Key
from ludolog.server.router import Router

router = Router(tags=["playing"])


@router.post("/games/{name}/moves")
def play(access: AtBranch, body: NewMove, key: Key = None) -> Status:
    """Make the token's seat's move. The host moves for `seat`, or else for whoever is awaited."""
    return access.seat.play(body.move, expect=body.expect, key=key)


@router.post("/games/{name}/undo")
def undo(access: AtBranch, body: Undo | None = None, key: Key = None) -> Status:
    """Take steps back: any for the host, and for a seat only those that fair play allows."""
    return access.seat.undo(**dict(body or Undo()), key=key)


@router.post("/games/{name}/redo")
def redo(access: AtBranch, body: Travel | None = None, key: Key = None) -> Status:
    """Restore undone steps: any for the host, and for a seat only those that it undid."""
    return access.seat.redo(**dict(body or Travel()), key=key)


@router.post("/games/{name}/resign")
def resign(access: AtBranch, body: Revision | None = None, key: Key = None) -> Status:
    """Leave the game, on anyone's turn. The host resigns for `seat`."""
    return access.seat.resign(**dict(body or Revision()), key=key)


@router.post("/games/{name}/end")
def end(access: AtBranch, body: NewEnding | None = None, key: Key = None) -> Status:
    """End the game now, with these winners. Host only."""
    return access.seat.end(**dict(body or NewEnding()), key=key)


@router.post("/games/{name}/time")
def add_time(access: AtGame, body: MoreTime, key: Key = None) -> Status:
    """Add time to one seat's clock, or to all. Host only."""
    return access.seat.add_time(**dict(body), key=key)


@router.post("/games/{name}/takeback")
def request_takeback(access: AtBranch, body: NewTakeback | None = None, key: Key = None) -> Status:
    """Ask the other seats to go back to an earlier ply. The host asks for `seat`."""
    return access.seat.request_takeback(**dict(body or NewTakeback()), key=key)


@router.post("/games/{name}/takeback/answer")
def answer_takeback(access: AtBranch, body: TakebackAnswer, key: Key = None) -> Status:
    """Accept or refuse the open request. Its asker withdraws it by refusing."""
    return access.seat.answer_takeback(**dict(body), key=key)
