"""Noticing that a game has been written to, by this process or by any other."""

import json
import threading
from collections.abc import Callable, Collection

from ludolog.errors import LudologError
from ludolog.store.database import Database

Wake = Callable[[], None]

# The first moves with other connections' commits, and the second with this connection's.
_STAMP = "SELECT data_version, total_changes() FROM pragma_data_version"
_TAILS = """
    SELECT name, (SELECT max(id) FROM events WHERE game = created.game)
    FROM events AS created INDEXED BY games_by_name
    WHERE id = 1 AND name IN (SELECT value FROM json_each(?))"""


class Watch:
    """Wakes a game's followers, from any thread. They read the log to learn what happened."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lock = threading.Lock()
        self._followers: dict[str, set[Wake]] = {}
        self._tails: dict[str, int] = {}
        self._stamp: object = None

    def follow(self, game: str, wake: Wake) -> None:
        with self._lock:
            self._followers.setdefault(game, set()).add(wake)

    def unfollow(self, game: str, wake: Wake) -> None:
        with self._lock:
            self._followers[game].discard(wake)
            if not self._followers[game]:
                del self._followers[game]
                self._tails.pop(game, None)

    def wake(self, game: str) -> None:
        with self._lock:
            followers = list(self._followers.get(game, ()))
        for wake in followers:
            wake()

    def check(self, game: str) -> None:
        """Call this after a write, so that followers need not wait for the next poll."""
        try:
            if game in self._followers:
                self._wake_changed([game])
        except LudologError:  # the write stands, and the followers will meet the trouble
            self.wake(game)

    def poll(self) -> bool:
        """Has anything at all been written since the last poll? If not, it cost one query."""
        stamp = self._db.run(_STAMP)
        if stamp == self._stamp:
            return False
        with self._lock:
            games = list(self._followers)
        self._wake_changed(games)
        self._stamp = stamp
        return True

    def _wake_changed(self, games: Collection[str]) -> None:
        for game, tail in self._db.run(_TAILS, (json.dumps(games),)):
            with self._lock:
                changed = game in self._followers and self._tails.get(game) != tail
                if changed:
                    self._tails[game] = tail
            if changed:
                self.wake(game)
