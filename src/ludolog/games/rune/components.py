"""What is in the box, and how each mode sets it up.

A face is rows of colour letters joined by `/`: `RBB/BGG` is RBB above BGG.
"""

from collections.abc import Iterable
from typing import Literal

from ludolog.rules import Cell, frozen

Colour = Literal["blue", "green", "red"]
ModeName = Literal["solo", "duel", "teams"]

# Inside the engine a colour is an index into these four tables.
COLOURS: tuple[Colour, ...] = ("blue", "green", "red")
LETTERS = "BGR"
POINTS = (1, 2, 3)
LONGEST_SOLO_LINE = (9, 6, 3)

COLOUR_OF = dict(zip(LETTERS, COLOURS, strict=True))
#: The colours as the French rule sheet has them, which people may type too.
FRENCH: dict[str, Colour] = {
    "bleu": "blue",
    "bleue": "blue",
    "vert": "green",
    "verte": "green",
    "rouge": "red",
}
EMPTY = "."
#: How far a card can stick out from the runes already laid.
REACH = 2
HAND_SIZE = 3
START_CARD = 0
CARDS = range(1, 17)

#: By card id. These are not the published cards: they are the 16 ways to arrange three blue runes,
#: two green and one red, when turned and mirrored arrangements count as one.
STAND_IN_FACES = (
    "BGB/RBG",
    *("RBB/BGG", "BBR/GBG", "RBB/GGB", "GBR/GBB", "RBG/BGB", "GBR/BBG", "RGB/BBG", "BGR/BGB"),
    *("RGB/GBB", "GGR/BBB", "BRB/BGG", "BRB/GBG", "BRG/BBG", "GRB/BGB", "BRG/GBB", "GRG/BBB"),
)


@frozen
class Mode:
    name: ModeName
    copies: int
    removed: int
    masters: int


#: By number of players.
MODES = {
    1: Mode("solo", copies=1, removed=8, masters=3),
    2: Mode("duel", copies=1, removed=0, masters=3),
    4: Mode("teams", copies=2, removed=8, masters=2),
}


def side_of(seat: int) -> int:
    return seat % 2


def turned(face: str, rotation: int) -> list[str]:
    """A face's rows after some quarter turns clockwise."""
    rows = face.split("/")
    for _ in range(rotation):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    return rows


def runes_at(rows: Iterable[str], at: Cell) -> dict[Cell, str]:
    """The letter on each cell, for rows whose top-left letter lies at a cell."""
    return {
        (row, col): letter
        for row, letters in enumerate(rows, at[0])
        for col, letter in enumerate(letters, at[1])
        if letter != EMPTY
    }
