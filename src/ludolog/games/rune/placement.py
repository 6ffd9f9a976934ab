"""Where a card may be laid. Each condition is a set of positions, found for all of them at once."""

from functools import cache, partial

from ludolog.games.rune.board import (
    DOWN,
    Board,
    ByCell,
    Cells,
    Stamp,
    covering,
    indexes,
    stamps_of,
)
from ludolog.games.rune.components import LETTERS, side_of
from ludolog.games.rune.lines import Lines
from ludolog.games.rune.moves import ROTATIONS, Lay
from ludolog.games.rune.zones import borders

_RUNES_ON_A_CARD = 6


class Survey:
    """One table as one seat finds it, ready to be asked about any card."""

    __slots__ = ("_beside", "_under", "board", "borders", "lines", "open", "risky")

    def __init__(self, board: Board, seat: int) -> None:
        self.board = board
        self.borders = borders(board, side_of(seat))
        self.lines = Lines(board) if len(board.masters) == 1 else None
        runes = board.runes
        wide, tall = covering(runes)
        wide_blocked, tall_blocked = covering(board.pieces)
        wide_used, tall_used = board.footprints
        # The next two are indexed by `Stamp.is_tall`.
        #: The positions that meet the conditions overlap, not-exact and no-piece.
        self.open = wide ^ (wide_used | wide_blocked), tall ^ (tall_used | tall_blocked)
        #: The only positions from which a card could join two zones.
        self.risky = [0, 0]
        for border in self.borders:
            near, far = covering(border.near_edge), covering(border.far_edge)
            self.risky[0] |= near[0] & far[0]
            self.risky[1] |= near[1] & far[1]
        self._under: list[Cells] = []
        self._beside: list[Cells] = []
        for colour in board.colours:
            self._note_clashes(runes ^ colour)

    def _note_clashes(self, others: Cells) -> None:
        """For each of a card's runes, were it of one colour: the positions where it would clash.

        `others` are the runes of the other colours. Wide cards come first, in reading order.
        """
        second, third = DOWN, 2 * DOWN
        a, b, c, d = others, others >> 1, others >> second, others >> second + 1
        self._under += (
            *(a, b, others >> 2, c, d, others >> second + 2),
            *(a, b, c, d, others >> third, others >> third + 1),
        )
        # The cells that have such a rune above them, below them, and so on.
        above, below, left, right = others << DOWN, c, others << 1, b
        top_left, top_right = above | left, above | right
        low_left, low_right = below | left, below | right
        self._beside += (
            *(top_left, above >> 1, top_right >> 2),
            *(low_left >> second, below >> second + 1, low_right >> second + 2),
            *(top_left, top_right >> 1),
            *(left >> second, right >> second + 1),
            *(low_left >> third, low_right >> third + 1),
        )

    def clashes(self, stamp: Stamp) -> tuple[Cells, Cells]:
        """The positions at which Under fails, and those at which Beside does."""
        a, b, c, d, e, f = _slots(stamp)
        under, beside = self._under, self._beside
        return (
            under[a] | under[b] | under[c] | under[d] | under[e] | under[f],
            beside[a] | beside[b] | beside[c] | beside[d] | beside[e] | beside[f],
        )

    def positions(self, stamp: Stamp) -> Cells:
        """The positions at which every condition holds."""
        not_under, not_beside = self.clashes(stamp)
        positions = self.open[stamp.is_tall]
        positions ^= positions & not_under & not_beside
        if risky := positions & self.risky[stamp.is_tall]:
            for index in indexes(risky):
                for border in self.borders:
                    if border.crossed_by(self.board, stamp, index):
                        positions ^= 1 << index
                        break
        if self.lines:
            positions &= ~self.lines.too_long(stamp)
        return positions


@cache
def _slots(stamp: Stamp) -> tuple[int, ...]:
    """Where a survey keeps the clashes of each of a card's runes."""
    return tuple(
        (2 * LETTERS.index(letter) + stamp.is_tall) * _RUNES_ON_A_CARD + number
        for number, letter in enumerate("".join(stamp.rows))
    )


@cache
def _lays(card: int) -> tuple[ByCell[Lay], ...]:
    return tuple(ByCell(partial(Lay, card, rotation)) for rotation in ROTATIONS)


def placements(board: Board, seat: int, hand: tuple[int, ...], faces: tuple[str, ...]) -> list[Lay]:
    """Every way to lay a card of a hand: by card, then rotation, row and column."""
    survey = Survey(board, seat)
    moves: list[Lay] = []
    for card in dict.fromkeys(hand):
        for stamp, lays in zip(stamps_of(faces[card]), _lays(card), strict=True):
            if positions := survey.positions(stamp):
                moves += lays.on(board, positions)
    return moves
