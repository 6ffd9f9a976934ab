"""Rune's moves. A cell is (row, column); rows grow downward."""

from typing import Annotated, Literal

from ludolog.games.rune.components import FRENCH
from ludolog.rules import Cell, Move, OneOf, frozen

Rotation = Literal[0, 1, 2, 3]
TokenColour = Literal["blue", "green"]
ROTATIONS: tuple[Rotation, ...] = (0, 1, 2, 3)
TOKEN_COLOURS: tuple[TokenColour, ...] = ("blue", "green")
_IN_FRENCH = {word: colour for word, colour in FRENCH.items() if colour in TOKEN_COLOURS}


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
    colour: Annotated[TokenColour, OneOf(TOKEN_COLOURS, also=_IN_FRENCH)]


@frozen
class Decline(Move):
    """Keep the token."""

    notation = "decline"


def written(cell: Cell) -> str:
    """A cell as the notation writes it."""
    return f"{cell[0]},{cell[1]}"
