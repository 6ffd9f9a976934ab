"""Undo and redo, with the rules of fair play."""

from collections.abc import Iterator
from typing import NamedTuple

from ludolog.errors import NotFound, UndoRefused, quote
from ludolog.events.moves import Dealt
from ludolog.history import payloads
from ludolog.history.heads import Head
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.rules.protocol import Rules
from ludolog.storage.rows import ALSO, DEAL, MOVES, REDO, ROOT, UNDO, Row


def begins_step(row: Row, manual: bool) -> bool:
    # An automatic dealer cannot stop among deals, even those once made by hand on another branch.
    return row.kind in MOVES or (manual and row.kind in (DEAL, ALSO))


def _too_far(verb: str, steps: int, possible: int) -> UndoRefused:
    if possible:
        message = f"Cannot {verb} {steps} steps: only {possible} can be {verb}ne."
    else:
        message = f"There is nothing to {verb}."
    return UndoRefused(message, code=f"nothing-to-{verb}")


# Undo


def undo(
    transaction: Transaction, branch: int, to: Row, seat: int | None, agreed: bool | None = None
) -> None:
    """Go back to an earlier event of the branch's line."""
    latest, head = transaction.latest, transaction.head(branch)
    payload = payloads.write(left=head.event, below=head.undone, ending=head.ending, agreed=agreed)
    transaction.move_head(branch, UNDO, to, payload, latest.position(Point(head, to)), seat)
    if agreed:
        transaction.state(asked=None, asked_at=None)


def undo_target(
    latest: Latest, head: Head, seat: int | None, steps: int = 1, ply: int | None = None
) -> Row:
    """Where an undo of some steps, or to a ply, would lead. For a seat it must be fair play."""
    log, tip = latest.log, latest.point(head)
    if seat is not None and (
        tip.ending or (head.branch == ROOT and latest.position_at(head).is_over)
    ):
        message = "The game is over. Only the host can undo its end; you can branch."
        raise UndoRefused(message, code="game-over")
    if ply is not None:
        goal = latest.earlier(tip, ply).row
        if goal == tip.row:
            raise UndoRefused(f"The game is already at ply {ply}.", code="nothing-to-undo")
        if seat is None:
            return goal
    row, manual = tip.row, latest.setup(head).dealer.manual
    done = 1 if tip.ending else 0
    while done < steps if ply is None else row.id > goal.id:
        first = row
        while first.id != ROOT and not begins_step(first, manual):
            first = log.row(first.parent)
        if first.id == ROOT:
            raise _too_far("undo", steps, done)
        if seat is not None:
            _check_fair(latest, head, first, row, seat)
        row, done = log.row(first.parent), done + 1
    return row


def _check_fair(latest: Latest, head: Head, first: Row, last: Row, seat: int) -> None:
    if first.kind in MOVES and first.seat != seat:
        raise UndoRefused("You cannot undo another player's move.", code="not-your-move")
    if first.kind not in MOVES or first.id != last.id:
        raise UndoRefused("You cannot undo once a piece has been dealt.", code="across-a-draw")
    if reveals(latest, head, first):
        raise UndoRefused("You cannot undo a move that revealed a secret.", code="across-a-reveal")


def reveals(latest: Latest, head: Head, row: Row) -> bool:
    """Did this event show anyone something new?"""
    event, rules = latest.history.event(row), latest.history.rules
    if isinstance(event, Dealt):
        return True
    if type(rules).reveals is Rules.reveals:  # which spares finding the position before
        return False
    return rules.reveals(latest.position(Point(head, latest.log.row(row.parent))).state, event)


# Redo


class Redone(NamedTuple):
    """Where a redo leads, and the undo that is then next to be redone."""

    point: Point
    top: int | None


def redo(transaction: Transaction, branch: int, to: Redone, seat: int | None) -> None:
    payload = payloads.write(top=to.top, ending=to.point.ending)
    position = transaction.latest.position(to.point)
    transaction.move_head(branch, REDO, to.point.row, payload, position, seat)


def redo_target(
    latest: Latest, head: Head, seat: int | None, steps: int = 1, ply: int | None = None
) -> Redone:
    """Where a redo of some steps, or to a ply, would lead. A seat restores only its own undo."""
    if ply is not None and (type(ply) is not int or ply < head.last.ply):
        message = f"Redo cannot lead to ply {quote(ply)}: the game is at ply {head.last.ply}."
        raise NotFound(message, code="no-such-ply")
    reached, done = None, 0
    for undone, step in _undone_steps(latest, head):
        if done == steps if ply is None else step.point.row.ply > ply:
            break
        if seat is not None and (undone.seat != seat or payloads.read(undone).get("agreed")):
            raise UndoRefused("You can redo only what you undid yourself.", code="not-your-undo")
        reached, done = step, done + 1
    if reached is None or (ply is None and done < steps):
        raise _too_far("redo", steps, done)
    if ply is not None and reached.point.row.ply < ply:
        message = f"Cannot redo to ply {quote(ply)}: redo reaches ply {reached.point.row.ply}."
        raise UndoRefused(message, code="nothing-to-redo")
    return reached


def _undone_steps(latest: Latest, head: Head) -> Iterator[tuple[Row, Redone]]:
    """Each step that redo can restore: the undo that took it back, and where it leads."""
    log, top, row = latest.log, head.undone, latest.log.row(head.event)
    while top is not None:
        undone, start, manual = log.row(top), row, latest.setup(head).dealer.manual
        said = payloads.read(undone)
        below, ending = said.get("below"), said.get("ending")
        for later in log.line(start, log.row(said["left"])):
            if row is not start and begins_step(later, manual):
                yield undone, Redone(Point(head, row), top)
            row = later
        if row is not start:
            yield undone, Redone(Point(head, row), top if ending else below)
        if ending:
            yield undone, Redone(Point(head, row, ending), below)
        top = below
