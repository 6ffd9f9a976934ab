"""What is true of every game of Rune, for the fuzzer."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import combinations

from ludolog.games.rune.board import size
from ludolog.games.rune.components import (
    CARDS,
    HAND_SIZE,
    LETTERS,
    LONGEST_SOLO_LINE,
    runes_at,
    turned,
)
from ludolog.games.rune.moves import Discard, Lay
from ludolog.games.rune.rules.zones import controlled
from ludolog.games.rune.state import State
from ludolog.rules import Dealt, Played

Event = Played | Dealt
TURNS = {"solo": range(3, 9), "duel": range(6, 17), "teams": range(12, 25)}
_TOO_LONG = re.compile(
    "|".join(letter * (limit + 1) for letter, limit in zip(LETTERS, LONGEST_SOLO_LINE, strict=True))
)


def _every_card_is_somewhere(state: State) -> bool:
    laid = [lay.card for lay in state.laid[1:]]
    cards = [*map(int, state.undealt.pieces), *sum(state.hands, ()), *laid, *state.discarded]
    return state.deck_size >= 0 and Counter(cards) == dict.fromkeys(CARDS, state.mode.copies)


def _hands_follow_masters(state: State) -> bool:
    if state.step == "deal":
        return all(len(hand) <= HAND_SIZE for hand in state.hands)
    spare = HAND_SIZE - state.mode.masters
    for seat, (hand, masters) in enumerate(zip(state.hands, state.masters_left, strict=True)):
        held = len(hand) + (seat == state.turn and state.step in ("follow", "draw"))
        if held != masters + spare and (held, masters) != (0, 0):
            return False
    return True


def _every_master_is_somewhere(state: State) -> bool:
    places = zip(state.masters_left, state.board.masters, state.masters_lost, strict=True)
    return all(
        min(left, lost) >= 0 and left + size(put) + lost == state.mode.masters
        for left, put, lost in places
    )


def _the_end_leaves_nothing_to_play(state: State) -> bool:
    return state.step != "over" or not any(state.masters_left + state.hands)


def _each_player_has_one_token(state: State) -> bool:
    return all(
        state.holds_token(seat) + size(used) == state.grand_master
        for seat, used in enumerate(state.board.tokens)
    )


def _no_zone_has_two_owners(state: State) -> bool:
    return not controlled(state.board, 0) & controlled(state.board, 1)


def _nothing_shares_a_cell_with_its_kind(state: State) -> bool:
    board = state.board
    kinds = board.colours, board.masters, board.tokens
    pairs = [pair for sets in kinds for pair in combinations(sets, 2)]
    return not any(one & other for one, other in pairs) and not board.pieces & ~board.runes


def _runes_are_connected(state: State) -> bool:
    runes = state.board.runes
    return len(state.board.zones_at(runes, runes)) == 1


def _footprints_differ(state: State) -> bool:
    footprints = {(lay.at, lay.rotation % 2) for lay in state.laid}
    return len(footprints) == len(state.laid) == sum(map(size, state.board.footprints))


def _solo_lines_keep_their_limits(state: State) -> bool:
    if state.mode.name != "solo":
        return True
    _, rows = state.board.rows()
    return not any(map(_TOO_LONG.search, [*rows, *map("".join, zip(*rows, strict=True))]))


def _turn_count_is_in_range(state: State) -> bool:
    turns = TURNS[state.mode.name]
    return state.turns_played in turns if state.step == "over" else state.turns_played <= turns[-1]


def _runes_under_pieces_keep_their_colour(before: State, event: Event, after: State) -> bool:
    old = before.board.grown(after.board.top, after.board.down)
    pairs = zip(old.colours, after.board.colours, strict=True)
    return not any((was ^ now) & old.pieces for was, now in pairs)


def _pieces_never_move(before: State, event: Event, after: State) -> bool:
    old, new = before.board.grown(after.board.top, after.board.down), after.board
    pairs = zip(old.masters + old.tokens, new.masters + new.tokens, strict=True)
    return not any(was & ~now for was, now in pairs)


def _only_cards_add_runes_and_five_at_most(before: State, event: Event, after: State) -> bool:
    old, new = before.board.grown(after.board.top, after.board.down).runes, after.board.runes
    is_lay = isinstance(event, Played) and isinstance(event.move, Lay)
    return not old & ~new and size(new & ~old) <= (5 if is_lay else 0)


def _only_beside_changes_colours(before: State, event: Event, after: State) -> bool:
    if not (isinstance(event, Played) and isinstance(event.move, Lay)):
        return True
    old, new = before.board.letters(), after.board.letters()
    card = runes_at(turned(before.faces[event.move.card], event.move.rotation), event.move.at)
    beside = all(
        old.get(cell, letter) == letter
        for (row, col), letter in card.items()
        for cell in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1))
        if cell not in card
    )
    return new == old | card and (beside or old.items() <= new.items())


def _drawing_never_reopens(before: State, event: Event, after: State) -> bool:
    return before.drawing_is_open or (
        not after.drawing_is_open and after.deck_size == before.deck_size
    )


def _each_turn_uses_one_card(before: State, event: Event, after: State) -> bool:
    uses_card = isinstance(event, Played) and isinstance(event.move, Lay | Discard)
    return after.turns_played == before.turns_played + uses_card


OF_STATES: dict[str, Callable[[State], bool]] = {
    "every-card-is-somewhere": _every_card_is_somewhere,
    "hands-follow-masters": _hands_follow_masters,
    "every-master-is-somewhere": _every_master_is_somewhere,
    "the-end-leaves-nothing-to-play": _the_end_leaves_nothing_to_play,
    "each-player-has-one-token": _each_player_has_one_token,
    "no-zone-has-two-owners": _no_zone_has_two_owners,
    "nothing-shares-a-cell-with-its-kind": _nothing_shares_a_cell_with_its_kind,
    "runes-are-connected": _runes_are_connected,
    "footprints-differ": _footprints_differ,
    "solo-lines-keep-their-limits": _solo_lines_keep_their_limits,
    "turn-count-is-in-range": _turn_count_is_in_range,
}
OF_TRANSITIONS: dict[str, Callable[[State, Event, State], bool]] = {
    "runes-under-pieces-keep-their-colour": _runes_under_pieces_keep_their_colour,
    "pieces-never-move": _pieces_never_move,
    "only-cards-add-runes-and-five-at-most": _only_cards_add_runes_and_five_at_most,
    "only-beside-changes-colours": _only_beside_changes_colours,
    "drawing-never-reopens": _drawing_never_reopens,
    "each-turn-uses-one-card": _each_turn_uses_one_card,
}
