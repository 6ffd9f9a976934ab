"""The tables of a store. `migration` leads to them."""

from collections.abc import Mapping
from sqlite3 import Connection

from ludolog.storage.queries import FILL_PLAYING, REWINDS
from ludolog.storage.rows import COLUMNS

APPLICATION_ID = int.from_bytes(b"ludo", "big")

#: The entries of metadata that two indexes hold, so that damage to one can hide no name.
NAMES = "kind IN ('name', 'branch')"
# None is unique: REPLACE would delete a rival row without firing a trigger.
INDEXES = {
    "commands_by_key": "ON events (key) WHERE key IS NOT NULL",
    "events_by_branch": "ON events (game, branch, id) WHERE branch > 1",
    # If a page of the log is lost, this says whether it undid what came before it.
    "undos": f"ON events (kind, game, branch, id, ply) WHERE {REWINDS}",
    "metadata_by_lookup": "ON metadata (kind, lookup, game) WHERE lookup IS NOT NULL",
    "names_by_lookup": f"ON metadata (lookup, kind, game) WHERE {NAMES}",
    "playing_by_player": "ON playing (player, game) WHERE branch = 1",
    "heads_by_deadline": "ON branch_heads (deadline) WHERE deadline IS NOT NULL",
}

_REFUSE = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
TRIGGERS = {
    "guard_update": f"BEFORE UPDATE ON events {_REFUSE}",
    # A game's rows may go once its newest row says that it is deleted.
    "guard_delete": f"""BEFORE DELETE ON events WHEN OLD.kind = 'delete' OR 'delete' IS NOT
        (SELECT kind FROM events WHERE game = OLD.game AND id < 1 << 62 ORDER BY id DESC LIMIT 1)
        {_REFUSE}""",
    "guard_insert": f"""BEFORE INSERT ON events
        WHEN EXISTS (SELECT 1 FROM events WHERE game = NEW.game AND id = NEW.id) {_REFUSE}""",
}

TABLES = {
    "events": """(
        game INTEGER NOT NULL, id INTEGER NOT NULL, branch INTEGER NOT NULL,
        kind TEXT NOT NULL, parent INTEGER NOT NULL, jump INTEGER NOT NULL,
        depth INTEGER NOT NULL, ply INTEGER NOT NULL, seat INTEGER, payload BLOB NOT NULL,
        time INTEGER NOT NULL, name TEXT, key TEXT, request BLOB, checksum BLOB NOT NULL,
        PRIMARY KEY (game, id)
    ) WITHOUT ROWID""",
    "metadata": """(
        game INTEGER NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
        lookup TEXT, seal BLOB NOT NULL, PRIMARY KEY (game, kind, key)
    ) WITHOUT ROWID""",
    "feed": """(
        number INTEGER PRIMARY KEY, game INTEGER NOT NULL, revision INTEGER NOT NULL,
        to_act TEXT, tag INTEGER NOT NULL
    )""",
    "leases": "(game INTEGER PRIMARY KEY, owner TEXT NOT NULL, until REAL NOT NULL)",
    # Work that must outlast a crash: the tasks are named below.
    "pending": "(task TEXT PRIMARY KEY) WITHOUT ROWID",
    # `tail` is the game's newest row as of which the head is known to be right.
    "branch_heads": """(
        game INTEGER, branch INTEGER, last INTEGER, dealer INTEGER, to_act TEXT,
        updated INTEGER, deadline INTEGER, witness BLOB, seal BLOB, tail INTEGER,
        PRIMARY KEY (game, branch)
    ) WITHOUT ROWID""",
    # The seats of unfinished branches, so that finished games cost a search nothing.
    "playing": """(
        game INTEGER, branch INTEGER, seat INTEGER, player TEXT, PRIMARY KEY (game, branch, seat)
    ) WITHOUT ROWID""",
    "snapshots": """(
        game INTEGER, event INTEGER, code BLOB, state BLOB, seal BLOB, PRIMARY KEY (game, event)
    )""",
    "results": """(
        game TEXT, branch TEXT, seat INTEGER, player TEXT, score INTEGER, won INTEGER,
        rules TEXT, version INTEGER, players INTEGER, options TEXT, plies INTEGER,
        reason TEXT, ended INTEGER, game_id INTEGER, branch_id INTEGER, player_id TEXT,
        forfeited INTEGER, place INTEGER, seal BLOB, PRIMARY KEY (game_id, branch_id, seat)
    )""",
}
#: These hold erasable text.
TEXTS = ("metadata", "playing", "results")

#: The caches are to be filled.
REBUILD = "rebuild"
#: Erased text may linger: anywhere in the file, or only in the pages of TEXTS.
SCRUB, SCRUB_TEXTS = "scrub", "scrub-texts"
#: What stops programs of an earlier release is to be removed, once none has the file open.
FORGET_OLD = "forget-old"

SET_HEAD = "REPLACE INTO branch_heads VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"

#: What a sound file's own schema says of each of its tables, indexes and triggers.
DEFINITIONS = {
    **{name: f"CREATE TABLE {name} {columns}" for name, columns in TABLES.items()},
    **{name: f"CREATE INDEX {name} {index}" for name, index in INDEXES.items()},
    **{name: f"CREATE TRIGGER {name} {trigger}" for name, trigger in TRIGGERS.items()},
}


def names(db: Connection) -> set[str]:
    """Of the tables, indexes and triggers that a file has."""
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}


def create(db: Connection, wanted: Mapping[str, str]) -> None:
    """Make those of TABLES, INDEXES or TRIGGERS that are missing."""
    for name in sorted(wanted.keys() - names(db)):
        db.execute(DEFINITIONS[name])


def drop_guards(db: Connection) -> None:
    for trigger in TRIGGERS:
        db.execute(f"DROP TRIGGER IF EXISTS {trigger}")


def fill_playing(db: Connection) -> None:
    db.execute("DELETE FROM playing")
    db.execute(FILL_PLAYING)


def leave_task(db: Connection, task: str) -> None:
    db.execute("INSERT OR IGNORE INTO pending VALUES (?)", (task,))


def insertion(table: str, on_conflict: str = "ABORT") -> str:
    columns = COLUMNS[table]
    marks = ", ".join("?" * len(columns))
    return f"INSERT OR {on_conflict} INTO {table} ({', '.join(columns)}) VALUES ({marks})"
