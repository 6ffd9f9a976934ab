"""Checking one game, from its checksums up to its rules."""

from collections.abc import Callable
from typing import Any

from ludolog.errors import CorruptLog, IllegalMove, LudologError, NotFound, UnknownRules, quote
from ludolog.events.moves import Deal, Dealt
from ludolog.history import heads, metadata, results
from ludolog.history.heads import ASIDE, Head
from ludolog.history.history import History, Latest, with_ending
from ludolog.projections.models import Finding
from ludolog.projections.position import Position, admit, advance
from ludolog.storage.backend import Write
from ludolog.storage.rows import (
    END,
    EVENTS,
    NOTE,
    ROOT,
    HeadRow,
    ResultRow,
    Row,
    SnapshotRow,
    write_actors,
)

_CHUNK = 500


class GameCheck:
    """One pass over a game's rows, in the order of writing and in constant memory.

    With `rebuild`, the game's caches are written anew.
    """

    def __init__(self, history: History, tick: Callable[[int], None], *, rebuild: bool) -> None:
        self.problems: list[Finding] = []
        self.notes: list[Finding] = []
        self._history = history
        self._log = history.log
        self._tick = tick
        self._rebuild = rebuild
        self._can_replay = True
        self._checked = 0
        self._heads: dict[int, Head] = {}
        self._positions: dict[int, Position] = {}

    def run(self) -> None:
        try:
            self._prepare(self._history.latest())
            while True:  # until the log and the caches have been seen at the same moment
                latest = self._history.latest()
                self._check_rows(latest)
                backend, game = self._log.backend, self._log.game
                names = metadata.branch_names(self._log)
                metadata.by_number(self._log, NOTE)
                stored = backend.heads(game), backend.results(game)
                if self._history.latest() is latest:
                    return self._check_caches(latest, names, *stored)
        except NotFound:
            return None  # it has been deleted meanwhile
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

    def _prepare(self, latest: Latest) -> None:
        try:
            self._history.setup(ROOT, latest.header.players)
        except UnknownRules as error:
            message = f"{error.message} Only its checksums and branch heads were checked."
            self.notes.append(self._finding(error.code, message))
            self._can_replay = False

    # The log

    def _check_rows(self, latest: Latest) -> None:
        log = self._log
        for first in range(self._checked + 1, latest.tail.id + 1, _CHUNK):
            last = min(first + _CHUNK - 1, latest.tail.id)
            stored, remade = {}, []
            if self._can_replay:
                code = self._history.snapshots.code
                found = log.backend.snapshots(log.game, code, first, last, _CHUNK)
                stored = {snapshot.event: snapshot for snapshot in found}
            for row in log.rows(first, last):
                before = self._heads.get(row.branch)
                if row.kind in EVENTS and row.parent != (before.event if before else 0):
                    raise log.damaged(row.id, "does not follow from the events before it")
                if self._can_replay and row.kind not in (*ASIDE, END):
                    position = self._positions[row.branch] = self._replay(latest, row)
                    if row.kind in EVENTS and row.id != ROOT:
                        remade += self._check_snapshot(row, position.state, stored.get(row.id))
                dealing = heads.dealing_after(row, before.dealing if before else row.branch)
                played = before.played if before and row.kind in ASIDE else row
                self._heads[row.branch] = Head(row, played, dealing)
            if remade:
                log.backend.save_caches(Write(log.game, log.tail(), snapshots=remade))
            self._tick(last - first + 1)
            self._checked = last

    def _replay(self, latest: Latest, row: Row) -> Position:
        history = self._history
        setup = history.setup(ROOT, latest.header.players)
        if row.id == ROOT:
            return Position(setup, history.opening_state(), 0)
        if row.kind in EVENTS:
            return self._step(self._positions[row.branch], row)
        target = self._log.row(row.parent)
        if target.kind not in EVENTS:
            raise self._log.damaged(row.id, "points to no move or deal")
        for branch, head in list(self._heads.items())[-4:]:
            if head.event == target.id and branch in self._positions:
                return self._positions[branch]
        # The snapshots before it have been checked by now, unless one was found wrong.
        if not self.problems:
            return history.position(setup, target)
        state = history.opening_state()
        for _, reached in history.states(state, self._log.line(self._log.row(ROOT), target)):
            state = reached
        return Position(setup, state, target.ply)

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

    # The caches

    def _check_snapshot(
        self, row: Row, state: Any, stored: SnapshotRow | None
    ) -> list[SnapshotRow]:
        """Gives the snapshot to write, if one is to be."""
        snapshots = self._history.snapshots
        is_bad = stored is not None and snapshots.decode(row, stored) != state
        if is_bad:
            self._bad_cache(f"The snapshot at event {row.id} is wrong.", row.id)
        is_missing = stored is None and row.depth % self._history.snapshot_every == 0
        if self._rebuild and (is_bad or is_missing) and (data := snapshots.encode(state)):
            return [snapshots.sealed(row, data)]
        return []

    def _check_caches(
        self, latest: Latest, names: dict[int, str], saved: list[HeadRow], recorded: list[ResultRow]
    ) -> None:
        log, tail = self._log, latest.tail.id
        live = {n: head for n, head in self._heads.items() if not heads.is_deletion(head.last)}
        if live.keys() != names.keys():
            raise log.damaged(None)
        outcomes = {n: [row for row in recorded if row.branch_id == n] for n in live}
        known = {row.branch: row for row in saved if row.is_intact}
        for branch, head in live.items():
            to_act = known[branch].to_act if branch in known else None
            if self._can_replay:
                position = self._positions[branch]
                if head.ending:
                    position = with_ending(position, log.row(head.ending))
                to_act = write_actors(position.to_act)
                outcomes[branch] = results.expected(
                    latest.header.name, names[branch], head, position
                )
            live[branch] = head._replace(to_act=to_act)

        if lost := [row.last for row in known.values() if row.last > tail]:
            if not self._rebuild:
                raise log.damaged(tail + 1, "is missing: the end of the log has been lost")
            message = f"Events {tail + 1} to {max(lost)} are lost. The game now ends before."
            self.notes.append(self._finding("rebuilt", message, tail + 1))
        elif not all(row.branch in live and _agrees(row, live[row.branch]) for row in saved):
            self._bad_cache("A stored branch head is wrong.")
        if set(recorded) != {row for rows in outcomes.values() for row in rows}:
            self._bad_cache("Its part of the results table is wrong.")

        if self._rebuild:
            strays = {row.branch for row in saved} | {row.branch_id for row in recorded}
            write = Write(log.game, latest.tail)
            write.heads = dict.fromkeys(strays) | {n: head.stored() for n, head in live.items()}
            write.results = {n: outcomes.get(n, []) for n in write.heads}
            write.only_code = self._history.snapshots.code if self._can_replay else None
            log.backend.save_caches(write)


def _agrees(row: HeadRow, head: Head) -> bool:
    return row in (head.stored(), head._replace(to_act=None).stored())
