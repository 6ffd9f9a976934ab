"""Checking the tables that span all games, on either database. The feed is made from the log."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, zip_longest
from typing import Any

from ludolog.storage.queries import FILL_PLAYING, PLAYING, one_of, selection
from ludolog.storage.rows import CONTINUING, DELETE, KINDS_OF_ENTRY, Entry, feed_tag, intact

#: Gives a query's rows, without holding them all in memory.
Scan = Callable[[str], Iterable[Any]]

_STRAY_RESULTS = "FROM results WHERE NOT EXISTS (SELECT 1 FROM events e WHERE e.game = game_id)"
_PLAYING = "SELECT game, branch, CAST(seat AS text), player FROM playing"
# An entry of a known kind and game is checked with that game.
_STRAY_ENTRIES = f"""{selection("metadata")} m WHERE NOT {one_of(KINDS_OF_ENTRY)}
    OR NOT EXISTS (SELECT 1 FROM events e WHERE e.game = m.game)"""
# The last row of each command, with a time that never goes back within a game.
_LAST_ROWS = f"""(
    SELECT game, id, checksum, lead(kind, 1, '') OVER by_game AS kind, max(time) OVER by_game AS at
    FROM events WINDOW by_game AS (PARTITION BY game ORDER BY id)
) every WHERE NOT {one_of({*CONTINUING, DELETE})}"""

#: The statements that mend a `bad-cache`.
MEND = (f"DELETE {_STRAY_RESULTS}", "DELETE FROM playing", FILL_PLAYING)


def faults(scan: Scan, feed: str) -> list[tuple[str, str]]:
    """Each is a code and a message. `feed` is SQL for the table of all the feed's entries."""

    def exists(query: str) -> bool:
        return bool(list(scan(f"{query} LIMIT 1")))

    found = []
    if not all(Entry._make(stray).is_intact for stray in list(scan(_STRAY_ENTRIES))):
        message = "A name, tag, note or token is damaged. Run 'ludolog salvage OUT.db'."
        found.append(("corrupt-log", message))
    if not _are_intact(scan, f"WHERE kind = '{DELETE}'"):  # no game's own check reads these
        message = "The row of a deleted game is damaged. Run 'ludolog salvage OUT.db'."
        found.append(("corrupt-log", message))
    if exists(f"SELECT 1 {_STRAY_RESULTS}"):
        found.append(("bad-cache", "The results table has games that the log does not."))
    if exists(f"{PLAYING} EXCEPT {_PLAYING}") or exists(f"{_PLAYING} EXCEPT {PLAYING}"):
        found.append(("bad-cache", "The index of unfinished games is wrong."))
    # If the log is damaged, it may be the feed that is right.
    if not _is_feed_sound(scan, feed) and _are_intact(scan):
        found.append(("bad-feed", "The feed does not match the log."))
    return found


def _are_intact(scan: Scan, where: str = "") -> bool:
    rows = scan(f"{selection('events')} {where} ORDER BY game, id")
    games = (list(own) for _, own in groupby(rows, key=lambda row: row[0]))
    return not sum(len(own) - len(intact(own)) for own in games)


def _is_feed_sound(scan: Scan, feed: str) -> bool:
    """Has it each command once, in its game's order? A deleted game's entries have no rows."""
    rows = iter(
        scan(f"""SELECT game, id, 0, 0, checksum, NULL, 0 FROM {_LAST_ROWS}
        UNION ALL SELECT game, revision, 1, number, NULL, to_act, tag FROM {feed} f
        WHERE revision >= coalesce((
            SELECT CASE kind WHEN '{DELETE}' THEN id END FROM events e
            WHERE e.game = f.game ORDER BY id LIMIT 1
        ), 0) ORDER BY 1, 2, 3""")
    )
    is_sound = True
    previous: tuple[Any, ...] = (None,) * 7
    for row, entry in zip_longest(rows, rows, fillvalue=previous):  # a row, then its entry
        game, revision, is_entry, number, _, to_act, tag = entry
        is_sound = (
            is_sound
            and (is_entry, *row[:2], type(row[4])) == (1, game, revision, bytes)
            and (game != previous[0] or number > previous[3])
            and feed_tag(row[4], to_act) == tag
        )
        previous = entry
    return is_sound


def new_feed(scan: Scan, after: int = 0) -> Iterator[tuple[Any, ...]]:
    """An entry for every command in the log, by time, with numbers above `after`."""
    found = scan(f"SELECT game, id, checksum FROM {_LAST_ROWS} ORDER BY at, game, id")
    usable = (row for row in found if list(map(type, row)) == [int, int, bytes])
    for number, (game, revision, checksum) in enumerate(usable, after + 1):
        yield number, game, revision, None, feed_tag(checksum, None)
