"""Checking a file's schema and its pages."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any

from ludolog.errors import CorruptLog, StorageError
from ludolog.storage.backend import FORMAT, UNREADABLE
from ludolog.storage.rows import CACHES
from ludolog.storage.sqlite import migration, schema
from ludolog.storage.sqlite.connections import Connections

_KEYS = {"events": "game, id", "metadata": "game, kind, key"}


def schema_fault(db: sqlite3.Connection, version: int) -> str | None:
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
