"""SQL that both databases run."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ludolog.storage.rows import BOT, COLUMNS, PLAYER, PLAYER_ID, PROMOTE, REWINDING, RULES, TAG

if TYPE_CHECKING:
    from ludolog.storage.backend import GameFilter


def selection(table: str) -> str:
    """Columns are named, so that neither a migration nor damage can change their order."""
    return f"SELECT {', '.join(COLUMNS[table])} FROM {table}"


def one_of(kinds: Iterable[str]) -> str:
    return f"kind IN ({', '.join(map(repr, sorted(kinds)))})"


# It defines an index. With IN, SQLite would build a table of the three for each new row.
REWINDS = "({})".format(" OR ".join(f"kind = '{kind}'" for kind in sorted(REWINDING)))
# A promotion's ply may be above the point where the two lines part.
LOWEST_PLY = f"min(CASE kind WHEN '{PROMOTE}' THEN 0 ELSE ply END)"

#: What the table `playing` should hold: each seat's id or name, on each unfinished branch.
PLAYING = f"""SELECT h.game, h.branch, m.key, coalesce((
        SELECT lookup FROM metadata i
        WHERE i.game = m.game AND i.kind = '{PLAYER_ID}' AND i.key = m.key
    ), m.lookup) FROM branch_heads h CROSS JOIN metadata m
    WHERE m.game = h.game AND m.kind = '{PLAYER}' AND coalesce(h.to_act, '?') <> ''"""
FILL_PLAYING = f"INSERT INTO playing {PLAYING}"


def games_query(only: "GameFilter", after: int, limit: int, falling: bool) -> tuple[str, list[Any]]:
    """Finds games by the narrowest index, and checks the other conditions game by game."""
    # Each is a table and a condition on it, with the condition's values.
    sources: list[tuple[str, str, list[Any]]] = []
    if only.due_before is not None:
        sources.append(("branch_heads", "deadline < ?", [only.due_before]))
    if only.awaiting is not None:
        awaited = (
            "EXISTS (SELECT 1 FROM branch_heads h WHERE h.game = {0}.game AND h.branch = 1 AND "
            "(h.to_act IS NULL OR replace(',' || h.to_act || ',', ',' || {0}.seat || ',', '') "
            "<> ',' || h.to_act || ','))"
        )
        sources.append(("playing", f"branch = 1 AND player = ? AND {awaited}", [only.awaiting]))
    if only.player is not None and only.over is False:
        sources.append(("playing", "branch = 1 AND player = ?", [only.player]))
    elif only.player is not None:
        sources.append(("metadata", f"{one_of([PLAYER, PLAYER_ID])} AND lookup = ?", [only.player]))
    if only.with_bots:
        bot = f"EXISTS (SELECT 1 FROM metadata m WHERE m.game = {{0}}.game AND m.kind = '{BOT}')"
        sources.append(("playing", bot, []))
    for name, value in only.tags.items():
        sources.append(("metadata", f"kind = '{TAG}' AND lookup = ? AND key = ?", [value, name]))
    if only.over is False:
        sources.append(("playing", "branch = 1", []))
    if only.rules is not None:
        versions = [] if only.version is None else [str(only.version)]
        condition = f"kind = '{RULES}' AND lookup = ?" + " AND key = ?" * len(versions)
        sources.append(("metadata", condition, [only.rules, *versions]))
    if only.over:
        sources.append(("branch_heads", "branch = 1 AND to_act = ''", []))
    if only.updated_before is not None:
        sources.append(("branch_heads", "branch = 1 AND updated < ?", [only.updated_before]))

    (table, condition, values), *others = sources
    # These indexes are not in the games' order. The sum stops a scan of all games in that order.
    game = "game + 0" if condition.startswith(("deadline", "kind IN")) else "game"
    sql = f"SELECT DISTINCT {game} FROM {table} g WHERE {condition.format('g')}"
    for table, condition, more in others:
        # The OFFSET stops PostgreSQL from making a join of it, which it would plan blindly.
        sql += (
            f" AND EXISTS (SELECT 1 FROM {table} o WHERE o.game = g.game"
            f" AND {condition.format('o')} LIMIT 1 OFFSET 0)"
        )
        values = [*values, *more]
    order = "< ? ORDER BY 1 DESC" if falling else "> ? ORDER BY 1"
    return f"{sql} AND {game} {order} LIMIT ?", [*values, after, limit]
