"""Lanterns: you see every hand but your own. Together, light each colour from 1 up to 3."""

from typing import Literal

from ludolog.rules import Move, ZoneRules, Zones, frozen, replace

CARDS = [colour + number for colour in "bry" for number in "111223"]
# A player cannot name a card of their own, so each place in a hand is a zone.
SLOTS = ("left", "right")


@frozen
class Light(Move):
    notation = "light {slot}"
    slot: Literal[*SLOTS]


@frozen
class Hint(Move):
    notation = "hint {seat} {clue}"
    seat: int
    clue: Literal["b", "r", "y", "1", "2", "3"]


@frozen
class State:
    zones: Zones
    turn: int = 0
    #: Each hint so far: to whom, the clue, and the slots that it fitted.
    hints: tuple[tuple[int, str, tuple[str, ...]], ...] = ()


class Lanterns(ZoneRules):
    name = "lanterns"
    player_counts = (2, 3)
    state_type = State
    move_types = (Light, Hint)
    shared_zones = {"deck": "nobody", "lit": "everyone", "burnt": "everyone"}
    seat_zones = dict.fromkeys(SLOTS, "others")

    def set_up(self, players, options):
        return State(self.lay_out(players, deck=CARDS).deal("deck", "left").deal("deck", "right"))

    def to_move(self, state):
        return [state.turn] if state.zones["deck"] and len(state.zones["burnt"]) < 3 else []

    def legal_moves(self, state, seat):
        others = [one for one in range(len(state.zones["left"])) if one != seat]
        hints = [Hint(one, clue) for one in others for clue in "bry123" if len(state.hints) < 6]
        return [*map(Light, SLOTS), *hints]

    def after_move(self, state, seat, move):
        zones, turn = state.zones, (seat + 1) % len(state.zones["left"])
        if isinstance(move, Light):
            slot = move.slot, seat
            colour, number = zones[slot][0]
            fits = int(number) == 1 + sum(card[0] == colour for card in zones["lit"])
            zones = zones.move(slot, "lit" if fits else "burnt").deal("deck", slot)
            return replace(state, zones=zones, turn=turn)
        fitting = tuple(slot for slot in SLOTS if move.clue in zones[slot, move.seat][0])
        for slot in SLOTS:
            wrong = [card for card in CARDS if (move.clue in card) != (slot in fitting)]
            zones = zones.rule_out((slot, move.seat), wrong)
        return State(zones, turn, (*state.hints, (move.seat, move.clue, fitting)))

    def scores(self, state):
        return (len(state.zones["lit"]),) * len(state.zones["left"])
