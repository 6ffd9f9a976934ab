"""Draft: everyone picks a card at once and passes the rest on. Sets of a fruit score."""

from collections import Counter
from typing import Literal

from ludolog.rules import Move, ZoneRules, Zones, frozen

FRUITS = ("fig", "lime", "pear", "plum", "sloe")


@frozen
class Pick(Move):
    notation = "pick {card}"
    card: Literal[*FRUITS]


@frozen
class State:
    zones: Zones
    round: int = 1


class Draft(ZoneRules):
    name = "draft"
    player_counts = (2, 3, 4)
    state_type = State
    move_types = (Pick,)
    shared_zones = {"deck": "nobody"}
    seat_zones = {"hand": "owner", "picked": "owner", "kept": "everyone"}
    carries = {Pick: ("card", "hand", "picked")}

    def set_up(self, players, options):
        return State(self.lay_out(players, deck=FRUITS * 7).deal("deck", "hand", 4))

    def to_move(self, state):
        hands, picked = state.zones["hand"], state.zones["picked"]
        return [seat for seat, hand in enumerate(hands) if hand and not picked[seat]]

    def legal_moves(self, state, seat):
        return [Pick(card) for card in dict.fromkeys(state.zones["hand", seat])]

    def after_move(self, state, seat, move):
        if self.to_move(state):
            return state
        zones = state.zones.move("picked", "kept").swap("hand")
        if state.round == 1 and not any(zones["hand"]):
            return State(zones.deal("deck", "hand", 4), round=2)
        return State(zones, state.round)

    def scores(self, state):
        return tuple(sum(n * n for n in Counter(kept).values()) for kept in state.zones["kept"])
