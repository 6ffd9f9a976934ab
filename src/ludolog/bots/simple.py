"""The bots that look at most one move ahead."""

from random import Random

from ludolog.bots.lookahead import resampled, try_moves
from ludolog.events.moves import Move
from ludolog.projections.position import Position


def random(position: Position, seat: int, random: Random) -> Move:
    """Any legal move, each as likely as the next."""
    return random.choice(position.legal_moves(seat))


def greedy(position: Position, seat: int, random: Random) -> Move:
    """The move after which the game's evaluation is highest."""
    world = resampled(position, seat, random)
    return max(try_moves(world, seat, random), key=lambda tried: tried.worth).move
