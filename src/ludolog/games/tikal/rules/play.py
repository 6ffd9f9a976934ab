"""Which moves belong to which phase, and the rule and effect of each."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ludolog.games.tikal import moves
from ludolog.games.tikal.components import DIG_COST, SWAP_COST, UNCOVER_COST
from ludolog.games.tikal.rules import bidding, placement, temples, travel, treasures, turns
from ludolog.games.tikal.state import Phase, State
from ludolog.rules import Dealt, Move, Played, Refusal


class Rule(NamedTuple):
    phase: Phase
    #: None for a move that is always legal in its phase.
    why_not: Callable[[State, Any], Refusal | None] | None
    effect: Callable[[State, Any], State]


RULES: dict[type[Move], Rule] = {
    moves.Lay: Rule("place", placement.why_not_lay, placement.lay),
    moves.Enter: Rule("act", travel.why_not_enter, travel.enter),
    moves.Transfer: Rule("act", travel.why_not_transfer, travel.transfer),
    moves.Walk: Rule("act", travel.why_not_walk, travel.walk),
    moves.Uncover: Rule("act", temples.why_not_uncover, temples.uncover),
    moves.Dig: Rule("act", treasures.why_not_dig, treasures.dig),
    moves.Swap: Rule("act", treasures.why_not_swap, treasures.swap),
    moves.Camp: Rule("act", travel.why_not_camp, travel.camp),
    moves.Guard: Rule("act", temples.why_not_guard, temples.guard),
    moves.End: Rule("act", None, turns.end),
    moves.Bid: Rule("bid", bidding.why_not_bid, bidding.bid),
    moves.Pass: Rule("bid", None, bidding.drop_out),
    moves.Choose: Rule("choose", bidding.why_not_choose, turns.choose),
}

_END = moves.End()
EXPECTED = {
    "place": "first lay your tile",
    "act": "spend your action points, or end your turn",
    "bid": "bid or pass",
    "choose": "first choose a tile from the display",
}


def legal_moves(state: State) -> Sequence[Move]:
    if state.phase == "act":
        return _actions(state)
    if state.tile:
        return placement.placements(state.board, state.tile)
    return bidding.bids(state) if state.phase == "bid" else bidding.choices(state)


def _actions(state: State) -> list[Move]:
    own, points = state.expeditions[state.seat], state.action_points
    listed = travel.journeys(state, own)
    # Every other action costs at least as much as uncovering.
    if points >= UNCOVER_COST:
        values, wafers = state.board.values, state.board.wafers
        for space in own.occupied():
            if values[space]:
                listed += temples.temple_work(state, own, space)
            elif wafers[space] and points >= DIG_COST and state.may_work(space):
                listed.append(treasures.DIGS[space])
        if points >= SWAP_COST:
            listed += treasures.swaps(state, own)
        listed += travel.camp_sites(state, own)
    listed.append(_END)
    return listed


def why_illegal(state: State, move: Move) -> Refusal | None:
    phase, why_not, _ = RULES[type(move)]
    if phase == state.phase:
        return why_not(state, move) if why_not else None
    if phase in ("bid", "choose") and not state.auction:
        return Refusal("wrong-phase", f"'{move.kind}' is a move of the auction game only.")
    return Refusal("wrong-phase", f"You cannot {move.kind} now: {EXPECTED[state.phase]}.")


def apply(state: State, event: Played | Dealt) -> State:
    if isinstance(event, Played):
        state = RULES[type(event.move)].effect(state, event.move)
    elif state.phase == "dig":
        state = treasures.keep_wafer(state, event.piece)
    else:
        return turns.draw_tile(state, event.piece)
    if state.action_points or state.phase != "act":
        return state
    return turns.end_turn(state)
