"""How the stack of pending effects runs.

Every type of effect is of one of three sorts, and the module that holds its rule registers it:

- `automatic`: it resolves by itself;
- `asks` and `answers`: it waits for one of the moves that it lists;
- `draws` and `deals`: it waits for a piece from a pile.

An effect has already left the stack when the function that resolves it is called.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from ludolog.games.arnak.effects import Effect, Seq
from ludolog.games.arnak.state import State, push
from ludolog.rules import Draw, Move, replace

F = TypeVar("F", bound=Callable[..., Any])


class Question(NamedTuple):
    moves: Callable[[State, Any], list[Move]]
    #: `skip` is listed even when there are other answers.
    optional: bool
    #: Free actions may be taken before answering.
    window: bool


AUTOMATIC: dict[type[Effect], Callable[[State, Any], State]] = {}
QUESTIONS: dict[type[Effect], Question] = {}
ANSWERS: dict[type[Effect], Callable[[State, Any, Any], State]] = {}
DRAWS: dict[type[Effect], Callable[[State, Any], Draw]] = {}
DEALS: dict[type[Effect], Callable[[State, Any, str], State]] = {}


def _entry(
    table: dict[type[Effect], Any],
    types: tuple[type[Effect], ...],
    wrap: Callable[[Any], Any] = lambda function: function,
) -> Callable[[F], F]:
    def register(function: F) -> F:
        table.update(dict.fromkeys(types, wrap(function)))
        return function

    return register


def automatic(*types: type[Effect]) -> Callable[[F], F]:
    return _entry(AUTOMATIC, types)


def asks(*types: type[Effect], optional: bool = False, window: bool = True) -> Callable[[F], F]:
    return _entry(QUESTIONS, types, lambda moves: Question(moves, optional, window))


def answers(*types: type[Effect]) -> Callable[[F], F]:
    return _entry(ANSWERS, types)


def draws(*types: type[Effect]) -> Callable[[F], F]:
    return _entry(DRAWS, types)


def deals(*types: type[Effect]) -> Callable[[F], F]:
    return _entry(DEALS, types)


def pop(state: State) -> State:
    return replace(state, stack=state.stack[1:])


def settle(state: State) -> State:
    """Resolve automatic effects until a question, a draw or the end of the game."""
    while (stack := state.stack) and (resolve := AUTOMATIC.get(type(stack[0]))):
        state = resolve(replace(state, stack=stack[1:]), stack[0])
    return state


@automatic(Seq)
def _unfold(state: State, effect: Seq) -> State:
    return push(state, *effect.parts)
