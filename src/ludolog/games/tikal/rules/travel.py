"""Figures entering, moving and passing between camps, and the camps themselves."""

from functools import cache, lru_cache

from ludolog.games.tikal.components import (
    CAMP_COST,
    CAMPS,
    ENTER_COST,
    TILES,
    TRANSFER_COST,
)
from ludolog.games.tikal.grid import BASE_CAMP, CELLS, NEIGHBOURS, SPACE_AT, written
from ludolog.games.tikal.moves import Camp, Enter, Figure, Transfer, Walk
from ludolog.games.tikal.rules.refusals import counted, too_dear, unexplored
from ludolog.games.tikal.state import IN_RESERVE, Expedition, State, adding
from ludolog.rules import Cell, Move, Refusal, replace

_enter = cache(Enter)
_CAMPS = [Camp(cell) for cell in CELLS]
_DEAREST_CROSSING = 6
_transfer = cache(Transfer)
#: The tiles that are clearings once no wafer is on them.
_OPEN_GROUND = {name for name, tile in TILES.items() if tile.terrain in ("jungle", "treasure")}


@cache
def _ways_out(figure: Figure, space: int) -> list[tuple[int, Move]]:
    """Each side of a space that has a neighbour, and the walk across it."""
    sides = NEIGHBOURS[space].items()
    return [(side, Walk(figure, CELLS[space], CELLS[other])) for other, side in sides]


@lru_cache(maxsize=1 << 14)  # most figures stand where they stood at the move before
def _walks(figure: Figure, space: int, crossings: bytes, points: int) -> list[Move]:
    return [walk for side, walk in _ways_out(figure, space) if 0 < crossings[side] <= points]


def journeys(state: State, own: Expedition) -> list[Move]:
    """Every enter, move and transfer. The first and last cost 1, which an open turn always has."""
    crossings, entry_points = state.board.crossings, own.entry_points
    points = min(state.action_points, _DEAREST_CROSSING)
    moves: list[Move] = []
    if own.reserve:
        moves += _entries("explorer", entry_points)
    if own.leader == IN_RESERVE:
        moves += _entries("leader", entry_points)
    for space in dict.fromkeys(own.explorers):
        moves += _walks("explorer", space, crossings[space], points)
    if own.leader >= 0:
        moves += _walks("leader", own.leader, crossings[own.leader], points)
    for source in entry_points:
        if source in own.explorers:
            moves += _transfers("explorer", source, entry_points)
        if source == own.leader:
            moves += _transfers("leader", source, entry_points)
    return moves


@cache
def _entries(figure: Figure, entry_points: tuple[int, ...]) -> tuple[Move, ...]:
    return tuple(_enter(figure, CELLS[space]) for space in entry_points)


@cache
def _transfers(figure: Figure, source: int, entry_points: tuple[int, ...]) -> tuple[Move, ...]:
    targets = [target for target in entry_points if target != source]
    return tuple(_transfer(figure, CELLS[source], CELLS[target]) for target in targets)


def camp_sites(state: State, own: Expedition) -> list[Move]:
    if state.action_points < CAMP_COST or not own.camps_left:
        return []
    wafers = state.board.wafers
    taken = [space for expedition in state.expeditions for space in expedition.camps]
    return [
        _CAMPS[space]
        for space, tile in enumerate(state.board.tiles)
        if tile in _OPEN_GROUND and not wafers[space] and space not in taken
    ]


def camp_owner(state: State, space: int) -> int | None:
    return next((seat for seat, one in enumerate(state.expeditions) if space in one.camps), None)


def _no_entry_point(own: Expedition, cell: Cell) -> Refusal | None:
    if SPACE_AT.get(cell) in own.entry_points:
        return None
    yours = " or ".join(written(CELLS[space]) for space in own.entry_points)
    message = f"{written(cell)} is neither the base camp nor a camp of yours: use {yours}."
    return Refusal("not-entry-point", message)


def _no_figure(own: Expedition, figure: Figure, cell: Cell) -> Refusal | None:
    if cell in SPACE_AT and own.has(figure, SPACE_AT[cell]):
        return None
    return Refusal("no-figure", f"You have no {figure} on {written(cell)}.")


def why_not_enter(state: State, move: Enter) -> Refusal | None:
    own = state.expeditions[state.seat]
    if not (own.leader == IN_RESERVE if move.figure == "leader" else own.reserve):
        return Refusal("reserve-empty", f"You have no {move.figure} in reserve.")
    return _no_entry_point(own, move.at)


def why_not_transfer(state: State, move: Transfer) -> Refusal | None:
    own = state.expeditions[state.seat]
    if move.source == move.target:
        message = f"A transfer is between two different camps, and both are {written(move.source)}."
        return Refusal("same-hex", message)
    return (
        _no_entry_point(own, move.source)
        or _no_entry_point(own, move.target)
        or _no_figure(own, move.figure, move.source)
    )


def why_not_walk(state: State, move: Walk) -> Refusal | None:
    own, board = state.expeditions[state.seat], state.board
    if refusal := _no_figure(own, move.figure, move.source) or unexplored(state, move.target):
        return refusal
    source, target = SPACE_AT[move.source], SPACE_AT[move.target]
    side = NEIGHBOURS[source].get(target)
    if side is not None and (cost := board.crossings[source][side]):
        return too_dear(state, "crossing", cost)
    here, there = written(move.source), written(move.target)
    if side is None:
        return Refusal("not-adjacent", f"A figure moves one hex, and {there} is not beside {here}.")
    if board.terrain(target) == "volcano":
        return Refusal("volcano", f"{there} is a volcano, which nobody may enter.")
    return Refusal("no-path", f"No stone lies between {here} and {there}, so there is no path.")


def why_not_camp(state: State, move: Camp) -> Refusal | None:
    if not state.expeditions[state.seat].camps_left:
        return Refusal("no-camp-left", f"You have already built your {CAMPS} camps.")
    if refusal := unexplored(state, move.at):
        return refusal
    board, space = state.board, SPACE_AT[move.at]
    if board.tiles[space] not in _OPEN_GROUND or board.wafers[space]:
        what = "is the base camp" if space == BASE_CAMP else f"is a {board.terrain(space)}"
        if board.wafers[space]:
            what = f"still has {counted(board.wafers[space], 'wafer')}"
        message = f"A camp needs jungle or an emptied treasure hex, and {written(move.at)} {what}."
        return Refusal("not-clearing", message)
    if (owner := camp_owner(state, space)) is not None:
        return Refusal("camp-taken", f"Seat {owner} already has a camp on {written(move.at)}.")
    return too_dear(state, "camp", CAMP_COST)


def _moved(own: Expedition, figure: Figure, source: int, target: int) -> Expedition:
    if figure == "leader":
        return replace(own, leader=target)
    explorers = list(own.explorers)
    explorers[explorers.index(source)] = target
    explorers.sort()
    return replace(own, explorers=tuple(explorers))


def enter(state: State, move: Enter) -> State:
    own, space = state.expeditions[state.seat], SPACE_AT[move.at]
    if move.figure == "leader":
        own = replace(own, leader=space)
    else:
        own = replace(own, explorers=adding(own.explorers, space), reserve=own.reserve - 1)
    return state.spend(ENTER_COST, own)


def transfer(state: State, move: Transfer) -> State:
    source, target = SPACE_AT[move.source], SPACE_AT[move.target]
    own = _moved(state.expeditions[state.seat], move.figure, source, target)
    return state.spend(TRANSFER_COST, own)


def walk(state: State, move: Walk) -> State:
    source, target = SPACE_AT[move.source], SPACE_AT[move.target]
    cost = state.board.crossings[source][NEIGHBOURS[source][target]]
    return state.spend(cost, _moved(state.expeditions[state.seat], move.figure, source, target))


def camp(state: State, move: Camp) -> State:
    own = state.expeditions[state.seat]
    return state.spend(CAMP_COST, replace(own, camps=adding(own.camps, SPACE_AT[move.at])))
