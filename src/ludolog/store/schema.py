"""The tables of a store, and the migrations that lead to them."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"ludo", "big")

#: Tables that hold nothing that the log does not, and may be dropped.
CACHES = {
    "heads": """(
        game INTEGER, branch INTEGER, last INTEGER, seal BLOB, PRIMARY KEY (game, branch)
    ) WITHOUT ROWID""",
    "snapshots": """(
        game INTEGER, event INTEGER, code BLOB, state BLOB, seal BLOB, PRIMARY KEY (game, event)
    )""",
    "results": """(
        game TEXT, branch TEXT, seat INTEGER, player TEXT, score INTEGER, won INTEGER,
        rules TEXT, version INTEGER, players INTEGER, options TEXT, plies INTEGER,
        PRIMARY KEY (game, branch, seat)
    )""",
}


def _format_1(db: "Database") -> None:
    db.execute(
        """CREATE TABLE events (
            game INTEGER NOT NULL, id INTEGER NOT NULL, branch INTEGER NOT NULL,
            kind TEXT NOT NULL, parent INTEGER NOT NULL, jump INTEGER NOT NULL,
            depth INTEGER NOT NULL, ply INTEGER NOT NULL, seat INTEGER, payload BLOB NOT NULL,
            time INTEGER NOT NULL, name TEXT, key TEXT, request BLOB, checksum BLOB NOT NULL,
            PRIMARY KEY (game, id)
        ) WITHOUT ROWID"""
    )
    # None of these is unique: REPLACE would delete the rival row without firing a trigger.
    db.execute("CREATE INDEX games_by_name ON events (name) WHERE id = 1")
    db.execute("CREATE INDEX branches_by_name ON events (game, name) WHERE name IS NOT NULL")
    db.execute("CREATE INDEX commands_by_key ON events (key) WHERE key IS NOT NULL")
    exists = "WHEN EXISTS (SELECT 1 FROM events WHERE game = NEW.game AND id = NEW.id)"
    for action, condition in (("update", ""), ("delete", ""), ("insert", exists)):
        db.execute(
            f"""CREATE TRIGGER guard_{action} BEFORE {action} ON events {condition}
            BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"""
        )
    # The HTTP service's seating, which is no part of a game's history.
    db.table("tokens").create({"hash": bytes, "game": str, "seat": int}, pk="hash")
    db.table("bots").create({"game": str, "seat": int, "bot": str}, pk=("game", "seat"))


#: Step n takes a file from format n to format n + 1. A released step never changes.
MIGRATIONS: list[Callable[["Database"], None]] = [_format_1]
TRIGGERS = ("guard_update", "guard_delete", "guard_insert")


def format_version() -> int:
    return len(MIGRATIONS)


def migrate(db: "Database") -> None:
    """Bring a new or older file to the current format, inside the caller's transaction."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for step in MIGRATIONS[version:]:
        step(db)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {format_version()}")


def cache_statements(names: Collection[str], *, temporary: bool = False) -> list[str]:
    kind = "TEMP TABLE" if temporary else "TABLE"
    return [f"CREATE {kind} IF NOT EXISTS {name} {CACHES[name]}" for name in names]
