"""Gains, trades, choices, upgrades and flags."""

from functools import cache

from ludolog.games.arnak import effects as fx
from ludolog.games.arnak import moves
from ludolog.games.arnak.amounts import ICONS, RESOURCES, A, Amount, J, T, counts, holds
from ludolog.games.arnak.effects import Effect
from ludolog.games.arnak.guardians import guarded_sites
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.payment import can_pay, pay
from ludolog.games.arnak.stack import answers, asks, automatic
from ludolog.games.arnak.state import State, minus, plus, push, with_me
from ludolog.rules import Move, replace

#: What each upgrade takes and gives.
UPGRADES = {"tablet": (T, A), "arrowhead": (A, J)}


def gain(state: State, amount: Amount) -> State:
    me = state.me
    stock, icons = me.stock + (amount & RESOURCES), me.icons + (amount & ICONS)
    return with_me(state, replace(me, stock=stock, icons=icons))


@automatic(fx.Gain)
def _gain(state: State, effect: fx.Gain) -> State:
    return gain(state, effect.amount)


@automatic(fx.Per)
def _gain_per(state: State, effect: fx.Per) -> State:
    me = state.me
    number = {
        "guardian": len(me.guardians) + len(guarded_sites(state, me.at)),
        "idol": me.idols + me.slotted,
        "archaeologist": len(me.at),
    }[effect.counter]
    return gain(state, effect.amount * min(number, effect.most))


@automatic(fx.Flag)
def _raise_flag(state: State, effect: fx.Flag) -> State:
    return with_me(state, replace(state.me, flags=plus(state.me.flags, effect.name)))


@automatic(fx.Unslot)
def _unslot(state: State, effect: fx.Unslot) -> State:
    me = state.me
    if not me.slotted:
        return state
    return with_me(state, replace(me, idols=me.idols + 1, slotted=me.slotted - 1))


@asks(fx.Trade, optional=True)
def _may_trade(state: State, effect: fx.Trade) -> list[Move]:
    return [moves.ACCEPT] if can_pay(state.me, effect.cost) else []


@answers(fx.Trade)
def _trade(state: State, effect: fx.Trade, move: moves.Accept) -> State:
    return pay(push(state, effect.then), effect.cost)


@cache
def option_name(option: Effect) -> str:
    """An option goes by the first thing that it gives or discounts."""
    match option:
        case fx.Gain(amount) | fx.Research(amount):
            return next(iter(counts(amount)))
        case fx.GainItem():
            return "item"
        case fx.Passing():
            return "pass"
        case fx.Exile():
            return "exile"
    raise TypeError(f"{option} has no name as an option.")


@asks(fx.Choice)
def _options(state: State, effect: fx.Choice) -> list[Move]:
    return [shared(moves.Choose, option_name(option)) for option in effect.options]


@answers(fx.Choice)
def _choose(state: State, effect: fx.Choice, move: moves.Choose) -> State:
    chosen = next(option for option in effect.options if option_name(option) == move.option)
    if effect.picks > 1:
        state = push(state, fx.Choice(minus(effect.options, chosen), effect.picks - 1))
    return push(state, chosen)


@asks(fx.Upgrade, optional=True)
def _upgrades(state: State, effect: fx.Upgrade) -> list[Move]:
    stock = state.me.stock
    return [shared(moves.Upgrade, name) for name, (old, _) in UPGRADES.items() if holds(stock, old)]


@answers(fx.Upgrade)
def _upgrade(state: State, effect: fx.Upgrade, move: moves.Upgrade) -> State:
    old, new = UPGRADES[move.resource]
    return gain(pay(state, old), new)
