"""The table as sets of cells. All of Rune's bit work is here, so that the rules need none.

A set of cells is an integer with one bit a cell: `a | b` is a union, `a & b` an intersection and
`a & ~b` a difference. A card's *position* is the cell of its top-left rune, so positions form sets
too, and one operation tests a rule at every position on the table.

Bits run along a row and then down: shifting a set right by `DOWN` gives the cells whose lower
neighbour is in it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Generic, TypeVar

from ludolog.games.rune.components import EMPTY, LETTERS, REACH, runes_at, turned
from ludolog.rules import Cell, frozen, replace

Cells = int
#: Two sets of positions: for a card that lies wide, and for one that stands tall.
ByShape = tuple[Cells, Cells]
T = TypeVar("T")

# A card sticks out by two cells at most, so the 24 cards of the longest game stay within columns
# -48 to 50. One spare column on each side keeps a row from touching the next.
_LEFT = -49
_MAX_ROWS = 101
#: The steps from a cell to the next in its row, and to the next in its column.
ACROSS, DOWN = 1, 101
EVERYWHERE: Cells = -1
_RUNES_ON_A_CARD = 6

#: How many cells a set has.
size = int.bit_count


def union(sets: Iterable[Cells]) -> Cells:
    total = 0
    for cells in sets:
        total |= cells
    return total


def each(cells: Cells) -> list[Cells]:
    """A set of one cell for each of these."""
    found = []
    while cells:
        found.append(cell := 1 << cells.bit_length() - 1)
        cells ^= cell
    return found


def placed(shape: Cells, position: Cells) -> Cells:
    """The cells on which part of a stamp lies, when the stamp is at one position."""
    return shape << position.bit_length() - 1 if position else 0


def leading_to(cells: Cells, step: int) -> Cells:
    """The cells from which a step, forward or back, reaches one of these."""
    return cells >> step if step > 0 else cells << -step


def beside(cells: Cells) -> Cells:
    """The cells that share a side with any of these."""
    return cells << 1 | cells >> 1 | cells << DOWN | cells >> DOWN


def around(cell: Cells) -> Cells:
    """The eight cells round one."""
    row = cell << 1 | cell | cell >> 1
    return (row << DOWN | row | row >> DOWN) ^ cell


def linked(cells: Cells, within: Cells) -> Cells:
    """Some cells, with all of `within` that is linked to them side by side."""
    while True:
        grown = (cells | cells << 1 | cells >> 1 | cells << DOWN | cells >> DOWN) & within
        if grown == cells:
            return cells
        cells = grown


def zones_at(cells: Cells, runes: Cells) -> list[Cells]:
    """The zones among the runes of one colour that hold any of these cells."""
    zones = []
    cells &= runes
    while cells:
        zones.append(zone := linked(1 << cells.bit_length() - 1, runes))
        cells ^= cells & zone
    return zones


def covering(cells: Cells) -> ByShape:
    """The positions at which a card would cover any of these cells."""
    cells |= cells >> ACROSS
    cells |= cells >> DOWN
    return cells | cells >> ACROSS, cells | cells >> DOWN


class Stamp:
    """A turned card or a token: some runes, as sets of cells counted from its top-left one."""

    __slots__ = ("area", "clash_keys", "colours", "is_tall", "rows")

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = tuple(rows)
        self.colours = _colours(rows)
        self.area = union(self.colours)
        self.is_tall = len(rows) > len(rows[0])
        #: Where `Clashes` keeps the positions for each of its runes.
        self.clash_keys = tuple(
            (2 * LETTERS.index(letter) + self.is_tall) * _RUNES_ON_A_CARD + number
            for number, letter in enumerate("".join(rows))
        )


@cache
def stamps_of(face: str) -> tuple[Stamp, ...]:
    """A face in each rotation."""
    return tuple(Stamp(turned(face, rotation)) for rotation in range(4))


def _colours(rows: Sequence[str]) -> tuple[Cells, ...]:
    colours = dict.fromkeys(LETTERS, 0)
    for (row, col), letter in runes_at(rows, (0, 0)).items():
        colours[letter] |= 1 << row * DOWN + col
    return tuple(colours.values())


@frozen
class Board:
    #: The row of the lowest bits: always the highest row that a new card could reach.
    top: int
    #: The runes that show, by colour.
    colours: tuple[Cells, ...]
    #: The positions of the cards laid so far: those lying wide, and those standing tall.
    footprints: tuple[Cells, ...]
    #: By seat.
    masters: tuple[Cells, ...]
    tokens: tuple[Cells, ...]

    @classmethod
    def showing(cls, rows: Sequence[str], seats: int, at: Cell = (0, 0)) -> "Board":
        """A table of these rows of letters, with no pieces and no footprints."""
        board = cls(at[0] - REACH, (0, 0, 0), (0, 0), (0,) * seats, (0,) * seats)
        colours = tuple(placed(runes, board.set_of(at)) for runes in _colours(rows))
        return replace(board, colours=colours)

    @property
    def runes(self) -> Cells:
        blue, green, red = self.colours
        return blue | green | red

    @property
    def pieces(self) -> Cells:
        return union(self.masters + self.tokens)

    def set_of(self, cell: Cell) -> Cells:
        """The set of one cell. It is empty for a cell too far out for any card to reach."""
        row, col = cell[0] - self.top, cell[1] - _LEFT
        return 1 << row * DOWN + col if 0 <= row < _MAX_ROWS and 0 <= col < DOWN else 0

    def cells(self, cells: Cells) -> list[Cell]:
        """The cells of a set, in reading order."""
        return _CELLS.on(self, cells)

    def colour_of(self, cells: Cells) -> int:
        """The colour of some runes that are all alike."""
        blue, green, _ = self.colours
        return 0 if cells & blue else 1 if cells & green else 2

    def letters(self) -> dict[Cell, str]:
        return {
            cell: letter
            for letter, runes in zip(LETTERS, self.colours, strict=True)
            for cell in self.cells(runes)
        }

    def rows(self) -> tuple[Cell, list[str]]:
        """The smallest rectangle that holds every rune: its top-left cell, and its letters."""
        letters = self.letters()
        rows, cols = zip(*letters, strict=True)
        across = range(min(cols), max(cols) + 1)
        return (min(rows), across[0]), [
            "".join([letters.get((row, col), EMPTY) for col in across])
            for row in range(min(rows), max(rows) + 1)
        ]

    def with_card(self, stamp: Stamp, at: Cell) -> "Board":
        board = self.from_row(at[0] - REACH)
        position = board.set_of(at)
        wide, tall = board.footprints
        footprints = (wide, tall | position) if stamp.is_tall else (wide | position, tall)
        return replace(board, colours=board.painted(stamp, position), footprints=footprints)

    def painted(self, stamp: Stamp, position: Cells) -> tuple[Cells, ...]:
        """The colours with a stamp's runes in place of what they cover."""
        shift = position.bit_length() - 1
        kept = ~(stamp.area << shift)
        blue, green, red = self.colours
        new_blue, new_green, new_red = stamp.colours
        return (
            blue & kept | new_blue << shift,
            green & kept | new_green << shift,
            red & kept | new_red << shift,
        )

    def from_row(self, top: int) -> "Board":
        """The same table, with bits for the rows from `top` down at least."""
        if top >= self.top:
            return self
        shift = (self.top - top) * DOWN
        groups = self.colours, self.footprints, self.masters, self.tokens
        return Board(top, *[tuple([cells << shift for cells in group]) for group in groups])


class Clashes:
    """Where the runes of any card would meet runes of another colour on one table.

    The shifts are done once for each colour and each of a card's six places, and shared by the
    twelve stamps of a hand.
    """

    __slots__ = ("_beside", "_under")

    def __init__(self, board: Board) -> None:
        self._under: list[Cells] = []
        self._beside: list[Cells] = []
        blue, green, red = board.colours
        row_2, row_3 = DOWN, 2 * DOWN
        for others in (green | red, blue | red, blue | green):
            # The cells that have a rune of another colour above them, below them, and so on.
            above, below, left, right = others << DOWN, others >> DOWN, others << 1, others >> 1
            top_left, top_right = above | left, above | right
            low_left, low_right = below | left, below | right
            diagonal = below >> 1
            # A wide card's places in reading order, and then a tall card's.
            # fmt: off
            self._under += (
                others, right, others >> 2,
                below, diagonal, below >> 2,

                others, right,
                below, diagonal,
                others >> row_3, right >> row_3,
            )
            self._beside += (
                top_left, above >> 1, top_right >> 2,
                low_left >> row_2, diagonal >> row_2, low_right >> row_2 + 2,

                top_left, top_right >> 1,
                left >> row_2, diagonal >> 1,
                low_left >> row_3, low_right >> row_3 + 1,
            )
            # fmt: on

    def of(self, stamp: Stamp) -> tuple[Cells, Cells]:
        """The positions at which a card covers another colour, and those where it touches one."""
        a, b, c, d, e, f = stamp.clash_keys
        under, beside = self._under, self._beside
        return (
            under[a] | under[b] | under[c] | under[d] | under[e] | under[f],
            beside[a] | beside[b] | beside[c] | beside[d] | beside[e] | beside[f],
        )


class ByCell(Generic[T]):
    """One value for each cell, made when first wanted and then shared: a move, say.

    Making each listed move anew would take longer than finding them all.
    """

    __slots__ = ("_made", "_make")

    def __init__(self, make: Callable[[Cell], T]) -> None:
        self._make = make
        self._made: dict[int, T] = {}

    def on(self, board: Board, cells: Cells) -> list[T]:
        """The values of a set's cells, in reading order."""
        origin, made = board.top * DOWN, self._made
        values = []
        while cells:
            index = cells.bit_length() - 1
            cells ^= 1 << index
            try:
                values.append(made[origin + index])
            except KeyError:
                row, col = divmod(origin + index, DOWN)
                values.append(made.setdefault(origin + index, self._make((row, col + _LEFT))))
        values.reverse()
        return values


_CELLS: ByCell[Cell] = ByCell(lambda cell: cell)
