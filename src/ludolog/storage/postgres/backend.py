"""A backend on PostgreSQL."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

import psycopg
from psycopg.errors import DeadlockDetected, UniqueViolation

from ludolog.storage import checking
from ludolog.storage.backend import FORMAT, Backend, Batch, Write, check_writable, in_use
from ludolog.storage.postgres import opening, schema
from ludolog.storage.postgres.address import Address
from ludolog.storage.postgres.connections import IN_USE, Connection, Connections, in_batches
from ludolog.storage.postgres.read_ahead import NEWEST, ReadAhead
from ludolog.storage.queries import FILL_PLAYING, LOWEST_PLY, REWINDS, selection
from ludolog.storage.rows import COLUMNS, DELETE, NAME, NO_TAIL, PLAYER, PLAYER_ID, Entry, FeedRow
from ludolog.storage.sqlite.backend import PrivateCopy
from ludolog.storage.sqlite.copying import fill, new_file, open_draft

_NUMBERED_AT_ONCE = 10_000
_APPEND = f"SELECT ludolog.append_{FORMAT}($1, $2, $3, $4, $5, $6, $7, $8)"
_WHOLE_FEED = f"""(TABLE ludolog.feed UNION ALL
    SELECT arrival + {2**62}, game, revision, to_act, tag FROM ludolog.unnumbered)"""
# These get the numbers that a reader of the feed would have given them at that moment.
_UNNUMBERED = """SELECT
    (SELECT coalesce(max(number), 0) FROM feed) + row_number() OVER (ORDER BY arrival),
    game, revision, to_act, tag FROM ludolog.unnumbered ORDER BY arrival"""
_as_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, default=lambda data: "\\x" + data.hex()
).encode


class PostgresBackend(Backend):
    def __init__(self, address: Address, *, create: bool, readonly: bool, timeout: float) -> None:
        self.connections = connections = Connections(address, timeout)
        self.location, self._read = address.location, connections.read
        prepare = partial(opening.prepare, connections, create=create, readonly=readonly)
        with connections.alone() as db:
            self.version = "PostgreSQL {}.{}".format(*divmod(db.info.server_version, 10_000))
            self.is_current = connections.run(db, prepare)
        self.readonly = readonly or not self.is_current
        connections.is_open = True

    def close(self) -> None:
        self.connections.close()

    # Writing

    def new_ids(self, count: int) -> Sequence[int]:
        check_writable(self)
        sql = "SELECT nextval('ludolog.game_ids') FROM generate_series(1, ?::bigint) ORDER BY 1"
        return [game for (game,) in self._read(sql, (count,))]

    def append(self, writes: Sequence[Write]) -> bool:
        connections = self.connections
        sql = connections.own(_APPEND)

        def stored(db: Connection, write: Write) -> bool:
            values = (*_arguments(write), connections.patience)
            return db.appender.execute(sql, values, prepare=True).fetchone() == (True,)

        def work(db: Connection) -> bool:
            try:
                if len(writes) == 1 and db.is_read_committed:
                    return stored(db, writes[0])
                with connections.transaction(db):
                    if all(stored(db, write) for write in writes):
                        return True
                    raise psycopg.Rollback
            except (UniqueViolation, DeadlockDetected) as error:
                # A rival has taken the name or the key since it was checked.
                if isinstance(error, UniqueViolation) and error.diag.table_name != "games":
                    raise
            return False

        check_writable(self)
        return connections.use(work, repeatable=False)

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        check_writable(self)
        # By the database's clock, since the servers' may differ.
        sql = """INSERT INTO ludolog.leases AS held
            VALUES ($1, $2, clock_timestamp() + make_interval(secs => $3))
            ON CONFLICT (game) DO UPDATE SET owner = excluded.owner, until = excluded.until
            WHERE held.owner = excluded.owner OR held.until <= clock_timestamp()"""
        sql, values = self.connections.own(sql), (game, owner, seconds)
        return self.connections.write(lambda db: db.execute(sql, values).rowcount == 1)

    # Reading

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        found = self._read(NEWEST.format("$1", "$2", "id <= $3"), (game, branch, upto))
        return found[0][0] if found and found[0][0] > after else None

    def read_ahead(self, games: Sequence[int], *, every_branch: bool = False) -> Backend:
        return cast(Backend, ReadAhead(self, self._read, games, every_branch))

    def lowest_undo(self, game: int, branch: int, after: int) -> int | None:
        sql = f"""SELECT {LOWEST_PLY} FROM events
            WHERE {REWINDS} AND game = ? AND branch = ? AND id > ?"""
        lowest: int | None = self._read(sql, (game, branch, after))[0][0]
        return lowest

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        games = [] if game is None else [game]
        sql = f"{selection('metadata')} WHERE kind = ? AND lookup = ?"
        found = self._read(sql + " AND game = ?" * len(games), (kind, lookup, *games))
        return list(map(Entry._make, found))

    def _every_game(self, after: int, limit: int, *, falling: bool) -> list[int]:
        order = "< g.game ORDER BY game DESC, id DESC" if falling else "> g.game ORDER BY game, id"
        sql = f"""WITH RECURSIVE g (game, kind) AS (
            SELECT ?::bigint, 'delete'
            UNION ALL SELECT following.* FROM g, LATERAL (
                SELECT game, kind FROM events WHERE game {order} LIMIT 1
            ) following
        ) SELECT game FROM g WHERE kind <> 'delete' LIMIT ?"""
        return [game for (game,) in self._read(sql, (after, limit))]

    def feed(self, first: int, limit: int) -> list[tuple[int, FeedRow]]:
        sql = f"SELECT ludolog.number_feed(%d); {selection('feed')} WHERE number >= %d ORDER BY 1"
        found = self._numbering(f"{sql} LIMIT %d", max(limit, 1000), first, limit)
        return [(row[0], FeedRow._make(row[1:])) for row in found]

    def feed_end(self) -> tuple[int, FeedRow] | None:
        most = (_NUMBERED_AT_ONCE,)
        while self._numbering("SELECT ludolog.number_feed(%d)", *most) == [most]:
            pass
        return super().feed_end()

    def _numbering(self, sql: str, *numbers: int) -> list[Any]:
        """Run statements that may number the feed, and give the rows of the last."""

        def work(db: Connection) -> list[Any]:
            # Statements that are sent together are one transaction, and one round trip.
            begin = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED"
            if db.info.parameter_status("in_hot_standby") != "on":
                begin += " READ WRITE"
            cursor = db.execute(f"{begin}; {self.connections.own(sql) % numbers}")
            while cursor.nextset():
                pass
            return cursor.fetchall()

        return self.connections.use(work)

    # The store as a whole

    def needs_rebuild(self) -> bool:
        # This first call of an opening store also marks it as in use.
        return bool(self._read("SELECT FROM ludolog.store WHERE rebuild", ())) and not self.readonly

    def rebuilt(self) -> None:
        if not self.readonly:
            self._read("UPDATE ludolog.store SET rebuild = false RETURNING 1", ())

    def _missing_guards(self) -> list[str]:
        sql = """SELECT tgname::text FROM pg_trigger
            WHERE tgrelid = 'ludolog.events'::regclass AND tgenabled IN ('O', 'A')"""
        return sorted({*schema.TRIGGERS} - {name for (name,) in self._read(sql, ())})

    def _check_tables(self) -> list[tuple[str, str]]:
        with self.connections.snapshot() as db:
            return checking.faults(partial(self.connections.scan, db), _WHOLE_FEED)

    def _mend_caches(self) -> None:
        sql = ";".join(("LOCK ludolog.playing IN EXCLUSIVE MODE", *checking.MEND))
        self.connections.write(lambda db: db.execute(self.connections.own(sql)))

    def _restart_feed(self) -> None:
        connections, own = self.connections, self.connections.own

        def restart(db: Connection) -> None:
            db.execute(own("LOCK ludolog.unnumbered, ludolog.feed IN EXCLUSIVE MODE"))
            ((newest,),) = db.execute(own("SELECT coalesce(max(number), 0) FROM feed"))
            db.execute(own("DELETE FROM ludolog.unnumbered; DELETE FROM feed"))
            connections.insert(db, "feed", checking.new_feed(partial(connections.scan, db), newest))

        connections.write(restart)

    def backup(self, path: str) -> None:
        # It holds every hand, and the database's own permissions no longer guard it.
        with new_file(path, 0o600) as draft, open_draft(draft) as db:
            self._copy_into(db)

    def _copy_into(self, db: Any) -> None:
        fill(db, self.dump(), rebuild=not self.is_current or self.needs_rebuild())

    def dump(self) -> Iterator[Batch]:
        with self.connections.snapshot() as db:
            for table, rows in self._tables(db):
                yield from ((table, batch) for batch in in_batches(rows))

    def _tables(self, db: Connection) -> Iterator[tuple[str, Iterable[Any]]]:
        """In the current format, whichever the store has."""
        connections = self.connections
        version, missing = connections.run(db, partial(opening.inspect, connections))
        left_out = [*missing, "branch_heads", "results"] if version == 2 else missing
        for table in (table for table in COLUMNS if table not in left_out):
            yield table, connections.scan(db, f"{selection(table)} ORDER BY 1, 2")
        yield "feed", connections.scan(db, _UNNUMBERED)
        if version == 2:
            yield from opening.new_in_format_3(connections, db, "heads", missing)

    def load(self, dump: Iterable[Batch], first: Callable[[], object] = tuple) -> None:
        """Replace all that the store holds with any backend's dump, in one transaction.

        `first` is called once nobody else can write, and may still read the old games.
        """
        connections, own = self.connections, self.connections.own

        def replace(db: Connection) -> None:
            deadline = time.monotonic() + 1  # for the server to see our own connections close
            unused = f"SELECT pg_try_advisory_xact_lock({connections.lock}, {IN_USE})"
            while db.execute(unused).fetchone() != (True,):
                if time.monotonic() > deadline:
                    raise in_use(connections.location)
                time.sleep(0.02)
            with connections.transaction(db, patient=True):
                db.execute(own("LOCK ludolog.games IN EXCLUSIVE MODE"))  # every writer needs it
                first()
                db.execute(own(schema.EMPTY))
                for table, rows in dump:
                    connections.insert(db, table, rows)
                ((newest,),) = db.execute(own("SELECT coalesce(max(game), 0) FROM events"))
                db.execute(own(f"ALTER SEQUENCE ludolog.game_ids RESTART {newest + 1}"))
                db.execute(own(f"{FILL_PLAYING}; ANALYZE {schema.FILLED}"))

        check_writable(self)
        connections.drop_pool()
        with connections.alone() as db:
            connections.run(db, replace, repeatable=False)

    def last_commit(self) -> object:
        sql = "SELECT max(number), (SELECT count(*) FROM ludolog.unnumbered) FROM feed"
        self.feed_end()  # which numbers what it can, so that the copy's cursors are the store's
        return self._read(sql, ()), self._inspect()

    def _inspect(self) -> tuple[int, list[str]]:
        return self.connections.use(partial(opening.inspect, self.connections))

    def migrated_copy(self) -> Backend | None:
        self.is_current = self._inspect() == (FORMAT, [])
        return None if self.is_current else PrivateCopy(self.location, self._copy_into)


def _arguments(write: Write) -> tuple[object, ...]:
    """For the function in `schema.APPEND`. The last has what an ordinary move does not."""
    name = write.metadata.get((NAME, ""))
    more = {
        "name": name and name.lookup,
        "key": write.tail == NO_TAIL and write.rows and write.rows[0].key,
        "deleted": bool(write.rows) and write.rows[-1].kind == DELETE,
        "unless_opened": write.unless_opened,
        "seats": any(kind in (PLAYER, PLAYER_ID) for kind, _ in write.metadata),
        "metadata": [
            {"kind": kind, "key": key} if entry is None else entry._asdict()
            for (kind, key), entry in write.metadata.items()
        ],
        "headless": [branch for branch, head in write.heads.items() if head is None],
        "branches": list(write.results),
        "results": [row._asdict() for rows in write.results.values() for row in rows],
        "only_code": write.only_code,
        "snapshots": _objects(write.snapshots),
    }
    more = {name: value for name, value in more.items() if value}
    heads = filter(None, write.heads.values())
    tables = (_as_json(_objects(rows)) for rows in (write.rows, write.feed, heads))
    return write.game, write.tail.id, write.tail.checksum, *tables, _as_json(more) if more else None


def _objects(rows: Iterable[NamedTuple]) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows]
