"""Ways to reach a position of Tikal for a test."""

from functools import cache
from random import Random

import pytest

import ludolog
from ludolog.games.tikal import Tikal
from ludolog.games.tikal.board import put
from ludolog.games.tikal.grid import SPACE_AT
from ludolog.games.tikal.rules.turns import set_up
from ludolog.games.tikal.state import IN_RESERVE, Expedition
from ludolog.rules import replace

RULES = Tikal()


class _StartingFrom(Tikal):
    def __init__(self, state):
        self.state = state

    def start(self, players, options):
        return self.state


def manual(players=2, mode="basic"):
    return ludolog.start(RULES, players, options={"mode": mode}, dealer="manual")


def position_of(state):
    return ludolog.start(_StartingFrom(state), len(state.expeditions), dealer="manual")


def spaces(cells):
    return tuple(sorted(SPACE_AT[cell] for cell in cells))


def expedition(*explorers, leader=None, camps=(), guards=(), treasures=(), **fields):
    return Expedition(
        **{"reserve": 18 - len(explorers) - len(guards), **fields},
        explorers=spaces(explorers),
        leader=SPACE_AT[leader] if leader else IN_RESERVE,
        camps=spaces(camps),
        guards=spaces(guards),
        treasures=bytes(treasures.count(kind) for kind in range(8)),
    )


def situation(*expeditions, tiles=(), values=(), stock=(), mode="basic", **fields):
    """By default seat 0 has 10 action points. `tiles` maps a cell to a tile such as 'A1 r4'."""
    expeditions += (expedition(),) * (2 - len(expeditions))
    state = set_up(len(expeditions), auction=mode == "auction")
    board = state.board
    for cell, laid in dict(tiles).items():
        name, _, rotation = laid.partition(" r")
        board = board.with_tile(name, SPACE_AT[cell], int(rotation or 0))
    for cell, value in dict(values).items():
        board = replace(board, values=put(board.values, SPACE_AT[cell], value))
    for level, left in dict(stock).items():
        board = replace(board, stock=put(board.stock, level, left))
    fields = {"phase": "act", "action_points": 0 if "phase" in fields else 10, **fields}
    return position_of(replace(state, board=board, expeditions=expeditions, **fields))


def play(position, moves):
    """Play moves that are separated by semicolons. Each must be listed as well as accepted."""
    for move in map(str.strip, moves.split(";")):
        assert move in listed(position)
        position = position.play(move)
    return position


def listed(position, verb=""):
    return [text for move in position.legal_moves() if (text := str(move)).startswith(verb)]


def refusal(position, move):
    assert move not in listed(position)
    with pytest.raises(ludolog.IllegalMove) as caught:
        position.play(move)
    return caught.value


def hex_at(position, cell):
    return next(place for place in position.view().hexes if place.at == cell)


def idle(position, until):
    """Pass, end and take the first tile and space, until a view satisfies `until`."""
    while not until(position.view()):
        position = position.play((listed(position, "end") or listed(position))[0])
    return position


_EAGERNESS = {"uncover": 30, "dig": 30, "guard": 2, "pass": 8, "end": 0.1, "swap": 0.5}


def eager(position, moves, random):
    """A policy that works temples and treasures whenever it can."""
    kinds = list(dict.fromkeys(move.kind for move in moves))
    (kind,) = random.choices(
        kinds, [_EAGERNESS.get(kind, 3 if kind == "move" else 1) for kind in kinds]
    )
    return random.choice([move for move in moves if move.kind == kind])


@cache
def whole_game(players, mode):
    """Every position of one game, those that wait for a deal included."""
    random, positions = Random(players), [manual(players, mode)]
    while not (position := positions[-1]).is_over:
        positions.append(position.play(eager(position, position.legal_moves(), random)))
    return positions
