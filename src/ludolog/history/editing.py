"""Correcting a line, and trading it with another."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ludolog.errors import BadOptions, IllegalMove, NotFound, quote
from ludolog.events.moves import Deal, Dealt, Played
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.history import metadata, payloads, tree
from ludolog.history.latest import Latest, Point, with_ending
from ludolog.history.transaction import Transaction
from ludolog.history.undoing import begins_step
from ludolog.projections.endings import check_still_in
from ludolog.projections.models import Forfeit
from ludolog.projections.position import (
    Position,
    admit,
    due_events,
    next_deal,
    setup_of,
    with_dealer,
)
from ludolog.projections.setup import read_seed
from ludolog.projections.typed_deals import admit_all, typed_deals
from ludolog.rules.piles import Dealer, pile_key
from ludolog.storage.rows import AMEND, FORFEITS, IDLE, MOVES, PROMOTE, ROOT, Row


def promote(transaction: Transaction, branch: int) -> None:
    """A branch and `main` trade lines, dealers and endings. The events keep their ids."""
    if branch == ROOT:
        raise BadOptions("This is `main` already. Promote another branch.", code="is-main")
    latest, log = transaction.latest, transaction.latest.log
    side, main = latest.head(branch), latest.head(ROOT)
    fork, other = log.row(side.event), log.row(main.event)
    while fork.id != other.id:
        fork, other = other, log.at_or_before(fork, other.id)
    payload = payloads.write(base=fork.id, source=branch)
    for head, goal in (side, main), (main, side):
        position = latest.position_at(goal)
        transaction.end_command()
        transaction.move_head(head.branch, PROMOTE, log.row(goal.event), payload, position)
        ended = goal.ended if position.is_over else None
        transaction.state(dealing=goal.dealer, ending=goal.ending, ended=ended)


def amend(
    transaction: Transaction,
    branch: int,
    moves: Sequence[tuple[int | None, MoveLike]],
    ply: int | None,
    event: int | None,
    count: int,
    *,
    redeal: bool,
    reopen: bool,
) -> None:
    latest, head, log = transaction.latest, transaction.head(branch), transaction.latest.log
    was_over, tip = latest.position_at(head).is_over, log.row(head.event)
    fork = _fork(latest, tip, ply, event, count)
    steps = _steps(list(log.line(fork, tip)), latest.setup(head).dealer.manual)
    playable = [step for step in steps if step[0].kind not in FORFEITS]  # a forfeit always stays
    if count > len(playable):
        message = f"Cannot replace {count} steps: only {len(playable)} are left from there."
        raise BadOptions(message, code="bad-steps")
    behind = [
        other.branch
        for other in (tree.named_heads(latest).values() if steps else ())
        if other.branch != branch and log.is_on_line(log.row(other.event), steps[0][0].id)
    ]
    payload = payloads.write(behind=behind or None)
    transaction.move_head(branch, AMEND, fork, payload, latest.position(Point(head, fork)))
    # In a game that was looked into, the seed's draws are no secret.
    is_seen = reopen and was_over and branch == ROOT and metadata.was_opened(log)
    writer = _Rewriter(transaction, branch, redeal, read_seed(None) if is_seen else None)
    writer.replace(moves, playable[:count])
    replaced = {step[0].id for step in playable[:count]}
    writer.keep([step for step in steps if step[0].id not in replaced])
    writer.finish()
    if head.ending and not (position := transaction.position(branch)).is_over:
        transaction.state(with_ending(position, log.row(head.ending)), ending=head.ending)
    if was_over and transaction.position(branch).is_over:
        transaction.state(ended=head.ended)


def _fork(latest: Latest, tip: Row, ply: object, event: object, count: int) -> Row:
    """The last event that stays as it is."""
    log = latest.log
    if ply is not None and event is not None:
        raise BadOptions("Give a ply or an event, not both.")
    if event is not None:
        if type(event) is not int or event <= ROOT or not log.is_on_line(tip, event):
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
        if (
            steps
            and steps[-1][0].kind in MOVES
            and row.seat is None
            and not begins_step(row, manual)
        ):
            steps[-1].append(row)
        else:
            steps.append([row])
    return steps


class _Rewriter:
    """Plays the new steps and then the later old ones, as new events."""

    def __init__(
        self, transaction: Transaction, branch: int, redeal: bool, seed: int | None
    ) -> None:
        self._transaction = transaction
        self._history = transaction.history
        self._branch = branch
        self._dealer = setup_of(self._position).dealer
        self._manual = self._dealer.manual
        self._redeal = redeal
        #: Who answers the draws that the old line did not make.
        self._new_dealer = self._dealer if seed is None else Dealer(seed, self._manual)
        #: The id of each old event's successor.
        self._successors: dict[int, int] = {}
        #: Automatic deals of the steps that are replaced, used again where they fit.
        self._spare: list[Row] = []
        #: The deals of the new line that the automatic dealer would not have made, by `pile_key`.
        self._taught: dict[bytes, str] = {}

    @property
    def _position(self) -> Position:
        return self._transaction.position(self._branch)

    def _add(self, event: Played | Dealt | Forfeit, old: Row | None) -> None:
        draw = None if self._manual else self._position.draw
        if draw and isinstance(event, Dealt) and self._dealer.pick(draw.pile) != event.piece:
            self._taught[pile_key(draw.pile)] = event.piece
        is_same = old is not None and self._history.event(old) == event
        new = self._transaction.add_event(self._branch, event, old if is_same else None)
        if old is not None:
            self._successors[old.id] = new.id

    def replace(self, moves: Sequence[tuple[int | None, MoveLike]], old: list[list[Row]]) -> None:
        firsts = [step[0] for step in old]
        self._spare = [row for step in old for row in step[1:]]
        for seat, move in moves:
            is_deal = self._is_deal(move)
            if not is_deal:
                self._deal_out([])
                if not (firsts and firsts[0].kind == IDLE):
                    self._idle()
            awaited = self._position.to_act
            if seat is None and len(awaited) > 1 and firsts and firsts[0].seat in awaited:
                seat = firsts[0].seat
            for event in admit_all(self._position, move, seat):
                is_alike = firsts and (firsts[0].kind not in MOVES) == is_deal
                self._add(event, firsts.pop(0) if is_alike else None)

    def _is_deal(self, move: MoveLike) -> bool:
        if typed_deals(move) is not None:
            return True
        return isinstance(setup_of(self._position).notation.read(move), Deal)

    def keep(self, steps: list[list[Row]]) -> None:
        deals: list[Row] = []
        for row in (row for step in steps for row in step):
            event = self._history.event(row)
            if isinstance(event, Dealt) and not self._manual:
                deals.append(row)
                continue
            self._deal_out(deals)
            self._spare = []
            if row.kind != IDLE:
                self._idle()
            elif isinstance(event, Played) and not self._is_legal(event):
                self._idle()  # nobody chose that move, so another may take its place
                continue
            with self._blaming(row):
                if isinstance(event, Forfeit):
                    check_still_in(self._position, event.seat)
                    self._add(event, row)
                elif isinstance(event, Played):
                    self._add(admit(self._position, event.move, event.seat), row)
                else:
                    self._add(admit(self._position, Deal(event.piece), None), row)
        self._deal_out(deals)
        self._idle()

    def _is_legal(self, event: Played) -> bool:
        return event.move in self._position.legal_moves(event.seat)

    def _idle(self) -> None:
        """Move for the seats that are out, where the old line has no such move."""
        if setup_of(self._position).forfeits:
            for event in due_events(with_dealer(self._position, self._new_dealer)):
                self._add(event, None)

    def _deal_out(self, kept: list[Row]) -> None:
        """Answer the waiting draws: as they were answered before, or else by the dealer.

        Each of `kept` must be used as it was, unless dealing again is allowed.
        """
        dealt = 0
        while fresh := next_deal(with_dealer(self._position, self._new_dealer), dealt):
            dealt += 1
            old = self._take(kept, fresh.pile)
            is_binding, old = old is not None, old or self._take(self._spare, fresh.pile)
            try:
                event = fresh if old is None else self._as_before(old)
            except IllegalMove:
                if is_binding and not self._redeal:
                    raise
                event = fresh
            self._add(event, old)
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
            what = (
                f"Move {row.ply}"
                if row.kind in MOVES
                else f"The {'forfeit' if row.kind in FORFEITS else 'deal'} after move {row.ply}"
            )
            can_redeal = row.seat is None and not self._manual
            raise IllegalMove(
                f"{what}, '{self._history.event(row)}' (event {row.id}), no longer fits: "
                f"{error.message} (Rule: {error.code}.)"
                + (" Let the dealer deal again with redeal." if can_redeal else ""),
                code=error.code,
            ) from None

    def finish(self) -> None:
        """Teach the dealer the new line's deals, and move each note to its event's successor."""
        transaction = self._transaction
        if self._taught:
            recorded = self._dealer.recorded | self._taught
            transaction.change_dealer(replace(self._dealer, recorded=recorded))
        transaction.carry_notes(self._branch, self._successors)
