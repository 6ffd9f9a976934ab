"""The `Backend` protocol on one SQLite file."""

import os
import sqlite3
import stat
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from ludolog.errors import Conflict, CorruptLog, LudologError, StorageError, quote
from ludolog.files import replacing
from ludolog.storage.backend import GameFilter, Write
from ludolog.storage.rows import (
    DELETE,
    NAME,
    ROOT,
    Entry,
    FeedRow,
    HeadRow,
    ResultRow,
    SnapshotRow,
    Tail,
)
from ludolog.storage.searching import games_query
from ludolog.storage.sqlite import migration, opening, schema, writing
from ludolog.storage.sqlite.connections import Connections

_POLL_SECONDS = 0.02
_EVERY_GAME = GameFilter()


class SQLiteBackend:
    def __init__(
        self, path: str, *, create: bool, readonly: bool, synchronous: str, timeout: float
    ) -> None:
        create = create and not readonly
        self.connections = Connections(
            path, create=create, synchronous=synchronous, timeout=timeout
        )
        self.location = self.connections.location
        self.version = sqlite3.sqlite_version
        self._read = self.connections.read
        try:
            self._aside = opening.prepare(self.connections, create=create, readonly=readonly)
        except BaseException:
            self.connections.close()
            raise
        self.readonly = readonly or bool(self._aside)

    def close(self) -> None:
        erased = False
        with suppress(LudologError):
            erased = not self.readonly and self._is_pending(schema.SCRUB)
        self.connections.close()
        if erased and self.connections.file is not None:
            self.connections.if_alone(opening.scrub)

    def _is_pending(self, task: str) -> bool:
        return bool(self._read("SELECT 1 FROM pending WHERE task = ?", (task,)))

    def _check_writable(self) -> None:
        if self.readonly:
            raise StorageError(f"{self.location} is open read-only.", code="read-only")

    # Writing

    def new_ids(self, count: int) -> Sequence[int]:
        ((newest,),) = self._read("SELECT max(game) FROM events WHERE game < 1 << 62")
        return range(int(newest or 0) + 1, int(newest or 0) + 1 + count)

    def append(self, writes: Sequence[Write]) -> bool:
        self._check_writable()
        return self.connections.write(lambda db: writing.append(db, writes))

    def save_caches(self, write: Write) -> bool:
        if not self.readonly:
            return self.append([write])
        self.connections.use(lambda db: writing.save_caches(db, write, self._aside))
        return True

    # The log

    def tail(self, game: int) -> Tail | None:
        found = self._read(writing.TAIL, (game,))
        return Tail._make(found[0]) if found else None

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        sql = "SELECT * FROM events WHERE game = ? AND id BETWEEN ? AND ? ORDER BY id"
        return self._read(sql, (game, first, last))

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        # Other branches have an index. Main's head says how far it is known to be right.
        narrowed = (
            "id > max(?3, coalesce((SELECT tail FROM heads WHERE game = ?1 AND branch = 1 "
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

    def keyed(self, key: str) -> Sequence[tuple[int, int]]:
        return self._read("SELECT game, id FROM events WHERE key = ?", (key,))

    # Metadata

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        keys = [] if key is None else [key]
        sql = f"SELECT * FROM metadata WHERE game = ? AND kind IN ({', '.join('?' * len(kinds))})"
        found = self._read(sql + " AND key = ?" * len(keys), (game, *kinds, *keys))
        return list(map(Entry._make, found))

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        games = [] if game is None else [game]
        sql = "SELECT * FROM metadata INDEXED BY metadata_by_lookup WHERE kind = ? AND lookup = ?"
        found = self._read(sql + " AND game = ?" * len(games), (kind, lookup, *games))
        return list(map(Entry._make, found))

    def recent_names(self, limit: int) -> list[str]:
        sql = "SELECT value FROM metadata WHERE kind = ? ORDER BY game DESC LIMIT ?"
        return [str(name) for (name,) in self._read(sql, (NAME, limit))]

    # Caches

    def heads(self, game: int, branch: int | None = None) -> list[HeadRow]:
        branches = [] if branch is None else [branch]
        sql = f"SELECT {', '.join(HeadRow._fields)} FROM heads WHERE game = ?"
        found = self._read(sql + " AND branch = ?" * len(branches), (game, *branches))
        return list(map(HeadRow._make, found))

    def snapshots(
        self, game: int, code: bytes, first: int, last: int, limit: int
    ) -> list[SnapshotRow]:
        sql = (
            "SELECT * FROM snapshots WHERE game = ? AND event BETWEEN ? AND ? AND code = ? "
            "ORDER BY event DESC LIMIT ?"
        )
        return list(map(SnapshotRow._make, self._read(sql, (game, first, last, code, limit))))

    def results(self, game: int | None = None) -> list[ResultRow]:
        games = [] if game is None else [game]
        found = self._read("SELECT * FROM results" + " WHERE game_id = ?" * len(games), games)
        return list(map(ResultRow._make, found))

    def games(
        self, only: GameFilter, after: int, limit: int, *, falling: bool = False
    ) -> list[int]:
        if only != _EVERY_GAME:
            return [game for (game,) in self._read(*games_query(only, after, limit, falling))]
        # From the log itself, so that a game shows even if all else of it is lost.
        order = "game < ? ORDER BY game DESC, id DESC" if falling else "game > ? ORDER BY game, id"
        sql = f"SELECT game, kind FROM events WHERE {order} LIMIT 1"
        games: list[int] = []
        while len(games) < limit and (found := self._read(sql, (after,))):
            game, kind = found[0]
            if type(game) is not int or (game >= after if falling else game <= after):
                break
            after = game
            if kind != DELETE:
                games.append(game)
        return games

    def needs_rebuild(self) -> bool:
        return self._is_pending(schema.REBUILD)

    def rebuilt(self) -> None:
        sql = f"DELETE FROM pending WHERE task = '{schema.REBUILD}'"
        if "pending" in self._aside:
            self._read(sql)
        elif not self.readonly:
            self.connections.write(lambda db: db.execute(sql))

    # The feed

    def feed(self, first: int, limit: int) -> list[tuple[int, FeedRow]]:
        return self._feed("WHERE number >= ? ORDER BY number LIMIT ?", first, limit)

    def feed_end(self) -> tuple[int, FeedRow] | None:
        return next(iter(self._feed("ORDER BY number DESC LIMIT 1")), None)

    def _feed(self, clauses: str, *values: int) -> list[tuple[int, FeedRow]]:
        def read(db: sqlite3.Connection) -> list[Any]:
            # A read-only file of format 1 gets its feed only if someone asks for it.
            if "feed" in self._aside and not db.execute("SELECT 1 FROM feed LIMIT 1").fetchall():
                migration.fill_feed(db)
            return db.execute(f"SELECT * FROM feed {clauses}", values).fetchall()

        return [(row[0], FeedRow._make(row[1:])) for row in self.connections.use(read)]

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

        self._check_writable()
        return self.connections.write(take)

    # Care

    def count_rows(self) -> int:
        return int(self._read("SELECT count(*) FROM events")[0][0])

    def check(self, *, repair: bool) -> list[tuple[str, str]]:
        try:
            faults = [text for (text,) in self._read("PRAGMA integrity_check(5)") if text != "ok"]
        except CorruptLog as error:
            faults = [error.message]
        found = [("corrupt-file", str(fault)) for fault in faults]
        present = self.connections.use(migration.table_names)
        if missing := ", ".join(name for name in schema.TRIGGERS if name not in present):
            message = f"The log is no longer guarded: these triggers are gone: {missing}."
            found.append(("unguarded", message))
        strays = "FROM results WHERE NOT EXISTS (SELECT 1 FROM events WHERE game = game_id)"
        if self._read(f"SELECT 1 {strays} LIMIT 1"):
            found.append(("bad-cache", "The results table has games that the log does not."))
            if repair:
                self._check_writable()
                self.connections.write(lambda db: db.execute(f"DELETE {strays}"))
        return found

    def backup(self, path: str) -> None:
        shown, file = quote(path, limit=300), self.connections.file
        try:
            if os.path.lexists(path):
                raise Conflict(f"{shown} already exists. Choose a new name.", code="file-exists")
            mode = None if file is None else stat.S_IMODE(file.stat().st_mode)
            with replacing(path, mode=mode) as draft:
                self._read("VACUUM main INTO ?", (str(draft),))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or "the name is not valid"
            raise StorageError(f"Cannot write {shown}: {reason}.", code="cannot-open") from error
