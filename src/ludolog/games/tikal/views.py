"""The table as everyone sees it."""

from itertools import groupby
from typing import Literal

from pydantic import Field

from ludolog.games.tikal.board import STONES
from ludolog.games.tikal.components import GUARDS, LEVELS, TILES, Terrain
from ludolog.games.tikal.grid import CELLS
from ludolog.games.tikal.rules import placement, scoring, temples, travel, turns
from ludolog.games.tikal.state import GUARDING, IN_RESERVE, REMOVED, Auction, Phase, State
from ludolog.rules import Cell, View

Mode = Literal["basic", "auction"]
LeaderPlace = Literal["reserve", "board", "guard", "removed"]
_LEADER_PLACES: dict[int, LeaderPlace] = {
    IN_RESERVE: "reserve",
    GUARDING: "guard",
    REMOVED: "removed",
}


class TileView(View):
    """A face-up tile that is not on the board, at rotation 0."""

    name: str = Field(description="The letter on its back and a number, such as A1.")
    terrain: Terrain = Field(description="What the tile shows.")
    value: int = Field(description="A temple's printed value or a treasure's masks; otherwise 0.")
    stones: tuple[int, ...] = Field(description="Stones on the sides N, NE, SE, S, SW and NW.")


class OpenSpaceView(View):
    """An empty space where the tile in hand may be laid."""

    at: Cell = Field(description="Column and row.")
    rotations: tuple[int, ...] = Field(description="The rotations that are legal there.")


class HexView(View):
    """An explored hex."""

    at: Cell = Field(description="Column 0 to 7 and row 0 to 4. Odd columns sit half a hex lower.")
    tile: str = Field(description="The tile's name. The printed hexes are P1 to P4.")
    terrain: Terrain = Field(description="What the tile shows.")
    rotation: int = Field(description="Sixths of a turn clockwise.")
    stones: tuple[int, ...] = Field(description="Stones on the sides N, NE, SE, S, SW and NW.")
    crossings: tuple[int, ...] = Field(description="The cost of each side; 0 where no path is.")
    value: int = Field(description="A temple's present value; otherwise 0.")
    wafers: int = Field(description="Face-down wafers left to dig here.")
    explorers: tuple[int, ...] = Field(description="Explorers here by seat, without a guard.")
    leaders: tuple[int, ...] = Field(description="The seats whose leader is here, not as a guard.")
    camp: int | None = Field(description="The seat whose camp is here.")
    guard: int | None = Field(description="The seat that guards this temple.")
    holder: int | None = Field(description="The seat that would score this temple now.")
    worked: int = Field(description="Uncovers or digs made here in this action turn.")


class ExpeditionView(View):
    """One seat's score and pieces."""

    score: int = Field(description="Points so far, less any winning bids.")
    scored_temples: int = Field(description="The points that its temples have scored so far.")
    scored_treasures: int = Field(description="The points that its treasures have scored so far.")
    bids_paid: int = Field(description="The points that it has paid for winning bids.")
    temple_points: int = Field(description="What its temples would score now.")
    treasure_points: int = Field(description="What its treasures would score now.")
    treasures: tuple[int, ...] = Field(description="The kind, 0 to 7, of each wafer that it holds.")
    reserve: int = Field(description="Explorers yet to enter.")
    removed: int = Field(description="Explorers that left the game when a guard was set.")
    leader: LeaderPlace = Field(description="Where its leader is.")
    camps_left: int = Field(description="Camps that it may still build.")
    guards_left: int = Field(description="Guards that it may still set.")


class AuctionView(View):
    """The present round of the auction game."""

    display: tuple[TileView, ...] = Field(description="The tiles that are still to be chosen.")
    waiting: tuple[int, ...] = Field(description="Seats yet to finish their turn in this round.")
    bidders: tuple[int, ...] = Field(description="Seats that have not passed, in speaking order.")
    bid: int = Field(description="The standing bid, or 0.")
    high_bidder: int | None = Field(description="The seat that made the standing bid.")
    opener: int | None = Field(description="Before any bid: the seat that wins if all pass.")


class TikalView(View):
    """The whole table. It is the same for every seat, since nobody has a secret."""

    mode: Mode = Field(description="The basic game or the auction game.")
    phase: Phase = Field(description="What comes next. `draw` and `dig` wait for the dealer.")
    seat: int | None = Field(description="Whose turn it is; null once the game is over.")
    action_points: int = Field(description="Points left in this action turn; otherwise 0.")
    tile: TileView | None = Field(description="The tile in hand, or a volcano waiting to be laid.")
    tile_holder: int | None = Field(description="The seat that is to lay that tile.")
    open_spaces: tuple[OpenSpaceView, ...] = Field(description="Empty except in phase `place`.")
    to_score: tuple[int, ...] = Field(description="Seats yet to score in this scoring round.")
    rounds_scored: int = Field(description="Scoring rounds finished, of 4.")
    hexes: tuple[HexView, ...] = Field(description="The explored hexes, by column and then row.")
    expeditions: tuple[ExpeditionView, ...] = Field(description="By seat.")
    stock: dict[int, int] = Field(description="The temple levels left, by value.")
    tiles_left: tuple[str, ...] = Field(description="The stack by name, not in drawing order.")
    wafer_pool: int = Field(description="Wafers not yet put on a hex.")
    auction: AuctionView | None = Field(description="Null in the basic game.")


def view_of(state: State) -> TikalView:
    board, tile = state.board, state.tile
    lays = placement.placements(board, tile) if tile and state.phase == "place" else ()
    return TikalView(
        mode="auction" if state.auction else "basic",
        phase=state.phase,
        seat=None if state.phase == "over" else state.seat,
        action_points=state.action_points,
        tile=_tile(tile) if tile else None,
        tile_holder=turns.tile_holder(state) if tile else None,
        open_spaces=tuple(
            OpenSpaceView(at=at, rotations=tuple(lay.rotation for lay in same))
            for at, same in groupby(lays, key=lambda lay: lay.at)
        ),
        to_score=state.to_score,
        rounds_scored=state.rounds_scored,
        hexes=tuple(_hex(state, space) for space, name in enumerate(board.tiles) if name),
        expeditions=tuple(_expedition(state, seat) for seat in state.seats_from(0)),
        stock={level: board.stock[level] for level in LEVELS},
        tiles_left=state.tiles_left,
        wafer_pool=state.wafer_pool,
        auction=_auction(state.auction) if state.auction else None,
    )


def _tile(name: str) -> TileView:
    tile = TILES[name]
    return TileView(name=name, terrain=tile.terrain, value=tile.value, stones=STONES[name][0])


def _hex(state: State, space: int) -> HexView:
    board, expeditions = state.board, state.expeditions
    value = board.values[space]
    return HexView(
        at=CELLS[space],
        tile=board.tiles[space],
        terrain=TILES[board.tiles[space]].terrain,
        rotation=board.rotations[space],
        stones=board.stones(space),
        crossings=tuple(board.crossings[space]),
        value=value,
        wafers=board.wafers[space],
        explorers=tuple([one.explorers.count(space) for one in expeditions]),
        leaders=tuple([seat for seat, one in enumerate(expeditions) if one.leader == space]),
        camp=None if value else travel.camp_owner(state, space),
        guard=temples.guard_owner(state, space) if value else None,
        holder=temples.holder(state, space) if value else None,
        worked=state.worked.count(space),
    )


def _expedition(state: State, seat: int) -> ExpeditionView:
    own = state.expeditions[seat]
    return ExpeditionView(
        score=own.score,
        scored_temples=own.scored_temples,
        scored_treasures=own.scored_treasures,
        bids_paid=own.bids_paid,
        temple_points=scoring.temple_points(state, seat),
        treasure_points=scoring.treasure_points(own),
        treasures=tuple(kind for kind, held in enumerate(own.treasures) for _ in range(held)),
        reserve=own.reserve,
        removed=own.removed,
        leader=_LEADER_PLACES.get(own.leader, "board"),
        camps_left=own.camps_left,
        guards_left=GUARDS - len(own.guards),
    )


def _auction(auction: Auction) -> AuctionView:
    return AuctionView(
        display=tuple(map(_tile, auction.display)),
        waiting=auction.waiting,
        bidders=auction.bidders,
        bid=auction.bid,
        high_bidder=auction.leading if auction.bid else None,
        opener=None if auction.bid else auction.leading,
    )
