"""Court: hold one card, draw one and play one. It has peeking, swapping and one reshuffle."""

from typing import Literal

from ludolog.rules import Move, ZoneRules, Zones, frozen, replace

RANK = {"spy": 1, "seer": 2, "duel": 3, "veil": 4, "purge": 5, "swap": 6, "crown": 8}
CARDS = ("spy",) * 4 + ("seer", "duel", "veil", "purge") * 2 + ("swap", "crown")


@frozen
class Guess(Move):
    notation = "spy {target} {card}"
    target: int
    card: Literal[*RANK]


@frozen
class Aim(Move):
    notation = "aim {card} {target}"
    card: Literal["seer", "duel", "purge", "swap"]
    target: int


@frozen
class Drop(Move):
    notation = "drop {card}"
    card: Literal[*RANK]


@frozen
class State:
    zones: Zones
    alive: tuple[int, ...]
    turn: int | None = 0
    veiled: frozenset[int] = frozenset()
    reshuffled: bool = False


class Court(ZoneRules):
    name = "court"
    player_counts = (2, 3, 4)
    state_type = State
    move_types = (Guess, Aim, Drop)
    shared_zones = {"deck": "nobody", "discards": "everyone"}
    seat_zones = {"hand": "owner"}

    def set_up(self, players, options):
        return State(self.lay_out(players, deck=CARDS).deal("deck", "hand"), (*range(players),))

    def to_move(self, state):
        return [] if state.turn is None else [state.turn]

    def legal_moves(self, state, seat):
        targets = [one for one in state.alive if one != seat and one not in state.veiled]
        moves = []
        for card in dict.fromkeys(state.zones["hand", seat]):
            if card in ("veil", "crown") or not targets:
                moves.append(Drop(card))
            elif card == "spy":
                moves += [Guess(one, guess) for one in targets for guess in RANK if guess != card]
            else:
                moves += [Aim(card, one) for one in targets]
        return moves

    def after_move(self, state, seat, move):
        card, target = "spy" if type(move) is Guess else move.card, getattr(move, "target", seat)
        mine, theirs = ("hand", seat), ("hand", target)
        zones, loser = state.zones.move(mine, "discards", card), None
        effect = None if type(move) is Drop else card
        fatal = move.card if effect == "spy" else "crown" if effect == "purge" else None
        if card == "crown" or (fatal and fatal in zones[theirs]):
            loser = target
        elif effect == "spy":
            zones = zones.rule_out(theirs, [move.card])
        elif effect == "seer":
            zones = zones.show(theirs, to=seat)
        elif effect == "purge":
            zones = zones.move(theirs, "discards")
        elif effect == "swap":
            zones = zones.swap(mine, theirs)
        elif effect == "duel":
            zones = zones.show(theirs, to=seat).show(mine, to=target)
            lead = RANK[zones[mine][0]] - RANK[zones[theirs][0]]
            loser = target if lead > 0 else seat if lead else None
        zones = zones if loser is None else zones.move(("hand", loser), "discards")
        alive = tuple(one for one in state.alive if one != loser)
        turn = next((one for one in alive if one > seat), alive[0])
        veiled = (state.veiled | {seat} if card == "veil" else state.veiled) - {turn}
        return self.after_deals(State(zones, alive, turn, veiled, state.reshuffled))

    def after_deals(self, state):
        """An empty hand is filled, and then the player draws. The deck may run out only once."""
        zones, hands = state.zones, state.zones["hand"]
        if len(hands[state.turn]) == 2:
            return state
        if len(state.alive) == 1 or (state.reshuffled and not zones["deck"]):
            return replace(state, zones=zones.show("hand"), turn=None)
        seat = next((one for one in state.alive if not hands[one]), state.turn)
        zones = zones.deal("deck", ("hand", seat), refill="discards")
        return replace(state, zones=zones, reshuffled=state.reshuffled or not zones["deck"])

    def scores(self, state):
        hands = state.zones["hand"]
        if state.turn is None:
            return tuple(sum(RANK[card] for card in hand) for hand in hands)
        return tuple(int(seat in state.alive) for seat in range(len(hands)))
