"""Checking a store from its file up to the rules of its games."""

import sqlite3
from collections.abc import Callable
from typing import Any

from ludolog.errors import CorruptLog, IllegalMove, LudologError, UnknownRules, quote
from ludolog.events.moves import Deal, Dealt
from ludolog.projections.position import Position, admit, advance
from ludolog.store import heads, results, schema
from ludolog.store.database import Database
from ludolog.store.history import History
from ludolog.store.log import AUTO, DEAL, MOVE, ROOT, Row
from ludolog.store.reports import Finding, Verification
from ludolog.store.shelf import Shelf

_TICK_EVERY = 500


def verify(shelf: Shelf, progress: Callable[[int, int], object], *, rebuild: bool) -> Verification:
    db = shelf.db
    problems, notes = _check_file(db), []
    names: dict[int, str] = {}
    done = total = 0
    try:
        names = shelf.names()
        ((total,),) = db.run("SELECT count(*) FROM events")
    except CorruptLog as error:
        problems.append(Finding(game=None, code=error.code, message=error.message))

    def tick(rows: int) -> None:
        nonlocal done
        done += rows
        progress(min(done, total), total)

    for game, name in names.items():
        # One transaction a game, so that its log and caches are seen at the same moment.
        with db if rebuild else db.reading():
            check = GameCheck(shelf.read_afresh(game, name), tick, rebuild=rebuild)
            check.run()
            shelf.forget()
        problems += check.problems
        notes += check.notes
    if strays := {row["game"] for row in results.stored(db)} - {*shelf.names().values()}:
        message = f"The results table has rows for {len(strays)} games that the log does not."
        (notes if rebuild else problems).append(
            Finding(game=None, code="bad-cache", message=message)
        )
        if rebuild:
            with db:
                db.run(
                    "DELETE FROM results WHERE game NOT IN (SELECT name FROM events WHERE id = 1)"
                )
    progress(total, total)
    return Verification(
        sqlite_version=sqlite3.sqlite_version,
        games=len(names),
        events=total,
        problems=problems,
        notes=notes,
    )


def _check_file(db: Database) -> list[Finding]:
    try:
        faults = [text for (text,) in db.run("PRAGMA integrity_check(5)") if text != "ok"]
    except CorruptLog as error:
        faults = [error.message]
    found = [Finding(game=None, code="corrupt-file", message=str(fault)) for fault in faults]
    present = {name for (name,) in db.run("SELECT name FROM sqlite_master WHERE type = 'trigger'")}
    if missing := [name for name in schema.TRIGGERS if name not in present]:
        message = f"The log is no longer guarded: these triggers are gone: {', '.join(missing)}."
        found.append(Finding(game=None, code="unguarded", message=message))
    return found


class GameCheck:
    """One pass over a game's rows, in the order of writing and in constant memory.

    With `rebuild`, the game's caches are written anew along the way.
    """

    def __init__(self, history: History, tick: Callable[[int], None], *, rebuild: bool) -> None:
        self.problems: list[Finding] = []
        self.notes: list[Finding] = []
        self._history = history
        self._log = history.log
        self._tick = tick
        self._rebuild = rebuild
        self._last: dict[int, Row] = {}
        self._heads: dict[int, Position] = {}
        self._next_snapshot: int | None = None
        # The positions that an undo, redo or branch comes back to, and the last row that does.
        self._kept: dict[int, Position] = {}
        self._wanted_until: dict[int, int] = {}

    def run(self) -> None:
        try:
            self._log.refresh()
            replayable = self._prepare()
            for row in self._log.rows(ROOT, self._log.tail[0]):
                if replayable:
                    self._replay(row)
                self._last[row.branch] = row
                if row.id % _TICK_EVERY == 0:
                    self._tick(_TICK_EVERY)
            self._tick(self._log.tail[0] % _TICK_EVERY)
            self._check_heads()
            if replayable:
                self._check_results()
        except CorruptLog as error:
            self.problems.append(self._finding(error.code, error.message, error.event))

    def _finding(self, code: str, message: str, event: int | None = None) -> Finding:
        return Finding(game=self._log.name, event=event, code=code, message=message)

    def _bad_cache(self, what: str, event: int | None = None) -> None:
        if self._rebuild:
            self.notes.append(self._finding("rebuilt", f"{what} It has been rebuilt.", event))
        else:
            message = f"{what} The log is sound: rebuild the caches."
            self.problems.append(self._finding("bad-cache", message, event))

    def _prepare(self) -> bool:
        history, log = self._history, self._log
        try:
            self._next_snapshot = history.snapshots.first_after(ROOT)
        except UnknownRules as error:
            message = f"{error.message} Only its checksums and branch heads were checked."
            self.notes.append(self._finding(error.code, message))
            return False
        if self._rebuild:
            history.snapshots.drop_stale()
        sql = "SELECT parent, max(id) FROM events WHERE game = ? AND kind IN (?, ?, ?) GROUP BY 1"
        self._wanted_until = dict(log.db.run(sql, (log.game, "undo", "redo", "branch")))
        return True

    def _replay(self, row: Row) -> None:
        history = self._history
        if row.id == ROOT:
            position = Position(history.table, history.opening_state(), 0)
        elif row.kind in (MOVE, DEAL, AUTO):
            if row.branch not in self._last or self._last[row.branch].head != row.parent:
                raise self._log.damaged(row.id, "does not follow from the events before it")
            position = self._step(self._heads[row.branch], row)
            self._check_snapshot(row, position.state)
        elif row.parent in self._kept:
            done = self._wanted_until[row.parent] == row.id
            position = self._kept.pop(row.parent) if done else self._kept[row.parent]
        else:
            raise self._log.damaged(row.id, "points to no move or deal")
        self._heads[row.branch] = position
        if row.id in self._wanted_until:
            self._kept[row.id] = position

    def _step(self, position: Position, row: Row) -> Position:
        event = self._history.event(row)
        try:
            if isinstance(event, Dealt):
                if admit(position, Deal(event.piece), None) != event:
                    raise IllegalMove("It does not answer the draw that is waiting.")
            else:
                admit(position, event.move, event.seat)
            return advance(position, event)
        except Exception as error:
            code = error.code if isinstance(error, LudologError) else type(error).__name__
            message = (
                f"Event {row.id} of the game {quote(self._log.name)}, '{event}' at ply {row.ply}, "
                f"is refused by the installed rules ({code}): {error}"
            )
            raise CorruptLog(message, code="rules-changed", event=row.id) from error

    def _check_snapshot(self, row: Row, state: Any) -> None:
        snapshots = self._history.snapshots
        if self._next_snapshot is not None and self._next_snapshot < row.id:
            self._next_snapshot = snapshots.first_after(row.id - 1)
        present = row.id == self._next_snapshot
        bad = present and snapshots.load(row) != state
        if bad:
            self._bad_cache(f"The snapshot at event {row.id} is wrong.", row.id)
        missing = not present and row.depth % self._history.snapshot_every == 0
        if self._rebuild and (bad or missing):
            snapshots.save(row, state)

    def _check_heads(self) -> None:
        log = self._log
        saved = heads.saved(log)
        if lost := [last for last in saved.values() if last is not None and last > log.tail[0]]:
            if not self._rebuild:
                raise log.damaged(log.tail[0] + 1, "is missing: the end of the log has been lost")
            message = f"Events {log.tail[0] + 1} to {max(lost)} are lost. The game now ends before."
            self.notes.append(self._finding("rebuilt", message, log.tail[0] + 1))
        elif any(b not in self._last or self._last[b].id != last for b, last in saved.items()):
            self._bad_cache("A stored branch head is wrong.")
        if self._rebuild:
            log.db.run("DELETE FROM heads WHERE game = ?", (log.game,))
            for last in self._last.values():
                heads.save(log, last)

    def _check_results(self) -> None:
        history, name = self._history, self._log.name
        ends = [(history.branch(branch), position) for branch, position in self._heads.items()]
        expected = [row for end in ends for row in results.expected(name, *end)]
        expected.sort(key=lambda row: (row["branch"], row["seat"]))
        if results.stored(self._log.db, "game = ?", name) != expected:
            self._bad_cache("Its part of the results table is wrong.")
            if self._rebuild:
                self._log.db.run("DELETE FROM results WHERE game = ?", (name,))
                for end in ends:
                    results.update(history, *end)
