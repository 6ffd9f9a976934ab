"""Reading what many games or branches will need in a few round trips, and not in several each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

from ludolog.storage.backend import Backend
from ludolog.storage.queries import one_of, selection
from ludolog.storage.rows import (
    BRANCH_NAME,
    METADATA,
    NAME,
    PLAYER,
    PLAYER_ID,
    ROOT,
    TAG,
    TAKEBACK,
    TIME,
    Entry,
    HeadRow,
    ResultRow,
    Tail,
)

#: A branch's newest row. The range makes the planner use the index of branches, and `=` would not.
NEWEST = """SELECT id FROM events WHERE game = {0} AND branch BETWEEN {1} AND {1} AND {2}
    ORDER BY branch DESC, id DESC LIMIT 1"""

_KINDS = frozenset({NAME, PLAYER, PLAYER_ID, TAG, BRANCH_NAME})
# The OFFSET stops PostgreSQL from making a join of it, which it would plan blindly.
_FOR_EACH = "SELECT found.* FROM unnest(?::bigint[]) g, LATERAL ({} OFFSET 0) found".format
_TAILS = _FOR_EACH(
    "SELECT game, id, checksum, kind FROM events WHERE game = g ORDER BY 2 DESC LIMIT 1"
)
_HEADS = _FOR_EACH(f"""SELECT {", ".join(HeadRow._fields)},
    ({NEWEST.format("g", "h.branch", "true")}) AS newest,
    ({NEWEST.format("g", "h.branch", f"NOT {one_of([METADATA, TAKEBACK, TIME])}")}) AS played
    FROM branch_heads h WHERE game = g AND branch <= ?""")
_ENTRIES = _FOR_EACH(f"{selection('metadata')} WHERE game = g AND {one_of(_KINDS)}")
_RESULTS = _FOR_EACH(f"{selection('results')} WHERE game_id = g")
_ROWS = f"""SELECT found.* FROM unnest(?::bigint[], ?::bigint[]) wanted (g, n),
    LATERAL ({selection("events")} WHERE game = g AND id = n OFFSET 0) found"""


class ReadAhead:
    """Stands in for a backend while these games are described. What it lacks, it asks for."""

    def __init__(
        self,
        backend: Backend,
        read: Callable[[str, Sequence[Any]], list[Any]],
        games: Sequence[int],
        every_branch: bool,
    ) -> None:
        self._backend, ids = backend, list(games)
        # In the order in which one game is read, so that nothing is older than its tail.
        tails = [] if every_branch else read(_TAILS, (ids,))  # that caller has its tail already
        self._tails = {row[0]: Tail._make(row[1:]) for row in tails}
        self._heads: dict[tuple[int, int | None], tuple[HeadRow, int | None]] = {}
        wanted = {(game, ROOT) for game in ids}
        for *columns, newest, played in read(_HEADS, (ids, 2**62 if every_branch else ROOT)):
            head = HeadRow._make(columns)
            self._heads[head[:2]] = head, newest
            # A row is checked against the one before it.
            wanted |= {(head.game, n - back) for n in (newest, played) if n for back in (0, 1)}
        places = [game for game, _ in wanted], [n for _, n in wanted]
        self._rows = {row[:2]: row for row in read(_ROWS, places)}
        self._entries: dict[int, list[Entry]] = {game: [] for game in ids}
        for entry in map(Entry._make, read(_ENTRIES, (ids,))):
            self._entries[entry.game].append(entry)
        self._results = defaultdict[int | None, list[ResultRow]](list)
        for result in map(ResultRow._make, read(_RESULTS, (ids,))):
            self._results[result.game_id].append(result)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)

    def tail(self, game: int) -> Tail | None:
        """Whoever asks again wants to know whether the game has changed since."""
        return self._tails.pop(game, None) or self._backend.tail(game)

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        places = [(game, n) for n in range(max(first, ROOT), last + 1)] if last - first < 2 else []
        if places and all(place in self._rows for place in places):
            return [self._rows[place] for place in places]
        return self._backend.rows(game, first, last)

    def heads(self, game: int, branch: int | None = None) -> list[HeadRow]:
        found = self._heads.get((game, branch))
        return [found[0]] if found else self._backend.heads(game, branch)

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        _, newest = self._heads.get((game, branch), (None, None))
        if newest and newest <= after:
            return None
        return self._backend.newest(game, branch, after, upto)

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        if key is None and game in self._entries and _KINDS.issuperset(kinds):
            return [entry for entry in self._entries[game] if entry.kind in kinds]
        return self._backend.metadata(game, kinds, key)

    def results(self, game: int | None = None) -> list[ResultRow]:
        return self._results.get(game) or self._backend.results(game)
