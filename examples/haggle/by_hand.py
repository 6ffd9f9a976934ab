"""The same game as haggle.py, on the plain protocol: it deals and keeps its secrets itself."""

from pydantic import Field

from ludolog.rules import Dealt, Draw, Move, Options, Pile, Refusal, Rules, View, frozen, replace

CARDS = (1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6)
PURSES = (1, 2, 3, 4, 5)


class HaggleOptions(Options):
    rounds: int = Field(3, ge=2, le=4, description="Rounds in a game, and cards in a hand.")


@frozen
class Bid(Move):
    notation = "bid {card}"
    card: int


@frozen
class State:
    deck: Pile
    purses: Pile
    hands: tuple[tuple[int, ...], ...]
    bids: tuple[int | None, ...]
    coins: tuple[int, ...]
    owed: tuple[int, ...]  # the seats that are still to be dealt a card, in order
    spent: tuple[int, ...] = ()
    pot: int = 0
    bidding: bool = False


class HaggleView(View):
    hands: tuple[tuple[int, ...] | int, ...] = Field(description="The cards, or only how many.")
    bids: tuple[int | str | None, ...] = Field(description="A face-down bid is '?'.")
    spent: tuple[int, ...]
    pot: int
    coins: tuple[int, ...]


def put(values, seat, value):
    return (*values[:seat], value, *values[seat + 1 :])


def held_by(state, seat):
    return state.hands[seat] + ((state.bids[seat],) if state.bids[seat] else ())


class Haggle(Rules):
    name = "haggle"
    summary = "Bid hidden cards, all at once, for a pot of coins."
    player_counts = (2, 3)
    options_type = HaggleOptions
    state_type = State
    move_types = (Bid,)
    view_type = HaggleView
    refusal_codes = ("not-in-hand",)

    def start(self, players, options):
        return State(
            deck=Pile.of("deck", CARDS),
            purses=Pile.of("purses", PURSES),
            hands=((),) * players,
            bids=(None,) * players,
            coins=(0,) * players,
            owed=tuple(sorted([*range(players)] * options.rounds)),
        )

    def awaited(self, state):
        if state.owed:
            return Draw(state.deck, seen_by=state.owed[:1])
        if state.bidding:
            return tuple(seat for seat, bid in enumerate(state.bids) if bid is None)
        return Draw(state.purses) if any(state.hands) else ()

    def legal_moves(self, state, seat):
        return [Bid(card) for card in sorted(set(state.hands[seat]))]

    def why_illegal(self, state, seat, move):
        if move.card not in state.hands[seat]:
            return Refusal("not-in-hand", f"You hold no {move.card}.")
        return None

    def apply(self, state, event):
        if isinstance(event, Dealt):
            return self.deal(state, event)
        hand = list(state.hands[event.seat])
        hand.remove(event.move.card)
        hands = put(state.hands, event.seat, tuple(hand))
        state = replace(state, hands=hands, bids=put(state.bids, event.seat, event.move.card))
        return state if None in state.bids else self.settle(state)

    def deal(self, state, event):
        if event.pile == "purses":
            purses = state.purses.without(event.piece)
            return replace(state, purses=purses, pot=state.pot + int(event.piece), bidding=True)
        seat, deck = state.owed[0], state.deck.without(event.piece)
        hand = tuple(sorted((*state.hands[seat], int(event.piece))))
        return replace(state, deck=deck, hands=put(state.hands, seat, hand), owed=state.owed[1:])

    def settle(self, state):
        """Turn the bids up. After a tie for the best, the pot stays for the next round."""
        best = max(state.bids)
        if state.bids.count(best) == 1:
            seat = state.bids.index(best)
            coins = put(state.coins, seat, state.coins[seat] + state.pot)
            state = replace(state, coins=coins, pot=0)
        spent = tuple(sorted(state.spent + state.bids))
        return replace(state, spent=spent, bids=(None,) * len(state.bids), bidding=False)

    def scores(self, state):
        return state.coins

    def view(self, state, viewer):
        hands = [hand if viewer.sees(seat) else len(hand) for seat, hand in enumerate(state.hands)]
        bids = [bid if viewer.sees(seat) else bid and "?" for seat, bid in enumerate(state.bids)]
        return HaggleView(
            hands=hands, bids=bids, spent=state.spent, pot=state.pot, coins=state.coins
        )

    def redact(self, move):
        return "bid ?"

    def reveals(self, state, event):
        return state.bids.count(None) == 1  # the last bid turns them all up

    def resample(self, state, seat, random):
        unseen = list(CARDS)
        for card in state.spent + held_by(state, seat):
            unseen.remove(card)
        random.shuffle(unseen)
        hands, bids = list(state.hands), list(state.bids)
        for rival in range(len(hands)):
            if rival != seat:
                hands[rival] = tuple(sorted(unseen.pop() for _ in hands[rival]))
                bids[rival] = bids[rival] and unseen.pop()
        return replace(state, deck=Pile.of("deck", unseen), hands=tuple(hands), bids=tuple(bids))

    def invariants(self):
        def no_card_is_lost(state):
            held = [card for seat in range(len(state.hands)) for card in held_by(state, seat)]
            return sorted([*map(int, state.deck.pieces), *held, *state.spent]) == sorted(CARDS)

        def no_coin_is_lost(state):
            return sum(map(int, state.purses.pieces)) + state.pot + sum(state.coins) == sum(PURSES)

        return {"no-card-is-lost": no_card_is_lost, "no-coin-is-lost": no_coin_is_lost}
