"""Assistants: the supply, the rescue stack, and all that changes a player's own."""

from collections.abc import Iterable

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import ASSISTANTS
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.steps import Automatic, Chance, Question, Steps
from ludolog.games.arnak.state import Assistant, AssistantStack, State, minus, push, put, with_me
from ludolog.rules import Draw, Move, Pile, frozen, replace

#: The rescue stack's place in `State.assistants`, after the supply.
RESCUE = 3


@frozen
class TurnAssistant(Effect):
    """A stack's next unseen tile becomes its top, or is shown to the rescuing player alone."""

    stack: int
    private: bool = False


class PickRescued(Effect):
    __slots__ = ()


def supply(state: State) -> dict[str, int]:
    """The top assistant of each supply stack that has one, and that stack's place."""
    return {stack.top: place for place, stack in enumerate(state.assistants[:RESCUE]) if stack.top}


def _with_stack(state: State, place: int, stack: AssistantStack) -> State:
    return replace(state, assistants=put(state.assistants, place, stack))


def _with_team(state: State, team: Iterable[Assistant]) -> State:
    assistants = tuple(sorted(team, key=lambda assistant: assistant.id))
    return with_me(state, replace(state.me, assistants=assistants))


def own(state: State, name: str) -> Assistant:
    return next(assistant for assistant in state.me.assistants if assistant.id == name)


def _exchange(state: State, name: str, new: Assistant) -> State:
    return _with_team(state, [new if one.id == name else one for one in state.me.assistants])


def remove_top(state: State, place: int) -> State:
    """Take a stack's top tile off, and uncover the next."""
    stack = state.assistants[place]
    state = _with_stack(state, place, replace(stack, top=None, height=stack.height - 1))
    return push(state, TurnAssistant(place)) if stack.height > 1 else state


def _assistant_pile(state: State, step: TurnAssistant) -> Draw:
    stack, pile = state.assistants[step.stack], state.assistant_pile
    if stack.under:
        pile = Pile(f"rescue-{stack.height}-{len(stack.under)}", stack.under[:1])
    return Draw(pile, (state.turn,) if step.private else None)


def _turn_assistant(state: State, step: TurnAssistant, name: str) -> State:
    stack = state.assistants[step.stack]
    if stack.under:
        stack = replace(stack, under=stack.under[1:])
    else:
        state = replace(state, assistant_pile=state.assistant_pile.without(name))
    stack = replace(stack, seen=(*stack.seen, name)) if step.private else replace(stack, top=name)
    return _with_stack(state, step.stack, stack)


def _recruits(state: State, effect: fx.Recruit) -> list[Move]:
    return [shared(moves.Recruit, name) for name in supply(state)]


def _recruit(state: State, effect: fx.Recruit, move: moves.Recruit) -> State:
    state = _with_team(state, (*state.me.assistants, Assistant(move.assistant)))
    return remove_top(state, supply(state)[move.assistant])


def _look_through(state: State, effect: fx.Rescue) -> State:
    below_top = state.assistants[RESCUE].height - 1
    return push(state, *[TurnAssistant(RESCUE, private=True)] * below_top, PickRescued())


def _rescues(state: State, step: PickRescued) -> list[Move]:
    stack = state.assistants[RESCUE]
    return [shared(moves.Rescue, name) for name in (stack.top, *stack.seen) if name]


def _rescue(state: State, step: PickRescued, move: moves.Rescue) -> State:
    name, stack = move.assistant, state.assistants[RESCUE]
    state = _with_team(state, (*state.me.assistants, Assistant(name, ready=False)))
    if name == stack.top:
        stack = replace(stack, seen=(), under=stack.seen)
        return remove_top(_with_stack(state, RESCUE, stack), RESCUE)
    stack = AssistantStack(stack.height - 1, stack.top, under=minus(stack.seen, name))
    return _with_stack(state, RESCUE, stack)


def _promotions(state: State, effect: fx.Promote) -> list[Move]:
    return [shared(moves.Promote, one.id) for one in state.me.assistants if not one.gold]


def _promote(state: State, effect: fx.Promote, move: moves.Promote) -> State:
    return _exchange(state, move.assistant, Assistant(move.assistant, gold=True))


def _refreshes(state: State, effect: fx.Refresh) -> list[Move]:
    return [shared(moves.Refresh, one.id) for one in state.me.assistants if not one.ready]


def _refresh(state: State, effect: fx.Refresh, move: moves.Refresh) -> State:
    return _exchange(state, move.assistant, replace(own(state, move.assistant), ready=True))


def all_ready(team: tuple[Assistant, ...]) -> tuple[Assistant, ...]:
    return tuple([replace(assistant, ready=True) for assistant in team])


def _refresh_all(state: State, effect: fx.RefreshAll) -> State:
    return _with_team(state, all_ready(state.me.assistants))


def _borrowings(state: State, effect: fx.Borrow) -> list[Move]:
    return [shared(moves.Borrow, name) for name in supply(state)]


def _borrow(state: State, effect: fx.Borrow, move: moves.Borrow) -> State:
    return push(state, ASSISTANTS[move.assistant].side(effect.gold))


def _swaps(state: State, effect: fx.SwapAssistant) -> list[Move]:
    return [shared(moves.Swap, one.id, new) for one in state.me.assistants for new in supply(state)]


def _swap(state: State, effect: fx.SwapAssistant, move: moves.Swap) -> State:
    place = supply(state)[move.new]
    state = _exchange(state, move.mine, Assistant(move.new, own(state, move.mine).gold))
    return _with_stack(state, place, replace(state.assistants[place], top=move.mine))


STEPS: Steps = {
    TurnAssistant: Chance(_assistant_pile, _turn_assistant),
    fx.Recruit: Question(_recruits, _recruit),
    fx.Rescue: Automatic(_look_through),
    PickRescued: Question(_rescues, _rescue),
    fx.Promote: Question(_promotions, _promote),
    fx.Refresh: Question(_refreshes, _refresh, optional=True),
    fx.RefreshAll: Automatic(_refresh_all),
    fx.Borrow: Question(_borrowings, _borrow),
    fx.SwapAssistant: Question(_swaps, _swap),
}
