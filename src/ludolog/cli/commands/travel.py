"""`undo`, `redo` and `branch`."""

from typing import Annotated, Literal

import typer

from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    Expect,
    Json,
    Key,
    OwnRules,
    Reveal,
    SeatNumber,
    open_store,
)
from ludolog.cli.output import Part, say
from ludolog.cli.points import HeadText, Point, PointText, parse_head, parse_point
from ludolog.cli.wording import REPEATED, print_status, told
from ludolog.rules.protocol import Viewer
from ludolog.store.game import Game

Steps = Annotated[
    int, typer.Option(metavar="N", help="How many steps: moves with their deals, or manual deals.")
]
FairSeat = Annotated[
    int | None, typer.Option(metavar="N", help="Play fair as this seat, and show what it sees.")
]


def undo(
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
    """Take back moves. They stay in the log.

    With --seat it is fair play: never across a draw, a revealed secret or another seat's move.
    """
    where = parse_head(name)
    with open_store(db, own) as store:
        _travel(where.open(store), "undo", steps, Viewer(seat, reveal), expect, key, as_json)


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
        _travel(where.open(store), "redo", steps, Viewer(seat, reveal), expect, key, as_json)


def _travel(
    game: Game,
    verb: str,
    steps: int,
    viewer: Viewer,
    expect: int | None,
    key: str | None,
    as_json: bool,
) -> None:
    if viewer.seat is not None:
        game.seat(viewer.seat)
    before = game._read(lambda history: history.last(game._branch.id))
    last, position = game._travel(verb, steps, viewer.seat, expect, key)
    news: list[Part] = [REPEATED]
    if last.id > before.id and not as_json:
        # An event's id is higher than those of all that lead to it.
        earlier, later = sorted([before.head, last.head])
        crossed = [event for event in game._events(viewer, event=later) if event.id > earlier]
        news = [(f"{verb.capitalize()}ne  ", "dim"), *told(crossed, game.players)]
    print_status(game, game._status_of(viewer, last.id, position), as_json=as_json, news=news)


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
        if seat is not None:
            source.seat(seat)
        game = source.branch(
            name,
            where.ply,
            event=where.event,
            reshuffle=reshuffle,
            dealer=dealer,
            expect=expect,
            key=key,
        )
        print_status(game, game._status(Viewer(seat, reveal)), as_json=as_json)
    if not as_json:
        made = Point(game.name, game.branch_name)
        say((f"Started {made}. For its moves: ludolog moves {made}", "dim"))
