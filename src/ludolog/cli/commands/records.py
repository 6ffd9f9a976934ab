"""`export` and `import`."""

from typing import Annotated

import typer

from ludolog.cli import files
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    GameName,
    Json,
    Key,
    OwnRules,
    Reveal,
    SeatNumber,
    make_game,
    open_store,
)
from ludolog.cli.output import count, print_json, say
from ludolog.cli.points import Point, parse_point
from ludolog.cli.wording import print_status


def export(
    name: Annotated[str, typer.Argument(metavar="GAME", help="The game's name.")],
    seeds: Annotated[
        bool, typer.Option("--seeds", help="Include the seeds, which tell all future draws.")
    ] = False,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the record to this file.")
    ] = None,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Print a game and its branches as a text record.

    The record shows every deal and secret move. With --json it is {game, record}.
    """
    where = parse_point(name)
    if where != Point(where.game):
        raise WrongUsage(f"A record holds the whole game: write {where.game}, not {where}.")
    with open_store(db, own) as store:
        record = where.open(store).export(seeds=seeds)
    if out is not None or not as_json:
        files.save(files.STANDARD if out is None else out, record, as_json=as_json)
    if as_json:
        print_json({"game": where.game, "record": record})


def import_record(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="The record, or - for standard input.")
    ],
    name: GameName = None,
    key: Key = None,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Store the game in a text record.

    Every move is checked. If one is refused, the error names its line and nothing is stored.
    """
    data = files.read_bytes(file)
    with make_game(db, own, lambda store: store.import_record(data, name, key=key), seat) as game:
        print_status(game, game.view_as(seat, reveal=reveal).status(), as_json=as_json)
        if not as_json:
            branches = count(len(game.branches()), "branch", "branches")
            say((f"Imported {game.name}, with {branches}.", "dim"))
