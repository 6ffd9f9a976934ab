"""Monte Carlo search: the most promising moves are compared in many resampled worlds."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random

from ludolog.bots.lookahead import worth
from ludolog.bots.playouts import Budget, OutOfBudget, World
from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Move
from ludolog.projections.position import Position

_DEFAULT_ITERATIONS = 120
#: Shortlisting gets this share of the budget, and at least this many iterations.
_SHORTLIST_SHARE, _SHORTLIST_ITERATIONS = 0.2, 16
#: A comparison takes no further move once it has used this share of the budget that was left.
_COMPARISON_SHARE = 1 / 3
_FEWEST_CANDIDATES = 3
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
        moves = _MoveSearch(position, seat, random, budget)
        with suppress(OutOfBudget):
            moves.run()
        return moves.best_first()[0]


search = Search()


class _MoveSearch:
    """Shortlists moves by the end of the seat's own turn, then compares them over later turns.

    Each comparison is in a new world, which is the same for every move, so luck cancels.
    """

    def __init__(self, position: Position, seat: int, random: Random, budget: Budget) -> None:
        self._new_world = partial(World, position, seat, random, budget)
        self._seat, self._seats, self._budget = seat, len(position.players), budget
        self._moves = position.legal_moves(seat)
        #: The moves that are still candidates, each with its total worth over the same worlds.
        self._totals: dict[Move, float] = {}

    def best_first(self) -> list[Move]:
        return sorted(self._totals, key=self._totals.__getitem__, reverse=True) or self._moves

    def run(self) -> None:
        """Improve the order of the candidates until OutOfBudget is raised."""
        if len(self._moves) == 1:
            return
        world = self._new_world()
        for tried in world.try_moves():
            self._totals[tried.move] = tried.worth
        self._shortlist(world)
        self._narrow_down(world)

    def _shortlist(self, world: World) -> None:
        budget, candidates = self._budget, self.best_first()
        totals: dict[Move, float] = {}
        for move in candidates:
            totals[move] = worth(next(world.playout(move)), self._seat)
            self._totals = totals
            enough = budget.used >= _SHORTLIST_SHARE and budget.done >= _SHORTLIST_ITERATIONS
            if enough and len(totals) >= _FEWEST_CANDIDATES:
                return

    def _narrow_down(self, world: World) -> None:
        turns = self._horizon(world)
        self._compare(world, self.best_first(), turns)
        at_first = len(self._totals)
        while True:
            self._budget.begin_iteration()  # forced moves alone would never use up the budget
            best_first, totals = self.best_first(), self._totals
            kept = max(_FEWEST_CANDIDATES, math.ceil(at_first * (1 - self._budget.used) ** 2))
            cut = totals[best_first[:kept][-1]]
            candidates = [move for move in best_first if totals[move] >= cut]
            self._compare(self._new_world(), candidates, turns)

    def _horizon(self, world: World) -> int:
        """How many turns to play on: whole rounds, until a playout costs the budget's square root.

        A larger budget then buys more depth and more worlds in equal measure.
        """
        budget = self._budget
        limit = budget.done + math.sqrt(budget.done / budget.used if budget.used else math.inf)
        longest = _MOST_ROUNDS * self._seats
        for turns, _ in enumerate(islice(world.playout(self.best_first()[0]), longest), 1):
            if turns % self._seats == 0 and budget.done >= limit:
                return turns
        return longest

    def _compare(self, world: World, candidates: list[Move], turns: int) -> None:
        budget, before = self._budget, self._totals
        limit = budget.used + (1 - budget.used) * _COMPARISON_SHARE
        totals: dict[Move, float] = {}
        for move in candidates:
            *_, end = islice(world.playout(move), turns)
            totals[move] = before[move] + worth(end, self._seat)
            # If the budget ends here, only the moves played in this world stay candidates.
            self._totals = totals
            if len(totals) >= _FEWEST_CANDIDATES and budget.used >= limit:
                return
