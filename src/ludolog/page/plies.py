"""A line of play cut into plies, each a move with the deals that follow it."""

from collections.abc import Iterator

from ludolog.projections.position import Position
from ludolog.store.history import Branch, History
from ludolog.store.log import MOVE, Log, Row


def before_ply(log: Log, row: Row) -> Row | None:
    """The last event of the ply before this event's. The opening deals have none."""
    return log.at_ply(row, row.ply - 1) if row.ply else None


def plies(
    history: History, branch: Branch, after: Row | None, tip: Row
) -> Iterator[tuple[list[Row], Position]]:
    """Each ply's rows and the position that they lead to, from the end of a ply or the start.

    The opening ply's rows begin with the game's creation.
    """
    with history.log.db.lock:
        start = after or history.log.at_depth(tip, 0)
        state = history.position(branch, start).state
    rows = [] if after else [start]
    for row, reached in history.states(state, history.log.line(start, tip)):
        if row.kind == MOVE and rows:
            yield rows, Position(branch.table, state, row.ply - 1)
            rows = []
        rows.append(row)
        state = reached
    if rows:
        yield rows, Position(branch.table, state, tip.ply)
