"""The table in a terminal."""

from collections.abc import Sequence

from ludolog.games.rune.components import COLOUR_OF, EMPTY, REACH, turned
from ludolog.games.rune.display import words
from ludolog.games.rune.moves import ROTATIONS
from ludolog.games.rune.views import RuneView
from ludolog.rules import Cell, Sheet, Span, seat_style

_INK = {letter: f"bold {colour}" for letter, colour in COLOUR_OF.items()}
_FILL = {"B": "bold white on blue", "G": "black on green", "R": "bold white on red"}
_ZONE_MARKS = ("(", ")"), ("[", "]")
_NO_ZONE = " ", " "
_WIDTH = 100
_LABEL = 4
_CELL = 4
_NAME = 24


def draw(view: RuneView, names: Sequence[str]) -> Sheet:
    sheet = Sheet()
    names = [words.shortened(name, _NAME) for name in names]
    sheet.line((words.title(view), "bold"), "   ", words.deck(view))
    sheet.line()
    _table(sheet, view)
    sheet.line()
    _players(sheet, view, names)
    if view.discarded:
        sheet.line(f"Discarded: {words.joined(view.discarded)}")
    for seat, player in enumerate(view.players):
        if player.hand:
            sheet.line()
            sheet.line("Hand of ", (names[seat], seat_style(seat)))
            _hand(sheet, view, player.hand)
    sheet.line()
    _key(sheet, view)
    sheet.begin_question()
    sheet.line((words.situation(view, names), "bold"))
    return sheet


def _table(sheet: Sheet, view: RuneView) -> None:
    """The runes, with the empty rows and columns in which a new card's top-left cell could lie."""
    shown = _runes(view)
    rows = range(view.top - REACH, view.top + len(view.rows))
    cols = range(view.left - REACH, view.left + len(view.rows[0]))
    at_once = (_WIDTH - _LABEL) // _CELL
    for first in range(0, len(cols), at_once):
        part = cols[first : first + at_once]
        if first:
            sheet.line()
        sheet.line(" " * _LABEL, *[(f"{col:>2}".ljust(_CELL), "dim") for col in part])
        for row in rows:
            cells = [shown.get((row, col), (f" {EMPTY}  ", "dim")) for col in part]
            sheet.line((f"{row:>3} ", "dim"), *cells)


def _runes(view: RuneView) -> dict[Cell, Span]:
    sides = {cell: zone.side for zone in view.zones for cell in zone.cells}
    masters = {at: str(seat) for seat, player in enumerate(view.players) for at in player.masters}
    tokens = {player.token for player in view.players}
    shown = {}
    for cell, letter in view.letters().items():
        opening, closing = _ZONE_MARKS[sides[cell]] if cell in sides else _NO_ZONE
        pieces = masters.get(cell, "") + ("*" if cell in tokens else "")
        # A Master on a token leaves no room for the closing mark.
        shown[cell] = f"{opening}{letter}{pieces or ' '}{closing}"[:_CELL], _FILL[letter]
    return shown


def _players(sheet: Sheet, view: RuneView, names: Sequence[str]) -> None:
    width = max(map(len, names))
    for seat, (name, player) in enumerate(zip(names, view.players, strict=True)):
        sheet.line(
            "> " if seat == view.turn else "  ",
            (f"{seat} {''.join(_ZONE_MARKS[player.side])} {name:<{width}}", seat_style(seat)),
            (f"{player.score:>4}", "bold"),
            " point " if player.score == 1 else " points",
            f"   {words.holdings(player)}",
        )
    if view.mode == "teams":
        for side, marks in enumerate(_ZONE_MARKS):
            sheet.line((f"Team {''.join(marks)}: {words.joined(names[side::2])}", "dim"))


def _hand(sheet: Sheet, view: RuneView, hand: tuple[int, ...]) -> None:
    """Each card in its four rotations, so that nobody has to turn one in their head."""
    top = sheet.height
    for number, card in enumerate(hand):
        x = 2 + 26 * number
        sheet.put(x, top, f"card {card}", "bold")
        for rotation in ROTATIONS:
            rows = turned(view.faces[card], rotation)
            sheet.put(x, top + 1, f"r{rotation}", "dim")
            for y, letters in enumerate(rows, top + 2):
                for col, letter in enumerate(letters):
                    sheet.put(x + col, y, letter, _INK[letter])
            x += len(rows[0]) + 2


def _key(sheet: Sheet, view: RuneView) -> None:
    zones = "(B ) your zone" if view.mode == "solo" else "(B ) [B ] each side's zones"
    token = "   * token" if view.grand_master else ""
    sheet.line((f"B 1, G 2, R 3 points   {zones}   B0 seat 0's Master{token}", "dim"))
    if view.stand_in:
        sheet.line((words.STAND_IN_NOTE, "dim"))
