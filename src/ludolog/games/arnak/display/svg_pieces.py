"""Shapes that appear in several parts of the picture: plates, labels, cards and chips."""

from textwrap import wrap

from ludolog.games.arnak.display.svg_icons import INK, icon, icons
from ludolog.games.arnak.display.svg_layout import Box, Chip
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
    "spent": (EDGE, "none"),
}


def plate(parent: Svg, box: Box, fill: str, stroke: str = EDGE, **more: str | float | None) -> None:
    x, y, width, height = box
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
    """One line, centred on y. One that may outgrow its `room` is made smaller, then cut short."""
    if room:
        letter = 0.64 if bold else 0.55
        size = max(0.78 * size, min(size, room / (letter * len(text) or 1)))
        text = clipped(text, int(room / (letter * size) + 0.5))
    weight = 700 if bold else None
    y += 0.35 * size
    parent.add(
        "text", text, x=x, y=y, font_size=size, font_weight=weight, fill=fill, text_anchor=anchor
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
    write(parent, str(number), x, y - 0.5, 11.5, bold=True, fill="#fff", anchor="middle")


def card_tip(card: CardView) -> str:
    cost = f"{card.kind} for {in_words(card.cost)}, " if card.cost else ""
    facts = f"{cost}{counted(card.points, 'point')}, travel: {in_words(card.travel)}"
    return f"{card.name} ({facts}). {'Free action. ' * card.free}{card.text}"


def card(
    parent: Svg, face: CardView, box: Box, spot: str | None, *, priced: bool, held: bool = False
) -> None:
    """A card for sale shows its price. An artifact in hand shows the tablet that it takes."""
    group = thing(parent, card_tip(face), spot, data_hand="" if held else None)
    toned(group, box, face.kind)
    plate(group, box._replace(height=23), _TONES[face.kind][0], "none")
    room = box.width - 8
    write(
        group, face.name, box.cx, box.y + 12, 13, bold=True, fill="#fff", anchor="middle", room=room
    )
    lines = wrap(face.text, 20)
    size = 12 if len(lines) <= 5 else 10.5
    lines = lines if len(lines) <= 5 else wrap(face.text, 22)
    for number, line in enumerate(lines):
        y = box.y + 66 + (number - (len(lines) - 1) / 2) * (size + 2.5)
        write(group, line, box.cx, y, size, anchor="middle")
    y = box.bottom - 14
    icons(group, spelled(face.travel), box.x + 4, y, 21, align=0)
    if priced:
        ((resource, number),) = face.cost.items()
        write(group, str(number), box.cx - 1, y, 16, bold=True, anchor="end")
        icon(group, resource, box.cx + 11, y)
    elif face.kind == "artifact":
        icons(group, ("tablet", "=>"), box.cx + 4, y, 18)
    if face.free:
        bolt = f"M{box.right - 33:.4g} {y - 9:.4g}l-8 10h5l-2 8l8-11h-5z"
        group.add("path", d=bolt, fill="#f2c230", stroke=INK)
    if face.points:
        points(group, face.points, box.right - 15, y - 1)


def chip(parent: Svg, piece: Chip, box: Box) -> None:
    group = thing(parent, piece.tip, piece.spot, data_hand="" if piece.offered else None)
    toned(group, box, piece.tone)
    write(group, piece.label, box.x + 5, box.cy, 11, fill=MUTED if piece.tone == "spent" else None)
    icons(group, piece.symbols, box.right - 3, box.cy, 16, align=1)
