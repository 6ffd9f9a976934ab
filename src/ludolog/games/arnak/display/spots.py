"""What a player clicks to pick a move, and what the move looks like before it is confirmed."""

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import CARDS, GUARDIANS, SITE_OF
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_seats as seats
from ludolog.games.arnak.display.svg_icons import colour_of, figure, icon
from ludolog.games.arnak.display.svg_layout import Box
from ludolog.games.arnak.display.svg_pieces import plate, write
from ludolog.games.arnak.display.words import LETTERS
from ludolog.games.arnak.views import ArnakView
from ludolog.rules import Move, Svg


def _space(space: str) -> str:
    return f"space-{space.replace(' ', '-')}"


def _helper(name: str) -> str:
    return f"boon-{name}" if name in GUARDIANS else name


def _bonus(view: ArnakView, seat: int, tile: str) -> list[str]:
    """A waiting bonus tile lies under one of the player's two tokens."""
    if view.question and view.question.kind == "hidden-bonus":
        return [f"bonus-8-{tile}"]
    player = view.players[seat]
    return [
        f"bonus-{space.id}-{tile}"
        for row in view.research
        for space in row.spaces
        if space.id in (player.magnifier, player.notebook)
        and any(bonus.id == tile for bonus in space.bonuses)
    ]


def spots(view: ArnakView, move: Move) -> list[str]:
    seat = view.question.seat if view.question else None
    if seat is None:
        return []
    match move:
        case moves.Dig(space) | moves.Recall(space):
            return [f"site-{SITE_OF[space].id}", _space(space)]
        case moves.Discover(site):
            return [f"site-{site}", _space(site)]
        case moves.Activate(site):
            return [f"site-{site}"]
        case moves.Overcome(site):
            return [f"guardian-{site}"]
        case moves.Lure(origin, site):
            return [f"guardian-{origin}", f"site-{site}"]
        case moves.Relocate(origin, space):
            return [_space(origin), f"site-{SITE_OF[space].id}", _space(space)]
        case moves.Buy(card) | moves.Take(card):
            return [f"card-{card}"]
        case moves.Research(token, space):
            return [f"{token}-{seat}", f"track-{space}"]
        case moves.Temple(stack):
            return [f"temple-{stack}"]
        case moves.Bonus(tile):
            return _bonus(view, seat, tile)
        case moves.Pay("coins"):
            return [f"stock-{seat}-coin"]
        case moves.Pay(name) | moves.Use(name):
            return [f"hand-{name}" if name in CARDS else _helper(name)]
        case moves.Play(card) | moves.Discard(card) | moves.Exile(card, "hand"):
            return [f"hand-{card}"]
        case moves.Exile(card):
            return [f"played-{seat}-{card}"]
        case moves.ExileFearTile():
            return [f"fear-tile-{seat}"]
        case moves.Keep(card) | moves.Top(card):
            return [f"sifted-{card}"]
        case moves.Slot(option):
            return [f"slot-{option}"]
        case moves.Upgrade(resource):
            return [f"stock-{seat}-{resource}"]
        case moves.Draw():
            return [f"deck-{seat}"]
        case moves.Swap(mine, new):
            return [mine, new]
        case moves.AssistantMove(name):
            return [name]
    return []


def _boxes(view: ArnakView, seat: int) -> dict[str, Box]:
    """Where each spot is, apart from the research tokens."""
    boxes = {f"card-{card.id}": box for card, box in layout.card_row(view) if card}
    for site, box in layout.sites(view):
        boxes |= {f"site-{site.id}": box, f"guardian-{site.id}": layout.guardian(site, box)}
        boxes |= {_space(space.id): place for space, place in layout.spaces(site, box)}
    boxes |= {stack.top.id: box for stack, box in layout.supply(view) if stack.top}
    boxes |= {f"temple-{stack.id}": box for stack, box in layout.temple_stacks(view)}
    track = layout.track_spaces(view)
    for space in (space for row in view.research for space in row.spaces):
        boxes[f"track-{space.id}"] = track[space.id]
        tiles = layout.bonuses(space, track[space.id])
        boxes |= {f"bonus-{space.id}-{tile.id}": box for tile, box in tiles}
    lower = seats.arrange(view, [""] * len(view.players))
    boxes |= {chip.spot: box for chip, box in lower.chips if chip.spot}
    boxes |= {held.spot: held.box for held in lower.cards}
    stock = seats.stock_boxes(lower.panels[seat])
    boxes |= {f"stock-{seat}-{resource}": stock[resource] for resource in LETTERS}
    return boxes | {f"deck-{seat}": seats.deck_box(lower.panels[seat])}


def preview(view: ArnakView, move: Move) -> Svg | None:
    """A frame round the move's target, with its notation and any piece that would arrive there."""
    clicked = spots(view, move)
    if not clicked or view.question is None or (seat := view.question.seat) is None:
        return None
    boxes = _boxes(view, seat)
    if (box := boxes.get(clicked[-1])) is None:
        return None
    group, colour = Svg("g", pointer_events="none", stroke_linejoin="round"), colour_of(seat)
    plate(group, box.inset(-2), colour, colour, stroke_width=3, fill_opacity=0.14)
    match move:
        case moves.Dig() | moves.Discover() | moves.Relocate():
            figure(group, "archaeologist", seat, box.cx, box.cy - 1, 34)
        case moves.Research(token):
            figure(group, token, seat, box.cx, box.bottom - 15, 28)
        case moves.Lure():
            icon(group, "guardian", box.right - 30, box.cy, 40)
    width = 16 + 8.4 * len(str(move))
    x = min(max(box.cx - width / 2, layout.MARGIN), layout.WIDTH - layout.MARGIN - width)
    # Above the whole site, not the space, or it would hide the reward.
    top = boxes[clicked[-2]].y if clicked[-1].startswith("space-") else box.y
    tag = Box(x, top - 24, width, 22)
    plate(group, tag, colour, "#fff")
    write(group, str(move), tag.cx, tag.cy, 13, bold=True, fill="#fff", anchor="middle")
    return group
