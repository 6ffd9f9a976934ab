"""Haggle: everyone bids a card from a hidden hand at once, and the best bid takes the pot."""

from pydantic import Field

from ludolog.rules import Move, Options, Refusal, ZoneRules, Zones, frozen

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
    zones: Zones


class Haggle(ZoneRules):
    name = "haggle"
    summary = "Bid hidden cards, all at once, for a pot of coins."
    player_counts = (2, 3)
    options_type = HaggleOptions
    state_type = State
    move_types = (Bid,)
    refusal_codes = ("not-in-hand",)
    shared_zones = {"deck": "nobody", "purses": "nobody", "pot": "everyone", "spent": "everyone"}
    seat_zones = {"hand": "owner", "bid": "owner", "won": "everyone"}
    carries = {Bid: ("card", "hand", "bid")}

    def set_up(self, players, options):
        zones = self.lay_out(players, deck=CARDS, purses=PURSES)
        return State(zones.deal("deck", "hand", options.rounds).deal("purses", "pot"))

    def to_move(self, state):
        hands, bids = state.zones["hand"], state.zones["bid"]
        return [seat for seat, bid in enumerate(bids) if not bid] if any(hands) else []

    def legal_moves(self, state, seat):
        return [Bid(card) for card in sorted(set(state.zones["hand", seat]))]

    def why_illegal(self, state, seat, move):
        if move.card not in state.zones["hand", seat]:
            return Refusal("not-in-hand", f"You hold no {move.card}.")
        return None

    def after_move(self, state, seat, move):
        if not all(state.zones["bid"]):
            return state
        zones = self.settle(state.zones).move("bid", "spent")
        return State(zones.deal("purses", "pot") if any(zones["hand"]) else zones)

    def settle(self, zones):
        """The best bid takes the pot. After a tie, the pot stays for the next round."""
        bids, best = zones["bid"], max(zones["bid"])
        return zones.move("pot", ("won", bids.index(best))) if bids.count(best) == 1 else zones

    def scores(self, state):
        return tuple(sum(purses) for purses in state.zones["won"])
