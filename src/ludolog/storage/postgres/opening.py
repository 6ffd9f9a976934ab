"""Making a schema ready for use: a new store is made, and an older one is migrated."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from ludolog.errors import NotFound, StorageError
from ludolog.storage import format_2
from ludolog.storage.backend import FORMAT, UPGRADED, check_format
from ludolog.storage.postgres import schema
from ludolog.storage.postgres.connections import SETTING_UP, Connection, Connections

_OLDEST_SERVER = 15_00_00
_BATCH = 2000

# A running release 2 gets the function's error. Its reads look at `heads`. Its writes begin with a
# row of `games` that has no `format`, so even one that is waiting for our lock is stopped.
_FROM_FORMAT_2 = f"""
ALTER TABLE ludolog.games ADD format integer NOT NULL DEFAULT 2;
CREATE FUNCTION ludolog.refuse_release_2() RETURNS integer LANGUAGE plpgsql
    AS $$ BEGIN RAISE '{UPGRADED}'; END $$;
ALTER TABLE ludolog.games ALTER format SET DEFAULT ludolog.refuse_release_2();
ALTER TABLE IF EXISTS ludolog.heads RENAME TO branch_heads;
CREATE VIEW ludolog.heads AS SELECT ludolog.refuse_release_2() AS game, 1 AS branch;
UPDATE ludolog.store SET format = {FORMAT};
{schema.APPEND}"""
# For each table: the change to it, the query of its old rows, and what makes new rows of them.
_CONVERSIONS: dict[str, tuple[str, str, Callable[[Iterator[Any]], Iterator[Any]]]] = {
    "branch_heads": (
        f"""ALTER TABLE ludolog.branch_heads RENAME dealing TO dealer;
        ALTER TABLE ludolog.branch_heads ADD deadline bigint, ADD witness bytea;
        {schema.DEADLINES}""",
        f"SELECT {format_2.HEADS.replace('dealing', 'dealer')} FROM ludolog.branch_heads",
        partial(map, format_2.head),
    ),
    "results": (
        """ALTER TABLE ludolog.results ADD player_id text, ADD forfeited bigint,
        ADD place bigint, ALTER player_id SET STATISTICS 0""",
        f"SELECT {format_2.RESULTS} FROM ludolog.results {format_2.BY_SEAT}",
        format_2.results,
    ),
}


def prepare(connections: Connections, db: Connection, *, create: bool, readonly: bool) -> None:
    """Check that the schema is a store, and make what it lacks."""
    if _inspect(connections, db, create) == (FORMAT, []):
        return
    if readonly:
        message = "is of an older format, or has lost its caches. Open it once for writing."
        raise StorageError(f"{connections.location} {message}", code="read-only")
    with db.transaction():
        db.execute("SELECT pg_advisory_xact_lock($1, $2)", (connections.lock, SETTING_UP))
        version, missing = _inspect(connections, db, create)  # another may have come first
        if version == 2:
            _from_format_2(connections, db, missing)
        if missing:
            _make(connections, db, missing)


def _inspect(connections: Connections, db: Connection, create: bool) -> tuple[int, list[str]]:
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
    if present and not {*missing} <= {*schema.CACHES}:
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
        statements += [schema.FILL_PLAYING] if "playing" in missing else []
    db.execute(connections.own(";".join(statements)))


def _from_format_2(connections: Connections, db: Connection, missing: list[str]) -> None:
    """Tables are altered and not replaced, so that grants and views on them stay."""
    own = connections.own
    db.execute(own(_FROM_FORMAT_2))
    named = "SELECT game FROM ludolog.metadata WHERE kind = 'name'"
    for games in connections.batches(db, named):
        connections.copy(db, "metadata", (format_2.mark(*game) for game in games))
    for table, (change, query, convert) in _CONVERSIONS.items():
        if table not in missing:
            db.execute(own(change))
            new = convert(chain.from_iterable(connections.batches(db, query)))
            rows = list(islice(new, _BATCH))
            db.execute(own(f"DELETE FROM ludolog.{table}"))  # the cursor still sees the old rows
            while rows:
                connections.copy(db, table, rows)
                rows = list(islice(new, _BATCH))
