"""The common part of the picture: card row, island, assistant supply and research track."""

from collections.abc import Sequence

from ludolog.games.arnak import views as v
from ludolog.games.arnak.display import reading, words
from ludolog.games.arnak.display import svg_layout as layout
from ludolog.games.arnak.display import svg_pieces as pieces
from ludolog.games.arnak.display.svg_icons import figure, icon, icons
from ludolog.games.arnak.display.svg_layout import Box
from ludolog.games.arnak.display.svg_pieces import EDGE, MUTED, PAPER, in_words, plate, thing, write
from ludolog.games.arnak.display.words import NUMERALS, spelled
from ludolog.rules import Svg

_JUNGLE = {1: "#5f9463", 2: "#3d7058"}
_CLEARING = {0: "#f6e7bf", 1: "#eef3d6", 2: "#dfeee0"}
_STONE = {"bird": "#e3d6ba", "snake": "#d3d9c6"}


def card_row(page: Svg, view: v.ArnakView) -> None:
    row = layout.card_row(view)
    for card, box in row:
        if card:
            pieces.card(page, card, box, f"card-{card.id}", priced=True)
        else:
            pieces.toned(page, box, "spent")
    staff = thing(page, "The moon staff. The two cards that touch it are exiled after the round.")
    box = row[len(view.artifacts.row) - 1][1]
    x = box.right + (layout.STAFF_WIDTH + layout.GAP) / 2
    staff.add("path", d=f"M{x:.4g} {box.y + 20}V{box.bottom}", stroke="#6b4a26", stroke_width=4)
    moon = f"M{x + 7:.4g} {box.y + 2}a11 11 0 1 0 2 17a9 9 0 0 1-2-17z"
    staff.add("path", d=moon, fill="#cfd9f2", stroke="#3d5aa6")
    y = layout.CARD_ROW.bottom + 12
    for name, market, x, anchor in (
        ("Artifacts", view.artifacts, layout.CARD_ROW.x, "start"),
        ("Items", view.items, layout.CARD_ROW.right, "end"),
    ):
        top = f" (on top: {market.revealed.name})" if market.revealed else ""
        exiled = ", ".join(card.name for card in market.exiled) or "none"
        line = f"{name}: {market.deck} in the deck{top}, {len(market.exiled)} exiled"
        write(thing(page, f"Exiled: {exiled}"), line, x, y, fill=MUTED, anchor=anchor)
    write(page, f"Fear pile: {view.fear_pile}", layout.CARD_ROW.cx, y, fill=MUTED, anchor="middle")


def island(page: Svg, view: v.ArnakView, names: Sequence[str]) -> None:
    plate(page, layout.ISLAND, "#b9cf9a", "#7f9a66")
    for site, box in layout.sites(view):
        if site.reward:
            _known_site(page, site, site.reward, box)
        else:
            _location(page, site, box)
        for space, place in layout.spaces(site, box):
            _space(page, space, place, names)
        if site.guardian:
            _guardian(page, site.id, site.guardian, layout.guardian(site, box))


def _known_site(page: Svg, site: v.SiteView, reward: v.EffectView, box: Box) -> None:
    name = words.capital(words.site_name(site.id))
    tip = f"{name}: {reward.text} Travel: {in_words(site.spaces[0].travel)}."
    group = thing(page, tip, f"site-{site.id}")
    plate(group, box, _CLEARING[site.level], "#7f8a5c")
    if not site.level and not site.guardian:
        tent = f"M{box.right - 52:.4g} {box.bottom - 8:.4g}l21-30l21 30h-15l-6-14l-6 14z"
        group.add("path", d=tent, fill="#dfc78c")
    write(group, site.id, box.x + 7, box.y + 13, 13, bold=True)
    if site.level:
        write(group, f"tile {site.tile}", box.x + 54, box.bottom - 13, 11, fill=MUTED)
    right = layout.guardian(site, box).x if site.guardian else box.right - 26
    size = min(28, (right - box.x - 33) / len(reward.symbols))
    icons(group, reward.symbols, (box.x + 31 + right) / 2, box.y + 24, size)


def _location(page: Svg, site: v.SiteView, box: Box) -> None:
    idol = f" Its idol: {site.idol.effect.text}" if site.idol else ""
    cost = in_words(site.discovery_cost | site.spaces[0].travel)
    tip = f"{site.id}, level {NUMERALS[site.level]}: discover it for {cost}.{idol}"
    group = thing(page, tip, f"site-{site.id}")
    plate(group, box, _JUNGLE[site.level], "#2f5743")
    hills = (
        "l26-22l16 12l28-30l30 27l18-13l28 26z"
        if site.level == 2
        else "q18-26 36-8q20-30 42-4q16-22 36-6q18-10 32 18z"
    )
    group.add("path", d=f"M{box.x + 54:.4g} {box.bottom - 1:.4g}{hills}", fill="#fff", opacity=0.13)
    write(group, site.id, box.x + 7, box.y + 13, 13, bold=True, fill="#fff")
    write(group, f"level {NUMERALS[site.level]}", box.x + 7, box.y + 30, 11, fill="#fff")
    ((resource, price),) = site.discovery_cost.items()
    write(group, str(price), box.x + 76, box.bottom - 21, 19, bold=True, fill="#fff", anchor="end")
    icon(group, resource, box.x + 91, box.bottom - 21, 24)
    if site.idol:
        width = 58 + 20 * site.hidden_idols
        plate(group, Box(box.right - width - 6, box.y + 6, width, 32), PAPER)
        symbols = (*["idol"] * (1 + site.hidden_idols), *site.idol.effect.symbols)
        icons(group, symbols, box.right - 6 - width / 2, box.y + 22, 23)


def _space(page: Svg, space: v.SpaceView, box: Box, names: Sequence[str]) -> None:
    who = space.occupant
    tip = "blocked" if space.blocked else f"travel costs {in_words(space.travel)}"
    tip += "" if who is None else f". {reading.name_of(who, names)} stands here"
    name = words.capital(words.space_name(space.id))
    group = thing(page, f"{name}: {tip}.", f"space-{space.id.replace(' ', '-')}")
    plate(group, box, "#c9bb9b" if space.blocked else PAPER, "#8a7a5c")
    if space.blocked:
        cross = f"M{box.cx - 9:.4g} {box.cy - 9:.4g}l18 18m0-18l-18 18"
        group.add("path", d=cross, stroke="#7a6a4c", stroke_width=3)
    elif who is None:
        icons(group, spelled(space.travel), box.cx, box.cy)
    else:
        figure(group, "archaeologist", who, box.cx, box.cy - 1, 32)


def _guardian(page: Svg, site: str, guardian: v.GuardianView, box: Box) -> None:
    tip = f"Guardian {guardian.id} costs {in_words(guardian.cost)}. Boon: {guardian.boon.text}"
    group = thing(page, tip, f"guardian-{site}")
    pieces.toned(group, box, "guardian")
    icon(group, "guardian", box.x + 15, box.y + 14)
    write(group, guardian.id, box.x + 29, box.y + 14, bold=True)
    cost = spelled(guardian.cost)
    icons(group, cost, box.cx, box.y + 38, min(20, (box.width - 4) / len(cost)))
    write(group, "boon", box.cx + 3, box.bottom - 11, 10.5, fill=MUTED, anchor="end")
    icons(group, guardian.boon.symbols, box.cx + 6, box.bottom - 11, 17, align=0)


def assistant_tip(assistant: v.AssistantView) -> str:
    main = "" if assistant.free else " It takes your main action."
    name = words.capital(words.helper_name(assistant.id))
    name += " (gold)" * assistant.promoted + ", exhausted" * (not assistant.ready)
    return f"{name}. Silver: {assistant.silver.text} Gold: {assistant.gold.text}{main}"


def bonus_tip(tile: v.RewardTileView) -> str:
    return f"Bonus tile: {tile.effect.text}"


def supply(page: Svg, view: v.ArnakView) -> None:
    for stack, box in layout.supply(view):
        name = "rescue stack" if stack is view.rescue else "supply"
        top = stack.top
        if top is None:
            pieces.toned(page, box, "spent")
            write(page, f"{name}: {stack.height} left", box.cx, box.cy, fill=MUTED, anchor="middle")
            continue
        group = thing(page, assistant_tip(top), top.id)
        pieces.toned(group, box, "silver")
        write(group, words.helper_name(top.id), box.x + 8, box.y + 17, bold=True)
        write(group, f"{name} ×{stack.height}", box.x + 8, box.y + 35, 11, fill=MUTED)
        gold = Box(box.right - 102, box.cy + 1, 99, 21)
        pieces.toned(group, gold, "gold")
        icons(group, top.silver.symbols, gold.cx, box.y + 13)
        icons(group, top.gold.symbols, gold.cx, gold.cy, 17)


def track(page: Svg, view: v.ArnakView, names: Sequence[str]) -> None:
    plate(page, layout.TRACK, _STONE[view.side])
    for stack, box in layout.temple_stacks(view):
        tip = f"{stack.points} points for {in_words(stack.cost)}. {stack.left} left."
        group = thing(
            page, f"{words.capital(words.temple_tile_name(stack.id))}: {tip}", f"temple-{stack.id}"
        )
        pieces.toned(group, box, "gold" if stack.left else "spent")
        pieces.points(group, stack.points, box.x + 14, box.cy - 1)
        icons(group, spelled(stack.cost), box.cx + 2, box.cy, 18)
        write(group, f"×{stack.left}", box.right - 3, box.cy, 11, fill=MUTED, anchor="end")
    boxes = layout.track_spaces(view)
    for row in view.research:
        for space in row.spaces:
            _research_space(page, row, space, boxes)
        _prizes(page, row)
    _lost_temple(page, view.lost_temple, boxes["8"])
    plate(page, boxes["0"], PAPER)
    write(page, "start", boxes["0"].right - 8, boxes["0"].cy, fill=MUTED, anchor="end")
    for number, token in enumerate(("magnifier", "notebook")):
        write(page, token, boxes["0"].right + 24 + 48 * number, boxes["0"].cy, 9, anchor="middle")
    for name, box in boxes.items():
        found = reading.tokens_on(view, name)
        for (who, token), place in zip(found, layout.tokens(len(found), box), strict=True):
            group = thing(page, f"{reading.name_of(who, names)}'s {token}", f"{token}-{who}")
            figure(group, token, who, place.cx, place.cy, 22)


def _research_space(
    page: Svg, row: v.ResearchRowView, space: v.ResearchSpaceView, boxes: dict[str, Box]
) -> None:
    box = boxes[space.id]
    for under in map(boxes.__getitem__, space.below):
        x = (max(box.x, under.x) + min(box.right, under.right)) / 2
        page.add("path", d=f"M{x - 9:.4g} {under.y}l9-10l9 10z", fill="#6b4a26")
    name = f"Research space {space.id}" if row.notebook else "The Lost Temple"
    below = "the start" if row.row == 1 else " or ".join(space.below)
    tip = f"{name} costs {in_words(space.cost)}, from {below}."
    if row.magnifier and row.notebook:
        tip += f" Magnifier: {row.magnifier.reward.text} Notebook: {row.notebook.reward.text}"
    group = thing(page, tip, f"track-{space.id}")
    plate(group, box, "#fbe9a6" if space.id == "8" else PAPER, EDGE)
    icons(group, spelled(space.cost), box.x + 3, box.y + 13, 17, align=0)
    write(group, space.id, box.right - 5, box.bottom - 10, 11, bold=True, fill=MUTED, anchor="end")
    for tile, place in layout.bonuses(space, box):
        bonus = thing(page, bonus_tip(tile), f"bonus-{space.id}-{tile.id}")
        plate(bonus, place, "#d9c3ec", "#6a3d9a")
        icons(bonus, tile.effect.symbols, place.cx, place.cy, 17)


def _prizes(page: Svg, row: v.ResearchRowView) -> None:
    strip = layout.track_row(row.row)
    boxes = Box(strip.right - 92, strip.y, 92, strip.height).columns(2, gap=2)
    prizes = {"magnifier": row.magnifier, "notebook": row.notebook}
    for (token, prize), box in zip(prizes.items(), boxes, strict=True):
        if prize:
            worth = words.counted(prize.points, "point")
            group = thing(page, f"Row {row.row}, {token} ({worth}): {prize.reward.text}")
            plate(group, box, PAPER, "none", opacity=0.55)
            symbols = prize.reward.symbols
            icons(group, symbols, box.cx, box.y + 12, min(19, 43 / len(symbols)))
            pieces.points(group, prize.points, box.cx, box.y + 33)


def _lost_temple(page: Svg, temple: v.LostTempleView, box: Box) -> None:
    group = page.add("g", pointer_events="none")
    write(group, "Lost Temple", box.cx - 22, box.y + 14, 14, bold=True, anchor="middle")
    hidden = f"{temple.hidden_bonuses} hidden bonus tiles"
    write(group, hidden, box.cx - 22, box.y + 33, 11, fill=MUTED, anchor="middle")
    for number, worth in enumerate(temple.arrival_points):
        x = box.right - 110 + 26 * number
        pieces.points(group, worth, x, box.y + 13)
        for who in temple.arrivals[number : number + 1]:
            write(
                group,
                "R" if who == "rival" else str(who),
                x,
                box.y + 35,
                bold=True,
                anchor="middle",
            )
