"""Archaeologists: digging, discovering, and moving those already placed."""

from ludolog.games.arnak import effects as fx
from ludolog.games.arnak import moves
from ludolog.games.arnak.amounts import holds, less, shortfall
from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    DISCOVERY_COST,
    REWARDS,
    SITE_OF,
    SITES,
    TRAVEL,
    Site,
)
from ludolog.games.arnak.effects import Effect
from ludolog.games.arnak.guardians import WakeGuardian
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.payment import pay, travel_means
from ludolog.games.arnak.sites import SiteStep, empty_spaces, reward_of, top_pile, without_top_tile
from ludolog.games.arnak.stack import answers, asks, automatic, deals, draws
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


_DIGS = {space: moves.Dig(space) for space in SITE_OF}


def undiscovered(state: State, level: int) -> list[Site]:
    tiles = state.island.tiles
    return [site for site in SITES.values() if site.level == level and not tiles[site.place]]


@asks(fx.Place, optional=True)
def placements(state: State, effect: fx.Place) -> list[Move]:
    me = state.me
    if len(me.at) == ARCHAEOLOGISTS:
        return []
    spaces = empty_spaces(state)
    if effect.camp_twice:
        return [_DIGS[space] for space in spaces if SITE_OF[space].level == 0]
    means, travel = travel_means(me, effect.discount), TRAVEL[state.side]
    listed: list[Move] = [_DIGS[space] for space in spaces if not shortfall(means, travel[space])]
    for level, compasses in DISCOVERY_COST.items():
        if not holds(me.stock, less(compasses, effect.discount)):
            break
        listed += [
            shared(moves.Discover, site.id)
            for site in undiscovered(state, level)
            if not shortfall(means, travel[site.id])
        ]
    return listed


@answers(fx.Place)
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


@asks(RepeatCamp, optional=True)
def _may_repeat(state: State, step: RepeatCamp) -> list[Move]:
    return [moves.ACCEPT]


@answers(RepeatCamp)
def _repeat(state: State, step: RepeatCamp, move: moves.Accept) -> State:
    return _resolve_site(state, step)


@automatic(ResolveSite)
def _resolve_site(state: State, step: SiteStep) -> State:
    return push(state, reward_of(state, SITES[step.site]))


def lift_idols(state: State, site: Site) -> tuple[State, str, int]:
    """Clear a location. Gives the face-up idol, and the number of face-down ones."""
    island = state.island
    idol = island.idols[site.place]
    assert idol is not None
    island = replace(island, idols=put(island.idols, site.place, None))
    return replace(state, island=island), idol, site.level - 1


@automatic(TakeIdols)
def _take_idols(state: State, step: TakeIdols) -> State:
    state, idol, face_down = lift_idols(state, SITES[step.site])
    state = with_me(state, replace(state.me, idols=state.me.idols + face_down))
    return push(state, REWARDS[idol], CrateIdol())


@automatic(CrateIdol)
def _crate_idol(state: State, step: CrateIdol) -> State:
    return with_me(state, replace(state.me, idols=state.me.idols + 1))


@draws(LayTile)
def _site_pile(state: State, step: LayTile) -> Draw:
    return Draw(top_pile(state, SITES[step.site].level))


@deals(LayTile)
def _lay_tile(state: State, step: LayTile, tile: str) -> State:
    site = SITES[step.site]
    island = without_top_tile(state.island, site.level, tile)
    return replace(state, island=replace(island, tiles=put(island.tiles, site.place, tile)))


@asks(fx.Relocate)
def _relocations(state: State, effect: fx.Relocate) -> list[Move]:
    spaces = [space for space in empty_spaces(state) if SITE_OF[space].level <= effect.level]
    return [
        shared(moves.Relocate, origin, space)
        for origin in state.me.at
        for space in spaces
        if SITE_OF[space] != SITE_OF[origin]
    ]


@answers(fx.Relocate)
def _relocate(state: State, effect: fx.Relocate, move: moves.Relocate) -> State:
    at = plus(minus(state.me.at, move.origin), move.destination)
    state = with_me(state, replace(state.me, at=at))
    return push(state, reward_of(state, SITE_OF[move.destination]))


@asks(fx.Recall)
def _recalls(state: State, effect: fx.Recall) -> list[Move]:
    return [shared(moves.Recall, space) for space in state.me.at]


@answers(fx.Recall)
def _recall(state: State, effect: fx.Recall, move: moves.Recall) -> State:
    return with_me(state, replace(state.me, at=minus(state.me.at, move.space)))
