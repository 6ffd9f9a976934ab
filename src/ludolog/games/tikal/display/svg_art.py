"""The pieces of the SVG drawing. Each is drawn around the origin of a group of its own."""

from collections.abc import Sequence
from math import cos, radians, sin, sqrt

from ludolog.games.tikal.components import Terrain
from ludolog.games.tikal.grid import SIDES
from ludolog.rules import Cell, Svg

XY = tuple[float, float]

RADIUS = 58
APOTHEM = RADIUS * sqrt(3) / 2
INK, FAINT, PAPER, CARD, LINE = "#2b2a24", "#6f6a58", "#f6f1e1", "#fffdf6", "#d5cdb4"
ACCENT = "#d4491f"
SEAT_COLOURS = ("#b0388f", "#1687a7", "#c98a00", "#3b8c3b")
_STONE = "#cfc6ad"
_GROUND = {
    "base": "#f1e2b8",
    "jungle": "#b5d69c",
    "temple": "#dbe6bb",
    "treasure": "#f3dc94",
    "volcano": "#6b5750",
}
# By kind: the wafer's colour, and its picture in a circle of radius 12.
_TREASURES = (
    (
        "#f6c9c0",
        "M-7-7h14v7q0 6-7 9q-7-3-7-9zM-5-3v2.5h3.5v-2.5zM1.5-3v2.5h3.5v-2.5zM-2.5 3v2h5v-2z",
    ),
    ("#f8dca2", "M-4.5-8h9l-2 4q5 2 4.5 6t-4 6h-6q-3.5-2-4-6t4.5-6z"),
    (
        "#eef0a4",
        "M0-9.5l2 5l4.7-2.2l-2.2 4.7l5 2l-5 2l2.2 4.7l-4.7-2.2"
        "l-2 5l-2-5l-4.7 2.2l2.2-4.7l-5-2l5-2l-2.2-4.7l4.7 2.2z",
    ),
    ("#c4e6b4", "M0-10l3 4v8h3v2.5h-4.5v5h-3v-5h-4.5v-2.5h3v-8z"),
    (
        "#b4e4e0",
        "M-9-1q1-7 9-7t9 7l-6 6l1.5 3h-9l1.5-3zM-.5-6v10h1v-10z"
        "M-5.5-4l3 8l1-.4l-3-8zM5.5-4l-3 8l-1-.4l3-8z",
    ),
    (
        "#bfd3f5",
        "M-6 2.5a6 6 0 1 0 12 0a6 6 0 1 0-12 0M-3.5 2.5a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0"
        "M0-3.5l-4-3.5l2-2h4l2 2z",
    ),
    ("#dac8f2", "M-7 6l-2-11l5.5 4l3.5-7l3.5 7l5.5-4l-2 11z"),
    ("#e3ddd2", "M-7-7h14q0 8-5.5 9v4h3.5v2.5h-10v-2.5h3.5v-4q-5.5-1-5.5-9z"),
)


def centre(cell: Cell) -> XY:
    col, row = cell
    return 14 + RADIUS * (1 + 1.5 * col), 66 + APOTHEM * (1 + 2 * row + col % 2)


def toward(side: float, distance: float) -> XY:
    """The point at a distance from the origin in the direction of a side."""
    return distance * sin(radians(60 * side)), -distance * cos(radians(60 * side))


def transform(at: XY, scale: float = 1) -> str:
    return f"translate({at[0]:.1f} {at[1]:.1f})" + f" scale({scale:g})" * (scale != 1)


def group(
    parent: Svg,
    at: XY,
    scale: float = 1,
    spot: str | None = None,
    tip: str = "",
    *,
    narrow_scale: float | None = None,
    **marks: str | None,
) -> Svg:
    """A phone shows the map at about half size, so what must be read there has a `narrow_scale`."""
    if narrow_scale:
        marks["narrow_transform"] = transform(at, narrow_scale)
    node = parent.add("g", transform=transform(at, scale), spot=spot, **marks)
    if tip:
        node.add("title", tip)
    return node


def write(
    parent: Svg,
    text: object,
    at: XY,
    size: float = 13,
    fill: str = INK,
    *,
    anchor: str | None = "middle",
    bold: bool = False,
    **marks: str | float,
) -> None:
    """Text centred on a height; with no anchor it starts at the point."""
    parent.add(
        "text",
        str(text),
        x=at[0],
        y=at[1] + 0.35 * size,
        font_size=size,
        fill=fill,
        text_anchor=anchor,
        font_weight=700 if bold else None,
        **marks,
    )


def box(parent: Svg, width: float, height: float, stroke: str = LINE, weight: float = 1) -> None:
    parent.add(
        "rect", width=width, height=height, rx=8, fill=CARD, stroke=stroke, stroke_width=weight
    )


def hexagon(
    parent: Svg, fill: str, stroke: str, weight: float = 1.5, dash: str | None = None
) -> None:
    corners = [toward(side + 0.5, RADIUS - 1) for side in SIDES]
    parent.add(
        "polygon",
        points=" ".join(f"{x:.1f},{y:.1f}" for x, y in corners),
        fill=fill,
        stroke=stroke,
        stroke_width=weight,
        stroke_dasharray=dash,
        stroke_linejoin="round",
    )


def tile(
    parent: Svg,
    terrain: Terrain,
    number: int,
    stones: Sequence[int],
    holder: int | None = None,
    *,
    spot: str | None = None,
    tip: str = "",
) -> None:
    """A whole hex. `number` is a temple's value or a treasure's wafers, and `spot` is on those."""
    hexagon(parent, _GROUND[terrain], "#5d6b43")
    site = parent
    if spot:
        site = group(parent, (0, 0), spot=spot, tip=tip)
        for_a_finger = site.add("g", display="none", narrow_display="inline")
        for_a_finger.add("circle", cy=-16, r=24, fill="transparent")
    if terrain == "temple":
        temple(site, _STONE if holder is None else SEAT_COLOURS[holder])
        ink = INK if holder is None else "#fff"
        write(group(site, (0, -12), narrow_scale=1.27), number, (0, 0), 19, ink, bold=True)
    elif terrain == "treasure":
        _dig_site(site, number)
    elif terrain == "volcano":
        _volcano(parent)
    elif terrain == "base":
        for x, y, scale in ((-17, -17, 0.9), (17, -17, 0.9), (0, -20, 1.25)):
            tent(group(parent, (x, y), scale), "#a9814b")
        write(parent, "BASE", (0, -2), 8, FAINT, bold=True, narrow_display="none")
    else:
        for x, y, scale in ((-17, -13, 0.8), (16, -12, 0.9), (-1, -19, 1.1)):
            _tree(group(parent, (x, y), scale))
    for side, count in enumerate(stones):
        if count:
            edge = parent.add("g", transform=f"rotate({60 * side})", fill="#55503f", stroke=CARD)
            for stone in range(count):
                left = 14 * stone - 7 * count + 1
                edge.add("rect", x=left, y=3 - APOTHEM, width=12, height=10, rx=3.5)


def temple(parent: Svg, fill: str = _STONE) -> None:
    steps = "M-27 1v-8h5v-8h5v-8h5v-8h4v-5h16v5h4v8h5v8h5v8h5v8z"
    parent.add("path", d=steps, fill=fill, stroke="#55503f", stroke_linejoin="round")


def _dig_site(parent: Svg, wafers: int) -> None:
    parent.add("ellipse", cy=-12, rx=27, ry=13, fill="#d9b96a", stroke="#b08f45")
    for layer in range(wafers):
        y = -9 - 4 * layer
        parent.add("ellipse", cy=y, rx=14, ry=10, fill="#f7c531", stroke="#86620a")
    if wafers:
        write(group(parent, (0, -5 - 4 * wafers), narrow_scale=1.6), wafers, (0, 0), 15, bold=True)


def _volcano(parent: Svg) -> None:
    parent.add("path", d="M-34 28L-10-14H10L34 28z", fill="#3d302d")
    parent.add("path", d="M-10-14H10L19 2L11-2L8 13L1 0L-6 8L-9-3L-18 0z", fill="#f2692c")
    for x, y, r in ((0, -22, 6), (8, -29, 7), (18, -33, 5)):
        parent.add("circle", cx=x, cy=y, r=r, fill="#cfc5bf")


def _tree(parent: Svg) -> None:
    parent.add("path", d="M0 0v15", stroke="#6d5634", stroke_width=3)
    crown = "M-7 6a7 7 0 0 1-1-13a8 8 0 0 1 16 0a7 7 0 0 1-1 13z"
    parent.add("path", d=crown, fill="#72ab64", stroke="#4d8447")


def wafer(parent: Svg) -> None:
    """A treasure that lies face down."""
    parent.add("ellipse", rx=11, ry=8, fill="#f7c531", stroke="#86620a")


def crossing(parent: Svg, side: int, cost: int) -> None:
    """A path over one side of the hex at the origin, with its cost."""
    stepping_stone(group(parent, toward(side, APOTHEM), narrow_scale=1.36), cost)


def stepping_stone(parent: Svg, cost: int) -> None:
    parent.add("circle", r=9, fill=CARD, stroke="#55503f")
    write(parent, cost, (0, 0), 14, bold=True)


def token(parent: Svg, seat: int, count: int | None = None) -> None:
    """A seat's shape. With a count, it is that many explorers."""
    parent.add_seat(seat, 0, 0, 20, fill=SEAT_COLOURS[seat], stroke="#fff", stroke_width=1.5)
    if count is not None:
        write(parent, count, (0, 0), 14 if count < 10 else 11, "#fff", bold=True)


def leader(parent: Svg, seat: int) -> None:
    token(parent, seat)
    points = [toward(0.6 * corner, 3.2 if corner % 2 else 7.5) for corner in range(10)]
    parent.add("polygon", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in points), fill="#fff")


def tent(parent: Svg, fill: str, seat: int | None = None) -> None:
    parent.add("path", d="M-13 9L0-12L13 9z", fill=fill, stroke="#fff", stroke_linejoin="round")
    if seat is None:
        parent.add("path", d="M-4 8.5L0-1L4 8.5z", fill="#4d3a1f")
    else:
        parent.add_seat(seat, 0, 2.5, 8, fill="#fff")


def camp(parent: Svg, seat: int) -> None:
    tent(parent, SEAT_COLOURS[seat], seat)


def shield(parent: Svg, seat: int) -> None:
    outline = "M0-11L9-8V1Q9 8 0 12Q-9 8-9 1V-8z"
    parent.add("path", d=outline, fill=SEAT_COLOURS[seat], stroke="#fff", stroke_width=1.5)
    parent.add_seat(seat, 0, 0, 9, fill="#fff")


def treasure(parent: Svg, kind: int, held: int) -> None:
    """A stack of wafers of one kind, fanned upward."""
    colour, picture = _TREASURES[kind]
    for layer in reversed(range(held)):
        parent.add("circle", cy=-4 * layer, r=12, fill=colour, stroke="#55503f")
    parent.add("path", d=picture, fill=INK, fill_rule="evenodd", transform="scale(.9)")
