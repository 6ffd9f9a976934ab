"""Archaeologists: digging, discovering, and moving those already placed."""

from functools import lru_cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    DISCOVERY_COST,
    LOCATIONS,
    REWARDS,
    SITE_OF,
    SITES,
    TRAVEL,
    Side,
    Site,
)
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import Amount, holds, less, shortfall
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.guardians import WakeGuardian
from ludolog.games.arnak.rules.payment import pay, travel_means
from ludolog.games.arnak.rules.sites import (
    SiteStep,
    empty_spaces,
    reward_of,
    top_pile,
    without_top_tile,
)
from ludolog.games.arnak.rules.steps import Automatic, Chance, Question, Steps
from ludolog.games.arnak.state import State, minus, plus, push, put, with_me
from ludolog.rules import Draw, Move, replace


class TakeIdols(SiteStep):
    __slots__ = ()


class CrateIdol(Effect):
    """The face-up idol just found goes to the crates, now that its reward is resolved."""

    __slots__ = ()


class LayTile(SiteStep):
    __slots__ = ()


class ResolveSite(SiteStep):
    __slots__ = ()


class RepeatCamp(SiteStep):
    __slots__ = ()


_DIGS = {space: shared(moves.Dig, space) for space in SITE_OF}
_DISCOVERIES = {site: shared(moves.Discover, site) for site in LOCATIONS}
_LOCATIONS = {n: [site for site in SITES.values() if site.level == n] for n in DISCOVERY_COST}


def undiscovered(state: State, level: int) -> list[Site]:
    tiles = state.island.tiles
    return [site for site in _LOCATIONS[level] if not tiles[site.place]]


@lru_cache(4096)  # listing the main actions takes a seventh of the time of random play
def _within_reach(side: Side, icons: Amount) -> frozenset[str]:
    """The spaces whose travel these icons can pay."""
    return frozenset(space for space, cost in TRAVEL[side].items() if not shortfall(icons, cost))


def placements(state: State, effect: fx.Place) -> list[Move]:
    me = state.me
    if len(me.at) == ARCHAEOLOGISTS:
        return []
    if effect.camp_twice:
        return [_DIGS[space] for space in empty_spaces(state) if SITE_OF[space].level == 0]
    reach = _within_reach(state.side, travel_means(me, effect.discount))
    if not reach:
        return []
    listed = [_DIGS[space] for space in empty_spaces(state) if space in reach]
    for level, compasses in DISCOVERY_COST.items():
        if not holds(me.stock, less(compasses, effect.discount)):
            break
        listed += [_DISCOVERIES[site.id] for site in undiscovered(state, level) if site.id in reach]
    return listed


def place(state: State, effect: fx.Place, move: moves.Dig | moves.Discover) -> State:
    space = move.space if isinstance(move, moves.Dig) else move.site
    site, cost = SITE_OF[space], TRAVEL[state.side][space]
    if isinstance(move, moves.Discover):
        cost += DISCOVERY_COST[site.level]
        steps = (TakeIdols, LayTile, ResolveSite, WakeGuardian)
        state = push(state, *(step(site.id) for step in steps))
    elif effect.camp_twice:
        state = push(state, reward_of(state, site), RepeatCamp(site.id))
    else:
        state = push(state, reward_of(state, site))
    me = state.me
    return pay(with_me(state, replace(me, at=plus(me.at, space))), cost, effect.discount)


def _may_repeat(state: State, step: RepeatCamp) -> list[Move]:
    return [moves.ACCEPT]


def _repeat(state: State, step: RepeatCamp, move: moves.Accept) -> State:
    return _resolve_site(state, step)


def _resolve_site(state: State, step: SiteStep) -> State:
    return push(state, reward_of(state, SITES[step.site]))


def lift_idols(state: State, site: Site) -> tuple[State, str, int]:
    """Clear a location. Gives the face-up idol, and the number of face-down ones."""
    island = state.island
    idol = island.idols[site.place]
    assert idol is not None
    island = replace(island, idols=put(island.idols, site.place, None))
    return replace(state, island=island), idol, site.level - 1


def _take_idols(state: State, step: TakeIdols) -> State:
    state, idol, face_down = lift_idols(state, SITES[step.site])
    state = with_me(state, replace(state.me, idols=state.me.idols + face_down))
    return push(state, REWARDS[idol], CrateIdol())


def _crate_idol(state: State, step: CrateIdol) -> State:
    return with_me(state, replace(state.me, idols=state.me.idols + 1))


def _site_pile(state: State, step: LayTile) -> Draw:
    return Draw(top_pile(state, SITES[step.site].level))


def _lay_tile(state: State, step: LayTile, tile: str) -> State:
    site = SITES[step.site]
    island = without_top_tile(state.island, site.level, tile)
    return replace(state, island=replace(island, tiles=put(island.tiles, site.place, tile)))


def _relocations(state: State, effect: fx.Relocate) -> list[Move]:
    spaces = [space for space in empty_spaces(state) if SITE_OF[space].level <= effect.level]
    return [
        shared(moves.Relocate, origin, space)
        for origin in state.me.at
        for space in spaces
        if SITE_OF[space] != SITE_OF[origin]
    ]


def _relocate(state: State, effect: fx.Relocate, move: moves.Relocate) -> State:
    at = plus(minus(state.me.at, move.origin), move.destination)
    state = with_me(state, replace(state.me, at=at))
    return push(state, reward_of(state, SITE_OF[move.destination]))


def _recalls(state: State, effect: fx.Recall) -> list[Move]:
    return [shared(moves.Recall, space) for space in state.me.at]


def _recall(state: State, effect: fx.Recall, move: moves.Recall) -> State:
    return with_me(state, replace(state.me, at=minus(state.me.at, move.space)))


STEPS: Steps = {
    fx.Place: Question(placements, place, optional=True),
    RepeatCamp: Question(_may_repeat, _repeat, optional=True),
    ResolveSite: Automatic(_resolve_site),
    TakeIdols: Automatic(_take_idols),
    CrateIdol: Automatic(_crate_idol),
    LayTile: Chance(_site_pile, _lay_tile),
    fx.Relocate: Question(_relocations, _relocate),
    fx.Recall: Question(_recalls, _recall),
}
