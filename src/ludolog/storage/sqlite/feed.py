"""Making the feed from the log, and comparing the two."""

from itertools import zip_longest
from sqlite3 import Connection

from ludolog.storage.rows import feed_tag
from ludolog.storage.searching import CONTINUES

# The last row of each command, with a time that never goes back within a game.
_ENDS = f"""(SELECT game, id, checksum, moment FROM (
        SELECT game, id, checksum, lead(kind, 1, '') OVER by_game AS kind,
            max(CASE typeof(time) WHEN 'integer' THEN time END) OVER by_game AS moment
        FROM events WHERE typeof(game) = 'integer' AND typeof(id) = 'integer'
        WINDOW by_game AS (PARTITION BY game ORDER BY id)
    ) WHERE NOT {CONTINUES} AND typeof(checksum) = 'blob')"""


def fill(db: Connection, after: int = 0) -> None:
    """Enter every past command, by time, with numbers above `after`."""
    db.create_function("feed_tag", 1, lambda checksum: feed_tag(checksum, None))
    db.execute(
        f"""INSERT INTO feed (number, game, revision, tag)
        SELECT ? + row_number() OVER (ORDER BY moment, game, id), game, id, feed_tag(checksum)
        FROM {_ENDS}""",
        (after,),
    )


def restart(db: Connection) -> None:
    """Make it anew. No old cursor fits it, so each reader learns that it must start again."""
    ((newest,),) = db.execute("SELECT max(number) FROM feed WHERE number < 1 << 40")
    db.execute("DELETE FROM feed")
    fill(db, newest or 0)


def is_sound(db: Connection) -> bool:
    """Has it each command once, in its game's order? The caller holds a transaction."""
    ends = db.execute(f"SELECT game, id, checksum FROM {_ENDS} ORDER BY game, id")
    entries = db.execute(
        """SELECT game, revision, to_act, tag FROM feed f WHERE NOT EXISTS (
            SELECT 1 FROM (SELECT id, kind FROM events e WHERE e.game = f.game ORDER BY id LIMIT 1)
            WHERE kind = 'delete' AND id > f.revision
        ) ORDER BY game, number"""
    )
    try:
        return all(
            end and entry and end[:2] == entry[:2] and feed_tag(end[2], entry[2]) == entry[3]
            for end, entry in zip_longest(ends, entries)
        )
    finally:
        ends.close()
        entries.close()
