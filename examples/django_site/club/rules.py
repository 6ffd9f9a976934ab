"""Bazaar: everyone bids a card at once, and the best bid that nobody matched takes the pot."""

from ludolog.rules import Dealt, Happening, Labels, Move, ZoneRules, Zones, frozen

CARDS = (1, 2, 3, 4, 5, 6)
PURSES = (2, 3, 4, 5, 7, 9)


@frozen
class Bid(Move):
    notation = "bid {card}"
    card: int


@frozen
class State:
    zones: Zones


def best_bidder(bids):
    unmatched = [bid for bid in bids if bids.count(bid) == 1]
    return bids.index(max(unmatched)) if unmatched else None


class Bazaar(ZoneRules, Labels):
    name = "bazaar"
    player_counts = (3, 4, 5)
    state_type = State
    move_types = (Bid,)
    shared_zones = {"purses": "nobody", "pot": "everyone"}
    seat_zones = {"hand": "owner", "bid": "owner", "spent": "everyone", "won": "everyone"}
    carries = {Bid: ("card", "hand", "bid")}

    def set_up(self, players, options):
        return State(self.lay_out(players, hand=CARDS, purses=PURSES).deal("purses", "pot"))

    def to_move(self, state):
        hands, bids = state.zones["hand"], state.zones["bid"]
        return [seat for seat, hand in enumerate(hands) if hand and not bids[seat]]

    def legal_moves(self, state, seat):
        return [Bid(card) for card in state.zones["hand", seat]]

    def idle_move(self, state, seat):
        """A player who has left bids their lowest card."""
        return Bid(min(state.zones["hand", seat]))

    def after_move(self, state, seat, move):
        if self.to_move(state):
            return state
        zones, winner = state.zones, best_bidder(state.zones["bid"])
        if winner is not None:
            zones = zones.move("pot", ("won", winner))
        return State(zones.move("bid", "spent").deal("purses", "pot"))

    def scores(self, state):
        return tuple(sum(purses) for purses in state.zones["won"])

    def label(self, view, seat, move, names):
        return f"Bid {move.card}"

    def happenings(self, before, event, after, names):
        if isinstance(event, Dealt):
            yield Happening("pot", f"The pot holds {sum(after.zones['pot'])} coins.")
        elif not any(after.zones["bid"]):
            bids = [cards[-1] for cards in after.zones["spent"]]
            told = ", ".join(f"{name} bid {bid}" for name, bid in zip(names, bids, strict=True))
            winner, coins = best_bidder(bids), sum(before.zones["pot"])
            taker = "Nobody" if winner is None else names[winner]
            yield Happening("bids", f"{told}. {taker} takes the {coins} coins.", data=bids)
