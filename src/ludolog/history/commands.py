"""Moving, ending, undoing, redoing and branching, with the rules of fair play."""

from typing import NamedTuple

from ludolog.errors import BadOptions, Conflict, UndoRefused, quote
from ludolog.events.moves import Actor, Dealt, Played
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.history import payloads
from ludolog.history.heads import Head
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.projections.position import Position
from ludolog.projections.setup import read_seed
from ludolog.projections.typed_deals import admit_all
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import Rules
from ludolog.storage.rows import ALSO, DEAL, END, MOVE, REDO, ROOT, UNDO, Row


def play(transaction: Transaction, branch: int, move: MoveLike, seat: Actor | None) -> None:
    kind = DEAL
    for event in admit_all(transaction.position(branch), move, seat):
        transaction.add_event(branch, event, MOVE if type(event) is Played else kind)
        kind = ALSO
    transaction.deal_out(branch)


def end(transaction: Transaction, branch: int, final: Position) -> None:
    """`final` is the branch's position, with its ending."""
    assert final.ending is not None
    payload = payloads.write(reason=final.ending.reason, winners=final.winners)
    at = transaction.row(transaction.head(branch).event)
    transaction.move_head(branch, END, at, payload, final, final.ending.seat)


def check_steps(steps: object) -> int:
    if type(steps) is not int or not 1 <= steps < 2**63:
        message = f"Steps are a whole number from 1 up, not {quote(steps)}."
        raise BadOptions(message, code="bad-steps")
    return steps


def begins_step(row: Row, manual: bool) -> bool:
    # An automatic dealer cannot stop among deals, even those once made by hand on another branch.
    return row.kind == MOVE or (manual and row.kind in (DEAL, ALSO))


def _too_far(verb: str, steps: int, possible: int) -> UndoRefused:
    if possible:
        message = f"Cannot {verb} {steps} steps: only {possible} can be {verb}ne."
    else:
        message = f"There is nothing to {verb}."
    return UndoRefused(message, code=f"nothing-to-{verb}")


# Undo


def undo(
    transaction: Transaction, branch: int, to: Row, seat: int | None, **fields: object
) -> None:
    """Go back to an earlier event of the branch's line."""
    latest, head = transaction.latest, transaction.head(branch)
    payload = payloads.write(left=head.event, below=head.undone, ending=head.ending, **fields)
    transaction.move_head(branch, UNDO, to, payload, latest.position(Point(head, to)), seat)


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
    if first.kind == MOVE and first.seat != seat:
        raise UndoRefused("You cannot undo another player's move.", code="not-your-move")
    if first.kind != MOVE or first.id != last.id:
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


def redo(transaction: Transaction, branch: int, steps: int, seat: int | None) -> None:
    latest = transaction.latest
    point, top = redo_target(latest, transaction.head(branch), seat, steps)
    payload = payloads.write(top=top, ending=point.ending)
    transaction.move_head(branch, REDO, point.row, payload, latest.position(point), seat)


def redo_target(latest: Latest, head: Head, seat: int | None, steps: int = 1) -> Redone:
    """A seat may restore only what it undid alone. Raises UndoRefused."""
    log, top, done, ending = latest.log, head.undone, 0, None
    row = log.row(head.event)
    while done < steps:
        if top is None:
            raise _too_far("redo", steps, done)
        undone = log.row(top)
        said = payloads.read(undone)
        if seat is not None and (undone.seat != seat or said.get("agreed")):
            raise UndoRefused("You can redo only what you undid yourself.", code="not-your-undo")
        manual = latest.setup(head).dealer.manual
        for later in log.line(row, log.row(said["left"])):
            if begins_step(later, manual):
                if done == steps:
                    return Redone(Point(head, row), top)
                done += 1
            row = later
        if "ending" in said:
            if done == steps:
                break
            done, ending = done + 1, said["ending"]
        top = said.get("below")
    return Redone(Point(head, row, ending), top)


# Branches


def check_branch_name(latest: Latest, name: str, own: int | None = None) -> None:
    if latest.find_branch(name) not in (None, own):
        message = f"The game {quote(latest.header.name)} already has a branch {quote(name)}."
        raise Conflict(message, code="name-taken")


def branch(
    transaction: Transaction, name: str, at: Point, *, reshuffle: bool, manual: bool
) -> None:
    """Start a branch, with a new seed or that of the branch which the point is seen from."""
    latest = transaction.latest
    check_branch_name(latest, name)
    source = latest.setup(at.head)
    dealer = replace(Dealer(read_seed(None)) if reshuffle else source.dealer, manual=manual)
    shuffle = None if reshuffle else payloads.read_dealing(latest.log.row(at.head.dealing))[1]
    state = latest.history.position(source, at.row).state
    position = Position(replace(source, dealer=dealer), state, at.row.ply)
    payload = payloads.branch(dealer, shuffle)
    transaction.deal_out(transaction.begin_branch(name, at.row, payload, position))
