"""Laying a tile."""

from functools import cache

from ludolog.games.tikal.board import STONES, VOLCANOES, Board
from ludolog.games.tikal.components import ACTION_POINTS
from ludolog.games.tikal.grid import CELLS, SIDES, SPACE_AT, written
from ludolog.games.tikal.moves import Lay
from ludolog.games.tikal.rules.refusals import off_board
from ludolog.games.tikal.state import State
from ludolog.rules import Refusal, replace

_LAYS = tuple(tuple(Lay(cell, rotation) for rotation in SIDES) for cell in CELLS)


@cache
def rotations_of(tile: str) -> tuple[int, ...]:
    """Of the rotations that give the same stones, only the lowest is a move."""
    turned = STONES[tile]
    return tuple(rotation for rotation in SIDES if turned.index(turned[rotation]) == rotation)


@cache
def _rotations_facing(tile: str, sides: tuple[int, ...]) -> tuple[int, ...]:
    """The rotations that put a stone on one of these sides."""
    return tuple(r for r in rotations_of(tile) if any(STONES[tile][r][side] for side in sides))


def is_walled_off(board: Board) -> bool:
    """Do volcanoes cut off every empty space? Then a tile needs no path to it."""
    return not any(board.links)


def placements(board: Board, tile: str) -> list[Lay]:
    needs_no_link = tile in VOLCANOES or is_walled_off(board)
    return [
        lays[rotation]
        for lays, sides in zip(_LAYS, board.links, strict=True)
        if sides is not None
        for rotation in (rotations_of(tile) if needs_no_link else _rotations_facing(tile, sides))
    ]


def why_not_lay(state: State, move: Lay) -> Refusal | None:
    if refusal := off_board(move.at):
        return refusal
    board, tile, space, rotation = state.board, state.tile, SPACE_AT[move.at], move.rotation
    assert tile is not None
    if board.tiles[space]:
        return Refusal("space-taken", f"{written(move.at)} is already explored.")
    if (sides := board.links[space]) is None:
        return Refusal("not-touching", f"{written(move.at)} touches no explored hex.")
    if rotation not in SIDES:
        return Refusal("bad-rotation", f"A rotation is r0 to r5, not r{rotation}.")
    if rotation not in rotations_of(tile):
        lowest = STONES[tile].index(STONES[tile][rotation])
        message = f"{tile} has the same stones at r{rotation} as at r{lowest}: write r{lowest}."
        return Refusal("same-rotation", message)
    linked = _rotations_facing(tile, sides)
    if rotation in linked or tile in VOLCANOES or is_walled_off(board):
        return None
    others = ", ".join(f"r{other}" for other in linked)
    return Refusal(
        "no-link",
        f"No stone would link {tile} at r{rotation} on {written(move.at)} to an explored hex: "
        + (f"try {others}." if linked else "that space touches only volcanoes."),
    )


def lay(state: State, move: Lay) -> State:
    assert state.tile is not None
    own = state.expeditions[state.seat]
    return replace(
        state,
        board=state.board.with_tile(state.tile, SPACE_AT[move.at], move.rotation),
        expeditions=state.with_expedition(state.seat, replace(own, tiles_laid=own.tiles_laid + 1)),
        tile=None,
        phase="act",
        action_points=ACTION_POINTS,
    )
