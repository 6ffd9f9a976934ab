"""Zones: who controls them, what they score, and which may not be joined."""

from collections.abc import Sequence

from ludolog.games.rune.board import (
    Board,
    Cells,
    Stamp,
    combined,
    each,
    placed,
    size,
)
from ludolog.games.rune.components import POINTS


def masters_of(board: Board, side: int) -> Cells:
    return combined(board.masters[side::2])


def zone_of(board: Board, rune: Cells) -> Cells:
    return board.linked(rune, board.colours[board.colour_of(rune)])


def controlled(board: Board, side: int) -> Cells:
    """The runes in zones that hold one of a side's Masters."""
    masters = masters_of(board, side)
    cells = 0
    for runes in board.colours:
        if held := masters & runes:
            cells |= board.linked(held, runes)
    return cells


def points(board: Board, cells: Cells) -> int:
    pairs = zip(POINTS, board.colours, strict=True)
    return sum([worth * size(cells & runes) for worth, runes in pairs])


def score(board: Board, side: int) -> int:
    return points(board, controlled(board, side))


class Border:
    """A rival's zone, and the other Masters on its colour, whom nothing may bring into it."""

    __slots__ = ("_board", "_bridges", "_far_edge", "_near_edge", "colour", "inside", "outside")

    def __init__(
        self, board: Board, colour: int, zone: Cells, others: Cells, masters: Cells
    ) -> None:
        self._board, self.colour = board, colour
        self.inside, self.outside = masters & zone, masters & others
        # A link needs a new rune of this colour beside the zone, and one beside the other zones.
        self._near_edge, self._far_edge = board.beside(zone) & ~zone, board.beside(others) & ~others
        near, far = board.covering(self._near_edge), board.covering(self._far_edge)
        self._bridges = near[0] & far[0], near[1] & far[1]

    def joined(self, stamp: Stamp, position: Cells) -> Cells:
        """The outside Masters whom a stamp at one position would join to this zone's."""
        new = placed(stamp.colours[self.colour], position)
        if not (new & self._near_edge and new & self._far_edge):
            return 0
        runes = self._board.colours[self.colour] & ~placed(stamp.area, position) | new
        return self._board.linked(self.inside, runes) & self.outside

    def uncrossed(self, stamps: Sequence[Stamp], positions: Sequence[Cells]) -> list[Cells]:
        """Each stamp's positions, less those at which it would join an outside Master."""
        allowed = list(positions)
        for number, stamp in enumerate(stamps):
            if bridges := positions[number] & self._bridges[stamp.is_tall]:
                for position in each(bridges):
                    if self.joined(stamp, position):
                        allowed[number] ^= position
        return allowed


def borders(board: Board, side: int) -> list[Border]:
    """All that the no-joining rule protects from a side's moves. Often there is nothing."""
    found: list[Border] = []
    ours, rivals = masters_of(board, side), masters_of(board, 1 - side)
    for colour, runes in enumerate(board.colours):
        masters = (ours | rivals) & runes
        if size(masters) > 1 and masters & rivals:
            zones, own = board.zones_at(rivals, runes), board.linked(ours & runes, runes)
            held = combined(zones) | own
            # A zone alone on its colour has no border, and two alone have the same one.
            for zone in zones if own or len(zones) > 2 else zones[:-1]:
                found.append(Border(board, colour, zone, held ^ zone, masters))
    return found
