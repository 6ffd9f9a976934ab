"""The `Backend` protocol on one SQLite file."""

import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ludolog.errors import CorruptLog, LudologError, quote
from ludolog.storage.backend import EVERY_GAME, WAYS_BACK, Batch, GameFilter, Write, check_writable
from ludolog.storage.rows import NAME, ROOT, Entry, FeedRow, HeadRow, ResultRow, SnapshotRow, Tail
from ludolog.storage.searching import LOWEST_PLY, REWINDS, games_query
from ludolog.storage.sqlite import access, checking, feed, finding, opening, schema, writing
from ludolog.storage.sqlite.connections import Connections

_POLL_SECONDS = 0.02
_MOST_SINGLE_READS = 2048
_ROWS = f"{schema.selection('events')} WHERE game = ? AND id BETWEEN ? AND ? ORDER BY id"
_ROW = f"{schema.selection('events')} WHERE game = ? AND id = ?"
_HEADS = f"{schema.selection('branch_heads')} WHERE game = ?"


class SQLiteBackend:
    def __init__(
        self, path: str, *, create: bool, readonly: bool, synchronous: str, timeout: float
    ) -> None:
        create = create and not readonly
        self._file = Connections(
            path, create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
        )
        try:
            self.connections = opening.prepare(self._file, create=create, readonly=readonly)
        except BaseException:
            self._file.close()
            raise
        self._read = self.connections.read
        self._is_copy = self.connections is not self._file
        self.location = self._file.location
        self.readonly = readonly or self._is_copy
        self.version = sqlite3.sqlite_version

    def close(self) -> None:
        file, has_tasks = self._file.file, False
        # A reader that is last to close has to move the `-wal` into the file in any case.
        if file and not (self._is_copy or self._file.damage):
            with suppress(LudologError):
                has_tasks = (not self.readonly or access.has_commits_beside(file)) and bool(
                    self._read("SELECT 1 FROM pending WHERE task != ?", (schema.REBUILD,))
                )
        self.connections.close()
        self._file.close()
        if has_tasks:
            self._file.if_alone(opening.tidy)

    # Writing

    def new_ids(self, count: int) -> Sequence[int]:
        # Two tables are asked, so that damage to one cannot give a game's id away.
        sql = "SELECT max(game) FROM {} WHERE game < 1 << 62"
        found = self._read(f"{sql.format('events')} UNION ALL {sql.format('metadata')}")
        first = max(int(newest or 0) for (newest,) in found) + 1
        return range(first, first + count)

    def append(self, writes: Sequence[Write]) -> bool:
        check_writable(self)
        return self.connections.write(lambda db: writing.append(db, writes))

    def save_caches(self, write: Write) -> bool:
        if self.readonly and not self._is_copy:
            return True
        return self.connections.write(lambda db: writing.append(db, [write]))

    # The log

    def tail(self, game: int) -> Tail | None:
        try:
            found = self._read(writing.TAIL, (game,))
        except CorruptLog:  # the search ends on a damaged page, which may be the next game's
            if not (last := max((h.last for h in self.heads(game) if h.is_intact), default=0)):
                raise
            found = [(last, row[-1], row[3]) for row in self.rows(game, last, last)]
            return Tail._make(found[0]) if found else Tail(last, b"", "")
        return Tail._make(found[0]) if found else None

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        try:
            return self._read(_ROWS, (game, first, last))
        except CorruptLog:  # a damaged page hides only its own rows
            ids = range(first, min(last + 1, first + _MOST_SINGLE_READS))
            return [row for row_id in ids for row in self._cached(_ROW, (game, row_id))]

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        # Other branches have an index. Main's head says how far it is known to be right.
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

    def keyed(self, key: str) -> Sequence[tuple[int, int]]:
        return self._read("SELECT game, id FROM events WHERE key = ?", (key,))

    # Metadata

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        return finding.entries(self._read, game, tuple(kinds), key)

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        return finding.by_lookup(self._read, kind, lookup, game)

    def recent_names(self, limit: int) -> list[str]:
        sql = "SELECT value FROM metadata WHERE kind = ? ORDER BY game DESC LIMIT ?"
        return [str(name) for (name,) in self._read(sql, (NAME, limit))]

    # Caches

    def _cached(self, sql: str, values: Sequence[Any]) -> list[Any]:
        """A cache that cannot be read is as good as empty."""
        try:
            return self._read(sql, values)
        except CorruptLog:
            return []

    def heads(self, game: int, branch: int | None = None) -> list[HeadRow]:
        branches = [] if branch is None else [branch]
        found = self._cached(_HEADS + " AND branch = ?" * len(branches), (game, *branches))
        return list(map(HeadRow._make, found))

    def snapshots(
        self, game: int, code: bytes, first: int, last: int, limit: int
    ) -> list[SnapshotRow]:
        sql = (
            f"{schema.selection('snapshots')} WHERE game = ? AND event BETWEEN ? AND ? "
            "AND code = ? ORDER BY event DESC LIMIT ?"
        )
        return list(map(SnapshotRow._make, self._cached(sql, (game, first, last, code, limit))))

    def results(self, game: int | None = None) -> list[ResultRow]:
        games = [] if game is None else [game]
        found = self._read(schema.selection("results") + " WHERE game_id = ?" * len(games), games)
        return list(map(ResultRow._make, found))

    def games(
        self, only: GameFilter, after: int, limit: int, *, falling: bool = False
    ) -> list[int]:
        if only != EVERY_GAME:
            return [game for (game,) in self._read(*games_query(only, after, limit, falling))]
        return finding.every_game(self._read, after, limit, falling=falling)

    def needs_rebuild(self) -> bool:
        return bool(self._read("SELECT 1 FROM pending WHERE task = ?", (schema.REBUILD,)))

    def rebuilt(self) -> None:
        sql = f"DELETE FROM pending WHERE task = '{schema.REBUILD}'"
        if self._is_copy or not self.readonly:
            self.connections.write(lambda db: db.execute(sql))

    # The feed

    def feed(self, first: int, limit: int) -> list[tuple[int, FeedRow]]:
        return self._feed("WHERE number >= ? ORDER BY number LIMIT ?", first, limit)

    def feed_end(self) -> tuple[int, FeedRow] | None:
        return next(iter(self._feed("ORDER BY number DESC LIMIT 1")), None)

    def _feed(self, clauses: str, *values: int) -> list[tuple[int, FeedRow]]:
        found = self._read(f"{schema.selection('feed')} {clauses}", values)
        return [(row[0], FeedRow._make(row[1:])) for row in found]

    def wait(self, seconds: float) -> None:
        time.sleep(min(seconds, _POLL_SECONDS))

    # Servers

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
        return self.connections.write(take)

    # Care

    def count_rows(self) -> int:
        return int(self._read("SELECT count(*) FROM events")[0][0])

    def check(self, *, repair: bool) -> list[tuple[str, str]]:
        connections, found = self.connections, []
        if repair:
            check_writable(self)
        if faults := checking.structure_faults(self._file):
            if not (repair and (kept := self._rewrite())):
                advice = WAYS_BACK if repair else "Try 'ludolog verify --rebuild'"
                said = self._file.damage or "; ".join(quote(one, limit=200) for one in faults)
                return [("corrupt-file", f"The file is damaged: {said}. {advice}.")]
            message = f"The file had damaged pages, and is written anew. The old one is {kept}."
            found.append(("rebuilt", message))
        for code, message in connections.use(checking.table_faults):
            if repair and code == "bad-cache":
                connections.write(checking.mend_caches)
            # If the log is damaged, it may be the feed that is right.
            elif repair and code == "bad-feed" and connections.use(checking.is_log_sound):
                connections.write(feed.restart)
                code, message = "rebuilt", f"{message} It is made anew, so old cursors are refused."
            found.append((code, message))
        return found

    def _rewrite(self) -> str | None:
        """Gives the old file's new name, quoted, or None if anything but caches would be lost."""
        from ludolog.storage.sqlite import rewriting

        kept = self.connections.file and rewriting.rewrite(
            self.connections, lambda reading: reading.has_all_rows and reading.has_all_metadata
        )
        return quote(str(kept), limit=300) if kept else None

    def backup(self, path: str) -> None:
        from ludolog.storage.sqlite import copying

        copying.backup(self._file, path)

    def dump(self) -> Iterator[Batch]:
        from ludolog.storage.sqlite import copying

        return copying.dump(self.connections)

    def load(self, dump: Iterable[Batch]) -> None:
        from ludolog.storage.sqlite import copying

        check_writable(self)
        self.connections.write(lambda db: copying.load(db, dump))
