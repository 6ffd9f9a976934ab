"""Routes that write to a game. Each answers with the caller's new Status."""

from ludolog import Status
from ludolog.server.access import GameAccess
from ludolog.server.bodies import NewBranch, NewMove, Travel
from ludolog.server.parameters import AtBranch, Key
from ludolog.server.refusals import TooMany
from ludolog.server.router import Router

router = Router(tags=["playing"])


def _wrote(access: GameAccess, status: Status) -> Status:
    access.service.wrote(access.game.id)
    return status


@router.post("/games/{name}/moves")
def play(access: AtBranch, body: NewMove, key: Key = None) -> Status:
    """Make the token's seat's move. The host moves for `seat`, or else for whoever is awaited."""
    return _wrote(access, access.seat.play(body.move, expect=body.expect, key=key))


@router.post("/games/{name}/undo")
def undo(access: AtBranch, body: Travel | None = None, key: Key = None) -> Status:
    """Take steps back: any for the host, and for a seat only those that fair play allows."""
    return _wrote(access, access.seat.undo(**dict(body or Travel()), key=key))


@router.post("/games/{name}/redo")
def redo(access: AtBranch, body: Travel | None = None, key: Key = None) -> Status:
    """Restore undone steps: any for the host, and for a seat only those that it undid."""
    return _wrote(access, access.seat.redo(**dict(body or Travel()), key=key))


@router.post("/games/{name}/branches", status_code=201)
def create_branch(access: AtBranch, body: NewBranch, key: Key = None) -> Status:
    """Start a branch from a point of `branch`. A seat may once the game is over."""
    if access.caller.seat is not None:
        names, limit = [one.name for one in access.seat.branches()], access.service.limits.branches
        if len(names) >= limit and body.name not in names:
            raise TooMany(f"The game is at its limit of {limit} branches.")
    return _wrote(access, access.seat.branch(**dict(body), key=key))
