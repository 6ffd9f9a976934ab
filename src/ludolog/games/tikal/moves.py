"""The moves and their notation."""

from typing import Annotated, Literal

from ludolog.games.tikal.components import STACK
from ludolog.rules import Cell, Move, OneOf, frozen

Figure = Literal["explorer", "leader"]
FIGURES: tuple[Figure, ...] = ("explorer", "leader")


@frozen
class Lay(Move):
    notation = "lay {at} r{rotation}"
    at: Cell
    rotation: int


@frozen
class Enter(Move):
    notation = "enter {figure} {at}"
    figure: Figure
    at: Cell


@frozen
class Transfer(Move):
    notation = "transfer {figure} {source} {target}"
    figure: Figure
    source: Cell
    target: Cell


@frozen
class Walk(Move):
    notation = "move {figure} {source} {target}"
    figure: Figure
    source: Cell
    target: Cell


@frozen
class Uncover(Move):
    notation = "uncover {at}"
    at: Cell


@frozen
class Dig(Move):
    notation = "dig {at}"
    at: Cell


@frozen
class Swap(Move):
    notation = "swap {opponent} give {give} take {take}"
    opponent: int
    give: int
    take: int


@frozen
class Camp(Move):
    notation = "camp {at}"
    at: Cell


@frozen
class Guard(Move):
    notation = "guard {at}"
    at: Cell


@frozen
class End(Move):
    notation = "end"


@frozen
class Bid(Move):
    notation = "bid {amount}"
    amount: int


@frozen
class Pass(Move):
    notation = "pass"


@frozen
class Choose(Move):
    notation = "choose {tile}"
    tile: Annotated[str, OneOf(STACK)]
