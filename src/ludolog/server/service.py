"""What the routes share, and the work that goes on between requests."""

import threading
from collections.abc import Mapping

from ludolog.bots import Bot
from ludolog.errors import LudologError
from ludolog.server.bot_seats import BotSeats
from ludolog.server.limits import Limits
from ludolog.server.refusals import log
from ludolog.server.streams import Streams
from ludolog.server.tokens import Tokens
from ludolog.server.watch import Watch
from ludolog.store.store import Store


class Service:
    """It runs on threads of its own, since a mounted app gets no lifespan events."""

    def __init__(
        self, store: Store, host_token: str, limits: Limits, bots: Mapping[str, Bot]
    ) -> None:
        self.store = store
        self.limits = limits
        self.tokens = Tokens(store._db, host_token)
        self.watch = Watch(store._db)
        self.streams = Streams(self.watch, limits)
        self.bots = BotSeats(store, self.watch, limits, bots)
        self._stopped = threading.Event()
        self._stopped.set()

    def start(self) -> None:
        if self._stopped.is_set():
            self._stopped = threading.Event()
            self.streams.is_closed = False
            self.bots.start()
            threading.Thread(
                target=self._poll, args=(self._stopped,), name="ludolog-watch", daemon=True
            ).start()

    def stop(self) -> None:
        """End the streams and stop the bots. Closing the store does the same."""
        self._stopped.set()
        self.streams.close()
        self.bots.stop()

    def _poll(self, stopped: threading.Event) -> None:
        trouble = None
        while not stopped.wait(self.limits.poll_seconds):
            try:
                if self.watch.poll():
                    self.bots.follow_games()
                trouble = None
            except LudologError as error:
                if error.code == "closed":
                    self.stop()
                elif error.code != trouble:
                    log.error("%s", error.message)
                trouble = error.code
