"""What a move would do to the scores, worked out from a view."""

from functools import lru_cache

from ludolog.games.rune.board import Board
from ludolog.games.rune.moves import Lay, PutMaster, UseToken
from ludolog.games.rune.rules.masters import with_master, with_token
from ludolog.games.rune.rules.zones import score
from ludolog.games.rune.views import RuneView
from ludolog.rules import Cell


def board_after(view: RuneView, seat: int, move: Lay | PutMaster | UseToken) -> Board:
    masters = tuple([player.masters for player in view.players])
    board = _board(view.rows, (view.top, view.left), masters)
    if isinstance(move, Lay):
        return board.with_card(view.faces[move.card], move.rotation, move.at)
    if isinstance(move, PutMaster):
        return with_master(board, seat, move.at)
    return with_token(board, seat, move)


def score_changes(view: RuneView, after: Board) -> list[int]:
    """The points that each side gains, or loses if negative."""
    return [score(after, side) - player.score for side, player in enumerate(view.players[:2])]


@lru_cache(maxsize=16)  # every move on offer is worked out on the same table
def _board(rows: tuple[str, ...], at: Cell, masters: tuple[tuple[Cell, ...], ...]) -> Board:
    board = Board.showing(rows, len(masters), at)
    for seat, cells in enumerate(masters):
        for cell in cells:
            board = with_master(board, seat, cell)
    return board
