"""Telling subscribers of commits, in order, with no lock on the database held."""

import threading
from collections import deque
from collections.abc import Callable

from ludolog.rules.protocol import Viewer
from ludolog.store.reports import Change

Subscriber = Callable[[Change], object]
#: A game's number and a branch's id.
Topic = tuple[int, int]


class Subscriptions:
    def __init__(self) -> None:
        self._topics: dict[Topic, dict[object, tuple[Subscriber, Viewer]]] = {}
        self._queue: deque[tuple[Subscriber, Change]] = deque()
        self._delivering = threading.Lock()

    def add(self, topic: Topic, subscriber: Subscriber, viewer: Viewer) -> Callable[[], None]:
        ticket = object()
        listeners = self._topics.setdefault(topic, {})
        listeners[ticket] = subscriber, viewer

        def unsubscribe() -> None:
            listeners.pop(ticket, None)

        return unsubscribe

    def listeners(self, topic: Topic) -> list[tuple[Subscriber, Viewer]]:
        return list(self._topics[topic].values()) if topic in self._topics else []

    def post(self, news: list[tuple[Subscriber, Change]]) -> None:
        """Queue a commit's news. The database's lock, which the caller holds, keeps the order."""
        self._queue.extend(news)

    def deliver(self) -> None:
        # One thread delivers at a time. A subscriber that writes only lengthens the queue.
        while self._queue and self._delivering.acquire(blocking=False):
            try:
                while self._queue:
                    _tell(*self._queue.popleft())
            finally:
                self._delivering.release()


def _tell(subscriber: Subscriber, change: Change) -> None:
    try:
        subscriber(change)
    except Exception:
        import logging

        logging.getLogger("ludolog").exception("A subscriber failed. The write stands.")
