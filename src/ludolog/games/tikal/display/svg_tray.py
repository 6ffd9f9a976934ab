"""The tray in the SVG drawing: what the seat to act chooses from, which a phone keeps in sight."""

from collections.abc import Sequence

from ludolog.games.tikal import components
from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.display import svg_art, words
from ludolog.games.tikal.display.svg_art import FAINT, INK, LINE, XY, group, write
from ludolog.games.tikal.rules.placement import rotations_of
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import AuctionView, TikalView, TileView
from ludolog.rules import Svg

_WIDTH, _HEIGHT = 725, 110
#: By spot, the actions that are picked in the tray and then on a hex: their verbs and their words.
_BUTTONS = {
    "reserve-explorer": ("enter", "Bring in an explorer"),
    "reserve-leader": ("enter", "Bring in the leader"),
    "uncover": ("uncover", "Uncover a temple"),
    "dig": ("dig", "Dig up a treasure"),
    "camp": ("camp", "Build a camp"),
    "guard": ("guard", "Set a guard"),
}


def draw(node: Svg, view: TikalView, names: Sequence[str]) -> None:
    svg_art.box(node, _WIDTH, _HEIGHT)
    if view.phase == "place" and view.tile:
        write(node, "Pick a space", (14, 45), 13, FAINT, anchor=None)
        write(node, "and a rotation", (14, 63), 13, FAINT, anchor=None)
        for rotation in rotations_of(view.tile.name):
            at = (168 + 100 * rotation, 55)
            loose_tile(node, view.tile, at, 0.82, rotation, f"rotation-{rotation}")
    elif view.phase in ("act", "dig") and view.seat is not None:
        _actions(node, view, view.seat, names)
    elif view.auction and view.auction.display:
        _auction(node, view, view.auction, names)
    elif view.phase == "over":
        ranking = sorted(zip(view.expeditions, names, strict=True), key=lambda one: -one[0].score)
        for place, (own, name) in enumerate(ranking):
            x = _WIDTH * (place + 0.5) / len(ranking)
            write(node, f"{own.score} pt", (x, 44), 26, bold=True)
            write(node, name, (x, 76), 14, FAINT)


def loose_tile(
    parent: Svg, tile: TileView, at: XY, scale: float, rotation: int = 0, spot: str | None = None
) -> None:
    stones, tip = STONES[tile.name][rotation], f"The {words.tile_words(tile.name)}"
    if any(stones):
        tip += f", with {words.stone_words(stones)}"
    node = group(parent, at, scale, spot, tip, narrow_scale=0.5, data_hand="" if spot else None)
    svg_art.tile(node, tile.terrain, tile.value, stones)


def _backing(node: Svg, width: float, lines: int) -> None:
    """Lines of text need a ground of their own where a phone shows them apart from the tray."""
    node.add("rect", x=-5, y=-11, width=width, height=21 * lines + 1, rx=6, fill=svg_art.CARD)


def _actions(node: Svg, view: TikalView, seat: int, names: Sequence[str]) -> None:
    left = view.action_points
    points = group(node, (14, 16), tip=f"{counted(left, 'action point')} left", data_hand="")
    _backing(points, 368, 1)
    write(points, f"{counted(left, 'action point')} (AP)", (0, 0), 13, anchor=None, bold=True)
    for point in range(components.ACTION_POINTS):
        fill = INK if point < left else "none"
        points.add("circle", cx=182 + 19 * point, r=7, fill=fill, stroke=INK)
    own = view.expeditions[seat]
    for number, (spot, (verb, tip)) in enumerate(_BUTTONS.items()):
        supply = {
            "reserve-explorer": own.reserve,
            "reserve-leader": own.leader == "reserve",
            "camp": own.camps_left,
            "guard": own.guards_left,
        }.get(spot, True)
        cost = components.PRICES[verb]
        tip += f": {counted(cost, 'action point')}"
        button = group(node, (14 + 66 * number, 31), 1, spot, tip, data_hand="")
        svg_art.box(button, 59, 54, INK if supply and cost <= left else LINE)
        face = button.add("g", opacity=None if supply and cost <= left else 0.45)
        _picture(face, spot, seat, supply)
        write(face, verb, (29.5, 31), 12, bold=len(verb) < 7)
        write(face, f"{cost} AP", (29.5, 45), 12)
    if view.to_score:
        scoring = group(node, (14, 97), data_hand="")
        text = words.scoring_words(view, [words.shortened(name, 6) for name in names])
        _backing(scoring, 368, 1)
        write(scoring, text, (0, 0), 12, svg_art.ACCENT, anchor=None)
    else:
        hint = (
            "Or pick a temple, wafers, a figure and then a hex "
            f"(between camps: {components.TRANSFER_COST} AP), "
            f"or two treasures to swap ({components.SWAP_COST} AP)."
        )
        write(node, hint, (14, 97), 12, FAINT, anchor=None)


def _picture(button: Svg, spot: str, seat: int, supply: int) -> None:
    """The piece that an action takes, and how many of them are left."""
    if spot == "uncover":
        svg_art.temple(group(button, (29.5, 22), 0.48))
    elif spot == "dig":
        svg_art.wafer(group(button, (29.5, 13)))
    else:
        art = {"reserve-leader": svg_art.leader, "camp": svg_art.camp, "guard": svg_art.shield}
        art.get(spot, svg_art.token)(group(button, (14, 13), 0.8), seat)
        write(button, f"×{supply:d}", (25, 13), 12, anchor=None, bold=True)


def _auction(node: Svg, view: TikalView, auction: AuctionView, names: Sequence[str]) -> None:
    for number, tile in enumerate(auction.display):
        loose_tile(node, tile, (50 + 86 * number, 55), 0.72, spot=f"tile-{tile.name}")
    bids = group(node, (366, 20), data_hand="")
    rows = [
        row for row in (("Bidding", auction.bidders), ("Yet to play", auction.waiting)) if row[1]
    ]
    _backing(bids, 358, 1 + len(rows) + (view.phase == "bid"))
    write(bids, words.bidding_words(auction, names), (0, 0), 12, anchor=None)
    for line, (caption, seats) in enumerate(rows, start=1):
        write(bids, caption, (0, 21 * line), 12, FAINT, anchor=None)
        for number, seat in enumerate(seats):
            x = 80 + 70 * number
            svg_art.token(group(bids, (x, 21 * line), 0.7), seat)
            write(bids, words.shortened(names[seat], 7), (x + 10, 21 * line), 12, anchor=None)
    if view.phase == "bid" and view.seat is not None:
        purse = counted(view.expeditions[view.seat].score, "point")
        write(
            bids,
            f"{names[view.seat]} has {purse} to bid with",
            (0, 21 * (len(rows) + 1)),
            12,
            anchor=None,
        )
