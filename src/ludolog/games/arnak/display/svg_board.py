"""The common part of the picture: card row, island, assistant supply and research track."""

from collections.abc import Sequence

from ludolog.games.arnak import views as v
from ludolog.games.arnak.display import reading, words
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_pieces as pieces
from ludolog.games.arnak.display.svg_icons import figure, icon, icons
from ludolog.games.arnak.display.svg_layout import Box
from ludolog.games.arnak.display.svg_pieces import (
    EDGE,
    MUTED,
    PAPER,
    in_words,
    moved,
    plate,
    thing,
    write,
)
from ludolog.games.arnak.display.words import NUMERALS, spelled
from ludolog.rules import Svg

_JUNGLE = {1: "#5f9463", 2: "#3d7058"}
_CLEARING = {0: "#f6e7bf", 1: "#eef3d6", 2: "#dfeee0"}
_STONE = {"bird": "#e3d6ba", "snake": "#d3d9c6"}


def card_row(page: Svg, view: v.ArnakView) -> None:
    for card, box in layout.card_row(view):
        if card:
            tip = pieces.card_tip(card)
            group = thing(page, tip, f"card-{card.id}", data_watch="", **moved(box))
            pieces.card(group, card, box, priced=True)
        else:
            pieces.toned(page.add("g", **moved(box)), box, "spent")
    box = layout.staff(view)
    tip = "The moon staff. The two cards that touch it are exiled after the round."
    staff = thing(page, tip, **moved(box))
    staff.add("path", d=f"M{box.x:g} {box.y + 16}V{box.bottom}", stroke="#6b4a26", stroke_width=4)
    moon = f"M{box.x + 4:g} {box.y + 1}a8 8 0 1 0 1.5 13a6.5 6.5 0 0 1-1.5-13z"
    staff.add("path", d=moon, fill="#cfd9f2", stroke="#3d5aa6", narrow_display="none")
    _decks(page, view)


def _decks(page: Svg, view: v.ArnakView) -> None:
    row, top = layout.CARD_ROW, layout.NARROW_DECKS
    for line, (name, market) in enumerate((("Artifacts", view.artifacts), ("Items", view.items))):
        exiled = ", ".join(card.name for card in market.exiled) or "none"
        on_top = f". On top: {market.revealed.name}" if market.revealed else ""
        box = row.part(560 * line, row.height + 10, 0, 0).narrow_at(6, top + 15 * line)
        group = thing(page, f"{name} exiled: {exiled}{on_top}", **moved(box))
        text = f"{name}: {market.deck} in the deck, {len(market.exiled)} exiled"
        write(group, text, box.x, box.y, fill=MUTED)
    box = row.part(340, row.height + 10, 0, 0).narrow_at(290, top)
    write(page.add("g", **moved(box)), f"{view.fear_pile} Fear cards", box.x, box.y, fill=MUTED)


def island(page: Svg, view: v.ArnakView, names: Sequence[str]) -> None:
    part = page.add("g", **moved(layout.ISLAND))
    plate(part, layout.ISLAND, "#b9cf9a", "#7f9a66")
    for site, box in layout.sites(view):
        if site.reward:
            _known_site(part, site, site.reward, box)
        else:
            _location(part, site, box)
        for space, place in layout.spaces(site, box):
            _space(part, space, place, names)
        if site.guardian:
            _guardian(part, site.id, site.guardian, layout.guardian(box))


def _known_site(page: Svg, site: v.SiteView, reward: v.EffectView, box: Box) -> None:
    name = words.capital(words.site_name(site.id)) + f" (tile {site.tile})" * bool(site.level)
    tip = f"{name}: {reward.text} Travel: {in_words(site.spaces[0].travel)}."
    tip += " It has a guardian." * bool(site.guardian)
    group = thing(page, tip, f"site-{site.id}", data_watch="")
    plate(group, box, _CLEARING[site.level], "#7f8a5c")
    size = min(24, (box.width - 6) / len(reward.symbols))
    icons(group, reward.symbols, box.cx, box.y + 16, size)
    if site.level:
        write(group, site.id, box.right - 6, box.y + 44, 13, bold=True, anchor="end")
    else:
        tent = f"M{box.right - 42:.4g} {box.bottom - 6:.4g}l18-26l18 26h-13l-5-12l-5 12z"
        group.add("path", d=tent, fill="#dfc78c")
        write(group, site.id, box.x + 6, box.bottom - 14, 13, bold=True)


def _location(page: Svg, site: v.SiteView, box: Box) -> None:
    idol = f" Its idol: {site.idol.effect.text}" if site.idol else ""
    cost = in_words(site.discovery_cost | site.spaces[0].travel)
    tip = f"{site.id}, level {NUMERALS[site.level]}: discover it for {cost}.{idol}"
    group = thing(page, tip, f"site-{site.id}")
    plate(group, box, _JUNGLE[site.level], "#2f5743")
    hills = (
        "l14-22l9 10l18-26l20 25l11-11l14 24z"
        if site.level == 2
        else "q12-30 28-12q16-28 32-2q16-14 26 14z"
    )
    group.add("path", d=f"M{box.x + 3:.4g} {box.bottom - 1:.4g}{hills}", fill="#fff", opacity=0.13)
    write(group, site.id, box.right - 6, box.y + 44, 13, bold=True, fill="#fff", anchor="end")
    ((resource, price),) = site.discovery_cost.items()
    write(group, str(price), box.cx - 6, box.bottom - 20, 19, bold=True, fill="#fff", anchor="end")
    icon(group, resource, box.cx + 9, box.bottom - 20, 24)
    if site.idol:
        symbols = (*["idol"] * (1 + site.hidden_idols), *site.idol.effect.symbols)
        width = 8 + 20 * len(symbols)
        plate(group, box.part((box.width - width) / 2, 3, width, 24), PAPER)
        icons(group, symbols, box.cx, box.y + 15)


def _space(page: Svg, space: v.SpaceView, box: Box, names: Sequence[str]) -> None:
    who = space.occupant
    tip = "blocked" if space.blocked else f"travel costs {in_words(space.travel)}"
    tip += "" if who is None else f". {reading.name_of(who, names)} stands here"
    name = words.capital(words.space_name(space.id))
    spot = f"space-{space.id.replace(' ', '-')}"
    group = thing(page, f"{name}: {tip}.", spot, data_watch=None if who is None else "")
    plate(group, box, "#c9bb9b" if space.blocked else PAPER, "#8a7a5c")
    if space.blocked:
        cross = f"M{box.cx - 7:.4g} {box.cy - 7:.4g}l14 14m0-14l-14 14"
        group.add("path", d=cross, stroke="#7a6a4c", stroke_width=3)
    elif who is None:
        icons(group, spelled(space.travel), box.cx, box.cy, 19)
    else:
        figure(group, "archaeologist", who, box.cx, box.cy, 26)


def _guardian(page: Svg, site: str, guardian: v.GuardianView, box: Box) -> None:
    cost = in_words(guardian.cost)
    tip = f"Guardian {guardian.id} costs {cost}. Boon: {guardian.boon.text}"
    group = thing(page, tip, f"guardian-{site}")
    pieces.toned(group, box, "guardian")
    symbols = spelled(guardian.cost)
    icons(group, symbols, box.cx, box.y + 11, min(18, (box.width - 4) / len(symbols)))
    icons(group, ("guardian", "=>", *guardian.boon.symbols), box.cx, box.bottom - 10, 16)


def assistant_tip(assistant: v.AssistantView) -> str:
    main = "" if assistant.free else " It takes your main action."
    name = words.capital(words.helper_name(assistant.id))
    name += " (gold)" * assistant.promoted + ", exhausted" * (not assistant.ready)
    return f"{name}. Silver: {assistant.silver.text} Gold: {assistant.gold.text}{main}"


def bonus_tip(tile: v.RewardTileView) -> str:
    return f"Bonus tile: {tile.effect.text}"


def supply(page: Svg, view: v.ArnakView) -> None:
    part = page.add("g", **moved(layout.SUPPLY))
    for stack, box in layout.supply(view):
        top, size = stack.top, f"{stack.height} {'to rescue' if stack is view.rescue else 'left'}"
        if top is None:
            pieces.toned(part, box, "spent")
            write(part, size, box.cx, box.cy, fill=MUTED, anchor="middle")
            continue
        group = thing(part, f"{assistant_tip(top)} {size} in this stack.", top.id, data_watch="")
        pieces.toned(group, box, "silver")
        name = words.helper_name(top.id)
        write(group, name, box.x + 5, box.y + 10, bold=True, room=box.width - 10)
        write(group, f"×{stack.height}", box.right - 4, box.y + 29, fill=MUTED, anchor="end")
        icons(group, top.silver.symbols, box.x + 5, box.y + 29, 19, align=0)
        gold = box.part(2, 41, box.width - 4, 21)
        pieces.toned(group, gold, "gold")
        icons(group, top.gold.symbols, gold.x + 4, gold.cy, 17, align=0)


def track(page: Svg, view: v.ArnakView, names: Sequence[str]) -> None:
    part = page.add("g", **moved(layout.TRACK))
    plate(part, layout.TRACK, _STONE[view.side])
    for stack, box in layout.temple_stacks(view):
        name = words.capital(words.temple_tile_name(stack.id))
        tip = f"{name}: {stack.points} points for {in_words(stack.cost)}. {stack.left} left."
        group = thing(part, tip, f"temple-{stack.id}", data_watch="")
        pieces.toned(group, box, "gold" if stack.left else "spent")
        pieces.points(group, stack.points, box.x + 14, box.cy - 1)
        icons(group, spelled(stack.cost), box.cx + 1, box.cy, 18)
        write(group, f"×{stack.left}", box.right - 3, box.cy, fill=MUTED, anchor="end")
    boxes = layout.track_spaces(view)
    for row in view.research:
        for space in row.spaces:
            _research_space(part, row, space, boxes)
        _prizes(part, row)
    _lost_temple(part, view.lost_temple, boxes["8"])
    plate(part, boxes["0"], PAPER)
    write(part, "start", boxes["0"].right - 8, boxes["0"].cy, fill=MUTED, anchor="end")
    for token, box in zip(("magnifier", "notebook"), layout.prizes(0), strict=True):
        icon(thing(part, f"This column is what the {token} earns."), token, box.cx, box.cy)
    for name, box in boxes.items():
        found, where = reading.tokens_on(view, name), "the start" if name == "0" else name
        places = layout.tokens(len(found), box)
        if name == "8":
            found.sort(key=lambda one: view.lost_temple.arrivals.index(one[0]))
            places = [_arrival(box, number) for number in range(len(found))]
        for (who, token), place in zip(found, places, strict=True):
            group = thing(
                part, f"{reading.name_of(who, names)}'s {token}, on {where}", data_watch=""
            )
            figure(group, token, who, place.cx, place.cy, 20)


def _research_space(
    page: Svg, row: v.ResearchRowView, space: v.ResearchSpaceView, boxes: dict[str, Box]
) -> None:
    box = boxes[space.id]
    for under in map(boxes.__getitem__, space.below):
        x = (max(box.x, under.x) + min(box.right, under.right)) / 2
        page.add("path", d=f"M{x - 9:.4g} {under.y}l9-8l9 8z", fill="#6b4a26")
    name = f"Research space {space.id}" if row.notebook else "The Lost Temple"
    below = "the start" if row.row == 1 else " or ".join(space.below)
    tip = f"{name} costs {in_words(space.cost)}, from {below}."
    if row.magnifier and row.notebook:
        tip += f" Magnifier: {row.magnifier.reward.text} Notebook: {row.notebook.reward.text}"
    group = thing(page, tip, f"track-{space.id}")
    plate(group, box, "#fbe9a6" if space.id == "8" else PAPER, EDGE)
    icons(group, spelled(space.cost), box.x + 3, box.y + 11, 17, align=0)
    if row.notebook:
        write(group, space.id, box.right - 5, box.bottom - 6.5, 11, fill=MUTED, anchor="end")
    for tile, place in layout.bonuses(space, box):
        bonus = thing(page, bonus_tip(tile), f"bonus-{space.id}-{tile.id}")
        plate(bonus, place, "#d9c3ec", "#6a3d9a")
        icons(bonus, tile.effect.symbols, place.cx, place.cy, 18)


def _prizes(page: Svg, row: v.ResearchRowView) -> None:
    prizes = {"magnifier": row.magnifier, "notebook": row.notebook}
    for (token, prize), box in zip(prizes.items(), layout.prizes(row.row), strict=True):
        if prize:
            worth = words.counted(prize.points, "point")
            group = thing(page, f"Row {row.row}, {token} ({worth}): {prize.reward.text}")
            plate(group, box, PAPER, "none", opacity=0.55)
            symbols = prize.reward.symbols
            icons(group, symbols, box.cx, box.y + 10, min(18, 43 / len(symbols)))
            pieces.points(group, prize.points, box.cx, box.y + 29)


def _arrival(temple: Box, number: int) -> Box:
    """Where a magnifier stands in the Lost Temple, below the points that it scores."""
    return temple.part(temple.width - 102 + 25 * number, 22, 20, 20)


def _lost_temple(page: Svg, temple: v.LostTempleView, box: Box) -> None:
    group, x = page.add("g", pointer_events="none"), box.cx - 22
    write(group, "Lost Temple", x, box.y + 14, 14, bold=True, anchor="middle")
    hidden = words.counted(temple.hidden_bonuses, "hidden bonus tile")
    write(group, hidden, x, box.y + 31, fill=MUTED, anchor="middle")
    for number, worth in enumerate(temple.arrival_points):
        pieces.points(group, worth, _arrival(box, number).cx, box.y + 11)
