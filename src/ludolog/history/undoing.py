"""Undo and redo, with the rules of fair play."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ludolog.errors import NotFound, UndoRefused, quote
from ludolog.events.moves import Dealt, Played
from ludolog.history import payloads, timing
from ludolog.history.heads import Head
from ludolog.history.latest import Latest, Point
from ludolog.history.log import Log
from ludolog.history.transaction import Transaction
from ludolog.projections.position import advance, idle_event
from ludolog.rules.protocol import Rules
from ludolog.storage.rows import ALSO, AUTO, DEAL, FORFEITS, IDLE, MOVES, REDO, ROOT, UNDO, Row

#: The most rivals' moves that a seat's undo can leave standing.
_MOST_KEPT = 100


def begins_step(row: Row, manual: bool) -> bool:
    """Can undo and redo stop before this event? Before a deal, only if the dealer is manual."""
    return row.kind not in (AUTO, IDLE) and (manual or row.kind not in (DEAL, ALSO))


def _step_start(log: Log, row: Row, manual: bool) -> Row:
    while not begins_step(row, manual):
        row = log.row(row.parent)
    return row


def _too_far(verb: str, steps: int, possible: int) -> UndoRefused:
    if possible:
        message = f"Cannot {verb} {steps} steps: only {possible} can be {verb}ne."
    else:
        message = f"There is nothing to {verb}."
    return UndoRefused(message, code=f"nothing-to-{verb}")


# Undo


class Undone(NamedTuple):
    """The event that an undo goes back to, and the rivals' later moves that are played again."""

    to: Row
    kept: Sequence[Row] = ()


def undo(
    transaction: Transaction,
    branch: int,
    target: Undone,
    seat: int | None,
    agreed: bool | None = None,
) -> None:
    latest, head, (to, kept) = transaction.latest, transaction.head(branch), target
    payload = payloads.write(left=head.event, below=head.undone, ending=head.ending, agreed=agreed)
    transaction.move_head(branch, UNDO, to, payload, latest.position(Point(head, to)), seat)
    again = {
        row.id: transaction.add_event(branch, latest.history.event(row), row).id for row in kept
    }
    transaction.carry_notes(branch, again)
    if agreed:
        transaction.state(asked=None, asked_at=None)


def undo_target(
    latest: Latest, head: Head, seat: int | None, steps: int = 1, ply: int | None = None
) -> Undone:
    """Where an undo of some steps, or to a ply, would lead. For a seat it must be fair play."""
    log, tip, manual = latest.log, latest.point(head), latest.setup(head).dealer.manual
    if seat is not None and (
        tip.ending or (head.branch == ROOT and latest.position_at(head).is_over)
    ):
        message = "The game is over. Only the host can undo its end; you can branch."
        raise UndoRefused(message, code="game-over")
    goal = None if ply is None else latest.earlier(tip, ply).row
    if goal == tip.row:
        raise UndoRefused(f"The game is already at ply {ply}.", code="nothing-to-undo")
    if (
        goal and log.at_depth(tip.row, goal.depth + 1).kind == IDLE
    ):  # it would await a seat that is out
        goal = log.row(_step_start(log, goal, manual).parent)
    if seat is not None:
        return _fair_target(latest, head, seat, steps, goal)
    row = goal or tip.row
    for done in range(bool(tip.ending), 0 if goal else steps):
        if (first := _step_start(log, row, manual)).id == ROOT:
            raise _too_far("undo", steps, done)
        row = log.row(first.parent)
    return Undone(row)


def _not_yours() -> UndoRefused:
    return UndoRefused("You cannot undo another player's move.", code="not-your-move")


def _revealed() -> UndoRefused:
    return UndoRefused("You cannot undo a move that revealed a secret.", code="across-a-reveal")


def _fair_target(latest: Latest, head: Head, seat: int, steps: int, goal: Row | None) -> Undone:
    log, manual = latest.log, latest.setup(head).dealer.manual
    row, own, kept = log.row(head.event), list[Row](), list[Row]()
    while row.id > goal.id if goal else len(own) < steps:
        first = _step_start(log, row, manual)
        is_move, is_alone = first.kind in MOVES, first.id == row.id
        if first.kind in FORFEITS:
            raise UndoRefused("Only the host can undo a forfeit.", code="not-your-move")
        if is_move and first.seat != seat:
            if goal or not is_alone or len(kept) >= _MOST_KEPT:
                raise _not_yours()
            kept.insert(0, first)
        elif row.kind == IDLE or (kept and not (is_move and is_alone)):
            raise _not_yours()
        elif first.id == ROOT:
            raise _too_far("undo", steps, len(own))
        elif not (is_move and is_alone):
            raise UndoRefused("You cannot undo once a piece has been dealt.", code="across-a-draw")
        else:
            together = latest.position(Point(head, log.row(first.parent))).to_act if kept else ()
            if any(rival.seat not in together for rival in kept):
                raise _not_yours()
            if reveals(latest, head, first):
                raise _revealed()
            own.insert(0, first)
        row = log.row(first.parent)
    if kept:
        _check_they_stand(latest, Point(head, row), kept, own)
    if head.clocks:
        timing.after_own_undo(latest, head, row, seat)
    return Undone(row, kept)


def _check_they_stand(latest: Latest, at: Point, kept: list[Row], own: list[Row]) -> None:
    """The rivals' moves must be legal without the seat's, and must have shown it nothing."""
    if any(reveals(latest, at.head, row) for row in kept):
        raise _revealed()
    position = latest.position(at)
    # The seat's own moves are tried again after theirs: if one of them would then reveal
    # something, a rival's move may have shown it to this seat already.
    for row in [*kept, *own]:
        event = latest.history.event(row)
        assert isinstance(event, Played)
        if event.seat not in position.to_act or (
            row in kept and event.move not in position.legal_moves(event.seat)
        ):
            raise _not_yours()
        if event.move not in position.legal_moves(event.seat):
            return
        if position.rules.reveals(position.state, event):
            raise _revealed()
        position = advance(position, event)
        if row in kept and idle_event(position):
            raise _not_yours()


def reveals(latest: Latest, head: Head, row: Row) -> bool:
    """Did this event show anyone something new?"""
    event, rules = latest.history.event(row), latest.history.rules
    if not isinstance(event, Played):
        return isinstance(event, Dealt)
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
    if seat is not None and head.clocks and head.clocks.at(latest.history.now()).left[seat] < 0:
        raise UndoRefused("Your time has run out.", code="out-of-time")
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
