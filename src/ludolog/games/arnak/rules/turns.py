"""A turn: one main action, any number of free actions, and its end."""

from collections.abc import Callable
from typing import Any

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ARTIFACT_FEE,
    ARTIFACTS,
    ASSISTANTS,
    CARDS,
    GUARDIANS,
    SLOT_OPTIONS,
    SLOT_POINTS,
)
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import holds
from ludolog.games.arnak.rules.assistants import own
from ludolog.games.arnak.rules.decks import discard, out_of_hand, send_to_exile
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.guardians import overcome, overcomings
from ludolog.games.arnak.rules.market import buy, purchases, refill
from ludolog.games.arnak.rules.payment import BOON_ICONS, pay, spend_helper
from ludolog.games.arnak.rules.placement import place, placements
from ludolog.games.arnak.rules.research import research, researches
from ludolog.games.arnak.rules.steps import Automatic, Question, Steps
from ludolog.games.arnak.state import Player, State, push, with_me
from ludolog.rules import Move, replace


class MainAction(Effect):
    __slots__ = ()


class EndTurn(Effect):
    __slots__ = ()


class EndFreeAction(Effect):
    __slots__ = ()


TURN = MainAction(), EndTurn()
_END_FREE_ACTION = EndFreeAction()
_PLACE, _OVERCOME, _BUY, _RESEARCH = fx.Place(), fx.Overcome(), fx.Buy(), fx.Research()

#: A main action that cards can also grant is that effect, with no discount.
ACTIONS: dict[type[Move], tuple[Callable[[State, Any, Any], State], Effect]] = {
    moves.Dig: (place, _PLACE),
    moves.Discover: (place, _PLACE),
    moves.Overcome: (overcome, _OVERCOME),
    moves.Buy: (buy, _BUY),
    moves.Research: (research, _RESEARCH),
    moves.Temple: (research, _RESEARCH),
}


def take_free_action(state: State, move: Move) -> State:
    """The question that was waiting comes back afterwards."""
    stack = (_END_FREE_ACTION, *state.stack)
    begun = type(state.stack[0]) is not MainAction
    return _take(replace(state, stack=stack, in_free_action=True), move, may_pass=not begun)


def is_free(move: Move) -> bool:
    if type(move) is moves.Play:
        return CARDS[move.card].free
    if type(move) is moves.Use:
        return move.helper in GUARDIANS or ASSISTANTS[move.helper].free
    return type(move) is moves.Slot


#: By its name, the move that plays a card or uses a helper. A travel boon only pays for travel.
_PLAYS_AND_USES = {
    **{name: shared(moves.Play, name) for name, card in CARDS.items() if card.effect},
    **{name: shared(moves.Use, name) for name in ASSISTANTS},
    **{name: shared(moves.Use, name) for name in GUARDIANS if not BOON_ICONS[name]},
}
_FREE = {name: move for name, move in _PLAYS_AND_USES.items() if is_free(move)}
_MAIN = {name: move for name, move in _PLAYS_AND_USES.items() if not is_free(move)}
_MAIN_WITHOUT_FEE = {name: move for name, move in _MAIN.items() if name not in ARTIFACTS}
_SLOTS = [(cost, shared(moves.Slot, name)) for name, (cost, _) in SLOT_OPTIONS.items()]


def _available(me: Player, allowed: dict[str, Move]) -> list[Move]:
    """Of some moves, those whose card is in hand, assistant is ready, or boon is unused."""
    listed = []
    for card in me.hand:  # only Fear can be there twice, and it is never played
        if card in allowed:
            listed.append(allowed[card])
    for assistant in me.assistants:
        if assistant.ready and assistant.id in allowed:
            listed.append(allowed[assistant.id])
    for guardian in me.boons:
        if guardian in allowed:
            listed.append(allowed[guardian])
    return listed


def free_actions(me: Player) -> list[Move]:
    listed = _available(me, _FREE)
    if me.idols and me.slotted < len(SLOT_POINTS):
        listed += [move for cost, move in _SLOTS if holds(me.stock, cost)]
    return listed


def _main_actions(state: State, step: MainAction) -> list[Move]:
    me = state.me
    listed = placements(state, _PLACE)
    if me.at and any(state.island.guardians):
        listed += overcomings(state, _OVERCOME)
    listed += purchases(state, _BUY)
    listed += researches(state, _RESEARCH)
    listed += _available(me, _MAIN if holds(me.stock, ARTIFACT_FEE) else _MAIN_WITHOUT_FEE)
    listed.append(moves.PASS)
    return listed


def _main_action(state: State, step: MainAction, move: Move) -> State:
    if type(move) is moves.Pass:
        return with_me(state, replace(state.me, passed=True))
    if action := ACTIONS.get(type(move)):
        resolve, effect = action
        return resolve(state, effect, move)
    return _take(state, move, may_pass=True)


def _take(state: State, move: Move, may_pass: bool) -> State:
    """Play a card, use an assistant or a boon, or slot an idol."""
    if isinstance(move, moves.Play):
        return _play(state, move.card, may_pass)
    me = state.me
    if isinstance(move, moves.Use):
        name = move.helper
        if name in GUARDIANS:
            effect = GUARDIANS[name].boon
        else:
            effect = ASSISTANTS[name].side(own(state, name).gold)
        return push(with_me(state, spend_helper(me, name)), effect)
    assert isinstance(move, moves.Slot)
    cost, effect = SLOT_OPTIONS[move.option]
    state = with_me(state, replace(me, idols=me.idols - 1, slotted=me.slotted + 1))
    return pay(push(state, effect), cost)


def _play(state: State, name: str, may_pass: bool) -> State:
    card = CARDS[name]
    effect = card.effect
    assert effect is not None
    if type(effect) is fx.ExileSelf:
        state = with_me(state, out_of_hand(state.me, name, played=False))
        return push(send_to_exile(state, name), effect.then)
    if not may_pass:
        effect = without_passing(effect)
    state = push(discard(state, name), effect)
    return pay(state, ARTIFACT_FEE) if card.kind == "artifact" else state


def without_passing(effect: Effect) -> Effect:
    """What a Watch or a Chronometer offers once the main action has begun."""
    if type(effect) is not fx.Either:
        return effect
    return replace(effect, options=tuple(o for o in effect.options if type(o) is not fx.Passing))


def _end_free_action(state: State, step: EndFreeAction) -> State:
    return replace(state, in_free_action=False)


def _pass_for(state: State, effect: fx.Passing) -> State:
    # A Watch or Chronometer begins as a free action, and turns out to be the main one.
    stack = tuple(step for step in state.stack if type(step) is not MainAction)
    return with_me(replace(state, stack=(effect.then, *stack)), replace(state.me, passed=True))


def _may_end(state: State, step: EndTurn) -> list[Move]:
    return [moves.END]


def _end_turn(state: State, step: EndTurn, move: moves.End) -> State:
    if state.me.icons:
        state = with_me(state, replace(state.me, icons=0))
    return refill(state) if None in state.items.row or None in state.artifacts.row else state


STEPS: Steps = {
    MainAction: Question(_main_actions, _main_action),
    EndFreeAction: Automatic(_end_free_action),
    fx.Passing: Automatic(_pass_for),
    EndTurn: Question(_may_end, _end_turn),
}
