"""`export` and `import`."""

from contextlib import suppress
from typing import Annotated

import typer

from ludolog import CorruptLog, Game, Store
from ludolog.cli import files
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import GameName, Key, Looking, Printing
from ludolog.cli.output import count, print_json, say
from ludolog.cli.points import GamePoint, parse_point
from ludolog.cli.reporting import print_status
from ludolog.cli.wording import standing


def export(
    given: Printing,
    name: Annotated[
        str,
        typer.Argument(
            metavar="GAME", help="A game, or one line of it: GAME:BRANCH, GAME[:BRANCH]@PLY."
        ),
    ],
    seeds: Annotated[
        bool, typer.Option("--seeds", help="Include the seeds, which tell all future draws.")
    ] = False,
    no_branches: Annotated[
        bool, typer.Option("--no-branches", help="Write main alone, without the other branches.")
    ] = False,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the record to this file.")
    ] = None,
) -> None:
    """Print a game and its branches, or one line, as a text record.

    The record shows every deal, secret move, tag and note. With --json it is {game, record}.
    """
    where = parse_point(name)
    if where.event is not None:
        raise WrongUsage(f"A record follows a branch. Make one first: ludolog branch {where} NAME")
    is_whole = not no_branches and where == GamePoint(where.game)
    with given.game(where) as game:
        try:
            record = game.export(seeds=seeds, branches=is_whole, at=where.ply)
        except CorruptLog as error:
            message = error.message + _up_to_damage(given, game, where)
            raise CorruptLog(message, code=error.code, event=error.event) from None
    if out is not None or not given.as_json:
        files.save(files.STANDARD if out is None else out, record, as_json=given.as_json)
    if given.as_json:
        print_json({"game": where.game, "record": record})


def _up_to_damage(given: Printing, game: Game, where: GamePoint) -> str:
    """How to export what comes before the damage, if anything does."""
    advice = ""
    with suppress(CorruptLog):
        for position in game.replay():
            export = given.command("export", where._replace(ply=position.ply))
            advice = f" To export this line up to the damage: {export}"
    return advice


def import_record(
    given: Looking,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="The records, or - for standard input.")
    ],
    name: GameName = None,
    key: Key = None,
) -> None:
    """Store the games in a file of one or more text records.

    Every move is checked. If one is refused, the error names its line and no game is stored. With
    --json it prints a Status, or for several games a list of them. --name needs a single record.
    """
    data = files.read_bytes(file)

    def store_all(store: Store) -> list[Game]:
        if name is None:
            return store.import_records(data, key=key)
        return [store.import_record(data, name, key=key)]

    with given.new_games(store_all, given.seat) as games:
        statuses = (given.seat_in(game).status() for game in games)
        if len(games) == 1:
            print_status(given, games[0], next(statuses))
            branches = count(len(games[0].branches()), "branch", "branches")
            summary = f"{games[0].name}, with {branches}"
        elif given.as_json:
            print_json(list(statuses))
        else:
            for game in games:
                end = game.position
                say((str(GamePoint(game.name, ply=end.ply)), "bold"), "  ", *standing(end))
            summary = count(len(games), "game")
    if not given.as_json:
        say((f"Imported {summary}.", "dim"))
