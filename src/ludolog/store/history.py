"""One stored game, projected: its branches, and the position at any of its events."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from ludolog.errors import BadOptions, CorruptLog, NotFound, quote, suggest
from ludolog.events.codec import decode_event
from ludolog.events.moves import DEALER, Dealt, Played
from ludolog.events.values import frozen, replace
from ludolog.projections.position import Position, setup_of
from ludolog.projections.setup import Setup, read_options
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules
from ludolog.store import heads, payloads
from ludolog.store.log import BRANCH, MOVE, PLAYED, ROOT, Log, Row
from ludolog.store.names import MAIN, is_name
from ludolog.store.snapshots import Snapshots

_REMEMBERED_POSITIONS = 16
_REMEMBERED_EVENTS = 4096


@frozen
class Branch:
    #: The id of the row that began it.
    id: int
    name: str
    table: Setup
    #: The id of the row that holds its seed.
    shuffle: int


class History:
    """What it remembers is of rows that never change, or is checked against the log's tail."""

    def __init__(self, log: Log, own_rules: tuple[AnyRules, ...], snapshot_every: int) -> None:
        self.log = log
        self.snapshot_every = snapshot_every
        #: Set when a position took a long replay, so that the next write leaves a snapshot.
        self.wants_snapshot = False
        self._own_rules = own_rules
        self._branches: dict[int, Branch] = {}
        self._shuffles: dict[int, Dealer] = {}
        self._positions: dict[int, Position] = {}
        self._events: dict[tuple[int | None, bytes], Played | Dealt] = {}
        self._last: tuple[tuple[int, Any], Row] | None = None

    @cached_property
    def creation(self) -> payloads.Creation:
        return payloads.read_creation(self.log, self.log.row(ROOT))

    @cached_property
    def table(self) -> Setup:
        """The main branch's table. Raises UnknownRules."""
        made = self.creation
        rules = find_rules(made.rules, made.version, self._own_rules)
        try:
            options = read_options(rules, json.loads(made.options))
        except BadOptions as error:
            raise self._rules_changed(ROOT, error.message) from error
        return Setup(rules, made.players, options, self._dealing(ROOT)[0])

    @cached_property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.log, self.table.rules)

    def _rules_changed(self, row_id: int, why: str = "") -> CorruptLog:
        message = f"The installed rules cannot replay event {row_id} of {quote(self.log.name)}."
        return CorruptLog(f"{message} {why}".strip(), code="rules-changed", event=row_id)

    # Branches

    def _dealing(self, branch_id: int) -> tuple[Dealer, int]:
        manual, shuffle = payloads.read_dealing(self.log, self.log.row(branch_id))
        if shuffle not in self._shuffles:
            self._shuffles[shuffle] = payloads.read_shuffle(self.log, self.log.row(shuffle))
        return replace(self._shuffles[shuffle], manual=manual), shuffle

    def branch(self, branch_id: int) -> Branch:
        branch = self._branches.get(branch_id)
        if branch is None:
            name = MAIN if branch_id == ROOT else str(self.log.row(branch_id).name)
            dealer, shuffle = self._dealing(branch_id)
            table = replace(self.table, dealer=dealer)
            branch = self._branches[branch_id] = Branch(branch_id, name, table, shuffle)
        return branch

    def branch_id(self, name: object) -> int | None:
        if name == MAIN or not is_name(name):
            return ROOT if name == MAIN else None
        found = self.log.db.run(
            "SELECT id FROM events INDEXED BY branches_by_name "
            "WHERE game = ? AND name = ? AND id BETWEEN 2 AND 1 << 62",
            (self.log.game, name),
        )
        return found[0][0] if found else None

    def branch_names(self) -> list[str]:
        found = self.log.db.run(
            "SELECT name FROM events INDEXED BY branches_by_name "
            "WHERE game = ? AND name IS NOT NULL AND id > 1 ORDER BY id",
            (self.log.game,),
        )
        return [MAIN, *(str(name) for (name,) in found)]

    def named(self, name: object) -> Branch:
        branch_id = self.branch_id(name)
        if branch_id is None:
            hint = suggest(name, self.branch_names())
            message = f"The game {quote(self.log.name)} has no branch {quote(name)}.{hint}"
            raise NotFound(message, code="no-such-branch")
        if branch_id != ROOT and self.log.row(branch_id).kind != BRANCH:
            raise self.log.damaged(branch_id)
        return self.branch(branch_id)

    def last(self, branch_id: int) -> Row:
        """A branch's newest row, now. Its id is the branch's revision."""
        log = self.log
        log.refresh()
        known = self._last
        if known is None or known[0] != log.tail or known[1].branch != branch_id:
            known = self._last = log.tail, heads.last_row(log, branch_id)
        return known[1]

    def advance(self, last: Row) -> None:
        """Note that a command has ended with this row."""
        heads.save(self.log, last)
        self._last = self.log.tail, last

    # Points

    def head(self, branch: Branch) -> Row:
        return self.log.row(self.last(branch.id).head)

    def point(self, branch: Branch, ply: object = None, event: object = None) -> Row:
        """The event at a ply of a branch, or with an id, or else at the branch's head."""
        if ply is not None and event is not None:
            raise BadOptions("Give a ply or an event, not both.")
        if event is not None:
            return self._event_row(event)
        if ply is None:
            return self.head(branch)
        try:
            last = self.last(branch.id)
        except CorruptLog as error:
            last = self.log.last_intact(branch.id)
            if type(ply) is not int or not 0 <= ply <= heads.last_sure_ply(self.log, last):
                raise
            return self._whole_ply(branch, self._seek(branch, last.head, ply), error)
        if type(ply) is not int or not 0 <= ply <= last.ply:
            message = f"There is no ply {quote(ply)}: this branch runs from 0 to {last.ply}."
            raise NotFound(message, code="no-such-ply")
        return self._seek(branch, last.head, ply)

    def _seek(self, branch: Branch, head: int, ply: int) -> Row:
        try:
            return self.log.at_ply(self.log.row(head), ply)
        except CorruptLog as error:
            sound = self.log.parent_of_damaged(error)
            if ply > sound.ply:
                raise
            return self._whole_ply(branch, self.log.at_ply(sound, ply), error)

    def _whole_ply(self, branch: Branch, row: Row, error: CorruptLog) -> Row:
        if self.position(branch, row).to_act == (DEALER,):
            raise error  # the damaged event was one of this ply's deals
        return row

    def _event_row(self, event: object) -> Row:
        self.log.refresh()
        if type(event) is int and ROOT <= event <= self.log.tail[0]:
            row = self.log.row(event)
            if row.kind in PLAYED:
                return row
        message = f"The game {quote(self.log.name)} has no move or deal with the id {quote(event)}."
        raise NotFound(message, code="no-such-event")

    # Positions

    def event(self, row: Row) -> Played | Dealt:
        key = row.seat, row.payload
        event = self._events.get(key)
        if event is None:
            try:
                event = decode_event(self.table.notation, *key)
            except CorruptLog as error:
                raise self._rules_changed(row.id, error.message) from error
            if len(self._events) >= _REMEMBERED_EVENTS:
                self._events.clear()
            self._events[key] = event
        return event

    def position(self, branch: Branch, row: Row) -> Position:
        """The position straight after an event, with this branch's dealer."""
        known = self._positions.get(row.id)
        if known is not None and setup_of(known) is branch.table:
            return known
        if known is not None:
            return self.remember(row, Position(branch.table, known.state, row.ply))
        start, state = self.snapshots.nearest(row) or (self.log.row(ROOT), self.opening_state())
        if row.depth - start.depth > 2 * self.snapshot_every:
            self.wants_snapshot = True
        for _, reached in self.states(state, self.log.line(start, row)):
            state = reached
        return self.remember(row, Position(branch.table, state, row.ply))

    def opening_state(self) -> Any:
        try:
            return self.table.opening_state()
        except BadOptions as error:
            raise self._rules_changed(ROOT, error.message) from error

    def remember(self, row: Row, position: Position) -> Position:
        if len(self._positions) >= _REMEMBERED_POSITIONS:
            del self._positions[next(iter(self._positions))]
        self._positions[row.id] = position
        return position

    def states(self, state: Any, rows: Iterable[Row]) -> Iterator[tuple[Row, Any]]:
        """The fold: each of a line's events, with the state after it."""
        apply, known = self.table.rules.apply, self._events.get
        for row in rows:
            event = known((row.seat, row.payload)) or self.event(row)
            try:
                state = apply(state, event)
            except Exception as error:
                raise self._rules_changed(row.id) from error
            yield row, state

    def replay(self, branch: Branch, first: Row, last: Row) -> Iterator[Position]:
        """The position at the end of each ply, from one event to a later one."""
        with self.log.db.lock:
            state = self.position(branch, first).state
        table = branch.table
        for row, after in self.states(state, self.log.line(first, last)):
            if row.kind == MOVE:
                yield Position(table, state, row.ply - 1)
            state = after
        yield Position(table, state, last.ply)
