"""A player's cards: drawing, discarding, the Earrings, Fear and exile."""

from typing import Literal

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import CARDS
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.steps import Automatic, Chance, Question, Steps
from ludolog.games.arnak.state import Player, State, box, minus, plus, push, with_me
from ludolog.rules import Draw, Move, Pile, frozen, replace


@frozen
class DealCard(Effect):
    """The card at one end of the deck goes to the hand, or is sifted."""

    end: Literal["top", "bottom"] = "top"
    sifted: bool = False


class KeepOne(Effect):
    __slots__ = ()


class PutBack(Effect):
    __slots__ = ()


class DiscardSifted(Effect):
    __slots__ = ()


def deck_size(player: Player) -> int:
    return sum([len(pile.pieces) for pile in player.deck])


def each_card(move_type: type[Move], cards: tuple[str, ...]) -> list[Move]:
    return [shared(move_type, card) for card in dict.fromkeys(cards)]


def out_of_hand(player: Player, card: str, *, played: bool) -> Player:
    """The player after showing a card from hand, which goes to the play area or elsewhere."""
    return replace(
        player,
        hand=minus(player.hand, card),
        known=minus(player.known, card) if card in player.known else player.known,
        played=plus(player.played, card) if played else player.played,
    )


def discard(state: State, card: str) -> State:
    return with_me(state, out_of_hand(state.me, card, played=True))


def add_to_deck(state: State, card: str, end: str, *, secret: bool = False) -> State:
    """Put one card on the top or the bottom of the deck, as a pile whose name does not tell it."""
    me = state.me
    pile = Pile(f"deck-{state.turn}-{state.round}-{'put-back' if secret else end}", (card,))
    deck = (pile, *me.deck) if end == "top" else (*me.deck, pile)
    blurred = plus(me.blurred, pile.name) if secret else me.blurred
    return with_me(state, replace(me, deck=deck, blurred=blurred))


# Drawing


def _may_draw(state: State, effect: fx.DrawCards) -> list[Move]:
    return [moves.DRAW] if state.me.deck else []


def _draw(state: State, effect: fx.DrawCards, move: moves.Draw) -> State:
    rest = [replace(effect, cards=effect.cards - 1)] if effect.cards > 1 else []
    return push(state, DealCard(effect.end), *rest)


def _deck_pile(state: State, step: DealCard) -> Draw:
    return Draw(state.me.deck[0 if step.end == "top" else -1], (state.turn,))


def _take_from_deck(state: State, step: DealCard, card: str) -> State:
    me = state.me
    from_top = step.end == "top"
    pile, deck = (me.deck[0], me.deck[1:]) if from_top else (me.deck[-1], me.deck[:-1])
    blurred, foreseen = me.blurred, False
    if len(pile.pieces) > 1:
        rest = pile.without(card)
        deck = (rest, *deck) if from_top else (*deck, rest)
        if pile.name not in blurred:
            blurred = plus(blurred, pile.name)
    elif pile.name in blurred:
        blurred = minus(blurred, pile.name)
    else:
        foreseen = True
    if step.sifted:
        return with_me(state, replace(me, deck=deck, blurred=blurred, sifted=plus(me.sifted, card)))
    hand = plus(me.hand, card)
    # With no doubt left about the deck, the hand is whatever else the player owns.
    known = hand if not blurred else plus(me.known, card) if foreseen else me.known
    return with_me(state, replace(me, deck=deck, blurred=blurred, hand=hand, known=known))


def _discards(state: State, effect: fx.MustDiscard) -> list[Move]:
    return each_card(moves.Discard, state.me.hand)


def _discard(state: State, effect: fx.MustDiscard, move: moves.Discard) -> State:
    return discard(state, move.card)


# The Earrings


def _looks(state: State, effect: fx.Sift) -> list[Move]:
    most = min(effect.most, deck_size(state.me))
    return [shared(moves.Look, cards) for cards in range(1, most + 1)]


def _look(state: State, effect: fx.Sift, move: moves.Look) -> State:
    cards = [DealCard(effect.end, sifted=True)] * move.cards
    put_back = [PutBack()] if effect.put_back else []
    return push(state, *cards, KeepOne(), *put_back, DiscardSifted())


def _keeps(state: State, step: KeepOne) -> list[Move]:
    return each_card(moves.Keep, state.me.sifted)


def _keep(state: State, step: KeepOne, move: moves.Keep) -> State:
    me = state.me
    sifted = minus(me.sifted, move.card)
    return with_me(state, replace(me, sifted=sifted, hand=plus(me.hand, move.card)))


def _tops(state: State, step: PutBack) -> list[Move]:
    return each_card(moves.Top, state.me.sifted)


def _put_back(state: State, step: PutBack, move: moves.Top) -> State:
    state = with_me(state, replace(state.me, sifted=minus(state.me.sifted, move.card)))
    return add_to_deck(state, move.card, "top", secret=True)


def _discard_sifted(state: State, step: DiscardSifted) -> State:
    me = state.me
    known = me.known if me.blurred else me.hand
    return with_me(state, replace(me, sifted=(), played=plus(me.played, *me.sifted), known=known))


# Fear and exile


def gain_fear(state: State, effect: fx.Fear) -> State:
    me = state.me
    if not state.fear:
        return with_me(state, replace(me, fear_tiles=me.fear_tiles + 1))
    state = replace(state, fear=state.fear - 1)
    return with_me(state, replace(me, played=plus(me.played, "fear")))


def send_to_exile(state: State, card: str) -> State:
    """Put a card that has left its place wherever exiled cards of its kind go."""
    match CARDS[card].kind:
        case "fear":
            return replace(state, fear=state.fear + 1)
        case "item":
            market = state.items
            return replace(state, items=replace(market, exiled=plus(market.exiled, card)))
        case "artifact":
            market = state.artifacts
            return replace(state, artifacts=replace(market, exiled=plus(market.exiled, card)))
    return box(state, card)


def _exiles(state: State, effect: fx.Exile) -> list[Move]:
    me = state.me
    listed = [shared(moves.Exile, card, "hand") for card in dict.fromkeys(me.hand)]
    listed += [shared(moves.Exile, card, "played") for card in dict.fromkeys(me.played)]
    return [*listed, moves.EXILE_FEAR_TILE] if me.fear_tiles else listed


def _exile(state: State, effect: fx.Exile, move: moves.Exile | moves.ExileFearTile) -> State:
    me = state.me
    if isinstance(move, moves.ExileFearTile):
        return with_me(state, replace(me, fear_tiles=me.fear_tiles - 1))
    if move.zone == "hand":
        me = out_of_hand(me, move.card, played=False)
    else:
        me = replace(me, played=minus(me.played, move.card))
    return send_to_exile(with_me(state, me), move.card)


STEPS: Steps = {
    fx.DrawCards: Question(_may_draw, _draw, optional=True),
    DealCard: Chance(_deck_pile, _take_from_deck),
    fx.MustDiscard: Question(_discards, _discard, free_actions=False),
    fx.Sift: Question(_looks, _look),
    KeepOne: Question(_keeps, _keep, free_actions=False),
    PutBack: Question(_tops, _put_back, optional=True, free_actions=False),
    DiscardSifted: Automatic(_discard_sifted),
    fx.Fear: Automatic(gain_fear),
    fx.Exile: Question(_exiles, _exile, optional=True),
}
