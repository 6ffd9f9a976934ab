"""Where everything lies on the page. The drawing and the previews both take it from here."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from ludolog.games.arnak import views as v

WIDTH, MARGIN, GAP = 1280, 10, 6
CARD_HEIGHT = 136
_HAND_COLUMNS = 9


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def cx(self) -> float:
        return self.x + self.width / 2

    @property
    def cy(self) -> float:
        return self.y + self.height / 2

    def inset(self, by: float) -> "Box":
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def columns(self, count: int, gap: float = GAP) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [Box(self.x + n * (width + gap), self.y, width, self.height) for n in range(count)]

    def rows(self, count: int, gap: float = GAP) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / count
        return [Box(self.x, self.y + n * (height + gap), self.width, height) for n in range(count)]


BANNER = Box(MARGIN, 6, WIDTH - 2 * MARGIN, 40)
CARD_ROW = Box(MARGIN, 52, 860, CARD_HEIGHT)
ISLAND = Box(MARGIN, 212, 860, 350)
SUPPLY = Box(MARGIN, 568, 860, 50)
TRACK = Box(878, 52, 392, 566)
STAFF_WIDTH = 20
_PANELS_TOP = 624
_PANEL_HEAD, _LINE = 86, 21


def card_row(view: v.ArnakView) -> list[tuple[v.CardView | None, Box]]:
    slots = CARD_ROW._replace(width=CARD_ROW.width - STAFF_WIDTH).columns(6)
    cards, artifacts = view.artifacts.row + view.items.row, len(view.artifacts.row)
    boxes = [box._replace(x=box.x + STAFF_WIDTH * (n >= artifacts)) for n, box in enumerate(slots)]
    return list(zip(cards, boxes, strict=True))


def sites(view: v.ArnakView) -> Iterator[tuple[v.SiteView, Box]]:
    for row, strip in enumerate(reversed(ISLAND.inset(GAP).rows(4))):
        found = [site for site in view.sites if site.row == row]
        yield from zip(found, strip.columns(len(found)), strict=True)


def spaces(site: v.SiteView, box: Box) -> Iterator[tuple[v.SpaceView, Box]]:
    for number, space in enumerate(site.spaces):
        yield space, Box(box.x + 5 + 46 * number, box.bottom - 37, 43, 32)


def guardian(site: v.SiteView, box: Box) -> Box:
    width = 78 if site.level else 62
    return Box(box.right - width - 4, box.y + 4, width, box.height - 8)


def supply(view: v.ArnakView) -> Iterator[tuple[v.AssistantStackView, Box]]:
    stacks = [*view.supply, *([view.rescue] if view.rescue else [])]
    return zip(stacks, SUPPLY.columns(len(stacks)), strict=True)


def temple_stacks(view: v.ArnakView) -> Iterator[tuple[v.TempleStackView, Box]]:
    """A pyramid: three low stacks, two in the middle, one on top."""
    places = ((0, 2), (1, 2), (2, 2), (0.5, 1), (1.5, 1), (0.85, 0))
    for stack, (column, level) in zip(view.lost_temple.stacks, places, strict=True):
        x, y = TRACK.x + 8 + column * 126, TRACK.y + 6 + level * 29
        yield stack, Box(x, y, 124 if level else 162, 27)


def track_row(row: int) -> Box:
    """Row 0, the start, is a narrow strip at the bottom."""
    if not row:
        return Box(TRACK.x + 4, TRACK.bottom - 30, TRACK.width - 8, 26)
    return Box(TRACK.x + 4, TRACK.bottom - 30 - 55 * row, TRACK.width - 8, 46)


def track_spaces(view: v.ArnakView) -> dict[str, Box]:
    boxes = {"0": track_row(0)._replace(width=290)}
    for row in view.research:
        strip = track_row(row.row)._replace(width=290 if row.notebook else TRACK.width - 8)
        boxes |= zip(
            [space.id for space in row.spaces], strip.columns(len(row.spaces)), strict=True
        )
    return boxes


def bonuses(space: v.ResearchSpaceView, box: Box) -> Iterator[tuple[v.RewardTileView, Box]]:
    for number, tile in enumerate(space.bonuses):
        yield tile, Box(box.right - 24 * (len(space.bonuses) - number), box.y + 2, 22, 22)


def tokens(count: int, box: Box) -> list[Box]:
    step = min(21, (box.width - 24) / max(count - 1, 1))
    return [Box(box.x + 2 + step * number, box.bottom - 23, 21, 21) for number in range(count)]


def flow(widths: Sequence[float], area: Box, height: float) -> list[Box]:
    """Boxes set like words in a paragraph. They run on below the area if they must."""
    boxes, x, y = [], area.x, area.y
    for width in widths:
        if x > area.x and x + width > area.right:
            x, y = area.x, y + height + 3
        boxes.append(Box(x, y, width, height))
        x += width + 3
    return boxes


class Chip(NamedTuple):
    """A small labelled thing in a seat's panel, or on offer in the tray."""

    spot: str | None
    label: str
    symbols: tuple[str, ...] = ()
    tip: str = ""
    tone: str = "plain"
    #: It is one of the choices that lie nowhere else on the table.
    offered: bool = False

    @property
    def width(self) -> float:
        return 14 + 6.2 * len(self.label) + 16 * len(self.symbols)


def panels(view: v.ArnakView) -> list[Box]:
    """One for each seat, then the rival's. Their height is settled by what they hold."""
    return Box(MARGIN, _PANELS_TOP, WIDTH - 2 * MARGIN, 0).columns(max(2, len(view.players)))


def chips(pieces: Sequence[Chip], panel: Box) -> list[Box]:
    area = Box(panel.x + 6, panel.y + _PANEL_HEAD, panel.width - 12, 0)
    return flow([chip.width for chip in pieces], area, _LINE)


def hand(count: int, top: float) -> list[Box]:
    strips = [
        Box(MARGIN, top + row * (CARD_HEIGHT + GAP), WIDTH - 2 * MARGIN, CARD_HEIGHT)
        for row in range(ceil(count / _HAND_COLUMNS))
    ]
    return [box for strip in strips for box in strip.columns(_HAND_COLUMNS)][:count]
