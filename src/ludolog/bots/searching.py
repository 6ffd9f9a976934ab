"""Monte Carlo search: the most promising moves race each other through resampled worlds."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random

from ludolog.bots.lookahead import worth
from ludolog.bots.playouts import Budget, Spent, World
from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Move
from ludolog.projections.position import Position

_DEFAULT_ITERATIONS = 120
#: The heats get this share of the budget, but no fewer iterations: a final needs more than that.
_HEATS_SHARE, _HEATS_ITERATIONS = 0.2, 16
#: A lap of the final lets in no further move once it has used this share of what was left.
_LAP_SHARE = 1 / 3
_FEWEST_FINALISTS = 3
_MOST_ROUNDS = 20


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
        budget = Budget(self.iterations or unlimited, self.seconds or math.inf)
        race = _Race(position, seat, random, budget)
        with suppress(Spent):
            race.run()
        return race.leaders()[0]


search = Search()


class _Race:
    """Heats to the end of the seat's own turn, then a final over the turns that follow.

    Each lap of the final is in a new world, which is the same for every move, so luck cancels.
    """

    def __init__(self, position: Position, seat: int, random: Random, budget: Budget) -> None:
        self._new_world = partial(World, position, seat, random, budget)
        self._seat, self._seats, self._budget = seat, len(position.players), budget
        self._moves = position.legal_moves(seat)
        #: The moves still in the race, each with its total worth over the same worlds.
        self._totals: dict[Move, float] = {}

    def leaders(self) -> list[Move]:
        return sorted(self._totals, key=self._totals.__getitem__, reverse=True) or self._moves

    def run(self) -> None:
        """Improve the order of the leaders until the budget is Spent."""
        if len(self._moves) == 1:
            return
        world = self._new_world()
        for option in world.options():
            self._totals[option.move] = option.worth
        self._heats(world)
        self._final(world)

    def _heats(self, world: World) -> None:
        budget, entrants = self._budget, self.leaders()
        totals: dict[Move, float] = {}
        for move in entrants:
            totals[move] = worth(next(world.playout(move)), self._seat)
            self._totals = totals
            enough = budget.used >= _HEATS_SHARE and budget.done >= _HEATS_ITERATIONS
            if enough and len(totals) >= _FEWEST_FINALISTS:
                return

    def _final(self, world: World) -> None:
        turns = self._horizon(world)
        self._lap(world, self.leaders(), turns)
        starters = len(self._totals)
        while True:
            self._budget.begin_iteration()  # a lap may be all forced moves, which cost nothing
            leaders, totals = self.leaders(), self._totals
            places = max(_FEWEST_FINALISTS, math.ceil(starters * (1 - self._budget.used) ** 2))
            cut = totals[leaders[:places][-1]]
            self._lap(self._new_world(), [move for move in leaders if totals[move] >= cut], turns)

    def _horizon(self, world: World) -> int:
        """Whole rounds, until a playout costs the root of the budget: depth and laps grow alike."""
        budget = self._budget
        limit = budget.done + math.sqrt(budget.done / budget.used if budget.used else math.inf)
        longest = _MOST_ROUNDS * self._seats
        for turns, _ in enumerate(islice(world.playout(self.leaders()[0]), longest), 1):
            if turns % self._seats == 0 and budget.done >= limit:
                return turns
        return longest

    def _lap(self, world: World, runners: list[Move], turns: int) -> None:
        budget, before = self._budget, self._totals
        closing = budget.used + (1 - budget.used) * _LAP_SHARE
        totals: dict[Move, float] = {}
        for move in runners:
            *_, end = islice(world.playout(move), turns)
            totals[move] = before[move] + worth(end, self._seat)
            # Should the budget end here, those that have run are compared among themselves.
            self._totals = totals
            if len(totals) >= _FEWEST_FINALISTS and budget.used >= closing:
                return
