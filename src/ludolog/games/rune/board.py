"""The table as bitboards: a set of cells is an integer with one bit a cell.

Bits run along a row and then down. Shifting a set right by `DOWN` therefore gives the cells whose
lower neighbour is in it, and one such operation tests every position on the table at once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Generic, TypeVar

from ludolog.games.rune.components import EMPTY, LETTERS, REACH, runes_at, turned
from ludolog.rules import Cell, frozen, replace

Cells = int
T = TypeVar("T")

# A card sticks out by two cells at most, so the 24 cards of the longest game stay within columns
# -48 to 50. One spare column on each side keeps a row from touching the next.
_LEFT = -49
ACROSS, DOWN = 1, 101
_MAX_ROWS = 101


@frozen
class Board:
    """`top` is the row of the lowest bits: always the highest row that a new card could reach."""

    top: int
    colours: tuple[Cells, ...]
    #: The positions of the cards laid so far: those lying wide, and those standing tall.
    footprints: tuple[Cells, ...]
    #: By seat.
    masters: tuple[Cells, ...]
    tokens: tuple[Cells, ...]

    @classmethod
    def showing(cls, rows: Sequence[str], seats: int, at: Cell = (0, 0)) -> "Board":
        """A table of these rows of letters, with no pieces and no footprints."""
        board = cls(at[0] - REACH, (), (0, 0), (0,) * seats, (0,) * seats)
        return replace(board, colours=tuple(runes << board.index(at) for runes in _colours(rows)))

    @property
    def runes(self) -> Cells:
        blue, green, red = self.colours
        return blue | green | red

    @property
    def pieces(self) -> Cells:
        return union(self.masters + self.tokens)

    def index(self, cell: Cell) -> int:
        return (cell[0] - self.top) * DOWN + cell[1] - _LEFT

    def bit(self, cell: Cell) -> Cells:
        """The set of one cell. It is empty for a cell too far out for any card to reach."""
        reachable = 0 <= cell[0] - self.top < _MAX_ROWS and 0 <= cell[1] - _LEFT < DOWN
        return 1 << self.index(cell) if reachable else 0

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

    def with_card(self, stamp: "Stamp", at: Cell) -> "Board":
        board = self.from_row(at[0] - REACH)
        index = board.index(at)
        wide, tall = board.footprints
        footprints = (wide, tall | 1 << index) if stamp.is_tall else (wide | 1 << index, tall)
        colours = board.painted(stamp, index)
        return replace(board, colours=colours, footprints=footprints)

    def painted(self, stamp: "Stamp", index: int) -> tuple[Cells, ...]:
        """The colours with a stamp's runes in place of what they cover."""
        kept = ~(stamp.area << index)
        blue, green, red = self.colours
        new_blue, new_green, new_red = stamp.colours
        return (
            blue & kept | new_blue << index,
            green & kept | new_green << index,
            red & kept | new_red << index,
        )

    def from_row(self, top: int) -> "Board":
        """The same table, with bits for the rows from `top` down at least."""
        if top >= self.top:
            return self
        shift = (self.top - top) * DOWN
        groups = self.colours, self.footprints, self.masters, self.tokens
        return Board(top, *[tuple([cells << shift for cells in group]) for group in groups])


class Stamp:
    """A turned card or a token: some runes, as sets of cells counted from its top-left one."""

    __slots__ = ("area", "colours", "is_tall", "rows")

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = tuple(rows)
        self.colours = _colours(rows)
        self.area = union(self.colours)
        self.is_tall = len(rows) > len(rows[0])


@cache
def stamps_of(face: str) -> tuple[Stamp, ...]:
    """A face in each rotation."""
    return tuple(Stamp(turned(face, rotation)) for rotation in range(4))


def _colours(rows: Sequence[str]) -> tuple[Cells, ...]:
    colours = dict.fromkeys(LETTERS, 0)
    for (row, col), letter in runes_at(rows, (0, 0)).items():
        colours[letter] |= 1 << row * DOWN + col
    return tuple(colours.values())


def union(sets: Iterable[Cells]) -> Cells:
    total = 0
    for cells in sets:
        total |= cells
    return total


def beside(cells: Cells) -> Cells:
    """The cells that share a side with any of these."""
    return cells << 1 | cells >> 1 | cells << DOWN | cells >> DOWN


def around(cell: Cells) -> Cells:
    """The eight cells round one."""
    row = cell << 1 | cell | cell >> 1
    return (row << DOWN | row | row >> DOWN) ^ cell


def flood(cells: Cells, within: Cells) -> Cells:
    """Some cells, with all of `within` that is linked to them side by side."""
    while True:
        grown = (cells | cells << 1 | cells >> 1 | cells << DOWN | cells >> DOWN) & within
        if grown == cells:
            return cells
        cells = grown


def covering(cells: Cells) -> tuple[Cells, Cells]:
    """The positions at which a card would cover any of these cells: lying wide, and tall."""
    cells |= cells >> ACROSS
    cells |= cells >> DOWN
    return cells | cells >> ACROSS, cells | cells >> DOWN


def indexes(cells: Cells) -> list[int]:
    found = []
    while cells:
        found.append(index := cells.bit_length() - 1)
        cells ^= 1 << index
    return found


class ByCell(Generic[T]):
    """One value for each cell, made when first wanted and then shared: a move, say."""

    __slots__ = ("_made", "_make")

    def __init__(self, make: Callable[[Cell], T]) -> None:
        self._make = make
        self._made: dict[int, T] = {}

    def on(self, board: Board, cells: Cells) -> list[T]:
        """The values of a set's cells, in reading order. This is the engine's hottest loop."""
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
