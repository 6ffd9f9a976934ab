"""Checking a file and making it ready for use, and tidying it when the last program closes it."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any

from ludolog.errors import CorruptLog, NotFound, StorageError
from ludolog.storage.backend import FORMAT, UNREADABLE, check_format
from ludolog.storage.rows import CACHES
from ludolog.storage.sqlite import damaged, migration, schema
from ludolog.storage.sqlite.connections import OF_THE_DISK, Connections

_KEYS = {"events": "game, id", "metadata": "game, kind, key"}


def prepare(file: Connections, *, create: bool, readonly: bool) -> bool:
    """Migrate the file and make what it lacks, if it can be written. Gives `is_current`."""

    def inspect(db: sqlite3.Connection) -> tuple[int, bool]:
        with db:
            db.execute("BEGIN")
            version = format_of(file, db, create)
            if version and not file.damage:
                file.damage = _schema_fault(db, version)
            return version, bool(file.damage) or schema.names(db) >= {*CACHES, *schema.INDEXES}

    version, lacks_nothing = file.use(inspect)
    if version == FORMAT and lacks_nothing:
        return True
    if readonly:
        return False
    try:
        if 0 < version < FORMAT and page_faults(file):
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


def _schema_fault(db: sqlite3.Connection, version: int) -> str | None:
    """What is wrong with the schema, if anything. Caches, indexes and triggers may be missing."""
    found = db.execute("SELECT name, sql, rootpage FROM sqlite_master").fetchall()
    said = {name: str(sql).split() for name, sql, _ in found}
    needed = {"events"} if version == 1 else schema.TABLES.keys() - CACHES
    for name, definition in schema.DEFINITIONS.items():
        is_checked = name in needed or (version == FORMAT and name in said)
        if is_checked and said.get(name) != definition.split():
            return f"its schema has lost or changed '{name}'"
    for table, columns in migration.OLD_TABLES.get(version, {}).items():
        there = {row[1] for row in db.execute(f"PRAGMA table_info({table})").fetchall()}
        if there and there != set(columns.split(", ")):
            return f"its schema has changed '{table}'"
    roots = [root for _, _, root in found if root]
    return "two of its tables share their pages" if len(set(roots)) < len(roots) else None


def page_faults(connections: Connections) -> list[str]:
    """Damage that SQLite itself would trip over."""

    def faults(db: sqlite3.Connection) -> list[str]:
        found = [str(text) for (text,) in db.execute("PRAGMA integrity_check(5)").fetchall()]
        if found != ["ok"]:
            return [" ".join(line.split()) for line in found]
        # Older versions of SQLite do not check this.
        for table in sorted(_KEYS.keys() & schema.names(db)):
            with closing(db.execute(f"SELECT {_KEYS[table]} FROM {table} NOT INDEXED")) as keys:
                if not _is_rising(keys):
                    return [f"the rows of '{table}' are out of order"]
        return []

    try:
        return [connections.damage] if connections.damage else connections.use(faults)
    except (CorruptLog, StorageError) as error:
        if error.code not in UNREADABLE:
            raise
        return [str(error.__cause__ or "it cannot be read")]


def _is_rising(keys: Iterable[tuple[Any, ...]]) -> bool:
    for one, other in pairwise(keys):
        with suppress(TypeError):  # a key whose type has changed is its own game's damage
            if one >= other:
                return False
    return True


def _migrate_damaged(file: Connections) -> None:
    """SQLite could neither index nor drop a table with a damaged page."""
    import logging

    if kept := damaged.rewrite(file, lambda _: file.read("PRAGMA user_version") != [(FORMAT,)]):
        message = "%s had damaged pages when it was upgraded. The old file is kept as '%s'."
        logging.getLogger("ludolog").warning(message, file.location, kept)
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
