"""Playing on from a move in a made-up world, within a budget.

Each seat plays greedily for itself, so solo play and teams need no notion of sides.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import cast

from ludolog.bots.lookahead import TriedMove, resampled, try_moves
from ludolog.events.moves import Move, Played
from ludolog.projections.position import Position, advance, deal_out

#: A turn is a run of moves by one seat. A longer run, as in solo play, counts as several turns.
_LONGEST_TURN = 12
_MOST_ROUNDS = 20


class OutOfBudget(Exception):
    """The budget has run out."""


class Budget:
    def __init__(self, iterations: float, seconds: float) -> None:
        self._iterations, self._seconds = iterations, seconds
        self._began = time.monotonic()
        self.done = 0

    @property
    def used(self) -> float:
        """From 0 to 1."""
        return max(self.done / self._iterations, self._time_used())

    def _time_used(self) -> float:
        return (time.monotonic() - self._began) / self._seconds

    def begin_iteration(self) -> None:
        if self.done and self.used >= 1:
            raise OutOfBudget
        self.done += 1

    def check_clock(self) -> None:
        if self._time_used() >= 1:
            raise OutOfBudget


def ends_decision(before: Position, event: Played, after: Position, moves_made: int) -> bool:
    """Is the seat's turn over, or has it learnt something? `after` is before any deal."""
    return (
        after.to_act != before.to_act
        or len(before.to_act) > 1
        or moves_made == _LONGEST_TURN
        or before.rules.reveals(before.state, event)
    )


class World:
    """One resampling of a position. All playouts in it meet the same hands and draws."""

    def __init__(self, position: Position, seat: int, random: Random, budget: Budget) -> None:
        self._start = resampled(position, seat, random)
        self._seat, self._random, self._budget = seat, random, budget
        # Playouts that make the same moves in another order meet, and share the rest.
        self._best: dict[tuple[Position, int], TriedMove] = {}

    def try_moves(self) -> Iterator[TriedMove]:
        return self._try_moves(self._start, self._seat)

    def playout(self, moves: Sequence[Move]) -> Iterator[Position]:
        """The position at the end of a turn that begins with these moves, and of each later one."""
        movers, run = self._start.to_act, 1
        position = self._step(self._start, {self._seat: moves[0]})
        for move in moves[1:]:
            if move not in position.legal_moves(self._seat):  # it depended on a secret
                break
            position, run = position.play(move, self._seat), run + 1
        while not position.is_over:
            if position.to_act != movers or len(movers) > 1 or run == _LONGEST_TURN:
                yield position
                movers, run = position.to_act, 0
            position, run = self._step(position, {}), run + 1
        yield position

    def after(self, moves: Sequence[Move], turns: int) -> Position:
        """Where a playout stands after that many turns, or at the end of the game."""
        *_, position = islice(self.playout(moves), turns)
        return position

    def horizon(self, moves: Sequence[Move], iterations: float) -> int:
        """The turns, in whole rounds, that it takes a playout to cost that many iterations."""
        seats, limit = len(self._start.players), self._budget.done + iterations
        for turns, _ in enumerate(islice(self.playout(moves), _MOST_ROUNDS * seats), 1):
            if turns % seats == 0 and self._budget.done >= limit:
                return turns
        return _MOST_ROUNDS * seats

    def complete(self, moves: Sequence[Move]) -> tuple[tuple[Move, ...], Position]:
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

    def _try_moves(self, position: Position, seat: int) -> Iterator[TriedMove]:
        if len(position.legal_moves(seat)) > 1:
            self._budget.begin_iteration()
        for tried in try_moves(position, seat, self._random):
            yield tried
            self._budget.check_clock()
