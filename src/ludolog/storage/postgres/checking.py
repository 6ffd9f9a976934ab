"""Checking a store as a whole: its guards, and the tables that span all games."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, groupby
from typing import Any

from ludolog.storage.postgres import schema
from ludolog.storage.postgres.connections import Connection, Connections
from ludolog.storage.rows import feed_tag, intact
from ludolog.storage.searching import CONTINUES

_STRAY_RESULTS = """FROM ludolog.results r
    WHERE NOT EXISTS (SELECT FROM ludolog.events e WHERE e.game = r.game_id)"""
_WRONG_PLAYING = f"""({schema.PLAYING} EXCEPT TABLE ludolog.playing)
    UNION ALL (TABLE ludolog.playing EXCEPT {schema.PLAYING})"""

# The last row of each command, with its place in its game and a time that never goes back there.
_ENDS = f"""
    SELECT game, id, checksum, moment, row_number() OVER (PARTITION BY game ORDER BY id) place
    FROM (
        SELECT game, id, checksum, lead(kind, 1, '') OVER by_game AS kind,
            max(time) OVER by_game AS moment
        FROM ludolog.events WINDOW by_game AS (PARTITION BY game ORDER BY id)
    ) every WHERE NOT {CONTINUES}"""
# Each beside the feed's entry in that place. A deleted game's earlier entries have no rows.
_ENDS_AND_ENTRIES = f"""SELECT id = revision, checksum, to_act, tag FROM ({_ENDS}) ends FULL JOIN (
        SELECT *, row_number() OVER (PARTITION BY game ORDER BY is_waiting, number) place
        FROM (
            SELECT false is_waiting, * FROM ludolog.feed
            UNION ALL SELECT true, * FROM ludolog.unnumbered
        ) f WHERE revision >= coalesce((
            SELECT CASE kind WHEN 'delete' THEN id END FROM ludolog.events e
            WHERE e.game = f.game ORDER BY id LIMIT 1
        ), 0)
    ) entries USING (game, place)"""


def check(connections: Connections, *, repair: bool) -> list[tuple[str, str]]:
    def holds(query: str) -> bool:
        return connections.read(f"SELECT EXISTS ({query})") == [(True,)]

    found = []
    working = connections.read(
        "SELECT tgname::text FROM pg_trigger "
        "WHERE tgrelid = 'ludolog.events'::regclass AND tgenabled IN ('O', 'A')"
    )
    if missing := ", ".join(name for name in schema.TRIGGERS if (name,) not in working):
        message = f"The log is no longer guarded: these triggers are gone or off: {missing}."
        found.append(("unguarded", message))
    if holds(f"SELECT {_STRAY_RESULTS}"):
        found.append(("bad-cache", "The results table has games that the log does not."))
    if holds(_WRONG_PLAYING):
        found.append(("bad-cache", "The index of unfinished games is wrong."))
    if repair and any(code == "bad-cache" for code, _ in found):
        connections.use(partial(_mend_caches, connections))
    # If the log is damaged, the feed may be right. Each game's own check will tell.
    if not _is_feed_sound(connections) and _is_log_sound(connections):
        message = "The feed does not match the log."
        if repair:
            connections.use(partial(_restart_feed, connections))
            found.append(("rebuilt", f"{message} It is made anew, so old cursors are refused."))
        else:
            found.append(("bad-feed", message))
    return found


def _rows(connections: Connections, query: str) -> Iterator[Any]:
    with connections.snapshot() as db:
        yield from chain.from_iterable(connections.batches(db, query))


def _is_feed_sound(connections: Connections) -> bool:
    """Has it each command once, in its game's order?"""
    return all(
        is_paired and feed_tag(checksum, to_act) == tag
        for is_paired, checksum, to_act, tag in _rows(connections, _ENDS_AND_ENTRIES)
    )


def _is_log_sound(connections: Connections) -> bool:
    rows = _rows(connections, "SELECT * FROM ludolog.events ORDER BY game, id")
    games = (list(own) for _, own in groupby(rows, key=lambda row: row[0]))
    return all(len(intact(own)) == len(own) for own in games)


def _mend_caches(connections: Connections, db: Connection) -> None:
    # Statements that are sent together are one transaction.
    db.execute(
        connections.own(f"""LOCK ludolog.playing IN EXCLUSIVE MODE;
        DELETE FROM ludolog.playing; {schema.FILL_PLAYING};
        DELETE {_STRAY_RESULTS}""")
    )


def _restart_feed(connections: Connections, db: Connection) -> None:
    """Its numbers go on from the old ones, so each reader learns that it must start again."""
    own = connections.own
    with db.transaction():
        db.execute(own("LOCK ludolog.unnumbered, ludolog.feed IN EXCLUSIVE MODE"))
        ((number,),) = db.execute(own("SELECT coalesce(max(number), 0) FROM ludolog.feed"))
        db.execute(own("DELETE FROM ludolog.unnumbered; DELETE FROM ludolog.feed"))
        for ends in connections.batches(db, f"{_ENDS} ORDER BY moment, game, id"):
            with db.cursor().copy(own("COPY ludolog.feed FROM STDIN")) as copy:
                for game, last, checksum, *_ in ends:
                    number += 1
                    copy.write_row((number, game, last, None, feed_tag(checksum, None)))
