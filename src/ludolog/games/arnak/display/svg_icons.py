"""Small pictures, each drawn in a square from -10 to 10. No two differ by colour alone."""

from collections.abc import Sequence

from ludolog.games.arnak.views import Who
from ludolog.rules import Svg

INK = "#33291c"
_WHO_COLOURS = {0: "#b0388f", 1: "#1687a7", 2: "#c98a00", 3: "#3b8c3b", "rival": "#55575e"}

#: A path with its fill, its outline and the outline's width.
Stroke = tuple[str, str, str, float]

_DISC = "M-9 0a9 9 0 1 0 18 0a9 9 0 1 0-18 0"
_CARD = "M-5.5-9h11q1.5 0 1.5 1.5v15q0 1.5-1.5 1.5h-11q-1.5 0-1.5-1.5v-15q0-1.5 1.5-1.5z"
_BUST = "M-4-4.5a4 4 0 1 0 8 0a4 4 0 1 0-8 0M-8 9q0-8.5 8-8.5t8 8.5z"
_MASK = "M-9-9l4.5 3h9l4.5-3l-1 11l-8 8l-8-8z"
_FACE = "M-5.5-2l4 2M5.5-2l-4 2M-3 4.5h6"


def _solid(path: str, fill: str, outline: str = INK) -> Stroke:
    return path, fill, outline, 1


def _line(path: str, colour: str, width: float = 1.8) -> Stroke:
    return path, "none", colour, width


def _travel(path: str) -> list[Stroke]:
    return [_solid(_DISC, "#fffaf0", "#8a7a5c"), (path, INK, "none", 0)]


_FIGURES = {
    "archaeologist": (
        "M-3.5-10h7l1 3.5h3v2h-3l-1 2.5l5.5 3l-1 3.5l-2.5-1l1 6.5h-13"
        "l1-6.5l-2.5 1l-1-3.5l5.5-3l-1-2.5h-3v-2h3z"
    ),
    "magnifier": "M4.8 3.2a7.5 7.5 0 1 0-2.3 2.1l5 5l2.5-2.3z",
    "notebook": "M-7-9h12q2 0 2 2v14q0 2-2 2h-12z",
}
_ICONS: dict[str, list[Stroke]] = {
    "coin": [
        _solid(_DISC, "#f2c230", "#8a6400"),
        _line("M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "#a87a00", 1.4),
    ],
    "compass": [
        _solid(_DISC, "#17716b", "#0b3f3c"),
        ("M0-8l2 6l6 2l-6 2l-2 6l-2-6l-6-2l6-2z", "#fff", "none", 0),
    ],
    "tablet": [
        _solid("M-7 9v-13q0-5 7-5t7 5v13z", "#d8bd8e", "#6b5330"),
        _line("M-4-3h8M-4 1h8M-4 5h5", "#6b5330", 1.3),
    ],
    "arrowhead": [
        _solid("M0-10l8 16l-5-1.5v5h-6v-5l-5 1.5z", "#5b8fd6", "#1f3f70"),
        _line("M0-6v11", "#dce9fb", 1),
    ],
    "jewel": [
        _solid("M-5-7.5h10l4.5 5.5l-9.5 11.5l-9.5-11.5z", "#d93644", "#74101a"),
        _line("M-8-2h16M-3.5-2l3.5 9l3.5-9", "#ffd3d6", 0.9),
    ],
    "boot": _travel("M-4.5-6h5v6l5.5 2.5v3h-10.5z"),
    "car": _travel(
        "M-7 2.5v-3l2.5-.5l1.5-3.5h5.5l2 3.5l2.5.5v3"
        "h-1.5a1.8 2.3 0 0 1-3.6 0h-3.8a1.8 2.3 0 0 1-3.6 0z"
    ),
    "boat": _travel("M-7 2h14l-3 4h-8zM.5-7.5l5 8.5h-5zM-.7-5v6h-4.3z"),
    "plane": _travel(
        "M0-7.5l1.3 2v3l6 3.5v1.5l-6-1.5v3l2 1.7v1l-3.3-.7l-3.3.7v-1l2-1.7v-3l-6 1.5v-1.5l6-3.5v-3z"
    ),
    "draw": [_solid(_CARD, "#e9f4df"), _line("M-4 0h8M0-4v8", "#2c6e2c", 2.2)],
    "discard": [_solid(_CARD, "#fffaf0"), _line("M0-5v9M-3.5 1l3.5 4l3.5-4", INK)],
    "exile": [_solid(_CARD, "#fffaf0"), _line("M-3.5-4l7 8M3.5-4l-7 8", "#b3261e", 2.2)],
    "fear": [_solid(_CARD, "#4a3560"), _line("M0-5.5v6M0 5v.2", "#fff", 2.6)],
    "item": [_solid(_CARD, "#a9713a"), _line("M-3.5-1h7v5.5h-7zM-2-1v-3h4v3", "#fff", 1.3)],
    "artifact": [_solid(_CARD, "#3d5aa6"), ("M0-6l4.5 6l-4.5 6l-4.5-6z", "#fff", "none", 0)],
    "buy": [_solid(_CARD, "#a9713a"), _solid("M7-8v16.5h-13z", "#3d5aa6")],
    "upgrade": [
        _solid(_DISC, "#fffaf0"),
        _line("M-4.5 0l4.5-4.5l4.5 4.5M-4.5 5l4.5-4.5l4.5 4.5", "#2c6e2c"),
    ],
    "refresh": [
        _solid(_DISC, "#fffaf0"),
        _line("M4.5 2.5a5 5 0 1 1-.5-5.5M4.5-6v3.7h-3.7", "#1f3f70", 1.6),
    ],
    "recruit": [_solid(_BUST, "#cfd4da")],
    "promote": [_solid(_BUST, "#f2c230"), _line("M-3 7l3-3.5l3 3.5", INK, 1.5)],
    "rescue": [_solid(_BUST, "#cfd4da"), _line("M-2.5 5h5M0 2.5v5", "#b3261e")],
    "guardian": [_solid(_MASK, "#8c2f23"), _line(_FACE, "#ffe9b0", 1.6)],
    "overcome": [
        _solid(_MASK, "#8c2f23"),
        _line(_FACE, "#ffe9b0", 1.6),
        _line("M-9 9l18-18", INK, 2.4),
    ],
    "idol": [
        _solid("M-4.5-9h9l1.5 8l-2.5 3l3.5 7h-14l3.5-7l-2.5-3z", "#e39b2d", "#6e4300"),
        _line("M-3-5h1.5M1.5-5h1.5M-1.5-1h3", "#6e4300", 1.4),
    ],
    "free": [_solid("M3-9l-8 10h5l-2 8l8-11h-5z", "#f2c230")],
    "archaeologist": [_solid(_FIGURES["archaeologist"], "#8a7a5c", "none")],
    "magnifier": [
        _solid(_FIGURES["magnifier"], "#8a7a5c", "none"),
        _line("M-1.2-1.5h0", "#fff", 9),
    ],
    "notebook": [_solid(_FIGURES["notebook"], "#8a7a5c", "none"), _line("M-3-4h6M-3 0h6", "#fff")],
    "=>": [_line("M-6 0h11M1-4l4.5 4l-4.5 4", INK)],
    "/": [_line("M3-8l-6 16", INK)],
}
_FIGURE_CENTRES = {"archaeologist": (0, 4.5), "magnifier": (-1.2, -1.4), "notebook": (0, 0)}
_NARROW = {"/": 0.5, "=>": 0.75}


def colour_of(who: Who) -> str:
    return _WHO_COLOURS[who]


def _placed(parent: Svg, x: float, y: float, size: float) -> Svg:
    return parent.add("g", transform=f"translate({x:.4g} {y:.4g}) scale({size / 20:.3g})")


def icon(parent: Svg, name: str, x: float, y: float, size: float = 20) -> None:
    """One symbol, centred on a point. One with no picture, such as `-1`, is written out."""
    group = _placed(parent, x, y, size)
    if name not in _ICONS:
        group.add("text", name, y=5.5, font_size=16, font_weight=700, text_anchor="middle")
    for path, fill, outline, width in _ICONS.get(name, ()):
        group.add("path", d=path, fill=fill, stroke=outline, stroke_width=width or None)


def icons(
    parent: Svg, names: Sequence[str], x: float, y: float, size: float = 20, align: float = 0.5
) -> None:
    """A row of symbols. `align` is 0 to begin at x, 0.5 to be centred on it, and 1 to end there."""
    widths = [size * _NARROW.get(name, 1) for name in names]
    x -= sum(widths) * align
    for name, width in zip(names, widths, strict=True):
        icon(parent, name, x + width / 2, y, size)
        x += width


def figure(parent: Svg, kind: str, who: Who, x: float, y: float, size: float = 20) -> None:
    """An archaeologist or a research token, marked with its seat's shape."""
    group = _placed(parent, x, y, size)
    group.add("path", d=_FIGURES[kind], fill=colour_of(who), stroke="#fff", stroke_width=1)
    if who != "rival":
        group.add_seat(
            who, *_FIGURE_CENTRES[kind], 5.5 if kind == "archaeologist" else 7, fill="#fff"
        )
