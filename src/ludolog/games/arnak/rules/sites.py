"""Sites and who stands on them; resolving a site without going there."""

from functools import lru_cache

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import SITE_OF, SITES, TILES, Site
from ludolog.games.arnak.moves import shared
from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import Amount
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.payment import can_pay, pay
from ludolog.games.arnak.rules.steps import Chance, Question, Steps
from ludolog.games.arnak.state import RIVAL, Island, State, push, put
from ludolog.rules import Draw, Move, Pile, frozen, replace


@frozen
class SiteStep(Effect):
    """A step of a rule that concerns one site."""

    site: str


def occupants(state: State) -> dict[str, int]:
    """The seat, or the rival, on each space that is taken."""
    taken = {space: seat for seat, player in enumerate(state.players) for space in player.at}
    return taken | dict.fromkeys(state.rival.at, RIVAL) if state.rival else taken


@lru_cache(1024)
def sites_of(spaces: tuple[str, ...]) -> tuple[Site, ...]:
    """The sites that hold these spaces, each once, in the board's order."""
    return tuple(sorted({SITE_OF[space] for space in spaces}, key=lambda site: site.place))


def known_sites(state: State) -> list[Site]:
    """The camps and the discovered sites."""
    return [site for site in SITES.values() if state.island.tiles[site.place]]


def vacant_sites(state: State) -> list[Site]:
    occupied = sites_of(tuple(occupants(state)))
    return [site for site in known_sites(state) if site not in occupied]


def is_blocked(space: str, blocked: tuple[str, ...]) -> bool:
    site = SITE_OF[space]
    return site.id in blocked and space != site.spaces[0]


@lru_cache(256)
def _usable_spaces(tiles: tuple[str | None, ...], blocked: tuple[str, ...]) -> list[str]:
    known = [space for space, site in SITE_OF.items() if tiles[site.place]]
    return [space for space in known if not is_blocked(space, blocked)]


def empty_spaces(state: State) -> list[str]:
    """The unblocked spaces of camps and discovered sites where nobody stands."""
    island, taken = state.island, state.rival.at if state.rival else ()
    for player in state.players:
        taken += player.at
    return [space for space in _usable_spaces(island.tiles, island.blocked) if space not in taken]


def reward_of(state: State, site: Site) -> Effect:
    tile = state.island.tiles[site.place]
    assert tile is not None
    return TILES[tile]


def top_pile(state: State, level: int) -> Pile:
    return state.island.stacks[level - 1][0]


def without_top_tile(island: Island, level: int, tile: str, *under: Pile) -> Island:
    """The island after a site stack has lost its top tile, and perhaps gained one underneath."""
    top, *rest = island.stacks[level - 1]
    stack = (top.without(tile), *rest, *under) if len(top) > 1 else (*rest, *under)
    return replace(island, stacks=put(island.stacks, level - 1, stack))


def activation_targets(state: State, effect: fx.Activate) -> list[Site]:
    if effect.where == "site you occupy":
        return list(sites_of(state.me.at))
    sites = vacant_sites(state) if effect.where == "vacant camp" else known_sites(state)
    level = 1 if effect.where == "level I site" else 0
    return [site for site in sites if site.level == level and site.id != effect.done]


def activation_cost(effect: fx.Activate, site: Site) -> Amount:
    return effect.level_two_cost if site.level == 2 else 0


def _activations(state: State, effect: fx.Activate) -> list[Move]:
    return [
        shared(moves.Activate, site.id)
        for site in activation_targets(state, effect)
        if can_pay(state.me, activation_cost(effect, site))
    ]


def _activate(state: State, effect: fx.Activate, move: moves.Activate) -> State:
    site = SITES[move.site]
    if effect.sites > 1:
        state = push(state, replace(effect, sites=effect.sites - 1, done=site.id))
    return pay(push(state, reward_of(state, site)), activation_cost(effect, site))


def _top_tile(state: State, effect: fx.ActivateTop) -> Draw:
    return Draw(top_pile(state, effect.level))


def _activate_top(state: State, effect: fx.ActivateTop, tile: str) -> State:
    # No tile's reward reaches the stacks, so it can go underneath before it is resolved.
    under = Pile(f"sites-{effect.level}-under-{state.round}", (tile,))
    island = without_top_tile(state.island, effect.level, tile, under)
    return push(replace(state, island=island), TILES[tile])


STEPS: Steps = {
    fx.Activate: Question(_activations, _activate),
    fx.ActivateTop: Chance(_top_tile, _activate_top),
}
