"""Guardians: waking, overcoming and moving them."""

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import GUARDIANS, SITES, Site
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.payment import can_pay, pay
from ludolog.games.arnak.rules.sites import SiteStep, occupants, reward_of, sites_of, vacant_sites
from ludolog.games.arnak.rules.steps import Automatic, Chance, Question, Steps
from ludolog.games.arnak.state import State, plus, push, put, with_me
from ludolog.rules import Draw, Move, replace


class WakeGuardian(SiteStep):
    __slots__ = ()


class TakeGuardian(SiteStep):
    __slots__ = ()


def guarded_sites(state: State, spaces: tuple[str, ...]) -> dict[Site, str]:
    """The guardians on the sites that hold these spaces."""
    guardians = state.island.guardians
    return {site: name for site in sites_of(spaces) if (name := guardians[site.place])}


def _set_guardian(state: State, site: Site, guardian: str | None) -> State:
    island = state.island
    guardians = put(island.guardians, site.place, guardian)
    return replace(state, island=replace(island, guardians=guardians))


def lift_guardian(state: State, site: Site) -> tuple[State, str]:
    guardian = state.island.guardians[site.place]
    assert guardian is not None
    return _set_guardian(state, site, None), guardian


def _guardian_pile(state: State, step: WakeGuardian) -> Draw:
    return Draw(state.island.guardian_pile)


def _wake(state: State, step: WakeGuardian, guardian: str) -> State:
    island = replace(state.island, guardian_pile=state.island.guardian_pile.without(guardian))
    return _set_guardian(replace(state, island=island), SITES[step.site], guardian)


def within_reach(state: State, effect: fx.Overcome) -> dict[Site, str]:
    if effect.where == "own":
        return guarded_sites(state, state.me.at)
    others = {space for space, seat in occupants(state).items() if seat != state.turn}
    clear = [site.spaces[0] for site in SITES.values() if others.isdisjoint(site.spaces)]
    return guarded_sites(state, tuple(clear))


def overcomings(state: State, effect: fx.Overcome) -> list[Move]:
    return [
        shared(moves.Overcome, site.id)
        for site, guardian in within_reach(state, effect).items()
        if can_pay(state.me, GUARDIANS[guardian].cost, effect.discount)
    ]


def overcome(state: State, effect: fx.Overcome, move: moves.Overcome) -> State:
    site = SITES[move.site]
    guardian = state.island.guardians[site.place]
    assert guardian is not None
    # It is taken only once paid for, or its own boon could pay its travel cost.
    return pay(push(state, TakeGuardian(site.id)), GUARDIANS[guardian].cost, effect.discount)


def _take(state: State, step: TakeGuardian) -> State:
    state, guardian = lift_guardian(state, SITES[step.site])
    me = state.me
    guardians, boons = plus(me.guardians, guardian), plus(me.boons, guardian)
    return with_me(state, replace(me, guardians=guardians, boons=boons))


def _lures(state: State, effect: fx.MoveGuardian) -> list[Move]:
    return [
        shared(moves.Lure, origin.id, site.id)
        for origin in guarded_sites(state, state.me.at)
        for site in vacant_sites(state)
        if site.level < 2 and not state.island.guardians[site.place]
    ]


def _lure(state: State, effect: fx.MoveGuardian, move: moves.Lure) -> State:
    state, guardian = lift_guardian(state, SITES[move.origin])
    site = SITES[move.destination]
    return push(_set_guardian(state, site, guardian), reward_of(state, site))


STEPS: Steps = {
    WakeGuardian: Chance(_guardian_pile, _wake),
    fx.Overcome: Question(overcomings, overcome, optional=True),
    TakeGuardian: Automatic(_take),
    fx.MoveGuardian: Question(_lures, _lure),
}
