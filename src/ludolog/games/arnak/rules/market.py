"""The card row: buying, gaining and salvaging cards, refilling, and the moon staff."""

from functools import lru_cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import CARDS
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import COINS_AND_COMPASSES, Amount, holds, less
from ludolog.games.arnak.rules.decks import add_to_deck, each_card, send_to_exile
from ludolog.games.arnak.rules.effects import CardKind, Effect
from ludolog.games.arnak.rules.payment import pay
from ludolog.games.arnak.rules.steps import Automatic, Chance, Question, Steps
from ludolog.games.arnak.state import Market, State, minus, plus, push, put, with_me
from ludolog.rules import Draw, Move, Pile, frozen, replace

KINDS: tuple[CardKind, ...] = ("artifact", "item")
ROW_LENGTH = 6


@frozen
class TurnUp(Effect):
    """A deck's top card goes to the row, or is shown and left on top."""

    kind: CardKind
    to_row: bool = True


@frozen
class BoughtArtifact(Effect):
    """The offer to resolve an artifact that was just bought."""

    card: str


class TakeExiled(Effect):
    __slots__ = ()


def market_of(state: State, kind: str) -> Market:
    return state.items if kind == "item" else state.artifacts


def _with_market(state: State, kind: str, market: Market) -> State:
    return replace(state, items=market) if kind == "item" else replace(state, artifacts=market)


def cards_left(market: Market) -> int:
    return len(market.deck.pieces) + (market.top is not None)


def positions(state: State, kind: str) -> tuple[str | None, ...]:
    """One side of the row, from left to right."""
    return state.items.row if kind == "item" else state.artifacts.row[::-1]


def in_row(state: State, kind: str) -> tuple[str, ...]:
    return tuple(filter(None, positions(state, kind)))


def take_from_row(state: State, card: str) -> State:
    """Leave a gap where the card was. It may also be the revealed top of its deck."""
    kind = CARDS[card].kind
    market = market_of(state, kind)
    if card == market.top:
        return _with_market(state, kind, replace(market, top=None))
    return _with_market(
        state, kind, replace(market, row=put(market.row, market.row.index(card), None))
    )


def on_offer(state: State, effect: fx.Buy) -> tuple[str | None, ...]:
    if effect.kind is None:
        return state.artifacts.row[::-1] + state.items.row
    cards = positions(state, effect.kind)
    return (*cards, market_of(state, effect.kind).top) if effect.top else cards


@lru_cache(1024)  # listing the main actions takes a seventh of the time of random play
def _affordable(money: Amount, discount: Amount) -> dict[str | None, Move]:
    return {
        name: shared(moves.Buy, name)
        for name, card in CARDS.items()
        if holds(money, less(card.cost, discount))
    }


def purchases(state: State, effect: fx.Buy) -> list[Move]:
    affordable = _affordable(state.me.stock & COINS_AND_COMPASSES, effect.discount)
    return [affordable[card] for card in on_offer(state, effect) if card in affordable]


def buy(state: State, effect: fx.Buy, move: moves.Buy) -> State:
    card = CARDS[move.card]
    state = pay(take_from_row(state, card.id), card.cost, effect.discount)
    if card.kind == "item":
        return add_to_deck(state, card.id, "bottom")
    state = with_me(state, replace(state.me, played=plus(state.me.played, card.id)))
    return push(state, BoughtArtifact(card.id))


def _may_resolve(state: State, step: BoughtArtifact) -> list[Move]:
    return [moves.ACCEPT]


def _resolve_bought(state: State, step: BoughtArtifact, move: moves.Accept) -> State:
    effect = CARDS[step.card].effect
    assert effect is not None
    return push(state, effect)


def _items(state: State, effect: fx.GainItem) -> list[Move]:
    return each_card(moves.Take, in_row(state, "item"))


def _gain_item(state: State, effect: fx.GainItem, move: moves.Take) -> State:
    state, card = take_from_row(state, move.card), move.card
    if effect.to != "hand":
        return add_to_deck(state, card, effect.to)
    me = state.me
    return with_me(state, replace(me, hand=plus(me.hand, card), known=plus(me.known, card)))


def _exile_from_row(state: State, card: str) -> State:
    return send_to_exile(take_from_row(state, card), card)


def _salvage(state: State, effect: fx.Salvage) -> State:
    if items := in_row(state, "item"):
        state = _exile_from_row(state, items[-1])
    return push(state, TakeExiled())


def _exiled_items(state: State, step: TakeExiled) -> list[Move]:
    return each_card(moves.Take, state.items.exiled)


def _take_exiled(state: State, step: TakeExiled, move: moves.Take) -> State:
    items = replace(state.items, exiled=minus(state.items.exiled, move.card))
    return add_to_deck(replace(state, items=items), move.card, "bottom")


def _reveal(state: State, effect: fx.Reveal) -> State:
    if not cards_left(market_of(state, effect.kind)):
        return state
    return push(state, TurnUp(effect.kind, to_row=False))


def _deck_pile(state: State, step: TurnUp) -> Draw:
    market = market_of(state, step.kind)
    if market.top is None:
        return Draw(market.deck)
    return Draw(Pile(f"{market.deck.name}-top-{len(market.deck)}", (market.top,)))


def _turn_up(state: State, step: TurnUp, card: str) -> State:
    market = market_of(state, step.kind)
    deck = market.deck if market.top else market.deck.without(card)
    if step.to_row:
        market = replace(
            market, deck=deck, top=None, row=put(market.row, market.row.index(None), card)
        )
    else:
        market = replace(market, deck=deck, top=card)
    return _with_market(state, step.kind, market)


def refill(state: State) -> State:
    """Slide each side toward the staff and deal at its outer end, unless its deck is empty."""
    # Items are pushed first so that artifacts are dealt first.
    for kind in reversed(KINDS):
        market = market_of(state, kind)
        if None in market.row and (left := cards_left(market)):
            gaps = market.row.count(None)
            row = (*filter(None, market.row), *[None] * gaps)
            state = _with_market(state, kind, replace(market, row=row))
            state = push(state, *[TurnUp(kind)] * min(gaps, left))
    return state


def move_staff(state: State) -> State:
    """Exile the two cards that touch the moon staff, and move it one position to the right."""
    for card in filter(None, (state.artifacts.row[0], state.items.row[0])):
        state = _exile_from_row(state, card)
    return replace(
        state,
        artifacts=replace(state.artifacts, row=(None, *state.artifacts.row)),
        items=replace(state.items, row=state.items.row[1:]),
    )


STEPS: Steps = {
    fx.Buy: Question(purchases, buy, optional=True),
    BoughtArtifact: Question(_may_resolve, _resolve_bought, optional=True),
    fx.GainItem: Question(_items, _gain_item, optional=True),
    fx.Salvage: Automatic(_salvage),
    TakeExiled: Question(_exiled_items, _take_exiled, optional=True),
    fx.Reveal: Automatic(_reveal),
    TurnUp: Chance(_deck_pile, _turn_up),
}
