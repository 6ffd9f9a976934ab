"""Making a file ready for use: its format is checked, migrated, or read as it is."""

import sqlite3
from contextlib import suppress

from ludolog.errors import NotFound, StorageError
from ludolog.storage.sqlite import migration, schema
from ludolog.storage.sqlite.connections import Connections


def prepare(connections: Connections, *, create: bool, readonly: bool) -> set[str]:
    """Gives the names of the tables that stand aside, in `temp`, since the file is read-only."""

    def upgrade(db: sqlite3.Connection) -> None:
        version = _format(connections, db, create)  # another process may have come first
        if version < schema.FORMAT:
            migration.migrate(db, version)
        _make_caches(db, "main")

    version = connections.use(lambda db: _format(connections, db, create))
    if version == schema.FORMAT and connections.use(migration.table_names) >= {*schema.CACHES}:
        return set()
    try:
        if not readonly:
            connections.write(upgrade)
            if version == 1:
                with suppress(StorageError):  # then it is left for the last program to close
                    connections.use(scrub)
            return set()
    except StorageError as error:
        if error.code != "read-only" or not version:
            raise
    aside = _TablesAside(connections)
    connections.use_one()
    connections.prepare = aside.refresh
    connections.read("SELECT 1")
    return aside.names


def scrub(db: sqlite3.Connection) -> None:
    """Write the file anew, if erased text may linger in its unused bytes."""
    marked = "SELECT 1 FROM pending WHERE task = ?"
    if db.execute(marked, (schema.SCRUB,)).fetchall():
        version = db.execute("PRAGMA data_version").fetchall()
        db.execute("VACUUM")
        with db:
            db.execute("BEGIN IMMEDIATE")
            if db.execute("PRAGMA data_version").fetchall() == version:  # nobody erased since
                db.execute("DELETE FROM pending WHERE task = ?", (schema.SCRUB,))


def _format(connections: Connections, db: sqlite3.Connection, create: bool) -> int:
    ((application, version, tables),) = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM main.sqlite_master) "
        "FROM pragma_application_id, pragma_user_version"
    )
    if (application, version, tables) == (0, 0, 0):
        if not create:
            raise NotFound(f"{connections.location} holds no games.", code="no-such-file")
    elif application != schema.APPLICATION_ID or version < 1:
        raise connections.failure(sqlite3.SQLITE_NOTADB)
    elif version > schema.FORMAT:
        raise StorageError(
            f"{connections.location} is in format {version}, and this ludolog reads up to format "
            f"{schema.FORMAT}. Upgrade ludolog to open it.",
            code="newer-format",
        )
    return int(version)


def _make_caches(db: sqlite3.Connection, place: str) -> None:
    present = migration.table_names(db)
    if missing := [name for name in schema.CACHES if name not in present]:
        migration.create_tables(db, missing if place == "main" else [*missing, "pending"], place)
        if "playing" in missing:
            db.execute(schema.FILL_PLAYING)
        db.execute("INSERT OR IGNORE INTO pending VALUES (?)", (schema.REBUILD,))


class _TablesAside:
    """What a read-only file lacks. It is made again whenever another program writes the file."""

    def __init__(self, connections: Connections) -> None:
        self.names: set[str] = set()
        self._connections = connections
        self._seen: object = None

    def refresh(self, db: sqlite3.Connection) -> None:
        if (version := db.execute("PRAGMA data_version").fetchall()) == self._seen:
            return
        with db:
            db.execute("BEGIN")
            for name in migration.table_names(db, "temp") & {*schema.TABLES}:
                db.execute(f"DROP TABLE temp.{name}")
            if _format(self._connections, db, create=False) == 1:
                migration.from_format_1(db, "temp")
            else:
                _make_caches(db, "temp")
        self.names.clear()
        self.names.update(migration.table_names(db, "temp"))
        self._seen = version
