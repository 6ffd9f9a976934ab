"""Gains, trades, choices, upgrades and flags."""

from functools import cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import ICONS, RESOURCES, A, Amount, J, T, counts, holds
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.guardians import guarded_sites
from ludolog.games.arnak.rules.payment import can_pay, pay
from ludolog.games.arnak.rules.steps import Automatic, Question, Steps
from ludolog.games.arnak.state import State, minus, plus, push, with_me
from ludolog.rules import Move, replace

#: What each upgrade takes and gives.
UPGRADES = {"tablet": (T, A), "arrowhead": (A, J)}


def gain(state: State, amount: Amount) -> State:
    me = state.me
    stock, icons = me.stock + (amount & RESOURCES), me.icons + (amount & ICONS)
    return with_me(state, replace(me, stock=stock, icons=icons))


def _gain(state: State, effect: fx.Gain) -> State:
    return gain(state, effect.amount)


def times(state: State, effect: fx.Per) -> int:
    """How often a gain "for each" is given."""
    me = state.me
    number = {
        "guardian": len(me.guardians) + len(guarded_sites(state, me.at)),
        "idol": me.idols + me.slotted,
        "archaeologist": len(me.at),
    }[effect.counter]
    return min(number, effect.most)


def _gain_per(state: State, effect: fx.Per) -> State:
    return gain(state, effect.amount * times(state, effect))


def _raise_flag(state: State, effect: fx.Flag) -> State:
    return with_me(state, replace(state.me, flags=plus(state.me.flags, effect.name)))


def _unslot(state: State, effect: fx.Unslot) -> State:
    me = state.me
    if not me.slotted:
        return state
    return with_me(state, replace(me, idols=me.idols + 1, slotted=me.slotted - 1))


def _may_trade(state: State, effect: fx.Trade) -> list[Move]:
    return [moves.ACCEPT] if can_pay(state.me, effect.cost) else []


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


def _options(state: State, effect: fx.Either) -> list[Move]:
    return [shared(moves.Choose, option_name(option)) for option in effect.options]


def _choose(state: State, effect: fx.Either, move: moves.Choose) -> State:
    chosen = next(option for option in effect.options if option_name(option) == move.option)
    if effect.picks > 1:
        state = push(state, fx.Either(minus(effect.options, chosen), effect.picks - 1))
    return push(state, chosen)


def _upgrades(state: State, effect: fx.Upgrade) -> list[Move]:
    stock = state.me.stock
    return [shared(moves.Upgrade, name) for name, (old, _) in UPGRADES.items() if holds(stock, old)]


def _upgrade(state: State, effect: fx.Upgrade, move: moves.Upgrade) -> State:
    old, new = UPGRADES[move.resource]
    return gain(pay(state, old), new)


STEPS: Steps = {
    fx.Gain: Automatic(_gain),
    fx.Per: Automatic(_gain_per),
    fx.Flag: Automatic(_raise_flag),
    fx.Unslot: Automatic(_unslot),
    fx.Trade: Question(_may_trade, _trade, optional=True),
    fx.Either: Question(_options, _choose),
    fx.Upgrade: Question(_upgrades, _upgrade, optional=True),
}
