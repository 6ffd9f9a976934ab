"""The ways in which a game may end before its rules end it."""

from collections.abc import Collection, Sequence

from ludolog.errors import BadOptions, IllegalMove, quote
from ludolog.events.text import tidy
from ludolog.names import is_name
from ludolog.projections.models import Ending, Forfeit
from ludolog.projections.position import Position, advance, ended, is_out, standings
from ludolog.projections.setup import plain_int

FINISHED, RESIGNED, TIMEOUT = "finished", "resigned", "timeout"
MAX_REASON_LENGTH = 32


def after_forfeit(position: Position, seat: int, reason: str = RESIGNED) -> Position:
    """The seat's side is out. If one side is left, it has won. Raises IllegalMove."""
    check_still_in(position, seat)
    others = [side for side in sides_still_in(position) if seat not in side]
    if len(others) > 1:
        return advance(position, Forfeit(seat=seat, reason=reason))
    return ended(position, Ending(reason=reason, seat=seat), sorted(*others) if others else ())


def sides_still_in(position: Position) -> list[tuple[int, ...]]:
    return [side for side in position.sides if not is_out(position, side[0])]


def check_still_in(position: Position, seat: int) -> None:
    _check_in_play(position)
    if is_out(position, seat):
        raise IllegalMove("You have left this game, and can only watch.", code="forfeited")


def after_ruling(position: Position, winners: object, reason: object) -> Position:
    """The host ends the game. Raises BadOptions or IllegalMove."""
    word = tidy(reason[:200]).lower() if isinstance(reason, str) else None
    if not is_name(word) or len(word) > MAX_REASON_LENGTH:
        message = (
            f"A reason is one word of at most {MAX_REASON_LENGTH} letters, not {quote(reason)}."
        )
        raise BadOptions(message, code="bad-reason")
    if word in (FINISHED, RESIGNED):
        message = f"The reason {quote(word)} is kept for games that end so. Choose another word."
        raise BadOptions(message, code="bad-reason")
    if not isinstance(winners, Collection) or isinstance(winners, str | bytes | dict):
        raise BadOptions(f"Winners are a list of seats, not {quote(winners)}.", code="bad-winners")
    for seat in (winners := list(map(plain_int, winners))):
        if type(seat) is not int or not 0 <= seat < len(position.players):
            last = len(position.players) - 1
            message = f"The winner {quote(seat)} is not a seat: the seats are 0 to {last}."
            raise BadOptions(message, code="bad-winners")
        if is_out(position, seat):
            raise BadOptions(f"Seat {seat} has left the game, and cannot win.", code="bad-winners")
    _check_in_play(position)
    return ended(position, Ending(reason=word, seat=None), sorted(set(winners)))


def places(position: Position) -> list[int]:
    """Each seat's place in a finished game."""
    out = [forfeit.seat for forfeit in position.forfeits]
    ranks = [(len(out), *standing) for standing in standings(position, position.winners)]
    for side in (side for side in position.sides if side[0] in out):
        for seat in side:
            ranks[seat] = min(map(out.index, side)), False, 0
    return ranked(ranks, has_winner=bool(position.winners))


def ranked(ranks: Sequence[tuple[int, ...]], *, has_winner: bool) -> list[int]:
    """A place is one more than the number of seats ahead, and only a winner has the first."""
    return [(1 if has_winner else 2) + sum(other > own for other in ranks) for own in ranks]


def _check_in_play(position: Position) -> None:
    if position.is_over:
        raise IllegalMove("The game is over.", code="game-over")
