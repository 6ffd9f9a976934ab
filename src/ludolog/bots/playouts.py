"""Playing on from a move in a made-up world, within a budget.

Each seat plays greedily for itself, so solo play and teams need no notion of sides.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple, cast

from ludolog.bots.lookahead import TriedMove, resampled, try_moves
from ludolog.events.moves import Actor, Move, Played
from ludolog.projections.position import Position, advance, deal_out

#: A turn is a run of moves by one seat. A longer run, as in solo play, counts as several turns.
_LONGEST_TURN = 12
_MOST_ROUNDS = 20
#: A position with more moves costs more than one iteration, so that a budget bounds the time.
_MOVES_AN_ITERATION = 20

Moves = tuple[Move, ...]
#: How well a seat stands: `worth` or `points`.
Measure = Callable[[Position, int], float]


class Plan(NamedTuple):
    """Some of a seat's moves in one turn, and where they lead."""

    worth: float
    moves: Moves
    after: Position


class OutOfBudget(Exception):
    """The budget has run out."""


class Budget:
    def __init__(self, iterations: float, seconds: float) -> None:
        self._iterations, self._seconds = iterations, seconds
        self._began = time.monotonic()
        self.done = 0.0

    @property
    def used(self) -> float:
        """From 0 to 1."""
        return max(self.done / self._iterations, self._time_used())

    def _time_used(self) -> float:
        return (time.monotonic() - self._began) / self._seconds

    def begin_iteration(self, moves: int = 0) -> None:
        if self.done and self.used >= 1:
            raise OutOfBudget
        self.done += max(1, moves / _MOVES_AN_ITERATION)

    def check_clock(self) -> None:
        if self._time_used() >= 1:
            raise OutOfBudget


def ends_decision(before: Position, event: Played, after: Position, moves_made: int) -> bool:
    """Is the seat's turn over, or has it learnt something? `after` is before any deal."""
    is_over = _ends_turn(before.to_act, after, moves_made)
    return is_over or before.rules.reveals(before.state, event)


def _ends_turn(movers: tuple[Actor, ...], after: Position, moves_made: int) -> bool:
    return after.to_act != movers or len(movers) > 1 or moves_made == _LONGEST_TURN


class World:
    """One resampling of a position. All playouts in it meet the same hands and draws."""

    def __init__(self, position: Position, seat: int, random: Random, budget: Budget) -> None:
        self._start = resampled(position, seat, random)
        self._seat, self._random, self._budget = seat, random, budget
        # Playouts that make the same moves in another order meet, and share the rest.
        self._best: dict[tuple[Position, int], TriedMove] = {}
        # A wider search for plans goes through the positions of a narrower one again.
        self._options: dict[Position, list[TriedMove]] = {}

    def try_moves(self) -> Iterator[TriedMove]:
        """The seat's first moves, each as soon as it has been tried."""
        options = []
        for tried in self._try_moves(self._start, self._seat):
            options.append(tried)
            yield tried
        self._options[self._start] = options

    def plans(self, width: int) -> list[Plan]:
        """Whole turns, best first. A beam search: only `width` plans go on after each move."""
        movers = self._start.to_act
        whole: list[Plan] = []
        beam = {self._start: Plan(0, (), self._start)}
        while beam:
            longer = [
                Plan(tried.worth, (*plan.moves, tried.move), tried.after)
                for plan in beam.values()
                for tried in self._options_at(plan.after)
            ]
            beam = {}
            for plan in sorted(longer, key=lambda plan: -plan.worth):
                if _ends_turn(movers, plan.after, len(plan.moves)):
                    whole.append(plan)
                elif len(beam) < width:
                    beam.setdefault(plan.after, plan)
        return sorted(whole, key=lambda plan: -plan.worth)

    def playout(self, moves: Sequence[Move]) -> Iterator[Position]:
        """The position at the end of a turn that begins with these moves, and of each later one."""
        movers, run = self._start.to_act, 1
        position = self._step(self._start, {self._seat: moves[0]})
        for move in moves[1:]:
            if move not in position.legal_moves(self._seat):  # it depended on a secret
                break
            position, run = position.play(move, self._seat), run + 1
        while not position.is_over:
            if _ends_turn(movers, position, run):
                yield position
                movers, run = position.to_act, 0
            position, run = self._step(position, {}), run + 1
        yield position

    def value(self, moves: Sequence[Move], turns: int, measure: Measure) -> float:
        """A playout's final result, or else its mean over the turns: steadier than the last."""
        positions = list(islice(self.playout(moves), turns))
        counted = positions[-1:] if positions[-1].is_over else positions
        return fmean(measure(position, self._seat) for position in counted)

    def horizon(self, moves: Sequence[Move], iterations: float) -> int:
        """The turns, in whole rounds, that it takes a playout to cost that many iterations."""
        seats, limit = len(self._start.players), self._budget.done + iterations
        for turns, _ in enumerate(islice(self.playout(moves), _MOST_ROUNDS * seats), 1):
            if turns % seats == 0 and self._budget.done >= limit:
                return turns
        return _MOST_ROUNDS * seats

    def complete(self, moves: Sequence[Move]) -> tuple[Moves, Position]:
        """A whole decision that begins with these moves, and the position that it leads to."""
        position, seat = self._start, self._seat
        made: list[Move] = []
        while True:
            if len(made) < len(moves) and moves[len(made)] in position.legal_moves(seat):
                made.append(moves[len(made)])
            else:
                moves = ()
                made.append(self._greedy(position, seat).move)
            event = Played(seat, made[-1])
            before, position = position, advance(position, event)
            if ends_decision(before, event, position, len(made)):
                return tuple(made), deal_out(position, [])

    def _step(self, position: Position, chosen: dict[int, Move]) -> Position:
        """All the awaited seats move, and none sees another's choice first."""
        seats = cast(tuple[int, ...], position.to_act)
        if len(seats) == 1 and not chosen:
            return self._greedy(position, seats[0]).after
        rivals = {seat: self._greedy(position, seat).move for seat in seats if seat not in chosen}
        for seat, move in (chosen | rivals).items():
            if move in position.legal_moves(seat):
                position = position.play(move, seat)
        return position

    def _greedy(self, position: Position, seat: int) -> TriedMove:
        best = self._best.get((position, seat))
        if best is None:
            best = max(self._try_moves(position, seat), key=lambda tried: tried.worth)
            self._best[position, seat] = best
        return best

    def _options_at(self, position: Position) -> list[TriedMove]:
        options = self._options.get(position)
        if options is None:
            options = self._options[position] = list(self._try_moves(position, self._seat))
            self._best[position, self._seat] = max(options, key=lambda tried: tried.worth)
        return options

    def _try_moves(self, position: Position, seat: int) -> Iterator[TriedMove]:
        if (moves := len(position.legal_moves(seat))) > 1:
            self._budget.begin_iteration(moves)
        for tried in try_moves(position, seat, self._random):
            yield tried
            self._budget.check_clock()
