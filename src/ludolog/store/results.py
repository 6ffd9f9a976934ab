"""The `results` table: a row for each seat of each branch whose game is over."""

from typing import Any

from ludolog.projections.position import Position
from ludolog.store import heads, payloads
from ludolog.store.database import Database
from ludolog.store.history import Branch, History


def expected(game: str, branch: Branch, position: Position) -> list[dict[str, Any]]:
    if not position.is_over:
        return []
    table = branch.table
    return [
        {
            "game": game,
            "branch": branch.name,
            "seat": seat,
            "player": player,
            "score": score,
            "won": int(seat in position.winners),
            "rules": table.rules.name,
            "version": table.rules.version,
            "players": len(table.players),
            "options": payloads.options_json(table),
            "plies": position.ply,
        }
        for seat, (player, score) in enumerate(zip(table.players, position.scores, strict=True))
    ]


def update(history: History, branch: Branch, position: Position) -> None:
    """Make the table agree with a branch's head, in the transaction that moved it."""
    log = history.log
    log.db.run("DELETE FROM results WHERE game = ? AND branch = ?", (log.name, branch.name))
    if rows := expected(log.name, branch, position):
        log.db.through_tables(lambda db: db.table("results").insert_all(rows))


def rebuild(history: History) -> None:
    for last in heads.last_rows(history.log).values():
        branch = history.branch(last.branch)
        update(history, branch, history.position(branch, history.log.row(last.head)))


def stored(db: Database, where: str = "1", *values: object) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = db.through_tables(
        lambda tables: list(
            tables.query(f"SELECT * FROM results WHERE {where} ORDER BY game, branch, seat", values)
        )
    )
    return rows
