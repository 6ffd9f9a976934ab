"""The rules, as questions put to the engine. Seat 0 is White."""

import re
from typing import Annotated

import chess
from pydantic import Field

from ludolog.rules import (
    BadOptions,
    Labels,
    Move,
    Options,
    Refusal,
    Rules,
    Spellings,
    frozen,
    replace,
)

from . import display
from .state import ChessView, State, board_of, claimable, state_of

# Wider than SAN, so that g1f3, Ngf3 and 0-0 get as far as `as_listed`.
_SPELLING = re.compile(
    r"([NBRQK]?[a-h]?[1-8]?[-x]?[a-h][1-8](=?[NBRQnbrq])?|O-O(-O)?|0-0(-0)?)[+#]?"
)
_PAWNS_WORTH = (1, 3, 3, 5, 9, 0)


class ChessOptions(Options):
    fen: str = Field(chess.STARTING_FEN, description="The position to start from.")


@frozen
class San(Move):
    notation = "{san}"
    san: Annotated[str, _SPELLING, "a move such as e4, Nxf3, O-O or e8=Q"]


@frozen
class Claim(Move):
    """Claim a draw by threefold repetition or by the fifty-move rule."""

    notation = "claim"


class Chess(Rules, Labels, Spellings):
    name = "chess"
    title = "Chess"
    summary = "Chess in algebraic notation. A win scores 2 and a draw 1."
    options_type = ChessOptions
    state_type = State
    move_types = (San, Claim)
    view_type = ChessView
    refusal_codes = ("illegal-move", "ambiguous-move", "not-san", "no-claim")

    def start(self, players, options):
        try:
            board = chess.Board(options.fen)
        except ValueError as error:
            raise BadOptions(f"The option fen cannot be read: {error}.") from None
        if not board.is_valid():
            faults = board.status().name.lower().replace("_", " ").replace("|", ", ")
            raise BadOptions(f"The option fen is no position of chess: {faults}.")
        return state_of(board)

    def awaited(self, state):
        return () if state.outcome else (state.now.turn,)

    def legal_moves(self, state, seat):
        board = board_of(state)
        moves = [San(board.san(move)) for move in board.legal_moves]
        return [*moves, Claim()] if claimable(state) else moves

    def why_illegal(self, state, seat, move):
        # One move is much cheaper to check than the whole list is to write out.
        if isinstance(move, Claim):
            told = "A draw is claimed once a position has stood three times, or after fifty moves."
            return None if claimable(state) else Refusal("no-claim", told)
        board = board_of(state)
        try:
            san = board.san(board.parse_san(move.san))
        except chess.AmbiguousMoveError:
            return Refusal("ambiguous-move", f"Several pieces can play {move}. Say which.")
        except ValueError:
            check = " Your king is in check." if board.is_check() else ""
            return Refusal("illegal-move", f"{move} is not a legal move here.{check}")
        return None if san == move.san else Refusal("not-san", f"That move is written {san}.")

    def as_listed(self, state, seat, move):
        board = board_of(state)
        try:
            return San(board.san(board.parse_san(str(move))))
        except ValueError:
            return None

    def apply(self, state, event):
        if isinstance(event.move, Claim):
            return replace(state, outcome=claimable(state))
        board = board_of(state)
        board.push_san(event.move.san)
        return state_of(board, state)

    def view(self, state, viewer):
        fen = board_of(state).fen()
        return ChessView(fen=fen, last=state.last, outcome=state.outcome, side=viewer.seat or 0)

    def scores(self, state):
        if state.outcome == "checkmate":
            return (2, 0) if state.now.turn else (0, 2)
        return (1, 1) if state.outcome else (0, 0)

    def evaluate(self, state, seat):
        """The lead in material, in pawns."""
        if state.outcome:
            return 100 * (self.scores(state)[seat] - 1)
        white = state.now.white
        lead = sum(
            worth * ((pieces & white).bit_count() - (pieces & ~white).bit_count())
            for worth, pieces in zip(_PAWNS_WORTH, state.now.pieces, strict=True)
        )
        return -lead if seat else lead

    def label(self, view, seat, move, names):
        return "Claim a draw" if isinstance(move, Claim) else display.label(view, move.san)

    def describe(self, before, after, names):
        return display.describe(before, after)

    def draw_text(self, view, names):
        return display.draw_text(view, names)

    def draw_svg(self, view, names):
        return display.draw_svg(view, names)

    def spots(self, view, move):
        return () if isinstance(move, Claim) else display.spots(view, move.san)

    def preview(self, view, move):
        return None if isinstance(move, Claim) else display.preview(view, move.san)
