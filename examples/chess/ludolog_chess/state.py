"""The engine's mutable Board as frozen values, and back.

Every call gets a Board of its own, so nothing that it does to one can reach a state. Bitboards
make that cheap: a FEN would have to be parsed each time.
"""

from typing import Literal, NamedTuple

import chess
from pydantic import Field

from ludolog.rules import View, frozen

Outcome = Literal[
    "checkmate",
    "stalemate",
    "insufficient material",
    "fivefold repetition",
    "seventy-five moves",
    "threefold repetition",
    "fifty moves",
]


class Placement(NamedTuple):
    """All that must be the same for a position to be repeated."""

    #: Bitboards of the pawns, knights, bishops, rooks, queens and kings.
    pieces: tuple[int, ...]
    white: int
    castling: int
    en_passant: int | None
    turn: int


@frozen
class State:
    now: Placement
    #: Those since the last capture or pawn move. A new Board has no past, so it is kept here.
    earlier: tuple[Placement, ...]
    quiet_plies: int
    move_number: int
    last: str | None
    outcome: Outcome | None


class ChessView(View):
    fen: str
    last: str | None = Field(description="The last move's squares, such as e2e4.")
    outcome: Outcome | None = Field(description="Why the rules ended the game.")
    side: int = Field(description="The seat whose side of the board is nearest the viewer.")


def board_of(state: State) -> chess.Board:
    board, now = chess.Board(None), state.now
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = now.pieces
    board.occupied = sum(now.pieces)
    board.occupied_co[chess.WHITE] = now.white
    board.occupied_co[chess.BLACK] = board.occupied ^ now.white
    board.castling_rights, board.ep_square, board.turn = now.castling, now.en_passant, not now.turn
    board.halfmove_clock, board.fullmove_number = state.quiet_plies, state.move_number
    return board


def state_of(board: chess.Board, before: State | None = None) -> State:
    now = Placement(
        (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
        board.occupied_co[chess.WHITE],
        board.clean_castling_rights(),
        board.ep_square if board.has_legal_en_passant() else None,
        int(board.turn == chess.BLACK),
    )
    earlier = (*before.earlier, before.now) if before and board.halfmove_clock else ()
    last = board.peek().uci() if before else None
    outcome = _outcome(board, times=earlier.count(now) + 1)
    return State(now, earlier, board.halfmove_clock, board.fullmove_number, last, outcome)


def _outcome(board: chess.Board, times: int) -> Outcome | None:
    if not any(board.generate_legal_moves()):
        return "checkmate" if board.is_check() else "stalemate"
    if board.is_insufficient_material():
        return "insufficient material"
    if board.halfmove_clock >= 150:
        return "seventy-five moves"
    return "fivefold repetition" if times >= 5 else None


def claimable(state: State) -> Outcome | None:
    """The draw that the player to move may claim, if any."""
    if state.earlier.count(state.now) >= 2:
        return "threefold repetition"
    return "fifty moves" if state.quiet_plies >= 100 else None
