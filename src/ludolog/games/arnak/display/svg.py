"""The whole table as SVG, and single pieces for dealing by hand."""

from collections.abc import Sequence

from ludolog.games.arnak.components import ASSISTANTS, GUARDIANS, REWARDS, TILES, Side
from ludolog.games.arnak.display import printed, reading, words
from ludolog.games.arnak.display import svg_board as board
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_pieces as pieces
from ludolog.games.arnak.display import svg_seats as seats
from ludolog.games.arnak.display.svg_icons import INK, colour_of, icons
from ludolog.games.arnak.display.svg_layout import Box
from ludolog.games.arnak.display.svg_pieces import MUTED, PAPER, moved, plate, thing, write
from ludolog.games.arnak.views import ArnakView, card_view
from ludolog.rules import Svg

_PIECE_WIDTH = layout.CARD_WIDTH + 2


def draw(view: ArnakView, names: Sequence[str]) -> Svg:
    arranged = seats.arrange(view, names)
    narrow = layout.NARROW_WIDTH, arranged.narrow_height
    page = Svg.page(layout.WIDTH, arranged.height, reading.heading(view), narrow=narrow)
    page.add("rect", width="100%", height="100%", rx=8, fill="#f4ecd8")
    table = page.add("g", fill=INK, stroke_linejoin="round", stroke_linecap="round")
    _banner(table, view, names)
    board.card_row(table, view)
    board.island(table, view, names)
    board.supply(table, view)
    board.track(table, view, names)
    seats.draw(table, view, names, arranged)
    return page


def draw_piece(side: Side, pile: str, piece: str) -> Svg:
    name, kind = printed.piece(side, pile, piece).name, printed.kind_in(pile)
    height = layout.CARD_HEIGHT if kind == "card" else 84
    page = Svg.page(_PIECE_WIDTH, height, name)
    group = page.add("g", fill=INK, stroke_linejoin="round", stroke_linecap="round")
    box = Box(0, 0, _PIECE_WIDTH, height).inset(1)
    if kind == "card":
        face = card_view(piece)
        pieces.card(group, face, box, priced=bool(face.cost))
        return page
    tone, rows = _face(kind, piece)
    pieces.toned(group, box, tone)
    write(group, name, box.cx, 15, 13, bold=True, anchor="middle", room=box.width - 8)
    for symbols, strip in zip(rows, Box(0, 28, _PIECE_WIDTH, 52).rows(len(rows), 0), strict=True):
        size = min(strip.height - 2, 32, (box.width - 8) / len(symbols))
        icons(group, symbols, strip.cx, strip.cy, size)
    return page


def _face(kind: str, piece: str) -> tuple[str, list[tuple[str, ...]]]:
    """The colours of a piece that is no card, and its rows of symbols."""
    match kind:
        case "guardian":
            cost, boon = GUARDIANS[piece]
            return "guardian", [
                words.amount_symbols(cost),
                ("guardian", "=>", *words.symbols(boon)),
            ]
        case "assistant":
            silver, gold, _ = ASSISTANTS[piece]
            return "silver", [
                ("recruit", *words.symbols(silver)),
                ("promote", *words.symbols(gold)),
            ]
        case "idol":
            return "gold", [("idol", *words.symbols(REWARDS[piece]))]
        case "bonus_tile":
            return "fear", [words.symbols(REWARDS[piece])]
        case "rival_arrow":
            return "plain", [("←" if piece == "left" else "→",)]
        case "rival_tile":
            symbol = {"discover": "idol", "research": "upgrade"}.get(piece, piece)
            return "plain", [(symbol.removeprefix("dig-"),)]
    return "starting", [words.symbols(TILES[piece])]


def _banner(page: Svg, view: ArnakView, names: Sequence[str]) -> None:
    box, question = layout.BANNER, view.question
    write(page.add("g", **moved(box)), "Lost Ruins of Arnak", box.x, box.y + 9, 16, bold=True)
    below = box.part(0, 27, 0, 0).narrow_at(6, 14)
    progress = f"{view.side.title()} Temple · round {view.round} of 5"
    write(page.add("g", **moved(below)), progress, below.x, below.y, 13, fill=MUTED)
    box = box.part(200, 0, box.width - 200, box.height)
    colour, then = INK, ""
    if question is None:
        line = reading.result(view, names)
    elif question.seat is None:
        line = f"To be dealt: {reading.asked(question, names)}"
    else:
        line = f"{words.clipped(names[question.seat], 24)}: {question.text}"
        colour, then = colour_of(question.seat), "; ".join(question.then)
    group = thing(page, f"{line} Then: {then}." if then else line, data_question="", **moved(box))
    plate(group, box, PAPER, colour, stroke_width=2)
    write(group, line, box.x + 12, box.cy - 7 * bool(then), 15, bold=True, room=box.width - 24)
    if then:
        write(group, f"Then: {then}.", box.x + 12, box.cy + 9, fill=MUTED, room=box.width - 24)
