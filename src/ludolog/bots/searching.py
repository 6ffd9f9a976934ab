"""Search: the most promising plans for a turn are compared in many resampled worlds."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import fmean

from ludolog.bots.lookahead import worth
from ludolog.bots.playouts import Budget, Measure, Moves, OutOfBudget, Plan, World
from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Move
from ludolog.projections.position import Position

DEFAULT_ITERATIONS = 120
#: The beam is widened until this share of the budget is used. Each widening doubles its cost.
_PLANNING_SHARE, _WIDTHS = 0.45, (1, 2, 4, 8, 16, 32, 64)
#: Shortlisting gets this share of the budget, and at least this many iterations.
_SHORTLIST_SHARE, _SHORTLIST_ITERATIONS = 0.2, 16
#: A comparison takes no further move once it has used this share of the budget that was left.
_COMPARISON_SHARE = 1 / 3
_FEWEST_CANDIDATES = 3


def check_iterations(iterations: int | None) -> None:
    if iterations is not None and (type(iterations) is not int or not 0 < iterations <= 10**9):
        message = f"Iterations are a whole number from 1 to 10**9, not {quote(iterations)}."
        raise BadOptions(message, code="bad-budget")


@dataclass(frozen=True, kw_only=True)
class Search:
    """A searching bot that stops after `iterations` or `seconds`, whichever comes first.

    An iteration tries the moves of one position, or 20 of them if it has more. Without `seconds`
    the bot is deterministic.
    """

    iterations: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        check_iterations(self.iterations)
        seconds = self.seconds
        if seconds is not None and (type(seconds) not in (int, float) or not 0 < seconds <= 86_400):
            message = f"Seconds are a number above 0, up to 86,400, not {quote(seconds)}."
            raise BadOptions(message, code="bad-budget")

    def __call__(self, position: Position, seat: int, random: Random) -> Move:
        unlimited = math.inf if self.seconds else DEFAULT_ITERATIONS
        budget = Budget(self.iterations or unlimited, self.seconds or math.inf)
        moves = MoveSearch(position, seat, random, budget, worth)
        if len(position.legal_moves(seat)) > 1:
            moves.run()
        return moves.best_first()[0]


search = Search()


class MoveSearch:
    """Finds a plan for the turn behind each good move, then compares them over later turns.

    Each comparison is in a new world, which is the same for every move, so luck cancels.
    """

    def __init__(
        self,
        position: Position,
        seat: int,
        random: Random,
        budget: Budget,
        measure: Measure,
    ) -> None:
        self._new_world = partial(World, position, seat, random, budget)
        self._seat, self._budget, self._measure = seat, budget, measure
        self._moves = position.legal_moves(seat)
        #: Each stage's values of its candidates, who are among those of the stage before.
        self._stages: list[dict[Move, float]] = []
        #: The candidates of the latest stage, each with its total value over the same worlds.
        self._totals: dict[Move, float] = {}
        self._worlds = 1
        #: The decision that each shortlisted move begins.
        self._decisions: dict[Move, Moves] = {}
        #: A move whose plan comes to the same as a shortlisted one's, and that one.
        self._twins: dict[Move, Move] = {}

    def best_first(self) -> list[Move]:
        """The moves that are still candidates."""
        return sorted(self._totals, key=self._totals.__getitem__, reverse=True) or self._moves

    def estimates(self) -> dict[Move, float]:
        """A value for every move, on the scale of the last stage.

        A move that was dropped keeps the distance that it then had from those that went on.
        """
        values = {move: total / self._worlds for move, total in self._totals.items()}
        best = max(values.values())
        for stage in reversed(self._stages):
            shift = fmean(value - stage[move] for move, value in values.items())
            values |= {m: min(best, stage[m] + shift) for m in stage if m not in values}
        return values | {move: values[twin] for move, twin in self._twins.items()}

    def run(self) -> None:
        """Improve the order of the candidates until the budget is used up."""
        with suppress(OutOfBudget):
            world = self._new_world()
            for tried in world.try_moves():
                self._totals[tried.move] = self._measure(tried.after, self._seat)
            self._shortlist(world, self._plan(world))
            if len(self._totals) > 1 or self._measure is not worth:
                self._narrow_down(world)

    def _record(self, totals: dict[Move, float], worlds: int) -> None:
        """Make these the candidates: if the budget ends now, the others have been dropped."""
        if totals is not self._totals:
            stage = {move: total / self._worlds for move, total in self._totals.items()}
            if self._stages and self._stages[-1].keys() == stage.keys():
                self._stages.pop()
            self._stages.append(stage)
            self._totals, self._worlds = totals, worlds

    def _plan(self, world: World) -> dict[Move, Moves]:
        """The best whole turn that was found for each first move, best first."""
        plans: list[Plan] = []
        bests = []
        with suppress(OutOfBudget):
            for width in _WIDTHS:
                plans = sorted(plans + world.plans(width), key=lambda plan: -plan.worth)
                bests.append(plans[0].worth)
                is_settled = len(bests) > 2 and bests[-1] == bests[-3]
                if is_settled or self._budget.used > _PLANNING_SHARE:
                    break
        by_first_move: dict[Move, Moves] = {}
        for plan in plans:
            by_first_move.setdefault(plan.moves[0], plan.moves)
        return by_first_move

    def _shortlist(self, world: World, plans: dict[Move, Moves]) -> None:
        """Value the plans at the turn's end, then other moves too, with `greedy` to finish them."""
        budget, unplanned = self._budget, [move for move in self.best_first() if move not in plans]
        totals: dict[Move, float] = {}
        ends: dict[Position, Move] = {}
        for move in [*plans, *unplanned]:
            enough = budget.used >= _SHORTLIST_SHARE and budget.done >= _SHORTLIST_ITERATIONS
            if move not in plans and enough and len(totals) >= _FEWEST_CANDIDATES:
                return
            moves = plans.get(move, (move,))
            end = next(world.playout(moves))
            if ends.setdefault(end, move) != move:
                self._twins[move] = ends[end]
                continue
            # What follows a draw was fitted to this world's luck, so other worlds choose afresh.
            self._decisions[move] = world.complete(moves)[0]
            totals[move] = self._measure(end, self._seat)
            self._record(totals, 1)

    def _narrow_down(self, world: World) -> None:
        budget = self._budget
        # With playouts that cost its square root, a larger budget buys depth and worlds alike.
        whole_budget = budget.done / budget.used if budget.used else math.inf
        turns = world.horizon(self._decisions[self.best_first()[0]], math.sqrt(whole_budget))
        self._compare(world, self.best_first(), turns)
        at_first = len(self._totals)
        while True:
            budget.begin_iteration()  # forced moves alone would never use up the budget
            best_first, totals = self.best_first(), self._totals
            kept = max(_FEWEST_CANDIDATES, math.ceil(at_first * (1 - budget.used) ** 2))
            cut = totals[best_first[:kept][-1]]
            candidates = [move for move in best_first if totals[move] >= cut]
            self._compare(self._new_world(), candidates, turns)

    def _compare(self, world: World, candidates: list[Move], turns: int) -> None:
        budget, before, worlds = self._budget, self._totals, self._worlds + 1
        limit = budget.used + (1 - budget.used) * _COMPARISON_SHARE
        totals: dict[Move, float] = {}
        for move in candidates:
            totals[move] = before[move] + world.value(self._decisions[move], turns, self._measure)
            self._record(totals, worlds)
            if len(totals) >= _FEWEST_CANDIDATES and budget.used >= limit:
                return
