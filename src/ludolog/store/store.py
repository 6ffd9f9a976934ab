"""One SQLite file that holds many games."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, Self

from ludolog.errors import BadOptions, CorruptLog, StorageError, UnknownRules, quote
from ludolog.projections.setup import DealerName, Players, read_setup
from ludolog.rules.protocol import AnyRules, Options
from ludolog.rules.registry import as_rules, find_rules
from ludolog.store import keys, payloads, results, schema, telling
from ludolog.store.commands import Pen
from ludolog.store.database import Database
from ludolog.store.game import Game
from ludolog.store.history import History
from ludolog.store.log import ROOT
from ludolog.store.names import MAIN, check_name
from ludolog.store.reports import GameInfo, Result, Verification
from ludolog.store.shelf import Shelf

FilePath = str | os.PathLike[str]


def open(
    path: FilePath,
    *,
    rules: Iterable[AnyRules | type[AnyRules]] = (),
    readonly: bool = False,
    create: bool = True,
    synchronous: Literal["full", "normal"] = "full",
    snapshot_every: int = 64,
    timeout: float = 30.0,
) -> "Store":
    """Open a store, or `":memory:"`. The file is made if it is missing, unless told otherwise.

    `rules` are games that are not installed as plug-ins. With `synchronous="normal"`, writes are
    quicker, and a power cut (but no crash) may lose the last of them. A state is stored after
    every `snapshot_every` events. A write waits `timeout` seconds for another process's.
    """
    if synchronous not in ("full", "normal"):
        raise BadOptions(f"synchronous is 'full' or 'normal', not {quote(synchronous)}.")
    if type(snapshot_every) is not int or snapshot_every < 1:
        raise BadOptions(f"snapshot_every is a whole number from 1, not {quote(snapshot_every)}.")
    if not isinstance(timeout, int | float) or not 0 <= timeout <= 86_400:
        raise BadOptions(f"timeout is from 0 to 86,400 seconds, not {quote(timeout)}.")
    own_rules = as_rules(list(rules) if isinstance(rules, Iterable) else rules)
    db = Database(
        _file_name(path), create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
    )
    try:
        return Store(Shelf(db, own_rules, snapshot_every))
    except BaseException:
        db.close()
        raise


def _file_name(path: object) -> str:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fsdecode(path):
        raise BadOptions(f"A file's path is needed, not {quote(path)}.", code="bad-path")
    return os.fsdecode(path)


class Store:
    """Get one from `ludolog.open`. Threads may share it; each process opens its own."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._db = shelf.db
        self._restore_caches()

    def __repr__(self) -> str:
        return f"<Store {self._db.path!r}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def _restore_caches(self) -> None:
        """Make the cache tables that are missing: in the file, or aside if it is read-only."""
        db = self._db
        present = {name for (name,) in db.run("SELECT name FROM sqlite_master")}
        if missing := [name for name in schema.CACHES if name not in present]:
            try:
                with db:
                    self._make_caches(missing, temporary=False)
            except StorageError as error:
                if error.code != "read-only":
                    raise
                self._make_caches(missing, temporary=True)

    def _make_caches(self, names: list[str], *, temporary: bool) -> None:
        for statement in schema.cache_statements(names, temporary=temporary):
            self._db.run(statement)
        for game, name in self._shelf.names().items() if "results" in names else ():
            with suppress(CorruptLog, UnknownRules):
                results.rebuild(self._shelf.read_afresh(game, name))

    def create(
        self,
        rules: str | AnyRules,
        name: str | None = None,
        players: Players = None,
        *,
        seed: int | None = None,
        options: Mapping[str, Any] | Options | None = None,
        dealer: DealerName = "auto",
        key: str | None = None,
    ) -> Game:
        """Start a game. `players` is a number or a list of names.

        Without a `name` it gets one like `rune-3`, and without a `seed` a secret random one.
        Raises UnknownRules, BadOptions, or Conflict if the name is taken.
        """
        shelf = self._shelf
        table = read_setup(find_rules(rules, None, shelf.own_rules), players, seed, options, dealer)
        table.opening_state()  # the rules may yet refuse these options
        if name is not None:
            check_name(name, "game")
        if not isinstance(rules, str):
            shelf.adopt(table.rules)
        made = (table.rules.name, name, *table.players, seed, payloads.options_json(table))
        receipt = keys.receipt(key, "store", "create", *made, table.dealer.manual)

        def deal(pen: Pen) -> None:
            pen.deal_out()
            pen.finish()

        return self._handle(shelf.create(table, name, receipt, deal), MAIN)

    def import_record(
        self, text: str | bytes, name: str | None = None, *, key: str | None = None
    ) -> Game:
        """Store the game in a record, given as text or as a file's bytes: all of it, or nothing.

        Every move is checked, and the error names the line.
        """
        from ludolog.store import importing

        if name is not None:
            check_name(name, "game")
        receipt = keys.receipt(key, "store", "import", name, text)
        if made := self._shelf.made_by(receipt):
            return self._handle(made, MAIN)
        plans = importing.check_record(text, self._shelf.own_rules)
        history = self._shelf.create(
            plans[0].table, name, receipt, lambda pen: importing.store_plans(pen, plans)
        )
        return self._handle(history, MAIN)

    def game(self, name: str, branch: str = MAIN) -> Game:
        """A handle on a stored game. Raises NotFound, or UnknownRules."""
        with self._db.lock:
            return self._handle(self._shelf.named(name), branch)

    def _handle(self, history: History, branch: str) -> Game:
        with self._db.lock:
            return Game(self._shelf, history, history.named(branch))

    def games(self) -> list[GameInfo]:
        """Every game, oldest first, even one that is damaged or whose rules are not installed."""
        with self._db.lock:
            sql = "SELECT DISTINCT game FROM results WHERE branch = ?"
            over = {name for (name,) in self._db.run(sql, (MAIN,))}
            return [
                _describe(self._shelf.read_afresh(game, name), name in over)
                for game, name in self._shelf.names().items()
            ]

    def results(self) -> list[Result]:
        """The `results` table: each seat's outcome on each branch whose game is over."""
        try:
            rows = results.stored(self._db)
            return [Result(**{**row, "options": json.loads(row["options"])}) for row in rows]
        except (ValueError, TypeError) as error:
            message = "The results table is damaged. Verify the store, and rebuild its caches."
            raise CorruptLog(message, code="bad-cache") from error

    def verify(
        self, *, rebuild: bool = False, progress: Callable[[int, int], object] | None = None
    ) -> Verification:
        """Check the file, the checksums and the caches, and replay every game with all checks.

        `rebuild` writes the caches anew. `progress(done, total)` is called with counts of events.
        """
        from ludolog.store.verifying import verify

        if rebuild:
            self._restore_caches()
        return verify(self._shelf, progress or (lambda done, total: None), rebuild=rebuild)

    def backup(self, path: FilePath) -> None:
        """Write a consistent copy to a new file, while other processes go on writing."""
        from ludolog.store.backup import back_up

        back_up(self._db, _file_name(path))


def _describe(history: History, is_over: bool) -> GameInfo:
    known: dict[str, Any] = {"name": history.log.name, "is_over": is_over}
    try:
        made, created = history.creation, telling.moment(history.log.row(ROOT))
        known.update(rules=made.rules, version=made.version, players=made.players, created=created)
        known.update(branches=len(history.branch_names()), ply=history.last(ROOT).ply)
    except CorruptLog:
        known["damaged"] = True
    return GameInfo(**known)
