"""Bringing a new or older file to the current format.

Format 1 kept names in the log, where they could not be erased, and had no feed and no index.
A file that cannot be written is left as it is, and gets the new tables aside, in `temp`.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from sqlite3 import Connection
from typing import Any

from ludolog.errors import CorruptLog
from ludolog.events.codec import pack, unpack
from ludolog.names import MAIN, is_name
from ludolog.storage import rows
from ludolog.storage.backend import FORMAT
from ludolog.storage.rows import ROOT, Entry, HeadRow, ResultRow, Row
from ludolog.storage.sqlite import feed, schema
from ludolog.storage.sqlite.connections import error_number

#: The other tables of format 1, each with the columns that follow its `game`.
OLD_TABLES = {
    "heads": "branch, last, seal",
    "results": "branch, seat, player, score, won, rules, version, players, options, plies",
    "tokens": "seat, hash",
    "bots": "seat, bot",
}
#: What the old indexes call each game and branch, by the game and id of the row that began it.
Names = Mapping[tuple[int, int], str]
_RESULT_TYPES = [str, int, str, int, int, str, int, int, str, int]
_MOST_UNREADABLE_GAMES = 1000


def table_names(db: Connection, place: str = "main") -> set[str]:
    return {name for (name,) in db.execute(f"SELECT name FROM {place}.sqlite_master")}


def create_tables(db: Connection, names: list[str], place: str) -> None:
    for name in names:
        for statement in schema.creation(name, place):
            db.execute(statement)


def drop_guards(db: Connection) -> None:
    for trigger in schema.TRIGGERS:
        db.execute(f"DROP TRIGGER IF EXISTS {trigger}")


def add_guards(db: Connection) -> None:
    for trigger in schema.TRIGGERS:
        db.execute(schema.DEFINITIONS[trigger])


def add_indexes(db: Connection) -> None:
    for name in sorted(schema.INDEXES.keys() - table_names(db)):
        db.execute(schema.DEFINITIONS[name])


def migrate(db: Connection, version: int, names: Names | None = None) -> None:
    """From an empty file or format 1, inside the caller's transaction.

    `names` stand in for the old indexes, if the file no longer has them.
    """
    if version == 0:
        db.execute(schema.EVENTS)
        create_tables(db, list(schema.TABLES), "main")
    else:
        drop_guards(db)
        from_format_1(db, "main", names)
        db.execute("DROP INDEX IF EXISTS games_by_name")
        # This one is empty now. With it, the first release gets as far as the trigger's message.
        db.execute("DROP INDEX IF EXISTS branches_by_name")
        db.execute("CREATE INDEX branches_by_name ON events (game, name) WHERE name IS NOT NULL")
        feed.fill(db)
        db.execute("INSERT INTO pending VALUES (?)", (schema.SCRUB,))
    add_indexes(db)
    add_guards(db)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def _despite_damage(db: Connection) -> Iterator[None]:
    """Go on past a page that cannot be read. SQLite allows that only outside a transaction."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if error_number(error) != sqlite3.SQLITE_CORRUPT or db.in_transaction:
            raise


def from_format_1(db: Connection, place: str, names: Names | None = None) -> None:
    """Make and fill the new tables, all but the feed. Only in `main` is the log rewritten."""
    present = table_names(db)
    old: dict[str, dict[Any, list[Any]]] = {table: {} for table in OLD_TABLES}
    for table in present & OLD_TABLES.keys():
        with _despite_damage(db):
            for game, *rest in db.execute(f"SELECT game, {OLD_TABLES[table]} FROM main.{table}"):
                old[table].setdefault(game, []).append(rest)
        if place == "main":
            db.execute(f"DROP TABLE {table}")
    create_tables(db, [name for name in schema.TABLES if name not in present - {*old}], place)
    indexed: dict[int, dict[int, str]] = {}
    for (game, row_id), name in {**(names or {}), **_indexed_names(db, present)}.items():
        if type(game) is int and type(row_id) is int and is_name(name):
            indexed.setdefault(game, {})[row_id] = name
    uses = Counter(own[ROOT] for own in indexed.values() if ROOT in own)
    # A game that only an index knows of is damage to that index.
    for game in sorted({*_games(db), *(indexed.keys() & old["heads"].keys())}):
        own = {n: name for n, name in indexed.get(game, {}).items() if n > ROOT or uses[name] == 1}
        _Game(db, game, rewrite=place == "main").convert(old, own)
    db.execute(schema.FILL_PLAYING)
    db.execute("INSERT INTO pending VALUES (?)", (schema.REBUILD,))


def _indexed_names(db: Connection, present: set[str]) -> Names:
    found = {}
    for index, rows_in_it in ("branches_by_name", "name IS NOT NULL"), ("games_by_name", "id = 1"):
        with _despite_damage(db):
            sql = f"SELECT game, id, name FROM events INDEXED BY {index} WHERE {rows_in_it}"
            for game, row_id, name in db.execute(sql) if index in present else ():
                found[game, row_id] = name
    return found


def _games(db: Connection) -> Iterator[int]:
    sql, game, unreadable = "SELECT min(game) FROM events WHERE game > ?", 0, 0
    while unreadable < _MOST_UNREADABLE_GAMES:
        with _despite_damage(db):
            ((found,),) = db.execute(sql, (game,))
            if type(found) is not int:
                return
            game, unreadable = max(found, game + 1), 0
            yield game
            continue
        game, unreadable = game + 1, unreadable + 1


class _Game:
    """One game of format 1. A damaged row is left as it is."""

    def __init__(self, db: Connection, game: int, *, rewrite: bool) -> None:
        self._db, self._game, self._rewrite = db, game, rewrite
        self._name: str | None = None
        self._branches = {MAIN: ROOT}

    def convert(self, old: dict[str, dict[Any, list[Any]]], indexed: dict[int, str]) -> None:
        begun = {ROOT, *(branch for branch, _, _ in old["heads"].get(self._game, ()))}
        named = {ROOT, *indexed}
        with _despite_damage(self._db):
            sql = "SELECT id, kind FROM events NOT INDEXED WHERE game = ? AND name IS NOT NULL"
            found = dict(self._db.execute(sql, (self._game,)).fetchall())
            named |= {row_id for row_id in found if type(row_id) is int}
            begun |= {row_id for row_id, kind in found.items() if kind == rows.BRANCH}
        for row_id in sorted(named):
            with _despite_damage(self._db):
                self._move_names(row_id)
        # Where the row is damaged, only an index can say what the game or branch was called.
        self._name = self._name or indexed.get(ROOT)
        if self._name is not None:
            self._put(rows.NAME, "", self._name)
        for branch in sorted((indexed.keys() & begun) - {*self._branches.values()}):
            if self._branches.setdefault(indexed[branch], branch) == branch:
                self._put(rows.BRANCH_NAME, branch, indexed[branch])
        for seat, hashed in old["tokens"].get(self._name, ()):
            if type(hashed) is bytes and type(seat) is int:
                self._put(rows.TOKEN, seat, hashed.hex())
        for seat, bot in old["bots"].get(self._name, ()):
            if type(bot) is str and type(seat) is int:
                self._put(rows.BOT, seat, bot)
        results = list(filter(_is_result, old["results"].get(self._name, ())))
        finished = {self._branches.get(result[0]) for result in results}
        times = {}
        for branch, last, seal in old["heads"].get(self._game, ()):
            if rows.digest((self._game, branch, last)) == seal:
                with _despite_damage(self._db):
                    times[branch] = self._add_head(branch, last, branch in finished)
        for result in results:
            if (ended := self._branches.get(result[0], 0)) in times:
                added = "finished", times[ended], self._game, ended, b""
                row = ResultRow._make((self._name, *result, *added)).sealed()
                self._db.execute(schema.insertion("results", "IGNORE"), row)

    def _put(self, kind: str, key: object, value: str) -> None:
        entry = Entry.of(self._game, kind, str(key), value)
        self._db.execute("INSERT OR REPLACE INTO metadata VALUES (?, ?, ?, ?, ?, ?)", entry)

    def _move_names(self, row_id: int) -> None:
        sql = "SELECT * FROM events WHERE game = ? AND id BETWEEN ? AND ? ORDER BY id"
        found = self._db.execute(sql, (self._game, row_id - 1, row_id)).fetchall()
        row = rows.intact(found).get(row_id)
        if row is None or row.name is None:
            return
        if row_id == ROOT:
            self._name = row.name
        else:
            self._branches[row.name] = row_id
            self._put(rows.BRANCH_NAME, row_id, row.name)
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
        self._db.execute("REPLACE INTO heads VALUES (?, ?, ?, ?, ?, ?, ?, ?)", values)
        return time


def _is_result(columns: list[Any]) -> bool:
    """Format 1 did not seal its results, so only their form can be checked."""
    with suppress(ValueError):
        return list(map(type, columns)) == _RESULT_TYPES and type(json.loads(columns[8])) is dict
    return False
