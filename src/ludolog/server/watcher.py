"""Following the store's feed, to learn which games were written to by any process."""

import threading
from collections.abc import Callable
from typing import Final

from ludolog import Conflict, Store
from ludolog.store.seating import Seating

#: Called from any thread, with the id of a game that has changed.
Listener = Callable[[int], None]
EVERY_GAME: Final = None
_NO_GAME = 0


class Watcher:
    """It only says that a game has changed. Listeners read the game to learn how."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._seating = Seating(store)
        self._lock = threading.Lock()
        self._listeners: dict[int | None, set[Listener]] = {}
        self._cursor: str | None = None
        #: Whether the last poll reached the store, and found the feed as it had left it.
        self._is_sure = True

    def start(self) -> None:
        self._cursor = self._store.cursor

    def add(self, game: int | None, listener: Listener) -> None:
        with self._lock:
            self._listeners.setdefault(game, set()).add(listener)

    def remove(self, game: int | None, listener: Listener) -> None:
        with self._lock:
            self._listeners[game].discard(listener)
            if not self._listeners[game]:
                del self._listeners[game]

    def notify(self, game: int) -> None:
        """Call this after a write, so that listeners need not wait for the next poll."""
        with self._lock:
            listeners = [*self._listeners.get(game, ()), *self._listeners.get(EVERY_GAME, ())]
        for listener in listeners:
            listener(game)

    def poll(self) -> set[int]:
        """Notify the listeners of the next page of the feed, and give those games' ids."""
        was_sure, self._is_sure = self._is_sure, False
        try:
            self._cursor, games = self._seating.changed(self._cursor)
        except Conflict:  # the store has gone back in time
            self.start()
            was_sure, games = False, set()
        if not was_sure:  # any game may differ now, and any stream may have failed to read
            with self._lock:
                games |= {game or _NO_GAME for game in self._listeners}
            games |= set(self._seating.bot_games())
        self._is_sure = True
        for game in games:
            self.notify(game)
        return games - {_NO_GAME}
