"""The solo game's limits on straight lines of one colour."""

from collections.abc import Iterator, Sequence
from functools import cache

from ludolog.games.rune.board import ACROSS, EVERYWHERE, Board, Cells, Stamp, leading_to
from ludolog.games.rune.components import LETTERS, LONGEST_SOLO_LINE

#: A colour, a direction and a length.
Run = tuple[int, int, int]
#: A run on the table, and how far from a stamp's top-left cell it begins.
Nearby = tuple[Run, int]


class Lines:
    """Where a table's runs begin, and so where new runes would make one too long."""

    def __init__(self, board: Board) -> None:
        self._down = board.down
        self._starts: dict[Run, Cells] = {}
        for colour, runes in enumerate(board.colours):
            for step in (ACROSS, board.down):
                starts, length = runes, 1
                while starts:
                    self._starts[colour, step, length] = starts
                    starts &= leading_to(starts, step)
                    length += 1

    def within_limits(self, stamps: Sequence[Stamp], positions: Sequence[Cells]) -> list[Cells]:
        """Each stamp's positions, less those at which it would make too long a line."""
        pairs = zip(stamps, positions, strict=True)
        return [cells & ~self._too_long(stamp) for stamp, cells in pairs]

    def _too_long(self, stamp: Stamp) -> Cells:
        """The positions at which a stamp would take a line past its limit."""
        starts = self._starts
        positions = 0
        for longest, runs in _overruns(stamp, self._down):
            if longest in starts:
                found = EVERYWHERE
                for run, offset in runs:
                    found &= leading_to(starts.get(run, 0), offset)
                positions |= found
        return positions

    def runs(self) -> list[Run]:
        """Each colour, direction and length of run on the table, the shorter before the longer."""
        return list(self._starts)


@cache
def _overruns(stamp: Stamp, down: int) -> tuple[tuple[Run, list[Nearby]], ...]:
    """Each way for a stamp to make too long a line: the runs that it takes, led by the longest."""
    columns = ["".join(column) for column in zip(*stamp.rows, strict=True)]
    lines = [(row, number * down, ACROSS) for number, row in enumerate(stamp.rows)]
    lines += [(column, number, down) for number, column in enumerate(columns)]
    return tuple((max(runs)[0], runs) for line in lines for runs in _line_overruns(*line))


def _line_overruns(letters: str, first: int, step: int) -> Iterator[list[Nearby]]:
    def run_before(colour: int, length: int) -> Nearby:
        return (colour, step, length), first - length * step

    def run_after(colour: int, length: int) -> Nearby:
        return (colour, step, length), first + len(letters) * step

    for end, run_at in ((letters, run_before), (letters[::-1], run_after)):
        colour = LETTERS.index(end[0])
        own = len(end) - len(end.lstrip(end[0]))
        lacking = LONGEST_SOLO_LINE[colour] + 1 - own
        yield [run_at(colour, lacking)]
    if own == len(letters):  # all one colour, so it can bridge two runs
        for before in range(1, lacking):
            yield [run_before(colour, before), run_after(colour, lacking - before)]
