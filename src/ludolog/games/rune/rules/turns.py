"""The order of play: what may be done at each step of a turn, and what follows from it."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ludolog.games.rune.components import HAND_SIZE
from ludolog.games.rune.moves import Decline, Discard, DrawCard, Lay, PutMaster, UseToken
from ludolog.games.rune.rules.masters import (
    free_runes,
    master_moves,
    token_moves,
    with_master,
    with_token,
)
from ludolog.games.rune.rules.placement import first_placements, placements
from ludolog.games.rune.state import State, Step
from ludolog.rules import Dealt, Move, Played, replace

T = TypeVar("T")
_DRAW, _DECLINE = DrawCard(), Decline()


def legal_moves(state: State) -> Sequence[Move]:
    board, seat = state.board, state.turn
    if state.step == "lay":
        return _lays(state) or [*map(Discard, dict.fromkeys(state.hands[seat]))]
    if state.new_master:
        return [*token_moves(board, seat, state.new_master), _DECLINE]
    masters = master_moves(board, seat)
    return [_DRAW, *masters] if state.drawing_is_open else masters


def _lays(state: State) -> list[Lay]:
    hand = state.hands[state.turn]
    if len(state.laid) != 1 or state.turn:
        return placements(state.board, state.turn, hand, state.faces)
    # The first turn has a quarter of a random duel's placements, so they are worked out once.
    by_card = first_placements(state.board, state.faces)
    moves = []
    for card in dict.fromkeys(hand):
        moves += by_card[card]
    return moves


def apply(state: State, event: Played | Dealt) -> State:
    if isinstance(event, Played):
        return _EFFECTS[type(event.move)](state, event.move)
    return _deal(state, event.piece)


def _lay(state: State, move: Lay) -> State:
    board = state.board.with_card(state.faces[move.card], move.rotation, move.at)
    hands = _hands_without(state, move.card)
    return _follow(
        replace(state, board=board, hands=hands, laid=(*state.laid, move), step="follow")
    )


def _discard(state: State, move: Discard) -> State:
    hands = _hands_without(state, move.card)
    discarded = tuple(sorted((*state.discarded, move.card)))
    return _follow(replace(state, hands=hands, discarded=discarded, step="follow"))


def _follow(state: State) -> State:
    """After the card: the choice of a draw or a Master, unless the player has no choice to make."""
    seat = state.turn
    if not state.masters_left[seat]:
        return replace(state, step="draw") if state.drawing_is_open else _end_turn(state)
    if state.drawing_is_open or free_runes(state.board, seat):
        return state
    lost = _with(state.masters_lost, seat, state.masters_lost[seat] + 1)
    left = _with(state.masters_left, seat, state.masters_left[seat] - 1)
    return _end_turn(replace(state, masters_left=left, masters_lost=lost))


def _draw(state: State, move: DrawCard) -> State:
    return replace(state, step="draw")


def _put_master(state: State, move: PutMaster) -> State:
    seat = state.turn
    board = with_master(state.board, seat, move.at)
    left = _with(state.masters_left, seat, state.masters_left[seat] - 1)
    if state.holds_token(seat) and token_moves(board, seat, move.at):
        return replace(state, board=board, masters_left=left, step="token", new_master=move.at)
    turn, step = _next_turn(state.hands, seat)
    return replace(state, board=board, masters_left=left, turn=turn, step=step)


def _use_token(state: State, move: UseToken) -> State:
    board = with_token(state.board, state.turn, move)
    return _end_turn(replace(state, board=board, new_master=None))


def _decline(state: State, move: Decline) -> State:
    return _end_turn(replace(state, new_master=None))


_EFFECTS: dict[type[Move], Callable[[State, Any], State]] = {
    Lay: _lay,
    Discard: _discard,
    DrawCard: _draw,
    PutMaster: _put_master,
    UseToken: _use_token,
    Decline: _decline,
}


def _deal(state: State, piece: str) -> State:
    seat = state.turn
    hand = tuple(sorted((*state.hands[seat], int(piece))))
    hands, undealt = _with(state.hands, seat, hand), state.undealt.without(piece)
    if state.step == "draw":
        turn, step = _next_turn(hands, seat)
        return replace(state, hands=hands, undealt=undealt, turn=turn, step=step)
    if len(hand) < HAND_SIZE:
        return replace(state, hands=hands, undealt=undealt)
    if seat + 1 < len(hands):
        return replace(state, hands=hands, undealt=undealt, turn=seat + 1)
    return replace(state, hands=hands, undealt=undealt, turn=0, step="lay")


def _end_turn(state: State) -> State:
    turn, step = _next_turn(state.hands, state.turn)
    return replace(state, turn=turn, step=step)


def _next_turn(hands: tuple[tuple[int, ...], ...], seat: int) -> tuple[int, Step]:
    """The next seat that holds a card, which may be the same one. With none, the game is over."""
    for _ in hands:
        seat = (seat + 1) % len(hands)
        if hands[seat]:
            return seat, "lay"
    return 0, "over"


def _hands_without(state: State, card: int) -> tuple[tuple[int, ...], ...]:
    hand = list(state.hands[state.turn])
    hand.remove(card)
    return _with(state.hands, state.turn, tuple(hand))


def _with(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    values = list(by_seat)
    values[seat] = value
    return tuple(values)
