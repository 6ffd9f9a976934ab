"""Shapes that appear in several parts of the picture: plates, labels, cards and chips."""

from textwrap import wrap

from ludolog.games.arnak.display.svg_icons import INK, icon, icons
from ludolog.games.arnak.display.svg_layout import Box, Chip, text_width
from ludolog.games.arnak.display.words import clipped, counted, in_prose, price, spelled
from ludolog.games.arnak.rules.amounts import amount_of
from ludolog.games.arnak.views import CardView
from ludolog.rules import Svg

PAPER, MUTED, EDGE = "#fffaf0", "#6f634e", "#b5a583"

#: The strong colour and the pale one of each kind of card or chip.
_TONES = {
    "artifact": ("#3d5aa6", "#eef2fc"),
    "item": ("#96602c", "#fdf4e4"),
    "starting": ("#5d6b55", "#f6f8f0"),
    "fear": ("#4a3560", "#f1ebf7"),
    "guardian": ("#8c2f23", "#fbe9e2"),
    "silver": ("#6b737d", "#e8ebef"),
    "gold": ("#9a7400", "#fbe9a6"),
    "plain": (EDGE, PAPER),
    "stock": ("none", "#f1e8d2"),
    "spent": (EDGE, "#fffdf8"),
}


def moved(box: Box) -> dict[str, str]:
    """The attributes that take a group to a box's place on the narrow page."""
    if box.shift is None:
        return {"narrow_visibility": "hidden"}
    return {"narrow_transform": "translate({:g} {:g})".format(*box.shift)}


def plate(parent: Svg, box: Box, fill: str, stroke: str = EDGE, **more: str | float | None) -> None:
    x, y, width, height, _ = box
    parent.add("rect", x=x, y=y, width=width, height=height, rx=6, fill=fill, stroke=stroke, **more)


def toned(parent: Svg, box: Box, tone: str) -> None:
    strong, pale = _TONES[tone]
    plate(parent, box, pale, strong, stroke_dasharray="3 2" if tone == "spent" else None)


def write(
    parent: Svg,
    text: str,
    x: float,
    y: float,
    size: float = 12,
    *,
    bold: bool = False,
    fill: str | None = None,
    anchor: str | None = None,
    room: float | None = None,
) -> None:
    """One line, centred on y. One that may outgrow its `room` is squeezed, then cut short."""
    width = text_width(text) * size * (1.12 if bold else 1)
    squeezed = room if room and width > room else None
    if squeezed:
        text = clipped(text, int(1.3 * len(text) * squeezed / width))
    parent.add(
        "text",
        text,
        x=x,
        y=y + 0.35 * size,
        font_size=size,
        font_weight=700 if bold else None,
        fill=fill,
        text_anchor=anchor,
        textLength=squeezed,
        lengthAdjust="spacingAndGlyphs" if squeezed else None,
    )


def thing(parent: Svg, tip: str, spot: str | None = None, **marks: str | None) -> Svg:
    """A group with a tooltip, which a player may be able to click."""
    group = parent.add("g", spot=spot, **marks)
    if tip:
        group.add("title", in_prose(tip))
    return group


def in_words(amounts: dict[str, int]) -> str:
    return price(amount_of(amounts))


def points(parent: Svg, number: int, x: float, y: float) -> None:
    """A shield with victory points."""
    shield = f"M{x - 10:.4g} {y - 9:.4g}h20v12l-10 8l-10-8z"
    parent.add("path", d=shield, fill="#6a3d9a" if number >= 0 else INK)
    write(parent, str(number), x, y - 0.5, 12, bold=True, fill="#fff", anchor="middle")


def card_tip(card: CardView) -> str:
    cost = f"{card.kind} for {in_words(card.cost)}, " if card.cost else ""
    facts = f"{cost}{counted(card.points, 'point')}, travel: {in_words(card.travel)}"
    return f"{card.name} ({facts}). {'Free action. ' * card.free}{card.text}"


def card(parent: Svg, face: CardView, box: Box, *, priced: bool) -> None:
    """A card for sale shows its price. An artifact in hand shows the tablet that it takes."""
    _heading(parent, face, box, 21)
    lines = wrap(face.text, 18)
    size, lines = (12, lines) if len(lines) <= 5 else (10.5, wrap(face.text, 21))
    for number, line in enumerate(lines):
        y = box.y + 58 + (number - (len(lines) - 1) / 2) * (size + 1.5)
        write(parent, line, box.cx, y, size, anchor="middle", room=box.width - 6)
    y = box.bottom - 13
    icons(parent, spelled(face.travel), box.x + 3, y, 19, align=0)
    if priced:
        ((resource, number),) = face.cost.items()
        write(parent, str(number), box.cx - 4, y, 16, bold=True, anchor="end")
        icon(parent, resource, box.cx + 7, y, 19)
    elif face.kind == "artifact":
        icons(parent, ("tablet", "=>"), box.cx + 2, y, 18)
    if face.free:
        icon(parent, "free", box.right - 33, y)
    if face.points:
        points(parent, face.points, box.right - 14, y - 1)


def small_card(parent: Svg, face: CardView, x: float, y: float) -> None:
    """A card in hand on a phone: no larger than its words need, so that a whole hand fits."""
    text = "1 tablet: " * (face.kind == "artifact") + face.text
    letters = max(8, len(face.name) - 2, len(text) // 3)
    while len(lines := wrap(text, letters, break_long_words=False)) > 3:
        letters += 1
    width = max(
        13.5 * text_width(face.name) + 6 + 11 * face.free, 12 * max(map(text_width, lines)) + 26
    )
    box = Box(x, y, width, 62)
    _heading(parent, face, box, 18, aside=11 * face.free)
    if face.free:
        icon(parent, "free", box.right - 8, y + 9, 15)
    for number, symbol in enumerate(spelled(face.travel)):
        icon(parent, symbol, x + 11, y + 30 + 20 * number, 19)
    for number, line in enumerate(lines):
        write(parent, line, x + 23, y + 26 + 13.5 * number)


def _heading(parent: Svg, face: CardView, box: Box, height: float, aside: float = 0) -> None:
    """A blank card with its name."""
    toned(parent, box, face.kind)
    plate(parent, box._replace(height=height), _TONES[face.kind][0], "none")
    x, y, room = box.cx - aside / 2, box.y + height / 2, box.width - 6 - aside
    write(parent, face.name, x, y, bold=True, fill="#fff", anchor="middle", room=room)


def chip(parent: Svg, piece: Chip, box: Box) -> None:
    at_hand = "" if piece.at_hand else None
    group = thing(parent, piece.tip, piece.spot, data_hand=at_hand, **moved(box))
    toned(group, box, piece.tone)
    if piece.tone == "stock":
        icon(group, piece.symbols[0], box.x + 13, box.cy)
        write(group, piece.label, box.x + 35, box.cy, 15, bold=True, anchor="middle")
        return
    if piece.label:
        write(group, piece.label, box.x + 5, box.cy, fill=MUTED if piece.tone == "spent" else None)
    icons(group, piece.symbols, box.right - 4, box.cy, 17, align=1)
