"""The ways in which a game may end before its rules end it."""

from collections.abc import Collection, Sequence

from ludolog.errors import BadOptions, IllegalMove, quote
from ludolog.events.text import tidy
from ludolog.names import is_name
from ludolog.projections.labels import sides
from ludolog.projections.models import Ending
from ludolog.projections.position import Position, ended
from ludolog.projections.setup import plain_int

FINISHED, RESIGNED = "finished", "resigned"
MAX_REASON_LENGTH = 32


def after_resignation(position: Position, seat: int) -> Position:
    """The other side wins. Raises IllegalMove."""
    _check_in_play(position)
    others = [side for side in sides(position) if seat not in side]
    if len(others) > 1:
        raise IllegalMove(
            "With more than two sides, nobody can resign. The host can end the game, or give the "
            "seat to someone else.",
            code="too-many-sides",
        )
    return ended(position, Ending(reason=RESIGNED, seat=seat), sorted(*others) if others else ())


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
    _check_in_play(position)
    return ended(position, Ending(reason=word, seat=None), sorted(set(winners)))


def places(
    scores: Sequence[int], winners: Collection[int], left: Sequence[Collection[int]] = ()
) -> list[int]:
    """Each seat's place: one more than the seats ahead of it, and 1 only for a winner.

    `left` has the sides that forfeited, in the order of their leaving.
    """
    # In a game whose winners have the lowest score, low scores are ahead.
    lowest_wins = bool(winners) and not left and max(scores[n] for n in winners) == min(scores)

    def standing(seat: int) -> tuple[int, int]:
        for order, side in enumerate(left):
            if seat in side:
                return 0, order
        return (2, 0) if seat in winners else (1, -scores[seat] if lowest_wins else scores[seat])

    standings = list(map(standing, range(len(scores))))
    first = 1 if winners else 2
    return [first + sum(other > own for other in standings) for own in standings]


def _check_in_play(position: Position) -> None:
    if position.is_over:
        raise IllegalMove("The game is over.", code="game-over")
