"""Making a schema ready for use: a new store is made, and an older one is migrated."""

from collections.abc import Iterable, Iterator
from typing import Any

from psycopg.errors import InsufficientPrivilege, ReadOnlySqlTransaction

from ludolog.errors import NotFound, StorageError
from ludolog.storage import format_2
from ludolog.storage.backend import FORMAT, UPGRADED, check_format
from ludolog.storage.postgres import schema
from ludolog.storage.postgres.connections import SETTING_UP, Connection, Connections
from ludolog.storage.queries import FILL_PLAYING
from ludolog.storage.rows import CACHES

_OLDEST_SERVER = 15_00_00

# A running release 2 gets the function's error. Its reads look at `heads`. Its writes begin with a
# row of `games` that has no `format`, so even one that is waiting for our lock is stopped.
_FROM_FORMAT_2 = f"""
ALTER TABLE ludolog.games ADD format integer NOT NULL DEFAULT 2;
CREATE FUNCTION ludolog.refuse_release_2() RETURNS integer LANGUAGE plpgsql
    AS $$ BEGIN RAISE '{UPGRADED}'; END $$;
ALTER TABLE ludolog.games ALTER format SET DEFAULT ludolog.refuse_release_2();
ALTER TABLE IF EXISTS ludolog.heads RENAME TO branch_heads;
CREATE VIEW ludolog.heads AS SELECT ludolog.refuse_release_2() AS game, 1 AS branch;
ALTER TABLE IF EXISTS ludolog.branch_heads RENAME dealing TO dealer;
ALTER TABLE IF EXISTS ludolog.branch_heads ADD deadline bigint, ADD witness bytea;
ALTER TABLE IF EXISTS ludolog.results ADD player_id text, ADD forfeited bigint, ADD place bigint;
ALTER TABLE IF EXISTS ludolog.results ALTER player_id SET STATISTICS 0;
ALTER TABLE ludolog.store ADD PRIMARY KEY (format), ADD settled bigint NOT NULL DEFAULT 0;
UPDATE ludolog.store SET format = {FORMAT};
{schema.APPEND};
{schema.NUMBER_FEED}"""


def prepare(connections: Connections, db: Connection, *, create: bool, readonly: bool) -> bool:
    """Migrate the store and make what it lacks, if it can be written. Gives `is_current`."""
    version, missing = inspect(connections, db, create)
    if readonly or (version == FORMAT and not missing):
        return version == FORMAT and not missing
    try:
        with connections.transaction(db, patient=True):
            db.execute("SELECT pg_advisory_xact_lock($1, $2)", (connections.lock, SETTING_UP))
            version, missing = inspect(connections, db, create)  # another may have come first
            if version == 2:
                _migrate(connections, db, missing)
            if missing:
                _make(connections, db, missing)
    except (InsufficientPrivilege, ReadOnlySqlTransaction):
        if "events" in missing:
            raise
        return False
    return True


def inspect(
    connections: Connections, db: Connection, create: bool = False
) -> tuple[int, list[str]]:
    """The store's format, and the tables that it lacks."""
    location, version = connections.location, FORMAT
    if db.info.server_version < _OLDEST_SERVER:
        raise StorageError(f"{location} must be on PostgreSQL 15 or later.", code="cannot-open")
    if db.info.parameter_status("server_encoding") != "UTF8":
        raise StorageError(f"{location} must have the encoding UTF8.", code="cannot-open")
    found = db.execute(
        "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
        "WHERE nspname = $1",
        (connections.schema,),
    )
    present = {name for (name,) in found}
    if not present and not create:
        raise NotFound(f"{location} holds no games.", code="no-such-file")
    if present >= {"store", "events"}:
        ((stated,),) = db.execute(connections.own("SELECT max(format) FROM ludolog.store"))
        check_format(location, version := stated or FORMAT)
    if version == 2 and "heads" in present:
        present.add("branch_heads")
    missing = [name for name in schema.TABLES if name not in present]
    if present and not {*missing} <= {*CACHES}:
        message = f"{location} is not a ludolog database. Name another schema with ?schema=NAME."
        raise StorageError(message, code="not-a-store")
    return version, missing


def _make(connections: Connections, db: Connection, missing: list[str]) -> None:
    statements = [schema.TABLES[name] for name in missing]
    if "events" in missing:
        statements += [schema.GUARDS, schema.APPEND, schema.NUMBER_FEED]
        # A user who has been given the schema may have no right to make one.
        exists = "SELECT FROM pg_namespace WHERE nspname = $1"
        if not db.execute(exists, (connections.schema,)).rowcount:
            statements.insert(0, f'CREATE SCHEMA "{connections.schema}"')
    else:
        statements += ["UPDATE ludolog.store SET rebuild = true"]
        statements += [FILL_PLAYING] if "playing" in missing else []
    db.execute(connections.own(";".join(statements)))


def _migrate(connections: Connections, db: Connection, missing: list[str]) -> None:
    """Tables are altered and not replaced, so that grants and views on them stay."""
    db.execute(connections.own(_FROM_FORMAT_2))
    for table, rows in new_in_format_3(connections, db, "branch_heads", missing):
        if table != "metadata":  # the scan that gives `rows` still sees the old ones
            db.execute(connections.own(f"DELETE FROM {table}"))
        connections.insert(db, table, rows)
    if "branch_heads" not in missing:
        db.execute(connections.own(schema.DEADLINES))


def new_in_format_3(
    connections: Connections, db: Connection, heads: str, missing: list[str]
) -> Iterator[tuple[str, Iterable[Any]]]:
    """The entries that a store of format 2 gains, and its heads and results as they become."""
    games = connections.scan(db, "SELECT game FROM metadata WHERE kind = 'name'")
    yield "metadata", (format_2.mark(game) for (game,) in games)
    if "branch_heads" not in missing:
        old = connections.scan(db, f"SELECT * FROM ludolog.{heads}")
        yield "branch_heads", (format_2.head(row[:7]) for row in old)
    if "results" not in missing:
        old = connections.scan(db, f"SELECT {format_2.RESULTS} FROM results {format_2.BY_SEAT}")
        yield "results", format_2.results(old)
