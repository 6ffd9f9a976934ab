"""The table as SVG: the map, the expeditions beside or below it, and a tray to choose from."""

from collections import Counter
from collections.abc import Sequence

from ludolog.games.tikal import components
from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.display import svg_art, svg_map, svg_tray, words
from ludolog.games.tikal.display.svg_art import (
    FAINT,
    INK,
    SEAT_COLOURS,
    XY,
    group,
    transform,
    write,
)
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import TikalView
from ludolog.rules import Svg

_WIDTH, _HEIGHT, _NARROW_WIDTH = 1000, 750, 390
_SIDE, _TRAY = 752, 630
#: An expedition's card as a phone shows it, and how much larger it is on the wide page.
_CARD_WIDTH, _CARD_HEIGHT, _CARD_SCALE = 193, 110, 1.22
_NARROW_CARDS = 346
_STOCK_WIDTH, _STOCK_HEIGHT = 236, 110


def card_at(seat: int, *, narrow: bool) -> tuple[XY, float]:
    """The corner and the scale of an expedition's card. A phone has them two abreast."""
    if narrow:
        return (1 + 195 * (seat % 2), _NARROW_CARDS + (_CARD_HEIGHT + 3) * (seat // 2)), 1
    return (_SIDE, 66 + 140 * seat), _CARD_SCALE


def treasure_at(seat: int, kind: int, *, narrow: bool) -> XY:
    (left, top), scale = card_at(seat, narrow=narrow)
    x, y = _on_card(kind)
    return left + scale * x, top + scale * y


def _on_card(kind: int) -> XY:
    return 13 + 23.9 * kind, 95


def draw(view: TikalView, names: Sequence[str]) -> Svg:
    in_full = words.headline(view, names)
    names = [words.shortened(name, 14) for name in names]
    headline = words.headline(view, names)
    (_, foot), _ = card_at(len(names) + 1, narrow=True)
    narrow = _NARROW_WIDTH, foot + _STOCK_HEIGHT + 3
    page = Svg.page(_WIDTH, _HEIGHT, f"Tikal, {view.mode} game", narrow=narrow)
    page.add("rect", width="100%", height="100%", rx=10, fill=svg_art.PAPER)
    top = page.add("g", narrow_display="none")
    question = top.add("g", data_question="")
    question.add("title", in_full)
    if view.seat is not None:
        svg_art.token(group(question, (28, 24), 1.15), view.seat)
    write(question, headline, (14 if view.seat is None else 48, 24), 19, anchor=None, bold=True)
    write(top, f"{view.mode} game", (_WIDTH - 14, 49), 13, FAINT, anchor="end", bold=True)
    progress = group(page, (14, 49), narrow_transform=transform((4, 13), 0.88))
    write(progress, words.progress(view), (0, 0), 13, FAINT, anchor=None)
    _key(group(page, (462, 49), narrow_transform=transform((2, 332))))
    svg_map.draw(svg_map.layer(page), view, names)
    for seat, name in enumerate(names):
        _expedition(page, view, seat, name)
    levels = ", ".join(f"{left} of value {value}" for value, left in view.stock.items())
    tip = f"Temple levels left: {levels}"
    _stock(group(page, (_SIDE, _TRAY), tip=tip, narrow_transform=transform((1, foot))), view)
    svg_tray.draw(group(page, (14, _TRAY), narrow_visibility="hidden"), view, names)
    if view.phase in ("act", "dig"):
        _tiles_to_come(page, view, foot)
    return page


def draw_tile(name: str) -> Svg:
    page, tile = Svg.page(120, 106, f"The {words.tile_words(name)}"), components.TILES[name]
    svg_art.tile(group(page, (60, 53)), tile.terrain, tile.value, STONES[name][0])
    return page


def draw_treasure(kind: int) -> Svg:
    page = Svg.page(72, 72, f"Treasure {kind}")
    svg_art.treasure(group(page, (36, 36), 2.8), kind, 1)
    return page


def _key(node: Svg) -> None:
    """What the marks on the map mean."""
    svg_art.stepping_stone(group(node, (10, 0), 0.9), 2)
    write(node, "AP to cross", (22, 0), 12, FAINT, anchor=None)
    svg_art.token(group(node, (112, 0), 0.9), 0, 3)
    write(node, "explorers", (124, 0), 12, FAINT, anchor=None)
    svg_art.leader(group(node, (202, 0), 0.9), 0)
    write(node, "leader", (214, 0), 12, FAINT, anchor=None)
    svg_art.shield(group(node, (272, 0), 0.85), 0)
    write(node, "guard", (284, 0), 12, FAINT, anchor=None)
    svg_art.camp(group(node, (337, 0), 0.75), 0)
    write(node, "camp", (350, 0), 12, FAINT, anchor=None)


def _expedition(page: Svg, view: TikalView, seat: int, name: str) -> None:
    own, active = view.expeditions[seat], seat == view.seat
    card = group(
        page,
        *card_at(seat, narrow=False),
        tip=f"{name}: {words.holdings(own)}",
        narrow_transform=transform(*card_at(seat, narrow=True)),
    )
    edge = (SEAT_COLOURS[seat], 2) if active else (svg_art.LINE, 1)
    svg_art.box(card, _CARD_WIDTH, _CARD_HEIGHT, *edge)
    svg_art.token(group(card, (15, 15), 0.8), seat)
    write(card, words.shortened(name, 11), (28, 15), 13, anchor=None, bold=True)
    write(card, f"{own.score} pt", (_CARD_WIDTH - 7, 15), 14, anchor="end", bold=True)
    write(
        card,
        "would score" if view.phase != "over" else "at the end",
        (7, 36),
        12,
        FAINT,
        anchor=None,
    )
    svg_art.temple(group(card, (96, 42), 0.36))
    write(card, own.temple_points, (109, 36), 12, anchor=None)
    svg_art.wafer(group(card, (147, 36), 0.75))
    write(card, own.treasure_points, (159, 36), 12, anchor=None)
    write(card, "left", (7, 61), 12, FAINT, anchor=None)
    if own.reserve:
        spot = "reserve-explorer" if active else None
        tip = f"{counted(own.reserve, 'explorer')} in reserve"
        svg_art.token(group(card, (45, 61), 1.35, spot, tip), seat, own.reserve)
    if own.leader == "reserve":
        spot = "reserve-leader" if active else None
        svg_art.leader(group(card, (76, 61), 1.35, spot, "Leader in reserve"), seat)
    for number in range(own.camps_left):
        svg_art.camp(group(card, (107 + 24 * number, 62), 0.9, tip="Camp to build"), seat)
    for number in range(own.guards_left):
        svg_art.shield(group(card, (159 + 19 * number, 61), 0.9, tip="Guard to set"), seat)
    held = Counter(own.treasures)
    for kind in components.TREASURE_KINDS:
        x, y = _on_card(kind)
        if held[kind]:
            tip = f"{name} holds {counted(held[kind], words.TREASURES[kind])}"
            wafers = group(card, (x, y), 1, f"treasure-{seat}-{kind}", tip, data_watch="")
            svg_art.treasure(wafers, kind, held[kind])
        else:
            card.add("circle", cx=x, cy=y, r=9, fill=svg_art.PAPER)


def _stock(node: Svg, view: TikalView) -> None:
    svg_art.box(node, _STOCK_WIDTH, _STOCK_HEIGHT)
    write(node, "Temple levels left, by value", (11, 16), 12, FAINT, anchor=None)
    for value, left in view.stock.items():
        x = 20 + 24.5 * (value - min(view.stock))
        for level in range(left):
            node.add("rect", x=x - 9, y=80 - 4 * level, width=18, height=3, fill="#9c937a")
        write(node, f"×{left}", (x, 76 - 4 * left), 11, FAINT if left else svg_art.ACCENT)
        node.add(
            "rect", x=x - 10, y=85, width=20, height=18, rx=4, fill=INK if left else svg_art.LINE
        )
        write(node, value, (x, 94), 12, "#fff", bold=True)


def _tiles_to_come(page: Svg, view: TikalView, foot: float) -> None:
    """A volcano that waits to be laid, and the tiles that are still to be auctioned."""
    tiles = [*([view.tile] if view.tile else []), *(view.auction.display if view.auction else ())]
    for number, tile in enumerate(reversed(tiles)):
        at = 697 - 68 * number, _TRAY + 36
        narrow = 278 + 68 * (number % 2), foot + 28 + 55 * (number // 2)
        place = group(page, at, narrow_transform=transform(narrow))
        svg_tray.loose_tile(place, tile, (0, 0), 0.54)
        if not number:
            hidden = "none" if len(tiles) > 2 else "inline"
            write(place, "to be laid", (0, 37), 12, FAINT, narrow_display=hidden)
