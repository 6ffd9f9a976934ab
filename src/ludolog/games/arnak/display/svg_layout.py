"""Where everything lies, on a wide page and on a narrow one. Drawing and previews both use it.

The table is made of parts no wider than a phone, which the narrow page puts one below another.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ludolog.games.arnak import views as v

WIDTH, NARROW_WIDTH, MARGIN, GAP = 1074, 390, 8, 4
#: The left edge and the width of a part on the narrow page.
NARROW_LEFT, COLUMN = 2, 386
CARD_WIDTH, CARD_HEIGHT, CHIP_HEIGHT = 124, 118, 25

XY = tuple[float, float]


class Box(NamedTuple):
    """A place on the wide page."""

    x: float
    y: float
    width: float
    height: float
    #: How far from there it lies on the narrow page, or None if that leaves it out.
    shift: XY | None = None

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

    def narrow_at(self, x: float, y: float) -> "Box":
        return self._replace(shift=(x - self.x, y - self.y))

    def part(self, across: float, down: float, width: float, height: float) -> "Box":
        """A box inside this one, which moves with it."""
        return Box(self.x + across, self.y + down, width, height, self.shift)

    def inset(self, by: float) -> "Box":
        return self.part(by, by, self.width - 2 * by, self.height - 2 * by)

    def columns(self, count: int, gap: float = GAP) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / count
        return [self.part(n * (width + gap), 0, width, self.height) for n in range(count)]

    def rows(self, count: int, gap: float = GAP) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / count
        return [self.part(0, n * (height + gap), self.width, height) for n in range(count)]


BANNER = Box(MARGIN, 5, WIDTH - 2 * MARGIN, 36)
CARD_ROW = Box(MARGIN, 46, 780, CARD_HEIGHT)
ISLAND = Box(MARGIN, 184, COLUMN, 412).narrow_at(NARROW_LEFT, 302)
SUPPLY = Box(MARGIN, 600, COLUMN, 64).narrow_at(NARROW_LEFT, 718)
TRACK = Box(402, 184, COLUMN, 480).narrow_at(NARROW_LEFT, 788)
PANELS = Box(796, 46, 270, 618)
#: Where the card row, the line below it and the panels begin on the narrow page.
NARROW_CARDS, NARROW_DECKS, NARROW_PANELS = 26, 277, 1274
_STAFF_WIDTH = 16
_PRIZES_WIDTH = 90


def card_place(number: int, top: float) -> XY:
    """On the narrow page, cards lie three abreast."""
    row, column = divmod(number, 3)
    return NARROW_LEFT + column * (CARD_WIDTH + 7), top + row * (CARD_HEIGHT + GAP)


def card_row(view: v.ArnakView) -> Iterator[tuple[v.CardView | None, Box]]:
    for number, card in enumerate(view.artifacts.row + view.items.row):
        across = number * (CARD_WIDTH + GAP) + _STAFF_WIDTH * (number >= len(view.artifacts.row))
        box = CARD_ROW.part(across, 0, CARD_WIDTH, CARD_HEIGHT)
        yield card, box.narrow_at(*card_place(number, NARROW_CARDS))


def staff(view: v.ArnakView) -> Box:
    """A line down the right of the last artifact."""
    last = len(view.artifacts.row) - 1
    x, y = card_place(last, NARROW_CARDS)
    across = (last + 1) * (CARD_WIDTH + GAP) + (_STAFF_WIDTH - GAP) / 2
    return CARD_ROW.part(across, 0, 0, CARD_HEIGHT).narrow_at(min(x + CARD_WIDTH + 3.5, 388), y)


def sites(view: v.ArnakView) -> Iterator[tuple[v.SiteView, Box]]:
    for row, strip in enumerate(reversed(ISLAND.inset(3).rows(4, gap=3))):
        found = [site for site in view.sites if site.row == row]
        yield from zip(found, strip.columns(len(found), gap=3), strict=True)


def spaces(site: v.SiteView, box: Box) -> Iterator[tuple[v.SpaceView, Box]]:
    """A site's reward is at its top, its spaces are in the middle, and its guardian is below."""
    across = 2.0
    for space in site.spaces:
        width = 44 if site.level else 15 + 13 * sum(space.travel.values())
        yield space, box.part(across, 30, width, 27)
        across += width + 1


def guardian(box: Box) -> Box:
    return box.part(2, 59, box.width - 4, box.height - 61)


def supply(view: v.ArnakView) -> Iterator[tuple[v.AssistantStackView, Box]]:
    stacks = [*view.supply, *([view.rescue] if view.rescue else [])]
    return zip(stacks, SUPPLY.columns(len(stacks)), strict=True)


def temple_stacks(view: v.ArnakView) -> Iterator[tuple[v.TempleStackView, Box]]:
    """A pyramid: three low stacks, two in the middle, one on top."""
    places = ((4, 2, 124), (131, 2, 124), (258, 2, 124), (55, 1, 136), (195, 1, 136), (107, 0, 172))
    for stack, (across, level, width) in zip(view.lost_temple.stacks, places, strict=True):
        yield stack, TRACK.part(across, 4 + level * 28, width, 26)


def track_row(row: int) -> Box:
    """Row 0, the start, is a strip at the bottom. Row 8 is the Lost Temple."""
    height = {0: 24, 8: 43}.get(row, 39)
    down = TRACK.height - 4 - height - (30 + 45 * (row - 1) if row else 0)
    return TRACK.part(4, down, TRACK.width - 8, height)


def prizes(row: int) -> list[Box]:
    """What a row gives the magnifier, and what it gives the notebook."""
    strip = track_row(row)
    return strip.part(strip.width - _PRIZES_WIDTH, 0, _PRIZES_WIDTH, strip.height).columns(2, gap=2)


def track_spaces(view: v.ArnakView) -> dict[str, Box]:
    width = TRACK.width - 8 - _PRIZES_WIDTH - 2
    boxes = {"0": track_row(0)._replace(width=width)}
    for row in view.research:
        strip = track_row(row.row)._replace(width=width) if row.notebook else track_row(row.row)
        boxes |= zip(
            [space.id for space in row.spaces], strip.columns(len(row.spaces)), strict=True
        )
    return boxes


def bonuses(space: v.ResearchSpaceView, box: Box) -> Iterator[tuple[v.RewardTileView, Box]]:
    for number, tile in enumerate(space.bonuses):
        yield tile, box.part(box.width - 26 * (len(space.bonuses) - number), 1, 25, 25)


def tokens(count: int, box: Box) -> list[Box]:
    step = min(19, (box.width - 46) / max(count - 1, 1))
    return [box.part(2 + step * number, box.height - 21, 20, 20) for number in range(count)]


@lru_cache(1024)
def text_width(text: str) -> float:
    """About how wide a line is at size 1, in the widest of the usual system fonts."""
    return sum(0.35 if one in " ',.:;Ifijlrt" else 0.97 if one in "MWmw" else 0.63 for one in text)


class Chip(NamedTuple):
    """A small labelled thing in a seat's panel, or on offer above the hand."""

    spot: str | None
    label: str
    symbols: tuple[str, ...] = ()
    tip: str = ""
    tone: str = "plain"
    #: The viewer needs it for a decision, so a phone keeps it in sight.
    at_hand: bool = False

    @property
    def width(self) -> float:
        if self.tone == "stock":
            return 48
        return 8 + 3 * bool(self.label) + 12 * text_width(self.label) + 17 * len(self.symbols)


def flow(chips: Sequence[Chip], left: float, top: float, width: float) -> list[XY]:
    """The corners of chips that are set like words in a paragraph."""
    corners, x, y = [], left, top
    for chip in chips:
        if x > left and x + chip.width > left + width:
            x, y = left, y + CHIP_HEIGHT + 2
        corners.append((x, y))
        x += chip.width + 3
    return corners
