"""Situations that a thorough test of the game should reach."""

from collections.abc import Iterator

from ludolog.games.arnak import moves
from ludolog.games.arnak.components import (
    ARTIFACTS,
    ASSISTANTS,
    CARDS,
    GUARDIANS,
    ITEMS,
    LOST_TEMPLE,
    SITE_OF,
    SITES,
    SLOT_OPTIONS,
    TEMPLE_POINTS,
    TILES,
    TRACKS,
)
from ludolog.games.arnak.rules.assistants import own
from ludolog.games.arnak.rules.market import BoughtArtifact
from ludolog.games.arnak.rules.rival import ARROWS, RivalTurn
from ludolog.games.arnak.rules.turns import EndTurn
from ludolog.games.arnak.state import RIVAL, State
from ludolog.rules import Dealt, Played

_METALS = ("silver", "gold")


def _research(side: str, token: str, space: str) -> str:
    return f"{side} Lost Temple" if space == LOST_TEMPLE else f"{side} {token} {space}"


NAMES = (
    *(f"card {card}" for card in (*ITEMS, *ARTIFACTS)),
    *dict.fromkeys(
        _research(side, token, space)
        for side, track in TRACKS.items()
        for space in track.steps
        for token in track.prizes
    ),
    *(f"temple tile {stack}" for stack in TEMPLE_POINTS),
    *(f"{name} {metal}" for name in ASSISTANTS for metal in _METALS),
    *(f"overcome {name}" for name in GUARDIANS),
    *(f"boon {name}" for name in GUARDIANS),
    *(f"site {tile}" for tile in TILES),
    *(f"slot {option}" for option in SLOT_OPTIONS),
    *(f"rival {tile}" for tile in ARROWS),
    *("rival in the Lost Temple", "second in the Lost Temple", "fear tile", "guardian on a camp"),
)


def reached(before: State, event: Played | Dealt, after: State) -> Iterator[str]:
    """A card counts once its effect begins: when played, or accepted after its purchase."""
    if isinstance(event, Played):
        yield from _by_move(before, event)
    elif isinstance(before.stack[0], RivalTurn):
        yield f"rival {event.piece}"
    elif event.piece in TILES and any(isinstance(step, EndTurn) for step in before.stack):
        yield f"site {event.piece}"
    for was, now in zip(before.players, after.players, strict=True):
        if now.guardians is not was.guardians:
            yield from (f"overcome {name}" for name in now.guardians if name not in was.guardians)
        if now.fear_tiles > was.fear_tiles:
            yield "fear tile"
    if after.temple.arrivals != before.temple.arrivals:
        if after.temple.arrivals[-1] == RIVAL:
            yield "rival in the Lost Temple"
        elif len(after.temple.arrivals) == 2:
            yield "second in the Lost Temple"


def _by_move(state: State, event: Played) -> Iterator[str]:
    step = state.stack[0]
    match event.move:
        case moves.Play(card) if CARDS[card].cost:
            yield f"card {card}"
        case moves.Accept() if isinstance(step, BoughtArtifact):
            yield f"card {step.card}"
        case moves.Research(token, space):
            yield _research(state.side, token, space)
        case moves.Temple(stack):
            yield f"temple tile {stack}"
        case moves.Use(name) | moves.Pay(name) if name in ASSISTANTS:
            yield f"{name} {_METALS[own(state, name).gold]}"
        case moves.Use(name) | moves.Pay(name) if name in GUARDIANS:
            yield f"boon {name}"
        case moves.Dig(space):
            yield f"site {state.island.tiles[SITE_OF[space].place]}"
        case moves.Slot(option):
            yield f"slot {option}"
        case moves.Lure(_, site) if not SITES[site].level:
            yield "guardian on a camp"
