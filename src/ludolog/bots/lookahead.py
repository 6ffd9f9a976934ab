"""Looking one move ahead. A world is a position whose secrets and future draws are made up."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from ludolog.events.moves import Move
from ludolog.events.values import replace
from ludolog.projections.position import Position, setup_of

#: What winning adds to the game's own evaluation, which may know nothing of tie-breaks.
_WIN = 10.0
#: The lead that a win counts as at least, in points that people read.
_NARROWEST_WIN = 0.5


class TriedMove(NamedTuple):
    worth: float
    move: Move
    after: Position


def resampled(position: Position, seat: int, random: Random) -> Position:
    """A world that the seat cannot tell from this one, in which draws deal themselves."""
    world = position.resample(seat, random.getrandbits(128))
    setup = setup_of(world)
    if not setup.dealer.manual:
        return world
    automatic = replace(setup, dealer=replace(setup.dealer, manual=False))
    return Position(automatic, world.state, world.ply)


def worth(position: Position, seat: int) -> float:
    """How well a seat stands, for a bot that plays to win."""
    return position.rules.evaluate(position.state, seat) + _WIN * _result(position, seat)


def points(position: Position, seat: int) -> float:
    """How well a seat stands, for people to read: no bonus, but a win is above 0, a loss below."""
    lead, result = position.rules.evaluate(position.state, seat), _result(position, seat)
    return result * max(result * lead, _NARROWEST_WIN) if result else lead


def _result(position: Position, seat: int) -> int:
    """1 if the seat has won, -1 if it has lost, and otherwise 0."""
    winners = position.winners
    if not winners or len(winners) == len(position.players) > 1:
        return 0
    return 1 if seat in winners else -1


def try_moves(world: Position, seat: int, random: Random) -> Iterator[TriedMove]:
    """Each legal move, tried. The order is random, so that ties fall to chance."""
    moves = world.legal_moves(seat)
    random.shuffle(moves)
    for move in moves:
        after = world.play(move, seat)
        yield TriedMove(worth(after, seat), move, after)
