"""Rounds: new hands, whose turn is next, and the end of a round."""

from functools import cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import FEAR, HAND_SIZE, ROUNDS, SITE_OF
from ludolog.games.arnak.rules.assistants import all_ready
from ludolog.games.arnak.rules.decks import DealCard, deck_size, discard, each_card, gain_fear
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.market import move_staff, refill
from ludolog.games.arnak.rules.rival import ARROWS, DealArrow, RivalTurn
from ludolog.games.arnak.rules.steps import Automatic, Question, Steps
from ludolog.games.arnak.rules.turns import TURN
from ludolog.games.arnak.state import Player, State, push, with_me
from ludolog.rules import Move, Pile, frozen, replace


@frozen
class HandOver(Effect):
    """The effects that follow are this seat's."""

    seat: int


class StartRound(Effect):
    __slots__ = ()


class AfterRival(Effect):
    __slots__ = ()


class NextTurn(Effect):
    __slots__ = ()


class KeepOrDiscard(Effect):
    __slots__ = ()


class CleanUp(Effect):
    __slots__ = ()


_hand_over = cache(HandOver)
_DEAL_CARD = DealCard()
_SEATS_TURN = (*TURN, NextTurn())


def _change_seat(state: State, step: HandOver) -> State:
    return replace(state, turn=step.seat)


@cache
def _clockwise(first: int, players: int) -> list[int]:
    return [(first + offset) % players for offset in range(players)]


def _start_round(state: State, step: StartRound) -> State:
    steps: list[Effect] = []
    for seat, player in enumerate(state.players):
        cards = min(HAND_SIZE - len(player.hand), deck_size(player))
        steps += [_hand_over(seat), *[_DEAL_CARD] * cards]
    if state.rival:
        return push(state, *steps, DealArrow(), RivalTurn(), AfterRival())
    return push(state, *steps, _hand_over(state.first), *_SEATS_TURN)


def _next_turn(state: State, step: NextTurn) -> State:
    if state.rival and len(state.rival.turned) < len(ARROWS):
        return push(state, RivalTurn(), AfterRival())
    for seat in _clockwise(state.turn + 1, len(state.players)):
        if not state.players[seat].passed:
            return replace(state, turn=seat, stack=_SEATS_TURN)
    return _end_round(state)


def _after_rival(state: State, step: AfterRival) -> State:
    return push(state, NextTurn()) if state.me.passed else push(state, *_SEATS_TURN)


def fear_due(state: State, player: Player) -> int:
    """How much Fear the player's archaeologists would bring home now."""
    if "fearless" in player.flags:
        return 0
    guardians = state.island.guardians
    return sum([guardians[SITE_OF[space].place] is not None for space in player.at])


def _end_round(state: State) -> State:
    steps: list[Effect] = []
    for seat in _clockwise(state.first, len(state.players)):
        state = replace(state, turn=seat)
        for _ in range(fear_due(state, state.me)):
            state = gain_fear(state, FEAR)
        state = with_me(state, replace(state.me, at=()))
        if state.me.hand:
            steps += [_hand_over(seat), KeepOrDiscard()]
    if state.rival:
        state = replace(state, rival=replace(state.rival, at=()))
    return state if state.round == ROUNDS else push(state, *steps, CleanUp())


def _discards(state: State, step: KeepOrDiscard) -> list[Move]:
    return [*each_card(moves.Discard, state.me.hand), moves.DONE]


def _discard(state: State, step: KeepOrDiscard, move: moves.Discard | moves.Done) -> State:
    return push(discard(state, move.card), step) if isinstance(move, moves.Discard) else state


def _rested(player: Player, pile_name: str) -> Player:
    return replace(
        player,
        deck=(*player.deck, Pile(pile_name, player.played)) if player.played else player.deck,
        played=(),
        assistants=all_ready(player.assistants),
        flags=(),
        passed=False,
    )


def _clean_up(state: State, step: CleanUp) -> State:
    number = state.round + 1
    players = [_rested(one, f"deck-{seat}-{number}") for seat, one in enumerate(state.players)]
    state = replace(
        state,
        players=tuple(players),
        rival=state.rival and replace(state.rival, turned=()),
        round=number,
        first=(state.first + 1) % len(players),
        stack=(StartRound(),),
    )
    return refill(move_staff(state))


STEPS: Steps = {
    HandOver: Automatic(_change_seat),
    StartRound: Automatic(_start_round),
    NextTurn: Automatic(_next_turn),
    AfterRival: Automatic(_after_rival),
    KeepOrDiscard: Question(_discards, _discard, free_actions=False),
    CleanUp: Automatic(_clean_up),
}
