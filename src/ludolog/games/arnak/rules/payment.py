"""Paying costs: resources, idols, discards and travel."""

from functools import cache, lru_cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import ASSISTANTS, CARDS, GUARDIANS
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import (
    BOAT,
    BOOT,
    CAR,
    DISCARD,
    ICONS,
    IDOL,
    PLANE,
    RESOURCES,
    Amount,
    C,
    count,
    holds,
    icon_count,
    less,
    shortfall,
)
from ludolog.games.arnak.rules.decks import out_of_hand
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.steps import Question, Steps
from ludolog.games.arnak.state import Player, State, box, minus, push, with_me
from ludolog.rules import Move, frozen, replace

#: The price of a plane icon.
PILOT = 2 * C


@frozen
class TravelOwed(Effect):
    """A travel cost that the discount and the icons held do not cover yet."""

    travel: Amount
    discount: Amount


def _icons_of(effect: Effect) -> Amount:
    """The travel icons that a boon or an assistant can give."""
    options = effect.options if isinstance(effect, fx.Either) else (effect,)
    return sum(option.amount & ICONS for option in options if isinstance(option, fx.Gain))


BOON_ICONS = {name: _icons_of(guardian.boon) for name, guardian in GUARDIANS.items()}
ASSISTANT_ICONS = {
    name: (_icons_of(tile.silver), _icons_of(tile.gold)) for name, tile in ASSISTANTS.items()
}
_CARD_ICONS = {name: card.travel for name, card in CARDS.items()}


def _helpers(player: Player) -> dict[str, Amount]:
    """The unused boons and ready assistants that give travel icons."""
    found = {}
    for guardian in player.boons:
        if icons := BOON_ICONS[guardian]:
            found[guardian] = icons
    for assistant in player.assistants:
        if assistant.ready and (icons := ASSISTANT_ICONS[assistant.id][assistant.gold]):
            found[assistant.id] = icons
    return found


def travel_sources(player: Player) -> dict[str, Amount]:
    """All that `pay` can name, with the icons that each gives."""
    sources = {card: _CARD_ICONS[card] for card in player.hand}
    if holds(player.stock, PILOT):
        sources["coins"] = PLANE
    return sources | _helpers(player)


def as_held(player: Player, icons: Amount) -> Amount:
    """What icons are worth to this player: the Guardian's Ocarina makes each a plane."""
    return icon_count(icons) * PLANE if "all-planes" in player.flags else icons


def travel_means(player: Player, discount: Amount = 0, spent: Amount = 0) -> Amount:
    """Every icon that the player could raise now, after spending some resources."""
    icons = player.icons + (discount & ICONS) + count(player.stock - spent, C) // 2 * PLANE
    icons += sum(map(_CARD_ICONS.__getitem__, player.hand))
    if player.boons or player.assistants:
        icons += sum(_helpers(player).values())
    return as_held(player, icons) if player.flags else icons


@cache
def split(cost: Amount, discount: Amount) -> tuple[Amount, Amount, bool, bool]:
    """A discounted cost as resources, travel, a discard and an idol. Travel is discounted later."""
    due = less(cost, discount)
    return due & RESOURCES, cost & ICONS, count(due, DISCARD) > 0, count(due, IDOL) > 0


def can_pay(player: Player, cost: Amount, discount: Amount = 0) -> bool:
    resources, travel, card, idol = split(cost, discount)
    return (
        holds(player.stock, resources)
        and not (card and not player.hand)
        and not (idol and not player.idols)
        and not (travel and shortfall(travel_means(player, discount, resources), travel))
    )


def pay(state: State, cost: Amount, discount: Amount = 0) -> State:
    """Take resources and idols now, and ask for travel and discards before anything else."""
    resources, travel, card, idol = split(cost, discount)
    if resources or idol:
        me = state.me
        state = with_me(state, replace(me, stock=me.stock - resources, idols=me.idols - idol))
    if idol:
        state = box(state, "idol")
    if card:
        state = push(state, fx.MustDiscard())
    return _owe(state, state.me, _travel_owed(travel, discount & ICONS)) if travel else state


_travel_owed = cache(TravelOwed)


def _owe(state: State, me: Player, owed: TravelOwed) -> State:
    """Close the payment if the discount and the icons held cover it. If not, ask for more."""
    icons = _change(as_held(me, owed.discount), as_held(me, me.icons), owed.travel)
    if icons is None:
        return push(state if me is state.me else with_me(state, me), owed)
    return with_me(state, replace(me, icons=icons))


@lru_cache(4096)
def _change(discount: Amount, held: Amount, travel: Amount) -> Amount | None:
    """The icons left after using the discount and then the weakest that fit. None if too few."""
    used = discount
    for icon in (BOOT, CAR, BOAT, PLANE):
        while count(held, icon) and shortfall(used + icon, travel) < shortfall(used, travel):
            used, held = used + icon, held - icon
    return None if shortfall(used, travel) else held


def _payments(state: State, owed: TravelOwed) -> list[Move]:
    me = state.me
    held = me.icons + owed.discount
    missing = shortfall(as_held(me, held), owed.travel)
    return [
        shared(moves.Pay, source)
        for source, icons in travel_sources(me).items()
        if shortfall(as_held(me, held + icons), owed.travel) < missing
    ]


def _pay_travel(state: State, owed: TravelOwed, move: moves.Pay) -> State:
    me, source = state.me, move.source
    if source in CARDS:
        me, icons = out_of_hand(me, source, played=True), _CARD_ICONS[source]
    elif source == "coins":
        me, icons = replace(me, stock=me.stock - PILOT), PLANE
    else:
        me, icons = spend_helper(me, source), _helpers(me)[source]
    return _owe(state, replace(me, icons=me.icons + icons), owed)


def spend_helper(player: Player, name: str) -> Player:
    """The player after using up a guardian's boon, or exhausting an assistant."""
    if name in GUARDIANS:
        return replace(player, boons=minus(player.boons, name))
    team = [replace(one, ready=False) if one.id == name else one for one in player.assistants]
    return replace(player, assistants=tuple(team))


STEPS: Steps = {
    TravelOwed: Question(_payments, _pay_travel, free_actions=False),
}
