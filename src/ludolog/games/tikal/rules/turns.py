"""The order of play: set-up, taking a tile, the end of a turn and the scoring rounds."""

from ludolog.games.tikal.board import VOLCANOES, printed_board
from ludolog.games.tikal.components import (
    ACTION_POINTS,
    AUCTION_STARTING_SCORE,
    LETTERS,
    STACK,
    TREASURE_KINDS,
    WAFERS_OF_A_KIND,
)
from ludolog.games.tikal.moves import Choose, End
from ludolog.games.tikal.rules import bidding, scoring
from ludolog.games.tikal.state import Auction, Expedition, State
from ludolog.rules import Pile, replace

#: The name of the pile of wafers.
WAFERS = "wafers"


def set_up(players: int, *, auction: bool) -> State:
    return State(
        board=printed_board(),
        expeditions=(Expedition(score=AUCTION_STARTING_SCORE if auction else 0),) * players,
        stack=tuple(
            Pile.of(f"tiles-{letter}", [name for name in STACK if name[0] == letter])
            for letter in LETTERS
        ),
        wafers=Pile.of(WAFERS, [*TREASURE_KINDS] * WAFERS_OF_A_KIND),
        auction=Auction() if auction else None,
    )


def draw_tile(state: State, tile: str) -> State:
    top = state.stack[0].without(tile)
    state = replace(state, stack=(top, *state.stack[1:]) if top.pieces else state.stack[1:])
    return bidding.display_tile(state, tile) if state.auction else _take_tile(state, tile)


def choose(state: State, move: Choose) -> State:
    auction = bidding.auction_of(state)
    display = tuple(tile for tile in auction.display if tile != move.tile)
    return _take_tile(replace(state, auction=replace(auction, display=display)), move.tile)


def _take_tile(state: State, tile: str) -> State:
    """A volcano waits off the board until every seat has acted and scored."""
    if tile in VOLCANOES:
        return _scoring_turn(replace(state, tile=tile), state.seats_from(state.seat))
    return replace(state, tile=tile, phase="place")


def _scoring_turn(state: State, to_score: tuple[int, ...]) -> State:
    return replace(
        state, to_score=to_score, seat=to_score[0], phase="act", action_points=ACTION_POINTS
    )


def tile_holder(state: State) -> int:
    """Who is to lay the tile in hand. A volcano's scoring round ends just before that seat."""
    return (state.to_score[-1] + 1) % len(state.expeditions) if state.to_score else state.seat


def end(state: State, move: End) -> State:
    return end_turn(state)


def end_turn(state: State) -> State:
    state = replace(state, action_points=0, worked=(), turns_played=state.turns_played + 1)
    if state.to_score:
        return _score(state)
    following = (state.seat + 1) % len(state.expeditions)
    if state.auction:
        waiting = tuple(seat for seat in state.auction.waiting if seat != state.seat)
        auction = Auction(state.auction.display, waiting)
        if waiting:
            return bidding.open_auction(state, auction, following)
        state = replace(state, auction=auction)
    if state.stack:
        return replace(state, phase="draw", seat=following)
    order = state.seats_from(following)
    if state.auction:
        order = tuple(sorted(order, key=lambda seat: state.expeditions[seat].score))
    return _scoring_turn(state, order)


def _score(state: State) -> State:
    """The acting seat scores alone, before the next one acts."""
    own = scoring.scored(state, state.seat)
    state = replace(state, expeditions=state.with_expedition(state.seat, own))
    if len(state.to_score) > 1:
        return _scoring_turn(state, state.to_score[1:])
    return replace(
        state,
        to_score=(),
        rounds_scored=state.rounds_scored + 1,
        phase="place" if state.tile else "over",
        seat=tile_holder(state) if state.tile else 0,
    )
