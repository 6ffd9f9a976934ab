"""`undo`, `redo` and `branch`."""

from collections.abc import Callable
from typing import Annotated, Literal

import typer

from ludolog import Game, Seat, Status
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    Expect,
    Json,
    Key,
    OwnRules,
    Reveal,
    SeatNumber,
    command_line,
    open_store,
)
from ludolog.cli.output import Part, say
from ludolog.cli.points import HeadText, Point, PointText, parse_head, parse_point
from ludolog.cli.wording import REPEATED, change_at, crossed, print_status, told

Steps = Annotated[
    int, typer.Option(metavar="N", help="How many steps: moves with their deals, or manual deals.")
]
FairSeat = Annotated[
    int | None, typer.Option(metavar="N", help="Play fair as this seat, and show what it sees.")
]


def undo(
    name: HeadText,
    steps: Steps = 1,
    to: Annotated[
        int | None, typer.Option(metavar="PLY", help="Go back to this ply, in place of --steps.")
    ] = None,
    seat: FairSeat = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Take back moves, or an early ending. They stay in the log.

    With --seat it is fair play: never across a draw, a revealed secret or another seat's move.
    """
    if to is not None and steps != 1:
        raise WrongUsage("Give either --steps or --to.")
    where = parse_head(name)
    with open_store(db, own) as store:
        game = where.open(store)
        actor = game.view_as(seat, reveal=reveal)
        _travel(
            game, actor, "Undone", lambda: actor.undo(steps, to=to, expect=expect, key=key), as_json
        )


def redo(
    name: HeadText,
    steps: Steps = 1,
    seat: FairSeat = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Restore undone moves, if none was played since.

    With --seat it restores only what that seat itself undid.
    """
    where = parse_head(name)
    with open_store(db, own) as store:
        game = where.open(store)
        actor = game.view_as(seat, reveal=reveal)
        _travel(game, actor, "Redone", lambda: actor.redo(steps, expect=expect, key=key), as_json)


def _travel(game: Game, actor: Seat, done: str, write: Callable[[], Status], as_json: bool) -> None:
    """Undo or redo, and print the table with the events that were crossed."""
    before = change_at(actor, game.revision)
    status = write()
    news: list[Part] = [REPEATED]
    if status.revision > before.revision and not as_json:
        events = crossed(actor, before, status)
        news = [(f"{done}  ", "dim"), *(told(events, game.players) or ["the ending"])]
    print_status(game, status, as_json=as_json, news=[news])


def branch(
    point: PointText,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new branch's name.")],
    reshuffle: Annotated[
        bool, typer.Option("--reshuffle", help="Give it a new seed, and so other draws.")
    ] = False,
    dealer: Annotated[
        Literal["auto", "manual"] | None,
        typer.Option(help="Who deals on it. By default, as on the branch that it leaves."),
    ] = None,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    expect: Expect = None,
    key: Key = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Start a branch at any point of a game.

    It shares the past, and draws the same pieces unless it is reshuffled. Its name in other
    commands is GAME:NAME.
    """
    where = parse_point(point)
    with open_store(db, own) as store:
        source = where.open(store)
        source.view_as(seat)  # a seat that does not exist must leave no branch behind
        game = source.branch(
            name,
            where.ply,
            event=where.event,
            reshuffle=reshuffle,
            dealer=dealer,
            expect=expect,
            key=key,
        )
        print_status(game, game.view_as(seat, reveal=reveal).status(key=key), as_json=as_json)
    if not as_json:
        made = Point(game.name, game.branch_name)
        moves = command_line("moves", made, db=db, own=own)
        say((f"Started {made}. For its moves: {moves}", "dim"))
