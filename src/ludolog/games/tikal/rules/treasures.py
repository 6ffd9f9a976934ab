"""Digging for wafers, and swapping them."""

from functools import cache, lru_cache
from itertools import product

from ludolog.games.tikal.board import put
from ludolog.games.tikal.components import DIG_COST, SWAP_COST, TREASURE_KINDS
from ludolog.games.tikal.grid import CELLS, SPACE_AT, written
from ludolog.games.tikal.moves import Dig, Swap
from ludolog.games.tikal.rules.refusals import overworked, too_dear, unexplored
from ludolog.games.tikal.state import Expedition, State, adding
from ludolog.rules import Move, Refusal, replace

DIGS = [Dig(cell) for cell in CELLS]
_swap = cache(Swap)


def _singles(treasures: bytes) -> tuple[int, ...]:
    """The kinds that may be swapped: pairs and triplets are never split."""
    return tuple(kind for kind, held in enumerate(treasures) if held == 1)


def swaps(state: State, own: Expedition) -> list[Move]:
    moves: list[Move] = []
    for seat, rival in enumerate(state.expeditions):
        if seat != state.seat:
            moves += _swaps_with(seat, own.treasures, rival.treasures)
    return moves


@lru_cache(maxsize=1024)  # treasures seldom change hands
def _swaps_with(seat: int, own: bytes, theirs: bytes) -> list[Move]:
    pairs = product(_singles(own), _singles(theirs))
    return [_swap(seat, give, take) for give, take in pairs if give != take]


def why_not_dig(state: State, move: Dig) -> Refusal | None:
    if refusal := unexplored(state, move.at):
        return refusal
    space = SPACE_AT[move.at]
    if not state.board.wafers[space]:
        return Refusal("no-wafer", f"There is no wafer on {written(move.at)}.")
    return overworked(state, space, "dig") or too_dear(state, "dig", DIG_COST)


def _not_single(state: State, seat: int, kind: int) -> Refusal | None:
    held = state.expeditions[seat].treasures[kind] if kind in TREASURE_KINDS else 0
    if held == 1:
        return None
    holds = "You hold" if seat == state.seat else f"Seat {seat} holds"
    if not held:
        return Refusal("not-held", f"{holds} no treasure of kind {kind}.")
    return Refusal("splits-set", f"{holds} {held} of kind {kind}, and a set may not be split.")


def why_not_swap(state: State, move: Swap) -> Refusal | None:
    rivals = sorted(state.seats_from(state.seat)[1:])
    if move.opponent not in rivals:
        seats = " or ".join(map(str, rivals))
        return Refusal("no-opponent", f"You may swap with seat {seats}, not {move.opponent}.")
    if move.give == move.take:
        message = f"A swap is of two different kinds, and both are {move.give}."
        return Refusal("same-kind", message)
    return (
        _not_single(state, state.seat, move.give)
        or _not_single(state, move.opponent, move.take)
        or too_dear(state, "swap", SWAP_COST)
    )


def dig(state: State, move: Dig) -> State:
    """Lift a wafer. `keep_wafer` follows, once its kind has been dealt."""
    board, space = state.board, SPACE_AT[move.at]
    return replace(
        state,
        board=replace(board, wafers=put(board.wafers, space, board.wafers[space] - 1)),
        worked=adding(state.worked, space),
        action_points=state.action_points - DIG_COST,
        phase="dig",
    )


def _gaining(expedition: Expedition, kind: int, count: int = 1) -> Expedition:
    held = expedition.treasures
    return replace(expedition, treasures=put(held, kind, held[kind] + count))


def keep_wafer(state: State, piece: str) -> State:
    own = _gaining(state.expeditions[state.seat], int(piece))
    return replace(
        state,
        expeditions=state.with_expedition(state.seat, own),
        wafers=state.wafers.without(piece),
        phase="act",
    )


def swap(state: State, move: Swap) -> State:
    own = _gaining(_gaining(state.expeditions[state.seat], move.take), move.give, -1)
    rival = _gaining(_gaining(state.expeditions[move.opponent], move.give), move.take, -1)
    state = replace(state, expeditions=state.with_expedition(move.opponent, rival))
    return state.spend(SWAP_COST, own)
