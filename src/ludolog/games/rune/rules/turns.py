"""The order of play: what may be done at each step of a turn, and what follows from it."""

from collections.abc import Sequence
from typing import Any, TypeVar

from ludolog.games.rune.board import stamps_of
from ludolog.games.rune.components import HAND_SIZE
from ludolog.games.rune.moves import Decline, Discard, DrawCard, Lay, PutMaster, UseToken
from ludolog.games.rune.rules.masters import (
    free_runes,
    master_moves,
    token_moves,
    with_master,
    with_token,
)
from ludolog.games.rune.rules.placement import placements
from ludolog.games.rune.state import State
from ludolog.rules import Move, replace

T = TypeVar("T")
_DRAW, _DECLINE = DrawCard(), Decline()


def legal_moves(state: State) -> Sequence[Move]:
    board, seat = state.board, state.turn
    if state.step == "lay":
        hand = state.hands[seat]
        return placements(board, seat, hand, state.faces) or [*map(Discard, dict.fromkeys(hand))]
    if state.new_master:
        return [*token_moves(board, seat, state.new_master), _DECLINE]
    masters = master_moves(board, seat)
    return [_DRAW, *masters] if state.drawing_is_open else masters


def play(state: State, move: Move) -> State:
    board, seat = state.board, state.turn
    if isinstance(move, Lay):
        board = board.with_card(stamps_of(state.faces[move.card])[move.rotation], move.at)
        hands = _hands_without(state, move.card)
        laid = (*state.laid, move)
        return _follow(replace(state, board=board, hands=hands, laid=laid, step="follow"))
    if isinstance(move, PutMaster):
        return _put_master(state, move)
    if isinstance(move, DrawCard):
        return replace(state, step="draw")
    if isinstance(move, Discard):
        hands = _hands_without(state, move.card)
        discarded = tuple(sorted((*state.discarded, move.card)))
        return _follow(replace(state, hands=hands, discarded=discarded, step="follow"))
    if isinstance(move, UseToken):
        board = with_token(board, seat, move)
    return _end_turn(state, state.hands, board=board, new_master=None)


def deal(state: State, piece: str) -> State:
    seat = state.turn
    hand = tuple(sorted((*state.hands[seat], int(piece))))
    hands, undealt = _with(state.hands, seat, hand), state.undealt.without(piece)
    if state.step == "draw":
        return _end_turn(state, hands, undealt=undealt)
    if len(hand) < HAND_SIZE:
        return replace(state, hands=hands, undealt=undealt)
    if seat + 1 < len(hands):
        return replace(state, hands=hands, undealt=undealt, turn=seat + 1)
    return replace(state, hands=hands, undealt=undealt, turn=0, step="lay")


def _follow(state: State) -> State:
    """After the card: the choice of a draw or a Master, unless the player has no choice to make."""
    seat = state.turn
    if not state.masters_left[seat]:
        if state.drawing_is_open:
            return replace(state, step="draw")
        return _end_turn(state, state.hands)
    if state.drawing_is_open or free_runes(state.board, seat):
        return state
    lost = _with(state.masters_lost, seat, state.masters_lost[seat] + 1)
    return _end_turn(state, state.hands, masters_left=_one_master_less(state), masters_lost=lost)


def _put_master(state: State, move: PutMaster) -> State:
    seat = state.turn
    board, left = with_master(state.board, seat, move.at), _one_master_less(state)
    if state.holds_token(seat) and token_moves(board, seat, move.at):
        return replace(state, board=board, masters_left=left, step="token", new_master=move.at)
    return _end_turn(state, state.hands, board=board, masters_left=left)


def _end_turn(state: State, hands: tuple[tuple[int, ...], ...], **changes: Any) -> State:
    """Pass to the next seat that holds a card, which may be the same one."""
    for later in range(state.turn + 1, state.turn + 1 + len(hands)):
        if hands[seat := later % len(hands)]:
            return replace(state, hands=hands, turn=seat, step="lay", **changes)
    return replace(state, hands=hands, turn=0, step="over", **changes)


def _hands_without(state: State, card: int) -> tuple[tuple[int, ...], ...]:
    hand = list(state.hands[state.turn])
    hand.remove(card)
    return _with(state.hands, state.turn, tuple(hand))


def _one_master_less(state: State) -> tuple[int, ...]:
    return _with(state.masters_left, state.turn, state.masters_left[state.turn] - 1)


def _with(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    values = list(by_seat)
    values[seat] = value
    return tuple(values)
