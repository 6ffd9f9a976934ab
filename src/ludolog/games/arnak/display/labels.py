"""Moves and scores in the players' words, made from the reader's view.

A label reads "What is done: what it costs. What it gives. Warning: why it will fall short."
"""

from collections.abc import Sequence
from typing import NamedTuple

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ARTIFACT_FEE,
    ASSISTANTS,
    CARDS,
    DISCOVERY_COST,
    GUARDIANS,
    LOST_TEMPLE,
    REWARDS,
    SITE_OF,
    SITES,
    SLOT_OPTIONS,
    SLOT_POINTS,
    TEMPLE_POINTS,
    TILES,
    TRACKS,
    TRAVEL,
    row_of,
)
from ludolog.games.arnak.display import words
from ludolog.games.arnak.display.printed import effect_that_reads
from ludolog.games.arnak.display.warnings import warning
from ludolog.games.arnak.display.words import card_name, counted, helper_name, in_prose, listing
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import (
    FREE,
    ICONS,
    PLANE,
    UNITS,
    Amount,
    amount_of,
    counts,
    icon_count,
    less,
    shortfall,
)
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.gains import UPGRADES
from ludolog.games.arnak.rules.payment import ASSISTANT_ICONS, BOON_ICONS, PILOT
from ludolog.games.arnak.rules.scoring import GUARDIAN_POINTS
from ludolog.games.arnak.rules.turns import is_free, without_passing
from ludolog.games.arnak.views import ArnakView, PlayerView, QuestionView, ScoreView, SiteView
from ludolog.rules import Move, ScoreColumn


class Offer(NamedTuple):
    """What a move does, before it is put into a sentence."""

    #: Empty if the effect says it all.
    action: str
    #: Before any discount. None for a move that never has a price.
    cost: Amount | None = None
    effect: Effect | None = None
    #: What else it brings.
    notes: tuple[str, ...] = ()


#: What `skip` means, by the kind of question.
_DECLINING = {
    "discard": "Discard nothing",
    "trade": "Do not pay",
    "draw": "Do not draw",
    "look": "Look at no cards",
    "top": "Put no card back",
    "exile": "Exile nothing",
    "upgrade": "Upgrade nothing",
    "place": "Send out no archaeologist",
    "repeat": "Do not activate the camp again",
    "relocate": "Move no archaeologist",
    "recall": "Bring no archaeologist home",
    "activate": "Activate no site",
    "overcome": "Overcome no guardian",
    "lure": "Move no guardian",
    "buy": "Buy nothing",
    "artifact": "Do not use the artifact now",
    "take": "Take no item",
    "salvage": "Take no exiled item",
    "research": "Do not research",
    "hidden-bonus": "Take no bonus tile",
    "recruit": "Recruit no assistant",
    "rescue": "Rescue no assistant",
    "promote": "Promote no assistant",
    "refresh": "Refresh no assistant",
    "borrow": "Use no assistant",
    "swap": "Swap no assistant",
}
_ACCEPTING = {
    "trade": "Pay the price",
    "artifact": "Use the artifact now",
    "repeat": "Activate the camp again",
}
_SECRETS = {
    "keep": "Keep one of the cards looked at",
    "top": "Put one of the cards back on top of the deck",
}


def label(view: ArnakView, seat: int, move: Move) -> str:
    question, me = view.question, view.players[seat]
    assert question is not None
    offer = (
        _on_the_island(view, question, move)
        or _on_the_track(view, move)
        or _with_cards(question, move)
        or _with_helpers(question, me, move)
        or _answer(view, question, me, move)
    )
    free_action = is_free(move)
    # A discount belongs to the waiting question, and not to a free action taken beside it.
    discount = 0 if free_action else FREE if question.no_cost else amount_of(question.discount)
    opening = offer.action + " as a free action" * free_action
    if offer.cost is not None:
        opening += f": {_price(offer.cost, discount, me)}"
    gives = [words.text(offer.effect)] if offer.effect else []
    sentences = [*filter(None, [opening]), *gives, *offer.notes]
    # Only the mover's view shows the hand, on which a warning may depend.
    if view.viewer == seat and (
        why := warning(view, move, offer.cost or 0, discount, offer.effect)
    ):
        sentences.append(f"Warning: {why}")
    return in_prose(". ".join(map(words.capital, sentences)))


def label_secret(text: str) -> str:
    return _SECRETS[text.split()[0]]


def score_sheet(view: ArnakView, names: Sequence[str]) -> list[ScoreColumn]:
    columns = [_column(player.seat, names[player.seat], player.score) for player in view.players]
    return [*columns, _column(None, "Rival", view.rival.score)] if view.rival else columns


def _column(seat: int | None, name: str, score: ScoreView) -> ScoreColumn:
    points = {
        "Research": score.magnifier + score.notebook,
        "Temple tiles": score.temple_tiles,
        "Idols and empty slots": score.idols + score.empty_slots,
        "Guardians": score.guardians,
        "Items and artifacts": score.cards,
        "Fear": score.fear,
    }
    return ScoreColumn(seat=seat, name=name, points=points)


def _price(cost: Amount, discount: Amount, me: PlayerView) -> str:
    parts = words.amount_parts(less(cost & ~ICONS, discount))
    icons = discount & ICONS
    if "all-planes" in me.flags:
        icons = icon_count(icons) * PLANE
    travel = cost & ICONS
    if shortfall(icons, travel) == icon_count(travel):
        parts += words.amount_parts(travel)
    elif shortfall(icons, travel):
        # Travel costs at most two icons. One is left, and it may be either.
        left = [
            UNITS[name] for name in counts(travel) if not shortfall(icons + UNITS[name], travel)
        ]
        weakest = [one for one in left if all(shortfall(one, other) for other in {*left} - {one})]
        parts.append(" or ".join(map(words.amount_text, weakest)))
    return listing(parts) if parts else "free"


def _site(view: ArnakView, name: str) -> SiteView:
    return view.sites[SITES[name].place]


def _reward(view: ArnakView, site: str) -> Effect:
    return TILES[_site(view, site).tile or ""]


def _guarded(view: ArnakView, site: str) -> tuple[str, ...]:
    return ("a guardian is there",) if _site(view, site).guardian else ()


def _on_the_island(view: ArnakView, question: QuestionView, move: Move) -> Offer | None:
    match move:
        case moves.Dig(space):
            site, cost = SITE_OF[space].id, TRAVEL[view.side][space]
            action = f"dig at {words.space_name(space)}"
            return Offer(action, cost, _reward(view, site), _guarded(view, site))
        case moves.Discover(site):
            found = _site(view, site)
            assert found.idol is not None
            cost = DISCOVERY_COST[found.level] + TRAVEL[view.side][site]
            idols = "2 idols" if found.hidden_idols else "an idol"
            gives = (
                f"take {idols} and {words.text(REWARDS[found.idol.id])}",
                f"then activate a new level {words.NUMERALS[found.level]} site and wake a guardian",
            )
            return Offer(f"discover {site}", cost, notes=gives)
        case moves.Overcome(site):
            guardian = _site(view, site).guardian
            assert guardian is not None
            cost, boon = GUARDIANS[guardian.id]
            gives_once = f"worth {GUARDIAN_POINTS} points, with a boon to {words.text(boon)}"
            return Offer(
                f"overcome the guardian at {words.site_name(site)}", cost, notes=(gives_once,)
            )
        case moves.Activate(site):
            price = amount_of(question.cost) if SITES[site].level == 2 else 0
            return Offer(f"activate {words.site_name(site)}", price or None, _reward(view, site))
        case moves.Relocate(origin, space):
            site = SITE_OF[space].id
            way = f"from {words.space_name(origin)} to {words.space_name(space)}"
            action = f"move the archaeologist {way}"
            return Offer(action, None, _reward(view, site), _guarded(view, site))
        case moves.Recall(space):
            return Offer(f"bring the archaeologist home from {words.space_name(space)}")
        case moves.Lure(origin, site):
            way = f"from {words.site_name(origin)} to {words.site_name(site)}"
            return Offer(f"move the guardian {way}", effect=_reward(view, site))
    return None


def _on_the_track(view: ArnakView, move: Move) -> Offer | None:
    track, temple = TRACKS[view.side], view.lost_temple
    match move:
        case moves.Research(_, space) if space == LOST_TEMPLE:
            notes = [f"worth {temple.arrival_points[len(temple.arrivals)]} points"]
            notes += ["take one of its bonus tiles"] * (temple.hidden_bonuses > 0)
            action = "move the magnifier into the Lost Temple"
            return Offer(action, track.steps[space].cost, notes=tuple(notes))
        case moves.Research(token, space):
            reward, points = track.prizes[token][row_of(space)]
            row = view.research[row_of(space) - 1]
            tiles = dict.fromkeys(
                t.id for one in row.spaces if one.id == space for t in one.bonuses
            )
            bonuses = [words.text(REWARDS[tile]) for tile in tiles]
            notes = [f"take a bonus tile to {listing(bonuses, 'or')}"] if bonuses else []
            notes += [f"the row is worth {counted(points, 'point')}"] * (points > 0)
            action = f"move the {token} to research space {space}"
            return Offer(action, track.steps[space].cost, reward, tuple(notes))
        case moves.Temple(stack):
            action = f"buy the {words.temple_tile_name(stack)}"
            worth = f"worth {TEMPLE_POINTS[stack]} points"
            return Offer(action, track.temple_costs[stack], notes=(worth,))
        case moves.Bonus(tile):
            return Offer("take a bonus tile", effect=REWARDS[tile])
    return None


def _with_cards(question: QuestionView, move: Move) -> Offer | None:
    match move:
        case moves.Buy(name):
            card = CARDS[name]
            if card.kind == "artifact":
                worth = f"an artifact worth {counted(card.points, 'point')}"
                return Offer(f"buy {card.name}", card.cost, card.effect, (worth,))
            return Offer(f"buy {card.name}", card.cost, notes=(_later(name),))
        case moves.Take(name):
            return Offer(f"take {card_name(name)}", 0, notes=(_later(name),))
        case moves.Play(name):
            card = CARDS[name]
            fee, effect = ARTIFACT_FEE if card.kind == "artifact" else None, card.effect
            if effect and question.kind != "main-action":
                effect = without_passing(effect)
            return Offer(f"play {card_name(name)}", fee, effect)
        case moves.Discard(name):
            return Offer(f"discard {card_name(name)}")
        case moves.Exile(name, zone):
            where = "hand" if zone == "hand" else "play area"
            points = CARDS[name].points
            change = f"{'lose' if points > 0 else 'save'} {counted(abs(points), 'point')}"
            return Offer(
                f"exile {card_name(name)} from the {where}", notes=(change,) * (points != 0)
            )
        case moves.ExileFearTile():
            return Offer("exile a fear tile", notes=("save 2 points",))
        case moves.Draw():
            return Offer(question.gives["draw"])
        case moves.Look(cards):
            return Offer(f"look at {counted(cards, 'card')}")
        case moves.Keep(name):
            return Offer(f"keep {card_name(name)}")
        case moves.Top(name):
            return Offer(f"put {card_name(name)} back on top of the deck")
    return None


def _later(item: str) -> str:
    card = CARDS[item]
    assert card.effect is not None
    return f"an item worth {counted(card.points, 'point')}. Its effect: {words.text(card.effect)}"


def _with_helpers(question: QuestionView, me: PlayerView, move: Move) -> Offer | None:
    def is_gold(name: str) -> bool:
        return any(one.id == name and one.promoted for one in me.assistants)

    def does(name: str, gold: bool) -> str:
        return f"{'gold' if gold else 'silver'}: {words.text(ASSISTANTS[name].side(gold))}"

    match move:
        case moves.Use(name) if name in GUARDIANS:
            return Offer(f"use {helper_name(name)}'s boon", effect=GUARDIANS[name].boon)
        case moves.Use(name):
            return Offer(f"use {helper_name(name)}", effect=ASSISTANTS[name].side(is_gold(name)))
        case moves.Pay("coins"):
            return Offer("hire a pilot for 1 plane", PILOT)
        case moves.Pay(name):
            if name in CARDS:
                source, icons = CARDS[name].name, CARDS[name].travel
            elif name in GUARDIANS:
                source, icons = f"{helper_name(name)}'s boon", BOON_ICONS[name]
            else:
                source, icons = helper_name(name), ASSISTANT_ICONS[name][is_gold(name)]
            converted = "all-planes" in me.flags and "plane" not in counts(icons)
            as_planes = f", as {counted(icon_count(icons), 'plane')}" if converted else ""
            return Offer(f"pay with {source} ({words.amount_text(icons)}{as_planes})")
        case moves.Recruit(name) | moves.Rescue(name):
            sides = (does(name, False), does(name, True))
            tired = ("it arrives exhausted",) * isinstance(move, moves.Rescue)
            return Offer(f"{move.kind} {helper_name(name)}", notes=sides + tired)
        case moves.Promote(name):
            return Offer(
                f"promote {helper_name(name)}", notes=(does(name, True), "it becomes ready")
            )
        case moves.Refresh(name):
            return Offer(f"refresh {helper_name(name)}", notes=(does(name, is_gold(name)),))
        case moves.Borrow(name):
            return Offer(f"use {helper_name(name)} from the supply", effect=_given(question, move))
        case moves.Swap(mine, new):
            action = f"swap {helper_name(mine)} for {helper_name(new)}"
            return Offer(action, notes=(does(new, is_gold(mine)),))
    return None


def _given(question: QuestionView, move: Move) -> Effect:
    return effect_that_reads(question.gives[str(move)])


def _answer(view: ArnakView, question: QuestionView, me: PlayerView, move: Move) -> Offer:
    match move:
        case moves.Slot(option):
            cost, effect = SLOT_OPTIONS[option]
            covers = f"lose the empty slot's {counted(SLOT_POINTS[me.slotted_idols], 'point')}"
            return Offer("slot an idol", cost or None, effect, (covers,))
        case moves.Upgrade(resource):
            old, new = UPGRADES[resource]
            return Offer("upgrade a resource", old, fx.Gain(new))
        case moves.Accept():
            price = amount_of(question.cost) or None
            return Offer(_ACCEPTING[question.kind], price, _given(question, move))
        case moves.Choose():
            return Offer("", effect=_given(question, move))
        case moves.Reward():
            return Offer("take the row's reward first", effect=_given(question, move))
        case moves.Pass():
            return Offer("pass for the rest of the round")
        case moves.End():
            return Offer("end the turn")
        case moves.Done():
            kept = f"keep {counted(me.hand_size, 'card')}" if me.hand_size else "keep no cards"
            return Offer(f"{kept} for round {view.round + 1}")
    return Offer(_DECLINING[question.kind])
