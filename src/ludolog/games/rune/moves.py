"""Rune's moves. A cell is (row, column); rows grow downward."""

from typing import Literal

from ludolog.rules import Cell, Move, frozen

Rotation = Literal[0, 1, 2, 3]
TokenColour = Literal["blue", "green"]
ROTATIONS: tuple[Rotation, ...] = (0, 1, 2, 3)
TOKEN_COLOURS: tuple[TokenColour, ...] = ("blue", "green")


@frozen
class Lay(Move):
    """Lay a card, turned clockwise, with its top-left rune on a cell."""

    notation = "lay {card} r{rotation} {at}"
    card: int
    rotation: Rotation
    at: Cell


@frozen
class Discard(Move):
    """Give up a card, when none in hand can be laid."""

    notation = "discard {card}"
    card: int


@frozen
class DrawCard(Move):
    notation = "draw"


@frozen
class PutMaster(Move):
    notation = "master {at}"
    at: Cell


@frozen
class UseToken(Move):
    """Recolour a rune next to the Master just put."""

    notation = "token {at} {colour}"
    at: Cell
    colour: TokenColour


@frozen
class Decline(Move):
    """Keep the token."""

    notation = "decline"


def written(cell: Cell) -> str:
    """A cell as the notation writes it."""
    return f"{cell[0]},{cell[1]}"
