"""The table in the SVG drawing, and previews of moves on it."""

from collections.abc import Collection, Sequence

from ludolog.games.rune.components import COLOUR_OF, REACH, side_of, turned
from ludolog.games.rune.display import spots, svg_art, words
from ludolog.games.rune.display.outcomes import board_after, score_changes
from ludolog.games.rune.display.svg_art import FAINT, INK, PANEL, SEATS, box, write
from ludolog.games.rune.moves import Lay, PutMaster, UseToken
from ludolog.games.rune.rules.masters import TOKENS
from ludolog.games.rune.rules.zones import zone_of
from ludolog.games.rune.views import RuneView
from ludolog.rules import Cell, Move, Svg

LEFT, TOP, WIDTH, HEIGHT = 12, 56, 684, 650
_RULER = 26
_CLOTH = "#ebe3cf"
_LARGEST_CELL = 72
#: On a phone: the room for the cells, the rulers' width, and the least cell that a finger can hit.
_NARROW_ROOM, _NARROW_RULER, _NARROW_CELL = (368, 420), 20, 24.2


class Grid:
    """Where cells lie on the page: the runes, and room all round for one more card."""

    def __init__(self, view: RuneView) -> None:
        self.rows = range(view.top - REACH, view.top + len(view.rows) + REACH)
        self.cols = range(view.left - REACH, view.left + len(view.rows[0]) + REACH)
        room = WIDTH - 1.5 * _RULER, HEIGHT - 1.5 * _RULER
        self.size = min(_LARGEST_CELL, room[0] / len(self.cols), room[1] / len(self.rows))
        self._x = LEFT + _RULER + (room[0] - self.size * len(self.cols)) / 2
        self._y = TOP + _RULER + (room[1] - self.size * len(self.rows)) / 2
        # A table that outgrows a phone's width is swiped sideways.
        across, down = len(self.cols), len(self.rows)
        cell = max(_NARROW_CELL, min(_NARROW_ROOM[0] / across, _NARROW_ROOM[1] / down))
        self.narrow_scale = cell / self.size
        spare = max(0, _NARROW_ROOM[0] - cell * across) / 2
        self._narrow_x = _NARROW_RULER + spare
        self.narrow_size = (
            self._narrow_x + cell * across + spare + 2,
            _NARROW_RULER + cell * down + 2,
        )

    def layer(self, parent: Svg) -> Svg:
        """A group in the grid's coordinates, which a phone shows at the top of its page."""
        scale = self.narrow_scale
        x, y = self._narrow_x - scale * self._x, _NARROW_RULER - scale * self._y
        return parent.add("g", narrow_transform=f"translate({x:.1f} {y:.1f}) scale({scale:.4f})")

    def point(self, row: float, col: float) -> tuple[float, float]:
        """The top-left corner of a cell."""
        across, down = col - self.cols[0], row - self.rows[0]
        return self._x + across * self.size, self._y + down * self.size

    def square(self, cell: Cell) -> tuple[float, float, float]:
        return *self.point(*cell), self.size

    def card(self, at: Cell, rotation: int) -> tuple[float, float, float, float]:
        across, down = (2, 3) if rotation % 2 else (3, 2)
        return *self.point(*at), across * self.size, down * self.size

    def outline(self, cells: Collection[Cell]) -> str:
        return "".join(
            "M" + "L".join("{:.1f} {:.1f}".format(*self.point(*corner)) for corner in loop) + "z"
            for loop in svg_art.outline(cells, inset=0.05)
        )

    def zone(self, parent: Svg, cells: Collection[Cell], side: int) -> None:
        svg_art.zone_line(parent, self.outline(cells), side, self.size / 14)


def draw(parent: Svg, view: RuneView, names: Sequence[str], grid: Grid) -> None:
    letters, (width, height) = view.letters(), grid.narrow_size
    narrow = {"narrow_x": 0, "narrow_y": 0, "narrow_width": width, "narrow_height": height}
    box(parent, LEFT, TOP, WIDTH, HEIGHT, 14, fill=_CLOTH, narrow_rx=0, **narrow)
    page = grid.layer(parent)
    _rulers(page, grid)
    cells = page.add("g", fill="#f3eddd", stroke=_CLOTH, stroke_width=grid.size * 0.12)
    for cell in [(row, col) for row in grid.rows for col in grid.cols if (row, col) not in letters]:
        x, y, size = grid.square(cell)
        empty = box(cells, x, y, size, size, size / 6, spot=spots.cell(cell))
        empty.add("title", f"{words.place(cell).capitalize()}: empty")
    for lay in view.laid:
        card = page.add("g", data_watch="")
        card.add("title", f"Card {lay.card}, laid at {words.place(lay.at)}")
        svg_art.blank_card(card, *grid.card(lay.at, lay.rotation), grid.size)
    for zone in view.zones:  # shows between the runes, and binds them into one shape
        page.add("path", d=grid.outline(zone.cells), fill=SEATS[zone.side], opacity=0.6)
    for cell, letter in letters.items():
        _rune(page.add("g", spot=spots.cell(cell)), view, names, grid, cell, letter)
    lines = page.add("g", pointer_events="none")
    for zone in view.zones:
        grid.zone(lines, zone.cells, zone.side)


def _rulers(page: Svg, grid: Grid) -> None:
    size = min(13.0, grid.size * 0.55)
    narrow = 11 / grid.narrow_scale
    for row in grid.rows:
        x, y = grid.point(row + 0.5, grid.cols[0])
        write(
            page, str(row), x - 4, y + size / 3, size, FAINT, anchor="end", narrow_font_size=narrow
        )
    for col in grid.cols:
        x, y = grid.point(grid.rows[0], col + 0.5)
        write(page, str(col), x, y - 6, size, FAINT, anchor="middle", narrow_font_size=narrow)


def _rune(
    group: Svg, view: RuneView, names: Sequence[str], grid: Grid, cell: Cell, letter: str
) -> None:
    """One rune with the pieces on it."""
    facts = [f"{words.place(cell).capitalize()}: {COLOUR_OF[letter]} rune"]
    has_master = any(cell in player.masters for player in view.players)
    x, y, size = grid.square(cell)
    group.add("rect", x=x, y=y, width=size, height=size, opacity=0)  # the gaps can be hit too
    svg_art.rune(group, letter, x, y, size, aside=has_master)
    for seat, player in enumerate(view.players):
        if cell == player.token:
            svg_art.token(
                _watched(group, f"{names[seat]}'s token", cell), letter, *grid.square(cell)
            )
            facts.append(f"token of {names[seat]}")
    for seat, player in enumerate(view.players):
        if cell in player.masters:
            svg_art.master(
                _watched(group, f"{names[seat]}'s Master", cell), seat, *grid.square(cell)
            )
            facts.append(f"Master of {names[seat]}")
    for zone in view.zones:
        if cell in zone.cells:
            owners = words.joined(names[zone.side :: 2])
            facts.append(f"in a zone worth {zone.points} to {owners}")
    group.add("title", ", ".join(facts))


def _watched(rune: Svg, name: str, cell: Cell) -> Svg:
    """A group for a piece that is marked when it is new. A tap goes through it to its rune."""
    piece = rune.add("g", data_watch="", pointer_events="none")
    piece.add("title", f"{name} on {words.place(cell)}")
    return piece


def preview(view: RuneView, move: Move) -> Svg | None:
    """The card or piece in its place, with the scores that would follow."""
    if view.turn is None or not isinstance(move, Lay | PutMaster | UseToken):
        return None
    grid, overlay, side = Grid(view), Svg(pointer_events="none"), side_of(view.turn)
    group = grid.layer(overlay)
    after, frame = board_after(view, view.turn, move), (*grid.square(move.at), grid.size)
    if isinstance(move, Lay):
        rows, frame = (
            turned(view.faces[move.card], move.rotation),
            grid.card(move.at, move.rotation),
        )
        svg_art.card(group.add("g", opacity=0.92), rows, *grid.square(move.at))
    elif isinstance(move, PutMaster):
        grid.zone(group, after.cells(zone_of(after, after.set_of(move.at))), side)
        svg_art.master(group, view.turn, *grid.square(move.at))
    else:
        svg_art.token(group, TOKENS[move.colour].rows[0], *grid.square(move.at))
    if not isinstance(move, PutMaster):
        box(group, *frame, grid.size / 7, fill="none", stroke="#fff", stroke_width=7)
        box(group, *frame, grid.size / 7, fill="none", stroke=INK, stroke_width=3.5)
    _gains(group, score_changes(view, after), side, frame, grid)
    return overlay


def _gains(
    group: Svg,
    changes: Sequence[int],
    side: int,
    frame: tuple[float, float, float, float],
    grid: Grid,
) -> None:
    text = ", ".join(
        f"{who} {changes[owner]:+}"
        for who, owner in (("you", side), ("rival", 1 - side))[: len(changes)]
        if changes[owner]
    )
    if text:
        width = 8 * len(text) + 16
        x, y = max(frame[0] + frame[2] / 2, width / 2), frame[1] - 6
        place = f"translate({x:.1f} {y:.1f})"
        sign = group.add(
            "g", transform=place, narrow_transform=f"{place} scale({1 / grid.narrow_scale:.3f})"
        )
        box(sign, -width / 2, -22, width, 22, 11, fill=INK, stroke=PANEL)
        write(sign, text, 0, -6.5, 13, PANEL, anchor="middle", bold=True)
