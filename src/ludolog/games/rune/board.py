"""The table as sets of cells. All of Rune's bit work is here, so that the rules need none.

A set of cells is an integer with one bit a cell: `a | b` is a union, `a & b` an intersection and
`a & ~b` a difference. A card's *position* is the cell of its top-left rune, so positions form sets
too, and one operation tests a rule at every position on the table.

Bits run along a row and then down: shifting a set right by `Board.down` gives the cells whose
lower neighbour is in it. A board has bits only as far out as its cards need, since short integers
make random play about 4% quicker than those that would hold any game.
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

# A card sticks out by two cells at most, so the 24 cards of the longest game stay within rows -48
# to 49 and columns -48 to 50.
_TOP, _ROWS = -50, 101
_SHORTEST_ROW, _LONGEST_ROW = 30, 120
#: The step from a cell to the next in its row.
ACROSS = 1
EVERYWHERE: Cells = -1
_RUNES_ON_A_CARD = 6

#: How many cells a set has.
size = int.bit_count
#: The union of sets that share no cell.
combined: Callable[[Iterable[Cells]], Cells] = sum


def each(cells: Cells) -> list[Cells]:
    """A set of one cell for each of these."""
    found = []
    while cells:
        found.append(cell := 1 << cells.bit_length() - 1)
        cells ^= cell
    return found


def placed(part: Cells, position: Cells) -> Cells:
    """The cells on which part of a stamp lies, when the stamp is at one position."""
    return part << position.bit_length() - 1 if position else 0


def leading_to(cells: Cells, step: int) -> Cells:
    """The cells from which a step, forward or back, reaches one of these."""
    return cells >> step if step > 0 else cells << -step


class Stamp:
    """A turned card or a token: some runes, as sets of cells counted from its top-left one."""

    __slots__ = ("area", "clash_keys", "colours", "is_tall", "rows")

    def __init__(self, rows: Sequence[str], down: int = 0) -> None:
        """`down` is that of the board. A stamp of one row suits any."""
        self.rows = tuple(rows)
        self.colours = _colours(rows, down)
        self.area = combined(self.colours)
        self.is_tall = len(rows) > len(rows[0])
        #: Where `matching` keeps the clashes of each of its runes.
        self.clash_keys = tuple(
            (2 * LETTERS.index(letter) + self.is_tall) * _RUNES_ON_A_CARD + number
            for number, letter in enumerate("".join(rows))
        )


@cache
def stamps_of(face: str, down: int) -> tuple[Stamp, ...]:
    """A face in each rotation."""
    return tuple(Stamp(turned(face, rotation), down) for rotation in range(4))


def _colours(rows: Sequence[str], down: int) -> tuple[Cells, ...]:
    colours = dict.fromkeys(LETTERS, 0)
    for (row, col), letter in runes_at(rows, (0, 0)).items():
        colours[letter] |= 1 << row * down + col
    return tuple(colours.values())


def _row_length(first: int, last: int, length: int) -> int:
    """A length of row, doubled until a new card has room on both sides of these columns."""
    while first - REACH < -length // 2 or last + REACH >= length // 2:
        length *= 2
    return length


@frozen
class Board:
    #: The row of the lowest bits: always the highest row that a new card could reach.
    top: int
    #: The length of a row, and so the step from a cell to the one below. Column 0 is in its middle.
    down: int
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
        down = _row_length(at[1], at[1] + max(map(len, rows), default=0), _SHORTEST_ROW)
        board = cls(at[0] - REACH, down, (0, 0, 0), (0, 0), (0,) * seats, (0,) * seats)
        colours = tuple(placed(runes, board.set_of(at)) for runes in _colours(rows, down))
        return replace(board, colours=colours)

    @property
    def runes(self) -> Cells:
        blue, green, red = self.colours
        return blue | green | red

    @property
    def pieces(self) -> Cells:
        return combined(self.masters) | combined(self.tokens)

    def set_of(self, cell: Cell) -> Cells:
        """The set of one cell. It is empty for a cell too far out for any card to reach."""
        down = self.down
        row, col = cell[0] - self.top, cell[1] + down // 2
        return 1 << row * down + col if 0 <= row < _ROWS and 0 <= col < down else 0

    def cells(self, cells: Cells) -> list[Cell]:
        """The cells of a set, in reading order."""
        return listed(self, _cells(self.down), [cells])

    def beside(self, cells: Cells) -> Cells:
        """The cells that share a side with any of these."""
        pairs = cells | cells << self.down - 1
        return pairs << 1 | pairs >> self.down

    def around(self, cell: Cells) -> Cells:
        """The eight cells round one."""
        row = cell << 1 | cell | cell >> 1
        return (row << self.down | row | row >> self.down) ^ cell

    def linked(self, cells: Cells, within: Cells) -> Cells:
        """Some cells, with all of `within` that is linked to them side by side."""
        down = self.down
        while True:
            pairs = cells | cells << down - 1
            grown = (cells | pairs << 1 | pairs >> down) & within
            if grown == cells:
                return cells
            cells = grown

    def zones_at(self, cells: Cells, runes: Cells) -> list[Cells]:
        """The zones among the runes of one colour that hold any of these cells."""
        zones = []
        cells &= runes
        while cells:
            zones.append(zone := self.linked(1 << cells.bit_length() - 1, runes))
            cells ^= cells & zone
        return zones

    def covering(self, cells: Cells) -> ByShape:
        """The positions at which a card would cover any of these cells."""
        cells |= cells >> ACROSS
        cells |= cells >> self.down
        return cells | cells >> ACROSS, cells | cells >> self.down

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

    def with_card(self, face: str, rotation: int, at: Cell) -> "Board":
        row, col = at
        board = self.grown(row - REACH, _row_length(col, col + REACH, self.down))
        stamp, position = stamps_of(face, board.down)[rotation], board.set_of(at)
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

    def grown(self, top: int, down: int) -> "Board":
        """The same table, with bits for the rows from `top` at least, in rows of this length."""
        board = self if down == self.down else self._widened(down)
        if top >= board.top:
            return board
        shift = (board.top - top) * down
        (blue, green, red), (wide, tall) = board.colours, board.footprints
        return replace(
            board,
            top=top,
            colours=(blue << shift, green << shift, red << shift),
            footprints=(wide << shift, tall << shift),
            masters=tuple([cells << shift for cells in board.masters]),
            tokens=tuple([cells << shift for cells in board.tokens]),
        )

    def _widened(self, down: int) -> "Board":
        set_of = replace(self, down=down).set_of
        kinds = self.colours, self.footprints, self.masters, self.tokens
        moved = [tuple(combined(map(set_of, self.cells(one))) for one in sets) for sets in kinds]
        return Board(self.top, down, *moved)


def matching(board: Board, cards: Iterable[Stamp], among: ByShape) -> list[Cells]:
    """For each card, the positions where it matches all the runes under it or all those beside it.

    A *clash* is a position at which one rune of a card would meet another colour. The clashes are
    found once for each colour and each place on a card, and shared by all the cards. One integer
    holds both kinds: clashes with a rune under the card, and `apart` bits on, with one beside it.
    """
    clashes: list[Cells] = []
    (blue, green, red), down = board.colours, board.down
    apart = (blue | green | red).bit_length() + down
    for under in (green | red, blue | red, blue | green):
        # The cells that have another colour under them or above them, under or below, and so on.
        above = under | under << apart + down
        below = under | under << apart - down
        left = under | under << apart + ACROSS
        right = under | under << apart - ACROSS
        top_left, top_right = above | left, above | right
        low_left, low_right = below | left, below | right
        # A wide card's places in reading order, and then a tall card's.
        # fmt: off
        clashes += (
            top_left, above >> 1, top_right >> 2,
            low_left >> down, below >> down + 1, low_right >> down + 2,

            top_left, top_right >> 1,
            left >> down, right >> down + 1,
            low_left >> 2 * down, low_right >> 2 * down + 1,
        )
        # fmt: on
    found = []
    for card in cards:
        a, b, c, d, e, f = card.clash_keys
        any_clash = clashes[a] | clashes[b] | clashes[c] | clashes[d] | clashes[e] | clashes[f]
        positions = among[card.is_tall]
        found.append(positions ^ (positions & any_clash & any_clash >> apart))
    return found


@cache
def _cell_at(index: int, down: int) -> Cell:
    row, col = divmod(index, down)
    return row + _TOP, col - down // 2


class ByCell(Generic[T]):
    """One value for each cell, made when first wanted and then shared: a move, say.

    Making a listed move anew costs several times as much as looking it up.
    """

    __slots__ = ("_down", "_make", "made")

    def __init__(self, make: Callable[[Cell], T], down: int) -> None:
        self._make, self._down = make, down
        #: Every cell of a board with rows of this length. None until its value is made.
        self.made: list[T | None] = [None] * (_ROWS * down)

    def make(self, index: int) -> T:
        value = self.made[index] = self._make(_cell_at(index, self._down))
        return value


#: The set of one cell, by its `bit_length()`. Each is made when first wanted.
_ONE_CELL = [0] * (_ROWS * _LONGEST_ROW + 1)


def _one_cell(length: int) -> Cells:
    cell = _ONE_CELL[length] = 1 << length - 1
    return cell


def listed(board: Board, tables: Sequence[ByCell[T]], sets: Sequence[Cells]) -> list[T]:
    """Each table's values for the cells of its set, in reading order.

    Random play spends more time in this loop than anywhere else, so it only looks things up.
    """
    before_first = (board.top - _TOP) * board.down - 1
    values = []
    # The last cell of a set is the quickest to find, so the list is built backward.
    for number in reversed(range(len(sets))):
        cells, made = sets[number], tables[number].made
        while cells:
            length = cells.bit_length()
            cells ^= _ONE_CELL[length] or _one_cell(length)
            values.append(made[before_first + length] or tables[number].make(before_first + length))
    values.reverse()
    return values


@cache
def _cells(down: int) -> list[ByCell[Cell]]:
    return [ByCell(lambda cell: cell, down)]
