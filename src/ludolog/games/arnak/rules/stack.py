"""How a game runs: the effect on top of the state's stack decides what happens next."""

from ludolog.games.arnak import moves
from ludolog.games.arnak.rules import (
    assistants,
    decks,
    gains,
    guardians,
    market,
    payment,
    placement,
    research,
    rival,
    rounds,
    setup,
    sites,
    turns,
)
from ludolog.games.arnak.rules.effects import Seq
from ludolog.games.arnak.rules.steps import Automatic, Chance, Question, Steps
from ludolog.games.arnak.state import State, push
from ludolog.rules import Dealt, Draw, Move, Played, replace


def _unfold(state: State, effect: Seq) -> State:
    return push(state, *effect.parts)


_STEPS: Steps = {
    Seq: Automatic(_unfold),
    **setup.STEPS,
    **rounds.STEPS,
    **turns.STEPS,
    **payment.STEPS,
    **gains.STEPS,
    **decks.STEPS,
    **placement.STEPS,
    **sites.STEPS,
    **guardians.STEPS,
    **market.STEPS,
    **research.STEPS,
    **assistants.STEPS,
    **rival.STEPS,
}
AUTOMATIC = {step: how.resolve for step, how in _STEPS.items() if isinstance(how, Automatic)}
QUESTIONS = {step: how for step, how in _STEPS.items() if isinstance(how, Question)}
CHANCES = {step: how for step, how in _STEPS.items() if isinstance(how, Chance)}


def awaited(state: State) -> tuple[int, ...] | Draw:
    if not state.stack:
        return ()
    step = state.stack[0]
    chance = CHANCES.get(type(step))
    return chance.draw(state, step) if chance else (state.turn,)


def legal_moves(state: State) -> list[Move]:
    """The answers to the waiting question, then the free actions that may come first."""
    step = state.stack[0]
    question = QUESTIONS[type(step)]
    listed = question.moves(state, step)
    if question.optional or not listed:
        listed.append(moves.SKIP)
    if question.free_actions and not state.in_free_action:
        listed += turns.free_actions(state.me)
    return listed


def apply(state: State, event: Played | Dealt) -> State:
    """Answer the waiting step, then go on to the next question, draw or the end of the game."""
    state = answer(state, event)
    while (stack := state.stack) and (resolve := AUTOMATIC.get(type(stack[0]))):
        state = resolve(replace(state, stack=stack[1:]), stack[0])
    return state


def answer(state: State, event: Played | Dealt) -> State:
    """The state once costs are taken, and before any automatic effect."""
    step, rest = state.stack[0], state.stack[1:]
    if isinstance(event, Dealt):
        return CHANCES[type(step)].deal(replace(state, stack=rest), step, event.piece)
    move = event.move
    if turns.is_free(move):
        return turns.take_free_action(state, move)
    state = replace(state, stack=rest)
    return state if type(move) is moves.Skip else QUESTIONS[type(step)].answer(state, step, move)
