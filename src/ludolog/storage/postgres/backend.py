"""The `Backend` protocol on PostgreSQL."""

import re
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from ludolog.storage.backend import EVERY_GAME, Batch, GameFilter, Write, check_writable
from ludolog.storage.postgres import checking, copying, opening, schema, writing
from ludolog.storage.postgres.address import Address
from ludolog.storage.postgres.connections import Connections
from ludolog.storage.rows import Entry, FeedRow, HeadRow, ResultRow, SnapshotRow, Tail
from ludolog.storage.searching import LOWEST_PLY, REWINDS, games_query

# NOTIFY would make every commit take a lock on the whole cluster, and some poolers drop it.
_POLL_SECONDS = 0.02
_NUMBERED_AT_ONCE = 10_000


class PostgresBackend:
    def __init__(self, address: Address, *, create: bool, readonly: bool, timeout: float) -> None:
        self.connections = connections = Connections(address, timeout)
        self.location = address.location
        self.readonly = readonly
        self._read = connections.read
        create = create and not readonly
        with connections.alone() as db:
            self.version = "PostgreSQL {}.{}".format(*divmod(db.info.server_version, 10_000))
            connections.run(
                db, lambda db: opening.prepare(connections, db, create=create, readonly=readonly)
            )
        connections.is_open = True

    def close(self) -> None:
        self.connections.close()

    # Writing

    def new_ids(self, count: int) -> Sequence[int]:
        check_writable(self)
        sql = "SELECT nextval('ludolog.game_ids') FROM generate_series(1, $1::bigint) ORDER BY 1"
        return [game for (game,) in self._read(sql, count)]

    def append(self, writes: Sequence[Write]) -> bool:
        check_writable(self)
        return writing.append(self.connections, writes)

    def save_caches(self, write: Write) -> bool:
        return self.readonly or self.append([write])

    # The log

    def tail(self, game: int) -> Tail | None:
        sql = (
            "SELECT id, checksum, kind FROM ludolog.events WHERE game = $1 ORDER BY id DESC LIMIT 1"
        )
        return next(map(Tail._make, self._read(sql, game)), None)

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        sql = "SELECT * FROM ludolog.events WHERE game = $1 AND id BETWEEN $2 AND $3 ORDER BY id"
        return self._read(sql, game, first, last)

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        # Asked for this way, no other index will do.
        found = self._read(
            "SELECT id FROM ludolog.events WHERE game = $1 AND (branch, id) > ($2, $3) "
            "AND (branch, id) <= ($2, $4) ORDER BY branch DESC, id DESC LIMIT 1",
            *(game, branch, after, upto),
        )
        return found[0][0] if found else None

    def lowest_undo(self, game: int, branch: int, after: int) -> int | None:
        lowest: int | None = self._read(
            f"SELECT {LOWEST_PLY} FROM ludolog.events "
            f"WHERE game = $1 AND branch = $2 AND id > $3 AND {REWINDS}",
            *(game, branch, after),
        )[0][0]
        return lowest

    def keyed(self, key: str) -> Sequence[tuple[int, int]]:
        return self._read("SELECT game, id FROM ludolog.events WHERE key = $1", key)

    # Metadata

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        keys = [] if key is None else [key]
        sql = "SELECT * FROM ludolog.metadata WHERE game = $1 AND kind = ANY ($2)"
        found = self._read(sql + " AND key = $3" * len(keys), game, list(kinds), *keys)
        return list(map(Entry._make, found))

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        games = [] if game is None else [game]
        sql = "SELECT * FROM metadata WHERE kind = ? AND lookup = ?" + " AND game = ?" * len(games)
        return list(map(Entry._make, self._read(_translated(sql), kind, lookup, *games)))

    def recent_names(self, limit: int) -> list[str]:
        sql = "SELECT value FROM ludolog.metadata WHERE kind = 'name' ORDER BY game DESC LIMIT $1"
        return [name for (name,) in self._read(sql, limit)]

    # Caches

    def heads(self, game: int, branch: int | None = None) -> list[HeadRow]:
        branches = [] if branch is None else [branch]
        sql = f"{schema.selection('branch_heads')} WHERE game = $1" + " AND branch = $2" * len(
            branches
        )
        return list(map(HeadRow._make, self._read(sql, game, *branches)))

    def snapshots(
        self, game: int, code: bytes, first: int, last: int, limit: int
    ) -> list[SnapshotRow]:
        sql = (
            "SELECT * FROM ludolog.snapshots WHERE game = $1 AND event BETWEEN $2 AND $3 "
            "AND code = $4 ORDER BY event DESC LIMIT $5"
        )
        return list(map(SnapshotRow._make, self._read(sql, game, first, last, code, limit)))

    def results(self, game: int | None = None) -> list[ResultRow]:
        games = [] if game is None else [game]
        sql = schema.selection("results") + " WHERE game_id = $1" * len(games)
        return list(map(ResultRow._make, self._read(sql, *games)))

    def games(
        self, only: GameFilter, after: int, limit: int, *, falling: bool = False
    ) -> list[int]:
        if only != EVERY_GAME:
            sql, values = games_query(only, after, limit, falling)
            return [game for (game,) in self._read(_translated(sql), *values)]
        # From the log itself, so that a game shows even if all else of it is lost.
        order = "< g.game ORDER BY game DESC, id DESC" if falling else "> g.game ORDER BY game, id"
        sql = f"""WITH RECURSIVE g (game, kind) AS (
            SELECT $1::bigint, 'delete'
            UNION ALL SELECT following.* FROM g, LATERAL (
                SELECT game, kind FROM ludolog.events WHERE game {order} LIMIT 1
            ) following
        ) SELECT game FROM g WHERE kind <> 'delete' LIMIT $2"""
        return [game for (game,) in self._read(sql, after, limit)]

    def needs_rebuild(self) -> bool:
        # This first call of an opening store also marks it as in use.
        return bool(self._read("SELECT FROM ludolog.store WHERE rebuild")) and not self.readonly

    def rebuilt(self) -> None:
        if not self.readonly:
            self._read("UPDATE ludolog.store SET rebuild = false RETURNING 1")

    # The feed

    def feed(self, first: int, limit: int) -> list[tuple[int, FeedRow]]:
        return self._feed("SELECT * FROM ludolog.read_feed($1, $2)", first, limit)

    def feed_end(self) -> tuple[int, FeedRow] | None:
        sql = "SELECT ludolog.number_feed($1)"
        while self._read(sql, _NUMBERED_AT_ONCE) == [(_NUMBERED_AT_ONCE,)]:
            pass
        return next(iter(self._feed("SELECT * FROM ludolog.feed ORDER BY 1 DESC LIMIT 1")), None)

    def _feed(self, sql: str, *values: int) -> list[tuple[int, FeedRow]]:
        return [(row[0], FeedRow._make(row[1:])) for row in self._read(sql, *values)]

    def wait(self, seconds: float) -> None:
        time.sleep(min(seconds, _POLL_SECONDS))

    # Servers

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        check_writable(self)
        # By the database's clock, since the servers' may differ.
        sql = """INSERT INTO ludolog.leases AS held
            VALUES ($1, $2, clock_timestamp() + make_interval(secs => $3))
            ON CONFLICT (game) DO UPDATE SET owner = excluded.owner, until = excluded.until
            WHERE held.owner = excluded.owner OR held.until <= clock_timestamp() RETURNING 1"""
        return bool(self._read(sql, game, owner, seconds))

    # Care

    def count_rows(self) -> int:
        return int(self._read("SELECT count(*) FROM ludolog.events")[0][0])

    def check(self, *, repair: bool) -> list[tuple[str, str]]:
        if repair:
            check_writable(self)
        return checking.check(self.connections, repair=repair)

    def backup(self, path: str) -> None:
        from ludolog.storage.sqlite.copying import write_file

        # It holds every hand, and the database's own permissions no longer guard it.
        write_file(path, self.dump(), mode=0o600)

    def dump(self) -> Iterator[Batch]:
        return copying.dump(self.connections)

    def load(self, dump: Iterable[Batch]) -> None:
        check_writable(self)
        copying.load(self.connections, dump)


def _translated(sql: str) -> str:
    """A query in the SQL that backends share, for our schema and its index of texts."""
    numbers = count(1)
    sql = re.sub(r"\?", lambda _: f"${next(numbers)}", sql.replace("FROM ", "FROM ludolog."))
    # For a short text the planner drops the second test, which would spoil its estimate of rows.
    size = schema.INDEXED
    indexed = rf"left(lookup, {size}) = left(\1, {size}) AND (length(\1) < {size} OR \g<0>)"
    return re.sub(r"lookup = (\$\d+)", indexed, sql)
