"""Setting up the table, and the deals that it takes."""

from functools import cache

from ludolog.games.arnak.components import (
    ARTIFACTS,
    ASSISTANTS,
    BONUS_TILES,
    CAMPS,
    FEAR_CARDS,
    GUARDIANS,
    IDOLS,
    ITEMS,
    LOCATIONS,
    SITES,
    STARTING_DECK,
    TEMPLE_POINTS,
    TILES_BY_LEVEL,
    TRACKS,
    Side,
)
from ludolog.games.arnak.rules.amounts import C, K
from ludolog.games.arnak.rules.assistants import TurnAssistant
from ludolog.games.arnak.rules.effects import Effect
from ludolog.games.arnak.rules.market import ROW_LENGTH, refill
from ludolog.games.arnak.rules.rival import DealRedTile
from ludolog.games.arnak.rules.rounds import StartRound
from ludolog.games.arnak.rules.sites import SiteStep
from ludolog.games.arnak.rules.steps import Chance, Steps
from ludolog.games.arnak.state import (
    AssistantStack,
    Island,
    Market,
    Player,
    Rival,
    State,
    Temple,
    plus,
    put,
)
from ludolog.rules import Draw, Pile, frozen, replace

#: By place in the first round's turn order.
STARTING_STOCK = (2 * C, C + K, 2 * C + K, C + 2 * K)


class LayIdol(SiteStep):
    __slots__ = ()


class BlockCamp(Effect):
    __slots__ = ()


@frozen
class LayBonus(Effect):
    """A bonus tile goes face up on a research space."""

    space: str


@cache
def set_up(seats: int, side: Side, difficulty: int) -> State:
    """The table before any deal. A solo game is set up for two, and the rival plays first."""
    solo = seats == 1
    count = max(seats, 2)
    heights = (4, 4, 4, 0) if side == "bird" else (3, 3, 6 - count, count)
    steps: list[Effect] = [LayIdol(site) for site in LOCATIONS]
    steps += [BlockCamp()] * (3 if count == 3 else 0)
    for space, step in TRACKS[side].steps.items():
        steps += [LayBonus(space) for least in step.bonus if count >= least]
    steps += [TurnAssistant(place) for place, height in enumerate(heights) if height]
    steps += [DealRedTile()] * difficulty
    state = State(
        side=side,
        players=tuple(
            Player(STARTING_STOCK[seat + solo], (Pile.of(f"deck-{seat}-1", STARTING_DECK),))
            for seat in range(seats)
        ),
        rival=Rival() if solo else None,
        island=Island(
            tiles=(*CAMPS, *[None] * len(LOCATIONS)),
            idols=(None,) * len(SITES),
            guardians=(None,) * len(SITES),
            blocked=tuple(CAMPS) if count == 2 else (),
            stacks=tuple((Pile.of(f"sites-{n}", tiles),) for n, tiles in TILES_BY_LEVEL.items()),
            idol_pile=Pile.of("idols", IDOLS),
            guardian_pile=Pile.of("guardians", GUARDIANS),
        ),
        temple=Temple(
            bonuses=(),
            bonus_pile=Pile.of("bonus", BONUS_TILES),
            hidden=count,
            hidden_pile=None,
            seen=(),
            tiles=tuple(sorted([*TEMPLE_POINTS] * count)),
            arrivals=(),
        ),
        artifacts=Market((None,), Pile.of("artifacts", ARTIFACTS)),
        items=Market((None,) * (ROW_LENGTH - 1), Pile.of("items", ITEMS)),
        assistants=tuple(map(AssistantStack, heights)),
        assistant_pile=Pile.of("assistants", ASSISTANTS),
        fear=FEAR_CARDS - seats * STARTING_DECK.count("fear"),
        stack=(*steps, StartRound()),
    )
    return refill(state)


def _idol_pile(state: State, step: LayIdol) -> Draw:
    return Draw(state.island.idol_pile)


def _lay_idol(state: State, step: LayIdol, idol: str) -> State:
    island = state.island
    idols, pile = put(island.idols, SITES[step.site].place, idol), island.idol_pile.without(idol)
    return replace(state, island=replace(island, idols=idols, idol_pile=pile))


def _camp_pile(state: State, step: BlockCamp) -> Draw:
    return Draw(Pile.of("camps", CAMPS.keys() - state.island.blocked))


def _block(state: State, step: BlockCamp, camp: str) -> State:
    return replace(state, island=replace(state.island, blocked=plus(state.island.blocked, camp)))


def _bonus_pile(state: State, step: LayBonus) -> Draw:
    return Draw(state.temple.bonus_pile)


def _lay_bonus(state: State, step: LayBonus, tile: str) -> State:
    temple = state.temple
    bonuses, pile = (*temple.bonuses, (step.space, tile)), temple.bonus_pile.without(tile)
    return replace(state, temple=replace(temple, bonuses=bonuses, bonus_pile=pile))


STEPS: Steps = {
    LayIdol: Chance(_idol_pile, _lay_idol),
    BlockCamp: Chance(_camp_pile, _block),
    LayBonus: Chance(_bonus_pile, _lay_bonus),
}
