"""Telling subscribers of commits, in order, with no lock held."""

import threading
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from ludolog.projections.models import Change
from ludolog.rules.protocol import Viewer

Subscriber = Callable[[Change], object]


class Subscription(NamedTuple):
    #: The branch, by `History.birth`.
    birth: bytes | None
    viewer: Viewer
    labels: bool
    subscriber: Subscriber


class Subscriptions:
    def __init__(self) -> None:
        self._by_game: dict[object, dict[object, Subscription]] = {}
        self._queue: deque[tuple[Subscriber, Change]] = deque()
        self._changing = threading.Lock()
        self._delivering = threading.RLock()
        self._is_delivering = False

    def add(self, game: object, subscription: Subscription) -> Callable[[], None]:
        ticket = object()
        with self._changing:
            self._by_game[game] = {**self._by_game.get(game, {}), ticket: subscription}

        def unsubscribe() -> None:
            with self._changing:
                kept = {t: one for t, one in self._by_game.get(game, {}).items() if t is not ticket}
                self._by_game[game] = kept
                if not kept:
                    del self._by_game[game]

        return unsubscribe

    def of(self, game: object) -> list[Subscription]:
        found = self._by_game.get(game)
        return list(found.values()) if found else []

    def post(self, subscriber: Subscriber, change: Change) -> None:
        """Queue a commit's news. The caller holds the game's write lock, which keeps the order."""
        self._queue.append((subscriber, change))

    def deliver(self) -> None:
        # One thread delivers at a time. A subscriber that writes only lengthens the queue.
        while self._queue and not self._is_delivering:
            with self._delivering:
                try:
                    self._is_delivering = True
                    while self._queue:
                        _tell(*self._queue.popleft())
                finally:
                    self._is_delivering = False


def _tell(subscriber: Subscriber, change: Change) -> None:
    try:
        subscriber(change)
    except Exception:
        import logging

        logging.getLogger("ludolog").exception("A subscriber failed. The write stands.")
