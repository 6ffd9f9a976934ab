"""Making a file ready for use, and tidying it when the last program closes it."""

import sqlite3
from contextlib import suppress

from ludolog.errors import CorruptLog, NotFound, StorageError
from ludolog.storage.backend import FORMAT, check_format
from ludolog.storage.rows import CACHES
from ludolog.storage.sqlite import checking, damaged, migration, schema
from ludolog.storage.sqlite.connections import OF_THE_DISK, Connections


def prepare(file: Connections, *, create: bool, readonly: bool) -> bool:
    """Migrate the file and make what it lacks, if it can be written. Gives `is_current`."""

    def inspect(db: sqlite3.Connection) -> tuple[int, bool]:
        with db:
            db.execute("BEGIN")
            version = format_of(file, db, create)
            if version and not file.damage:
                file.damage = checking.schema_fault(db, version)
            return version, bool(file.damage) or schema.names(db) >= {*CACHES, *schema.INDEXES}

    version, lacks_nothing = file.use(inspect)
    if version == FORMAT and lacks_nothing:
        return True
    if readonly:
        return False
    try:
        if 0 < version < FORMAT and checking.page_faults(file):
            _migrate_damaged(file)
        # The format is read again, since another process may have come first.
        file.write(lambda db: migration.migrate(db, format_of(file, db, create)))
    except (CorruptLog, StorageError) as error:
        if not version or error.code not in (*OF_THE_DISK, "corrupt-log"):
            raise
        return False
    if version == 1:
        with suppress(StorageError):  # then it is left for the last program to close
            file.use(_scrub, writing=True)
    return True


def format_of(file: Connections, db: sqlite3.Connection, create: bool = False) -> int:
    ((application,),) = db.execute("PRAGMA application_id")
    ((version,),) = db.execute("PRAGMA user_version")
    if (application, version) == (0, 0) and not schema.names(db):
        if not create:
            raise NotFound(f"{file.location} holds no games.", code="no-such-file")
    elif application != schema.APPLICATION_ID or version < 1:
        raise file.failure(sqlite3.SQLITE_NOTADB)
    check_format(file.location, version)
    return int(version)


def _migrate_damaged(file: Connections) -> None:
    """SQLite could neither index nor drop a table with a damaged page."""
    import logging

    if kept := damaged.rewrite(file, lambda _: file.read("PRAGMA user_version") != [(FORMAT,)]):
        message = "%s had damaged pages when it was upgraded. The old file is kept as %r."
        logging.getLogger("ludolog").warning(message, file.location, str(kept))
    file.damage = None


def _scrub(db: sqlite3.Connection) -> None:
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
            db.execute(
                "DELETE FROM pending WHERE task IN (?, ?)", (schema.SCRUB, schema.SCRUB_TEXTS)
            )


def tidy(db: sqlite3.Connection) -> None:
    """Do what was left for a time when no other program has the file open."""
    migration.forget_old(db)
    _scrub(db)
