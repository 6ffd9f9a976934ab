"""`resign`, `end`, `add-time` and `timeouts`: leaving, and running out of time."""

import re
from typing import Annotated

import typer

from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Playing, Printing, parse_duration
from ludolog.cli.output import print_json, say
from ludolog.cli.points import GamePoint, GameText, HeadText, parse_game, parse_head
from ludolog.cli.reporting import writing
from ludolog.cli.wording import in_words, who
from ludolog.errors import quote


def resign(
    given: Playing,
    name: HeadText,
    seat: Annotated[int, typer.Option(metavar="N", help="The seat that resigns.")],
) -> None:
    """Leave a game, on anyone's turn.

    The seat's side forfeits, and the others play on until one side is left. 'undo' with no --seat
    takes a resignation back.
    """
    with writing(given, parse_head(name)) as write:
        status = write.seat.resign(**given.terms)
        write.report(status, *in_words(write.crossed(), status.players))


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

    'undo' takes the ending back.
    """
    where, seats = parse_head(name), _parse_seats(",".join(winners or ()))
    with writing(given, where) as write:
        write.report(write.seat.end(seats, reason, **given.terms))


def _parse_seats(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(re.fullmatch("[0-9]{1,9}", word) for word in words):
        raise WrongUsage(f"--winners takes seats' numbers, such as 0 or 1,3, not {quote(text)}.")
    return [int(word) for word in words]


def add_time(
    given: Playing,
    name: GameText,
    time: Annotated[
        str, typer.Argument(metavar="TIME", help="A number of seconds, or like 5m, 12h or 2d.")
    ],
    seat: Annotated[
        int | None,
        typer.Option(metavar="N", help="Only for this seat, and show what it sees."),
    ] = None,
) -> None:
    """Add time to every seat's clock, or to one."""
    if (added := parse_duration(time, bare="s")) is None:
        raise WrongUsage(f"Write the time like 90, 5m, 12h or 2d, not {quote(time)}.")
    with writing(given, GamePoint(parse_game(name))) as write:
        write.report(write.seat.add_time(added.total_seconds(), seat, **given.terms))


def timeouts(given: Printing) -> None:
    """Forfeit every seat that has run out of time, in all games.

    'serve' does this by itself. Without a server, run it from cron: it prints nothing if nobody is
    late. With --json it prints a list of Change.
    """
    with given.open() as store:
        changes = store.enforce_clocks()
        if given.as_json:
            print_json(changes)
            return
        for change in changes:
            game = store.game(change.game_id)
            late = ["The seat" if change.seat is None else who(change.seat, game.players)]
            over = " The game is over." if change.is_over else ""
            say((game.name, "bold"), ": ", *late, " ran out of time.", over)
