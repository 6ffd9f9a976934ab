"""The table as SVG: the map on the left, the expeditions on the right, and a tray below."""

from collections import Counter
from collections.abc import Sequence

from ludolog.games.tikal import components
from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.display import svg_art, words
from ludolog.games.tikal.display.spots import cell_spot
from ludolog.games.tikal.display.svg_art import FAINT, INK, SEAT_COLOURS, XY, group, write
from ludolog.games.tikal.grid import CELLS, SIDES, written
from ludolog.games.tikal.moves import Figure
from ludolog.games.tikal.rules.placement import rotations_of
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import AuctionView, HexView, TikalView, TileView
from ludolog.rules import Svg

_WIDTH, _HEIGHT = 1000, 750
_PANEL, _PANEL_WIDTH, _CARD_STEP = 752, 236, 140
_TRAY, _TRAY_WIDTH, _TRAY_HEIGHT = 630, 725, 110
#: Where a camp or a guard stands on its hex.
CAMP_AT, GUARD_AT = (0, -15), (22, -25)
#: The actions that are picked in the tray, and then on a hex.
_BUTTONS = {
    "uncover": "Uncover a temple",
    "dig": "Dig up a treasure",
    "camp": "Build a camp",
    "guard": "Set a guard",
}


def treasure_at(seat: int, kind: int) -> XY:
    return _PANEL + 20 + 28 * kind, 66 + _CARD_STEP * seat + 113


def draw(view: TikalView, names: Sequence[str]) -> Svg:
    in_full = words.headline(view, names)
    names = [words.shortened(name, 14) for name in names]
    headline = words.headline(view, names)
    page = Svg.page(_WIDTH, _HEIGHT, f"Tikal: {headline}")
    page.add("rect", width=_WIDTH, height=_HEIGHT, rx=10, fill=svg_art.PAPER)
    if view.seat is not None:
        svg_art.token(group(page, (28, 24), 1.15), view.seat, view.seat)
    question = page.add("g", data_question="")
    question.add("title", in_full)
    write(question, headline, (14 if view.seat is None else 48, 24), 19, anchor=None, bold=True)
    write(page, words.progress(view), (14, 49), 13, FAINT, anchor=None)
    write(page, f"TIKAL · {view.mode} game", (_WIDTH - 14, 49), 13, FAINT, anchor="end", bold=True)
    _map(page, view, names)
    for seat, name in enumerate(names):
        _expedition(page, view, seat, name)
    levels = ", ".join(f"{left} of value {value}" for value, left in view.stock.items())
    _stock(group(page, (_PANEL, _TRAY), tip=f"Temple levels left: {levels}"), view)
    _tray(group(page, (14, _TRAY)), view, names)
    return page


def draw_tile(name: str) -> Svg:
    page, tile = Svg.page(120, 106, f"The {words.tile_words(name)}"), components.TILES[name]
    svg_art.tile(group(page, (60, 53)), tile.terrain, tile.value, STONES[name][0])
    return page


def draw_treasure(kind: int) -> Svg:
    page = Svg.page(72, 72, f"Treasure {kind}")
    svg_art.treasure(group(page, (36, 36), 3), kind, 1)
    return page


def _map(page: Svg, view: TikalView, names: Sequence[str]) -> None:
    explored = {place.at for place in view.hexes}
    open_spaces = {space.at for space in view.open_spaces}
    for cell in CELLS:
        if cell not in explored:
            tip = f"Unexplored space at {written(cell)}"
            node = group(page, svg_art.centre(cell), spot=cell_spot("hex", cell), tip=tip)
            if cell in open_spaces:
                svg_art.hexagon(node, svg_art.CARD, "#8b8468", dash="5 4")
            else:
                svg_art.hexagon(node, "#e6e5cd", svg_art.PAPER, 2)
            write(node, written(cell), (0, 0), 13, FAINT if cell in open_spaces else "#96937b")
    for place in view.hexes:
        _hex(page, place, names)
    paths = page.add("g", pointer_events="none", data_front="")
    for place in view.hexes:
        node = group(paths, svg_art.centre(place.at))
        for side in SIDES[:3]:
            if place.crossings[side]:
                svg_art.crossing(node, side, place.crossings[side])
    for place in view.hexes:
        _figures(page, place, view.seat, names)


def _hex(page: Svg, place: HexView, names: Sequence[str]) -> None:
    notes = [f"{words.hex_words(place).capitalize()} at {written(place.at)}"]
    for phrase, seat in (("camp of", place.camp), ("guarded by", place.guard)):
        if seat is not None:
            notes.append(f"{phrase} {names[seat]}")
    if place.holder is not None and place.guard is None:
        notes.append(f"{names[place.holder]} has the majority")
    notes += [
        f"{name} has {figures}"
        for seat, name in enumerate(names)
        if (figures := words.figure_words(place.explorers[seat], seat in place.leaders))
    ]
    node = group(
        page, svg_art.centre(place.at), spot=cell_spot("hex", place.at), tip="; ".join(notes)
    )
    # A path is drawn in place of the stones that make it.
    loose = [0 if cost else n for n, cost in zip(place.stones, place.crossings, strict=True)]
    plate = INK if place.holder is None else SEAT_COLOURS[place.holder]
    svg_art.tile(node, place.terrain, place.value or place.wafers, loose, plate)
    write(node, written(place.at), (-41, 1), 10, "#e8ddd6" if place.terrain == "volcano" else INK)
    if place.camp is not None:
        svg_art.camp(group(node, CAMP_AT, 1.5), place.camp)
    if place.guard is not None:
        svg_art.shield(group(node, GUARD_AT, 1.1), place.guard)


def figure_places(place: HexView) -> dict[tuple[int, Figure], tuple[XY, float]]:
    """Where each seat's explorers and leader stand on the page, and how large they are."""
    present: list[tuple[int, Figure]] = []
    for seat, count in enumerate(place.explorers):
        if count:
            present.append((seat, "explorer"))
        if seat in place.leaders:
            present.append((seat, "leader"))
    half = (len(present) + 1) // 2
    rows = {18: present} if len(present) <= 3 else {11: present[:half], 29: present[half:]}
    scale = 1.1 if len(present) <= 2 else 1 if len(present) == 3 else 0.8
    x, y = svg_art.centre(place.at)
    return {
        figure: ((x + 22 * scale * (number - (len(row) - 1) / 2), y + south), scale)
        for south, row in rows.items()
        for number, figure in enumerate(row)
    }


def _figures(page: Svg, place: HexView, active: int | None, names: Sequence[str]) -> None:
    for (seat, figure), (at, scale) in figure_places(place).items():
        # A click on a rival's figure is a click on its hex.
        spot = cell_spot(figure if seat == active else "hex", place.at)
        what = "leader" if figure == "leader" else counted(place.explorers[seat], "explorer")
        node = group(page, at, scale, spot, f"{names[seat]}'s {what} at {written(place.at)}")
        if figure == "leader":
            svg_art.leader(node, seat)
        else:
            svg_art.token(node, seat, place.explorers[seat])


def _expedition(page: Svg, view: TikalView, seat: int, name: str) -> None:
    own, active = view.expeditions[seat], seat == view.seat
    acts = active and view.phase == "act"
    card = group(page, (_PANEL, 66 + _CARD_STEP * seat), tip=f"{name}: {words.holdings(own)}")
    svg_art.box(
        card, _PANEL_WIDTH, 132, *((SEAT_COLOURS[seat], 3) if active else (svg_art.LINE, 1))
    )
    svg_art.token(group(card, (21, 21)), seat, seat)
    write(card, name, (39, 21), 15, anchor=None, bold=True)
    write(card, own.score, (_PANEL_WIDTH - 12, 21), 22, anchor="end", bold=True)
    total = own.temple_points + own.treasure_points
    now = f"Would score {total}: temples {own.temple_points}, sets {own.treasure_points}"
    write(card, now, (11, 45), 11, FAINT, anchor=None)
    if own.reserve:
        spot = "reserve-explorer" if active else None
        tip = f"{counted(own.reserve, 'explorer')} in reserve"
        svg_art.token(group(card, (25, 72), 1.35, spot, tip, in_hand=acts), seat, own.reserve)
    if own.leader == "reserve":
        spot = "reserve-leader" if active else None
        svg_art.leader(group(card, (60, 72), 1.35, spot, "Leader in reserve", in_hand=acts), seat)
    for number in range(own.camps_left):
        svg_art.camp(group(card, (104 + 29 * number, 73), tip="Camp to build"), seat)
    for number in range(own.guards_left):
        svg_art.shield(group(card, (188 + 24 * number, 72), tip="Guard to set"), seat)
    held = Counter(own.treasures)
    for kind in components.TREASURE_KINDS:
        at = treasure_at(seat, kind)
        if held[kind]:
            tip = f"{name} holds {held[kind]} of treasure {kind}"
            svg_art.treasure(group(page, at, 1, f"treasure-{seat}-{kind}", tip), kind, held[kind])
        else:
            page.add("circle", cx=at[0], cy=at[1], r=10, fill=svg_art.PAPER)


def _stock(node: Svg, view: TikalView) -> None:
    svg_art.box(node, _PANEL_WIDTH, _TRAY_HEIGHT)
    write(node, "Temple levels left", (11, 16), 12, FAINT, anchor=None)
    for value, left in view.stock.items():
        x = 20 + 24.5 * (value - min(view.stock))
        for level in range(left):
            node.add("rect", x=x - 9, y=80 - 4 * level, width=18, height=3, fill="#9c937a")
        write(node, left, (x, 76 - 4 * left), 10, FAINT if left else svg_art.ACCENT)
        node.add(
            "rect", x=x - 10, y=85, width=20, height=18, rx=4, fill=INK if left else svg_art.LINE
        )
        write(node, value, (x, 94), 12, "#fff", bold=True)


def _tray(node: Svg, view: TikalView, names: Sequence[str]) -> None:
    svg_art.box(node, _TRAY_WIDTH, _TRAY_HEIGHT)
    if view.phase == "place" and view.tile:
        write(node, "Pick a space", (14, 45), 13, FAINT, anchor=None)
        write(node, "and a rotation", (14, 63), 13, FAINT, anchor=None)
        for rotation in rotations_of(view.tile.name):
            at = (168 + 100 * rotation, 47)
            _loose_tile(node, view.tile, at, 0.78, rotation, f"rotation-{rotation}")
            write(node, f"r{rotation}", (at[0], 98), 13, bold=True)
    elif view.phase in ("act", "dig"):
        _actions(node, view, names)
    elif view.auction and view.auction.display:
        _auction(node, view.auction, names)
    elif view.phase == "over":
        ranking = sorted(zip(view.expeditions, names, strict=True), key=lambda one: -one[0].score)
        for place, (own, name) in enumerate(ranking):
            x = _TRAY_WIDTH * (place + 0.5) / len(ranking)
            write(node, own.score, (x, 44), 30, bold=True)
            write(node, name, (x, 76), 14, FAINT)


def _loose_tile(
    parent: Svg, tile: TileView, at: XY, scale: float, rotation: int = 0, spot: str | None = None
) -> None:
    stones, tip = STONES[tile.name][rotation], f"The {words.tile_words(tile.name)}"
    if any(stones):
        tip += f", with {words.stone_words(stones)}"
    node = group(parent, at, scale, spot, tip, in_hand=spot is not None)
    svg_art.tile(node, tile.terrain, tile.value, stones)


def _actions(node: Svg, view: TikalView, names: Sequence[str]) -> None:
    write(node, "Action points", (14, 20), 12, FAINT, anchor=None)
    for point in range(components.ACTION_POINTS):
        fill = INK if point < view.action_points else "none"
        node.add("circle", cx=112 + 19 * point, cy=20, r=7, fill=fill, stroke=INK)
    for number, action in enumerate(_BUTTONS):
        cost = components.PRICES[action]
        affordable = cost <= view.action_points
        tip = f"{_BUTTONS[action]}: {counted(cost, 'action point')}"
        button = group(node, (14 + 104 * number, 38), 1, action, tip, in_hand=affordable)
        svg_art.box(button, 96, 32, INK if affordable else svg_art.LINE)
        write(button, f"{action} · {cost}", (48, 16), 13, INK if affordable else FAINT, bold=True)
    if view.to_score:
        write(node, words.scoring_words(view, names), (14, 91), 12, svg_art.ACCENT, anchor=None)
    else:
        hint = (
            f"Pick a figure, then a hex (enter {components.ENTER_COST}, transfer "
            f"{components.TRANSFER_COST}), or two treasures (swap {components.SWAP_COST})."
        )
        write(node, hint, (14, 91), 12, FAINT, anchor=None)
    beside = [*([view.tile] if view.tile else []), *(view.auction.display if view.auction else ())]
    for number, tile in enumerate(reversed(beside)):
        x = _TRAY_WIDTH - 42 - 68 * number
        _loose_tile(node, tile, (x, 36), 0.54)
        write(node, tile.name, (x, 73), 11, FAINT)


def _auction(node: Svg, auction: AuctionView, names: Sequence[str]) -> None:
    for number, tile in enumerate(auction.display):
        x = 54 + 90 * number
        _loose_tile(node, tile, (x, 47), 0.74, spot=f"tile-{tile.name}")
        write(node, tile.name, (x, 98), 13, bold=True)
    write(node, words.bidding_words(auction, names), (376, 24), 12, anchor=None)
    for y, caption, seats in (
        (55, "Still bidding", auction.bidders),
        (85, "Yet to play", auction.waiting),
    ):
        if seats:
            write(node, caption, (376, y), 12, FAINT, anchor=None)
        for number, seat in enumerate(seats):
            svg_art.token(group(node, (474 + 28 * number, y), tip=names[seat]), seat, seat)
