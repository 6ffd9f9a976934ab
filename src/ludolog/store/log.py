"""One game's rows: appended with a chained checksum, and never read without checking it."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import Any, NamedTuple

import msgpack

from ludolog.errors import CorruptLog, quote
from ludolog.store.database import Database

CREATE, BRANCH, UNDO, REDO = "create", "branch", "undo", "redo"
#: A seat's move, a deal by the manual dealer, and one by the automatic dealer.
MOVE, DEAL, AUTO = "move", "deal", "auto"
#: The kinds of row that make up a line of play. The others only move a branch's head.
PLAYED = frozenset({CREATE, MOVE, DEAL, AUTO})

#: The id of a game's creation, which is also the id of its first branch.
ROOT = 1

_CHUNK = 512
_REMEMBERED_ROWS = 256


class Row(NamedTuple):
    game: int
    id: int
    #: The id of the row that began the branch.
    branch: int
    kind: str
    #: The event before this one on its line; for an undo, redo or branch, the new head.
    parent: int
    #: An ancestor, chosen so that any other is a logarithmic number of steps away.
    jump: int
    #: How many moves and deals lead here.
    depth: int
    ply: int
    seat: int | None
    payload: bytes
    time: int
    name: str | None
    key: str | None
    request: bytes | None
    checksum: bytes

    @property
    def head(self) -> int:
        """The event at the head of this row's branch, once the row is written."""
        return self.id if self.kind in PLAYED else self.parent


_COLUMNS = ", ".join(Row._fields)
_SELECT = f"SELECT {_COLUMNS} FROM events WHERE game = ? AND id BETWEEN ? AND ? ORDER BY id"
_INSERT = f"INSERT INTO events ({_COLUMNS}) VALUES ({', '.join('?' * len(Row._fields))})"
# The bound passes over an id that damage has turned into text, which sorts after all numbers.
_TAIL = "SELECT id, checksum FROM events WHERE game = ? AND id < 1 << 62 ORDER BY id DESC LIMIT 1"


def _jump_depth(depth: int) -> int:
    """The depth that a row's jump lands on: its own, less its smallest skew-binary digit."""
    rest = digit = depth
    while rest:
        digit = (1 << (rest + 1).bit_length() - 1) - 1
        rest -= digit
    return depth - digit


class Log:
    """The rows of one game. The caller holds the database's lock, except while iterating."""

    def __init__(self, db: Database, game: int, name: str) -> None:
        self.db = db
        self.game = game
        self.name = name
        #: The id and checksum of the newest row, as of the last `refresh` or `append`.
        self.tail: tuple[int, Any] = (0, b"")
        self._rows: dict[int, Row] = {}
        self._pack = msgpack.Packer(buf_size=1024).pack  # type: ignore[call-arg]

    def damaged(self, row_id: int, why: str = "is damaged or missing") -> CorruptLog:
        return CorruptLog(f"Event {row_id} of the game {quote(self.name)} {why}.", event=row_id)

    def refresh(self) -> None:
        """Notice what other connections have written."""
        found = self.db.run(_TAIL, (self.game,))
        if not found or type(found[0][0]) is not int:
            raise CorruptLog(f"The newest event of the game {quote(self.name)} is damaged.")
        self.tail = found[0]

    def append(
        self,
        branch: int,
        kind: str,
        parent: Row | None,
        payload: bytes,
        seat: int | None = None,
        name: str | None = None,
        receipt: tuple[str, bytes] | tuple[None, None] = (None, None),
    ) -> Row:
        """Add a row, in a transaction that has refreshed the tail."""
        place = (0, 0, 0, 0)
        if parent is not None and kind in PLAYED:
            depth = parent.depth + 1
            jump = parent.id if _jump_depth(depth) == parent.depth else self.row(parent.jump).jump
            place = (parent.id, jump, depth, parent.ply + (kind == MOVE))
        elif parent is not None:
            place = (parent.id, 0, parent.depth, parent.ply)
        last, previous = self.tail
        now = time.time_ns() // 1_000_000
        columns = (self.game, last + 1, branch, kind, *place, seat, payload, now, name, *receipt)
        checksum = blake2b(self._pack((previous, columns)), digest_size=8).digest()
        row = Row._make((*columns, checksum))
        self.db.run(_INSERT, row)
        self.tail = row.id, checksum
        return self._remember(row)

    def intact(self, first: int, last: int) -> dict[int, Row]:
        """The rows in a range of ids whose checksums hold."""
        rows = {}
        previous, pack, make = b"", self._pack, tuple.__new__
        with self.db.lock:
            for columns in self.db.run(_SELECT, (self.game, first - 1, last)):
                checksum = columns[-1]
                if blake2b(pack((previous, columns[:-1])), digest_size=8).digest() == checksum:
                    rows[columns[1]] = make(Row, columns)
                previous = checksum
        return rows

    def row(self, row_id: int) -> Row:
        row = self._rows.get(row_id)
        if row is None:
            row = self.intact(row_id, row_id).get(row_id)
            if row is None or not (row.parent < row_id and row.jump < row_id):
                raise self.damaged(row_id)
            self._remember(row)
        return row

    def _remember(self, row: Row) -> Row:
        if len(self._rows) >= _REMEMBERED_ROWS:
            self._rows.clear()
        self._rows[row.id] = row
        return row

    def rows(self, first: int, last: int) -> Iterator[Row]:
        """Every row in a range of ids, whatever its branch."""
        for start in range(first, last + 1, _CHUNK):
            stop = min(last, start + _CHUNK - 1)
            found = self.intact(start, stop)
            for row_id in range(start, stop + 1):
                if row_id not in found:
                    raise self.damaged(row_id)
                yield found[row_id]

    def last_intact(self, branch: int) -> Row:
        """The newest row of a branch whose checksum holds."""
        for stop in range(self.tail[0], branch, -_CHUNK):
            for row in reversed(self.intact(max(branch, stop - _CHUNK + 1), stop).values()):
                if row.branch == branch:
                    return row
        return self.row(branch)

    # Lines of play

    def _climb(self, row: Row, past: Callable[[Row], bool], leap: Callable[[Row], bool]) -> Row:
        with self.db.lock:
            while past(row):
                row = self.row(row.jump if leap(row) else row.parent)
        return row

    def at_depth(self, row: Row, depth: int) -> Row:
        """The ancestor at a depth."""
        return self._climb(row, lambda r: r.depth > depth, lambda r: _jump_depth(r.depth) >= depth)

    def at_or_before(self, row: Row, row_id: int) -> Row:
        """The latest ancestor whose id is no greater than this."""
        return self._climb(row, lambda r: r.id > row_id, lambda r: r.jump >= row_id)

    def at_ply(self, row: Row, ply: int) -> Row:
        """The last event of a ply, on the line that leads to a row."""

        def leap(row: Row) -> bool:
            # A jump over no more events than there are moves to go back cannot land too early.
            if row.depth - _jump_depth(row.depth) < row.ply - ply:
                return True
            return _jump_depth(row.depth) > ply and self.row(row.jump).ply > ply

        return self._climb(row, lambda r: r.ply > ply, leap)

    def line(self, after: Row, upto: Row) -> Iterator[Row]:
        """The events that lead from an ancestor to a row, read in ranges."""
        while after.depth < upto.depth:
            stop = self.at_depth(upto, after.depth + _CHUNK)
            yield from self._stretch(after, stop)
            after = stop

    def _stretch(self, after: Row, upto: Row) -> list[Row]:
        rows: list[Row] = []
        wanted, window = upto.id, 2 * (upto.depth - after.depth)
        while wanted > after.id:
            first, count = max(after.id + 1, wanted - window + 1), len(rows)
            found = self.intact(first, wanted)
            while wanted >= first:
                row = found.get(wanted)
                if row is None or row.parent >= wanted:
                    raise self.damaged(wanted)
                rows.append(row)
                wanted = row.parent
            # Where other branches' rows lie between, read little more than what was of use.
            window = min(3 * (len(rows) - count), 2 * _CHUNK)
        if wanted != after.id:
            raise self.damaged(rows[-1].id, "does not follow from the events before it")
        rows.reverse()
        return rows

    def parent_of_damaged(self, error: CorruptLog) -> Row:
        """The event that a damaged move or deal followed. Raises the error if it cannot be told."""
        bad, reached = error.event or 0, 0
        heads: dict[int, int] = {}
        with suppress(CorruptLog):
            for row in self.rows(ROOT, bad):
                heads[row.branch], reached = row.head, row.id
        sql = "SELECT branch, parent FROM events WHERE game = ? AND id = ?"
        claims = self.db.run(sql, (self.game, bad))
        # A bad checksum fails the next row too, whose parent may be the one that is really hurt.
        if reached == bad - 2 and claims and claims[0][1] == bad - 1:
            bad -= 1
            claims = self.db.run(sql, (self.game, bad))
        if reached == bad - 1 and len(heads) == 1:
            return self.row(heads[ROOT])
        # Otherwise the row's own word counts, if the sound rows before it say the same.
        if bad - 2 <= reached < bad and claims and heads.get(claims[0][0]) == claims[0][1]:
            return self.row(claims[0][1])
        raise error
