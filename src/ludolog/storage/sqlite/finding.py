"""Finding games and names, so that no one damaged page or index can hide them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ludolog.errors import CorruptLog, StorageError
from ludolog.names import composed
from ludolog.storage.queries import selection
from ludolog.storage.rows import BRANCH_NAME, DELETE, NAME, Entry
from ludolog.storage.sqlite import schema

Read = Callable[[str, Sequence[Any]], list[Any]]

# With the outer join, an entry that is in the index but not in the table shows as damaged.
_BY_INDEX = """SELECT i.game, i.kind, i.key, m.value, m.lookup, m.seal
    FROM metadata i INDEXED BY {} LEFT JOIN metadata m USING (game, kind, key)
    WHERE i.kind = ?1 AND i.lookup = ?2"""
_FIRST = _BY_INDEX.format("metadata_by_lookup")
_SECOND = f"{_BY_INDEX.format('names_by_lookup')} AND i.{schema.NAMES}"
_ENTRIES = selection("metadata")
_BRANCH_NAMES = f"{_ENTRIES} WHERE game = ?1 AND kind = 'branch'"
# A branch that has a head and a beginning, but no name, gives an entry that is not intact.
_BRANCHES = f"""{_BRANCH_NAMES} UNION ALL
    SELECT game, 'branch', branch, NULL, NULL, NULL FROM branch_heads h
    WHERE game = ?1 AND branch > 1 AND NOT EXISTS (SELECT 1 FROM metadata m
        WHERE m.game = ?1 AND m.kind = 'branch' AND m.key = CAST(h.branch AS TEXT))
    AND EXISTS (SELECT 1 FROM events e WHERE e.game = ?1 AND e.id = h.branch AND e.kind = 'branch')
    """


def by_lookup(read: Read, kind: str, lookup: str, game: int | None) -> list[Entry]:
    values = (kind, lookup) if game is None else (kind, lookup, game)
    narrowed = "" if game is None else " AND i.game = ?3"
    if kind not in (NAME, BRANCH_NAME):
        found = read(_FIRST + narrowed, values)
    else:
        both = _FIRST + narrowed, _SECOND + narrowed
        # If one index cannot be read, a scan of the table takes its place.
        scan = f"{_ENTRIES} i NOT INDEXED WHERE i.kind = ?1 AND i.lookup = ?2{narrowed}"
        checked = [f"{one} UNION ALL {scan}" for one in both]
        found = _first_that_works(read, (" UNION ALL ".join(both), *checked, *both), values)
    entries = map(Entry._make, dict.fromkeys(found))
    return [entry for entry in entries if not entry.is_intact or composed(entry.value) == lookup]


def _first_that_works(read: Read, queries: Sequence[str], values: Sequence[Any]) -> list[Any]:
    for query in queries[:-1]:
        try:
            return read(query, values)
        except (CorruptLog, StorageError) as error:
            if error.code not in ("corrupt-log", "storage"):
                raise
    return read(queries[-1], values)


def branch_names(read: Read, game: int, key: str | None) -> list[Entry]:
    found = _first_that_works(read, (_BRANCHES, _BRANCH_NAMES), (game,))
    return [Entry._make(row) for row in found if key in (None, str(row[2]))]


def every_game(read: Read, after: int, limit: int, *, falling: bool) -> list[int]:
    """Those that have a name, and any others that the log has between them."""
    step, beyond, order = (-1, "game < ?", " DESC") if falling else (1, "game > ?", "")
    named: list[int] | None = None
    with suppress(CorruptLog):
        sql = f"{_ENTRIES} WHERE {beyond} AND kind = '{NAME}' ORDER BY game{order} LIMIT ?"
        sound = (entry for entry in map(Entry._make, read(sql, (after, limit))) if entry.is_intact)
        named = sorted((entry.game for entry in sound), reverse=not falling)
    sql = f"SELECT game, kind FROM events WHERE {beyond} ORDER BY game{order}, id{order} LIMIT 1"
    games: list[int] = []
    while len(games) < limit:
        while named and (named[-1] - after) * step <= 0:
            named.pop()
        nearest = [(named[-1], "")] if named else []
        if nearest != [(after + step, "")]:
            try:
                found = read(sql, (after,))
                nearest += (
                    one for one in found if type(one[0]) is int and (one[0] - after) * step > 0
                )
            except CorruptLog:
                if named is None:
                    raise
        if not nearest:
            break
        after, kind = min(nearest, key=lambda one: one[0] * step)
        if kind != DELETE:
            games.append(after)
    return games
