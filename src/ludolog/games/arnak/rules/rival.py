"""The solo game's rival: its ten action tiles, and what each does."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ludolog.games.arnak.components import CARDS, LOST_TEMPLE, ROUNDS, SITE_OF, TRACKS, row_of
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import UNITS, Amount, count
from ludolog.games.arnak.rules.assistants import RESCUE, remove_top, supply
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.guardians import WakeGuardian, guarded_sites, lift_guardian
from ludolog.games.arnak.rules.market import in_row, refill, take_from_row
from ludolog.games.arnak.rules.placement import LayTile, lift_idols, undiscovered
from ludolog.games.arnak.rules.research import arrive, bonuses_on, remove_temple_tile
from ludolog.games.arnak.rules.sites import empty_spaces, reward_of
from ludolog.games.arnak.rules.steps import Automatic, Chance, Steps
from ludolog.games.arnak.state import RIVAL, Rival, State, box, plus, push
from ludolog.rules import Draw, Pile, replace

T = TypeVar("T")

#: The arrow on the back of each action tile.
ARROWS = {
    "dig-coin": "left",
    "dig-compass": "right",
    "dig-tablet": "left",
    "dig-arrowhead": "right",
    "dig-jewel": "left",
    "discover": "right",
    "research": "left",
    "overcome": "right",
    "item": "right",
    "artifact": "left",
}
#: The tiles that come in green and in red.
PAIRS = ("discover", "research", "overcome", "item", "artifact")
RIVAL_ARCHAEOLOGISTS = 6
_GREEN_RESTS_IN_LAST_ROUND = ("discover", "research", "overcome")
_GUARDIAN_ROUNDS = {False: (1, 3), True: (2, 4)}  # for the green tile and the red one


class DealRedTile(Effect):
    __slots__ = ()


class DealArrow(Effect):
    __slots__ = ()


class RivalTurn(Effect):
    __slots__ = ()


class PerformTile(Effect):
    __slots__ = ()


class DismissAssistant(Effect):
    __slots__ = ()


def rival_of(state: State) -> Rival:
    assert state.rival is not None
    return state.rival


def tiles_left(rival: Rival) -> list[str]:
    return [tile for tile in ARROWS if tile not in rival.turned]


def _red_pile(state: State, step: DealRedTile) -> Draw:
    return Draw(Pile.of("red", set(PAIRS).difference(rival_of(state).red)))


def _make_red(state: State, step: DealRedTile, tile: str) -> State:
    rival = rival_of(state)
    return replace(state, rival=replace(rival, red=plus(rival.red, tile)))


def _arrow_pile(state: State, step: DealArrow) -> Draw:
    return Draw(Pile.of(f"arrows-{state.round}", map(ARROWS.get, tiles_left(rival_of(state)))))


def _show_arrow(state: State, step: DealArrow, arrow: str) -> State:
    return replace(state, rival=replace(rival_of(state), arrow=arrow))


def _tile_pile(state: State, step: RivalTurn) -> Draw:
    rival = rival_of(state)
    tiles = [tile for tile in tiles_left(rival) if ARROWS[tile] == rival.arrow]
    return Draw(Pile.of(f"rival-{state.round}-{rival.arrow}", tiles))


def _turn_tile(state: State, step: RivalTurn, tile: str) -> State:
    rival = rival_of(state)
    rival = replace(rival, turned=(*rival.turned, tile), arrow=None)
    state = push(replace(state, rival=rival), PerformTile())
    return push(state, DealArrow()) if len(rival.turned) < len(ARROWS) else state


def _pick(state: State, choices: Sequence[T], rank: Callable[[T], int] = lambda _: 0) -> T:
    """The choice of highest rank. Ties, listed from left to right, follow the arrow."""
    rival = rival_of(state)
    arrow = rival.arrow or ARROWS[rival.turned[0]]
    return max(choices if arrow == "left" else choices[::-1], key=rank)


def _perform(state: State, step: PerformTile) -> State:
    rival = rival_of(state)
    tile = rival.turned[-1]
    red = tile in rival.red
    if state.round == ROUNDS and not red and tile in _GREEN_RESTS_IN_LAST_ROUND:
        return state
    match tile:
        case "discover":
            return _discover(state, red)
        case "research":
            return _research(push(state, DismissAssistant()))
        case "overcome":
            return _overcome(state)
        case "item" | "artifact":
            return _take_card(state, tile, red)
    return _dig(state, UNITS[tile.removeprefix("dig-")])


def _shown(effect: Effect) -> Amount:
    """Every resource that a reward shows as a gain."""
    match effect:
        case fx.Gain(amount):
            return amount
        case fx.Seq(parts) | fx.Either(parts):
            return sum(map(_shown, parts))
        case fx.Trade(_, then):
            return _shown(then)
    return 0


def _dig(state: State, resource: Amount) -> State:
    spaces = [
        space
        for space in empty_spaces(state)
        if count(_shown(reward_of(state, SITE_OF[space])), resource)
    ]
    if not spaces:
        return state
    rival, space = rival_of(state), _pick(state, spaces, lambda space: SITE_OF[space].row)
    return replace(state, rival=replace(rival, at=plus(rival.at, space)))


def _discover(state: State, red: bool) -> State:
    sites = undiscovered(state, level=1 if state.round <= 3 else 2)
    if not sites:
        return state
    rival, site = rival_of(state), _pick(state, sites, lambda site: -site.row)
    state, idol, face_down = lift_idols(state, site)
    rival = replace(
        rival,
        at=plus(rival.at, site.id),
        idols=plus(rival.idols, idol),
        hidden_idols=rival.hidden_idols + face_down,
    )
    guardian = [WakeGuardian(site.id)] if state.round in _GUARDIAN_ROUNDS[red] else []
    return push(replace(state, rival=rival), LayTile(site.id), *guardian)


def _research(state: State) -> State:
    rival, track = rival_of(state), TRACKS[state.side]
    if rival.magnifier == LOST_TEMPLE:
        return _take_temple_tile(state)
    space = _pick(state, track.above[rival.magnifier])
    state = replace(state, rival=replace(rival, magnifier=space))
    if space == LOST_TEMPLE:
        state = replace(state, temple=replace(state.temple, hidden=state.temple.hidden - 1))
        return arrive(state, RIVAL)
    state = _remove_bonus(state, space)
    if type(track.prizes["magnifier"][row_of(space)].reward) is fx.Rescue:
        state = _dismiss(state, RESCUE)
    return state


def _remove_bonus(state: State, space: str) -> State:
    bonuses = state.temple.bonuses
    if not bonuses_on(state, space):
        return state
    # By position, since the same tile may lie at both ends.
    index = _pick(state, [index for index, (where, _) in enumerate(bonuses) if where == space])
    temple = replace(state.temple, bonuses=bonuses[:index] + bonuses[index + 1 :])
    return box(replace(state, temple=temple), bonuses[index][1])


def _take_temple_tile(state: State) -> State:
    stacks = [stack for stack in ("mid-left", "mid-right") if stack in state.temple.tiles]
    if not stacks:
        return state
    rival, stack = rival_of(state), _pick(state, stacks)
    rival = replace(rival, temple_tiles=plus(rival.temple_tiles, stack))
    return replace(remove_temple_tile(state, stack), rival=rival)


def _dismiss(state: State, place: int) -> State:
    top = state.assistants[place].top
    return remove_top(box(state, top), place) if top else state


def _dismiss_from_supply(state: State, step: DismissAssistant) -> State:
    places = list(supply(state).values())
    if not places:
        return state
    return _dismiss(state, _pick(state, places, lambda place: state.assistants[place].height))


def _overcome(state: State) -> State:
    rival = rival_of(state)
    sites = list(guarded_sites(state, rival.at))
    if not sites:
        return _research(state)
    state, guardian = lift_guardian(state, _pick(state, sites, lambda site: site.row))
    return replace(state, rival=replace(rival, guardians=plus(rival.guardians, guardian)))


def _take_card(state: State, kind: str, red: bool) -> State:
    cards = in_row(state, kind)
    if not cards:
        return state
    rival = rival_of(state)
    card = _pick(state, cards, lambda card: CARDS[card].points * (1 if red else -1))
    state = replace(state, rival=replace(rival, cards=plus(rival.cards, card)))
    return refill(take_from_row(state, card))


STEPS: Steps = {
    DealRedTile: Chance(_red_pile, _make_red),
    DealArrow: Chance(_arrow_pile, _show_arrow),
    RivalTurn: Chance(_tile_pile, _turn_tile),
    PerformTile: Automatic(_perform),
    DismissAssistant: Automatic(_dismiss_from_supply),
}
