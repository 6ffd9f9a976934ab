"""Where each branch stands.

The `heads` table only says where to start looking: the log has the last word. A sealed entry that
points past the log shows that the log's end has been lost.
"""

from hashlib import blake2b

from ludolog.events.codec import pack
from ludolog.store.log import Log, Row


def _seal(game: object, branch: object, last: object) -> bytes:
    return blake2b(pack((game, branch, last)), digest_size=8).digest()


def save(log: Log, last: Row) -> None:
    entry = (log.game, last.branch, last.id)
    log.db.run("INSERT OR REPLACE INTO heads VALUES (?, ?, ?, ?)", (*entry, _seal(*entry)))


def saved(log: Log) -> dict[int, int | None]:
    """The table's entries for a game, with None for each that is damaged."""
    entries = log.db.run("SELECT game, branch, last, seal FROM heads WHERE game = ?", (log.game,))
    return {entry[1]: entry[2] if _seal(*entry[:3]) == entry[3] else None for entry in entries}


def last_row(log: Log, branch: int) -> Row:
    """The newest row of a branch."""
    entries = log.db.run(
        "SELECT last, seal FROM heads WHERE game = ? AND branch = ?", (log.game, branch)
    )
    if not entries or _seal(log.game, branch, entries[0][0]) != entries[0][1]:
        last = log.last_intact(branch)
        for _ in log.rows(last.id, log.tail[0]):
            pass  # a damaged row after it might be this branch's
        return last
    later = log.db.run(
        "SELECT id FROM events WHERE game = ? AND id > ? AND id <= ? AND branch = ? "
        "ORDER BY id DESC LIMIT 1",
        (log.game, entries[0][0], log.tail[0], branch),
    )
    last = log.row((later or entries)[0][0])
    if last.branch != branch:
        raise log.damaged(last.id)
    return last


def last_sure_ply(log: Log, sound: Row) -> int:
    """How much of a branch's line, as of its last sound row, the damaged ones seem to keep."""
    ((kept,),) = log.db.run(
        "SELECT min(ply - (kind = 'move')) FROM events "
        "WHERE game = ? AND id > ? AND branch = ? AND typeof(ply) = 'integer'",
        (log.game, sound.id, sound.branch),
    )
    return sound.ply if kept is None else min(sound.ply, int(kept))


def last_rows(log: Log) -> dict[int, Row]:
    """The newest row of every branch, oldest branch first."""
    hints = saved(log)
    log.refresh()
    found = {row.branch: row for row in log.rows(1, log.tail[0])}
    for branch, hint in hints.items():
        if hint is not None and (branch not in found or hint > found[branch].id):
            raise log.damaged(hint)
    return found
