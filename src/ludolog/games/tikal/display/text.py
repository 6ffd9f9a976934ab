"""The table for a terminal."""

from collections.abc import Sequence

from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.display import words
from ludolog.games.tikal.grid import CELLS, NEIGHBOURS, SIDES, SPACE_AT, written
from ludolog.games.tikal.rules.placement import rotations_of
from ludolog.games.tikal.views import HexView, TikalView, TileView
from ludolog.rules import Cell, Sheet, Span, seat_style

_OUTLINE = (
    r"   ________",
    r"  /        \ ",
    r" /          \ ",
    r"/            \ ",
    r"\            /",
    r" \          /",
    r"  \________/",
)
_WIDTH, _COLUMN_STEP, _ROW_STEP = 14, 11, 6
#: Where each side's number goes, on a hex of the map and on a small tile.
_SIDE_MARKS = ((6, 0), (12, 2), (12, 5), (6, 6), (1, 5), (1, 2))
_SMALL_OUTLINE = (r" ___", r"/   \ ", r"\___/")
_SMALL_SIDE_MARKS = ((2, 0), (4, 1), (4, 2), (2, 2), (0, 2), (0, 1))
_NAME_WIDTH = 14
_STYLES = {
    "base": "bold",
    "jungle": "green",
    "temple": "bold",
    "treasure": "yellow",
    "volcano": "bold red",
}
_LEGEND = (
    "0:2L is seat 0's 2 explorers and leader; > marks who would score a temple.",
    "A number on a side is its crossing cost or, beside an empty space, its stones.",
)


def draw(view: TikalView, names: Sequence[str]) -> Sheet:
    names = [words.shortened(name, _NAME_WIDTH) for name in names]
    sheet = Sheet()
    sheet.line((f"Tikal, {view.mode} game", "bold"), f": {words.progress(view)}")
    _map(sheet, view)
    for line in _LEGEND:
        sheet.line((line, "dim"))
    sheet.line()
    _expeditions(sheet, view, names)
    stock = [(f"  {value}×{left}", "" if left else "red") for value, left in view.stock.items()]
    sheet.line("Temple levels left:", *stock)
    sheet.line()
    if view.auction and view.auction.display:
        display = view.auction.display
        sheet.line("On display: ", ", ".join(_short(tile) for tile in display))
        _small_tiles(sheet, [(tile.name, tile.stones) for tile in display])
        if view.auction.waiting:
            sheet.line(f"Yet to play this round: {words.listed(view.auction.waiting, names)}")
        if view.auction.bidders:
            sheet.line(f"Still bidding: {words.listed(view.auction.bidders, names)}")
            sheet.line(words.bidding_words(view.auction, names))
    if view.to_score:
        sheet.line((words.scoring_words(view, names), "red"))
    if view.tile and view.tile_holder is not None:
        if view.to_score:
            sheet.line(
                f"{names[view.tile_holder]} then lays the {words.tile_words(view.tile.name)}"
            )
        else:
            turned = STONES[view.tile.name]
            _small_tiles(sheet, [(f"r{r}", turned[r]) for r in rotations_of(view.tile.name)])
    sheet.begin_question()
    sheet.line(
        (words.headline(view, names), "bold" if view.seat is None else seat_style(view.seat))
    )
    return sheet


def _short(tile: TileView) -> str:
    """Four of these fit on a line."""
    return f"{tile.name} ({tile.terrain}{f' {tile.value}' if tile.value else ''})"


def _map(sheet: Sheet, view: TikalView) -> None:
    """The explored hexes, and the empty spaces beside them."""
    hexes = {place.at: place for place in view.hexes}
    beside = {CELLS[other] for at in hexes for other in NEIGHBOURS[SPACE_AT[at]]} - set(hexes)
    depths = {at: _ROW_STEP * at[1] + _ROW_STEP // 2 * (at[0] % 2) for at in (*beside, *hexes)}
    top = sheet.height - min(depths.values())
    corners = {at: (_COLUMN_STEP * at[0], top + depth) for at, depth in depths.items()}
    rotations = {space.at: space.rotations for space in view.open_spaces}
    for at in beside:
        _outline(sheet, corners[at], _OUTLINE, "dim", ".")
        _centred(sheet, corners[at], 1, [(written(at), "bold" if at in rotations else "dim")])
        turns = [f"r{rotation}" for rotation in rotations.get(at, ())]
        for line, some in enumerate((turns[:3], turns[3:]), start=3):
            _centred(sheet, corners[at], line, [(" ".join(some), "green")])
    for at, place in hexes.items():
        _outline(sheet, corners[at], _OUTLINE, "")
        _contents(sheet, corners[at], place)
    for at, place in hexes.items():
        x, y = corners[at]
        for other, side in NEIGHBOURS[SPACE_AT[at]].items():
            number = place.crossings[side] if CELLS[other] in hexes else place.stones[side]
            if number:
                east, south = _SIDE_MARKS[side]
                style = "bold reverse" if CELLS[other] in hexes else "bold"
                sheet.put(x + east, y + south, str(number), style)


def _outline(sheet: Sheet, corner: Cell, lines: Sequence[str], style: str, ink: str = "") -> None:
    # Stroke by stroke, since the blanks around a hex belong to its neighbours.
    for south, line in enumerate(lines):
        for east, stroke in enumerate(line):
            if stroke != " ":
                sheet.put(corner[0] + east, corner[1] + south, ink or stroke, style)


def _centred(sheet: Sheet, corner: Cell, line: int, spans: Sequence[Span]) -> None:
    x = corner[0] + (_WIDTH + 1 - sum(len(text) + 1 for text, _ in spans)) // 2
    for text, style in spans:
        sheet.put(x, corner[1] + line, text, style)
        x += len(text) + 1


def _contents(sheet: Sheet, corner: Cell, place: HexView) -> None:
    kind: str = place.terrain
    if place.terrain == "temple":
        kind = f"temple{place.value:2}"
    elif place.terrain == "treasure":
        kind = f"wafers {place.wafers}"
    _centred(sheet, corner, 1, [(written(place.at), "")])
    _centred(sheet, corner, 2, [(kind, _STYLES[place.terrain])])
    figures = [
        (f"{seat}:{count or ''}{'L' if seat in place.leaders else ''}", seat_style(seat))
        for seat, count in enumerate(place.explorers)
        if count or seat in place.leaders
    ]
    _centred(sheet, corner, 3, figures[:2])
    _centred(sheet, corner, 4, figures[2:])
    for word, seat in (("guard", place.guard), ("camp", place.camp), (">", place.holder)):
        if seat is not None:
            _centred(sheet, corner, 5, [(f"{word} {seat}", seat_style(seat))])
            break


def _small_tiles(sheet: Sheet, tiles: Sequence[tuple[str, tuple[int, ...]]]) -> None:
    y = sheet.height
    for number, (caption, stones) in enumerate(tiles):
        x = 3 + 12 * number
        sheet.put(x - 3, y + 1, caption, "bold")
        _outline(sheet, (x, y), _SMALL_OUTLINE, "")
        for side in SIDES:
            if stones[side]:
                east, south = _SMALL_SIDE_MARKS[side]
                sheet.put(x + east, y + south, str(stones[side]), "bold")


def _expeditions(sheet: Sheet, view: TikalView, names: Sequence[str]) -> None:
    width = max(map(len, names))
    titles = "score  would score  reserve  camps  guards  treasures"
    sheet.line((f"{'':{width + 6}}{titles}", "dim"))
    for seat, own in enumerate(view.expeditions):
        now = (
            f"{own.temple_points + own.treasure_points} ({own.temple_points}+{own.treasure_points})"
        )
        reserve = f"{own.reserve}{'L' if own.leader == 'reserve' else ''}"
        sets = words.treasure_words(own)
        sheet.line(
            (f"{'*' if seat == view.seat else ' '} {seat} {names[seat]:{width}}", seat_style(seat)),
            (f"{own.score:7}", "bold"),
            f"{now:>13}{reserve:>9}{own.camps_left:7}{own.guards_left:8}  {sets or '-'}",
        )
