"""A backend on one SQLite file. Where it can, it reads round a damaged page."""

import sqlite3
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ludolog.errors import CorruptLog, LudologError, quote
from ludolog.storage import checking
from ludolog.storage.backend import WAYS_BACK, Backend, Batch, Write, check_writable
from ludolog.storage.queries import LOWEST_PLY, REWINDS, selection
from ludolog.storage.rows import BRANCH_NAME, ROOT, Entry, Tail
from ludolog.storage.sqlite import (
    access,
    copying,
    damaged,
    finding,
    migration,
    opening,
    schema,
    writing,
)
from ludolog.storage.sqlite.connections import PRIVATE, Connections, Work

_MOST_SINGLE_READS = 2048


class SQLiteBackend(Backend):
    def __init__(
        self, path: str, *, create: bool, readonly: bool, synchronous: str, timeout: float
    ) -> None:
        self.connections = Connections(
            path, create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
        )
        self.location, self.version = self.connections.location, sqlite3.sqlite_version
        self._read, self._write = self.connections.read, self.connections.write
        try:
            self.is_current = opening.prepare(self.connections, create=create, readonly=readonly)
        except BaseException:
            self.connections.close()
            raise
        self.readonly = readonly or not self.is_current

    def close(self) -> None:
        file, has_tasks = self.connections.file, False
        # A reader that is last to close has to move the `-wal` into the file in any case.
        if file and self.is_current and not self.connections.damage:
            with suppress(LudologError):
                has_tasks = (not self.readonly or access.has_commits_beside(file)) and bool(
                    self._read("SELECT 1 FROM pending WHERE task != ?", (schema.REBUILD,))
                )
        self.connections.close()
        if has_tasks:
            self.connections.if_alone(opening.tidy)

    # Writing

    def new_ids(self, count: int) -> Sequence[int]:
        # Two tables are asked, so that damage to one cannot give a game's id away.
        sql = "SELECT max(game) FROM {} WHERE game < 1 << 62"
        found = self._read(f"{sql.format('events')} UNION ALL {sql.format('metadata')}", ())
        first = max(int(newest or 0) for (newest,) in found) + 1
        return range(first, first + count)

    def append(self, writes: Sequence[Write]) -> bool:
        check_writable(self)
        return self._write(lambda db: writing.append(db, writes))

    def save_caches(self, write: Write) -> bool:
        return not self._keeps_caches() or self._write(lambda db: writing.append(db, [write]))

    def _keeps_caches(self) -> bool:
        return not self.readonly or self.connections.file is None

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        def take(db: sqlite3.Connection) -> bool:
            now = time.time()
            db.execute("DELETE FROM leases WHERE until <= ?", (now,))
            held = "SELECT 1 FROM leases WHERE game = ? AND owner != ?"
            if db.execute(held, (game, owner)).fetchall():
                return False
            db.execute("REPLACE INTO leases VALUES (?, ?, ?)", (game, owner, now + seconds))
            return True

        check_writable(self)
        return self._write(take)

    # Reading

    def tail(self, game: int) -> Tail | None:
        try:
            return super().tail(game)
        except CorruptLog:  # the search ends on a damaged page, which may be the next game's
            if not (last := max((h.last for h in self.heads(game) if h.is_intact), default=0)):
                raise
        found = self.rows(game, last, last)
        return Tail(last, found[0][-1], found[0][3]) if found else Tail(last, b"", "")

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        try:
            return super().rows(game, first, last)
        except CorruptLog:  # read one at a time, so that a damaged page hides only its own rows
            sql = f"{selection('events')} WHERE game = ? AND id = ?"
            ids = range(first, min(last + 1, first + _MOST_SINGLE_READS))
            return [row for row_id in ids for row in self._read_cache(sql, (game, row_id))]

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        # Other branches have an index. For main, its head's `tail` says which rows to skip.
        narrowed = (
            "id > max(?3, coalesce((SELECT tail FROM branch_heads WHERE game = ?1 AND branch = 1 "
            "AND last = ?3 AND typeof(tail) = 'integer'), 0))"
            if branch == ROOT
            else "id > ?3 AND branch > 1"
        )
        found = self._read(
            f"SELECT id FROM events WHERE game = ?1 AND branch = ?2 AND {narrowed} AND id <= ?4 "
            "ORDER BY id DESC LIMIT 1",
            (game, branch, after, upto),
        )
        return found[0][0] if found else None

    def lowest_undo(self, game: int, branch: int, after: int) -> int | None:
        try:
            ((lowest,),) = self._read(
                f"SELECT {LOWEST_PLY} FROM events INDEXED BY undos "
                f"WHERE {REWINDS} AND game = ? AND branch = ? AND id > ?",
                (game, branch, after),
            )
        except CorruptLog:
            return 0
        return lowest if type(lowest) is int else None

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        if tuple(kinds) != (BRANCH_NAME,):
            return super().metadata(game, kinds, key)
        found = [] if key is None else super().metadata(game, kinds, key)
        return found or finding.branch_names(self._read, game, key)

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        return finding.by_lookup(self._read, kind, lookup, game)

    def _every_game(self, after: int, limit: int, *, falling: bool) -> list[int]:
        return finding.every_game(self._read, after, limit, falling=falling)

    # The store as a whole

    def needs_rebuild(self) -> bool:
        return bool(self._read("SELECT 1 FROM pending WHERE task = ?", (schema.REBUILD,)))

    def rebuilt(self) -> None:
        if self._keeps_caches():
            sql = "DELETE FROM pending WHERE task = ?"
            self._write(lambda db: db.execute(sql, (schema.REBUILD,)))

    def check_pages(self, *, repair: bool) -> list[tuple[str, str]]:
        if not (faults := opening.page_faults(self.connections)):
            return []
        if repair and self.connections.file:
            kept = damaged.rewrite(self.connections, lambda found: found.is_whole)
            if kept:
                old = quote(str(kept), limit=300)
                return [("rebuilt", f"The damaged file is written anew. The old one is {old}.")]
        advice = WAYS_BACK if repair else "Try 'ludolog verify --rebuild'"
        said = self.connections.damage or "; ".join(quote(one, limit=200) for one in faults)
        return [("corrupt-file", f"The file is damaged: {said}. {advice}.")]

    def _missing_guards(self) -> list[str]:
        return sorted(schema.TRIGGERS.keys() - self.connections.use(schema.names))

    def _check_tables(self) -> list[tuple[str, str]]:
        return self.connections.use(lambda db: checking.faults(db.execute, "feed"))

    def _mend_caches(self) -> None:
        self._write(lambda db: list(map(db.execute, checking.MEND)))

    def _restart_feed(self) -> None:
        def restart(db: sqlite3.Connection) -> None:
            ((newest,),) = db.execute("SELECT max(number) FROM feed WHERE number < 1 << 40")
            db.execute("DELETE FROM feed")
            db.executemany(schema.insertion("feed"), checking.new_feed(db.execute, newest or 0))

        self._write(restart)

    def backup(self, path: str) -> None:
        copying.backup(self.connections, path)

    def dump(self) -> Iterator[Batch]:
        return copying.dump(self.connections)

    def last_commit(self) -> object:
        # Each connection has its own count of the commits that it has seen.
        return self.connections.use(lambda db: (db, db.execute("PRAGMA data_version").fetchall()))

    def migrated_copy(self) -> Backend | None:
        source = self.connections

        def fill(db: sqlite3.Connection) -> None:
            if source.file and opening.page_faults(source):
                with copying.scratch_folder() as folder:
                    copying.copy_pages(source.file, folder / "old.db")
                    damaged.read_into(folder / "old.db", db)
                return
            source.use(lambda file: file.backup(db))
            with db:
                db.execute("BEGIN")
                migration.migrate(db, opening.format_of(source, db))

        self.is_current = opening.prepare(source, create=False, readonly=True)
        return None if self.is_current else PrivateCopy(self.location, fill)


class PrivateCopy(SQLiteBackend):
    """A read-only store that lasts until it is closed. `fill` gets its empty database."""

    def __init__(self, location: str, fill: Work[None]) -> None:
        self.connections = Connections(PRIVATE)
        self.location = self.connections.location = location
        self.readonly, self.is_current = True, False
        self._read, self._write = self.connections.read, self.connections.write
        self.connections.use(fill)
