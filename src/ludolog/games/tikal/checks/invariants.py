"""Facts that hold throughout every game."""

from collections import Counter
from collections.abc import Callable

from ludolog.games.tikal.board import VOLCANOES
from ludolog.games.tikal.components import (
    ACTION_POINTS,
    CAMPS,
    EXPLORERS,
    GUARDS,
    LEVELS,
    PRICES,
    SCORING_ROUNDS,
    STACK,
    TILES,
    TOP_LEVEL,
    TREASURE_KINDS,
    WAFERS_OF_A_KIND,
)
from ludolog.games.tikal.grid import NEIGHBOURS, SPACE_AT, SPACES, opposite
from ludolog.games.tikal.moves import Bid, Walk
from ludolog.games.tikal.state import GUARDING, IN_RESERVE, REMOVED, State
from ludolog.rules import Dealt, Played

Event = Played | Dealt

#: The first and last places in the stack at which each volcano can lie.
_VOLCANO_PLACES = ((7, 12), (18, 22), (28, 32))


def _laid(state: State) -> list[str]:
    return [tile for tile in state.board.tiles if tile in STACK]


def figures_are_conserved(state: State) -> bool:
    """Every expedition has 18 explorers and one leader, wherever they are."""
    return all(
        own.reserve + len(own.explorers) + len(own.guards) + own.removed
        == EXPLORERS + (own.leader == GUARDING)
        and min(own.reserve, own.removed) >= 0
        and (own.leader in SPACES or own.leader in (IN_RESERVE, GUARDING, REMOVED))
        and (bool(own.guards) or (own.leader not in (GUARDING, REMOVED) and not own.removed))
        for own in state.expeditions
    )


def two_camps_and_two_guards_at_most(state: State) -> bool:
    return all(len(own.camps) <= CAMPS and len(own.guards) <= GUARDS for own in state.expeditions)


def tiles_are_conserved(state: State) -> bool:
    display = state.auction.display if state.auction else ()
    in_hand = [state.tile] if state.tile else []
    return sorted([*state.tiles_left, *display, *in_hand, *_laid(state)]) == sorted(STACK)


def board_is_full_at_the_end(state: State) -> bool:
    return state.phase != "over" or (all(state.board.tiles) and state.wafer_pool == 0)


def wafers_are_conserved(state: State) -> bool:
    """There are three of each kind, and the pool has one for each mask that is not yet laid."""
    kinds = all(
        state.wafers.pieces.count(str(kind)) + sum(own.treasures[kind] for own in state.expeditions)
        == WAFERS_OF_A_KIND
        for kind in TREASURE_KINDS
    )
    unlaid = [STACK[name] for name in STACK.keys() - state.board.tiles]
    return kinds and state.wafer_pool == sum(t.value for t in unlaid if t.terrain == "treasure")


def levels_are_conserved(state: State) -> bool:
    board = state.board
    used = Counter(
        level
        for name, value in zip(board.tiles, board.values, strict=True)
        if value
        for level in range(TILES[name].value + 1, value + 1)
    )
    return all(board.stock[level] + used[level] == count for level, count in LEVELS.items())


def temples_never_pass_ten(state: State) -> bool:
    return max(state.board.values) <= TOP_LEVEL


def pieces_stand_on_explored_ground(state: State) -> bool:
    """Nothing is on a volcano or an empty space, a camp is in a clearing, a guard on a temple."""
    board = state.board
    return all(
        all(board.terrain(space) not in (None, "volcano") for space in own.occupied())
        and all(board.terrain(space) in ("jungle", "treasure") for space in own.camps)
        and not any(board.wafers[space] for space in own.camps)
        and all(board.terrain(space) == "temple" for space in own.guards)
        for own in state.expeditions
    )


def one_camp_or_guard_a_hex(state: State) -> bool:
    spaces = [space for own in state.expeditions for space in (*own.camps, *own.guards)]
    return len(spaces) == len(set(spaces))


def action_points_stay_in_range(state: State) -> bool:
    return 0 <= state.action_points <= ACTION_POINTS


def scores_are_never_negative(state: State) -> bool:
    return all(own.score >= 0 for own in state.expeditions)


def every_seat_has_equal_turns(state: State) -> bool:
    """A game has 4 scoring rounds and 36 + 4n action turns, and each seat lays 36/n tiles."""
    players, laid = len(state.expeditions), [own.tiles_laid for own in state.expeditions]
    if state.phase != "over":
        return max(laid) - min(laid) <= 1 and state.rounds_scored < SCORING_ROUNDS
    return (
        state.rounds_scored == SCORING_ROUNDS
        and state.turns_played == len(STACK) + SCORING_ROUNDS * players
        and laid == [len(STACK) // players] * players
    )


def volcanoes_come_in_their_places(state: State) -> bool:
    stack = state.tiles_left
    drawn, volcanoes = len(STACK) - len(stack), len(VOLCANOES.difference(stack))
    due = sum(last <= drawn for _, last in _VOLCANO_PLACES)
    return due <= volcanoes <= sum(first <= drawn for first, _ in _VOLCANO_PLACES)


def wafers_on_a_hex_never_increase(before: State, event: Event, after: State) -> bool:
    rows = zip(before.board.tiles, before.board.wafers, after.board.wafers, strict=True)
    return all(now <= was for tile, was, now in rows if tile)


def temples_never_fall(before: State, event: Event, after: State) -> bool:
    return all(map(int.__le__, before.board.values, after.board.values))


def guarded_temples_never_change(before: State, event: Event, after: State) -> bool:
    return all(
        space in now.guards and before.board.values[space] == after.board.values[space]
        for was, now in zip(before.expeditions, after.expeditions, strict=True)
        for space in was.guards
    )


def scores_fall_only_by_a_winning_bid(before: State, event: Event, after: State) -> bool:
    pairs = zip(before.expeditions, after.expeditions, strict=True)
    changes = [now.score - was.score for was, now in pairs]
    if not (before.auction and isinstance(event, Played) and before.phase == "bid"):
        return min(changes) >= 0
    price = event.move.amount if isinstance(event.move, Bid) else before.auction.bid
    paid = price if after.phase == "choose" else 0
    return changes == [-paid if seat == after.seat else 0 for seat in range(len(changes))]


def crossings_cost_their_stones(before: State, event: Event, after: State) -> bool:
    board = after.board
    if (board.tiles, board.crossings) == (before.board.tiles, before.board.crossings):
        return True
    stones = {
        space: board.stones(space)
        for space, tile in enumerate(board.tiles)
        if tile and tile not in VOLCANOES
    }
    return all(
        board.crossings[space][side]
        == (
            stones[space][side] + stones[other][opposite(side)]
            if {space, other} <= stones.keys()
            else 0
        )
        for space in SPACES
        for other, side in NEIGHBOURS[space].items()
    )


def actions_cost_their_price(before: State, event: Event, after: State) -> bool:
    """An action is paid for in full, and the turn ends when the points run out and not before."""
    if not isinstance(event, Played):
        return True
    move = event.move
    if isinstance(move, Walk):
        source = SPACE_AT[move.source]
        price = before.board.crossings[source][NEIGHBOURS[source][SPACE_AT[move.target]]]
    elif (price := PRICES.get(move.kind, 0)) == 0:
        return True
    left = after.action_points if after.turns_played == before.turns_played else 0
    return left == before.action_points - price


def _name(fact: Callable[..., bool]) -> str:
    return fact.__name__.replace("_", "-")


OF_STATES: dict[str, Callable[[State], bool]] = {
    _name(fact): fact
    for fact in (
        figures_are_conserved,
        two_camps_and_two_guards_at_most,
        tiles_are_conserved,
        board_is_full_at_the_end,
        wafers_are_conserved,
        levels_are_conserved,
        temples_never_pass_ten,
        pieces_stand_on_explored_ground,
        one_camp_or_guard_a_hex,
        action_points_stay_in_range,
        scores_are_never_negative,
        every_seat_has_equal_turns,
        volcanoes_come_in_their_places,
    )
}
OF_TRANSITIONS: dict[str, Callable[[State, Event, State], bool]] = {
    _name(fact): fact
    for fact in (
        wafers_on_a_hex_never_increase,
        temples_never_fall,
        guarded_temples_never_change,
        scores_fall_only_by_a_winning_bid,
        crossings_cost_their_stones,
        actions_cost_their_price,
    )
}
