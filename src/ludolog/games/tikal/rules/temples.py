"""Uncovering temples, guarding them, and who holds each."""

from ludolog.games.tikal.board import put
from ludolog.games.tikal.components import GUARD_COST, GUARDS, LEVELS, TOP_LEVEL, UNCOVER_COST
from ludolog.games.tikal.grid import CELLS, SPACE_AT, written
from ludolog.games.tikal.moves import Guard, Uncover
from ludolog.games.tikal.rules.refusals import overworked, too_dear, unexplored
from ludolog.games.tikal.state import GUARDING, REMOVED, Expedition, State, adding
from ludolog.rules import Cell, Move, Refusal, replace

_UNCOVERS = [Uncover(cell) for cell in CELLS]
_GUARDS = [Guard(cell) for cell in CELLS]


def guard_owner(state: State, space: int) -> int | None:
    for seat, expedition in enumerate(state.expeditions):
        if space in expedition.guards:
            return seat
    return None


def strongest(forces: list[int]) -> int | None:
    """The seat with more force than each other seat."""
    most = max(forces)
    return forces.index(most) if forces.count(most) == 1 else None


def majority(state: State, space: int) -> int | None:
    return strongest([expedition.force(space) for expedition in state.expeditions])


def holder(state: State, space: int) -> int | None:
    """The seat that would score a temple now."""
    guard = guard_owner(state, space)
    return majority(state, space) if guard is None else guard


def temple_work(state: State, own: Expedition, space: int) -> list[Move]:
    """The uncover and the guard, where legal, for a seat that can pay for the first."""
    moves: list[Move] = []
    if guard_owner(state, space) is None:
        if state.board.stock[state.board.values[space] + 1] and state.may_work(space):
            moves.append(_UNCOVERS[space])
        may_guard = state.action_points >= GUARD_COST and len(own.guards) < GUARDS
        if may_guard and majority(state, space) == state.seat:
            moves.append(_GUARDS[space])
    return moves


def _no_open_temple(state: State, cell: Cell) -> Refusal | None:
    if refusal := unexplored(state, cell):
        return refusal
    if not state.board.values[SPACE_AT[cell]]:
        return Refusal("not-temple", f"There is no temple on {written(cell)}.")
    if (owner := guard_owner(state, SPACE_AT[cell])) is not None:
        return Refusal("guarded", f"Seat {owner} already guards the temple on {written(cell)}.")
    return None


def why_not_uncover(state: State, move: Uncover) -> Refusal | None:
    if refusal := _no_open_temple(state, move.at):
        return refusal
    space = SPACE_AT[move.at]
    level = state.board.values[space] + 1
    if level > TOP_LEVEL:
        message = f"The temple on {written(move.at)} is at {TOP_LEVEL}, the highest level."
        return Refusal("top-level", message)
    if not state.board.stock[level]:
        return Refusal(
            "out-of-stock",
            f"The temple on {written(move.at)} needs a level {level}, "
            f"and the stock has 0 of {LEVELS[level]} left.",
        )
    return overworked(state, space, "uncover") or too_dear(state, "uncovering", UNCOVER_COST)


def why_not_guard(state: State, move: Guard) -> Refusal | None:
    if len(state.expeditions[state.seat].guards) == GUARDS:
        return Refusal("no-guard-left", f"You have already set your {GUARDS} guards.")
    if refusal := _no_open_temple(state, move.at):
        return refusal
    space = SPACE_AT[move.at]
    if majority(state, space) != state.seat:
        forces = [expedition.force(space) for expedition in state.expeditions]
        own = forces.pop(state.seat)
        return Refusal(
            "no-majority",
            f"A guard needs the majority on {written(move.at)}: "
            f"your force there is {own}, and the strongest rival's is {max(forces)}.",
        )
    return too_dear(state, "guard", GUARD_COST)


def uncover(state: State, move: Uncover) -> State:
    board, space = state.board, SPACE_AT[move.at]
    level = board.values[space] + 1
    stock = put(board.stock, level, board.stock[level] - 1)
    return replace(
        state,
        board=replace(board, values=put(board.values, space, level), stock=stock),
        worked=adding(state.worked, space),
        action_points=state.action_points - UNCOVER_COST,
    )


def guard(state: State, move: Guard) -> State:
    """An explorer stands guard if one is there. The seat's other figures there leave the game."""
    own, space = state.expeditions[state.seat], SPACE_AT[move.at]
    explorers, leader = own.explorers.count(space), own.leader
    if leader == space:
        leader = REMOVED if explorers else GUARDING
    own = replace(
        own,
        explorers=tuple(other for other in own.explorers if other != space),
        leader=leader,
        removed=own.removed + max(explorers - 1, 0),
        guards=adding(own.guards, space),
    )
    return state.spend(GUARD_COST, own)
