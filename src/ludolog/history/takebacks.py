"""Taking moves back by consent."""

from ludolog.errors import Conflict, UndoRefused, quote
from ludolog.history import undoing
from ludolog.history.heads import Head
from ludolog.history.latest import Latest
from ludolog.history.transaction import Transaction
from ludolog.projections.endings import check_still_in
from ludolog.projections.models import Takeback
from ludolog.projections.position import is_out
from ludolog.projections.setup import plain_int
from ludolog.storage.rows import FORFEITS, MOVES, ROOT, TAKEBACK, Row


def request(transaction: Transaction, branch: int, seat: int, to: int | None) -> None:
    latest, head = transaction.latest, transaction.head(branch)
    position, facts = transaction.position(branch), head.facts
    if position.is_over:
        raise UndoRefused("The game is over. Only the host can undo its end.", code="game-over")
    check_still_in(position, seat)
    if "takeback" in facts:
        raise Conflict("A request for a take-back is waiting already.", code="takeback-open")
    if seat in (asked := facts.get("asked", ())):
        message = "You have asked already. You may ask again after the next move."
        raise Conflict(message, code="already-asked")
    own = _before_own_move(latest, head, seat)
    ply = own if to is None else plain_int(to)
    target = undoing.undo_target(latest, head, None, ply=ply)
    crossed = list(latest.log.line(target.to, latest.log.row(head.event)))
    if any(row.kind in FORFEITS for row in crossed):
        raise UndoRefused("Only the host can undo a forfeit.", code="not-your-move")
    reveals = any(undoing.reveals(latest, head, row) for row in crossed)
    seats = range(len(position.players))
    others = tuple(other for other in seats if other != seat and not is_out(position, other))
    if others:
        opened = Takeback(
            id=transaction.next_id, seat=seat, to=target.to.ply, waiting=others, reveals=reveals
        )
        transaction.raise_revision(
            branch,
            TAKEBACK,
            seat,
            takeback=dict(opened),
            asked=(*asked, seat),
            asked_at=max(head.last.ply, facts.get("asked_at", 0)),
        )
    elif reveals:
        message = "That would take back a deal or a revealed secret, and nobody else can consent."
        raise UndoRefused(message, code="across-a-draw")
    else:
        undoing.undo(transaction, branch, target, seat, agreed=True)


def _before_own_move(latest: Latest, head: Head, seat: int) -> int:
    row: Row = latest.log.row(head.event)
    while row.kind not in MOVES or row.seat != seat:
        if row.id == ROOT:
            raise UndoRefused("You have made no move to take back.", code="nothing-to-undo")
        row = latest.log.row(row.parent)
    return row.ply - 1


def answer(transaction: Transaction, branch: int, seat: int, request: int, accept: bool) -> None:
    head = transaction.head(branch)
    waiting = head.facts.get("takeback")
    if not waiting or waiting["id"] != request:
        message = f"The request {quote(request)} is not open: it was answered, or play went on."
        raise Conflict(message, code="stale-takeback")
    check_still_in(transaction.position(branch), seat)
    if not accept:
        transaction.raise_revision(branch, TAKEBACK, seat, takeback=None)
    elif seat not in waiting["waiting"]:
        why = "It is your own request" if seat == waiting["seat"] else "You have consented already"
        raise Conflict(f"{why}: it waits for the others.", code="not-awaited")
    elif others := [other for other in waiting["waiting"] if other != seat]:
        transaction.raise_revision(branch, TAKEBACK, seat, takeback=waiting | {"waiting": others})
    else:
        target = undoing.undo_target(transaction.latest, head, None, ply=waiting["to"])
        undoing.undo(transaction, branch, target, waiting["seat"], agreed=True)
