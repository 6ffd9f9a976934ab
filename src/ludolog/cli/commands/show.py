"""`show`."""

from typing import Annotated

import typer

from ludolog.cli import files
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    Json,
    OwnRules,
    Reveal,
    SeatNumber,
    open_store,
)
from ludolog.cli.output import print_json
from ludolog.cli.points import PointText, parse_point
from ludolog.cli.wording import print_status
from ludolog.projections import drawing


def show(
    point: PointText,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    svg: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write the table as an SVG picture; - prints it."),
    ] = None,
    labels: Annotated[
        bool, typer.Option("--labels", help="Add the score sheet, and with --json the labels.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Draw the table at any point of a game."""
    where = parse_point(point)
    with open_store(db, own) as store:
        game = where.open(store)
        reader = game.view_as(seat, reveal=reveal)
        status = reader.status(where.ply, event=where.event, labels=labels)
        if svg is None:
            print_status(game, status, as_json=as_json, event=where.event)
            return
        picture = drawing.svg(game.rules, status.view, status.players)
    files.save(svg, f"{picture}\n", as_json=as_json)
    if as_json:
        print_json(status)
