"""Where a Master may be put, and what the Grand Master token may recolour."""

from functools import cache, partial

from ludolog.games.rune.board import Board, ByCell, Cells, Stamp, combined, listed
from ludolog.games.rune.components import COLOURS, side_of
from ludolog.games.rune.moves import PutMaster, TokenColour, UseToken
from ludolog.games.rune.rules.lines import Lines
from ludolog.games.rune.rules.zones import borders, controlled
from ludolog.rules import Cell, replace

TOKENS: dict[TokenColour, Stamp] = {"blue": Stamp(["B"]), "green": Stamp(["G"])}


@cache
def _puts(down: int) -> list[ByCell[PutMaster]]:
    return [ByCell(PutMaster, down)]


@cache
def _uses(down: int) -> list[ByCell[UseToken]]:
    return [ByCell(partial(UseToken, colour=colour), down) for colour in TOKENS]


def free_runes(board: Board, seat: int) -> Cells:
    """The runes that hold no Master and that the rival side does not control."""
    return board.runes & ~(combined(board.masters) | controlled(board, 1 - side_of(seat)))


def master_moves(board: Board, seat: int) -> list[PutMaster]:
    return listed(board, _puts(board.down), [free_runes(board, seat)])


def with_master(board: Board, seat: int, at: Cell) -> Board:
    masters = list(board.masters)
    masters[seat] |= board.set_of(at)
    return replace(board, masters=tuple(masters))


def token_moves(board: Board, seat: int, master: Cell) -> list[UseToken]:
    """Every use of the token round the Master just put: by colour, then row and column."""
    reach = board.around(board.set_of(master)) & board.runes & ~board.pieces
    tokens = list(TOKENS.values())
    cells = [reach & ~board.colours[COLOURS.index(colour)] for colour in TOKENS]
    for border in borders(board, side_of(seat)):
        cells = border.uncrossed(tokens, cells)
    if len(board.masters) == 1:
        cells = Lines(board).within_limits(tokens, cells)
    return listed(board, _uses(board.down), cells)


def with_token(board: Board, seat: int, move: UseToken) -> Board:
    cell = board.set_of(move.at)
    tokens = list(board.tokens)
    tokens[seat] = cell
    return replace(board, colours=board.painted(TOKENS[move.colour], cell), tokens=tuple(tokens))
