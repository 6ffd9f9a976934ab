"""Checking a file as a whole: its schema, its trees, and the tables that span all games."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import groupby, pairwise
from typing import Any

from ludolog.errors import CorruptLog, StorageError
from ludolog.storage.backend import FORMAT, UNREADABLE
from ludolog.storage.rows import KINDS_OF_ENTRY, Entry, intact
from ludolog.storage.sqlite import feed, migration, schema
from ludolog.storage.sqlite.connections import Connections

_KEYS = {"events": "game, id", "metadata": "game, kind, key"}
_TYPE_ORDER = {type(None): 0, int: 1, float: 1, str: 2, bytes: 3}
_STRAY_RESULTS = "FROM results WHERE NOT EXISTS (SELECT 1 FROM events WHERE game = game_id)"


def schema_fault(db: sqlite3.Connection, version: int) -> str | None:
    """What is wrong with the schema, if anything. Caches, indexes and triggers may be missing."""
    found = db.execute("SELECT name, sql, rootpage FROM main.sqlite_master").fetchall()
    said = {name: str(sql).split() for name, sql, _ in found}
    needed = {"events"} if version == 1 else schema.TABLES.keys() - schema.CACHES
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


def structure_faults(connections: Connections) -> list[str]:
    """Damage that SQLite itself would trip over."""

    def faults(db: sqlite3.Connection) -> list[str]:
        found = [str(text) for (text,) in db.execute("PRAGMA main.integrity_check(5)").fetchall()]
        if found != ["ok"]:
            return [" ".join(line.split()) for line in found]
        # Older versions of SQLite do not check this.
        for table in sorted(_KEYS.keys() & schema.names(db)):
            with closing(
                db.execute(f"SELECT {_KEYS[table]} FROM main.{table} NOT INDEXED")
            ) as keys:
                if not _is_rising(keys):
                    return [f"the rows of '{table}' are out of order"]
        return []

    return [connections.damage] if connections.damage else _or_error(connections, faults)


def _is_rising(keys: Iterable[tuple[Any, ...]]) -> bool:
    def ranked(key: tuple[Any, ...]) -> list[tuple[int, Any]]:
        return [(_TYPE_ORDER[type(value)], value) for value in key]

    for one, other in pairwise(keys):
        try:
            if one >= other:
                return False
        except TypeError:
            if ranked(one) >= ranked(other):
                return False
    return True


def _or_error(
    connections: Connections, work: Callable[[sqlite3.Connection], list[str]]
) -> list[str]:
    try:
        return connections.use(work)
    except (CorruptLog, StorageError) as error:
        if error.code not in UNREADABLE:
            raise
        return [str(error.__cause__ or "it cannot be read")]


def table_faults(db: sqlite3.Connection) -> list[tuple[str, str]]:
    """For a file whose structure is sound."""
    found = []
    with db:
        db.execute("BEGIN")
        if missing := ", ".join(sorted(schema.TRIGGERS.keys() - schema.names(db))):
            message = f"The log is no longer guarded: these triggers are gone: {missing}."
            found.append(("unguarded", message))
        # An entry with a known kind and game is checked with that game.
        kinds = ", ".join(f"'{kind}'" for kind in KINDS_OF_ENTRY)
        strays = db.execute(
            f"""{schema.selection("metadata")} m WHERE kind NOT IN ({kinds})
            OR NOT EXISTS (SELECT 1 FROM events e WHERE e.game = m.game)"""
        ).fetchall()
        if not all(Entry._make(stray).is_intact for stray in strays):
            message = "A name, tag, note or token is damaged. Run 'ludolog salvage OUT.db'."
            found.append(("corrupt-log", message))
        if not is_log_sound(db, "kind = 'delete'"):  # no game's own check comes to these rows
            message = "The row of a deleted game is damaged. Run 'ludolog salvage OUT.db'."
            found.append(("corrupt-log", message))
        if db.execute(f"SELECT 1 {_STRAY_RESULTS} LIMIT 1").fetchall():
            found.append(("bad-cache", "The results table has games that the log does not."))
        both = schema.PLAYING, "SELECT * FROM playing"
        differences = (f"{one} EXCEPT {other} LIMIT 1" for one, other in (both, both[::-1]))
        if any(db.execute(sql).fetchall() for sql in differences):
            found.append(("bad-cache", "The index of unfinished games is wrong."))
        if not feed.is_sound(db):
            found.append(("bad-feed", "The feed does not match the log."))
    return found


def mend_caches(db: sqlite3.Connection) -> None:
    db.execute(f"DELETE {_STRAY_RESULTS}")
    schema.fill_playing(db)


def is_log_sound(db: sqlite3.Connection, only: str = "1") -> bool:
    """Does every row's checksum hold?"""
    with closing(
        db.execute(f"{schema.selection('events')} WHERE {only} ORDER BY game, id")
    ) as rows:
        games = (list(own) for _, own in groupby(rows, key=lambda row: row[0]))
        return all(len(intact(own)) == len(own) for own in games)
