"""Zones: who controls them, what they score, and which may not be joined."""

from ludolog.games.rune.board import Board, Cells, Stamp, beside, flood, union
from ludolog.games.rune.components import POINTS


def masters_of(board: Board, side: int) -> Cells:
    return union(board.masters[side::2])


def controlled(board: Board, side: int) -> Cells:
    """The runes in zones that hold one of a side's Masters."""
    masters = masters_of(board, side)
    cells = 0
    for runes in board.colours:
        if held := masters & runes:
            cells |= flood(held, runes)
    return cells


def zones_at(cells: Cells, runes: Cells) -> list[Cells]:
    """The zones among the runes of one colour that hold any of these cells."""
    zones = []
    cells &= runes
    while cells:
        zones.append(zone := flood(1 << cells.bit_length() - 1, runes))
        cells ^= cells & zone
    return zones


def points(board: Board, cells: Cells) -> int:
    pairs = zip(POINTS, board.colours, strict=True)
    return sum([worth * (cells & runes).bit_count() for worth, runes in pairs])


def score(board: Board, side: int) -> int:
    return points(board, controlled(board, side))


class Border:
    """A rival's zone, and the other Masters on its colour, whom nothing may bring into it."""

    __slots__ = ("colour", "far_edge", "inside", "near_edge", "outside")

    def __init__(self, colour: int, zone: Cells, rest: Cells, masters: Cells) -> None:
        self.colour = colour
        self.inside = masters & zone
        self.outside = masters & rest
        # A link needs a new rune of this colour on each of the two edges.
        self.near_edge = (beside(zone) | zone) ^ zone
        self.far_edge = (beside(rest) | rest) ^ rest

    def crossed_by(self, board: Board, stamp: Stamp, index: int) -> Cells:
        """The outside Masters whom a stamp would join to this zone's."""
        new = stamp.colours[self.colour] << index
        if not (new & self.near_edge and new & self.far_edge):
            return 0
        runes = board.colours[self.colour] & ~(stamp.area << index) | new
        return flood(self.inside, runes) & self.outside


def borders(board: Board, side: int) -> list[Border]:
    """All that the no-joining rule protects from a side's moves. Often there is nothing."""
    found: list[Border] = []
    if rivals := masters_of(board, 1 - side):
        everyone = union(board.masters)
        for colour, runes in enumerate(board.colours):
            masters = everyone & runes
            if masters.bit_count() > 1:
                zones = zones_at(masters, runes)
                held = union(zones)
                for zone in zones:
                    if zone & rivals and zone != held:
                        found.append(Border(colour, zone, held ^ zone, masters))
    return found
