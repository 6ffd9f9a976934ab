"""A store of many games."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, Self

from ludolog.errors import (
    BadOptions,
    Conflict,
    CorruptLog,
    NotFound,
    StorageError,
    quote,
)
from ludolog.history import caches, commands, metadata, payloads
from ludolog.history.history import History, system_time
from ludolog.history.latest import Latest
from ludolog.names import MAIN, check_name, is_name
from ludolog.projections.models import Change, GameInfo, Result, Verification
from ludolog.projections.setup import (
    DealerName,
    Players,
    plain_int,
)
from ludolog.rules.protocol import AnyRules, Options
from ludolog.rules.registry import as_rules
from ludolog.storage import FilePath, file_name, only_a_file, open_backend
from ludolog.storage.backend import GameFilter, check_writable, game_ids
from ludolog.storage.rows import BRANCH, BRANCH_NAME, FORMER_NAME, NAME, PROMOTE, ROOT, TAG, Row
from ludolog.store import creating, deleting, keys, listing, writes
from ludolog.store.branch import Branch, Terms, check_limit
from ludolog.store.catalogue import Catalogue, NewGame
from ludolog.store.game import Game
from ludolog.store.viewing import HOST

if TYPE_CHECKING:
    from ludolog.records.checking import CheckedRecord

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
    now: Callable[[], datetime] | None = None,
) -> "Store":
    """Open a store, or `":memory:"`. The file is made if it is missing, unless told otherwise.

    `rules` are games that are not installed as plug-ins. With `synchronous="normal"`, writes are
    quicker, and a power cut (but no crash) may lose the last of them. A state is stored after
    every `snapshot_every` events. A write waits `timeout` seconds for another process's.
    `now` gives the time in place of the system's clock, for tests.
    """
    if synchronous not in ("full", "normal"):
        raise BadOptions(f"synchronous is 'full' or 'normal', not {quote(synchronous)}.")
    if type(snapshot_every) is not int or snapshot_every < 1:
        raise BadOptions(f"snapshot_every is a whole number from 1, not {quote(snapshot_every)}.")
    _check_seconds(timeout, "timeout")
    time = system_time if now is None else partial(_milliseconds, now)
    time()  # a wrong function is refused here, and not at the first write
    own = as_rules(list(rules) if isinstance(rules, Iterable) else rules)
    backend = open_backend(
        file_name(path), create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
    )
    try:
        catalogue = Catalogue(backend, own, snapshot_every, timeout, time)
        _fill_caches(catalogue)
        return Store(catalogue)
    except BaseException:
        backend.close()
        raise


def _milliseconds(now: Callable[[], datetime]) -> int:
    moment = now() if callable(now) else None
    if not isinstance(moment, datetime) or moment.utcoffset() is None:
        raise BadOptions("now is a function that gives a datetime with a time zone.")
    return (moment - datetime.fromtimestamp(0, UTC)) // timedelta(milliseconds=1)


def _check_seconds(seconds: object, name: str) -> None:
    if not isinstance(seconds, int | float) or not 0 <= seconds <= 86_400:
        raise BadOptions(f"{name} is from 0 to 86,400 seconds, not {quote(seconds)}.")


def _fill_caches(catalogue: Catalogue) -> None:
    # If this fails, the sound games still open, and the next program to open the store goes on.
    with suppress(StorageError, CorruptLog):
        if catalogue.backend.needs_rebuild():
            caches.fill_all(catalogue.backend, catalogue.read_afresh)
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
        #: The late games that `enforce_clocks` has warned of. A server tries them again and again.
        self._stuck: set[int] = set()

    def __repr__(self) -> str:
        return f"<Store {self._catalogue.backend.location}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._catalogue.backend.close()

    # Starting games

    def rules(self, *, every_version: bool = False) -> list[AnyRules]:
        """The games that can be started, by default each in its newest version."""
        known = self._catalogue.rules
        return known.every_version() if every_version else known.newest()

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
        tags: Mapping[str, str] | None = None,
        shuffle_seats: bool = False,
        clock: str | None = None,
        player_ids: Sequence[str | None] | None = None,
    ) -> Game:
        """Start a game. `players` is a number or a list of names, seated in order unless shuffled.

        Without a `name` it gets one like `rune-3`, and without a `seed` a secret random one.
        `clock` is a text such as `10m+5s`, and `player_ids` are the host's own, by seat.
        Raises UnknownRules, BadOptions, or Conflict if the name is taken.
        """
        game = creating.create(
            self._catalogue,
            rules,
            name,
            players,
            seed=seed,
            options=options,
            dealer=dealer,
            key=key,
            tags=tags,
            shuffle_seats=shuffle_seats,
            clock=clock,
            player_ids=player_ids,
        )
        return self._handle(game)

    def import_record(
        self, text: str | bytes, name: str | None = None, *, key: str | None = None
    ) -> Game:
        """Store the game in a record, given as text or as a file's bytes: all of it, or nothing.

        Every move is checked, and the error names the line.
        """
        from ludolog.records import checking, reader

        if name is not None:
            check_name(name, "game")
        receipt = keys.receipt(key, keys.STORE, "import", name, text)
        if made := self._catalogue.made_by(receipt):
            return self._handle(made)
        record = checking.check_record(reader.lines_of(text), self._catalogue.rules.own)
        return self._handle(self._catalogue.create([_imported(record, name)], [receipt])[0])

    def import_records(self, text: str | bytes, *, key: str | None = None) -> list[Game]:
        """As `import_record`, for a file of one or more records: all of them, or none."""
        from ludolog.records import checking, reader, splitting

        own, first = self._catalogue.rules.own, keys.receipt(key, keys.STORE, "import", None, text)
        parts = splitting.split(reader.lines_of(text), own)
        # Each game carries a key, and the later ones' cannot be mistaken for a caller's.
        receipts = [first and (f"{n or ''}{first[0]}", first[1]) for n in range(len(parts))]
        ids = self._catalogue.create(
            [_imported(checking.check_record(lines, own), None) for lines in parts], receipts
        )
        return [self._handle(game) for game in ids]

    # Renaming and deleting

    def rename(
        self, name: str | int, new_name: str, *, expect: int | None = None, key: str | None = None
    ) -> None:
        """Rename a game, and erase its old name. Its handles, tokens and bots follow."""
        catalogue = self._catalogue
        # A retry is known by its key alone, since the old name is gone.
        command = ("rename", keys.spelled(name, 300), check_name(new_name, "game"))
        if not catalogue.made_by(keys.receipt(key, keys.STORE, MAIN, *command)):
            main = Branch.of(catalogue, catalogue.latest(catalogue.id_of(name)))
            writes.update(
                main, new_name, None, None, Terms(None, expect, key, of_store=True), command
            )

    def delete(self, name: str | int, *, expect: int | None = None, key: str | None = None) -> None:
        """Erase a game whole. Its name is free again, and its id is never reused."""
        catalogue = self._catalogue
        receipt = keys.receipt(key, keys.STORE, "delete", keys.spelled(name, 300))
        if not catalogue.made_by(receipt):
            deleting.delete(catalogue, catalogue.id_of(name), expect, receipt)

    # Finding games

    def game(self, name: str | int, branch: str = MAIN, *, key: str | None = None) -> Game:
        """A handle on a stored game, by its name or its id. Raises NotFound.

        Before a write that may be a retry, give its `key`. The names then find the game and the
        branch that the key was first used on, even if those have been renamed since.
        """
        catalogue = self._catalogue
        renamed = None if key is None else self._formerly_named(name, key)
        latest = catalogue.latest(renamed or catalogue.id_of(name))
        moved = None if key is None else self._former_branch(latest, branch, key)
        found = Branch.of(catalogue, latest, moved or latest.branch_called(branch))
        if (renamed and latest.header.name != name) or (
            moved and moved != latest.find_branch(branch)
        ):
            found = found._replace(retried_key=key)
        return Game(found, latest)

    def _keyed_row(self, game: int, key: str) -> Row | None:
        seats = self._catalogue.history(game).creation.seats
        return keys.used_by(self._catalogue.backend, game, [None, *range(seats)], key)

    def _formerly_named(self, name: str | int, key: str) -> int | None:
        """The game that had this name when the key was used on it, if it has been renamed."""
        backend = self._catalogue.backend
        keys.receipt(key, keys.STORE)  # which checks it
        if is_name(name):
            for entry in backend.find(FORMER_NAME, metadata.former(name, NAME)):
                first = entry.is_intact and self._keyed_row(entry.game, key)
                if first and first.id <= int(entry.key):
                    return entry.game
            if deleting.had_key(backend, name, key):
                message = f"The game {quote(name)} that this key was used on has been deleted."
                raise NotFound(message, code="no-such-game")
        return None

    def _former_branch(self, latest: Latest, name: str, key: str) -> int | None:
        """The branch that the key was used on, if it has lost this name or has been deleted."""
        log = latest.log
        first = self._keyed_row(log.game, key) if name != MAIN and is_name(name) else None
        if first is None:
            return None
        said = payloads.read(first) if first.kind in (BRANCH, PROMOTE) else {}
        own: int = said.get("source", first.branch)
        formers = log.backend.find(FORMER_NAME, metadata.former(name, BRANCH_NAME), log.game)
        is_renamed = any(log.row(int(one.key)).branch == own for one in formers)
        return own if own != ROOT and (is_renamed or latest.find_branch(name) is None) else None

    def _handle(self, game: int) -> Game:
        latest = self._catalogue.latest(game)
        return Game(Branch.of(self._catalogue, latest), latest)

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
        named: str | None = None,
    ) -> list[GameInfo]:
        """Games, oldest first, even those that are damaged or whose rules are not installed.

        `player` and `awaiting` match a seat's id if it has one, and otherwise its name. `named` is
        a part of the game's name, and `after` is the last `id` seen.
        """
        catalogue, limit = self._catalogue, check_limit(limit)
        only = listing.read_filter(catalogue, player, awaiting, over, rules, tags, updated_before)
        after = plain_int(after)
        if after is not None and (type(after) is not int or not 0 <= after < 2**62):
            raise BadOptions(f"after is a game's id, not {quote(after)}.", code="bad-filter")
        ids = game_ids(
            catalogue.backend, only, after, None if named else limit, falling=bool(newest_first)
        )
        return list(islice(listing.games(catalogue, only, ids, named, limit), limit))

    def results(
        self,
        *,
        game: int | None = None,
        player: str | None = None,
        rules: str | None = None,
        branches: bool = False,
    ) -> list[Result]:
        """Each seat's outcome in each finished game: on `main`, or on all its `branches`.

        `game` is an id. One that is in play, deleted or unknown has no results.
        """
        only = listing.read_filter(self._catalogue, player=player, rules=rules)
        _fill_caches(self._catalogue)  # a read-only store may have made a new migrated copy
        return listing.results(self._catalogue, only, plain_int(game), branches)

    def enforce_clocks(self) -> list[Change]:
        """Forfeit every seat that is late, and give those changes. Any process may call it."""
        catalogue, changes = self._catalogue, []
        check_writable(catalogue.backend)
        for game in game_ids(catalogue.backend, GameFilter(due_before=catalogue.now())):
            try:
                main = Branch.of(catalogue, catalogue.latest(game))
                while True:
                    written = main.write(Terms(None, None, None), (), commands.time_out)
                    changes.append(written.change(HOST))
            except (Conflict, NotFound):
                continue  # nobody is late any more
            except StorageError:
                raise
            except Exception as error:  # a game that cannot be played holds up no other
                if game not in self._stuck:
                    self._stuck.add(game)
                    _warn(f"The game with the id {game} is late, and cannot be timed out.", error)
        return changes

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
        return feed.read(self._catalogue, after, limit, wait)[0]

    async def stream(self, after: str | None = None) -> AsyncIterator[Change]:
        """As `changes`, without end and without blocking the event loop."""
        import asyncio

        from ludolog.store import feed

        while True:
            changes, after = await asyncio.to_thread(feed.read, self._catalogue, after, 256, 0)
            for change in changes:
                yield change
            if not changes:
                await asyncio.sleep(_STREAM_PAUSE)

    # Looking after the store

    def verify(
        self,
        *,
        rebuild: bool = False,
        progress: Callable[[int, int], object] | None = None,
        accept_results: bool = False,
    ) -> Verification:
        """Check the file, the checksums and the caches, and replay every game with all checks.

        `rebuild` writes the caches anew. `accept_results` does so too, and also records the results
        that changed rules now give. `progress(done, total)` is called with counts of events.
        """
        from ludolog.repair.verify import verify

        rebuild, accept = bool(rebuild or accept_results), bool(accept_results)
        catalogue = self._catalogue

        def read(game: int) -> History:
            catalogue.forget(game)  # so that its handles too see what is found or mended
            return catalogue.read_afresh(game)

        return verify(catalogue.backend, read, progress, rebuild=rebuild, accept=accept)

    def backup(self, path: FilePath) -> None:
        """Write a consistent copy to a new file, while other processes go on writing."""
        self._catalogue.backend.backup(only_a_file(path))


def _warn(message: str, error: Exception) -> None:
    import logging

    logging.getLogger("ludolog").warning("%s %s: %s", message, type(error).__name__, error)


def _imported(record: "CheckedRecord", name: str | None) -> NewGame:
    from ludolog.history.records import store_record

    tags = {(TAG, tag): text for tag, text in record.tags.items()}
    return NewGame(record.branches[0].setup, name, tags, partial(store_record, record=record))


def catalogue_of(store: Store) -> Catalogue:
    """For the other modules of this package."""
    return store._catalogue  # noqa: SLF001
