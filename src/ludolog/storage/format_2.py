"""What the migration from format 2 does on both databases. A damaged row stays damaged."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ludolog.projections.endings import FINISHED, RESIGNED, ranked
from ludolog.storage.rows import SETTING, Entry, HeadRow, ResultRow, digest

#: The columns that the two tables had, and the order in which `results` needs its rows.
HEADS = "game, branch, last, dealing, to_act, updated, seal"
RESULTS = (
    "game, branch, seat, player, score, won, rules, version, players, options, plies, reason, "
    "ended, game_id, branch_id, seal"
)
BY_SEAT = "ORDER BY game_id, branch_id, seat"


def is_intact(old: Sequence[Any]) -> bool:
    return bool(digest(old[:-1]) == old[-1])


def mark(game: int) -> Entry:
    """Tells the server that the spectators' link from before the migration holds for this game."""
    return Entry.of(game, SETTING, "spectators", "salt")


def head(old: Sequence[Any]) -> HeadRow:
    new = HeadRow.of(*old[:-1], None, None)
    return new if is_intact(old) else new._replace(seal=old[-1])


def results(old: Iterable[Sequence[Any]]) -> Iterator[ResultRow]:
    for _, found in groupby(old, key=lambda row: row[-3:-1]):
        branch = list(found)
        seats = [ResultRow._make((*row[:-1], None, 0, 0, row[-1])) for row in branch]
        # A seat's place depends on every other seat's row.
        if not all(map(is_intact, branch)) or len(seats) != seats[0].players:
            yield from seats
            continue
        left = [row.seat for row in seats if row.reason == RESIGNED and not row.won]
        winning = {row.score for row in seats if row.won and row.reason == FINISHED}
        sign = -1 if winning == {min(row.score for row in seats)} else 1  # the lowest score wins
        standings = [
            (2,) if row.won else (0,) if row.seat in left else (1, sign * row.score)
            for row in seats
        ]
        ranks = ranked(standings, has_winner=any(row.won for row in seats))
        for row, place in zip(seats, ranks, strict=True):
            yield row._replace(forfeited=int(row.seat in left), place=place).sealed()
