"""What the routes share, and the work that goes on between requests."""

import threading
from collections.abc import Callable, Mapping

from ludolog import BadOptions, Game, LudologError, Store
from ludolog.bots import NAMES, Bot, named
from ludolog.errors import quote
from ludolog.server.analysts import Analysts
from ludolog.server.bot_seats import BotSeats
from ludolog.server.limits import Limits
from ludolog.server.refusals import log
from ludolog.server.streams import Streams
from ludolog.server.tokens import Tokens
from ludolog.server.watcher import Watcher
from ludolog.store.seating import Seating, entries

_CLOCK_SECONDS = 0.25


class Service:
    """It runs on threads of its own, since a mounted app gets no lifespan events."""

    def __init__(
        self, store: Store, host_token: str, limits: Limits, bots: Mapping[str, Bot]
    ) -> None:
        self.store = store
        self.seating = Seating(store)
        self.limits = limits
        self.analysts = Analysts(limits)
        self.tokens = Tokens(self.seating, host_token)
        self.watcher = Watcher(store)
        self.streams = Streams(self.seating, self.watcher, limits)
        self.bots = {name: named(name) for name in NAMES} | dict(bots)
        self._bot_seats: BotSeats
        self._stopped = threading.Event()
        self._stopped.set()

    @property
    def is_stopped(self) -> bool:
        return self._stopped.is_set()

    def start(self) -> None:
        if self.is_stopped:
            self.watcher.start()  # before the bots list their games, so that no move is missed
            self._stopped = threading.Event()
            self.streams.is_closed = False
            self._bot_seats = BotSeats(self.store, self.watcher, self.limits, self.bots)
            self._bot_seats.start()
            self._repeat(self._poll, self.limits.poll_seconds)
            if not self.seating.readonly:
                self._repeat(self._enforce_clocks, _CLOCK_SECONDS)

    def stop(self) -> None:
        """End the streams and stop the bots. Closing the store does the same."""
        self._stopped.set()
        self.streams.close()
        self.analysts.stop()
        self._bot_seats.stop()

    def wrote(self, game: int) -> None:
        """Tell this server's streams and bots of a write now, ahead of the feed."""
        self.watcher.notify(game)
        self._bot_seats.check_if_playing(game)

    def set_bot(self, game: Game, seat: int, bot: str | None, branch: int | None) -> None:
        """Give a seat to a bot or take it back, on one branch or on all. Raises BadOptions."""
        game.seat(seat)
        if bot is not None and bot not in self.bots:
            message = f"There is no bot called {quote(bot)}. The bots are: {', '.join(self.bots)}."
            raise BadOptions(message, code="unknown-bot")
        self.seating.write(game.id, entries(bots={(seat, branch): bot}))
        self._bot_seats.check(game.id)

    def _poll(self) -> None:
        for game in self.watcher.poll():
            self._bot_seats.check(game)

    def _enforce_clocks(self) -> None:
        for change in self.store.enforce_clocks():
            if change.game_id is not None:
                self.wrote(change.game_id)

    def _repeat(self, work: Callable[[], None], seconds: float) -> None:
        """On a thread of its own, until the service stops. A lasting failure is logged once."""
        stopped = self._stopped

        def loop() -> None:
            failure = None
            while not stopped.wait(seconds):
                try:
                    work()
                    failure = None
                except Exception as error:
                    if getattr(error, "code", None) == "closed":
                        self.stop()
                    elif str(error) != failure:
                        log.error("%s", error, exc_info=not isinstance(error, LudologError))
                    failure = str(error)

        threading.Thread(target=loop, name="ludolog-service", daemon=True).start()
