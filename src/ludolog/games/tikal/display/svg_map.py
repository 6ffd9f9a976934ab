"""The map in the SVG drawing: hexes, paths and figures."""

from collections.abc import Sequence

from ludolog.games.tikal.display import svg_art, words
from ludolog.games.tikal.display.spots import cell_spot
from ludolog.games.tikal.display.svg_art import FAINT, INK, XY, group, write
from ludolog.games.tikal.grid import CELLS, SIDES, written
from ludolog.games.tikal.moves import Figure
from ludolog.games.tikal.rules.refusals import counted
from ludolog.games.tikal.views import HexView, TikalView
from ludolog.rules import Svg

#: Where a camp, a guard and the leaders stand. The top is filled last: a walk's cost shows there.
CAMP_AT, GUARD_AT = (0, -15), (39, -2)
_LEADERS_AT = ((-39, -2), GUARD_AT, (-23, -35), (23, -35), (0, -38))
#: On a phone, a finger picks a figure anywhere in its half of the hex.
_HALVES = {"leader": "M-57 0L-28-49H28L57 0z", "explorer": "M-57 0L-28 49H28L57 0z"}


def layer(parent: Svg) -> Svg:
    """A group in the map's coordinates. On a phone, the map fills the page's width."""
    return parent.add("g", narrow_transform="translate(-6.5 -9) scale(.535)")


def draw(page: Svg, view: TikalView, names: Sequence[str]) -> None:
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
            ink = FAINT if cell in open_spaces else "#96937b"
            write(node, written(cell), (0, 0), 13, ink, narrow_font_size=20)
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
    spot, tip = cell_spot("hex", place.at), "; ".join(notes)
    node = group(page, svg_art.centre(place.at), spot=spot, tip=tip, data_watch="")
    # A path is drawn in place of the stones that make it.
    loose = [0 if cost else n for n, cost in zip(place.stones, place.crossings, strict=True)]
    number = place.value or place.wafers
    site = cell_spot("site", place.at) if number else None
    svg_art.tile(node, place.terrain, number, loose, place.holder, spot=site, tip=tip)
    ink = "#e8ddd6" if place.terrain == "volcano" else INK
    corner = (-22, -33) if place.leaders else (-41, 2)
    write(node, written(place.at), corner, 10, ink, narrow_display="none")
    if place.camp is not None:
        svg_art.camp(group(node, CAMP_AT, 1.5), place.camp)
    if place.guard is not None:
        svg_art.shield(group(node, GUARD_AT, 1.1, narrow_scale=1.35), place.guard)


def figure_places(place: HexView) -> dict[tuple[int, Figure], tuple[XY, float]]:
    """Where each seat's explorers and leader stand on the map, and their scale on a phone."""
    x, y = svg_art.centre(place.at)
    seats = [seat for seat, count in enumerate(place.explorers) if count]
    scale = {3: 1.25, 4: 1.05}.get(len(seats), 1.6)
    places: dict[tuple[int, Figure], tuple[XY, float]] = {
        (seat, "explorer"): ((x + 20 * scale * (number - (len(seats) - 1) / 2), y + 20), scale)
        for number, seat in enumerate(seats)
    }
    free = [at for at in _LEADERS_AT if at != GUARD_AT or place.guard is None]
    for seat, (east, south) in zip(place.leaders, free, strict=False):
        places[seat, "leader"] = (x + east, y + south), 1.35
    return places


def _figures(page: Svg, place: HexView, active: int | None, names: Sequence[str]) -> None:
    for (seat, figure), (at, scale) in figure_places(place).items():
        node = page.add("g", spot=cell_spot(figure, place.at) if seat == active else None)
        what = "leader" if figure == "leader" else counted(place.explorers[seat], "explorer")
        node.add("title", f"{names[seat]}'s {what} at {written(place.at)}")
        if seat == active:
            half = group(node, svg_art.centre(place.at), display="none", narrow_display="inline")
            half.add("path", d=_HALVES[figure], fill="transparent")
        piece = group(node, at, min(scale, 1.15), narrow_scale=scale)
        if figure == "leader":
            svg_art.leader(piece, seat)
        else:
            svg_art.token(piece, seat, place.explorers[seat])
