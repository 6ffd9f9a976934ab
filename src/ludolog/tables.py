"""Plain tables for Datasette and pandas, kept up from the feed.

This is an ordinary embedder, and the pattern for a read model of your own: read a page of changes,
write again each game that they name, and save the cursor in the same transaction.
"""

import os
import sqlite3
from contextlib import closing
from typing import Any

from sqlite_utils import Database

from ludolog import (
    DEALER,
    BadOptions,
    Conflict,
    CorruptLog,
    Game,
    NotFound,
    StorageError,
    Store,
    UnknownRules,
)
from ludolog.errors import quote

Rows = dict[str, list[dict[str, Any]]]

_PAGE = 5_000
_WAIT_SECONDS = 30
_COLUMNS: dict[str, dict[str, Any]] = {
    "games": {
        "id": int,
        "name": str,
        "title": str,
        "rules": str,
        "version": int,
        "players": int,
        "options": str,
        "plies": int,
        "is_over": int,
        "reason": str,
        "created": str,
        "updated": str,
        "deals": str,
        "tags": str,
        "problem": str,
    },
    "seats": {"game_id": int, "seat": int, "player": str, "score": int, "won": int},
    "moves": {
        "game_id": int,
        "ply": int,
        "event": int,
        "seat": int,
        "type": str,
        "text": str,
        "move": str,
        "deals": str,
        "scores": str,
        "note": str,
    },
}
_KEYS = {"games": "id", "seats": ("game_id", "seat"), "moves": ("game_id", "ply")}
_PLACE = "_ludolog"


def update(store: Store, path: str | os.PathLike[str], *, reveal: bool = False) -> int:
    """Bring the tables in a SQLite file up to date, and give the number of changes read.

    They have each game's `main`. Without `reveal`, only finished games, and no tag but the title.
    """
    shown = quote(os.fspath(path), limit=300)
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise BadOptions(f"A file's path is needed, not {shown}.", code="bad-path")
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            db.execute("PRAGMA secure_delete = ON")  # names that the store erases go here too
            tables, read, is_first = Database(db, execute_plugins=False), 0, True
            while True:
                with db:
                    db.execute("BEGIN IMMEDIATE")
                    count = _catch_up(store, tables, shown, reveal=reveal, retry=is_first)
                read, is_first = read + count, False
                if count < _PAGE:
                    return read
    except sqlite3.Error as error:
        raise StorageError(
            f"Cannot write the tables to {shown}: {error}.", code="cannot-open"
        ) from error


def _catch_up(store: Store, tables: Database, shown: str, *, reveal: bool, retry: bool) -> int:
    cursor = _prepare(tables, shown, reveal)
    try:
        changes = store.changes(after=cursor, limit=_PAGE)
    except Conflict as error:
        message = f"{shown} follows another store, or this one before a restore. Use a new file."
        raise Conflict(message, code=error.code) from None
    games = {change.game_id for change in changes if change.game_id is not None}
    if retry:
        games |= {row["id"] for row in tables.table("games").rows_where("problem IS NOT NULL")}
    for game in sorted(games):
        for name in ("moves", "seats", "games"):
            tables.table(name).delete_where(f"{'id' if name == 'games' else 'game_id'} = ?", [game])
        for name, rows in _rows_of(store, game, reveal).items():
            tables.table(name).insert_all(rows)
    if changes:
        tables.table(_PLACE).update(1, {"cursor": changes[-1].cursor})
    return len(changes)


def _prepare(tables: Database, shown: str, reveal: bool) -> str | None:
    """Make the tables, or empty them if `reveal` has changed. Gives the cursor."""
    present = set(tables.table_names())
    if _PLACE in present:
        place = next(tables.table(_PLACE).rows, {})
        if place.get("reveal") == reveal and present >= _COLUMNS.keys():
            cursor: str | None = place["cursor"]
            return cursor
    elif present & _COLUMNS.keys() or tables.execute("PRAGMA application_id").fetchone()[0]:
        message = f"{shown} holds other data, which these tables might harm. Choose a new file."
        raise Conflict(message, code="file-exists")
    for name, columns in _COLUMNS.items():
        links = [] if name == "games" else [("game_id", "games", "id")]
        tables.table(name).create(columns, pk=_KEYS[name], foreign_keys=links, replace=True)
    tables.table(_PLACE).insert({"id": 1, "cursor": None, "reveal": reveal}, pk="id", replace=True)
    return None


def _rows_of(store: Store, game_id: int, reveal: bool) -> Rows:
    """A game as it is now. If it changes meanwhile, the feed names it again."""
    info = next(iter(store.games(after=game_id - 1, limit=1)), None)
    if info is None or info.id != game_id or not (reveal or info.is_over):
        return {}
    listed = {
        **info.model_dump(mode="json", include={*_COLUMNS["games"]} - {"tags"}),
        "title": info.tags.get("title"),
        "players": len(info.players),
        "plies": info.ply,
        "tags": info.tags if reveal else None,
    }
    seats = [{"game_id": game_id, "seat": n, "player": one} for n, one in enumerate(info.players)]
    try:
        return _with_play(store.game(game_id), listed, seats, reveal)
    except NotFound:
        return {}
    except (CorruptLog, UnknownRules) as error:  # it holds up no other, and is tried again
        return {"games": [listed | {"problem": error.code}], "seats": seats}


def _with_play(
    game: Game, listed: dict[str, Any], seats: list[dict[str, Any]], reveal: bool
) -> Rows:
    status = game.spectator().status()
    if not (reveal or status.is_over):
        return {}
    notes = {note.event: note.text for note in game.notes(event=status.event)}
    scores = [position.scores for position in game.replay(event=status.event)]
    opening: list[str] = []
    moves: list[dict[str, Any]] = []
    for event in game.events(event=status.event):
        if event.seat == DEALER:
            (moves[-1]["deals"] if moves else opening).append(event.text.removeprefix("deal "))
        else:
            moves.append(
                event.model_dump(include={"ply", "seat", "text", "move"})
                | {"game_id": game.id, "event": event.id, "type": (event.move or {})["type"]}
                | {"deals": [], "scores": scores[event.ply], "note": notes.get(event.id)}
            )
    for seat, row in enumerate(seats):
        row |= {
            "score": status.scores[seat],
            "won": seat in status.winners if status.is_over else None,
        }
    reason = status.ending.reason if status.ending else "finished" if status.is_over else None
    listed |= {"options": game.options.model_dump(mode="json"), "reason": reason, "deals": opening}
    return {"games": [listed], "seats": seats, "moves": moves}
