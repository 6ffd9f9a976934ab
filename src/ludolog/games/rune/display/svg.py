"""The whole SVG drawing: the table, and beside it the players, the deck and a hand."""

from collections.abc import Sequence

from ludolog.games.rune.components import COLOURS, LETTERS, POINTS, turned
from ludolog.games.rune.display import spots, svg_art, svg_table, words
from ludolog.games.rune.display.svg_art import FAINT, INK, LINE, PANEL, PAPER, SEATS, box, write
from ludolog.games.rune.moves import ROTATIONS, TOKEN_COLOURS
from ludolog.games.rune.views import RuneView
from ludolog.rules import Svg

XY = tuple[float, float]

_WIDTH, _HEIGHT = 1000, 750
_X, _PANEL_WIDTH = 708, 280
_PLAYER, _SUPPLY, _HAND_ROW = 66, 62, 86
#: A phone has the players' panels two abreast, below the table.
_NARROW_PANEL = 0.68


def draw(view: RuneView, names: Sequence[str]) -> Svg:
    grid = svg_table.Grid(view)
    width, low = grid.narrow_size
    foot = low + 4 + 49 * ((len(names) + 1) // 2)
    page = Svg.page(_WIDTH, _HEIGHT, words.title(view), narrow=(width, foot + _SUPPLY + 42))
    page.add("rect", width="100%", height="100%", fill=PAPER)
    top = page.add("g", narrow_display="none")
    question = top.add("g", data_question="")
    question.add("title", words.situation(view, names))
    short = [words.shortened(name, 16) for name in names]
    write(question, words.situation(view, short), 18, 37, 21, bold=True)
    write(top, words.title(view), _WIDTH - 16, 36, 15, FAINT, anchor="end")
    if view.step == "lay" and view.turn is not None and view.players[view.turn].hand:
        write(question, "Pick a turned card, then the cell for its marked corner.", 340, 733, 12)
    svg_table.draw(page, view, names, grid)
    y = svg_table.TOP
    for seat in range(len(names)):
        place = 3 + 194 * (seat % 2), low + 4 + 49 * (seat // 2)
        _player(_moved(page, (_X, y), place, _NARROW_PANEL), view, seat, names, y)
        y += _PLAYER + 6
    _supply(_moved(page, (_X, y), (3, foot)), view, y)
    _hand(page.add("g", narrow_visibility="hidden"), view, y + _SUPPLY + 6)
    _key(_moved(page, (16, 715), (3, foot + _SUPPLY + 2)))
    if view.stand_in:
        note = _moved(page, (_WIDTH - 14, 733), (386, foot + _SUPPLY + 38))
        write(note, words.STAND_IN_NOTE, _WIDTH - 14, 733, 11, FAINT, anchor="end")
    return page


def _moved(page: Svg, wide: XY, narrow: XY, scale: float = 1) -> Svg:
    """A group whose corner lies at one point of the wide page, and at another of the narrow one."""
    x, y = (to - scale * at for at, to in zip(wide, narrow, strict=True))
    return page.add("g", narrow_transform=f"translate({x:.1f} {y:.1f}) scale({scale:g})")


def _player(panel: Svg, view: RuneView, seat: int, names: Sequence[str], y: float) -> None:
    player, name = view.players[seat], names[seat]
    in_front = seat == view.turn or seat in view.winners
    edge, thickness = (SEATS[seat], 2.5) if in_front else (LINE, 1)
    who = ", ".join(filter(None, [name, words.team(view, seat, names)]))
    panel.add("title", f"{who}: {words.counted(player.score, 'point')}, {words.holdings(player)}")
    box(panel, _X, y, _PANEL_WIDTH, _PLAYER, 10, fill=PANEL, stroke=edge, stroke_width=thickness)
    panel.add_seat(seat, _X + 18, y + 18, 14, fill=SEATS[seat])
    name = words.shortened(name, 8 if view.mode == "teams" else 14)
    line = write(panel, name, _X + 32, y + 24, 16, bold=True, narrow_font_size=18)
    if view.mode == "teams":
        partner = f" with {words.shortened(names[(seat + 2) % 4], 8)}"
        line.add("tspan", partner, font_size=13, narrow_font_size=15, font_weight=400, fill=FAINT)
    right = _X + _PANEL_WIDTH - 10
    write(panel, f"{player.score} pt", right, y + 24, 18, anchor="end", bold=True)
    svg_art.zone_line(panel, f"M{_X + 111} {y + 37}h37v20h-37z", player.side, 2.5)
    write(panel, "zone", _X + 129.5, y + 51, 12, FAINT, anchor="middle")
    for number in range(player.masters_left):
        svg_art.master(panel, seat, _X + 7 + 22 * number, y + 31, 28)
    if player.holds_token:
        svg_art.token(panel, "B", _X + 84, y + 34, 24)
    for number in range(player.hand_size):
        x = right - 36 - 41 * (player.hand_size - 1 - number)
        if player.hand is None:
            svg_art.card_back(panel, x, y + 35, 12)
        else:
            svg_art.card(panel, turned(view.faces[player.hand[number]], 0), x, y + 35, 12)


def _supply(page: Svg, view: RuneView, y: float) -> None:
    """The deck, and while the token may be used, its two sides."""
    deck = page.add("g", spot=spots.DECK)
    deck.add("title", words.deck(view))
    width = 152 if view.step == "token" else _PANEL_WIDTH
    box(deck, _X, y, width, _SUPPLY, 10, fill=PANEL, stroke=LINE)
    box(deck, _X + 12, y + 17, 48, 32, 4, fill="none", stroke=LINE, stroke_dasharray="4 3")
    pile = deck.add("g", opacity=None if view.drawing_open else 0.35)
    for number in range(min(view.deck, 3)):
        svg_art.card_back(pile, _X + 12 + 2 * number, y + 17 - 2 * number, 16)
    write(deck, words.counted(view.deck, "card"), _X + 74, y + 28, 15, bold=True)
    write(deck, "to draw" if view.drawing_open else "no drawing", _X + 74, y + 46, 12, FAINT)
    if view.step == "token":
        for number, colour in enumerate(TOKEN_COLOURS):
            x = _X + width + 6 + 64 * number
            side = page.add("g", spot=spots.token(colour), data_hand="")
            side.add("title", f"The token's {colour} side")
            box(side, x, y, 58, _SUPPLY, 10, fill=PANEL, stroke=LINE)
            svg_art.token(side, LETTERS[number], x + 9, y + 4, 40)
            write(side, colour, x + 29, y + 56, 13, FAINT, anchor="middle")
    elif view.discarded:
        discards = write(deck, f"{len(view.discarded)} discarded", _X + 186, y + 36, 12, FAINT)
        discards.add("title", words.joined(view.discarded))


def _hand(page: Svg, view: RuneView, y: float) -> None:
    """The viewer's cards in each rotation. Whoever sees every hand is shown the one in play."""
    seen = {seat: player.hand for seat, player in enumerate(view.players) if player.hand}
    hand = seen[view.turn] if view.turn in seen else next(iter(seen.values()), ())
    size = 19
    for card in dict.fromkeys(hand):
        row = page.add("g", spot=spots.card(card))
        row.add("title", f"Card {card}: {words.face(turned(view.faces[card], 0))}")
        box(row, _X, y, _PANEL_WIDTH, _HAND_ROW - 6, 10, fill=PANEL, stroke=LINE)
        write(row, "card", _X + 22, y + 32, 11, FAINT, anchor="middle")
        write(row, str(card), _X + 22, y + 52, 19, anchor="middle", bold=True)
        x = _X + 46
        for rotation in ROTATIONS:
            rows = turned(view.faces[card], rotation)
            width, top = size * len(rows[0]), y + 41 - size * len(rows) / 2
            spot = spots.turned_card(card, rotation)
            choice = page.add("g", spot=spot, data_hand="", narrow_transform="scale(.82)")
            name = words.turned_card(card, rotation).capitalize()
            choice.add("title", f"{name}: {words.face(rows)}. Its marked corner goes on the cell.")
            svg_art.card(choice, rows, x, top, size)
            choice.add("circle", cx=x, cy=top, r=3.5, fill=INK, stroke=PANEL)
            x += width + 11
        y += _HAND_ROW


def draw_card(face: str, title: str) -> Svg:
    page = Svg.page(128, 90, title)
    svg_art.card(page, turned(face, 0), 3, 3, 40)
    return page


def _key(page: Svg) -> None:
    for number, (letter, colour, worth) in enumerate(zip(LETTERS, COLOURS, POINTS, strict=True)):
        svg_art.rune(page, letter, 16 + 106 * number, 715, 26)
        write(page, f"{colour} {worth} pt", 45 + 106 * number, 733, 13, FAINT)
