"""The demo's games, which bots play in memory before anything is stored."""

from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import ludolog
from ludolog import LudologError, Position, bots
from ludolog.events.moves import Actor
from ludolog.rules import Move, Rules

SEED = 7
_NAMES = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo")
# Any game may be installed, even one that bots cannot finish.
_MAX_PLIES = 1000
# How far before the end to look for a move that would have changed it.
_STEPS_BACK = (3, 4, 6, 8, 12, 20, 32)
_MISTAKES_TRIED, _NOTICED_AFTER = 12, 3


class PlannedMove(NamedTuple):
    seat: Actor
    move: Move
    after: Position


class Mistake(NamedTuple):
    """A move that is mistyped, and corrected a few moves later."""

    ply: int
    move: PlannedMove
    #: The ply at which it is corrected.
    noticed: int

    def typed(self, main: list[PlannedMove]) -> list[PlannedMove]:
        return [*main[: self.ply - 1], self.move, *main[self.ply : self.noticed]]


class DemoGame(NamedTuple):
    opening: Position
    #: A first move to be taken back.
    undone: PlannedMove
    main: list[PlannedMove]
    mistake: Mistake
    #: The ply at which `other` leaves `main`.
    fork: int
    other: list[PlannedMove]


def plan_game(rules: Rules[Any, Any]) -> DemoGame:
    seats = len(ludolog.start(rules).players)
    opening = ludolog.start(rules, _NAMES[:seats] if seats <= len(_NAMES) else seats, seed=SEED)
    main = _play_out(opening)
    positions, end = [opening, *(turn.after for turn in main)], main[-1].after
    endings = []
    for fork in dict.fromkeys(max(0, len(main) - steps) for steps in _STEPS_BACK):
        first = _instead_of(main[fork], positions[fork])
        endings.append((fork, [first, *_play_out(first.after)]))
        if endings[-1][1][-1].after.winners != end.winners:
            break

    def unlikeness(ending: tuple[int, list[PlannedMove]]) -> tuple[bool, ...]:
        fork, turns = ending
        other = turns[-1].after
        return other.winners != end.winners, other.scores != end.scores, turns[0] != main[fork]

    return DemoGame(
        opening,
        _instead_of(main[0], opening),
        main,
        _mistake(opening, main),
        *max(endings, key=unlikeness),
    )


def _mistake(opening: Position, main: list[PlannedMove]) -> Mistake:
    """One that can be amended to the true game. That depends on the deals, so each is tried."""
    with ludolog.open(":memory:") as store:
        game = store.create(opening.rules, players=opening.players, seed=SEED)
        for ply, true in enumerate(main[:_MISTAKES_TRIED], 1):
            wrong = _instead_of(true, game.position)
            mistake = Mistake(ply, wrong, min(ply + _NOTICED_AFTER, len(main)))
            trial = game.branch(f"trial-{ply}")
            with suppress(LudologError):
                for turn in mistake.typed(main)[ply - 1 :]:
                    trial.play(turn.move, turn.seat)
                amended = trial.amend([str(true.move)], ply=ply)
                # The first move is the one that the demo undoes.
                if ply > 1 and wrong != true and amended == main[mistake.noticed - 1].after:
                    return mistake
            game.play(true.move, true.seat)
    return Mistake(1, _instead_of(main[0], opening), 1)


def _play_out(position: Position) -> list[PlannedMove]:
    turns = []
    while not position.is_over and position.ply < _MAX_PLIES:
        seat = int(position.to_act[0])
        move = bots.choose(bots.greedy, position, seat, seed=SEED)
        position = position.play(move, seat)
        turns.append(PlannedMove(seat, move, position))
    return turns


def _instead_of(turn: PlannedMove, before: Position) -> PlannedMove:
    """Another move in the same position, if there is one."""
    others = [move for move in before.legal_moves(turn.seat) if move != turn.move]
    move = Random(SEED).choice(others or [turn.move])
    return PlannedMove(turn.seat, move, before.play(move, turn.seat))
