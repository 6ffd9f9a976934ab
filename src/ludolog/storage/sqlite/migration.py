"""Bringing a new or older file to the current format, inside the caller's transaction."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from ludolog.errors import CorruptLog
from ludolog.events.codec import pack, unpack
from ludolog.names import MAIN, is_name
from ludolog.projections.endings import FINISHED
from ludolog.storage import checking, format_2, rows
from ludolog.storage.backend import FORMAT, UPGRADED
from ludolog.storage.rows import ROOT, Entry, HeadRow, Row
from ludolog.storage.sqlite import schema

#: By format, the tables that a migration replaces, and their columns.
OLD_TABLES = {
    1: {
        "heads": "game, branch, last, seal",
        "results": format_2.RESULTS.partition(", reason")[0],
        "tokens": "game, seat, hash",
        "bots": "game, seat, bot",
    },
    2: {"heads": f"{format_2.HEADS}, tail", "results": format_2.RESULTS},
}
#: What format 1's indexes call each game and branch, by the game and id of the row that began it.
Names = Mapping[tuple[int, int], str]
_RESULT_TYPES = [str, int, str, int, int, str, int, int, str, int]


def migrate(db: Connection, version: int) -> None:
    """Version 0 is an empty file. Any cache or index that a file lacks is made too."""
    present = schema.names(db)
    if 0 < version < FORMAT:
        schema.drop_guards(db)
        db.execute("DROP INDEX IF EXISTS undos")
    old = OLD_TABLES.get(version, {})
    for table, columns in old.items():
        db.execute(f"CREATE TEMP TABLE old_{table} ({columns})")
        if table in present:
            db.execute(f"INSERT INTO old_{table} SELECT {columns} FROM {table}")
            db.execute(f"DROP TABLE {table}")
    schema.create(db, schema.TABLES)

    if version == 1:
        tables = {table: db.execute(f"SELECT * FROM old_{table}") for table in old}
        from_format_1(db, tables, _indexed_names(db, present))
        db.execute("DROP INDEX IF EXISTS games_by_name")
        schema.leave_task(db, schema.SCRUB)
    elif version == 2:
        heads = db.execute("SELECT * FROM old_heads")
        db.executemany(schema.SET_HEAD, ((*format_2.head(row[:-1]), row[-1]) for row in heads))
        results = db.execute(f"SELECT * FROM old_results {format_2.BY_SEAT}")
        db.executemany(schema.insertion("results"), format_2.results(results))
    for table in old:
        db.execute(f"DROP TABLE old_{table}")
    if old:
        mark_games(db)
        # Earlier releases use `heads` in every write, and SQLite's error will quote this name.
        db.execute(f'CREATE VIEW heads AS SELECT * FROM "{UPGRADED}"')
        schema.leave_task(db, schema.FORGET_OLD)

    kept = present | {"branch_heads"} if "heads" in present & old.keys() else present
    if version and not kept.issuperset(rows.CACHES):
        schema.fill_playing(db)
        schema.leave_task(db, schema.REBUILD)
    schema.create(db, schema.INDEXES)
    if version < FORMAT:
        schema.create(db, schema.TRIGGERS)
        db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {FORMAT}")


def forget_old(db: Connection) -> None:
    db.execute("DROP VIEW IF EXISTS heads")
    db.execute("DROP INDEX IF EXISTS branches_by_name")
    db.execute("DELETE FROM pending WHERE task = ?", (schema.FORGET_OLD,))


def mark_games(db: Connection) -> None:
    games = db.execute("SELECT game FROM metadata WHERE kind = ?", (rows.NAME,)).fetchall()
    db.executemany(schema.insertion("metadata", "IGNORE"), (format_2.mark(*game) for game in games))


def _indexed_names(db: Connection, present: set[str]) -> Names:
    found = {}
    for index, rows_in_it in ("branches_by_name", "name IS NOT NULL"), ("games_by_name", "id = 1"):
        sql = f"SELECT game, id, name FROM events INDEXED BY {index} WHERE {rows_in_it}"
        for game, row_id, name in db.execute(sql) if index in present else ():
            found[game, row_id] = name
    return found


def from_format_1(
    db: Connection, tables: Mapping[str, Iterable[Sequence[Any]]], names: Names
) -> None:
    """Move the names out of the log, where they could not be erased, and fill the new tables."""
    old: dict[str, dict[Any, list[Any]]] = {table: defaultdict(list) for table in tables}
    for table, found in tables.items():
        for game, *rest in found:
            old[table][game].append(rest)
    indexed: dict[int, dict[int, str]] = defaultdict(dict)
    for (game, row_id), name in names.items():
        if type(game) is int and type(row_id) is int and is_name(name):
            indexed[game][row_id] = name
    uses = Counter(own[ROOT] for own in indexed.values() if ROOT in own)
    logged = db.execute("SELECT DISTINCT game FROM events WHERE typeof(game) = 'integer'")
    # If only an index knows of a game, it is the index that is damaged.
    for game in sorted({game for (game,) in logged} | (indexed.keys() & old["heads"].keys())):
        own = {n: name for n, name in indexed[game].items() if n > ROOT or uses[name] == 1}
        _Game(db, game).convert(old, own)
    db.executemany(schema.insertion("feed"), checking.new_feed(db.execute))


class _Game:
    """One game of format 1. A damaged row is left as it is."""

    def __init__(self, db: Connection, game: int) -> None:
        self._db, self._game = db, game
        self._name: str | None = None
        self._branches = {MAIN: ROOT}

    def convert(self, old: dict[str, dict[Any, list[Any]]], indexed: dict[int, str]) -> None:
        sql = "SELECT id, kind FROM events NOT INDEXED WHERE game = ? AND name IS NOT NULL"
        named = dict(self._db.execute(sql, (self._game,)).fetchall())
        for row_id in sorted(n for n in {ROOT, *indexed, *named} if type(n) is int):
            self._move_names(row_id)
        # Where the row is damaged, only an index can say what the game or branch was called.
        self._name = self._name or indexed.get(ROOT)
        if self._name is not None:
            self._put(rows.NAME, "", self._name)
        begun = {branch for branch, _, _ in old["heads"][self._game]}
        begun |= {row_id for row_id, kind in named.items() if kind == rows.BRANCH}
        for branch in sorted((indexed.keys() & begun) - {*self._branches.values()}):
            if self._branches.setdefault(indexed[branch], branch) == branch:
                self._put(rows.BRANCH_NAME, branch, indexed[branch])
        for seat, hashed in old["tokens"][self._name]:
            if type(hashed) is bytes and type(seat) is int:
                self._put(rows.TOKEN, seat, hashed.hex())
        for seat, bot in old["bots"][self._name]:
            if type(bot) is str and type(seat) is int:
                self._put(rows.BOT, seat, bot)
        results = sorted(filter(_is_result, old["results"][self._name]))
        for branch, last, seal in old["heads"][self._game]:
            if rows.digest((self._game, branch, last)) == seal:
                own = [result for result in results if self._branches.get(result[0]) == branch]
                self._add_caches(branch, last, own)

    def _put(self, kind: str, key: object, value: str) -> None:
        entry = Entry.of(self._game, kind, str(key), value)
        self._db.execute(schema.insertion("metadata", "REPLACE"), entry)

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
        with suppress(CorruptLog):  # a payload that is not msgpack stays, for `verify` to report
            payload = self._move_players(row) if row_id == ROOT else row.payload
            previous = found[0][-1] if len(found) > 1 else b""
            columns = row._replace(name=None, payload=payload)[:-1]
            self._db.execute(
                "UPDATE events SET name = NULL, payload = ?, checksum = ? "
                "WHERE game = ? AND id = ?",
                (payload, rows.migrated_checksum(rows.link(previous), columns, row[-1]), *row[:2]),
            )

    def _move_players(self, creation: Row) -> bytes:
        made = unpack(creation.payload)
        players = made.pop("players")
        for seat, player in enumerate(players):
            self._put(rows.PLAYER, seat, player)
        self._put(rows.RULES, made["version"], made["rules"])
        return pack({**made, "seats": len(players)})

    def _add_caches(self, branch: int, last: int, results: list[Any]) -> None:
        """Only the rules know whose turn it is, so that is left for the rebuild."""
        ((time, tail, later),) = self._db.execute(
            "SELECT max(time * (id = ?2)), max(id), max(id > ?2 AND branch = ?3) FROM events "
            "WHERE game = ?1 AND id BETWEEN ?2 AND ?4",
            (self._game, last, branch, 1 << 62 if branch == ROOT else last),
        )
        time = time if type(time) is int else 0
        head = HeadRow.of(
            self._game, branch, last, branch, "" if results else None, time, None, None
        )
        self._db.execute(schema.SET_HEAD, (*head, last if later else tail))
        seats = [(self._name, *result, FINISHED, time, self._game, branch) for result in results]
        sealed = format_2.results((*seat, rows.digest(seat)) for seat in seats)
        self._db.executemany(schema.insertion("results", "IGNORE"), sealed)


def _is_result(columns: list[Any]) -> bool:
    """Format 1 did not seal its results, so only their form can be checked."""
    with suppress(ValueError):
        return list(map(type, columns)) == _RESULT_TYPES and type(json.loads(columns[8])) is dict
    return False
