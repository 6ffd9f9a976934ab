"""What a player clicks to pick a move, and what the move looks like before it is confirmed."""

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import CARDS, GUARDIANS, SITE_OF
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_seats as seats
from ludolog.games.arnak.display.svg_icons import colour_of, figure, icon
from ludolog.games.arnak.display.svg_layout import Box
from ludolog.games.arnak.display.svg_pieces import moved, plate
from ludolog.games.arnak.display.words import LETTERS
from ludolog.games.arnak.views import ArnakView, QuestionView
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


def _costs_a_card(question: QuestionView) -> bool:
    """Is the price of `accept` a discard, or travel that a card can pay?"""
    return question.kind == "trade" and not question.cost.keys() <= LETTERS.keys()


def _is_outranked(question: QuestionView, move: Move) -> bool:
    """A click on a piece that can answer the question must not take its free action instead."""
    if isinstance(move, moves.Play):
        return question.kind == "exile" or _costs_a_card(question)
    uses_assistant = isinstance(move, moves.Use) and move.helper not in GUARDIANS
    return uses_assistant and question.kind in ("promote", "swap")


def spots(view: ArnakView, move: Move) -> list[str]:
    question = view.question
    if question is None or (seat := question.seat) is None or _is_outranked(question, move):
        return []
    match move:
        case moves.Accept() if _costs_a_card(question):
            return list(dict.fromkeys(f"hand-{card.id}" for card in view.players[seat].hand or ()))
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
        case moves.Research(_, space):  # the two tokens can never reach the same space
            return [f"track-{space}"]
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


def _boxes(view: ArnakView) -> dict[str, Box]:
    """Where each spot is."""
    boxes = {f"card-{card.id}": box for card, box in layout.card_row(view) if card}
    for site, box in layout.sites(view):
        boxes |= {f"site-{site.id}": box, f"guardian-{site.id}": layout.guardian(box)}
        boxes |= {_space(space.id): place for space, place in layout.spaces(site, box)}
    boxes |= {stack.top.id: box for stack, box in layout.supply(view) if stack.top}
    boxes |= {f"temple-{stack.id}": box for stack, box in layout.temple_stacks(view)}
    track = layout.track_spaces(view)
    for space in (space for row in view.research for space in row.spaces):
        boxes[f"track-{space.id}"] = track[space.id]
        tiles = layout.bonuses(space, track[space.id])
        boxes |= {f"bonus-{space.id}-{tile.id}": box for tile, box in tiles}
    arranged = seats.arrange(view, [""] * len(view.players))
    boxes |= {chip.spot: box for chip, box in (*arranged.chips, *arranged.offers) if chip.spot}
    return boxes | {held.spot: held.box for held in arranged.cards}


def preview(view: ArnakView, move: Move) -> Svg | None:
    """A frame round the move's target, with any piece that would arrive there."""
    # Which card pays for an `accept` is asked next, so it has no one target.
    clicked = [] if isinstance(move, moves.Accept) else spots(view, move)
    if not clicked or view.question is None or (seat := view.question.seat) is None:
        return None
    boxes = _boxes(view)
    if (box := boxes.get(clicked[-1])) is None:
        return None
    group, colour = (
        Svg("g", pointer_events="none", stroke_linejoin="round", **moved(box)),
        colour_of(seat),
    )
    plate(group, box.inset(-2), colour, colour, stroke_width=3, fill_opacity=0.14)
    match move:
        case moves.Dig() | moves.Discover() | moves.Relocate():
            # Below the space, which leaves its travel icons in sight.
            figure(group, "archaeologist", seat, box.x + 11, box.bottom + 12, 22)
        case moves.Research(token):
            figure(group, token, seat, box.cx, box.bottom - 11, 20)
        case moves.Lure():
            icon(group, "guardian", box.cx, box.bottom - 20, 34)
    return group
