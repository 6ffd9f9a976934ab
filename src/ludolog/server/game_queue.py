"""A queue of games, by id, that gives each game to one thread at a time."""

import heapq
import threading
import time
from collections.abc import Iterator


class GameQueue:
    def __init__(self) -> None:
        self._is_closed = False
        self._changed = threading.Condition()
        self._due: dict[int, float] = {}
        self._held: set[int] = set()
        #: Pairs of a time and a game. One that no longer agrees with `_due` is skipped.
        self._heap: list[tuple[float, int]] = []

    def add(self, game: int, delay: float = 0) -> None:
        """Make a game due after `delay` seconds, unless it is due sooner."""
        due = time.monotonic() + delay
        with self._changed:
            if not self._is_closed and due <= self._due.get(game, due):
                self._due[game] = due
                self._schedule(game)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def __iter__(self) -> Iterator[int]:
        """Games as they fall due, longest waiting first. Each is held until the next is asked."""
        while (game := self._take()) is not None:
            try:
                yield game
            finally:
                with self._changed:
                    self._held.remove(game)
                    self._schedule(game)

    def _schedule(self, game: int) -> None:
        if game in self._due and game not in self._held:
            heapq.heappush(self._heap, (self._due[game], game))
            self._changed.notify_all()

    def _take(self) -> int | None:
        with self._changed:
            while not self._is_closed:
                if not self._heap:
                    self._changed.wait()
                elif (early := self._heap[0][0] - time.monotonic()) > 0:
                    self._changed.wait(early)
                else:
                    due, game = heapq.heappop(self._heap)
                    if self._due.get(game) == due and game not in self._held:
                        del self._due[game]
                        self._held.add(game)
                        return game
        return None
