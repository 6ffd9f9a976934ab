"""The table as text, 100 columns wide. What the viewer must answer comes last."""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from ludolog.games.arnak import views as v
from ludolog.games.arnak.display import reading, words
from ludolog.games.arnak.display.reading import name_of
from ludolog.games.arnak.display.words import LETTERS, clipped, short, spelled
from ludolog.rules import Sheet, Span, seat_style

WIDTH = 100
_CARD_STYLES = {"artifact": "blue", "item": "yellow", "fear": "red", "starting": ""}
_RESOURCE_STYLES = dict(zip(LETTERS, ("yellow", "cyan", "", "blue", "red"), strict=True))
_EFFECT_COLUMN = 46


def draw(view: v.ArnakView, names: Sequence[str]) -> Sheet:
    sheet = Sheet()
    sheet.line((reading.heading(view), "bold"), f" · Fear pile {view.fear_pile}")
    legend = "  ".join(f"{letter} {name}" for name, letter in LETTERS.items())
    sheet.line((f"{legend}  * free action  => pay for  / or", "dim"))
    _card_row(sheet, view)
    _island(sheet, view, names)
    _track(sheet, view, names)
    _supply(sheet, view)
    if view.rival:
        _rival(sheet, view.rival)
    for player in sorted(view.players, key=lambda player: player.seat == view.viewer):
        _player(sheet, view, player, names[player.seat])
    _question(sheet, view, names)
    return sheet


def _cost(amounts: dict[str, int]) -> str:
    return short(spelled(amounts))


def _style(who: v.Who) -> str:
    return "bold red" if who == "rival" else seat_style(who)


def _title(sheet: Sheet, title: str, note: str = "") -> None:
    sheet.line()
    sheet.line((title, "bold underline"), (f"  {note}", "dim"))


def _field(sheet: Sheet, label: str, parts: Iterable[str], style: str = "") -> None:
    """A labelled list that wraps. An empty one takes no line."""
    lines = wrap(", ".join(parts), WIDTH - 13, break_on_hyphens=False)
    for number, line in enumerate(lines):
        sheet.line((f"  {'' if number else label:<11}", "dim"), (line, style))


def _card(sheet: Sheet, card: v.CardView, first_column: str) -> None:
    first, *rest = wrap(card.text, WIDTH - _EFFECT_COLUMN)
    points = f"{card.points}pt" if card.points else ""
    sheet.line(
        (f"  {card.id:<21}", f"bold {_CARD_STYLES[card.kind]}".strip()),
        f"{first_column:>4} {points:>4}  {_cost(card.travel):<10}{'*' * card.free:<2}{first}",
    )
    for line in rest:
        sheet.line(" " * _EFFECT_COLUMN + line)


def _card_row(sheet: Sheet, view: v.ArnakView) -> None:
    decks = f"decks: {view.artifacts.deck} artifacts, {view.items.deck} items"
    _title(sheet, "Card row", f"cost, points, travel, effect · {decks}")
    for market in (view.artifacts, view.items):
        for card in market.row:
            if card:
                _card(sheet, card, _cost(card.cost))
            else:
                sheet.line(("  (empty)", "dim"))
        if market is view.artifacts:
            sheet.line(("  ── moon staff: the cards next to it are exiled after the round", "dim"))
    for card in filter(None, (view.artifacts.revealed, view.items.revealed)):
        sheet.line((f"  On top of the {card.kind} deck:", "dim"))
        _card(sheet, card, _cost(card.cost))
    _field(sheet, "exiled", [card.id for card in view.artifacts.exiled + view.items.exiled], "dim")


def _site_lines(site: v.SiteView, names: Sequence[str]) -> list[list[Span]]:
    def standing(space: v.SpaceView) -> Span:
        if space.occupant is not None:
            return clipped(name_of(space.occupant, names), 11), _style(space.occupant)
        return ("blocked", "dim") if space.blocked else ("empty", "green")

    lines: list[list[Span]]
    if site.reward is None:
        price = f"{_cost(site.discovery_cost)} + {_cost(site.spaces[0].travel)}"
        idol = f"idol {short(site.idol.effect.symbols)}" if site.idol else ""
        lines = [[(f"{site.id} ", "bold"), (f"? {price}", "")]]
        lines += [[(idol + ", 1 hidden" * site.hidden_idols, "dim")]] if idol else []
        lines += [[standing(space)] for space in site.spaces if space.occupant is not None]
        return lines
    lines = [[(f"{site.id} ", "bold"), (short(site.reward.symbols), "bold green")]]
    for space in site.spaces:
        travel = _cost(space.travel) if site.level else space.id.split()[1]
        lines.append([(f"{travel}: ", ""), standing(space)])
    if guardian := site.guardian:
        lines.append([(f"{guardian.id} {_cost(guardian.cost)}", "bold red")])
        lines.append([(f"  boon {short(guardian.boon.symbols)}", "red")])
    return lines


def _island(sheet: Sheet, view: v.ArnakView, names: Sequence[str]) -> None:
    note = "? to discover · L9-L12 are level II · guardians, with their cost, are G1-G15"
    _title(sheet, "Island", note)
    for row in (3, 2, 1, 0):
        sites, top = [site for site in view.sites if site.row == row], sheet.height
        for column, site in enumerate(sites):
            left = 2 + column * ((WIDTH - 2) // len(sites))
            for number, spans in enumerate(_site_lines(site, names)):
                x = left + 1 * (number > 0)
                for text, style in spans:
                    sheet.put(x, top + number, text, style)
                    x += len(text)


def _tokens(view: v.ArnakView, space: str) -> list[Span]:
    return [
        (f"{token[0].upper()}{'r' if who == 'rival' else who} ", _style(who))
        for who, token in reading.tokens_on(view, space)
    ]


def _track(sheet: Sheet, view: v.ArnakView, names: Sequence[str]) -> None:
    temple = view.lost_temple
    _title(sheet, "Research", "M0 is seat 0's magnifier, N0 its notebook")
    tiles = [f"{s.id} {s.points}pt {_cost(s.cost)} ×{s.left}" for s in reversed(temple.stacks)]
    _field(sheet, "temple", tiles[:3])
    _field(sheet, "", tiles[3:])
    arrived = [f" {clipped(name_of(who, names), 12)}" for who in temple.arrivals]
    places = zip(temple.arrival_points, arrived + [""] * len(temple.arrival_points), strict=False)
    _field(sheet, "arrivals", [f"{points}pt{who}" for points, who in places])
    header = f"  {'':<4}{'from':<10}{'cost':<8}{'magnifier':<14}{'notebook':<20}[bonus] tokens"
    sheet.line((header, "dim"))
    for row in reversed(view.research):
        prizes = [
            f"{prize.points:>2}pt {short(prize.reward.symbols)}" if prize else ""
            for prize in (row.magnifier, row.notebook)
        ]
        for space in row.spaces:
            magnifier, notebook = prizes if space is row.spaces[0] else ("", "")
            bonuses = "".join(f"[{tile.id}] " for tile in space.bonuses)
            if row.magnifier is None:
                magnifier, bonuses = "Lost Temple", f"[{temple.hidden_bonuses} hidden] "
            sheet.line(
                (f"  {space.id:<4}", "bold"),
                (f"{' '.join(space.below):<10}", "dim"),
                f"{_cost(space.cost):<8}{magnifier:<14}{notebook:<20}",
                (bonuses, "green"),
                *_tokens(view, space.id),
            )
    sheet.line((f"  {'0':<56}", "bold"), *_tokens(view, "0"))


def _assistant(assistant: v.AssistantView) -> str:
    silver, gold = short(assistant.silver.symbols), short(assistant.gold.symbols)
    sides = f"gold {gold}" if assistant.promoted else f"silver {silver} (gold {gold})"
    return f"{assistant.id}{'*' * assistant.free} {sides}"


def _supply(sheet: Sheet, view: v.ArnakView) -> None:
    _title(sheet, "Assistants")
    stacks = [("stack", stack) for stack in view.supply]
    for label, stack in stacks + ([("rescue", view.rescue)] if view.rescue else []):
        _field(sheet, f"{label} ×{stack.height}", [_assistant(stack.top) if stack.top else "-"])


def _score(score: v.ScoreView) -> list[str]:
    parts = score.model_dump(exclude={"total"})
    return [f"{name.replace('_', ' ')} {points}" for name, points in parts.items() if points]


def _rival(sheet: Sheet, rival: v.RivalView) -> None:
    def tiles(names: Iterable[str]) -> list[str]:
        return [f"{name} (red)" if name in rival.red_tiles else name for name in names]

    sheet.line()
    arrow = f" · next arrow {rival.arrow}" if rival.arrow else ""
    facts = f"  {rival.score.total} points · {rival.at_home} at home{arrow}"
    sheet.line(("Rival", _style("rival")), facts)
    _field(sheet, "turned", tiles(rival.turned))
    _field(sheet, "to come", tiles(rival.to_come))
    _field(sheet, "idols", [*rival.idols, *["face down"] * rival.hidden_idols])
    _field(sheet, "score", _score(rival.score), "dim")


def _player(sheet: Sheet, view: v.ArnakView, player: v.PlayerView, name: str) -> None:
    notes = [
        f"{player.score.total} points",
        *["first player"] * (player.seat == view.first_player and not view.rival),
        *["passed"] * player.passed,
    ]
    marker = "▶ " if reading.is_to_act(view, player) else ""
    sheet.line()
    title = f"{marker}{player.seat} {clipped(name, 40)}"
    sheet.line((title, seat_style(player.seat)), "  " + " · ".join(notes))
    sheet.line(
        "  ",
        *[
            (f"{player.resources.get(resource, 0)}{letter} ", _RESOURCE_STYLES[resource])
            for resource, letter in LETTERS.items()
        ],
        f"· {player.at_home} at home · idols {player.idols}, slots {player.slotted_idols}/4 filled"
        f" · hand {player.hand_size}, deck {reading.deck_size(player)}",
    )
    icons = [f"{_cost(player.travel_icons)} unspent"] if player.travel_icons else []
    _field(sheet, "in force", icons + [words.FLAGS[flag] for flag in player.flags], "bold")
    for one in player.assistants:
        state = "ready" if one.ready else "exhausted"
        _field(sheet, state, [_assistant(one)], "" if one.ready else "dim")
    boons = [
        f"{one.id} boon {short(one.boon.symbols) if one.id in player.unused_boons else 'used'}"
        for one in player.guardians
    ]
    _field(sheet, "guardians", boons)
    played = [card.id for card in player.play_area] + ["fear-tile"] * player.fear_tiles
    _field(sheet, "play area", played)
    _field(sheet, "score", _score(player.score), "dim")
    if player.hand is not None:
        _secrets(sheet, view, player)


def _secrets(sheet: Sheet, view: v.ArnakView, player: v.PlayerView) -> None:
    parts = [" ".join(part.cards or ()) for part in player.deck]
    _field(sheet, "deck", [f"({part})" if " " in part else part for part in parts], "dim")
    if player.idols and player.slotted_idols < 4:
        options = [f"{name} ({short(does.symbols)})" for name, does in view.slot_options.items()]
        _field(sheet, "slot*", options)
    if player.hand:
        sheet.line(("  hand", "dim"))
    for card in player.hand or ():
        _card(sheet, card, "T =>" if card.kind == "artifact" else "")


def _question(sheet: Sheet, view: v.ArnakView, names: Sequence[str]) -> None:
    sheet.line()
    question = view.question
    if question is None:
        for line in wrap(reading.result(view, names), WIDTH):
            sheet.line((line, "bold"))
        return
    seat = question.seat
    who = "Dealer" if seat is None else clipped(names[seat], 40)
    for line in wrap(f"{who}: {reading.asked(question, names)}", WIDTH):
        sheet.line((line, "bold" if seat is None else seat_style(seat)))
    shown = [card for player in view.players for card in player.sifted or ()]
    for card in [*shown, *(view.items.exiled if question.kind == "salvage" else ())]:
        _card(sheet, card, "")
    _field(sheet, "tiles", [tile.id for tile in view.lost_temple.seen], "green")
    for assistant in view.rescue.seen if view.rescue else ():
        _field(sheet, "underneath", [_assistant(assistant)])
    _field(sheet, "then", ["; ".join(question.then)])
    free = ["or first a free action (play, use, slot)"] if question.free_actions else []
    _field(sheet, "moves", [question.usage, *free], "dim")
