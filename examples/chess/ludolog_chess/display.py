"""The board as text and as SVG, and moves in words. All of it is made from a view."""

from collections.abc import Sequence

import chess

from ludolog.rules import Sheet, Svg, seat_style

from .state import ChessView

_COLOURS = ("White", "Black")
_SQUARE, _MARGIN, _BAND = 60, 24, 56

# Each piece is an outline in a square of 60, standing on the same base.
_BASE = "M14 52v-3q0-3 4-3h24q4 0 4 3v3z"
_OUTLINES = {
    chess.PAWN: "M20 46q6-7 7-15h-4v-3h3a7.5 7.5 0 1 1 8 0h3v3h-4q1 8 7 15z",
    chess.KNIGHT: "M19 46q1-8 10-16l-6 1-6 4-5-5 10-14 1-7 5 4q17 4 14 33zM23 21h1.5",
    chess.BISHOP: "M21 46l4-9q-10-10 3-23a3.5 3.5 0 1 1 4 0q13 13 3 23l4 9zM25 37h10M35 20l-5 8",
    chess.ROOK: "M19 46l3-22-4-3v-10h6v5h3v-5h6v5h3v-5h6v10l-4 3 3 22zM22 24h16",
    chess.QUEEN: "M19 46l-9-29 10 13 1-19 6 17 3-21 3 21 6-17 1 19 10-13-9 29zM17 40h26",
    chess.KING: "M19 46l-5-17q1-11 14-7v-7h-4v-4h4v-5h4v5h4v4h-4v7q13-4 14 7l-5 17zM17 40h26",
}


def _named(piece: chess.Piece) -> str:
    return f"{_COLOURS[not piece.color]} {chess.piece_name(piece.piece_type)}"


def label(view: ChessView, san: str) -> str:
    board = chess.Board(view.fen)
    move = board.parse_san(san)
    origin, target = chess.square_name(move.from_square), chess.square_name(move.to_square)
    words = f"{chess.piece_name(board.piece_type_at(move.from_square)).title()} {origin}"
    if board.is_castling(move):
        words = f"Castle {'kingside' if board.is_kingside_castling(move) else 'queenside'}"
    elif board.is_en_passant(move):
        words += f" takes en passant on {target}"
    elif taken := board.piece_type_at(move.to_square):
        words += f" takes the {chess.piece_name(taken)} on {target}"
    else:
        words += f" to {target}"
    if move.promotion:
        words += f" and becomes a {chess.piece_name(move.promotion)}"
    return words + {"+": ", check", "#": ", checkmate"}.get(san[-1], "")


def describe(before: ChessView, after: ChessView) -> list[str]:
    old, new = (set(chess.Board(view.fen).piece_map().items()) for view in (before, after))
    sentences = []
    for piece in sorted({piece for _, piece in old ^ new}, key=chess.Piece.symbol):
        gone, come = (
            " and ".join(sorted(chess.square_name(at) for at, one in squares if one == piece))
            for squares in (old - new, new - old)
        )
        where = (
            f"{gone} to {come}" if gone and come else f"{gone} is gone" if gone else f"on {come}"
        )
        sentences.append(f"{_named(piece)} {where}")
    if after.outcome and after.outcome != before.outcome:
        sentences.append(after.outcome.capitalize())
    return sentences


def _standing(view: ChessView, board: chess.Board) -> str:
    if view.outcome:
        return "Checkmate" if view.outcome == "checkmate" else f"Draw: {view.outcome}"
    check = ", in check" if board.is_check() else ""
    return f"Move {board.fullmove_number}: {_COLOURS[not board.turn]} to play{check}"


def _place(view: ChessView, square: chess.Square) -> tuple[int, int]:
    """A square's column and row, from the viewer's top left."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    return (7 - file, rank) if view.side else (file, 7 - rank)


def _was_touched(view: ChessView, square: chess.Square) -> bool:
    return chess.square_name(square) in (view.last or "")


def draw_text(view: ChessView, names: Sequence[str]) -> Sheet:
    """White's pieces are capitals."""
    board, sheet = chess.Board(view.fen), Sheet()
    for square in chess.SQUARES:
        (column, row), piece = _place(view, square), board.piece_at(square)
        style = seat_style(not piece.color) if piece else "dim"
        style += " reverse" if _was_touched(view, square) else ""
        sheet.put(3 + 2 * column, row, piece.symbol() if piece else ".", style)
        file, rank = chess.square_name(square)
        sheet.put(0, row, rank, "dim")
        sheet.put(3 + 2 * column, 8, file, "dim")
    for seat, name in enumerate(names):
        sheet.put(21, 7 if seat == view.side else 0, f"{_COLOURS[seat]}: {name}", seat_style(seat))
    sheet.line(_standing(view, board))
    return sheet


def _corner(view: ChessView, square: chess.Square) -> tuple[int, int]:
    column, row = _place(view, square)
    return _MARGIN + _SQUARE * column, _BAND + _SQUARE * row


def _draw_piece(parent: Svg, piece: chess.Piece, x: int, y: int) -> None:
    fill, line = ("#fffdf5", "#26211c") if piece.color else ("#26211c", "#e9dfcf")
    parent.add(
        "path",
        d=_BASE + _OUTLINES[piece.piece_type],
        transform=f"translate({x} {y})",
        fill=fill,
        stroke=line,
        stroke_width=1.6 if piece.color else 1,
        stroke_linejoin="round",
        stroke_linecap="round",
    )


def draw_svg(view: ChessView, names: Sequence[str]) -> Svg:
    board, side = chess.Board(view.fen), 8 * _SQUARE
    width, height = side + 2 * _MARGIN, side + 2 * _BAND
    page = Svg.page(width, height, "Chess")
    page.add("rect", width=width, height=height, rx=8, fill="#3a322a")
    words = page.add("g", fill="#f3ead9", font_size=16)
    for seat, name in enumerate(names):
        y = height - 12 if seat == view.side else _BAND - 10
        words.add("text", f"{_COLOURS[seat]}: {name}", x=_MARGIN, y=y)
    words.add("text", _standing(view, board), x=_MARGIN, y=22, font_weight=700, data_question="")
    for square in chess.SQUARES:
        name, (x, y) = chess.square_name(square), _corner(view, square)
        piece, is_light = board.piece_at(square), chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES
        light, dark = (
            ("#e6e08a", "#aaa854") if _was_touched(view, square) else ("#e8d9bb", "#8a9a7b")
        )
        group = page.add("g", spot=name)
        group.add("title", f"{_named(piece)} on {name}" if piece else name)
        group.add("rect", x=x, y=y, width=_SQUARE, height=_SQUARE, fill=light if is_light else dark)
        if square == board.king(board.turn) and board.is_check():
            group.add("circle", cx=x + 30, cy=y + 30, r=28, fill="#d9482f")
        if piece:
            _draw_piece(group, piece, x, y)
        if x == _MARGIN:
            words.add("text", name[1], x=12, y=y + 35, text_anchor="middle", font_size=14)
        if y == _BAND:
            words.add(
                "text", name[0], x=x + 30, y=y + side + 17, text_anchor="middle", font_size=14
            )
    return page


def spots(view: ChessView, san: str) -> tuple[str, str]:
    move = chess.Board(view.fen).parse_san(san)
    return chess.square_name(move.from_square), chess.square_name(move.to_square)


def preview(view: ChessView, san: str) -> Svg:
    board = chess.Board(view.fen)
    move = board.push_san(san)
    (x1, y1), (x2, y2) = _corner(view, move.from_square), _corner(view, move.to_square)
    group = Svg("g", opacity=0.75)
    line = f"M{x1 + 30} {y1 + 30}L{x2 + 30} {y2 + 30}"
    group.add("path", d=line, stroke="#e07b1a", stroke_width=8, stroke_linecap="round")
    _draw_piece(group, board.piece_at(move.to_square), x2, y2)
    return group
