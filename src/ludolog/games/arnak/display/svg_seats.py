"""What belongs to the players: each seat's panel, what is on offer, and the hands."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from ludolog.games.arnak import views as v
from ludolog.games.arnak.display import reading, words
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_pieces as pieces
from ludolog.games.arnak.display.svg_board import assistant_tip, bonus_tip
from ludolog.games.arnak.display.svg_icons import colour_of
from ludolog.games.arnak.display.svg_layout import CARD_HEIGHT, CHIP_HEIGHT, GAP, Box, Chip
from ludolog.games.arnak.display.svg_pieces import MUTED, PAPER, moved, plate, thing, write
from ludolog.rules import Svg

_HEAD, _PANEL_HEIGHT, _CAPTION_WIDTH = 23, 151, 250
_ABOUT_ASSISTANTS = ("promote", "refresh", "swap")


class Held(NamedTuple):
    """A card drawn in full below the board."""

    spot: str
    card: v.CardView
    box: Box


class Arrangement(NamedTuple):
    #: Each panel, with its height on the narrow page.
    panels: list[tuple[Box, float]]
    chips: list[tuple[Chip, Box]]
    offers: list[tuple[Chip, Box]]
    captions: list[tuple[str, Box]]
    cards: list[Held]
    height: float
    narrow_height: float


def _assistant_chip(one: v.AssistantView) -> Chip:
    tone = "spent" if not one.ready else "gold" if one.promoted else "silver"
    symbols = ("promote" if one.promoted else "recruit", *reading.side_up(one).symbols)
    return Chip(one.id, "" if one.ready else "used", symbols, assistant_tip(one), tone)


def _card_chips(cards: Sequence[v.CardView], prefix: str) -> list[Chip]:
    copies, faces = Counter(card.id for card in cards), {card.id: card for card in cards}
    return [
        Chip(
            f"{prefix}-{name}",
            card.name + (f" ×{copies[name]}" if copies[name] > 1 else ""),
            tuple(card.travel) if card.kind == "starting" else (),
            pieces.card_tip(card),
            card.kind,
        )
        for name, card in faces.items()
    ]


def _stock_chips(player: v.PlayerView, name: str) -> list[Chip]:
    def stock(symbol: str, number: int, where: str = "", spot: str | None = None) -> Chip:
        tip = f"{name} has {words.counted(number, symbol)}{where}"
        return Chip(spot, str(number), (symbol,), tip, "stock")

    return [
        *(
            stock(kind, player.resources.get(kind, 0), spot=f"stock-{player.seat}-{kind}")
            for kind in words.LETTERS
        ),
        stock("archaeologist", player.at_home, " at home"),
        stock("idol", player.idols, f" to spend, and {player.slotted_idols} of 4 slots filled"),
    ]


def _player_chips(view: v.ArnakView, player: v.PlayerView, name: str) -> list[Chip]:
    """`at_hand` is what its owner can spend or must choose among now."""
    seat, own = player.seat, player.seat == view.viewer
    asked = view.question.kind if view.question and view.question.seat == seat and own else None
    deck = "; then ".join(map(_deck_part, player.deck))
    deck = f"{name}'s deck, from the top: {deck}" if deck else f"{name}'s deck is empty"
    chips = [chip._replace(at_hand=own) for chip in _stock_chips(player, name)]
    chips += [
        Chip(
            None,
            f"hand {player.hand_size}",
            tip=f"{name} holds {words.counted(player.hand_size, 'card')}",
        ),
        Chip(
            f"deck-{seat}", f"deck {reading.deck_size(player)}", tip=deck, at_hand=asked == "draw"
        ),
    ]
    if player.slotted_idols:
        tip = f"{player.slotted_idols} of {name}'s 4 idol slots are filled."
        chips.append(Chip(None, "slots", ("idol",) * player.slotted_idols, tip, "spent"))
    chips += [
        _assistant_chip(one)._replace(at_hand=own and (one.ready or asked in _ABOUT_ASSISTANTS))
        for one in player.assistants
    ]
    for one in player.guardians:
        if one.id in player.unused_boons:
            tip = f"Guardian {one.id}, overcome. Boon: {one.boon.text}"
            symbols = ("guardian", "=>", *one.boon.symbols)
            chips.append(Chip(f"boon-{one.id}", "", symbols, tip, "guardian", own))
    if used := [one.id for one in player.guardians if one.id not in player.unused_boons]:
        tip = f"Guardians overcome, with their boons used: {', '.join(used)}"
        chips.append(Chip(None, "", ("guardian",) * len(used), tip, "spent"))
    if tiles := player.temple_tiles:
        tip = f"Temple tiles worth {words.listing(map(str, tiles))} points."
        chips.append(Chip(None, f"temple {sum(tiles)} pt", tip=tip, tone="gold"))
    chips += [Chip(None, words.FLAGS[flag]) for flag in player.flags]
    if player.travel_icons:
        tip = f"Travel left to spend this turn: {pieces.in_words(player.travel_icons)}"
        chips.append(
            Chip(None, "unspent", tuple(words.spelled(player.travel_icons)), tip, at_hand=own)
        )
    played = _card_chips(player.play_area, f"played-{seat}")
    if player.fear_tiles:
        label, tip = f"fear tile ×{player.fear_tiles}", "Each fear tile costs 2 points."
        played.append(Chip(f"fear-tile-{seat}", label, tip=tip, tone="fear"))
    return chips + [chip._replace(at_hand=asked == "exile") for chip in played]


def _deck_part(part: v.DeckPartView) -> str:
    if part.cards is None:
        return words.counted(part.size, "unknown card")
    return words.listing(map(words.card_name, part.cards)) + " in any order" * (part.size > 1)


def _rival_chips(rival: v.RivalView) -> list[Chip]:
    taken = {
        ("idol", "idols"): [*rival.idols, *["face down"] * rival.hidden_idols],
        ("guardian", "guardians"): list(rival.guardians),
        ("buy", "cards"): [card.name for card in rival.cards],
    }
    chips = [
        Chip(
            None,
            str(len(held)),
            (symbol,),
            f"The rival's {kind}: {', '.join(held) or 'none'}",
            "stock",
        )
        for (symbol, kind), held in taken.items()
    ]
    tip = f"The rival has {words.counted(rival.at_home, 'archaeologist')} at home"
    chips.append(Chip(None, str(rival.at_home), ("archaeologist",), tip, "stock"))
    for tile in (*rival.turned, *rival.to_come):
        red, turned = tile in rival.red_tiles, tile in rival.turned
        tone = "spent" if turned else "guardian" if red else "starting"
        name = words.rival_tile_name(tile) + " (red)" * red
        tip = f"The rival's tile '{name}': {'turned' if turned else 'still to come'} this round."
        chips.append(Chip(None, "✓ " * turned + name, tip=tip, tone=tone))
    return chips


def _offers(view: v.ArnakView) -> list[Chip]:
    """Choices that lie nowhere else on the table."""
    chips = [
        Chip(f"bonus-8-{tile.id}", "hidden bonus", tile.effect.symbols, bonus_tip(tile), "gold")
        for tile in view.lost_temple.seen
    ]
    chips += map(_assistant_chip, view.rescue.seen if view.rescue else ())
    question = view.question
    if question and question.kind == "salvage":
        chips += _card_chips(view.items.exiled, "card")
    if question and question.seat is not None and question.free_actions:
        player = view.players[question.seat]
        if player.idols and player.slotted_idols < 4:
            chips += [
                Chip(f"slot-{name}", "", _slotting(effect), f"Slot an idol: {effect.text}", "gold")
                for name, effect in view.slot_options.items()
            ]
    choosing = question is not None and question.seat == view.viewer
    return [chip._replace(at_hand=choosing) for chip in chips]


def _slotting(effect: v.EffectView) -> tuple[str, ...]:
    return ("idol", *effect.symbols) if "=>" in effect.symbols else ("idol", "=>", *effect.symbols)


def _hands(view: v.ArnakView, names: Sequence[str]) -> list[tuple[str, str, Sequence[v.CardView]]]:
    """The caption, the prefix of the spots and the cards of each row that is drawn in full."""
    revealed = [card for card in (view.artifacts.revealed, view.items.revealed) if card]
    rows: list[tuple[str, str, Sequence[v.CardView]]] = []
    if revealed and view.question and view.question.kind == "buy":
        rows.append(("Revealed on top of the deck", "card", revealed))
    for player in view.players:
        name = words.clipped(names[player.seat], 18)
        if player.sifted:
            rows.append((f"{name} is looking at", "sifted", player.sifted))
        if player.hand is not None:
            rows.append((f"{name}'s hand" + " is empty" * (not player.hand), "hand", player.hand))
    return rows


def arrange(view: v.ArnakView, names: Sequence[str]) -> Arrangement:
    """`y` goes down the wide page, and `low` down the narrow one."""
    groups = [_player_chips(view, player, names[player.seat]) for player in view.players]
    groups += [_rival_chips(view.rival)] if view.rival else []
    panels, chips, side, left = [], [], layout.PANELS, layout.NARROW_LEFT
    y, low = side.y, float(layout.NARROW_PANELS)
    for group in groups:
        wide = layout.flow(group, side.x + 4, y + _HEAD + 3, side.width - 8)
        narrow = layout.flow(group, left + 4, low + _HEAD + 3, layout.COLUMN - 8)
        chips += [
            (chip, Box(*corner, chip.width, CHIP_HEIGHT).narrow_at(*other))
            for chip, corner, other in zip(group, wide, narrow, strict=True)
        ]
        height = max(_PANEL_HEIGHT, wide[-1][1] + CHIP_HEIGHT + 4 - y)
        narrow_height = narrow[-1][1] + CHIP_HEIGHT + 4 - low
        panels.append((Box(side.x, y, side.width, height).narrow_at(left, low), narrow_height))
        y, low = y + height + GAP, low + narrow_height + GAP
    panels_end = y
    # The hand runs on below the panels if they leave it room.
    width = layout.BANNER.width if y <= side.bottom + GAP else layout.CARD_ROW.width
    columns = int((width + GAP) // (layout.CARD_WIDTH + GAP))
    # The offers share the first caption's line, so that the page keeps its height.
    on_offer, y = _offers(view), side.bottom + GAP
    corners = layout.flow(on_offer, _CAPTION_WIDTH, y, width - _CAPTION_WIDTH)
    offers = [
        (chip, Box(*corner, chip.width, CHIP_HEIGHT))
        for chip, corner in zip(on_offer, corners, strict=True)
    ]
    y = corners[-1][1] if corners else y
    captions, cards = [], []
    for caption, prefix, faces in _hands(view, names):
        # A phone shows a player's own cards apart from the table.
        on_table = view.viewer is None
        box = Box(layout.MARGIN, y + 15, 0, 0)
        captions.append((caption, box.narrow_at(6, low + 10) if on_table else box))
        y += CHIP_HEIGHT + GAP
        for number, face in enumerate(faces):
            row, column = divmod(number, columns)
            x = layout.MARGIN + column * (layout.CARD_WIDTH + GAP)
            box = Box(x, y + row * (CARD_HEIGHT + GAP), layout.CARD_WIDTH, CARD_HEIGHT)
            box = box.narrow_at(*layout.card_place(number, low + 20)) if on_table else box
            cards.append(Held(f"{prefix}-{face.id}", face, box))
        y += max(1, ceil(len(faces) / columns)) * (CARD_HEIGHT + GAP)
        low += on_table * (20 + ceil(len(faces) / 3) * (CARD_HEIGHT + GAP))
    height = max(y + (GAP if captions else CHIP_HEIGHT + GAP), panels_end + GAP)
    return Arrangement(panels, chips, offers, captions, cards, height, low)


def draw(page: Svg, view: v.ArnakView, names: Sequence[str], arranged: Arrangement) -> None:
    for player, (box, height) in zip(view.players, arranged.panels, strict=False):
        seat = player.seat
        notes = ["first"] * (seat == view.first_player and not view.rival) + [
            "passed"
        ] * player.passed
        is_to_act = reading.is_to_act(view, player)
        panel = _panel(page, box, height, seat, is_to_act=is_to_act)
        _head(panel, box, seat, names[seat], ", ".join(notes), player.score)
    if view.rival:
        box, height = arranged.panels[-1]
        arrow = {"left": "← next arrow", "right": "next arrow →"}.get(view.rival.arrow or "", "")
        panel = _panel(page, box, height, "rival", is_to_act=False)
        _head(panel, box, "rival", "Rival", arrow, view.rival.score)
    # A phone repeats the viewer's pieces in this order: resources, cards, and then the rest.
    for chip, box in arranged.chips:
        if chip.tone == "stock":
            pieces.chip(page, chip, box)
    for caption, box in arranged.captions:
        write(page.add("g", **moved(box)), caption, box.x, box.y, bold=True, fill=MUTED)
    for held in arranged.cards:
        _held(page, held)
    for chip, box in (*arranged.chips, *arranged.offers):
        if chip.tone != "stock":
            pieces.chip(page, chip, box)


def _held(page: Svg, held: Held) -> None:
    spot, card, box = held
    at_hand, priced = box.shift is None, spot.startswith("card-")
    group = thing(
        page, pieces.card_tip(card), spot, data_hand="" if at_hand else None, **moved(box)
    )
    if at_hand and not priced:
        pieces.small_card(
            group.add("g", display="none", narrow_display="inline"), card, box.x, box.y
        )
        group = group.add("g", narrow_display="none")
    pieces.card(group, card, box, priced=priced)


def _panel(page: Svg, box: Box, narrow_height: float, who: v.Who, *, is_to_act: bool) -> Svg:
    panel = page.add("g", **moved(box))
    narrow = {"narrow_width": layout.COLUMN, "narrow_height": narrow_height}
    plate(panel, box, PAPER, colour_of(who), stroke_width=3 if is_to_act else 1, **narrow)
    return panel


def _head(panel: Svg, box: Box, who: v.Who, name: str, note: str, score: v.ScoreView) -> None:
    parts = ", ".join(f"{part} {n}" for part, n in score.model_dump(exclude={"total"}).items() if n)
    total = f"{name}: {words.counted(score.total, 'point')}"
    head, y = thing(panel, f"{total} ({parts.replace('_', ' ')})" if parts else total), box.y + 12
    plate(head, box._replace(height=_HEAD), colour_of(who), "none", narrow_width=layout.COLUMN)
    if who != "rival":
        head.add_seat(who, box.x + 13, y, 12, fill="#fff")
    room = box.width - 96 - 6.5 * len(note)
    write(head, name, box.x + 25, y, 14, bold=True, fill="#fff", room=room)
    right = head.add("g", narrow_transform=f"translate({layout.COLUMN - box.width:g})")
    write(right, note, box.right - 64, y, fill="#fff", anchor="end")
    write(right, f"{score.total} pt", box.right - 8, y, 14, bold=True, fill="#fff", anchor="end")
