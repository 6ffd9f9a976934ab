"""Monte Carlo search: the most promising moves race each other through resampled worlds.

Every move in the race is played out in the same worlds, with the same cards and draws, so that
luck cancels. In a playout each seat plays greedily for itself, which needs no notion of sides.
"""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import cast

from ludolog.bots.lookahead import Option, imagine, options, worth
from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Move
from ludolog.projections.position import Position

_DEFAULT_ITERATIONS = 80
#: A turn is a run of moves by one seat. A longer run, as in solo play, counts as several turns.
_LONGEST_TURN = 12
#: The share of the budget for finding out where each move leads within the seat's own turn.
_HEATS = 0.5
_FINALISTS = 4
_ROUNDS = 1
_EXTRA = 0


@dataclass(frozen=True, kw_only=True)
class Search:
    """A searching bot that stops after `iterations` or `seconds`, whichever comes first.

    An iteration tries every move of one position, as `greedy` does once. Without `seconds` the
    bot is deterministic.
    """

    iterations: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        iterations, seconds = self.iterations, self.seconds
        if iterations is not None and (type(iterations) is not int or not 0 < iterations <= 10**9):
            message = f"Iterations are a whole number from 1 to 10**9, not {quote(iterations)}."
            raise BadOptions(message, code="bad-budget")
        if seconds is not None and (type(seconds) not in (int, float) or not 0 < seconds <= 86_400):
            message = f"Seconds are a number above 0, up to 86,400, not {quote(seconds)}."
            raise BadOptions(message, code="bad-budget")

    def __call__(self, position: Position, seat: int, random: Random) -> Move:
        unlimited = math.inf if self.seconds else _DEFAULT_ITERATIONS
        budget = _Budget(self.iterations or unlimited, self.seconds or math.inf)
        race = _Race(position, seat, random, budget)
        with suppress(_Spent):
            race.run()
        return race.leaders()[0]


search = Search()


class _Spent(Exception):
    """The budget has run out."""


class _Budget:
    def __init__(self, iterations: float, seconds: float) -> None:
        self._iterations, self._seconds = iterations, seconds
        self._done, self._began = 0, time.monotonic()

    @property
    def used(self) -> float:
        return max(self._done / self._iterations, (time.monotonic() - self._began) / self._seconds)

    def begin_iteration(self) -> None:
        if self.used >= 1:
            raise _Spent
        self._done += 1

    def check_clock(self) -> None:
        if time.monotonic() - self._began >= self._seconds:
            raise _Spent


class _World:
    """One resampled position, and greedy play onward from it."""

    def __init__(self, start: Position, seat: int, random: Random, budget: _Budget) -> None:
        self._start = imagine(start, seat, random)
        self._seat, self._random, self._budget = seat, random, budget
        # Playouts that make the same moves in another order meet, and share the rest.
        self._best: dict[tuple[Position, int], Option] = {}

    def options(self) -> Iterator[Option]:
        return self._options(self._start, self._seat)

    def playout(self, move: Move, turns: int) -> float:
        """The seat's worth after this move, the rest of its turn, and `turns` - 1 more turns."""
        movers, run = self._start.to_act, 1
        position = self._together(self._start, {self._seat: move})
        while not position.is_over:
            if position.to_act != movers or len(movers) > 1 or run == _LONGEST_TURN:
                turns, movers, run = turns - 1, position.to_act, 0
                if not turns:
                    break
            position, run = self._together(position, {}), run + 1
        return worth(position, self._seat)

    def _together(self, position: Position, chosen: dict[int, Move]) -> Position:
        """All the awaited seats move, and none sees another's choice first."""
        seats = cast(tuple[int, ...], position.to_act)
        if len(seats) == 1 and not chosen:
            return self._greedy(position, seats[0]).after
        rivals = {seat: self._greedy(position, seat).move for seat in seats if seat not in chosen}
        for seat, move in (chosen | rivals).items():
            if move in position.legal_moves(seat):
                position = position.play(move, seat)
        return position

    def _greedy(self, position: Position, seat: int) -> Option:
        best = self._best.get((position, seat))
        if best is None:
            best = max(self._options(position, seat), key=lambda option: option.worth)
            self._best[position, seat] = best
        return best

    def _options(self, position: Position, seat: int) -> Iterator[Option]:
        if len(position.legal_moves(seat)) > 1:
            self._budget.begin_iteration()
        for option in options(position, seat, self._random):
            yield option
            self._budget.check_clock()


class _Race:
    """Heats within the seat's own turn, then a final that looks at what the others can reply."""

    def __init__(self, position: Position, seat: int, random: Random, budget: _Budget) -> None:
        self._new_world = partial(_World, position, seat, random, budget)
        self._budget = budget
        self._seats = len(position.players)
        self._moves = position.legal_moves(seat)
        #: The moves still in the race, with totals over the same playouts for each.
        self._totals: dict[Move, float] = {}

    def leaders(self) -> list[Move]:
        return sorted(self._totals, key=self._totals.__getitem__, reverse=True) or self._moves

    def run(self) -> None:
        if len(self._moves) == 1:
            return
        world = self._new_world()
        for option in world.options():
            self._totals[option.move] = option.worth
        self._heats(world)
        self._final()

    def _heats(self, world: _World) -> None:
        totals: dict[Move, float] = {}
        for move in self.leaders():
            totals[move] = world.playout(move, 1)
            self._totals = totals
            if self._budget.used >= _HEATS:
                break

    def _final(self) -> None:
        while True:
            self._budget.begin_iteration()
            world = self._new_world()
            finalists = self.leaders()[:_FINALISTS]
            self._totals = {
                move: self._totals[move] + world.playout(move, self._seats * _ROUNDS + _EXTRA)
                for move in finalists
            }
