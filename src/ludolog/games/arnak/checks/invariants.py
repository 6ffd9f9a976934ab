"""Facts that hold in every state and across every event, for the fuzzer to check."""

from collections import Counter
from collections.abc import Callable, Iterable

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ARCHAEOLOGISTS,
    ARTIFACTS,
    ASSISTANTS,
    BONUS_TILES,
    FEAR_CARDS,
    GUARDIANS,
    IDOLS,
    ITEMS,
    LOST_TEMPLE,
    SITE_OF,
    SITES,
    SLOT_POINTS,
    STARTING_DECK,
    TEMPLE_POINTS,
    TILES,
    TRACKS,
    row_of,
)
from ludolog.games.arnak.rules.amounts import ICONS, RESOURCES, counts
from ludolog.games.arnak.rules.market import ROW_LENGTH
from ludolog.games.arnak.rules.placement import CrateIdol, LayTile
from ludolog.games.arnak.rules.rival import RIVAL_ARCHAEOLOGISTS
from ludolog.games.arnak.rules.setup import LayIdol
from ludolog.games.arnak.rules.sites import is_blocked
from ludolog.games.arnak.rules.turns import EndFreeAction, is_free
from ludolog.games.arnak.state import RIVAL, Player, Rival, State
from ludolog.rules import Dealt, Played

_NO_RIVAL = Rival()
#: No game can earn this much, and a debt would wrap round to more.
_PLAUSIBLE_STOCK = 1000


def _everyone(state: State) -> list[Player | Rival]:
    return [*state.players, state.rival or _NO_RIVAL]


def _same(found: Iterable[str | None], expected: Iterable[str]) -> bool:
    return sorted(filter(None, found)) == sorted(expected)


def _cards(state: State) -> bool:
    found: list[str | None] = [card for player in state.players for card in player.cards()]
    for market in (state.artifacts, state.items):
        found += [*market.row, *market.deck.pieces, market.top, *market.exiled]
    found += [piece for piece in state.gone if piece in STARTING_DECK]
    found += [*(state.rival or _NO_RIVAL).cards, *["fear"] * state.fear]
    starting = [card for card in STARTING_DECK if card != "fear"] * len(state.players)
    return state.fear >= 0 and _same(found, [*ITEMS, *ARTIFACTS, *starting, *["fear"] * FEAR_CARDS])


def _idols(state: State) -> bool:
    rival, steps = state.rival or _NO_RIVAL, Counter(map(type, state.stack))
    if steps[LayIdol]:
        return _same([*state.island.idols, *state.island.idol_pile.pieces], IDOLS)
    on_island = sum(site.level for site in SITES.values() if state.island.idols[site.place])
    held = sum(player.idols + player.slotted for player in state.players) + steps[CrateIdol]
    taken = len(rival.idols) + rival.hidden_idols + state.gone.count("idol")
    in_range = all(p.idols >= 0 and 0 <= p.slotted <= len(SLOT_POINTS) for p in state.players)
    return in_range and on_island + held + taken == len(IDOLS)


def _guardians(state: State) -> bool:
    held = [name for one in _everyone(state) for name in one.guardians]
    found = [*state.island.guardians, *state.island.guardian_pile.pieces, *held]
    return _same(found, GUARDIANS) and all(set(p.boons) <= set(p.guardians) for p in state.players)


def _assistants(state: State) -> bool:
    stacks, unseen = state.assistants, state.assistant_pile.pieces
    placed = [name for stack in stacks for name in (stack.top, *stack.seen, *stack.under) if name]
    owned = [assistant.id for player in state.players for assistant in player.assistants]
    gone = [piece for piece in state.gone if piece in ASSISTANTS]
    return (
        _same([*placed, *unseen, *owned, *gone], ASSISTANTS)
        and sum(stack.height for stack in stacks) == len(placed) + len(unseen)
        and all(len(player.assistants) <= 2 for player in state.players)
    )


def _archaeologists(state: State) -> bool:
    rival, island = state.rival or _NO_RIVAL, state.island
    spaces = [space for one in _everyone(state) for space in one.at]
    discovering = [step.site for step in state.stack if isinstance(step, LayTile)]
    return (
        len(set(spaces)) == len(spaces)
        and all(len(player.at) <= ARCHAEOLOGISTS for player in state.players)
        and len(rival.at) <= RIVAL_ARCHAEOLOGISTS
        and not any(is_blocked(space, island.blocked) for space in spaces)
        and all(island.tiles[SITE_OF[space].place] or space in discovering for space in spaces)
    )


def _site_tiles(state: State) -> bool:
    island = state.island
    stacked = [tile for stack in island.stacks for pile in stack for tile in pile.pieces]
    return _same([*island.tiles, *stacked], TILES) and all(
        tile or not guardian for tile, guardian in zip(island.tiles, island.guardians, strict=True)
    )


def _bonus_tiles(state: State) -> bool:
    temple = state.temple
    found = [*(tile for _, tile in temple.bonuses), *temple.bonus_pile.pieces, *temple.seen]
    found += temple.hidden_pile.pieces if temple.hidden_pile else ()
    return _same([*found, *(piece for piece in state.gone if piece in BONUS_TILES)], BONUS_TILES)


def _temple_tiles(state: State) -> bool:
    held = [tile for one in _everyone(state) for tile in one.temple_tiles]
    return _same([*state.temple.tiles, *held], [*TEMPLE_POINTS] * max(2, len(state.players)))


def _research(state: State) -> bool:
    magnifiers = {seat: player.magnifier for seat, player in enumerate(state.players)}
    magnifiers[RIVAL] = (state.rival or _NO_RIVAL).magnifier
    arrived = [who for who, space in magnifiers.items() if space == LOST_TEMPLE]
    return sorted(arrived) == sorted(state.temple.arrivals) and all(
        row_of(player.notebook) <= row_of(player.magnifier) and player.notebook != LOST_TEMPLE
        for player in state.players
    )


def _stocks(state: State) -> bool:
    return all(
        player.stock == player.stock & RESOURCES
        and player.icons == player.icons & ICONS
        and max(counts(player.stock + player.icons).values(), default=0) < _PLAUSIBLE_STOCK
        and (seat == state.turn or not player.icons)
        for seat, player in enumerate(state.players)
    )


def _public_knowledge(state: State) -> bool:
    return all(
        not Counter(player.known) - Counter(player.hand)
        and set(player.blurred) <= {pile.name for pile in player.deck}
        for player in state.players
    )


OF_STATES: dict[str, Callable[[State], bool]] = {
    "every card is in one place": _cards,
    "every idol is in one place": _idols,
    "every guardian is in one place": _guardians,
    "every assistant is in one place": _assistants,
    "every site tile is in one place": _site_tiles,
    "every bonus tile is in one place": _bonus_tiles,
    "every temple tile is in one place": _temple_tiles,
    "archaeologists stand alone on open spaces": _archaeologists,
    "the notebook never passes the magnifier": _research,
    "nobody owes resources or keeps travel icons": _stocks,
    "what others can tell of a hand is true": _public_knowledge,
    "the moon staff marks the round": lambda state: (
        (len(state.artifacts.row), len(state.items.row)) == (state.round, ROW_LENGTH - state.round)
    ),
    "free actions never nest": lambda state: (
        sum(type(step) is EndFreeAction for step in state.stack) == state.in_free_action
    ),
}


def _climbs(before: State, event: Played | Dealt, after: State) -> bool:
    above = TRACKS[before.side].above
    return all(
        new == old or new in above[old]
        for was, now in zip(before.players, after.players, strict=True)
        for old, new in ((was.magnifier, now.magnifier), (was.notebook, now.notebook))
    )


def _hands_off(before: State, event: Played | Dealt, after: State) -> bool:
    if isinstance(event, Dealt) or isinstance(event.move, moves.End | moves.Done):
        return True
    pairs = enumerate(zip(before.players, after.players, strict=True))
    return all(was == now for seat, (was, now) in pairs if seat != event.seat)


def _tiles_stay(before: State, event: Played | Dealt, after: State) -> bool:
    pairs = zip(before.island.tiles, after.island.tiles, strict=True)
    return all(old in (None, new) for old, new in pairs)


def _question_returns(before: State, event: Played | Dealt, after: State) -> bool:
    if isinstance(event, Dealt) or not is_free(event.move):
        return True
    return after.stack[-len(before.stack) :] == before.stack


OF_TRANSITIONS: dict[str, Callable[[State, Played | Dealt, State], bool]] = {
    "research tokens climb one edge at a time": _climbs,
    "no effect touches another player's belongings": _hands_off,
    "a site tile stays where it is laid": _tiles_stay,
    "a free action leaves the question waiting": _question_returns,
    "rounds follow one another": lambda before, _, after: after.round - before.round in (0, 1),
}
