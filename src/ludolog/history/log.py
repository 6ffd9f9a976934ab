"""Reading one game's rows, never without checking them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from operator import itemgetter

from ludolog.errors import CorruptLog, LudologError, NotFound, quote
from ludolog.storage.backend import WAYS_BACK, Backend
from ludolog.storage.rows import (
    ALSO,
    AUTO,
    CONTINUING,
    DEAL,
    DELETE,
    FORFEITS,
    MOVES,
    NAME,
    ROOT,
    Row,
    Tail,
    intact,
    link,
)

_CHUNK = 512
_REMEMBERED_ROWS = 256
_LONGEST_GAP = 2**20


def jump_depth(depth: int) -> int:
    """The depth that a row's jump lands on: its own, less its smallest skew-binary digit."""
    rest = digit = depth
    while rest:
        digit = (1 << (rest + 1).bit_length() - 1) - 1
        rest -= digit
    return depth - digit


def commands(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Rows by command: each is a first row, and those that continue it."""
    command: list[Row] = []
    for row in rows:
        if command and row.kind not in CONTINUING:
            yield command
            command = []
        command.append(row)
    if command:
        yield command


class Log:
    """The rows of one game. They never change, so threads share this with no lock."""

    def __init__(self, backend: Backend, game: int) -> None:
        self.backend = backend
        self.game = game
        self._rows: dict[int, Row] = {}
        self._sound_ply: tuple[Tail, int | None] | None = None

    @property
    def name(self) -> str:
        """The game's name for a message, or its id if the name is lost."""
        with suppress(CorruptLog):
            for entry in self.backend.metadata(self.game, [NAME]):
                if entry.is_intact and entry[:2] == (self.game, NAME):
                    return entry.value
        return f"#{self.game}"

    def tail(self) -> Tail:
        """The newest row, now. Raises NotFound once the game is deleted."""
        tail = self.backend.tail(self.game)
        if tail is None and self.name == f"#{self.game}":  # as after a restore or a failover
            raise NotFound("This game is no longer in the store.", code="no-such-game")
        if tail is None or type(tail.id) is not int:  # even a deletion leaves a row
            message = f"The events of the game {quote(self.name)} are damaged or missing."
            raise CorruptLog(f"{message} {WAYS_BACK}.")
        if tail.kind == DELETE and self.intact(tail.id, tail.id):
            raise NotFound("This game has been deleted.", code="no-such-game")
        return tail

    def damaged(self, row_id: int | None, why: str = "is damaged or missing") -> LudologError:
        """The error for a row that is not as it should be, or with no id for the metadata."""
        try:
            tail = self.tail()
        except NotFound as deleted:  # while it was being read
            return deleted
        what = "The metadata" if row_id is None else f"Event {row_id}"
        message = f"{what} of the game {quote(self.name)} {why}."
        if row_id is not None:
            if self._sound_ply is None or self._sound_ply[0] != tail:
                self._sound_ply = tail, self._last_sound_ply(tail.id)
            if (ply := self._sound_ply[1]) is not None:
                message += f" Its main line is sound up to ply {ply}, and can be exported so far."
        return CorruptLog(f"{message} {WAYS_BACK}.", event=row_id)

    def _last_sound_ply(self, tail: int) -> int | None:
        """The last whole ply of `main` before the first damaged row, unless it is undone later."""
        last, end = None, 0
        for row in self.sound_prefix(tail):
            last, end = row if row.branch == ROOT else last, row.id
        if last is None:
            return None
        later = self.claims(end + 1, end + 1)
        # If the row is gone, it may have been one of that ply's deals.
        kind = later[0].kind if later and later[0].id == end + 1 else DEAL
        may_lack_deals = last.id == end and kind in (DEAL, ALSO, AUTO)
        ply = min(last.ply - may_lack_deals, self.plies_kept(last, tail))
        return ply if ply >= 0 else None

    def plies_kept(self, sound: Row, tail: int) -> int:
        """How many plies of a sound row's line are still there after the damaged rows."""
        later = self.claims(sound.id + 1, tail)
        own = (row for row in later if row.branch == sound.branch and type(row.ply) is int)
        undone = self.backend.lowest_undo(self.game, sound.branch, sound.id)
        plies = [sound.ply, *(row.ply - (row.kind in MOVES) for row in own)]
        return min(plies if undone is None else [*plies, undone])

    def claims(self, first: int, last: int) -> list[Row]:
        """Rows as they stand, unchecked."""
        return [Row._make(columns) for columns in self.backend.rows(self.game, first, last)]

    def checksum(self, row_id: int) -> bytes | None:
        """What a row says its checksum is. It stands for the game's whole history up to there."""
        return next((link(row.checksum) for row in self.claims(row_id, row_id)), None)

    def intact(self, first: int, last: int) -> dict[int, Row]:
        """The rows in a range of ids whose checksums hold."""
        found = intact(self.backend.rows(self.game, first - 1, last))
        return found if set(map(itemgetter(0), found.values())) <= {self.game} else {}

    def row(self, row_id: int) -> Row:
        row = self._rows.get(row_id)
        if row is None:
            row = self.intact(row_id, row_id).get(row_id)
            if row is None or not (row.parent < row_id and row.jump < row_id):
                raise self.damaged(row_id)
            self.remember(row)
        return row

    def remember(self, row: Row) -> None:
        """Keep a committed row at hand."""
        if len(self._rows) >= _REMEMBERED_ROWS:
            self._rows.clear()
        self._rows[row.id] = row

    def rows(self, first: int, last: int) -> Iterator[Row]:
        """Every row in a range of ids, whatever its branch."""
        start, size = first, 8  # many callers stop after a few
        while start <= last:
            stop = min(last, start + size - 1)
            found = self.intact(start, stop)
            for row_id in range(start, stop + 1):
                if row_id not in found:
                    raise self.damaged(row_id)
                yield found[row_id]
            start, size = stop + 1, min(8 * size, _CHUNK)

    def sound_rows(self, first: int, last: int) -> Iterator[Row]:
        """As `rows`, passing over those that are damaged."""
        for start in range(first, last + 1, _CHUNK):
            found = self.intact(start, min(last, start + _CHUNK - 1))
            yield from (row for row in found.values() if row.id >= start)
            if not found and last - start > _LONGEST_GAP:  # `last` itself must be damaged
                return

    def sound_prefix(self, last: int) -> Iterator[Row]:
        """The game's rows up to the first that is damaged."""
        for row_id, row in enumerate(self.sound_rows(ROOT, last), ROOT):
            if row.id != row_id:
                return
            yield row

    def command_start(self, row_id: int) -> int:
        """The id of the first row of the command that a row belongs to."""
        size = 8
        while self.row(row_id).kind in CONTINUING:
            row_id -= 1
            found = self.intact(max(row_id - size, ROOT), row_id)
            while row_id in found and found[row_id].kind in CONTINUING:
                row_id -= 1
            size = _CHUNK
        return row_id

    # Lines of play

    def _climb(self, row: Row, past: Callable[[Row], bool], leap: Callable[[Row], bool]) -> Row:
        while past(row):
            row = self.row(row.jump if leap(row) else row.parent)
        return row

    def at_depth(self, row: Row, depth: int) -> Row:
        """The ancestor at a depth."""
        return self._climb(row, lambda r: r.depth > depth, lambda r: jump_depth(r.depth) >= depth)

    def at_or_before(self, row: Row, row_id: int) -> Row:
        """The latest ancestor whose id is no greater than this."""
        return self._climb(row, lambda r: r.id > row_id, lambda r: r.jump >= row_id)

    def at_ply(self, row: Row, ply: int) -> Row:
        """The last event of a ply, on the line that leads to a row."""

        def leap(row: Row) -> bool:
            # A jump over no more events than there are moves to go back cannot land too early.
            if row.depth - jump_depth(row.depth) < row.ply - ply:
                return True
            return jump_depth(row.depth) > ply and self.row(row.jump).ply > ply

        return self._climb(row, lambda r: r.ply > ply, leap)

    def is_on_line(self, tip: Row, row_id: int) -> bool:
        return row_id >= ROOT and self.at_or_before(tip, row_id).id == row_id

    def move_of_ply(self, tip: Row, ply: int) -> Row:
        """The move with this number on the line that leads to a row, or for 0 the opening."""
        return self.at_depth(tip, self.at_ply(tip, ply - 1).depth + 1) if ply else self.row(ROOT)

    def shown(self, event: int) -> int:
        """The id of the last move or deal on the line to an event, which may be a forfeit."""
        while (row := self.row(event)).kind in FORFEITS:
            event = row.parent
        return event

    def line(self, after: Row, upto: Row) -> Iterator[Row]:
        """The events that lead from an ancestor to a row, read in ranges."""
        stops = [upto]
        while after.depth < upto.depth:
            stop = stops[-1]
            if stop.depth - after.depth > _CHUNK:  # each jump about halves what is left
                can_jump = jump_depth(stop.depth) > after.depth
                stops.append(self.row(stop.jump if can_jump else stop.parent))
            else:
                yield from self._stretch(after, stop)
                after = stops.pop()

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
