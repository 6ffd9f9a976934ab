"""The statements of a `Write`. The caller holds a write transaction."""

from collections.abc import Sequence
from sqlite3 import Connection

from ludolog.storage.backend import TAIL, Write
from ludolog.storage.queries import FILL_PLAYING
from ludolog.storage.rows import DELETE, ERASABLE, NAME, NO_TAIL, OPENED, PLAYER, PLAYER_ID, ROOT
from ludolog.storage.sqlite import schema

# sqlite3 binds plain tuples of numbers, texts and bytearrays directly. For a named tuple, and for
# each None or `bytes`, it looks for an adapter, which would be a tenth of a move's CPU time.
_ADD_ROW = f"INSERT INTO events VALUES ({'?, ' * 11}{'nullif(?, 0), ' * 3}?)"


def append(db: Connection, writes: Sequence[Write]) -> bool:
    for write in writes:
        if not _is_current(db, write):
            return False
    for write in writes:
        for entry in write.feed:
            db.execute("INSERT INTO feed VALUES (NULL, ?, ?, ?, ?)", entry[:])
        for row in write.rows:
            payload, time, name, key, request, checksum = row[9:]
            rest = bytearray(payload), time, name or 0, key or 0, request or 0, bytearray(checksum)
            db.execute(_ADD_ROW, row[:9] + rest)
        if write.rows and write.rows[-1].kind == DELETE:
            _delete(db, write.game, write.rows[0].id, write.rows[-1].id)
            continue
        if write.metadata:
            _save_metadata(db, write)
        _save_caches(db, write)
    return True


def _is_current(db: Connection, write: Write) -> bool:
    if (db.execute(TAIL, (write.game,)).fetchall() or [NO_TAIL])[0] != write.tail:
        return False
    if write.tail == NO_TAIL and (key := write.rows[0].key) is not None:
        used = "SELECT 1 FROM events WHERE key = ?"
        if db.execute(used, (key,)).fetchall():
            return False
    if write.unless_opened:
        opened = "SELECT 1 FROM metadata WHERE game = ? AND kind = ?"
        if db.execute(opened, (write.game, OPENED)).fetchall():
            return False
    if write.metadata and (name := write.metadata.get((NAME, ""))):
        taken = "SELECT 1 FROM metadata WHERE kind = ? AND lookup = ? AND game != ?"
        return not db.execute(taken, (NAME, name.lookup, write.game)).fetchall()
    return True


def _save_metadata(db: Connection, write: Write) -> None:
    for (kind, key), entry in write.metadata.items():
        removal = "DELETE FROM metadata WHERE game = ? AND kind = ? AND key = ?"
        if db.execute(removal, (write.game, kind, key)).rowcount and kind in ERASABLE:
            schema.leave_task(db, schema.SCRUB_TEXTS)
        if entry is not None:
            db.execute("INSERT INTO metadata VALUES (?, ?, ?, ?, ?, ?)", entry)
    if any(kind in (PLAYER, PLAYER_ID) for kind, _ in write.metadata):
        db.execute("DELETE FROM playing WHERE game = ?", (write.game,))
        db.execute(f"{FILL_PLAYING} AND h.game = ?", (write.game,))


def _save_caches(db: Connection, write: Write) -> None:
    game, tail = write.game, write.tail.id + len(write.rows)
    for branch, head in write.heads.items():
        if head is None:
            db.execute("DELETE FROM branch_heads WHERE game = ? AND branch = ?", (game, branch))
        else:
            db.execute(schema.SET_HEAD, (*head[:-1], bytearray(head.seal), tail))
    if write.rows and ROOT not in write.heads:
        still_right = "UPDATE branch_heads SET tail = ? WHERE game = ? AND branch = 1 AND tail = ?"
        db.execute(still_right, (tail, game, write.tail.id))
    for branch, results in write.results.items():
        db.execute("DELETE FROM results WHERE game_id = ? AND branch_id = ?", (game, branch))
        db.executemany(schema.insertion("results", "REPLACE"), results)
        db.execute("DELETE FROM playing WHERE game = ? AND branch = ?", (game, branch))
        db.execute(f"{FILL_PLAYING} AND h.game = ? AND h.branch = ?", (game, branch))
    if write.only_code is not None:
        stale = "DELETE FROM snapshots WHERE game = ? AND code IS NOT ?"
        db.execute(stale, (game, write.only_code))
    if write.snapshots:
        db.executemany(schema.insertion("snapshots", "REPLACE"), write.snapshots)


def _delete(db: Connection, game: int, first: int, last: int) -> None:
    db.execute("DELETE FROM events WHERE game = ? AND id NOT BETWEEN ? AND ?", (game, first, last))
    db.execute("DELETE FROM results WHERE game_id = ?", (game,))
    for table in ("metadata", "branch_heads", "playing", "snapshots", "leases"):
        db.execute(f"DELETE FROM {table} WHERE game = ?", (game,))
    schema.leave_task(db, schema.SCRUB)
