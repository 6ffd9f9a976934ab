"""Where a Master may be put, and what the Grand Master token may recolour."""

from ludolog.games.rune.board import Board, ByCell, Cells, Stamp, around, union
from ludolog.games.rune.components import side_of
from ludolog.games.rune.moves import TOKEN_COLOURS, PutMaster, TokenColour, UseToken
from ludolog.games.rune.rules.lines import Lines
from ludolog.games.rune.rules.zones import borders, controlled
from ludolog.rules import Cell, replace

TOKENS: dict[TokenColour, Stamp] = {"blue": Stamp(["B"]), "green": Stamp(["G"])}
_PUTS = ByCell(PutMaster)


def free_runes(board: Board, seat: int) -> Cells:
    """The runes that hold no Master and that the rival side does not control."""
    return board.runes & ~(union(board.masters) | controlled(board, 1 - side_of(seat)))


def master_moves(board: Board, seat: int) -> list[PutMaster]:
    return _PUTS.on(board, free_runes(board, seat))


def with_master(board: Board, seat: int, at: Cell) -> Board:
    masters = list(board.masters)
    masters[seat] |= board.set_of(at)
    return replace(board, masters=tuple(masters))


def token_moves(board: Board, seat: int, master: Cell) -> list[UseToken]:
    """Every use of the token round the Master just put: by colour, then row and column."""
    reach = around(board.set_of(master)) & board.runes & ~board.pieces
    rival_borders = borders(board, side_of(seat))
    solo_lines = Lines(board) if len(board.masters) == 1 else None
    moves = []
    for number, colour in enumerate(TOKEN_COLOURS):
        token = TOKENS[colour]
        cells = reach & ~board.colours[number]
        for border in rival_borders:
            cells &= ~border.crossings(token, cells)
        if solo_lines:
            cells &= ~solo_lines.too_long(token)
        moves += [UseToken(cell, colour) for cell in board.cells(cells)]
    return moves


def with_token(board: Board, seat: int, move: UseToken) -> Board:
    cell = board.set_of(move.at)
    tokens = list(board.tokens)
    tokens[seat] = cell
    return replace(board, colours=board.painted(TOKENS[move.colour], cell), tokens=tuple(tokens))
