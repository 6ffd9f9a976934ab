"""Bringing a new or older file to the current format.

Format 1 kept names in the log, where they could not be erased, and had no feed and no index.
A file that cannot be written is left as it is, and gets the new tables aside, in `temp`.
"""

from collections.abc import Iterator
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from ludolog.errors import CorruptLog
from ludolog.events.codec import pack, unpack
from ludolog.names import MAIN, is_name
from ludolog.storage import rows
from ludolog.storage.rows import ROOT, Entry, HeadRow, ResultRow, Row
from ludolog.storage.sqlite import schema


def table_names(db: Connection, place: str = "main") -> set[str]:
    return {name for (name,) in db.execute(f"SELECT name FROM {place}.sqlite_master")}


def create_tables(db: Connection, names: list[str], place: str) -> None:
    for name in names:
        for statement in schema.creation(name, place):
            db.execute(statement)


def migrate(db: Connection, version: int) -> None:
    """From an empty file or format 1, inside the caller's transaction."""
    if version == 0:
        db.execute(schema.EVENTS)
        create_tables(db, list(schema.TABLES), "main")
    else:
        for trigger in schema.TRIGGERS:
            db.execute(f"DROP TRIGGER IF EXISTS {trigger}")
        for index in ("games_by_name", "branches_by_name"):
            db.execute(f"DROP INDEX IF EXISTS {index}")
        from_format_1(db, "main")
        fill_feed(db)
        db.execute("INSERT INTO pending VALUES (?)", (schema.SCRUB,))
    for statement in schema.EVENT_INDEXES:
        db.execute(statement)
    for name, definition in schema.TRIGGERS.items():
        db.execute(f"CREATE TRIGGER {name} {definition}")
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {schema.FORMAT}")


def from_format_1(db: Connection, place: str) -> None:
    """Make and fill the new tables, all but the feed. Only in `main` is the log rewritten."""
    present = table_names(db)
    old: dict[str, dict[Any, list[Any]]] = {}
    for table, columns in _OLD_TABLES.items():
        old[table] = {}
        if table in present:
            for game, *rest in db.execute(f"SELECT game, {columns} FROM main.{table}").fetchall():
                old[table].setdefault(game, []).append(rest)
            if place == "main":
                db.execute(f"DROP TABLE {table}")
    create_tables(db, [name for name in schema.TABLES if name not in present - {*old}], place)
    for game in _games(db):
        _Game(db, game, rewrite=place == "main").convert(old)
    db.execute(schema.FILL_PLAYING)
    db.execute("INSERT INTO pending VALUES (?)", (schema.REBUILD,))


_OLD_TABLES = {
    "heads": "branch, last, seal",
    "results": "branch, seat, player, score, won, rules, version, players, options, plies",
    "tokens": "seat, hash",
    "bots": "seat, bot",
}


def _games(db: Connection) -> Iterator[int]:
    sql, game = "SELECT min(game) FROM events WHERE game > ?", 0
    while type(game := db.execute(sql, (game,)).fetchone()[0]) is int:
        yield game


class _Game:
    """One game of format 1. A damaged row is left as it is."""

    def __init__(self, db: Connection, game: int, *, rewrite: bool) -> None:
        self._db, self._game, self._rewrite = db, game, rewrite
        self._name: str | None = None
        self._branches = {MAIN: ROOT}

    def convert(self, old: dict[str, dict[Any, list[Any]]]) -> None:
        sql = "SELECT id, name FROM events NOT INDEXED WHERE game = ? AND name IS NOT NULL"
        for row_id, name in self._db.execute(sql, (self._game,)).fetchall():
            if type(row_id) is int and is_name(name):
                self._move_names(row_id, name)
        for seat, hashed in old["tokens"].get(self._name, ()):
            if type(hashed) is bytes:
                self._put(rows.TOKEN, seat, hashed.hex())
        for seat, bot in old["bots"].get(self._name, ()):
            self._put(rows.BOT, seat, str(bot))
        results = old["results"].get(self._name, ())
        finished = {self._branches.get(result[0]) for result in results}
        times = {}
        for branch, last, seal in old["heads"].get(self._game, ()):
            if rows.digest((self._game, branch, last)) == seal:
                times[branch] = self._add_head(branch, last, branch in finished)
        for result in results:
            if branch := self._branches.get(result[0]):
                added = "finished", times.get(branch, 0), self._game, branch, b""
                row = ResultRow._make((self._name, *result, *added)).sealed()
                self._db.execute(f"INSERT OR IGNORE INTO results VALUES ({_marks(row)})", row)

    def _put(self, kind: str, key: object, value: str) -> None:
        entry = Entry.of(self._game, kind, str(key), value)
        self._db.execute("INSERT OR REPLACE INTO metadata VALUES (?, ?, ?, ?, ?, ?)", entry)

    def _move_names(self, row_id: int, name: str) -> None:
        sql = "SELECT * FROM events WHERE game = ? AND id BETWEEN ? AND ? ORDER BY id"
        found = self._db.execute(sql, (self._game, row_id - 1, row_id)).fetchall()
        row = rows.intact(found).get(row_id)
        if row_id == ROOT:
            self._name = name
            self._put(rows.NAME, "", name)
        elif row is not None or found[-1][3] == rows.BRANCH:
            self._branches[name] = row_id
            self._put(rows.BRANCH_NAME, row_id, name)
        if row is not None:
            with suppress(CorruptLog):
                payload = self._move_players(row) if row_id == ROOT else row.payload
                if self._rewrite:
                    previous = rows.link(found[0][-1]) if len(found) > 1 else b""
                    self._replace(row._replace(name=None, payload=payload), previous)

    def _move_players(self, creation: Row) -> bytes:
        made = unpack(creation.payload)
        players = made.pop("players")
        for seat, player in enumerate(players):
            self._put(rows.PLAYER, seat, player)
        self._put(rows.RULES, made["version"], made["rules"])
        return pack({**made, "seats": len(players)})

    def _replace(self, row: Row, previous: bytes) -> None:
        checksum = rows.migrated_checksum(previous, row[:-1], row.checksum)
        self._db.execute(
            "UPDATE events SET name = NULL, payload = ?, checksum = ? WHERE game = ? AND id = ?",
            (row.payload, checksum, row.game, row.id),
        )

    def _add_head(self, branch: int, last: int, is_over: bool) -> int:
        """Gives the time of the branch's newest row. Whose turn it is takes the rules to say."""
        ((time, tail, later),) = self._db.execute(
            "SELECT max(time * (id = ?2)), max(id), max(id > ?2 AND branch = ?3) FROM events "
            "WHERE game = ?1 AND id BETWEEN ?2 AND ?4",
            (self._game, last, branch, 1 << 62 if branch == ROOT else last),
        )
        time = time if type(time) is int else 0
        head = HeadRow.of(self._game, branch, last, branch, "" if is_over else None, time)
        values = (*head, last if later else tail)
        self._db.execute(f"INSERT OR REPLACE INTO heads VALUES ({_marks(values)})", values)
        return time


def _marks(values: tuple[Any, ...]) -> str:
    return ", ".join("?" * len(values))


def fill_feed(db: Connection) -> None:
    """Every past command, by time, and in each game's order even if the clock went back."""
    db.create_function("feed_tag", 1, lambda checksum: rows.feed_tag(checksum, None))
    db.execute(
        """INSERT INTO feed (game, revision, tag)
        SELECT game, id, feed_tag(checksum) FROM (
            SELECT game, id, checksum, lead(kind) OVER by_game AS next,
                max(CASE typeof(time) WHEN 'integer' THEN time END) OVER by_game AS moment
            FROM events WHERE typeof(game) = 'integer' AND typeof(id) = 'integer'
            WINDOW by_game AS (PARTITION BY game ORDER BY id)
        ) WHERE next IS NOT 'auto' AND typeof(checksum) = 'blob' ORDER BY moment, game, id"""
    )
