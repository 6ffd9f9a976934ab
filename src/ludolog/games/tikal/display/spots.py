"""What a player clicks in the SVG drawing to pick a move."""

from ludolog.games.tikal.display.outcomes import could_transfer
from ludolog.games.tikal.moves import (
    Camp,
    Choose,
    Dig,
    Enter,
    Guard,
    Lay,
    Swap,
    Transfer,
    Uncover,
    Walk,
)
from ludolog.games.tikal.views import TikalView
from ludolog.rules import Cell, Move


def cell_spot(what: str, cell: Cell) -> str:
    return f"{what}-{cell[0]}-{cell[1]}"


def of(view: TikalView, move: Move) -> tuple[str, ...]:
    match move:
        case Lay(at, rotation):
            return cell_spot("hex", at), f"rotation-{rotation}"
        case Enter(figure, at):
            return f"reserve-{figure}", cell_spot("hex", at)
        case Walk() if view.seat is not None and could_transfer(view, view.seat, move):
            return ()  # the same clicks pick the transfer
        case Walk(figure, source, target) | Transfer(figure, source, target):
            return cell_spot(figure, source), cell_spot("hex", target)
        case Uncover(at) | Dig(at):  # the temple or the wafers alone are enough
            return move.kind, cell_spot("hex", at), cell_spot("site", at)
        case Camp(at) | Guard(at):
            return move.kind, cell_spot("hex", at)
        case Swap(opponent, give, take):
            return f"treasure-{view.seat}-{give}", f"treasure-{opponent}-{take}"
        case Choose(tile):
            return (f"tile-{tile}",)
    return ()
