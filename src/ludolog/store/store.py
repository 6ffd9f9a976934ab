"""A store of many games."""

import os
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any, Literal, Self

from ludolog.errors import BadOptions, CorruptLog, NotFound, StorageError, quote
from ludolog.history import caches, payloads
from ludolog.names import MAIN, check_name
from ludolog.projections.models import Change, GameInfo, Result, Verification
from ludolog.projections.setup import DealerName, Players, read_setup
from ludolog.rules.protocol import AnyRules, Options
from ludolog.rules.registry import as_rules, find_rules
from ludolog.storage import open_backend
from ludolog.storage.rows import ROOT
from ludolog.store import keys, listing
from ludolog.store.branch import Branch, check_limit
from ludolog.store.catalogue import Catalogue, NewGame
from ludolog.store.game import Game

FilePath = str | os.PathLike[str]

_MOST_CHANGES = 10_000
_STREAM_PAUSE = 0.025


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
    _check_seconds(timeout, "timeout")
    own = as_rules(list(rules) if isinstance(rules, Iterable) else rules)
    backend = open_backend(
        file_name(path), create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
    )
    try:
        catalogue = Catalogue(backend, own, snapshot_every, timeout)
        with suppress(CorruptLog):  # the sound games still open
            _fill_caches(catalogue)
        return Store(catalogue)
    except BaseException:
        backend.close()
        raise


def file_name(path: object) -> str:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fsdecode(path):
        raise BadOptions(f"A file's path is needed, not {quote(path)}.", code="bad-path")
    return os.fsdecode(path)


def _check_seconds(seconds: object, name: str) -> None:
    if not isinstance(seconds, int | float) or not 0 <= seconds <= 86_400:
        raise BadOptions(f"{name} is from 0 to 86,400 seconds, not {quote(seconds)}.")


def _fill_caches(catalogue: Catalogue) -> None:
    if catalogue.backend.needs_rebuild():
        with suppress(StorageError):  # the next program to open the store goes on with it
            for game in catalogue.ids():
                with suppress(CorruptLog, NotFound):
                    caches.fill(catalogue.read_afresh(game).latest())
            catalogue.backend.rebuilt()


class Store:
    """Get one from `ludolog.open`. Threads may share it; each process opens its own.

    >>> import ludolog
    >>> with ludolog.open(":memory:") as store:
    ...     game = store.create("rune", "friday", ["Ann", "Bo"])
    ...     [info.name for info in store.games(awaiting="Ann")]
    ['friday']
    """

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def __repr__(self) -> str:
        return f"<Store {self._catalogue.backend.location}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._catalogue.backend.close()

    # Starting games

    def rules(self) -> list[AnyRules]:
        """The games that can be started, each in its newest version."""
        return self._catalogue.rules.newest()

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
        catalogue, known = self._catalogue, self._catalogue.rules
        setup = read_setup(find_rules(rules, None, known.own), players, seed, options, dealer)
        setup.opening_state()  # the rules may yet refuse these options
        if name is not None:
            check_name(name, "game")
        made = (setup.rules.name, name, *setup.players, seed, payloads.options_json(setup))
        receipt = keys.receipt(key, "store", "create", *made, setup.dealer.manual)
        if not isinstance(rules, str):
            known.check(setup.rules)
        new = NewGame(setup, name, lambda transaction: transaction.deal_out(ROOT))
        (game,) = catalogue.create([new], [receipt])
        if not isinstance(rules, str):
            known.adopt(setup.rules, game)
        return self._handle(game, MAIN)

    def import_record(
        self, text: str | bytes, name: str | None = None, *, key: str | None = None
    ) -> Game:
        """Store the game in a record, given as text or as a file's bytes: all of it, or nothing.

        Every move is checked, and the error names the line.
        """
        from ludolog.history import importing

        if name is not None:
            check_name(name, "game")
        receipt = keys.receipt(key, "store", "import", name, text)
        if made := self._catalogue.made_by(receipt):
            return self._handle(made, MAIN)
        plans = importing.check_record(text, self._catalogue.rules.own)
        new = NewGame(plans[0].setup, name, lambda t: importing.store_plans(t, plans))
        return self._handle(self._catalogue.create([new], [receipt])[0], MAIN)

    # Finding games

    def game(self, name: str | int, branch: str = MAIN) -> Game:
        """A handle on a stored game, by its name or its id. Raises NotFound, or UnknownRules."""
        return self._handle(self._catalogue.id_of(name), branch)

    def _handle(self, game: int, branch: str) -> Game:
        latest = self._catalogue.history(game).latest()
        return Game(Branch(self._catalogue, game, latest.branch_called(branch)), latest)

    def games(
        self,
        *,
        player: str | None = None,
        awaiting: str | None = None,
        over: bool | None = None,
        rules: str | None = None,
        tags: Mapping[str, str] | None = None,
        updated_before: datetime | None = None,
        limit: int | None = None,
        after: int | None = None,
        newest_first: bool = False,
    ) -> list[GameInfo]:
        """Games, oldest first, even those that are damaged or whose rules are not installed.

        `player` and `awaiting` are players' names, and `after` is the last `id` seen.
        """
        catalogue, limit = self._catalogue, check_limit(limit)
        only = listing.read_filter(catalogue, player, awaiting, over, rules, tags, updated_before)
        if after is not None and (type(after) is not int or not 0 <= after < 2**62):
            raise BadOptions(f"after is a game's id, not {quote(after)}.", code="bad-filter")
        ids = catalogue.ids(only, after, limit, falling=bool(newest_first))
        return list(islice(listing.games(catalogue, only, ids), limit))

    def results(self, *, player: str | None = None, rules: str | None = None) -> list[Result]:
        """The `results` table: each seat's outcome on each branch whose game is over."""
        only = listing.read_filter(self._catalogue, player=player, rules=rules)
        return listing.results(self._catalogue, only)

    # Following all games

    @property
    def cursor(self) -> str | None:
        """Pass it as `after` to follow the feed from now on."""
        from ludolog.store import feed

        newest = self._catalogue.backend.feed_end()
        return None if newest is None else feed.cursor_of(newest)

    def changes(self, after: str | None = None, limit: int = 1000, wait: float = 0) -> list[Change]:
        """The next commands of all games, after a change's `cursor`. They show every secret.

        It waits up to `wait` seconds for a first one. Raises Conflict for another store's cursor.
        """
        from ludolog.store import feed

        if (check_limit(limit) or _MOST_CHANGES + 1) > _MOST_CHANGES:
            message = f"The limit is at most {_MOST_CHANGES:,} changes, not {quote(limit)}."
            raise BadOptions(message, code="bad-limit")
        _check_seconds(wait, "wait")
        number = feed.number_of(self._catalogue.backend, after)
        return feed.read(self._catalogue, number, limit, wait)[0]

    async def stream(self, after: str | None = None) -> AsyncIterator[Change]:
        """As `changes`, without end and without blocking the event loop."""
        import asyncio

        from ludolog.store import feed

        number = await asyncio.to_thread(feed.number_of, self._catalogue.backend, after)
        while True:
            changes, number = await asyncio.to_thread(feed.read, self._catalogue, number, 256, 0)
            for change in changes:
                yield change
            if not changes:
                await asyncio.sleep(_STREAM_PAUSE)

    # Care

    def verify(
        self, *, rebuild: bool = False, progress: Callable[[int, int], object] | None = None
    ) -> Verification:
        """Check the file, the checksums and the caches, and replay every game with all checks.

        `rebuild` writes the caches anew. `progress(done, total)` is called with counts of events.
        """
        from ludolog.store.care import verify

        return verify(self._catalogue, progress or (lambda done, total: None), rebuild=rebuild)

    def backup(self, path: FilePath) -> None:
        """Write a consistent copy to a new file, while other processes go on writing."""
        self._catalogue.backend.backup(file_name(path))


def catalogue_of(store: Store) -> Catalogue:
    """For the other modules of this package."""
    return store._catalogue  # noqa: SLF001
