"""Whose turn it is to be looked at: a queue of games in which none is held by two workers."""

import threading
import time
from collections.abc import Iterator


class Rota:
    def __init__(self) -> None:
        self.is_closed = False
        self._changed = threading.Condition()
        self._due: dict[str, float] = {}
        self._held: set[str] = set()

    def add(self, game: str, delay: float = 0) -> None:
        due = time.monotonic() + delay
        with self._changed:
            self._due[game] = min(due, self._due.get(game, due))
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.is_closed = True
            self._changed.notify_all()

    def __iter__(self) -> Iterator[str]:
        """Games as they fall due, longest waiting first. Each is held until the next is asked."""
        while (game := self._take()) is not None:
            try:
                yield game
            finally:
                with self._changed:
                    self._held.remove(game)
                    self._changed.notify_all()

    def _take(self) -> str | None:
        with self._changed:
            while not self.is_closed:
                free = [(due, game) for game, due in self._due.items() if game not in self._held]
                if not free:
                    self._changed.wait()
                    continue
                due, game = min(free)
                if due <= (now := time.monotonic()):
                    del self._due[game]
                    self._held.add(game)
                    return game
                self._changed.wait(due - now)
        return None
