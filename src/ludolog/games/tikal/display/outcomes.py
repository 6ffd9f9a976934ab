"""What a move would cost and change, worked out from a view."""

from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.components import LEADER_FORCE, SET_POINTS
from ludolog.games.tikal.grid import NEIGHBOURS, SPACE_AT, opposite
from ludolog.games.tikal.moves import Lay, Walk
from ludolog.games.tikal.rules.temples import strongest
from ludolog.games.tikal.views import ExpeditionView, HexView, TikalView, TileView
from ludolog.rules import Cell


def hex_at(view: TikalView, cell: Cell) -> HexView:
    return next(place for place in view.hexes if place.at == cell)


def crossing_cost(start: HexView, end: HexView) -> int:
    return start.crossings[NEIGHBOURS[SPACE_AT[start.at]][SPACE_AT[end.at]]]


def could_transfer(view: TikalView, seat: int, walk: Walk) -> bool:
    """Is the walk between two of a seat's camps? A transfer then does the same, for no more."""
    ends = hex_at(view, walk.source), hex_at(view, walk.target)
    return all(place.terrain == "base" or place.camp == seat for place in ends)


def new_paths(view: TikalView, tile: TileView, lay: Lay) -> dict[int, tuple[HexView, int]]:
    """By side, each hex that a new tile could link to, and the cost of that path or 0 for none."""
    stones, sides = STONES[tile.name][lay.rotation], NEIGHBOURS[SPACE_AT[lay.at]]
    return {
        side: (place, stones[side] + place.stones[opposite(side)])
        for place in view.hexes
        if (side := sides.get(SPACE_AT[place.at])) is not None
        and "volcano" not in (place.terrain, tile.terrain)
    }


def holder_after(place: HexView, seat: int, change: int) -> int | None:
    """Who would score a hex once a seat's force there has changed by so much."""
    if place.terrain != "temple" or place.guard is not None:
        return place.holder
    forces = [
        n + LEADER_FORCE * (owner in place.leaders) for owner, n in enumerate(place.explorers)
    ]
    forces[seat] += change
    return strongest(forces)


def swap_gain(own: ExpeditionView, kind: int) -> int:
    """The points that a seat's treasures gain when it trades a single for a wafer of this kind."""
    held = own.treasures.count(kind)
    return SET_POINTS[held + 1] - SET_POINTS[held] - SET_POINTS[1]
