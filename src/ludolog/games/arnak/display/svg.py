"""The whole picture."""

from collections.abc import Sequence

from ludolog.games.arnak.display import svg_board as board
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_seats as seats
from ludolog.games.arnak.display import words
from ludolog.games.arnak.display.svg_icons import INK, colour_of
from ludolog.games.arnak.display.svg_pieces import MUTED, PAPER, plate, thing, write
from ludolog.games.arnak.views import ArnakView
from ludolog.rules import Svg


def draw(view: ArnakView, names: Sequence[str]) -> Svg:
    lower = seats.arrange(view, names)
    page = Svg.page(layout.WIDTH, lower.height, words.heading(view))
    page.add("rect", width=layout.WIDTH, height=lower.height, rx=8, fill="#f4ecd8")
    table = page.add("g", fill=INK, stroke_linejoin="round", stroke_linecap="round")
    _banner(table, view, names)
    board.card_row(table, view)
    board.island(table, view, names)
    board.supply(table, view)
    board.track(table, view, names)
    seats.draw(table, view, names, lower)
    return page


def _banner(page: Svg, view: ArnakView, names: Sequence[str]) -> None:
    box, question = layout.BANNER, view.question
    write(page, "Lost Ruins of Arnak", box.x, box.y + 11, 17, bold=True)
    write(
        page,
        f"{view.side.title()} Temple · round {view.round} of 5",
        box.x,
        box.y + 31,
        13,
        fill=MUTED,
    )
    box = box._replace(x=box.x + 210, width=box.width - 210)
    colour, then = INK, ""
    if question is None:
        line = words.result(view, names)
    elif question.seat is None:
        line = question.text
    else:
        line = f"{words.clipped(names[question.seat], 24)}: {question.text}"
        colour, then = colour_of(question.seat), "; ".join(question.then)
    group = thing(page, line)
    plate(group, box, PAPER, colour, stroke_width=2)
    write(group, line, box.x + 12, box.cy - 7 * bool(then), 15, bold=True, room=box.width - 24)
    if then:
        write(group, f"Then: {then}.", box.x + 12, box.cy + 10, fill=MUTED, room=box.width - 24)
