"""The games of one store: finding them, starting them, and keeping the recent ones at hand."""

import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple
from weakref import WeakValueDictionary

from ludolog.errors import Conflict, NotFound, StorageError, quote, suggest, used_after_fork
from ludolog.history import metadata
from ludolog.history.history import History, Rewound, system_time
from ludolog.history.latest import Latest
from ludolog.history.log import Log
from ludolog.history.transaction import Receipt, Transaction
from ludolog.names import composed, is_name
from ludolog.projections.clocks import TimeControl
from ludolog.projections.setup import Setup, plain_int
from ludolog.rules.protocol import AnyRules
from ludolog.storage.backend import Backend, check_writable
from ludolog.storage.rows import NAME, NO_TAIL
from ludolog.store import keys
from ludolog.store.known_rules import KnownRules
from ludolog.store.subscriptions import Subscriptions

_REMEMBERED_GAMES = 256
_SUGGESTED_FROM = 1000
_FEWEST_ATTEMPTS = 10


class NewGame(NamedTuple):
    setup: Setup
    name: str | None
    #: Metadata beyond its name and its players' names, by kind and key.
    entries: Mapping[tuple[str, str], str]
    #: Writes what follows the creation.
    fill: Callable[[Transaction], object]
    clock: TimeControl | None = None


class Catalogue:
    """What a Store shares with its Game and Seat handles."""

    def __init__(
        self,
        backend: Backend,
        own: tuple[AnyRules, ...],
        snapshot_every: int,
        timeout: float,
        now: Callable[[], int] = system_time,
    ) -> None:
        self.backend = backend
        self.rules = KnownRules(backend, own)
        self.subscriptions = Subscriptions()
        #: The time, in milliseconds since 1970.
        self.now = now
        self._snapshot_every = snapshot_every
        self._timeout = timeout
        self._recent: OrderedDict[int, History] = OrderedDict()
        # A game has one History at a time, even when it is in use and no longer recent.
        self._in_use: WeakValueDictionary[int, History] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._process = os.getpid()

    # Finding games

    def read_afresh(self, game: int, backend: Backend | None = None) -> History:
        rules = partial(self.rules.of_game, game)
        return History(Log(backend or self.backend, game), rules, self._snapshot_every, self.now)

    def history(self, game: int) -> History:
        if self._process != os.getpid():  # a thread of the parent may have held one of our locks
            raise used_after_fork()
        history = self._recent.get(game)
        if history is None:
            with self._lock:
                history = self._in_use.get(game) or self.read_afresh(game)
                self._recent[game] = self._in_use[game] = history
                if len(self._recent) > _REMEMBERED_GAMES:
                    self._recent.popitem(last=False)
        return history

    def latest(self, game: int) -> Latest:
        """A game as the store holds it now. If the store went back in time, it is read afresh."""
        try:
            return self.history(game).latest()
        except Rewound:
            self.forget(game)
            return self.history(game).latest()

    def forget(self, game: int) -> None:
        """Read a game from the store again when it is next asked for."""
        with self._lock:
            self._recent.pop(game, None)
            self._in_use.pop(game, None)

    def find(self, name: object) -> int | None:
        entry = metadata.find(self.backend, NAME, name) if is_name(name) else None
        return None if entry is None else entry.game

    def id_of(self, game: object) -> int:
        """From a name or an id. Raises NotFound."""
        if type(game := plain_int(game)) is int:
            if not 0 < game < 2**62 or self.backend.tail(game) is None:
                raise NotFound(f"There is no game with the id {quote(game)}.", code="no-such-game")
            return game
        found = self.find(game)
        if found is None:
            hint = suggest(game, self.backend.recent_names(_SUGGESTED_FROM))
            raise NotFound(f"There is no game called {quote(game)}.{hint}", code="no-such-game")
        return found

    def check_name(self, name: str, own: int | None = None) -> None:
        if any(entry.game != own for entry in self.backend.find(NAME, composed(name))):
            raise Conflict(f"There is already a game called {quote(name)}.", code="name-taken")

    # Writing

    def attempts(self) -> Iterator[None]:
        """A write is worked out again each time that another gets in first, until the timeout."""
        check_writable(self.backend)
        deadline = time.monotonic() + self._timeout
        for attempt in count(1):
            yield
            if attempt >= _FEWEST_ATTEMPTS and time.monotonic() > deadline:
                raise StorageError("Other writers keep getting in first. Try again.", code="busy")

    def made_by(self, receipt: Receipt | None) -> int | None:
        """The game that this key has already made, if any. Raises Conflict."""
        row = None if receipt is None else keys.first_use(self.backend, receipt[0])
        if receipt is not None and row is not None and row.request != receipt[1]:
            raise keys.reused(receipt[0])
        return None if row is None else row.game

    def create(self, games: Sequence[NewGame], receipts: Sequence[Receipt | None]) -> list[int]:
        """Make the games in one transaction, or give those that the keys have made."""
        drafts = [self._draft(game) for game in games]
        for _ in self.attempts():
            if self.made_by(receipts[0]):
                return [self.made_by(receipt) or 0 for receipt in receipts]
            try:
                for name in filter(None, (game.name for game in games)):
                    self.check_name(name)
            except Conflict:
                if self.made_by(receipts[0]):  # a retry of this very call came first
                    continue
                raise
            ids, names = self.backend.new_ids(len(games)), set[str]()
            for game, draft, number in zip(games, drafts, ids, strict=True):
                draft.metadata[NAME, ""] = game.name or self._free_name(game.setup, number, names)
            if self.backend.append(list(map(Transaction.finish, drafts, ids, receipts))):
                break
        return list(ids)

    def _draft(self, game: NewGame) -> Transaction:
        transaction = Transaction(Latest(self.read_afresh(0), NO_TAIL))
        transaction.create(game.setup, game.clock)
        transaction.metadata.update(game.entries)
        game.fill(transaction)
        return transaction

    def _free_name(self, setup: Setup, number: int, chosen: set[str]) -> str:
        stem = setup.rules.name if is_name(f"{setup.rules.name}-{10**9}") else "game"
        names = (f"{stem}-{n}" for n in count(number))
        name = next(one for one in names if one not in chosen and self.find(one) is None)
        chosen.add(name)
        return name
