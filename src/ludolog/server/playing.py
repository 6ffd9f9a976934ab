"""Routes that write to a game. Each answers with the caller's new Status."""

from fastapi import APIRouter

from ludolog.errors import Conflict, UndoRefused
from ludolog.projections.position import Position
from ludolog.server.access import Visit
from ludolog.server.bodies import NewBranch, NewMove, Travel
from ludolog.server.parameters import AtBranch, Key, Serving
from ludolog.server.refusals import TooMany
from ludolog.server.service import Service
from ludolog.store.history import History
from ludolog.store.log import Row
from ludolog.store.reports import Status

router = APIRouter(tags=["playing"])

_NEVER_A_REVISION = 0


def _answer(service: Service, visit: Visit, last: Row, position: Position) -> Status:
    service.watch.check(visit.game.name)
    return visit.game._status_of(visit.viewer, last.id, position)


@router.post("/games/{name}/moves")
def play(service: Serving, visit: AtBranch, body: NewMove, key: Key = None) -> Status:
    """Make the token's seat's move. The host moves for `seat`, or else for whoever is awaited."""
    return _answer(service, visit, *visit.game._play(body.move, visit.actor(), body.expect, key))


@router.post("/games/{name}/undo")
def undo(service: Serving, visit: AtBranch, body: Travel | None = None, key: Key = None) -> Status:
    """Take steps back: any for the host, and for a seat only those that fair play allows."""
    game, seat, body = visit.game, visit.actor(), body or Travel()
    with service.store._db.lock:
        is_final = visit.is_final()
        try:
            # Keys are checked before revisions: this lets a retry through, and nothing else.
            expect = _NEVER_A_REVISION if is_final else body.expect
            done = game._travel("undo", body.steps, seat, expect, key)
        except Conflict as error:
            if is_final and error.code == "stale-revision":
                message = "The game is over. Only the host can undo its end; you can branch."
                raise UndoRefused(message, code="game-over") from None
            raise
    return _answer(service, visit, *done)


@router.post("/games/{name}/redo")
def redo(service: Serving, visit: AtBranch, body: Travel | None = None, key: Key = None) -> Status:
    """Restore undone steps: any for the host, and for a seat only those that it undid."""
    body = body or Travel()
    done = visit.game._travel("redo", body.steps, visit.actor(), body.expect, key)
    return _answer(service, visit, *done)


@router.post("/games/{name}/branches", status_code=201)
def create_branch(service: Serving, visit: AtBranch, body: NewBranch, key: Key = None) -> Status:
    """Start a branch from a point of `branch`. A seat may once the game is over."""
    visit.actor()  # a spectator never writes
    visit.require_open("branch")
    with service.store._db.lock:
        if not visit.caller.is_host:
            names = visit.game._read(History.branch_names)
            if len(names) >= service.limits.branches and body.name not in names:
                raise TooMany(f"The game is at its limit of {service.limits.branches} branches.")
        made = visit.game._branch_for(visit.caller.seat, **dict(body), key=key)
    service.watch.check(made.name)
    # The branch's first command, so that a retry gets the first answer however play has gone on.
    first = made.changes()[0]
    start = made._read(lambda history: history.log.row(first.revision).head)
    return made._status_of(visit.viewer, first.revision, made.at(event=start))
