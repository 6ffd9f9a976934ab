"""Making a sound store of what is left of a damaged one."""

import time
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from ludolog.errors import quote
from ludolog.events.codec import unpack
from ludolog.names import MAIN, composed, is_name
from ludolog.storage import rows
from ludolog.storage.rows import ROOT, Entry, HeadRow, ResultRow, Row
from ludolog.storage.sqlite import copying, feed, rewriting, schema
from ludolog.storage.sqlite.rewriting import Reading

_BEGINNINGS = {rows.MOVE, rows.DEAL, rows.BRANCH, rows.UNDO, rows.REDO, rows.FOLLOW, rows.END}
_BEGINNINGS |= {rows.METADATA, rows.TAKEBACK, rows.TIME, rows.FORFEIT, *rows.REWINDING}


class Loss(NamedTuple):
    game: str | None
    event: int | None
    code: str
    message: str


def salvage(copy: Path, draft: Path) -> list[Loss] | None:
    """Fill an empty file from a copy of a store. Gives None if it has no sign of being one."""
    with copy.open("rb") as file:
        is_ours = file.read(72)[68:] == schema.APPLICATION_ID.to_bytes(4, "big")
    with copying.open_draft(draft) as db:
        reading = rewriting.read_into(copy, db)
        if not (is_ours or db.execute("SELECT 1 FROM metadata LIMIT 1").fetchall()):
            return None
        with db:
            db.execute("BEGIN")
            schema.drop_guards(db)
            losses = _salvage_games(db, reading)
            schema.fill_playing(db)
            schema.create(db, schema.TRIGGERS)
        db.execute("VACUUM")  # the pages of what was taken out may still hold parts of it
    return losses


def _salvage_games(db: Connection, reading: Reading) -> list[Loss]:
    db.execute("CREATE INDEX feed_by_game ON feed (game)")
    games = db.execute(
        """SELECT game FROM events UNION SELECT game FROM metadata UNION SELECT game FROM feed
        UNION SELECT game_id FROM results UNION SELECT game FROM branch_heads"""
    ).fetchall()
    losses = [loss for (game,) in games for loss in _Game(db, game, reading).salvage()]
    db.execute("DROP INDEX feed_by_game")
    if not reading.has_all_metadata:
        what = "tokens or bots" if reading.is_format_1 else "tags, notes, tokens or bots"
        losses.append(Loss(None, None, "metadata-lost", f"Some {what} may be lost."))
    if not feed.is_sound(db) or any(loss.code in ("cut-short", "game-lost") for loss in losses):
        feed.restart(db)
        if not reading.is_format_1:
            message = "The feed has been made anew. Its readers must start from its beginning."
            losses.append(Loss(None, None, "feed-restarted", message))
    return losses


class _Game:
    def __init__(self, db: Connection, game: int, reading: Reading) -> None:
        self._db, self._game, self._reading = db, game, reading
        self._claims = {row[1]: Row._make(row) for row in self._select("events", "ORDER BY id")}
        self._sound = rows.intact(self._claims.values())
        self._heads = {row[1]: HeadRow._make(row) for row in self._select("branch_heads")}
        self._texts = {(kind, key): text for _, kind, key, text, *_ in self._select("metadata")}
        self._feed = self._select("feed")
        self._remarks: list[str] = []

    def _select(self, table: str, order: str = "") -> list[Any]:
        column = "game_id" if table == "results" else "game"
        sql = f"{schema.selection(table)} WHERE {column} = ? {order}"
        return self._db.execute(sql, (self._game,)).fetchall()

    def _delete(self, table: str, condition: str = "1", *values: object) -> None:
        column = "game_id" if table == "results" else "game"
        sql = f"DELETE FROM {table} WHERE {column} = ? AND {condition}"
        self._db.execute(sql, (self._game, *values))

    def salvage(self) -> list[Loss]:
        end = 0
        while end + 1 in self._sound:
            end += 1
        known = self._known_length(end)
        if known > end:
            while end and not self._ends_command(end):
                end -= 1
        if not end:
            return self._remove()
        self._delete("events", "id NOT BETWEEN 1 AND ?", end)
        last = {row.branch: row for row in map(self._sound.__getitem__, range(ROOT, end + 1))}
        live = {branch: row for branch, row in last.items() if not _is_deletion(row)}
        self._keep_metadata(end, live)
        self._keep_caches(live)
        name = self._texts[rows.NAME, ""]
        losses = [Loss(name, None, "metadata-lost", remark) for remark in self._remarks]
        if known > end:
            message = (
                f"The game {quote(name)} is lost from event {end + 1} on. "
                f"Its main line now ends at ply {live[ROOT].ply}."
            )
            losses.insert(0, Loss(name, end + 1, "cut-short", message))
        return losses

    def _known_length(self, end: int) -> int:
        """How many rows it had at least. A stray row or entry of the feed proves nothing alone."""
        headed = max((head.last for head in self._heads.values()), default=0)
        is_hinted = end + 1 in self._claims or any(entry[2] > end for entry in self._feed)
        return max(headed, *self._sound, end + 1 if is_hinted and headed != end else 0)

    def _ends_command(self, row_id: int) -> bool:
        following = self._claims.get(row_id + 1)
        if following is not None and following.kind in {*_BEGINNINGS, *rows.CONTINUING}:
            return following.kind in _BEGINNINGS
        checksum = self._sound[row_id].checksum
        return any(head.last == row_id for head in self._heads.values()) or any(
            # A feed that was made from the damaged log knows no more than the log does.
            (revision, tag) == (row_id, rows.feed_tag(checksum, to_act)) and to_act is not None
            for _, _, revision, to_act, tag in self._feed
        )

    def _remove(self) -> list[Loss]:
        """Leave only the rows of a deletion, which keep the id taken."""
        was_there = bool(self._texts or self._heads)
        claims = [row for row in self._claims.values() if row.kind == rows.DELETE]
        markers = [] if was_there else list(rows.intact(claims).values())
        for table in ("events", "metadata", "branch_heads", "results"):
            self._delete(table)
        if not markers and (was_there or self._sound or len(self._feed) > 1):
            now = time.time_ns() // 1_000_000
            columns = (self._game, 2, ROOT, rows.DELETE, 0, 0, 0, 0, None, b"", now, *[None] * 3)
            markers = [Row._make((*columns, rows.digest((b"", columns))))]
        self._db.executemany(schema.insertion("events"), markers)
        if not was_there and (claims or not markers):
            return []
        name = self._texts.get((rows.NAME, ""), f"#{self._game}")
        message = f"The game {quote(name)} is lost, since its beginning is damaged."
        return [Loss(name, ROOT, "game-lost", message)]

    # Metadata

    def _keep_metadata(self, end: int, live: dict[int, Row]) -> None:
        for kind, key in list(self._texts):
            if (kind == rows.NOTE and int(key) > end) or (
                kind == rows.BRANCH_NAME and int(key) not in live
            ):
                self._delete("metadata", "kind = ? AND key = ?", kind, key)
                del self._texts[kind, key]
        made = unpack(self._sound[ROOT].payload)
        self._put(rows.RULES, str(made["version"]), made["rules"])
        self._need(rows.NAME, "", "name", f"game-{self._game}")
        for seat in range(made["seats"]):
            self._need(rows.PLAYER, str(seat), f"player in seat {seat}", f"Seat {seat}")
        for branch in sorted(live.keys() - {ROOT}):
            self._need(rows.BRANCH_NAME, str(branch), "name for a branch", f"branch-{branch}")

    def _need(self, kind: str, key: str, what: str, stand_in: str) -> None:
        if (kind, key) in self._texts:
            return
        text = self._reading.indexed.get((self._game, kind, key), "")
        if not (text and text.isprintable() if kind == rows.PLAYER else is_name(text)):
            text = stand_in
        while self._is_taken(kind, text):
            text = stand_in = f"{stand_in}-2"
        self._put(kind, key, text)
        name = quote(self._texts[rows.NAME, ""])
        self._remarks.append(f"The game {name} had lost its {what}, which is now {quote(text)}.")

    def _is_taken(self, kind: str, text: str) -> bool:
        sql = "SELECT game FROM metadata WHERE kind = ? AND lookup = ?"
        games = {game for (game,) in self._db.execute(sql, (kind, composed(text)))}
        return bool(games) if kind == rows.NAME else self._game in games

    def _put(self, kind: str, key: str, text: str) -> None:
        self._texts[kind, key] = text
        entry = Entry.of(self._game, kind, key, text)
        self._db.execute(schema.insertion("metadata", "REPLACE"), entry)

    # Caches

    def _keep_caches(self, live: dict[int, Row]) -> None:
        """Results are kept where they still hold: the rules may have changed since."""
        heads = self._heads
        stale = {n for n, head in heads.items() if n not in live or head.last != live[n].id}
        results = list(map(ResultRow._make, self._select("results")))
        for row in results:
            branch, texts = row.branch_id, self._texts
            named = MAIN if branch == ROOT else texts.get((rows.BRANCH_NAME, str(branch)))
            now = texts[rows.NAME, ""], named, texts.get((rows.PLAYER, str(row.seat)))
            if (
                (row.game, row.branch, row.player) != now
                or row.player_id != texts.get((rows.PLAYER_ID, str(row.seat)))
                or branch in stale
                or row.plies != live[branch].ply
                or sum(other.branch_id == branch for other in results) != row.players
            ):
                self._delete("results", "branch_id = ?", branch)
        for branch in stale:
            self._delete("branch_heads", "branch = ?", branch)


def _is_deletion(row: Row) -> bool:
    return row.kind == rows.METADATA and "deleted" in unpack(row.payload)
