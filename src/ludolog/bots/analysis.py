"""Where a game was lost: each decision beside the best that the seat could have found."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple, Protocol, TypeVar

from pydantic import Field

from ludolog.bots.jobs import Progress, in_order
from ludolog.bots.lookahead import points
from ludolog.bots.playouts import Budget, Moves, World, ends_decision
from ludolog.bots.searching import check_iterations
from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Move, Played
from ludolog.projections.labels import move_label
from ludolog.projections.models import Event, Model
from ludolog.projections.position import Position, admit, setup_of
from ludolog.projections.setup import read_seed

T = TypeVar("T")

_DEFAULT_ITERATIONS = 240
#: The shares of a decision's budget by which its alternatives are listed, and one is chosen.
_LISTED_BY, _CHOSEN_BY = 0.15, 0.4
_FEWEST_FIRST_MOVES = 3
#: The width of the beam that looks for the best plans, and how many of those are listed.
_PLANS = 3
_MOST_ALTERNATIVES = 6
#: A playout costs about this share of the square root of the budget.
_DEPTH = 0.7
#: From this many worlds on, measuring stops if there is no gain, or its standard error is small.
_FEWEST_WORLDS = 3
_SMALL_ERROR = 0.75


class Decision(Model):
    """One seat's moves up to the end of its turn or to a draw, and what they cost."""

    event: int = Field(description="The id of its first move.")
    ply: int = Field(description="The number of its first move.")
    seat: int
    played: list[str]
    best: list[str] = Field(description="The same as `played` if nothing better was found.")
    points_lost: float = Field(description="A bot's estimate, never below 0.")
    played_labels: list[str] = Field(description="`played`, in the players' words.")
    best_labels: list[str]


class Replayable(Protocol):
    """The part of a `Game` that analysis reads."""

    def replay(self, start: int | None = None, stop: int | None = None) -> Iterator[Position]: ...

    def fold(self, reducer: Callable[[T, Event, Position], T], initial: T) -> T: ...


def analyse(
    game: Replayable,
    *,
    seat: int | None = None,
    seed: int | None = 0,
    iterations: int | None = None,
    start: int | None = None,
    stop: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Decision]:
    """The decisions on a Game's current line, in order, each judged by what its seat knew then.

    `iterations` is the budget for each. `seat`, `start` and `stop` keep those of one seat, and
    those whose first move's number is in that range. `progress` is given (done, total).
    """
    check_iterations(iterations)
    for name, ply in ("start", start), ("stop", stop):
        if ply is not None and (type(ply) is not int or ply < 0):
            raise BadOptions(f"{name} is a move's number, not {quote(ply)}.", code="bad-ply")
    if not hasattr(game, "fold"):
        raise BadOptions(f"Analysis needs a Game, as `store.game` gives, not {quote(game)}.")
    judge = partial(_judge, seed=read_seed(seed), iterations=iterations or _DEFAULT_ITERATIONS)
    opening = next(game.replay(0, 0))
    if seat is not None:
        setup_of(opening).check_seat(seat)
    plies = range(start or 0, 2**63 if stop is None else stop + 1)
    runs = [run for run in _runs(game, opening) if seat in (None, run.seat) and run.ply in plies]
    report = progress or (lambda done, total: None)
    report(0, len(runs))
    decisions = []
    with closing(in_order(judge, runs, executor)) as judged:
        for decision in judged:
            decisions.append(decision)
            report(len(decisions), len(runs))
    return decisions


class _Run(NamedTuple):
    """The moves of one decision, before they are judged."""

    event: int
    ply: int
    seat: int
    before: Position
    moves: list[Move]


def _runs(game: Replayable, opening: Position) -> list[_Run]:
    """The line's moves, grouped into decisions. A run of forced moves is no decision."""
    runs: list[_Run] = []
    had_choice: set[int] = set()
    is_open = False

    def add(before: Position, event: Event, after: Position) -> Position:
        nonlocal is_open
        if isinstance(event.seat, int):
            played = admit(before, event.move or event.text, event.seat)
            assert isinstance(played, Played)
            if not is_open:
                runs.append(_Run(event.id, event.ply, event.seat, before, []))
            runs[-1].moves.append(played.move)
            if len(before.legal_moves(event.seat)) > 1:
                had_choice.add(runs[-1].event)
            is_open = not ends_decision(before, played, after, len(runs[-1].moves))
        return after

    game.fold(add, opening)
    return [run for run in runs if run.event in had_choice]


def _judge(run: _Run, *, seed: int, iterations: int) -> Decision:
    random = Random(f"analyse {seed} {run.seat} {run.ply}")
    best, lost = _Review(run.before, run.seat, random, iterations).improve(tuple(run.moves))
    return Decision(
        event=run.event,
        ply=run.ply,
        seat=run.seat,
        played=list(map(str, run.moves)),
        best=list(map(str, best)),
        points_lost=lost,
        played_labels=list(_labels(run.before, run.seat, run.moves)),
        best_labels=list(_labels(run.before, run.seat, best)),
    )


def _labels(position: Position, seat: int, moves: Sequence[Move]) -> Iterator[str]:
    for move in moves:
        # The bot's line was played on made-up secrets, so its later moves may not be legal here.
        if move in position.legal_moves(seat):
            yield move_label(position, position.view(seat), seat, move)
            position = position.play(move, seat)
        else:
            yield str(move)


class _Review:
    """Lists alternatives to one decision, chooses one, and measures its gain.

    It sees the position only through worlds, so no secret and no later draw can sway it.
    """

    def __init__(self, position: Position, seat: int, random: Random, iterations: int) -> None:
        # This budget only counts: a step that has begun is finished, so the moves fare alike.
        self._work = Budget(math.inf, math.inf)
        self._new_world = partial(World, position, seat, random, self._work)
        self._seat, self._iterations = seat, iterations

    def improve(self, played: Moves) -> tuple[Moves, float]:
        """The best moves that were found, and the points that they gain on those played."""
        alternatives = self._alternatives(played)
        if alternatives:
            turns = self._new_world().horizon(played, _DEPTH * math.sqrt(self._iterations))
            best = self._choose(alternatives, turns)
            # In new worlds, or the luck that got it chosen would count as a gain.
            if (gain := round(self._gain(best, played, turns), 2)) > 0:
                return best, gain
        return played, 0.0

    def _has_used(self, share: float) -> bool:
        return self._work.done >= share * self._iterations

    def _alternatives(self, played: Moves) -> dict[Moves, float]:
        """Other decisions, each with its points at the end of the turn.

        They are the best plans, or leave the played moves after each in turn, or begin with a
        promising move. Of those that lead to one position, as in another order, one is kept.
        """
        world = self._new_world()
        seen = {world.complete(played)[1]}
        found: dict[Moves, float] = {}

        def add(beginning: Moves) -> None:
            moves, position = world.complete(beginning)
            if position not in seen:
                seen.add(position)
                found[moves] = world.value(moves, 1, points)

        first_moves = sorted(world.try_moves(), key=lambda tried: -tried.worth)
        for plan in world.plans(_PLANS)[:_PLANS]:
            add(plan.moves)
        for kept in reversed(range(len(played))):
            add(played[:kept])
        for count, tried in enumerate(first_moves, 1):
            add((tried.move,))
            if count >= _FEWEST_FIRST_MOVES and self._has_used(_LISTED_BY):
                break
        return found

    def _choose(self, alternatives: dict[Moves, float], turns: int) -> Moves:
        """Plays the most promising on in world after world, and drops the worst as it goes."""
        totals = dict(alternatives)
        left = sorted(totals, key=totals.__getitem__, reverse=True)[:_MOST_ALTERNATIVES]
        while len(left) > 1 and not self._has_used(_CHOSEN_BY):
            for moves, value in zip(left, self._compare(left, turns), strict=True):
                totals[moves] += value
            left = sorted(left, key=totals.__getitem__, reverse=True)[: max(2, len(left) * 2 // 3)]
        return left[0]

    def _gain(self, best: Moves, played: Moves, turns: int) -> float:
        gains: list[float] = []
        while not gains or not self._has_used(1):
            ours, theirs = self._compare([best, played], turns)
            gains.append(ours - theirs)
            if len(gains) >= _FEWEST_WORLDS and (
                sum(gains) <= 0 or stdev(gains) / math.sqrt(len(gains)) <= _SMALL_ERROR
            ):
                break
        return fmean(gains)

    def _compare(self, candidates: Sequence[Moves], turns: int) -> list[float]:
        """The points of each in one new world."""
        self._work.begin_iteration()  # forced moves alone would never use up the budget
        world = self._new_world()
        return [world.value(moves, turns, points) for moves in candidates]
