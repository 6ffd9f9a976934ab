"""The auction game: seats pay points for the right to choose a tile and take the next turn."""

from functools import cache

from ludolog.games.tikal.moves import Bid, Choose, Pass
from ludolog.games.tikal.state import Auction, State
from ludolog.rules import Move, Refusal, replace

_PASS = Pass()
_bid = cache(Bid)
_choose = cache(Choose)


def auction_of(state: State) -> Auction:
    assert state.auction is not None
    return state.auction


def display_tile(state: State, tile: str) -> State:
    """Turn up one of a round's tiles. With one for each seat, the bidding opens."""
    display = tuple(sorted((*auction_of(state).display, tile)))
    if len(display) < len(state.expeditions):
        return replace(state, auction=Auction(display))
    return open_auction(state, Auction(display, waiting=state.seats_from(0)), state.seat)


def open_auction(state: State, auction: Auction, first: int) -> State:
    """The first waiting seat from `first` opens. A seat that waits alone wins for nothing."""
    bidders = tuple(seat for seat in state.seats_from(first) if seat in auction.waiting)
    if len(bidders) == 1:
        return replace(state, auction=auction, phase="choose", seat=bidders[0])
    auction = replace(auction, bidders=bidders, leading=bidders[0])
    return replace(state, auction=auction, phase="bid", seat=bidders[0])


def bids(state: State) -> list[Move]:
    amounts = range(auction_of(state).bid + 1, state.expeditions[state.seat].score + 1)
    return [_PASS, *map(_bid, amounts)]


def choices(state: State) -> list[Move]:
    return list(map(_choose, auction_of(state).display))


def why_not_bid(state: State, move: Bid) -> Refusal | None:
    standing, score = auction_of(state).bid, state.expeditions[state.seat].score
    if move.amount <= standing:
        least = f"above the standing bid of {standing}" if standing else "at least 1"
        return Refusal("bid-too-low", f"A bid must be {least}, not {move.amount}.")
    if move.amount > score:
        message = f"A bid is paid from your score, which is {score}: you cannot bid {move.amount}."
        return Refusal("bid-too-high", message)
    return None


def why_not_choose(state: State, move: Choose) -> Refusal | None:
    display = auction_of(state).display
    if move.tile in display:
        return None
    message = f"{move.tile} is not on display: choose {' or '.join(display)}."
    return Refusal("not-on-display", message)


def bid(state: State, move: Bid) -> State:
    auction = auction_of(state)
    bidders = (*auction.bidders[1:], state.seat)
    return _go_on(state, replace(auction, bidders=bidders, bid=move.amount, leading=state.seat))


def drop_out(state: State, move: Pass) -> State:
    auction = auction_of(state)
    return _go_on(state, replace(auction, bidders=auction.bidders[1:]))


def _go_on(state: State, auction: Auction) -> State:
    """Ask the next bidder, unless only the high bidder is left, or nobody."""
    if len(auction.bidders) > (1 if auction.bid else 0):
        return replace(state, auction=auction, seat=auction.bidders[0])
    seat = auction.leading
    assert seat is not None
    own = state.expeditions[seat]
    own = replace(own, score=own.score - auction.bid, bids_paid=own.bids_paid + auction.bid)
    return replace(
        state,
        expeditions=state.with_expedition(seat, own),
        auction=Auction(auction.display, auction.waiting),
        phase="choose",
        seat=seat,
    )
