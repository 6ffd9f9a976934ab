"""Checking a store, from its checksums up to its games' rules, and rebuilding its caches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ludolog.errors import (
    CorruptLog,
    LudologError,
    NotFound,
    StorageError,
    UnknownRules,
    quote,
)
from ludolog.history import caches, heads, metadata, witness
from ludolog.history.heads import NOT_PLAY, Head
from ludolog.history.history import History
from ludolog.history.latest import Latest, with_ending
from ludolog.history.metadata import Header
from ludolog.projections.models import Finding, Verification
from ludolog.projections.position import Position, setup_of
from ludolog.storage.backend import UNREADABLE, Backend, Write, check_writable, game_ids
from ludolog.storage.rows import (
    END,
    EVENTS,
    HEAD,
    KINDS_OF_ENTRY,
    ROOT,
    Entry,
    HeadRow,
    ResultRow,
    Row,
    SnapshotRow,
    write_actors,
)

_CHUNK = 500


def verify(
    backend: Backend,
    read: Callable[[int], History],
    progress: Callable[[int, int], object] | None = None,
    *,
    rebuild: bool = False,
    accept: bool = False,
) -> Verification:
    """It reports damage, and never raises for it. `read` gives a game with nothing cached."""
    if rebuild:
        check_writable(backend)
    problems, notes = list[Finding](), list[Finding]()

    @contextmanager
    def blaming_file() -> Iterator[None]:
        try:
            yield
        except (CorruptLog, StorageError) as error:
            if error.code not in UNREADABLE:
                raise
            if not any(problem.code == "corrupt-file" for problem in problems):
                problems.append(Finding(game=None, code="corrupt-file", message=error.message))

    with blaming_file():
        for code, message in backend.check(repair=rebuild):
            is_repaired = code == "rebuilt" or (rebuild and code == "bad-cache")
            finding = Finding(game=None, code=code, message=message)
            (notes if is_repaired else problems).append(finding)
    # Writing to a file with damaged pages could spread the damage.
    rebuild = rebuild and not any(problem.code == "corrupt-file" for problem in problems)

    games: list[int] = []
    done = total = 0
    with blaming_file():
        games.extend(game_ids(backend))
        total = backend.count_rows()

    def tick(rows: int) -> None:
        nonlocal done, total
        done += rows
        total = max(done, total)
        if progress:
            progress(done, total)

    for game in games:
        check = _GameCheck(read(game), tick, rebuild=rebuild, accept=accept and rebuild)
        check.run()
        problems += check.problems
        notes += check.notes
    if progress:
        progress(total, total)
    if any(problem.game and problem.code == "corrupt-log" for problem in problems):
        # The feed cannot match a damaged game, and that is no second fault.
        problems = [problem for problem in problems if problem.code != "bad-feed"]
    return Verification(
        sqlite_version=backend.version,
        games=len(games),
        events=total,
        problems=problems,
        notes=notes,
    )


class _GameCheck:
    """One pass over a game's rows, in the order of writing and in constant memory.

    With `rebuild`, the game's caches are written anew. Results that the installed rules would
    change are kept, unless they are accepted.
    """

    def __init__(
        self, history: History, tick: Callable[[int], None], *, rebuild: bool, accept: bool
    ) -> None:
        self.problems: list[Finding] = []
        self.notes: list[Finding] = []
        self._history = history
        self._log = history.log
        self._tick = tick
        self._rebuild = rebuild
        self._accept = accept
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
                entries = backend.metadata(game, KINDS_OF_ENTRY)
                if not all(entry.is_intact for entry in entries):
                    raise self._log.damaged(None)
                stored = entries, backend.heads(game), self._recorded()
                if self._history.latest() is latest:
                    return self._check_caches(latest, names, *stored)
        except NotFound:
            return None  # it has been deleted meanwhile
        except (CorruptLog, StorageError) as error:
            if isinstance(error, CorruptLog):
                self.problems.append(self._finding(error.code, error.message, error.event))
            elif error.code in UNREADABLE:
                self.problems.append(self._finding("corrupt-log", error.message))
            else:
                raise

    def _recorded(self) -> list[ResultRow] | None:
        """None if the table cannot be read, which is a fault of the file and not of this game."""
        try:
            return self._log.backend.results(self._log.game)
        except CorruptLog:
            return None

    def _finding(self, code: str, message: str, event: int | None = None) -> Finding:
        return Finding(game=self._log.name, event=event, code=code, message=message)

    def _bad_cache(self, what: str, event: int | None = None) -> None:
        if self._rebuild:
            if not any(note.code == "results-accepted" for note in self.notes):
                self.notes.append(self._finding("rebuilt", f"{what} It has been rebuilt.", event))
        else:
            message = f"{what} The log is sound: run 'ludolog verify --rebuild'."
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
                if self._can_replay and row.kind not in (*NOT_PLAY, END, HEAD):
                    with self._blaming_rules(row):
                        position = self._positions[row.branch] = self._replay(latest, row)
                    if row.kind in EVENTS and row.id != ROOT:
                        remade += self._check_snapshot(row, position, stored.get(row.id))
                dealer = heads.dealer_after(row, before.dealer if before else row.branch)
                played = before.played if before and row.kind in NOT_PLAY else row
                self._heads[row.branch] = Head(row, played, dealer)
            if remade:
                log.backend.save_caches(Write(log.game, log.tail(), snapshots=remade))
            self._tick(last - first + 1)
            self._checked = last

    def _replay(self, latest: Latest, row: Row) -> Position:
        history = self._history
        setup = history.setup(ROOT, latest.header.players)
        if row.id == ROOT:
            return history.opening(setup)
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
        position = history.opening(setup)
        for _, reached in history.positions(position, self._log.line(self._log.row(ROOT), target)):
            position = reached
        return position

    @contextmanager
    def _blaming_rules(self, row: Row) -> Iterator[None]:
        try:
            yield
        except LudologError:
            raise
        except Exception as error:
            message = (
                f"The installed rules fail at event {row.id} of the game {quote(self._log.name)} "
                f"({type(error).__name__}): {error}"
            )
            raise witness.RulesChanged(message, event=row.id) from error

    def _step(self, position: Position, row: Row) -> Position:
        event = self._history.event(row)
        try:
            return next(self._history.positions(position, [row], check=True))[1]
        except CorruptLog as refusal:  # the host may be told more than a seat is
            error = refusal.__cause__
            code = error.code if isinstance(error, LudologError) else type(error).__name__
            message = (
                f"Event {row.id} of the game {quote(self._log.name)}, '{event}' at ply {row.ply}, "
                f"is refused by the installed rules ({code}): {error}"
            )
            raise witness.RulesChanged(message, event=row.id) from error

    # The caches

    def _check_snapshot(
        self, row: Row, position: Position, stored: SnapshotRow | None
    ) -> list[SnapshotRow]:
        """Gives the snapshot to write, if one is to be."""
        snapshots = self._history.snapshots
        is_bad = (
            stored is not None and snapshots.decode(setup_of(position), row, stored) != position
        )
        if is_bad:
            self._bad_cache(f"The snapshot at event {row.id} is wrong.", row.id)
        is_missing = stored is None and row.depth % self._history.snapshot_every == 0
        if self._rebuild and (is_bad or is_missing) and (data := snapshots.encode(position)):
            return [snapshots.sealed(row, data)]
        return []

    def _check_caches(
        self,
        latest: Latest,
        names: dict[int, str],
        entries: list[Entry],
        saved: list[HeadRow],
        recorded: list[ResultRow] | None,
    ) -> None:
        log, tail = self._log, latest.tail.id
        live = {n: head for n, head in self._heads.items() if not heads.is_deletion(head.last)}
        known = {row.branch: row for row in saved if row.is_intact}
        if lost := [row.last for row in known.values() if row.last > tail]:
            if not self._rebuild or live.keys() != names.keys():
                raise log.damaged(tail + 1, "is missing: the end of the log has been lost")
            message = f"Events {tail + 1} to {max(lost)} are lost. The game now ends before."
            self.notes.append(self._finding("rebuilt", message, tail + 1))
        if live.keys() != names.keys() or not latest.header.name:
            raise log.damaged(None)
        if recorded is None:
            return

        outcomes = {}
        for branch, head in live.items():
            is_current = branch in known and known[branch].last == head.last.id
            if is_current:
                head = head._replace(to_act=known[branch].to_act, witness=known[branch].witness)
            own = [row for row in recorded if row.branch_id == branch and _holds(row, head)]
            if self._can_replay:
                with self._blaming_rules(head.played):
                    head, own = self._by_the_rules(latest.header, names[branch], head, own)
            live[branch], outcomes[branch] = head, own

        # A migration or a dropped table leaves gaps, which a read-only store cannot fill.
        may_lack = log.backend.readonly and log.backend.needs_rebuild()
        are_right = all(row.branch in live and _agrees(row, live[row.branch]) for row in saved)
        if not lost and not (are_right and (may_lack or len(saved) == len(live))):
            self._bad_cache("A stored branch head is wrong or missing.")
        expected = {row for rows in outcomes.values() for row in rows}
        if set(recorded) != expected and not (may_lack and expected.issuperset(recorded)):
            self._bad_cache("Its part of the results table is wrong.")
        unfindable = {one[1:3]: Entry.of(*one[:4]) for one in entries if one != Entry.of(*one[:4])}
        if unfindable:
            self._bad_cache("The text that it is found by is wrong.")

        if self._rebuild:
            strays = {row.branch for row in saved} | {row.branch_id for row in recorded}
            write = Write(log.game, latest.tail, metadata=unfindable)
            write.heads = dict.fromkeys(strays) | {n: head.stored() for n, head in live.items()}
            write.results = {n: outcomes.get(n, []) for n in write.heads}
            write.only_code = self._history.snapshots.code if self._can_replay else None
            log.backend.save_caches(write)
        elif not (self.problems or log.backend.readonly):
            # A game from an earlier format gets its witness.
            heads_now = {row.branch: live[row.branch].stored() for row in saved if not row.witness}
            if heads_now and self._can_replay:
                log.backend.save_caches(Write(log.game, latest.tail, heads=heads_now))

    def _by_the_rules(
        self, header: Header, branch: str, stored: Head, recorded: list[ResultRow]
    ) -> tuple[Head, list[ResultRow]]:
        """The head and results that a branch should have.

        `recorded` holds only undamaged results, so a difference means that the rules have changed.
        """
        position = self._positions[stored.branch]
        if stored.ending:
            position = with_ending(position, self._log.row(stored.ending))
        said = witness.of(self._history.snapshots.code, position)
        head = stored._replace(to_act=write_actors(position.to_act), witness=said)
        now = caches.results(header.name, branch, header.player_ids, head, position)
        name = quote(f"{header.name}:{branch}", limit=200)
        if not _scores(recorded) <= _scores(now) or (now and stored.to_act and not recorded):
            message = (
                f"{name} was {_told(recorded)}, and by the installed rules it is {_told(now)}."
            )
        elif found := witness.difference(stored.witness, said):
            message = f"For {name}, the installed rules now give {found}."
        else:
            return head, now
        if self._accept:
            self.notes.append(self._finding("results-accepted", message, head.event))
            return head, now
        message += f" The record is kept. {witness.REMEDIES}"
        self.problems.append(self._finding("rules-changed", message, head.event))
        return stored, recorded


def _holds(row: ResultRow, head: Head) -> bool:
    """Was this result recorded for the branch as it now stands?"""
    return row.is_intact and (row.plies, row.ended) == (head.last.ply, head.ended)


def _scores(rows: list[ResultRow]) -> set[tuple[int, int, int]]:
    return {(row.seat, row.score, row.won) for row in rows}


def _told(rows: list[ResultRow]) -> str:
    if not rows:
        return "unfinished"
    rows = sorted(rows, key=lambda row: row.seat)
    winners = " and ".join(f"seat {row.seat}" for row in rows if row.won) or "nobody"
    return f"won by {winners} with the scores {', '.join(str(row.score) for row in rows)}"


def _agrees(row: HeadRow, head: Head) -> bool:
    head = head._replace(witness=row.witness)  # `_by_the_rules` has checked the witness
    return row in (head.stored(), head._replace(to_act=None).stored())
