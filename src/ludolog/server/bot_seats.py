"""Moving in the background for the seats that bots play."""

import random
import secrets
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from ludolog import Conflict, Game, LudologError, NotFound, Position, Status, StorageError, Store
from ludolog.bots import Bot, choose
from ludolog.errors import quote
from ludolog.server.game_queue import GameQueue
from ludolog.server.limits import Limits
from ludolog.server.refusals import log
from ludolog.server.watcher import Watcher
from ludolog.store.seating import Seating
from ludolog.workers import WorkerPool

#: How long a dead server's games wait for another. A live one renews its claims well within it.
CLAIM_SECONDS = 4.0
_RETRY_SECONDS = 2.0


class _Turn(NamedTuple):
    game: Game
    branch: int
    status: Status
    seat: int
    bot: str


class BotSeats:
    """A game that has changed joins a queue, and gets one bot's move each time that it comes up.

    A server claims a game in the store before it thinks, so that no other thinks for it too.
    """

    def __init__(
        self, store: Store, watcher: Watcher, limits: Limits, bots: Mapping[str, Bot]
    ) -> None:
        self._store = store
        self._seating = Seating(store)
        self._watcher = watcher
        self._limits = limits
        self._bots = bots
        self._owner = secrets.token_hex(8)
        self._queue = GameQueue()
        self._stopped = threading.Event()
        self._workers = WorkerPool(
            limits.bot_workers, seconds=limits.bot_seconds, thread_fallback=True, nice=5
        )
        #: Games whose bots may move again; those that we have claimed; those that we think for.
        self._playing: set[int] = set()
        self._claimed: set[int] = set()
        self._thinking: set[int] = set()
        self._found: Mapping[int, object] = {}

    def start(self) -> None:
        if self._seating.readonly:
            self.stop()
            return
        self._find_games()
        for work in (
            self._renew_claims,
            self._keep_finding_games,
            *[self._work] * self._limits.bot_workers,
        ):
            threading.Thread(target=work, name="ludolog-bots", daemon=True).start()

    def stop(self) -> None:
        """For good. Our claims are released, so that another server can take over at once."""
        self._stopped.set()
        self._queue.close()
        self._workers.shutdown()
        with suppress(LudologError):
            for game in self._claimed.copy():
                self._release(game)

    def check(self, game: int) -> None:
        """See soon whether the game has a bot with something to do."""
        self._queue.add(game)

    def check_if_playing(self, game: int) -> None:
        if game in self._playing:
            self.check(game)

    def _work(self) -> None:
        for game in self._queue:
            try:
                self._attend(game)
            except NotFound:  # the game, or one of its branches, has just been deleted
                self._playing.discard(game)
                self._claimed.discard(game)
            except Exception as error:
                self._report(game, error)

    def _report(self, game: int, error: Exception) -> None:
        if self._stopped.is_set() or getattr(error, "code", None) == "closed":
            return
        is_bug = not isinstance(error, LudologError)
        log.error("The bots of game %d cannot move. %s", game, error, exc_info=is_bug)
        if isinstance(error, StorageError) and error.code != "read-only":
            self._queue.add(game, _RETRY_SECONDS)

    def _attend(self, game: int) -> None:
        turn = self._next_turn(game)
        if turn is None:
            self._release(game)
        elif self._seating.claim(game, self._owner, CLAIM_SECONDS):
            self._claimed.add(game)
            # Another server may have moved and released its claim since we looked.
            if turn.game.revision == turn.status.revision:
                self._move(turn)
            self.check(game)
        else:
            self._claimed.discard(game)
            self._queue.add(game, CLAIM_SECONDS / 4)

    def _release(self, game: int) -> None:
        if game in self._claimed:
            self._claimed.discard(game)
            self._seating.claim(game, self._owner, 0)

    def _renew_claims(self) -> None:
        while not self._stopped.wait(CLAIM_SECONDS / 4):
            for game in self._thinking.copy():
                with suppress(LudologError):  # at worst two servers think, and one move is dropped
                    self._seating.claim(game, self._owner, CLAIM_SECONDS)

    def _keep_finding_games(self) -> None:
        while not self._stopped.wait(CLAIM_SECONDS):
            with suppress(LudologError):  # the service logs a failing store
                self._find_games()

    def _find_games(self) -> None:
        """Seating a bot is not in the feed, and may have been done through another server."""
        found = self._seating.bot_games()
        for game in found:
            if found[game] != self._found.get(game):
                self.check(game)
        self._found = found

    def _next_turn(self, game_id: int) -> _Turn | None:
        """The first branch on which a bot is to move now. Take-backs are answered on the way."""
        has_bots, is_playing = self._seating.has_bots(game_id), False
        for branch in self._store.game(game_id).branches() if has_bots else ():
            if not (seated := self._seating.bots(game_id, branch.id)):
                continue
            game = self._store.game(game_id, branch.name)
            status = game.view_as().status()
            if status.is_over:
                continue
            if self._answer_takeback(game, status, seated):
                status = game.view_as().status()
            is_playing = True
            self._playing.add(game_id)
            seat = next((seat for seat in seated if seat in status.to_act), None)
            if seat is None or status.ply >= self._limits.bot_plies:
                continue
            if (pause := self._pause(game, status)) <= 0:
                return _Turn(game, branch.id, status, seat, seated[seat])
            self._queue.add(game_id, pause)
        if not is_playing:
            self._playing.discard(game_id)
        return None

    def _answer_takeback(self, game: Game, status: Status, seated: Mapping[int, str]) -> bool:
        """Bots consent, unless going back would let the asker keep sight of a secret."""
        if (request := status.takeback) is None:
            return False
        with suppress(Conflict):  # it has lapsed, or another server or bot has answered
            for seat in sorted(seated.keys() & request.waiting):
                game.seat(seat).answer_takeback(request.id, not request.reveals)
                self._watcher.notify(game.id)
                if request.reveals:
                    break
        return True

    def _pause(self, game: Game, status: Status) -> float:
        """How many more seconds bots leave a branch alone after an undo."""
        if not status.can_redo:
            return 0
        (latest,) = game.view_as().changes(status.revision - 1, limit=1)
        return self._limits.bot_pause_seconds - abs(time.time() - latest.time.timestamp())

    def _move(self, turn: _Turn) -> None:
        game = turn.game
        self._thinking.add(game.id)
        try:
            move = self._think(turn, game.at(event=turn.status.event))
        finally:
            self._thinking.discard(game.id)
        # While it thought, its seat may have been taken back, or the game may have moved on.
        seated = self._seating.bots(game.id, turn.branch)
        if self._stopped.is_set() or seated.get(turn.seat) != turn.bot:
            return
        # The move would make a request lapse that came meanwhile.
        self._answer_takeback(game, game.view_as().status(), seated)
        with suppress(Conflict):
            game.play(move, turn.seat, expect=turn.status.revision)
        self._watcher.notify(game.id)

    def _think(self, turn: _Turn, position: Position) -> str:
        failure = f"This server has no bot called {quote(turn.bot)}."
        if bot := self._bots.get(turn.bot):
            try:
                return str(self._workers.submit(choose, bot, position, turn.seat).result())
            except Exception as error:
                failure = f"{type(error).__name__}: {error}"
        if not self._stopped.is_set():
            name = turn.status.game
            log.warning("The bot in seat %d of %s moves at random. %s", turn.seat, name, failure)
        return str(random.choice(position.legal_moves(turn.seat)))
