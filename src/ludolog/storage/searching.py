"""The query that finds games by the index. It is plain SQL that any backend can run."""

from typing import Any

from ludolog.storage.backend import GameFilter
from ludolog.storage.rows import BOT, PLAYER, RULES, TAG


def games_query(only: GameFilter, after: int, limit: int, falling: bool) -> tuple[str, list[Any]]:
    """It starts from the narrowest index, and checks the other conditions game by game."""
    # Each is a table and a condition on it, with the condition's values.
    sources: list[tuple[str, str, list[Any]]] = []
    if only.awaiting is not None:
        awaited = (
            "EXISTS (SELECT 1 FROM heads h WHERE h.game = {0}.game AND h.branch = 1 AND "
            "(h.to_act IS NULL OR replace(',' || h.to_act || ',', ',' || {0}.seat || ',', '') "
            "<> ',' || h.to_act || ','))"
        )
        sources.append(("playing", f"branch = 1 AND player = ? AND {awaited}", [only.awaiting]))
    if only.player is not None and only.over is False:
        sources.append(("playing", "branch = 1 AND player = ?", [only.player]))
    elif only.player is not None:
        sources.append(("metadata", f"kind = '{PLAYER}' AND lookup = ?", [only.player]))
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
        sources.append(("heads", "branch = 1 AND to_act = ''", []))
    if only.updated_before is not None:
        sources.append(("heads", "branch = 1 AND updated < ?", [only.updated_before]))

    (table, condition, values), *others = sources
    sql = f"SELECT DISTINCT game FROM {table} g WHERE {condition.format('g')}"
    for table, condition, more in others:
        # The OFFSET stops PostgreSQL from making a join of it, which it would plan blindly.
        sql += (
            f" AND EXISTS (SELECT 1 FROM {table} o WHERE o.game = g.game"
            f" AND {condition.format('o')} LIMIT 1 OFFSET 0)"
        )
        values = [*values, *more]
    order = "game < ? ORDER BY game DESC" if falling else "game > ? ORDER BY game"
    return f"{sql} AND {order} LIMIT ?", [*values, after, limit]
