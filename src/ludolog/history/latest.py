"""A stored game as of one commit: its names, its branches' heads, and the positions on them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ludolog.errors import (
    BadOptions,
    CorruptLog,
    NotFound,
    quote,
    suggest,
)
from ludolog.history import heads, metadata, payloads, witness
from ludolog.history.heads import Head
from ludolog.history.log import Log
from ludolog.history.metadata import Header
from ludolog.names import MAIN, is_name
from ludolog.projections.models import Ending
from ludolog.projections.position import Position, ended
from ludolog.projections.setup import Setup, plain_int
from ludolog.storage.rows import BRANCH, BRANCH_NAME, EVENTS, MOVES, ROOT, Row, Tail

if TYPE_CHECKING:
    from ludolog.history.history import History

_REMEMBERED_BRANCHES = 256


def ending_in(row: Row) -> Ending:
    return Ending(reason=payloads.read(row)["reason"], seat=row.seat)


def with_ending(position: Position, ending: Row) -> Position:
    return ended(position, ending_in(ending), payloads.read(ending)["winners"])


class Point(NamedTuple):
    """An event, looked at from a branch."""

    head: Head
    row: Row
    #: The id of the row that ended the game here, if one did.
    ending: int | None = None


class Latest:
    """A game as of one commit: its metadata and its branches' heads, each read when first asked."""

    def __init__(self, history: History, tail: Tail) -> None:
        self.history = history
        self.log = history.log
        self.tail = tail
        self.heads: dict[int, Head] = {}
        self._header: Header | None = None
        #: The branches whose witnesses have been checked, each with the error if it failed.
        self._verdicts: dict[int, CorruptLog | None] = {}
        self._branch_names: dict[int, str | None] = {}
        #: The positions at heads, by revision.
        self._positions: dict[int, Position] = {}

    @property
    def header(self) -> Header:
        if self._header is None:
            self._header = metadata.header(self.log, self.history.creation.seats)
        return self._header

    def then(
        self, tail: Tail, heads: dict[int, Head], positions: dict[int, Position] | None
    ) -> Latest:
        """The game after a commit that followed straight on this one.

        `positions` are those at the changed heads, by revision, or None if metadata changed.
        """
        later = Latest(self.history, tail)
        later.heads = self.heads | heads if len(self.heads) < _REMEMBERED_BRANCHES else heads
        later._verdicts = self._verdicts if len(self._verdicts) < _REMEMBERED_BRANCHES else {}
        if positions is not None:
            later._header, later._positions = self._header, positions
        return later

    # Branches

    def head(self, branch: int, log: Log | None = None) -> Head:
        head = self.heads.get(branch)
        if head is None:
            head = heads.load(log or self.log, branch, self.tail.id)
            if head.last.id > self.tail.id:
                # Note that newer row, so that we notice if the store goes back to before it.
                self.history.latest()
            self.heads[branch] = head
        return head

    def setup(self, head: Head) -> Setup:
        """Every use of the rules on a branch begins here. Raises CorruptLog if they differ."""
        branch = head.branch
        if self._verdicts.get(branch):  # another process may have accepted the new rules since
            fresh = heads.load(self.log, branch, self.tail.id)
            if fresh.witness != self.head(branch).witness:
                self.heads[branch], self._verdicts = fresh, {}
        if branch not in self._verdicts:
            self._verdicts = self._verdicts | {branch: self._judge_rules(branch)}
        if error := self._verdicts.get(branch):
            raise witness.RulesChanged(error.message, event=error.event) from error
        return self.history.setup(head.dealer, self.header.players)

    def _judge_rules(self, branch: int) -> CorruptLog | None:
        """Replay a branch, and compare what the rules say of its head with its witness."""
        history, code = self.history, self.history.snapshots.code
        try:
            head = self.head(branch)
            history.is_wary |= not witness.is_by(head.witness, code)
            setup = history.setup(head.dealer, self.header.players)
            position = history.position(setup, self.log.row(head.event))
        except (CorruptLog, NotFound) as error:
            # Damage says nothing of the rules, and the plies before it can still be read.
            return error if isinstance(error, witness.RulesChanged) else None
        try:
            found = witness.difference(head.witness, witness.of(code, position))
        except Exception as error:
            return history.rules_changed(head.event, f"fail on it ({type(error).__name__})")
        return history.rules_changed(head.event, f"now give {found}") if found else None

    def is_reopened(self, main: Head) -> bool:
        return main.dealer != ROOT and "reopened" in payloads.read(self.log.row(main.dealer))

    def find_branch(self, name: object) -> int | None:
        if name == MAIN or not is_name(name):
            return ROOT if name == MAIN else None
        entry = metadata.find(self.log.backend, BRANCH_NAME, name, self.log.game)
        return None if entry is None else int(entry.key)

    def branch_called(self, name: object) -> int:
        branch = self.find_branch(name)
        if branch is None:
            hint = suggest(name, metadata.branch_names(self.log).values())
            message = f"The game {quote(self.header.name)} has no branch {quote(name)}.{hint}"
            raise NotFound(message, code="no-such-branch")
        if branch != ROOT and self.log.row(branch).kind != BRANCH:
            raise self.log.damaged(branch)
        return branch

    def known_branch_name(self, branch: int) -> str | None:
        """None once the branch is deleted."""
        if branch not in self._branch_names:
            self._branch_names[branch] = metadata.branch_name(self.log, branch)
        return self._branch_names[branch]

    def branch_name(self, branch: int) -> str:
        name = self.known_branch_name(branch)
        if name is None:
            heads.load(self.log, branch, self.log.tail().id)  # raises NotFound if it is deleted
            raise self.log.damaged(None)
        return name

    # Points

    def point(self, head: Head, ply: object = None, event: object = None) -> Point:
        """The end of a ply of a branch, or the event with an id, or else the branch's head."""
        if ply is not None and event is not None:
            raise BadOptions("Give a ply or an event, not both.")
        if event is not None:
            return Point(head, self._event_row(event))
        tip = Point(head, self.log.row(head.event), head.ending)
        return tip if ply is None else self.earlier(tip, ply)

    def earlier(self, tip: Point, ply: object) -> Point:
        """The end of a ply, on the line that leads to a point."""
        if type(ply := plain_int(ply)) is not int or not 0 <= ply <= tip.row.ply:
            message = f"There is no ply {quote(ply)}: this line runs from 0 to {tip.row.ply}."
            raise NotFound(message, code="no-such-ply")
        return tip if ply == tip.row.ply else Point(tip.head, self.log.at_ply(tip.row, ply))

    def _event_row(self, event: object) -> Row:
        if type(event := plain_int(event)) is int and ROOT <= event <= self.tail.id:
            row = self.log.row(event)
            if row.kind in EVENTS:
                return row
        name = quote(self.header.name)
        message = f"The game {name} has no move or deal with the id {quote(event)}."
        raise NotFound(message, code="no-such-event")

    def position(self, point: Point) -> Position:
        position = self.history.position(self.setup(point.head), point.row)
        return with_ending(position, self.log.row(point.ending)) if point.ending else position

    def position_at(self, head: Head) -> Position:
        position = self._positions.get(head.last.id)
        if position is None:
            position = self._positions[head.last.id] = self.position(self.point(head))
        return position

    def position_of(self, branch: int) -> Position:
        return self.position_at(self.head(branch))

    def replay(self, tip: Point, start: object, stop: object) -> Iterator[Position]:
        """The position at the end of each ply from `start` to `stop`, on the line to a point."""
        first, last = self.earlier(tip, start), tip if stop is None else self.earlier(tip, stop)
        return self._replay(first, last) if first.row.ply <= last.row.ply else iter(())

    def _replay(self, first: Point, last: Point) -> Iterator[Position]:
        history, before = self.history, self.position(first._replace(ending=None))
        for row, after in history.positions(before, self.log.line(first.row, last.row)):
            if row.kind in MOVES:
                yield before
            before = after
        history.remember(last.row.id, before)
        yield self.position(last)
