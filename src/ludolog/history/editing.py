"""Correcting a line, and trading it with another.

Followers see either as an undo, and then ordinary moves and deals.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ludolog.errors import BadOptions, IllegalMove, NotFound, quote
from ludolog.events.moves import Deal, Dealt, Played
from ludolog.events.notation import MoveLike
from ludolog.history import commands, metadata, payloads, tree
from ludolog.history.heads import Head
from ludolog.history.history import Latest, Point, with_ending
from ludolog.history.log import Log
from ludolog.history.transaction import Transaction
from ludolog.projections.position import Position, admit, next_deal
from ludolog.projections.typed_deals import admit_all, typed_deals
from ludolog.storage.rows import ALSO, AUTO, DEAL, FOLLOW, MOVE, NOTE, ROOT, UNDO, Row


def move_of_ply(log: Log, tip: Row, ply: int) -> Row:
    """The move with this number on the line that leads to a row, or for 0 the opening."""
    return log.at_depth(tip, log.at_ply(tip, ply - 1).depth + 1) if ply else log.row(ROOT)


def _go_back(transaction: Transaction, head: Head, fork: Row, dealer_of: Head) -> Row:
    """Undo to the fork, or to the ply before if it is among a move's deals. Gives where it went.

    A follower that is told only the ply then knows which events to drop.
    """
    latest, log = transaction.latest, transaction.latest.log
    tip = log.row(head.event)
    if fork.ply and fork.id != tip.id and log.at_depth(tip, fork.depth + 1).kind != MOVE:
        fork = log.at_ply(fork, fork.ply - 1)
    dealing = None if dealer_of is head else dealer_of.dealing
    payload = payloads.write(left=tip.id, below=head.undone, ending=head.ending, dealing=dealing)
    position = latest.position(Point(dealer_of, fork))
    transaction.move_head(head.branch, UNDO, fork, payload, position, dealing=dealing)
    return fork


def _follow(transaction: Transaction, branch: int, after: Row, upto: Row, dealer_of: Head) -> None:
    """Take, step by step, a line that the tree has already. Its events keep their ids."""
    latest = transaction.latest
    setup, rows = latest.setup(dealer_of), list(latest.log.line(after, upto))
    states = latest.history.states(transaction.position(branch).state, rows)
    first = 0
    for index, (row, state) in enumerate(states, 1):
        if index == len(rows) or commands.begins_step(rows[index], setup.dealer.manual):
            payload = payloads.write(after=rows[first].parent)
            position = Position(setup, state, row.ply)
            transaction.move_head(branch, FOLLOW, row, payload, position, rows[first].seat)
            first = index


def _end_again(transaction: Transaction, branch: int, ending: int | None) -> None:
    position = transaction.position(branch)
    if ending and not position.is_over:
        commands.end(transaction, branch, with_ending(position, transaction.row(ending)))


# Promoting


def promote(transaction: Transaction, branch: int) -> None:
    """A branch and `main` trade lines, dealers and endings."""
    if branch == ROOT:
        raise BadOptions("This is `main` already. Promote another branch.", code="is-main")
    log = transaction.latest.log
    side, main = transaction.head(branch), transaction.head(ROOT)
    fork, other = log.row(side.event), log.row(main.event)
    while fork.id != other.id:
        fork, other = other, log.at_or_before(fork, other.id)
    for head, goal in (side, main), (main, side):
        start = _go_back(transaction, head, fork, goal)
        _follow(transaction, head.branch, start, log.row(goal.event), goal)
        _end_again(transaction, head.branch, goal.ending)


# Amending


def amend(
    transaction: Transaction,
    branch: int,
    moves: Sequence[tuple[int | None, MoveLike]],
    ply: int | None,
    event: int | None,
    count: int,
    *,
    redeal: bool,
) -> None:
    latest, head = transaction.latest, transaction.head(branch)
    manual, tip = latest.setup(head).dealer.manual, latest.log.row(head.event)
    fork = _fork(latest, tip, ply, event, count)
    steps = _steps(list(latest.log.line(fork, tip)), manual)
    if count > len(steps):
        message = f"Cannot replace {count} steps: only {len(steps)} are left from there."
        raise BadOptions(message, code="bad-steps")
    if steps or head.ending:
        _follow(transaction, branch, _go_back(transaction, head, fork, head), fork, head)
    writer = _Rewriter(transaction, branch, manual, redeal)
    writer.replace(moves, steps[:count])
    writer.keep(steps[count:])
    writer.carry_notes()
    _end_again(transaction, branch, head.ending)


def _fork(latest: Latest, tip: Row, ply: object, event: object, count: int) -> Row:
    """The last event that stays as it is."""
    log = latest.log
    if ply is not None and event is not None:
        raise BadOptions("Give a ply or an event, not both.")
    if event is not None:
        if type(event) is not int or event <= ROOT or log.at_or_before(tip, event).id != event:
            message = f"This line has no move or deal with the id {quote(event)}."
            raise NotFound(message, code="no-such-event")
        return log.row(log.row(event).parent)
    ply = tip.ply if ply is None else ply
    if type(ply) is not int or not 1 <= ply <= tip.ply + (count == 0):
        known = f"its moves are 1 to {tip.ply}" if tip.ply else "it has no moves"
        raise NotFound(f"This line has no move {quote(ply)}: {known}.", code="no-such-ply")
    return log.at_ply(tip, ply - 1)


def _steps(rows: list[Row], manual: bool) -> list[list[Row]]:
    """Each move with its automatic deals. Any other deal is a step of its own."""
    steps: list[list[Row]] = []
    for row in rows:
        if steps and steps[-1][0].kind == MOVE and not commands.begins_step(row, manual):
            steps[-1].append(row)
        else:
            steps.append([row])
    return steps


class _Rewriter:
    """Plays the new steps and then the later old ones, as new events."""

    def __init__(self, transaction: Transaction, branch: int, manual: bool, redeal: bool) -> None:
        self._transaction = transaction
        self._history = transaction.history
        self._branch = branch
        self._manual = manual
        self._redeal = redeal
        #: The id of each old event's successor.
        self._successors: dict[int, int] = {}
        #: Automatic deals of the steps that are replaced, used again where they fit.
        self._spare: list[Row] = []

    @property
    def _position(self) -> Position:
        return self._transaction.position(self._branch)

    def _add(self, event: Played | Dealt, old: Row | None, kind: str) -> None:
        rows = self._transaction.rows
        if isinstance(event, Played):
            kind = MOVE
        elif not rows or rows[-1].kind == UNDO:  # an automatic deal would join the undo
            kind = DEAL
        new = self._transaction.add_event(self._branch, event, kind)
        if old is not None:
            self._successors[old.id] = new.id

    def replace(self, moves: Sequence[tuple[int | None, MoveLike]], old: list[list[Row]]) -> None:
        firsts = [step[0] for step in old]
        self._spare = [row for step in old for row in step[1:]]
        for seat, move in moves:
            is_deal = self._is_deal(move)
            if not is_deal:
                self._deal_out([])
            awaited = self._position.to_act
            if seat is None and len(awaited) > 1 and firsts and firsts[0].seat in awaited:
                seat = firsts[0].seat
            for index, event in enumerate(admit_all(self._position, move, seat)):
                is_alike = firsts and (firsts[0].kind != MOVE) == is_deal
                kind = AUTO if not self._manual else ALSO if index else DEAL
                self._add(event, firsts.pop(0) if is_alike else None, kind)

    def _is_deal(self, move: MoveLike) -> bool:
        if typed_deals(move) is not None:
            return True
        setup = self._transaction.latest.setup(self._transaction.head(self._branch))
        return isinstance(setup.notation.read(move), Deal)

    def keep(self, steps: list[list[Row]]) -> None:
        deals: list[Row] = []
        for row in (row for step in steps for row in step):
            event = self._history.event(row)
            if isinstance(event, Dealt) and not self._manual:
                deals.append(row)
                continue
            self._deal_out(deals)
            self._spare = []
            with self._blaming(row):
                if isinstance(event, Played):
                    self._add(admit(self._position, event.move, event.seat), row, MOVE)
                else:
                    self._add(admit(self._position, Deal(event.piece), None), row, DEAL)
        self._deal_out(deals)

    def _deal_out(self, kept: list[Row]) -> None:
        """Answer the waiting draws: as they were answered before, or else by the dealer.

        Each of `kept` must be used as it was, unless dealing again is allowed.
        """
        dealt = 0
        while fresh := next_deal(self._position, dealt):
            dealt += 1
            old = self._take(kept, fresh.pile)
            is_binding, old = old is not None, old or self._take(self._spare, fresh.pile)
            try:
                event = fresh if old is None else self._as_before(old)
            except IllegalMove:
                if is_binding and not self._redeal:
                    raise
                event = fresh
            self._add(event, old, AUTO)
        if kept and not self._redeal:
            with self._blaming(kept[0]):
                raise IllegalMove("No draw from its pile waits for it.", code="no-draw")
        kept.clear()

    def _take(self, rows: list[Row], pile: str) -> Row | None:
        for index, row in enumerate(rows):
            event = self._history.event(row)
            if isinstance(event, Dealt) and event.pile == pile:
                return rows.pop(index)
        return None

    def _as_before(self, row: Row) -> Played | Dealt:
        event = self._history.event(row)
        assert isinstance(event, Dealt)
        with self._blaming(row):
            return admit(self._position, Deal(event.piece), None)

    @contextmanager
    def _blaming(self, row: Row) -> Iterator[None]:
        try:
            yield
        except IllegalMove as error:
            what = f"Move {row.ply}" if row.kind == MOVE else f"The deal after move {row.ply}"
            can_redeal = row.kind != MOVE and not self._manual
            raise IllegalMove(
                f"{what}, '{self._history.event(row)}' (event {row.id}), no longer fits: "
                f"{error.message} (Rule: {error.code}.)"
                + (" Let the dealer deal again with redeal." if can_redeal else ""),
                code=error.code,
            ) from None

    def carry_notes(self) -> None:
        """A note moves to its event's successor. It stays too if another branch has that event."""
        transaction, log = self._transaction, self._history.log
        notes = {
            n: text for n, text in metadata.by_number(log, NOTE).items() if n in self._successors
        }
        heads = tree.named_heads(transaction.latest).values() if notes else ()
        tips = [log.row(head.event) for head in heads if head.branch != self._branch]
        for old, text in notes.items():
            transaction.metadata[NOTE, str(self._successors[old])] = text
            if all(log.at_or_before(tip, old).id != old for tip in tips):
                transaction.metadata[NOTE, str(old)] = None
