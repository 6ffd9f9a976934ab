"""Making a file ready for use: its format is checked, migrated, or read as it is."""

import sqlite3
from contextlib import suppress

from ludolog.errors import CorruptLog, NotFound, StorageError
from ludolog.storage.backend import FORMAT, check_format
from ludolog.storage.sqlite import checking, migration, schema
from ludolog.storage.sqlite.connections import OF_THE_DISK, Connection, Connections, error_number


def prepare(connections: Connections, *, create: bool, readonly: bool) -> set[str]:
    """Gives the names of the tables that stand aside, in `temp`, since the file is read-only."""

    def look(db: Connection) -> tuple[int, set[str]]:
        with db:
            db.execute("BEGIN")
            version = _format(connections, db, create)
            if version and not connections.damage:
                connections.damage = checking.schema_fault(db, version)
            if connections.damage:
                return version, set()
            return version, {*schema.CACHES, *schema.INDEXES} - migration.table_names(db)

    def upgrade(db: Connection) -> None:
        version = _format(connections, db, create)  # another process may have come first
        if version < FORMAT:
            migration.migrate(db, version)
        _make_caches(db, "main")
        migration.add_indexes(db)

    version, missing = connections.use(look)
    if version == FORMAT and not missing:
        return set()
    try:
        if not readonly:
            if version == 1 and checking.structure_faults(connections):
                _migrate_damaged(connections)
            connections.write(upgrade)
            if version == 1:
                with suppress(StorageError):  # then it is left for the last program to close
                    connections.use(scrub, writing=True)
            return set()
    except (CorruptLog, StorageError) as error:
        if not version or error.code not in (*OF_THE_DISK, "corrupt-log"):
            raise
    if version == FORMAT and missing.isdisjoint(schema.CACHES):
        return set()
    aside = _TablesAside(connections)
    connections.close_idle(keep=1)
    connections.prepare = aside.refresh
    try:
        connections.read("SELECT 1")
    except CorruptLog:  # it still opens, so that `verify` can report on it
        connections.prepare, connections.damage = None, connections.damage or "it cannot be read"
    return aside.names


def _migrate_damaged(connections: Connections) -> None:
    """SQLite could neither index nor drop a table with a damaged page."""
    import logging

    from ludolog.storage.sqlite import rewriting

    if kept := rewriting.rewrite(connections, lambda reading: reading.is_format_1):
        message = "%s had damaged pages when it was upgraded. The old file is kept as %r."
        logging.getLogger("ludolog").warning(message, connections.location, str(kept))
    elif connections.read("PRAGMA user_version") == [(FORMAT,)]:
        connections.damage = None  # another process came first


def scrub(db: sqlite3.Connection) -> None:
    """Write pages anew if erased text may linger in them.

    SQLite zeroes what it deletes, but not the old copies that it leaves when it splits a page.
    """
    tasks = {task for (task,) in db.execute("SELECT task FROM pending").fetchall()}
    version = db.execute("PRAGMA data_version").fetchall()
    if schema.SCRUB in tasks:
        db.execute("VACUUM")
    elif schema.SCRUB_TEXTS not in tasks:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        if schema.SCRUB not in tasks:  # these tables are a small part of the file
            for table in schema.TEXTS:
                db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
                db.execute(f"DELETE FROM {table}")
                db.execute(f"INSERT INTO {table} SELECT * FROM kept")
                db.execute("DROP TABLE kept")
        if db.execute("PRAGMA data_version").fetchall() == version:  # nobody erased since
            db.execute("DELETE FROM pending WHERE task != ?", (schema.REBUILD,))


def _format(connections: Connections, db: sqlite3.Connection, create: bool) -> int:
    ((application,),) = db.execute("PRAGMA application_id")
    ((version,),) = db.execute("PRAGMA user_version")
    if (application, version) == (0, 0) and not migration.table_names(db):
        if not create:
            raise NotFound(f"{connections.location} holds no games.", code="no-such-file")
    elif application != schema.APPLICATION_ID or version < 1:
        raise connections.failure(sqlite3.SQLITE_NOTADB)
    check_format(connections.location, version)
    return int(version)


def _make_caches(db: sqlite3.Connection, place: str) -> None:
    present = migration.table_names(db)
    if missing := [name for name in schema.CACHES if name not in present]:
        migration.create_tables(db, missing if place == "main" else [*missing, "pending"], place)
        if "playing" in missing or ("heads" in missing and place == "main"):
            db.execute("DELETE FROM playing")
            db.execute(schema.FILL_PLAYING)
        db.execute("INSERT OR IGNORE INTO pending VALUES (?)", (schema.REBUILD,))


class _TablesAside:
    """What a read-only file lacks. It is made again whenever another program writes the file."""

    def __init__(self, connections: Connections) -> None:
        self.names: set[str] = set()
        self._connections = connections

    def refresh(self, db: Connection) -> None:
        if (version := db.execute("PRAGMA data_version").fetchall()) == db.prepared:
            return
        db.prepared = None
        try:
            with db:
                db.execute("BEGIN")
                self._make(db)
        except sqlite3.DatabaseError as error:
            if error_number(error) != sqlite3.SQLITE_CORRUPT:
                raise
            self._make(db)  # outside a transaction, a damaged page holds up only its own games
        self.names.clear()
        self.names.update(migration.table_names(db, "temp"))
        db.prepared = version

    def _make(self, db: Connection) -> None:
        for name in migration.table_names(db, "temp") & {*schema.TABLES}:
            db.execute(f"DROP TABLE temp.{name}")
        if _format(self._connections, db, create=False) == 1:
            migration.from_format_1(db, "temp")
        else:
            _make_caches(db, "temp")
