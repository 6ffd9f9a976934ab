"""What a move would do, drawn over the table."""

from collections.abc import Sequence
from math import atan2, degrees, dist

from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.display import svg, svg_art
from ludolog.games.tikal.display.outcomes import new_paths
from ludolog.games.tikal.display.svg_art import ACCENT, XY, group
from ludolog.games.tikal.grid import SIDES
from ludolog.games.tikal.moves import (
    Camp,
    Dig,
    Enter,
    Guard,
    Lay,
    Swap,
    Transfer,
    Uncover,
    Walk,
)
from ludolog.games.tikal.views import TikalView, TileView
from ludolog.rules import Cell, Move, Svg


def preview(view: TikalView, move: Move) -> Svg | None:
    layer, seat = Svg(pointer_events="none"), view.seat
    hexes = {place.at: place for place in view.hexes}
    if seat is None:
        return None
    match move:
        case Lay() if view.tile:
            _laid(layer, view, view.tile, move)
        case Walk(figure, source, target) | Transfer(figure, source, target):
            start, _ = svg.figure_places(hexes[source])[seat, figure]
            _arrow(layer, start, svg_art.centre(target), dashed=isinstance(move, Transfer))
            _ring(layer, target, hexes[target].crossings)
        case Enter(_, at):
            _badge(_ring(layer, at, hexes[at].crossings), "+★" if move.figure == "leader" else "+1")
        case Uncover(at):
            _badge(
                _ring(layer, at, hexes[at].crossings), f"{hexes[at].value} → {hexes[at].value + 1}"
            )
        case Dig(at):
            _badge(
                _ring(layer, at, hexes[at].crossings),
                f"{hexes[at].wafers} → {hexes[at].wafers - 1}",
            )
        case Camp(at):
            svg_art.camp(group(_ring(layer, at, hexes[at].crossings), svg.CAMP_AT, 1.5), seat)
        case Guard(at):
            svg_art.shield(group(_ring(layer, at, hexes[at].crossings), svg.GUARD_AT, 1.1), seat)
        case Swap(opponent, give, take):
            _arrow(layer, svg.treasure_at(seat, give), svg.treasure_at(opponent, give))
            _arrow(layer, svg.treasure_at(opponent, take), svg.treasure_at(seat, take))
        case _:
            return None
    return layer


def _laid(layer: Svg, view: TikalView, tile: TileView, move: Lay) -> None:
    """The tile in its place, with the cost of each path that it would make."""
    stones = STONES[tile.name][move.rotation]
    costs = {side: cost for side, (_, cost) in new_paths(view, tile, move).items()}
    loose = [0 if side in costs else count for side, count in enumerate(stones)]
    svg_art.tile(group(layer, svg_art.centre(move.at)), tile.terrain, tile.value, loose)
    _ring(layer, move.at, [costs.get(side, 0) for side in SIDES])


def _ring(layer: Svg, cell: Cell, crossings: Sequence[int]) -> Svg:
    """Outline a hex. Its paths are drawn over the line, so that their costs can still be read."""
    node = group(layer, svg_art.centre(cell))
    svg_art.hexagon(node, "none", ACCENT, 4)
    for side, cost in enumerate(crossings):
        if cost:
            svg_art.crossing(node, side, cost)
    return node


def _badge(node: Svg, text: str) -> None:
    node.add("rect", x=-29, y=-25, width=58, height=25, rx=12, fill=ACCENT, stroke="#fff")
    svg_art.write(node, text, (0, -12.5), 15, "#fff", bold=True)


def _arrow(layer: Svg, start: XY, end: XY, *, dashed: bool = False) -> None:
    angle, length = degrees(atan2(end[1] - start[1], end[0] - start[0])), dist(start, end)
    node = group(layer, start).add("g", transform=f"rotate({angle:.1f})")
    shaft = f"M12 0H{length - 14:.1f}"
    node.add("path", d=shaft, stroke="#fff", stroke_width=8)
    node.add(
        "path", d=shaft, stroke=ACCENT, stroke_width=5, stroke_dasharray="8 5" if dashed else None
    )
    node.add("path", d=f"M{length:.1f} 0l-17 10v-20z", fill=ACCENT, stroke="#fff")
