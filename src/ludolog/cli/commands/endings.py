"""`resign` and `end`."""

import re
from typing import Annotated

import typer

from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Playing
from ludolog.cli.points import HeadText, parse_head
from ludolog.cli.reporting import writing
from ludolog.errors import quote


def resign(
    given: Playing,
    name: HeadText,
    seat: Annotated[int, typer.Option(metavar="N", help="The seat that resigns.")],
) -> None:
    """Resign, on anyone's turn. The other side wins.

    With more than two sides it is refused: use 'end', or 'player' to seat somebody else. 'undo'
    with no --seat takes a resignation back.
    """
    with writing(given, parse_head(name)) as write:
        write.report(write.seat.resign(**given.terms))


def end(
    given: Playing,
    name: HeadText,
    winners: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SEATS", help="The winning seats, such as 0 or 1,3. By default, none."
        ),
    ] = None,
    reason: Annotated[str, typer.Option(metavar="WORD", help="One word for why.")] = "timeout",
) -> None:
    """End a game early, as its host, with the scores as they stand.

    'undo' takes the ending back, but not the secrets that were seen while the game was over.
    """
    where, seats = parse_head(name), _parse_seats(",".join(winners or ()))
    with writing(given, where) as write:
        write.game.end(winners=seats, reason=reason, **given.terms)
        write.report(write.seat.status(key=given.key))


def _parse_seats(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise WrongUsage(f"--winners takes seats' numbers, such as 0 or 1,3, not {quote(text)}.")
    return [int(word) for word in words]
