"""Research: moving the tokens, bonus tiles, the Lost Temple and temple tiles."""

from functools import cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import LOST_TEMPLE, REWARDS, TRACKS, Side, row_of
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import Amount, holds
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.payment import can_pay, pay, split
from ludolog.games.arnak.rules.steps import Chance, Question, Steps
from ludolog.games.arnak.state import State, box, minus, plus, push, with_me
from ludolog.rules import Draw, Move, Pile, frozen, replace


@frozen
class BonusWaiting(Effect):
    """A bonus tile lies on the space just reached. `reward` is the row's, unless already taken."""

    space: str
    reward: Effect | None


class SeeHiddenBonus(Effect):
    __slots__ = ()


class PickHiddenBonus(Effect):
    __slots__ = ()


def bonuses_on(state: State, space: str) -> list[str]:
    return [tile for where, tile in state.temple.bonuses if where == space]


def remove_bonus(state: State, space: str, tile: str) -> State:
    temple = replace(state.temple, bonuses=minus(state.temple.bonuses, (space, tile)))
    return box(replace(state, temple=temple), tile)


def remove_temple_tile(state: State, stack: str) -> State:
    return replace(state, temple=replace(state.temple, tiles=minus(state.temple.tiles, stack)))


def arrive(state: State, who: int) -> State:
    return replace(state, temple=replace(state.temple, arrivals=(*state.temple.arrivals, who)))


def notebook_may_climb(magnifier: str, notebook: str) -> bool:
    return row_of(notebook) < min(row_of(magnifier), row_of(LOST_TEMPLE) - 1)


@cache  # listing the main actions takes a seventh of the time of random play
def _climbs(
    side: Side, magnifier: str, notebook: str, notebook_only: bool, discount: Amount
) -> list[tuple[Amount, bool, Move]]:
    """Each step that the tokens could take, with its resources and whether it costs an idol."""
    track = TRACKS[side]
    tokens = [] if notebook_only else [("magnifier", magnifier)]
    tokens += [("notebook", notebook)] if notebook_may_climb(magnifier, notebook) else []
    climbs = []
    for token, origin in tokens:
        for space in track.above[origin]:
            resources, _, _, idol = split(track.steps[space].cost, discount)
            climbs.append((resources, idol, shared(moves.Research, token, space)))
    return climbs


def researches(state: State, effect: fx.Research) -> list[Move]:
    me, discount = state.me, effect.discount
    climbs = _climbs(state.side, me.magnifier, me.notebook, effect.notebook_only, discount)
    listed = [move for cost, idol, move in climbs if holds(me.stock, cost) and me.idols >= idol]
    if me.magnifier == LOST_TEMPLE and not effect.notebook_only:
        listed += [
            shared(moves.Temple, stack)
            for stack, cost in TRACKS[state.side].temple_costs.items()
            if stack in state.temple.tiles and can_pay(me, cost, discount)
        ]
    return listed


def research(state: State, effect: fx.Research, move: moves.Research | moves.Temple) -> State:
    track, me = TRACKS[state.side], state.me
    if isinstance(move, moves.Temple):
        state = with_me(state, replace(me, temple_tiles=plus(me.temple_tiles, move.stack)))
        state = remove_temple_tile(state, move.stack)
        return pay(state, track.temple_costs[move.stack], effect.discount)
    space = move.space
    me = replace(me, magnifier=space) if move.token == "magnifier" else replace(me, notebook=space)
    state = pay(with_me(state, me), track.steps[space].cost, effect.discount)
    if space == LOST_TEMPLE:
        looks = [SeeHiddenBonus()] * state.temple.hidden
        return push(arrive(state, state.turn), *looks, PickHiddenBonus())
    reward = track.prizes[move.token][row_of(space)].reward
    return push(state, BonusWaiting(space, reward) if bonuses_on(state, space) else reward)


def _bonuses(state: State, step: BonusWaiting) -> list[Move]:
    listed = [shared(moves.Bonus, tile) for tile in dict.fromkeys(bonuses_on(state, step.space))]
    return [*listed, moves.REWARD] if step.reward else listed


def _take_bonus(state: State, step: BonusWaiting, move: moves.Bonus | moves.Reward) -> State:
    reward = [step.reward] if step.reward else []
    if isinstance(move, moves.Reward):
        return push(state, *reward, BonusWaiting(step.space, None))
    return push(remove_bonus(state, step.space, move.tile), REWARDS[move.tile], *reward)


def _hidden_pile(state: State, step: SeeHiddenBonus) -> Draw:
    temple = state.temple
    pile = temple.bonus_pile if temple.hidden_pile is None else temple.hidden_pile
    return Draw(pile, (state.turn,))


def _see_hidden(state: State, step: SeeHiddenBonus, tile: str) -> State:
    temple = replace(state.temple, seen=plus(state.temple.seen, tile))
    if temple.hidden_pile is None:
        return replace(state, temple=replace(temple, bonus_pile=temple.bonus_pile.without(tile)))
    return replace(state, temple=replace(temple, hidden_pile=temple.hidden_pile.without(tile)))


def _hidden_bonuses(state: State, step: PickHiddenBonus) -> list[Move]:
    return [shared(moves.Bonus, tile) for tile in dict.fromkeys(state.temple.seen)]


def _pick_hidden(state: State, step: PickHiddenBonus, move: moves.Bonus) -> State:
    temple = state.temple
    rest = Pile(f"temple-{len(temple.arrivals) + 1}", minus(temple.seen, move.tile))
    temple = replace(temple, hidden=len(rest), hidden_pile=rest, seen=())
    return push(box(replace(state, temple=temple), move.tile), REWARDS[move.tile])


STEPS: Steps = {
    fx.Research: Question(researches, research, optional=True),
    BonusWaiting: Question(_bonuses, _take_bonus),
    SeeHiddenBonus: Chance(_hidden_pile, _see_hidden),
    PickHiddenBonus: Question(_hidden_bonuses, _pick_hidden),
}
