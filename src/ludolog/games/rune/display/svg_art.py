"""The shapes that the SVG drawing is made of. Each colour of rune has its own outline and pips."""

from collections.abc import Collection, Sequence

from ludolog.rules import Cell, Svg

PAPER, PANEL, CARD, LINE = "#f6f1e5", "#fffdf8", "#fffaf0", "#d9cfb8"
INK, FAINT, SLATE = "#2b2823", "#6f6757", "#3d4152"
SEATS = ("#b0388f", "#1687a7", "#c98a00", "#3b8c3b")

# A rune is drawn in a square from -10 to 10: its tile, its ink, its outline and a pip a point.
_RUNES = {
    "B": ("#b4cdf2", "#2450a0", "M-5.4 0a5.4 5.4 0 1 0 10.8 0a5.4 5.4 0 1 0-10.8 0z", "M0 0h0"),
    "G": ("#93cc8b", "#1d5c2a", "M0-6.6L6.6 0L0 6.6L-6.6 0z", "M-1.8 0h0M1.8 0h0"),
    "R": ("#d1483b", "#fff4ea", "M0-6.6L7 5.4H-7z", "M0-.6h0M-1.9 2.6h0M1.9 2.6h0"),
}


def write(
    parent: Svg,
    text: str,
    x: float,
    y: float,
    size: float = 13,
    fill: str = INK,
    *,
    anchor: str | None = None,
    bold: bool = False,
    **marks: str | float,
) -> Svg:
    weight = 700 if bold else None
    return parent.add(
        "text",
        text,
        x=x,
        y=y,
        font_size=size,
        fill=fill,
        text_anchor=anchor,
        font_weight=weight,
        **marks,
    )


def box(
    parent: Svg, x: float, y: float, width: float, height: float, radius: float, **look: str | float
) -> Svg:
    return parent.add("rect", x=x, y=y, width=width, height=height, rx=radius, **look)


def _unit_square(parent: Svg, x: float, y: float, size: float) -> Svg:
    centre = f"{x + size / 2:.1f} {y + size / 2:.1f}"
    return parent.add("g", transform=f"translate({centre}) scale({size / 20:.3f})")


def rune(parent: Svg, letter: str, x: float, y: float, size: float, *, aside: bool = False) -> None:
    """`aside` moves its sign to a corner, where a Master does not hide it."""
    square = _unit_square(parent, x, y, size)
    box(square, -8.8, -8.8, 17.6, 17.6, 2.2, fill=_RUNES[letter][0])
    _sign(square.add("g", transform="translate(-5.6 -5.6) scale(.4)") if aside else square, letter)


def _sign(square: Svg, letter: str) -> None:
    _, ink, outline, pips = _RUNES[letter]
    square.add("path", d=outline, fill="none", stroke=ink, stroke_linejoin="round")
    square.add("path", d=pips, stroke=ink, stroke_width=2.3, stroke_linecap="round")


def token(parent: Svg, letter: str, x: float, y: float, size: float) -> None:
    square = _unit_square(parent, x, y, size)
    square.add("circle", r=8.4, fill=_RUNES[letter][0], stroke=SLATE, stroke_width=1.8)
    square.add("circle", r=8.4, fill="none", stroke="#f4d06a", stroke_dasharray="1.65")
    _sign(square.add("g", transform="scale(.8)"), letter)


def master(parent: Svg, seat: int, x: float, y: float, size: float) -> None:
    """A hooded figure that bears its seat's shape."""
    square = _unit_square(parent, x, y, size)
    square.add(
        "path",
        d="M0-8.6C3-7 4-4.6 3.2-2.4C5.4 0 6.4 3.6 6.6 7.4Q0 9-6.6 7.4C-6.4 3.6-5.4 0-3.2-2.4"
        "C-4-4.6-3-7 0-8.6z",
        fill=SEATS[seat],
        stroke="#fff",
        stroke_linejoin="round",
    )
    square.add("ellipse", cy=-4.2, rx=1.5, ry=1.7, fill=INK, opacity=0.55)
    square.add_seat(seat, 0, 3.2, 6, fill="#fff")


def blank_card(parent: Svg, x: float, y: float, width: float, height: float, size: float) -> None:
    """A card's edge and shadow, for runes of this size."""
    box(parent, x + size / 30, y + size / 16, width, height, size / 7, fill=INK, opacity=0.25)
    edge = max(size / 45, 0.7)
    box(parent, x, y, width, height, size / 7, fill=CARD, stroke=FAINT, stroke_width=edge)


def card(parent: Svg, rows: Sequence[str], x: float, y: float, size: float) -> None:
    blank_card(parent, x, y, size * len(rows[0]), size * len(rows), size)
    for row, letters in enumerate(rows):
        for col, letter in enumerate(letters):
            rune(parent, letter, x + col * size, y + row * size, size)


def card_back(parent: Svg, x: float, y: float, size: float) -> None:
    box(parent, x, y, 3 * size, 2 * size, size / 4, fill=SLATE, stroke=PANEL)
    square = _unit_square(parent, x + size / 2, y, 2 * size)
    square.add("path", d="M0-6V6M0-6L4-2.5L-4 2.5L0 6", fill="none", stroke="#f4d06a")


def zone_line(parent: Svg, path: str, side: int, width: float) -> None:
    """Solid for side 0 and dotted for side 1, so that colour is not needed."""
    line = parent.add("g", fill="none", stroke_linecap="round", stroke_linejoin="round")
    line.add("path", d=path, stroke="#fff", stroke_width=width * 1.6)
    dots = f"{width * 0.6:.1f} {width * 1.5:.1f}" if side else None
    line.add("path", d=path, stroke=SEATS[side], stroke_width=width, stroke_dasharray=dots)


def outline(cells: Collection[Cell], inset: float) -> list[list[tuple[float, float]]]:
    """The loops round some cells, as corners in rows and columns, drawn in a little."""
    clockwise = ((0, 1), (1, 0), (0, -1), (-1, 0))
    # An edge is a cell and the way in which one walks along it, with the outside on the left.
    edges = {
        ((row, col), way): None
        for row, col in cells
        for way, (down, across) in enumerate(clockwise)
        if (row - across, col + down) not in cells
    }
    loops = []
    while edges:
        (row, col), way = next(iter(edges))
        corners = []
        while edges.pop(((row, col), way), True) is None:
            down, across = clockwise[way]
            ahead, ahead_left = (
                (row + down, col + across),
                (row + down - across, col + across + down),
            )
            out = 0.5 - inset
            if ahead in cells and ahead_left not in cells:
                row, col = ahead
                continue
            forward = 1 - out if ahead in cells else out
            corners.append(
                (
                    row + 0.5 + down * forward - across * out,
                    col + 0.5 + across * forward + down * out,
                )
            )
            (row, col), way = (ahead_left, way - 1) if ahead in cells else ((row, col), way + 1)
            way %= 4
        loops.append(corners)
    return loops
