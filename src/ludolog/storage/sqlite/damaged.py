"""Reading what is left of a damaged file into a sound one, which may then take its place."""

import sqlite3
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ludolog import files
from ludolog.storage import format_2, rows
from ludolog.storage.queries import selection
from ludolog.storage.rows import COLUMNS, Entry, HeadRow, ResultRow, Row
from ludolog.storage.sqlite import copying, migration, pages, schema
from ludolog.storage.sqlite.connections import Connection, Connections, enter_wal

_NEEDED_NAMES = (rows.NAME, rows.PLAYER, rows.BRANCH_NAME)
_NULLABLE = ("seat", "name", "key", "request")
_REQUIRED = [column for column, name in enumerate(Row._fields) if name not in _NULLABLE]
_OLD_RESULT = len(format_2.RESULTS.split(","))
_UNREADABLE = sqlite3.Error, UnicodeDecodeError, MemoryError
_PAGES_A_STEP = 4096


@dataclass
class Reading:
    """What became of a damaged file's records."""

    #: Whether anything shows that the file was ever a store.
    is_a_store: bool = False
    is_format_1: bool = False
    #: Whether SQLite reads exactly the same from the damaged file, so that nothing has gone.
    has_all_rows: bool = False
    has_all_metadata: bool = False
    #: The texts in the index of metadata, by game, kind and key. They have no seals.
    indexed: dict[tuple[int, str, str], str] = field(default_factory=dict)

    @property
    def is_whole(self) -> bool:
        return self.has_all_rows and self.has_all_metadata


def read_into(copy: Path, db: sqlite3.Connection) -> Reading:
    """Fill an empty database from a copy of a store, in the current format and with sound trees.

    Rows of the log are kept as they are, and other records only if their seals hold.
    """
    with copy.open("rb") as file:
        version, application = struct.unpack(">60xI4xI", file.read(72).ljust(72))
    pages.mend_header(copy)
    with copying.open_draft(copy) as source, suppress(*_UNREADABLE):
        source.execute("PRAGMA journal_mode = DELETE").fetchall()  # this applies the `-wal`
    size, usable = pages.mend_header(copy)
    db.execute(f"PRAGMA page_size = {size}")
    with db:
        db.execute("BEGIN")
        migration.migrate(db, 0)
        schema.drop_guards(db)
        sorter = _Sorter(db)
        for row_id, record in pages.records(copy, size, usable):
            sorter.take(row_id, record)
        sorter.settle_rivals()
        sorter.add_old_results()
        reading = sorter.reading
        reading.is_format_1 = sorter.has_old_names and not sorter.has_entries
        with copying.open_draft(copy) as source:
            reading.has_all_rows = _is_same_log(source, db)
            if reading.is_format_1:
                reading.has_all_metadata = sorter.migrate(source)
            else:
                reading.has_all_metadata = _take_whole_metadata(source, db)
        is_old = (version == 2 or 2 in sorter.head_formats) and 3 not in sorter.head_formats
        if is_old or reading.is_format_1:
            migration.mark_games(db)
        is_marked = application == schema.APPLICATION_ID
        reading.is_a_store = is_marked or sorter.has_entries or bool(game_names(db))
        schema.fill_playing(db)
        schema.create(db, schema.TRIGGERS)
        schema.leave_task(db, schema.REBUILD)
    return reading


def games(db: sqlite3.Connection) -> Iterator[tuple[int, dict[str, list[Any]]]]:
    """Each game of which `read_into` has found any trace, with its rows in each table."""
    db.execute("CREATE INDEX feed_by_game ON feed (game)")
    tables = {name: "game_id" if name == "results" else "game" for name in COLUMNS}
    every = " UNION ".join(f"SELECT {column} FROM {name}" for name, column in tables.items())
    own = {
        name: f"{selection(name)} WHERE {column} = ? ORDER BY 2" for name, column in tables.items()
    }
    for (game,) in db.execute(every).fetchall():
        yield game, {name: db.execute(sql, (game,)).fetchall() for name, sql in own.items()}


def game_names(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT lookup FROM metadata WHERE kind = 'name'")}


class _Sorter:
    """Tells each record's table by its form."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.reading = Reading()
        self.has_old_names = self.has_entries = False
        self.head_formats: set[int] = set()
        self._db = db
        self._add = {table: schema.insertion(table, "IGNORE") for table in COLUMNS}
        self._rivals: list[tuple[Any, ...]] = []
        self._old_results: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self._old_names: dict[tuple[int, int], str] = {}
        self._old_heads: dict[tuple[int, int], tuple[Any, ...]] = {}

    def take(self, row_id: int | None, record: tuple[Any, ...]) -> None:
        db = self._db
        match record:
            case (int(), int(), *_) if len(record) == len(Row._fields):
                if all(record[column] is not None for column in _REQUIRED):
                    self.has_old_names |= Row._make(record).name is not None
                    if not db.execute(self._add["events"], record).rowcount:
                        self._rivals.append(record)
            case (None, int(), int(), str() | None, int()) if row_id is not None:
                db.execute(self._add["feed"], (row_id, *record[1:]))
            case (int(game), str(kind), str(key), str(value), _, bytes()):
                if Entry._make(record).is_intact:
                    self.has_entries = True
                    db.execute(self._add["metadata"], Entry.of(game, kind, key, value))
            case (int(), int(), int(), int(), _, int(), _, _, bytes(), _):
                self._add_head(HeadRow._make(record[:-1]), 3)
            case (int(), int(), int(), int(), _, int(), bytes(), _):
                self._add_head(format_2.head(record[:-1]), 2)
            case (str(), *_, int(game), int(branch), bytes()) if len(record) == _OLD_RESULT:
                if format_2.is_intact(record):
                    self._old_results[game, branch, record[2]] = record
            case (*_, bytes()) if len(record) == len(ResultRow._fields):
                if ResultRow._make(record).is_intact:
                    db.execute(self._add["results"], record)
            case (str(kind), str(text), int(game), str(key)) if kind in _NEEDED_NAMES:
                self.reading.indexed[game, kind, key] = text
            case (str(name), int(game), rows.ROOT) if row_id is None and "/" not in name:
                self._old_names[game, rows.ROOT] = name
            case (int(game), str(name), int(branch)) if branch > rows.ROOT:
                self._old_names[game, branch] = name
            case (int(game), int(branch), int(last), bytes(seal)):
                if rows.digest((game, branch, last)) == seal:
                    known = self._old_heads.get((game, branch), ())
                    self._old_heads[game, branch] = max(record, known)

    def _add_head(self, head: HeadRow, version: int) -> None:
        if head.is_intact:
            self.head_formats.add(version)
            older = "DELETE FROM branch_heads WHERE game = ? AND branch = ? AND last < ?"
            self._db.execute(older, head[:3])
            self._db.execute(self._add["branch_heads"], head)

    def add_old_results(self) -> None:
        results = format_2.results(row for _, row in sorted(self._old_results.items()))
        self._db.executemany(self._add["results"], (row for row in results if row.is_intact))

    def settle_rivals(self) -> None:
        """Where damage has given a row the id of another, keep the one whose checksum holds."""
        before = f"{selection('events')} WHERE game = ? AND id = ? - 1"
        for row in sorted(self._rivals, key=lambda row: row[:2]):
            if row[1] in rows.intact([*self._db.execute(before, row[:2]), row]):
                self._db.execute(schema.insertion("events", "REPLACE"), row)

    def migrate(self, source: sqlite3.Connection) -> bool:
        """Gives whether the tokens and bots were all read."""
        tables: dict[str, list[Any]] = {"heads": [*self._old_heads.values()]}
        is_whole = True
        # These have no seals, so a free page's old copy could not be told from them.
        for table in ("results", "tokens", "bots"):
            found = tables[table] = []
            try:
                sql = f"SELECT {migration.OLD_TABLES[1][table]} FROM {table} NOT INDEXED"
                found.extend(source.execute(sql))
            except _UNREADABLE:
                if table == "results":
                    found.clear()  # the rules can give them again
                else:
                    is_whole = False
        self._db.execute("DELETE FROM feed")
        migration.from_format_1(self._db, tables, self._old_names)
        return is_whole


def _is_same_log(source: sqlite3.Connection, db: sqlite3.Connection) -> bool:
    sql = f"{selection('events')} NOT INDEXED"
    with suppress(*_UNREADABLE), closing(db.execute(sql)) as ours:
        return all(one == other for one, other in zip_longest(source.execute(sql), ours))
    return False


def _take_whole_metadata(source: sqlite3.Connection, db: sqlite3.Connection) -> bool:
    """If the table itself can be read, it alone counts: a free page may hold an erased entry."""
    ((count,),) = db.execute("SELECT count(*) FROM metadata")
    is_whole = False
    with suppress(*_UNREADABLE):
        found = list(map(Entry._make, source.execute(f"{selection('metadata')} NOT INDEXED")))
        is_whole = all(entry.is_intact for entry in found) and (
            len({entry[:3] for entry in found}) >= count
            or source.execute("PRAGMA integrity_check(metadata)").fetchall() == [("ok",)]
        )
    if is_whole:
        db.execute("DELETE FROM metadata")
        db.executemany(schema.insertion("metadata", "IGNORE"), (Entry.of(*e[:4]) for e in found))
    return is_whole


class _Overtaken(Exception):
    """Another program wrote to the file while it was being read."""


def rewrite(connections: Connections, is_wanted: Callable[[Reading], bool]) -> Path | None:
    """Put a sound file in a damaged one's place, if what can be read of it is wanted.

    Other programs may have it open. Gives where a copy of the old one is kept.
    """
    deadline = time.monotonic() + connections.timeout
    connections.use(enter_wal, writing=True)
    while True:
        try:
            return connections.use(lambda watcher: _rewrite(connections, watcher, is_wanted))
        except _Overtaken:
            if time.monotonic() > deadline:
                raise connections.failure(sqlite3.SQLITE_BUSY) from None


def _rewrite(
    connections: Connections, watcher: Connection, is_wanted: Callable[[Reading], bool]
) -> Path | None:
    file = connections.file
    assert file is not None
    version = watcher.execute("PRAGMA data_version").fetchall()

    def check(status: int, *_: int) -> None:
        # The first step of the copy takes the write lock, and the last commits.
        if status != sqlite3.SQLITE_DONE and (
            status != sqlite3.SQLITE_OK
            or watcher.execute("PRAGMA data_version").fetchall() != version
        ):
            raise _Overtaken

    kept = copying.free_name(file, "damaged")
    with copying.scratch_folder() as folder, copying.open_draft(folder / "new.db") as new:
        copying.copy_pages(file, old := folder / "old.db")
        with copying.blaming(kept), files.drafting(kept, 0o600) as draft:
            copying.copy_bytes(old, draft)
            with copying.blaming(folder):
                if not is_wanted(read_into(old, new)):
                    return None
            files.make_ready(draft, file, files.permissions(file))
            ((count,),) = new.execute("PRAGMA page_count")
            step = min(count - 1, _PAGES_A_STEP)
            connections.use(lambda db: new.backup(db, pages=step, progress=check), writing=True)
            connections.damage = None
            draft.replace(kept := copying.free_name(file, "damaged"))
            files.sync_folder(kept.parent)
    return kept
