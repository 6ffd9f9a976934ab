"""Tricks: pass two cards to the left, follow suit, and avoid taking hearts."""

from typing import Annotated

from ludolog.rules import Move, OneOf, ZoneRules, Zones, frozen, replace

SUITS = {suit: [f"{suit}{rank}" for rank in range(1, 7)] for suit in "CDHS"}
CARDS = [card for suit in SUITS.values() for card in suit]


@frozen
class Pass(Move):
    notation = "pass {card}"
    card: Annotated[str, OneOf(CARDS)]


@frozen
class Play(Move):
    notation = "play {card}"
    card: Annotated[str, OneOf(CARDS)]


@frozen
class State:
    zones: Zones
    #: None while cards are being passed.
    turn: int | None = None
    led: str | None = None


class Tricks(ZoneRules):
    name = "tricks"
    player_counts = (3, 4)
    state_type = State
    move_types = (Pass, Play)
    shared_zones = {"deck": "nobody"}
    seat_zones = {"hand": "owner", "passed": "owner", "played": "everyone", "taken": "everyone"}
    carries = {Pass: ("card", "hand", "passed"), Play: ("card", "hand", "played")}

    def set_up(self, players, options):
        return State(self.lay_out(players, deck=CARDS).deal("deck", "hand", len(CARDS) // players))

    def to_move(self, state):
        if state.turn is None:
            return [seat for seat, cards in enumerate(state.zones["passed"]) if len(cards) < 2]
        return [state.turn] if state.zones["hand", state.turn] else []

    def legal_moves(self, state, seat):
        hand = state.zones["hand", seat]
        if state.turn is None:
            return [Pass(card) for card in hand]
        return [Play(card) for card in [card for card in hand if card[0] == state.led] or hand]

    def after_move(self, state, seat, move):
        zones = state.zones
        if isinstance(move, Pass):
            return (
                state
                if self.to_move(state)
                else State(zones.swap("passed").move("passed", "hand"), 0)
            )
        led, played = state.led or move.card[0], zones["played"]
        if move.card[0] != led:
            zones = zones.rule_out(("hand", seat), SUITS[led])
        if not all(played):
            return replace(state, zones=zones, turn=(seat + 1) % len(played), led=led)
        winner = played.index(max(cards for cards in played if cards[0][0] == led))
        return State(zones.move("played", ("taken", winner)), winner)

    def scores(self, state):
        return tuple(-sum(card[0] == "H" for card in cards) for cards in state.zones["taken"])
