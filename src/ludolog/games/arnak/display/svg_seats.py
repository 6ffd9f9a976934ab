"""The lower part of the picture: each seat's panel, what is on offer, and the hands."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ludolog.games.arnak import views as v
from ludolog.games.arnak.display import reading, words
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_pieces as pieces
from ludolog.games.arnak.display.svg_board import assistant_tip, bonus_tip
from ludolog.games.arnak.display.svg_icons import colour_of, figure, icon
from ludolog.games.arnak.display.svg_layout import Box, Chip
from ludolog.games.arnak.display.svg_pieces import MUTED, PAPER, plate, thing, write
from ludolog.rules import Svg

_PANEL_HEIGHT = 138
_CAPTION_WIDTH = 332


class Held(NamedTuple):
    """A card drawn at full size below the panels."""

    spot: str
    card: v.CardView
    box: Box


class LowerHalf(NamedTuple):
    panels: list[Box]
    chips: list[tuple[Chip, Box]]
    captions: list[tuple[str, float]]
    cards: list[Held]
    height: float


def _assistant_chip(one: v.AssistantView) -> Chip:
    tone = "spent" if not one.ready else "gold" if one.promoted else "silver"
    label = words.helper_name(one.id) + " gold" * one.promoted + " used" * (not one.ready)
    return Chip(one.id, label, reading.side_up(one).symbols, assistant_tip(one), tone)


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


def _player_chips(player: v.PlayerView) -> list[Chip]:
    chips = [_assistant_chip(one) for one in player.assistants]
    for one in player.guardians:
        unused = one.id in player.unused_boons
        symbols, tone = (one.boon.symbols, "guardian") if unused else (("guardian",), "spent")
        tip = f"Guardian {one.id}, overcome. {'Boon' if unused else 'Used boon'}: {one.boon.text}"
        chips.append(Chip(f"boon-{one.id}", one.id, symbols, tip, tone))
    chips += [
        Chip(None, f"temple {points}", tip=f"A temple tile worth {points} points.", tone="gold")
        for points in player.temple_tiles
    ]
    chips += [Chip(None, words.FLAGS[flag]) for flag in player.flags]
    if player.travel_icons:
        chips.append(Chip(None, "unspent", tuple(words.spelled(player.travel_icons))))
    if player.fear_tiles:
        label, tip = f"fear tile ×{player.fear_tiles}", "Each fear tile costs 2 points."
        chips.append(Chip(f"fear-tile-{player.seat}", label, tip=tip, tone="fear"))
    return chips + _card_chips(player.play_area, f"played-{player.seat}")


def _rival_chips(rival: v.RivalView) -> list[Chip]:
    chips = []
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
                Chip(
                    f"slot-{name}", "slot an idol:", effect.symbols, f"Slot an idol: {effect.text}"
                )
                for name, effect in view.slot_options.items()
            ]
    choosing = question is not None and question.seat == view.viewer
    return [chip._replace(offered=choosing) for chip in chips]


def _hands(view: v.ArnakView, names: Sequence[str]) -> list[tuple[str, str, Sequence[v.CardView]]]:
    """The caption, the prefix of the spots and the cards of each row that is drawn in full."""
    revealed = [card for card in (view.artifacts.revealed, view.items.revealed) if card]
    rows: list[tuple[str, str, Sequence[v.CardView]]] = []
    if revealed and view.question and view.question.kind == "buy":
        rows.append(("Revealed on top of the deck", "card", revealed))
    for player in view.players:
        name = words.clipped(names[player.seat], 24)
        if player.sifted:
            rows.append((f"{name} is looking at", "sifted", player.sifted))
        if player.hand is not None:
            rows.append((f"{name}'s hand", "hand", player.hand))
    return rows


def arrange(view: v.ArnakView, names: Sequence[str]) -> LowerHalf:
    panels = layout.panels(view)
    groups = [_player_chips(player) for player in view.players]
    groups += [_rival_chips(view.rival)] if view.rival else []
    chips = [
        pair
        for group, panel in zip(groups, panels, strict=True)
        for pair in zip(group, layout.chips(group, panel), strict=True)
    ]
    y = max([panels[0].y + _PANEL_HEIGHT, *(box.bottom + 6 for _, box in chips)])
    panels = [panel._replace(height=y - panel.y) for panel in panels]
    # The offers share the first caption's line, so that the page keeps its height.
    offers = _offers(view)
    area = Box(_CAPTION_WIDTH, y + 5, layout.WIDTH - layout.MARGIN - _CAPTION_WIDTH, 0)
    boxes = layout.flow([offer.width for offer in offers], area, 24)
    chips += zip(offers, boxes, strict=True)
    y = boxes[-1].bottom if boxes else y + 29
    captions, cards = [], []
    for number, (caption, prefix, faces) in enumerate(_hands(view, names)):
        y += 22 * (number > 0)
        captions.append((caption, y - 8))
        boxes = layout.hand(len(faces), y + 4)
        cards += [Held(f"{prefix}-{c.id}", c, box) for c, box in zip(faces, boxes, strict=True)]
        y = boxes[-1].bottom if boxes else y + 4 + layout.CARD_HEIGHT
    return LowerHalf(panels, chips, captions, cards, y + layout.MARGIN)


def stock_boxes(panel: Box) -> dict[str, Box]:
    strip = Box(panel.x + 6, panel.y + 31, min(panel.width - 12, 330), 27)
    return dict(zip(words.LETTERS, strip.columns(len(words.LETTERS), gap=4), strict=True))


def deck_box(panel: Box) -> Box:
    return Box(panel.x + 236, panel.y + 62, 68, 21)


def draw(page: Svg, view: v.ArnakView, names: Sequence[str], lower: LowerHalf) -> None:
    for player, panel in zip(view.players, lower.panels, strict=False):
        _player(page, view, player, names[player.seat], panel)
    if view.rival:
        _rival(page, view.rival, lower.panels[-1])
    for chip, box in lower.chips:
        pieces.chip(page, chip, box)
    for caption, y in lower.captions:
        write(page, caption, layout.MARGIN, y, bold=True, fill=MUTED)
    for spot, card, box in lower.cards:
        pieces.card(
            page, card, box, spot, priced=spot.startswith("card-"), held=view.viewer is not None
        )


def _panel(page: Svg, box: Box, who: v.Who, title: str, note: str, score: v.ScoreView) -> None:
    plate(page, box, PAPER, colour_of(who), stroke_width=3 if title.startswith("▶") else 1)
    parts = ", ".join(f"{name} {n}" for name, n in score.model_dump().items() if n)
    total = f"{title.removeprefix('▶ ')}: {words.counted(score.total, 'point')}"
    head = thing(page, f"{total} ({parts.replace('_', ' ')})" if parts else total)
    plate(head, box._replace(height=26), colour_of(who), "none")
    room = box.width - 80 - 6.5 * len(note)
    write(head, title, box.x + 8, box.y + 13, 14, bold=True, fill="#fff", room=room)
    write(head, note, box.right - 64, box.y + 13, 11, fill="#fff", anchor="end")
    write(
        head,
        f"{score.total} pt",
        box.right - 8,
        box.y + 13,
        14,
        bold=True,
        fill="#fff",
        anchor="end",
    )


def _player(page: Svg, view: v.ArnakView, player: v.PlayerView, name: str, box: Box) -> None:
    seat = player.seat
    notes = ["first"] * (seat == view.first_player and not view.rival) + ["passed"] * player.passed
    title = f"{'▶ ' * reading.is_to_act(view, player)}{seat} · {name}"
    _panel(page, box, seat, title, ", ".join(notes), player.score)
    for resource, place in stock_boxes(box).items():
        number = player.resources.get(resource, 0)
        group = thing(
            page, f"{name} has {words.counted(number, resource)}", f"stock-{seat}-{resource}"
        )
        plate(group, place, "#f1e8d2", "none")
        icon(group, resource, place.x + 15, place.cy, 21)
        write(group, str(number), place.x + 30, place.cy, 16, bold=True)
    y = box.y + 72
    home = thing(page, f"{words.counted(player.at_home, 'archaeologist')} at home")
    for number in range(player.at_home):
        figure(home, "archaeologist", seat, box.x + 17 + 20 * number, y, 22)
    idols = thing(
        page,
        f"{words.counted(player.idols, 'idol')} in the crates, {player.slotted_idols} in slots",
    )
    icon(idols, "idol", box.x + 62, y)
    write(idols, str(player.idols), box.x + 72, y, 14, bold=True)
    for number in range(4):
        slot = Box(box.x + 92 + 21 * number, y - 10, 19, 20)
        pieces.toned(idols, slot, "spent")
        if number < player.slotted_idols:
            icon(idols, "idol", slot.cx, y, 17)
        else:
            write(idols, str(number + 1), slot.cx, y, 11, fill=MUTED, anchor="middle")
    write(page, f"hand {player.hand_size}", box.x + 183, y)
    parts = [_deck_part(part) for part in player.deck]
    tip = (
        f"{name}'s deck, from the top: {'; then '.join(parts)}"
        if parts
        else f"{name}'s deck is empty"
    )
    deck = thing(page, tip, f"deck-{seat}")
    plate(deck, deck_box(box), "#f1e8d2")
    write(deck, f"deck {reading.deck_size(player)}", deck_box(box).cx, y, anchor="middle")


def _deck_part(part: v.DeckPartView) -> str:
    if part.cards is None:
        return words.counted(part.size, "unknown card")
    return words.listing(map(words.card_name, part.cards)) + " in any order" * (part.size > 1)


def _rival(page: Svg, rival: v.RivalView, box: Box) -> None:
    arrow = {"left": "← next arrow", "right": "next arrow →"}.get(rival.arrow or "", "")
    _panel(page, box, "rival", "Rival", arrow, rival.score)
    for number in range(rival.at_home):
        figure(page, "archaeologist", "rival", box.x + 17 + 20 * number, box.y + 72, 22)
    taken = {
        "idol": [*rival.idols, *["face down"] * rival.hidden_idols],
        "guardian": list(rival.guardians),
        "buy": [card.name for card in rival.cards],
    }
    for (symbol, held), place in zip(taken.items(), stock_boxes(box).values(), strict=False):
        group = thing(
            page,
            f"The rival's {'card' if symbol == 'buy' else symbol}s: {', '.join(held) or 'none'}",
        )
        plate(group, place, "#f1e8d2", "none")
        icon(group, symbol, place.x + 15, place.cy, 21)
        write(group, str(len(held)), place.x + 30, place.cy, 16, bold=True)
