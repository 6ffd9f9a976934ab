"""Seats that bots play: kept in the store, and moved in the background."""

import random
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from ludolog.bots import NAMES, Bot, named
from ludolog.errors import BadOptions, Conflict, LudologError, StorageError, quote
from ludolog.projections.position import Position
from ludolog.server.limits import Limits
from ludolog.server.refusals import log
from ludolog.server.rota import Rota
from ludolog.server.thinker import BotFailed, Thinker
from ludolog.server.watch import Wake, Watch
from ludolog.store import payloads
from ludolog.store.game import Game
from ludolog.store.history import History
from ludolog.store.store import Store

_RETRY_SECONDS = 5


class BotSeats:
    """A game whose log has grown joins the rota, and gets one move each time that it comes up."""

    def __init__(self, store: Store, watch: Watch, limits: Limits, own: Mapping[str, Bot]) -> None:
        self._store = store
        self._db = store._db
        self._watch = watch
        self._limits = limits
        self._bots = {name: named(name) for name in NAMES} | dict(own)
        self._lock = threading.Lock()
        self._followed: dict[str, Wake] = {}
        self._seatings: set[tuple[str, int, str]] = set()
        self._rota = Rota()
        self._thinkers: list[Thinker] = []

    @property
    def names(self) -> list[str]:
        return list(self._bots)

    def seated(self, game: str) -> dict[int, str]:
        return dict(self._db.run("SELECT seat, bot FROM bots WHERE game = ?", (game,)))

    def seat(self, game: str, seat: int, bot: str) -> None:
        if bot not in self._bots:
            message = f"There is no bot called {quote(bot)}. The bots are: {', '.join(self._bots)}."
            raise BadOptions(message, code="unknown-bot")
        with self._db:
            sql = "INSERT OR REPLACE INTO bots (game, seat, bot) VALUES (?, ?, ?)"
            self._db.run(sql, (game, seat, bot))
        self.follow_games()

    def unseat(self, game: str, seat: int) -> None:
        with self._db:
            self._db.run("DELETE FROM bots WHERE game = ? AND seat = ?", (game, seat))
        self.follow_games()

    def follow_games(self) -> None:
        """Catch up with the `bots` table, which another server on the file may have changed."""
        with self._lock:
            seatings = set(self._db.run("SELECT game, seat, bot FROM bots"))
            games = {game for game, _, _ in seatings}
            for game in self._followed.keys() - games:
                self._watch.unfollow(game, self._followed.pop(game))
            for game in games - self._followed.keys():
                self._followed[game] = partial(self._look_at, game)
                self._watch.follow(game, self._followed[game])
            for game, _, _ in seatings - self._seatings:
                self._look_at(game)
            self._seatings = seatings

    def _look_at(self, game: str) -> None:
        self._rota.add(game)

    def start(self) -> None:
        if self._db.readonly:
            return
        self._rota, self._seatings = Rota(), set()
        limits = self._limits
        self._thinkers = [Thinker(limits.bot_seconds) for _ in range(limits.bot_workers)]
        self.follow_games()
        for thinker in self._thinkers:
            work = partial(self._work, self._rota, thinker)
            threading.Thread(target=work, name="ludolog-bots", daemon=True).start()

    def stop(self) -> None:
        self._rota.close()
        for thinker in self._thinkers:
            thinker.interrupt()

    def _work(self, rota: Rota, thinker: Thinker) -> None:
        for game in rota:
            try:
                self._move_once(rota, thinker, game)
            except LudologError as error:
                if error.code != "closed":
                    log.error("The bots of %s cannot move. %s", game, error.message)
                if isinstance(error, StorageError) and error.code != "read-only":
                    rota.add(game, _RETRY_SECONDS)
            except Exception:
                log.exception("The bots of %s cannot move.", game)
        thinker.close()

    def _move_once(self, rota: Rota, thinker: Thinker, name: str) -> None:
        seated = self.seated(name)
        for branch in self._store.game(name)._read(History.branch_names):
            game = self._store.game(name, branch)
            revision, position, pause = game._read(partial(self._standing, game))
            seat = next((seat for seat in seated if seat in position.to_act), None)
            if seat is None or position.ply >= self._limits.bot_plies:
                continue
            if pause > 0:
                rota.add(name, pause)
                continue
            try:
                move = thinker.choose(self._bot(seated[seat]), position, seat)
            except BotFailed as failure:
                if rota.is_closed:
                    return
                log.warning("The bot in seat %d of %s moves at random. %s", seat, name, failure)
                move = str(random.choice(position.legal_moves(seat)))
            # While it thought, its seat may have been taken back, or the game may have moved on.
            with suppress(Conflict), self._db.lock:
                if not rota.is_closed and self.seated(name).get(seat) == seated[seat]:
                    game.play(move, seat, expect=revision)
            self._watch.check(name)
            rota.add(name)
            return

    def _standing(self, game: Game, history: History) -> tuple[int, Position, float]:
        """A branch's revision, its position, and how much longer bots should leave it alone."""
        last = history.last(game._branch.id)
        pause, age = self._limits.bot_pause_seconds, time.time() - last.time / 1000
        can_redo = payloads.pending_undo(history.log, last) is not None
        position = history.position(game._branch, history.log.row(last.head))
        return last.id, position, pause - abs(age) if can_redo else 0

    def _bot(self, name: str) -> Bot:
        if name not in self._bots:
            raise BotFailed(f"This server has no bot called {quote(name)}.")
        return self._bots[name]
