"""What each command on `main` does to the clocks. The command's closing row holds the result."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ludolog.errors import IllegalMove, UndoRefused
from ludolog.history import payloads
from ludolog.history.heads import NOT_PLAY, Head
from ludolog.history.latest import Latest
from ludolog.projections.clocks import Clocks, TimeControl
from ludolog.storage.rows import AMEND, CREATE, HEAD, MOVE, PROMOTE, REDO, ROOT, UNDO, Row

if TYPE_CHECKING:
    from ludolog.history.transaction import Transaction


def after_command(transaction: Transaction, first: Row, control: TimeControl) -> Clocks:
    """For a write of play that begins with this row. Raises IllegalMove if it comes too late."""
    assert first.kind not in NOT_PLAY
    latest, position, seat = transaction.latest, transaction.position(ROOT), first.seat
    start = Clocks.at_start(control, len(position.players), transaction.time)
    awaited = tuple(one for one in position.to_act if isinstance(one, int))
    head = None if first.kind == CREATE else latest.head(ROOT)
    clocks = ((head and head.clocks) or start).at(transaction.time)._replace(at_move=None)

    if head and seat is not None and first.kind == UNDO and _is_own_undo(first, len(start.left)):
        clocks = after_own_undo(latest, head, latest.log.row(first.parent), seat, awaited)
    elif seat is not None and first.kind in (MOVE, REDO):
        if clocks.left[seat] < 0:
            raise IllegalMove("Your time has run out.", code="out-of-time")
        clocks = clocks._replace(turn=(seat, clocks.running), at_move=clocks.left[seat])
    elif first.kind in (UNDO, REDO, AMEND, PROMOTE):
        then = _at_event(latest, transaction.row, transaction.head(ROOT).event) or start
        left = tuple(_had(then, clocks, one) for one in range(len(start.left)))
        clocks = clocks._replace(left=left, elapsed=then.elapsed, turn=then.turn)

    if clocks.turn and position.draw is None:
        if sorted(awaited) != sorted(clocks.turn[1]):
            clocks = clocks.with_increment(control, clocks.turn[0])
        clocks = clocks._replace(turn=None)
    return clocks._replace(running=awaited)


def _is_own_undo(undo: Row, seats: int) -> bool:
    """A take-back with nobody to consent to it is the seat's own doing too."""
    return seats == 1 or "agreed" not in payloads.read(undo)


def after_own_undo(
    latest: Latest, head: Head, to: Row, seat: int, awaited: tuple[int, ...] = ()
) -> Clocks:
    """The clocks as if the seat's moves after an event had not been made. Raises UndoRefused."""
    log, control, stored = latest.log, latest.history.creation.clock, head.clocks
    assert control is not None and stored is not None
    clocks = now = stored.at(latest.history.now())._replace(turn=None, at_move=None)
    move = log.at_depth(log.row(head.event), to.depth + 1)
    then = _closing(latest, payloads.split_origin(move)[0])
    if then is None or then.at_move is None:  # the host put that move there, and it took no time
        then = _at_event(latest, log.row, to.id) or Clocks.at_start(control, len(now.left), 0)
    else:
        then = then.with_left(seat, then.at_move)
    since = max(0, now.elapsed - then.elapsed)
    for other in {seat} | ({*now.running} ^ {*awaited}):
        would_have_run = other == seat or other in awaited
        clocks = clocks.with_left(other, _had(then, now, other) - since * would_have_run)
    if clocks.left[seat] < 0:
        raise UndoRefused("Without that move, your time would have run out.", code="out-of-time")
    return clocks


def _had(then: Clocks, now: Clocks, seat: int) -> int:
    """What a seat had at an earlier point, and what the host has added since."""
    return then.left[seat] + now.added[seat] - then.added[seat]


def _closing(latest: Latest, event: int) -> Clocks | None:
    """The clocks after the command whose last event this was, if that was on `main`."""
    row = latest.log.row(event + 1) if event < latest.tail.id else None
    stored = payloads.read(row).get("clocks") if row and row.kind == HEAD else None
    return Clocks(*stored) if stored else None


def _at_event(latest: Latest, row_of: Callable[[int], Row], event: int) -> Clocks | None:
    """The clocks when `main` first reached this event, or else the nearest one before it."""
    while event:
        row = row_of(event)
        if found := _closing(latest, event) or _closing(latest, payloads.split_origin(row)[0]):
            return found
        event = row.parent
    return None
