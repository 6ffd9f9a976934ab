"""The 40 spaces of the board. Moves and views name a cell; the state numbers it as a space."""

from ludolog.rules import Cell

COLUMNS, ROWS = 8, 5
SIDES = range(6)

CELLS: tuple[Cell, ...] = tuple((col, row) for col in range(COLUMNS) for row in range(ROWS))
SPACES = range(len(CELLS))
SPACE_AT = {cell: space for space, cell in enumerate(CELLS)}
BASE_CAMP = SPACE_AT[0, 4]

# The way to each side's neighbour from an even column, then from an odd one, half a hex lower.
_STEPS = (
    ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1)),
    ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)),
)

#: For each space, the side on which each of its neighbours lies.
NEIGHBOURS: tuple[dict[int, int], ...] = tuple(
    {
        SPACE_AT[col + east, row + south]: side
        for side, (east, south) in enumerate(_STEPS[col % 2])
        if (col + east, row + south) in SPACE_AT
    }
    for col, row in CELLS
)


def opposite(side: int) -> int:
    return (side + 3) % 6


def written(cell: Cell) -> str:
    """A cell as moves write it."""
    return f"{cell[0]},{cell[1]}"
