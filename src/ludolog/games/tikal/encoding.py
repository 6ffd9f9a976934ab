"""Tikal as actions and arrays, for `ludolog.rl`. Every move is one action.

Seats are counted clockwise from the observer, so one policy can play in any seat.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import permutations, product
from typing import Any, get_args

from ludolog.games.tikal import components, moves
from ludolog.games.tikal.components import LEVELS, STACK, TREASURE_KINDS, Terrain
from ludolog.games.tikal.grid import CELLS, COLUMNS, NEIGHBOURS, ROWS, SIDES, SPACES
from ludolog.games.tikal.state import Phase
from ludolog.games.tikal.views import AuctionView, LeaderPlace, TikalView, TileView
from ludolog.rules import Move

_TERRAINS, _PHASES, _LEADER_PLACES = map(get_args, (Terrain, Phase, LeaderPlace))
_TILE_NUMBERS = {name: number for number, name in enumerate(STACK)}
_TILE_SIZE = len(_TERRAINS) + 1 + len(SIDES)

_TEMPLES = sum(tile.terrain == "temple" for tile in components.TILES.values())
_BEST_ROUND = _TEMPLES * components.TOP_LEVEL + len(TREASURE_KINDS) * max(components.SET_POINTS)
#: No seat can hold more points than this before the last scoring round.
_HIGHEST_BID = components.AUCTION_STARTING_SCORE + (components.SCORING_ROUNDS - 1) * _BEST_ROUND

#: Writing a move costs several times as much as looking it up.
_written = cache(str)


def action_names(players: int, auction: bool) -> list[str]:
    swaps = product(range(1, players), TREASURE_KINDS, TREASURE_KINDS)
    names = [*map(str, _board_moves()), *(_swap(*swap) for swap in swaps)]
    if auction:
        bids = map(moves.Bid, range(1, _HIGHEST_BID + 1))
        names += map(str, [moves.Pass(), *map(moves.Choose, STACK), *bids])
    return names


def _board_moves() -> Iterator[Move]:
    yield moves.End()
    yield from (moves.Lay(at, rotation) for at in CELLS for rotation in SIDES)
    for work in (moves.Uncover, moves.Dig, moves.Camp, moves.Guard):
        yield from map(work, CELLS)
    for figure in moves.FIGURES:
        yield from (moves.Enter(figure, at) for at in CELLS)
        for space in SPACES:
            yield from (moves.Walk(figure, CELLS[space], CELLS[to]) for to in NEIGHBOURS[space])
        yield from (moves.Transfer(figure, *ends) for ends in permutations(CELLS, 2))


def _swap(seats_on: int, give: int, take: int) -> str:
    return f"swap +{seats_on} give {give} take {take}"


def action_of(view: TikalView, seat: int, move: Move) -> str:
    if isinstance(move, moves.Swap):
        return _swap((move.opponent - seat) % len(view.expeditions), move.give, move.take)
    return _written(move)


def shapes(players: int, auction: bool) -> dict[str, tuple[int, ...]]:
    """The board's axes are column and row, and a hex's sides run clockwise from north."""
    board = COLUMNS, ROWS
    of_auction: dict[str, tuple[int, ...]] = {
        "display": (len(STACK),),  # the tiles to choose from
        "bidders": (players, 4),  # yet to take a turn, order of speaking, high bidder, opener
        "bid": (1,),  # the standing bid
    }
    return {
        "terrain": (*board, len(_TERRAINS)),  # all zeros if unexplored
        "stones": (*board, len(SIDES)),
        "crossings": (*board, len(SIDES)),  # the cost of crossing each side
        "hexes": (*board, 3),  # the temple's value, wafers left, uncovers or digs of this turn
        # A holder is who would score the temple now.
        **dict.fromkeys(("explorers", "leaders", "camps", "guards", "holders"), (*board, players)),
        # Score, what temples and treasures would each score now, explorers in reserve and removed,
        # camps left, guards left.
        "players": (players, 7),
        "leader_places": (players, len(_LEADER_PLACES)),
        "treasures": (players, len(TREASURE_KINDS)),  # the number of wafers of each kind
        # The tile's holder is to lay it, and `to_score` is the order of those yet to score.
        **dict.fromkeys(("seat", "turn", "tile_holder", "to_score"), (players,)),
        "phase": (len(_PHASES),),
        "tile": (_TILE_SIZE,),  # the tile in hand: its terrain, its value or masks, its stones
        "tiles_left": (len(STACK),),
        "stock": (len(LEVELS),),  # the temple levels left, of values 2 to 10
        "counts": (3,),  # action points, rounds scored, wafers in the pool
        **(of_auction if auction else {}),
    }


def observe(view: TikalView, seat: int, parts: Mapping[str, Any]) -> None:
    count = len(view.expeditions)
    seats_on = [(other - seat) % count for other in range(count)]
    _observe_board(view, seats_on, parts)
    for place, own in zip(seats_on, view.expeditions, strict=True):
        points = own.score, own.temple_points, own.treasure_points
        parts["players"][place] = *points, own.reserve, own.removed, own.camps_left, own.guards_left
        parts["leader_places"][place, _LEADER_PLACES.index(own.leader)] = 1
        for kind in own.treasures:
            parts["treasures"][place, kind] += 1
    parts["seat"][seat] = 1
    for name, who in (("turn", view.seat), ("tile_holder", view.tile_holder)):
        if who is not None:
            parts[name][seats_on[who]] = 1
    for order, who in enumerate(view.to_score, 1):
        parts["to_score"][seats_on[who]] = order
    parts["phase"][_PHASES.index(view.phase)] = 1
    if view.tile:
        parts["tile"][:] = _tile(view.tile)
    parts["tiles_left"][[_TILE_NUMBERS[name] for name in view.tiles_left]] = 1
    parts["stock"][:] = [view.stock[level] for level in LEVELS]
    parts["counts"][:] = view.action_points, view.rounds_scored, view.wafer_pool
    if view.auction:
        _observe_auction(view.auction, seats_on, parts)


def _observe_board(view: TikalView, seats_on: list[int], parts: Mapping[str, Any]) -> None:
    terrain, stones, crossings = parts["terrain"], parts["stones"], parts["crossings"]
    hexes, explorers = parts["hexes"], parts["explorers"]
    for one in view.hexes:
        at = col, row = one.at
        terrain[col, row, _TERRAINS.index(one.terrain)] = 1
        stones[at], crossings[at] = one.stones, one.crossings
        if one.value or one.wafers or one.worked:
            hexes[at] = one.value, one.wafers, one.worked
        if any(one.explorers):
            for place, number in zip(seats_on, one.explorers, strict=True):
                explorers[col, row, place] = number
        for who in one.leaders:
            parts["leaders"][col, row, seats_on[who]] = 1
        for name, owner in (("camps", one.camp), ("guards", one.guard), ("holders", one.holder)):
            if owner is not None:
                parts[name][col, row, seats_on[owner]] = 1


def _tile(tile: TileView) -> list[int]:
    return [*(tile.terrain == terrain for terrain in _TERRAINS), tile.value, *tile.stones]


def _observe_auction(auction: AuctionView, seats_on: list[int], parts: Mapping[str, Any]) -> None:
    for tile in auction.display:
        parts["display"][_TILE_NUMBERS[tile.name]] = 1
    for who, place in enumerate(seats_on):
        parts["bidders"][place] = (
            who in auction.waiting,
            auction.bidders.index(who) + 1 if who in auction.bidders else 0,
            who == auction.high_bidder,
            who == auction.opener,
        )
    parts["bid"][0] = auction.bid
