"""What each command appends to the log. The caller holds a write transaction."""

from ludolog.errors import BadOptions, Conflict, UndoRefused, quote
from ludolog.events.codec import encode_event
from ludolog.events.moves import Actor, Dealt, Played
from ludolog.events.notation import MoveLike
from ludolog.projections.position import admit, advance, next_deal
from ludolog.rules.piles import Dealer
from ludolog.store import payloads, results
from ludolog.store.history import Branch, History
from ludolog.store.keys import NO_RECEIPT, Receipt
from ludolog.store.log import AUTO, BRANCH, DEAL, MOVE, REDO, ROOT, UNDO, Row


class Pen:
    """Writes one command's rows on a branch, from its newest row on."""

    def __init__(self, history: History, branch: Branch, last: Row) -> None:
        self.history = history
        self.branch = branch
        self.last = last
        self.head = history.log.row(last.head)
        self.position = history.position(branch, self.head)

    def write(self, event: Played | Dealt, kind: str, receipt: Receipt = NO_RECEIPT) -> None:
        """Append a legal event."""
        history = self.history
        self.position = advance(self.position, event)
        seat = event.seat if isinstance(event, Played) else None
        self.head = self.last = history.log.append(
            self.branch.id, kind, self.head, encode_event(event), seat, None, receipt
        )
        if self.head.depth % history.snapshot_every == 0 or history.wants_snapshot:
            history.wants_snapshot = False
            history.snapshots.save(self.head, self.position.state)

    def deal_out(self) -> None:
        """Let the automatic dealer answer the draws that are waiting."""
        start = self.head.depth
        while event := next_deal(self.position, self.head.depth - start):
            self.write(event, AUTO)

    def finish(self, *, undone: bool = False) -> "Pen":
        self.history.advance(self.last)
        self.history.remember(self.head, self.position)
        if undone or self.position.is_over:
            results.update(self.history, self.branch, self.position)
        return self


def play(
    history: History, branch: Branch, receipt: Receipt, move: MoveLike, seat: Actor | None
) -> Pen:
    pen = Pen(history, branch, history.last(branch.id))
    event = admit(pen.position, move, seat)
    pen.write(event, MOVE if isinstance(event, Played) else DEAL, receipt)
    pen.deal_out()
    return pen.finish()


def check_steps(steps: object) -> int:
    if type(steps) is not int or not 1 <= steps < 2**63:
        message = f"Steps are a whole number from 1 up, not {quote(steps)}."
        raise BadOptions(message, code="bad-steps")
    return steps


def _begins_step(row: Row, branch: Branch) -> bool:
    # An automatic dealer cannot stop among deals, even those once made by hand on another branch.
    return row.kind == MOVE or (row.kind == DEAL and branch.table.dealer.manual)


def _too_far(verb: str, steps: int, possible: int) -> UndoRefused:
    if possible:
        message = f"Cannot {verb} {steps} steps: only {possible} can be {verb}ne."
    else:
        message = f"There is nothing to {verb}."
    return UndoRefused(message, code=f"nothing-to-{verb}")


def undo(history: History, branch: Branch, receipt: Receipt, steps: int, seat: int | None) -> Pen:
    """Take steps back. For a seat, only as fair play allows."""
    log, last = history.log, history.last(branch.id)
    head = back_from(history, branch, log.row(last.head), steps, seat)
    payload = payloads.undo(last.head, payloads.pending_undo(log, last))
    last = log.append(branch.id, UNDO, head, payload, seat, None, receipt)
    return Pen(history, branch, last).finish(undone=True)


def back_from(history: History, branch: Branch, head: Row, steps: int, seat: int | None) -> Row:
    """Where an undo would lead. Raises UndoRefused."""
    log = history.log
    for done in range(steps):
        first = head
        while first.id != ROOT and not _begins_step(first, branch):
            first = log.row(first.parent)
        if first.id == ROOT:
            raise _too_far("undo", steps, done)
        if seat is not None:
            _check_fair(history, branch, first, head, seat)
        head = log.row(first.parent)
    return head


def _check_fair(history: History, branch: Branch, first: Row, last: Row, seat: int) -> None:
    event = history.event(first)
    if isinstance(event, Played) and event.seat != seat:
        raise UndoRefused("You cannot undo another player's move.", code="not-your-move")
    if isinstance(event, Dealt) or first != last:
        raise UndoRefused("You cannot undo once a piece has been dealt.", code="across-a-draw")
    before = history.position(branch, history.log.row(first.parent))
    if before.rules.reveals(before.state, event):
        raise UndoRefused("You cannot undo a move that revealed a secret.", code="across-a-reveal")


def redo(history: History, branch: Branch, receipt: Receipt, steps: int, seat: int | None) -> Pen:
    """Restore undone steps. For a seat, only those that it undid itself."""
    head, top = forward_from(history, branch, history.last(branch.id), steps, seat)
    last = history.log.append(branch.id, REDO, head, payloads.redo(top), seat, None, receipt)
    return Pen(history, branch, last).finish()


def forward_from(
    history: History, branch: Branch, last: Row, steps: int, seat: int | None
) -> tuple[Row, int | None]:
    """Where a redo would lead, and the undo that would be next to redo. Raises UndoRefused."""
    log = history.log
    head, top, done = log.row(last.head), payloads.pending_undo(log, last), 0
    while done < steps:
        if top is None:
            raise _too_far("redo", steps, done)
        undone = log.row(top)
        if seat is not None and undone.seat != seat:
            raise UndoRefused("You can redo only what you undid yourself.", code="not-your-undo")
        left, below = payloads.read_undo(log, undone)
        for row in log.line(head, log.row(left)):
            if _begins_step(row, branch):
                if done == steps:
                    break
                done += 1
            head = row
        else:
            top = below
    return head, top


def begin_branch(
    history: History, receipt: Receipt, name: str, at: Row, dealer: Dealer, shuffle: int | None
) -> Pen:
    """Start a branch at an event, with the seed of the row `shuffle` or else the dealer's own."""
    log = history.log
    if history.branch_id(name) is not None:
        message = f"The game {quote(log.name)} already has a branch {quote(name)}."
        raise Conflict(message, code="name-taken")
    branch_id = log.tail[0] + 1
    last = log.append(branch_id, BRANCH, at, payloads.branch(dealer, shuffle), None, name, receipt)
    return Pen(history, history.branch(branch_id), last)
