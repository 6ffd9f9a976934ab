"""`tables`."""

from typing import Annotated

import typer

from ludolog.cli import files
from ludolog.cli.options import DEFAULT_DB, Db, Json, OwnRules, open_store
from ludolog.cli.output import count, print_json, say


def tables(
    out: Annotated[
        str,
        typer.Argument(
            metavar="OUT.db", help="A SQLite file of your own. It is made if it is missing."
        ),
    ],
    reveal: Annotated[
        bool, typer.Option("--reveal", help="Include unfinished games, with their secrets.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Write the finished games as plain tables, for SQL, Datasette or pandas.

    The tables are games, seats and moves. Run it again to catch up: it reads only what has changed,
    and follows undos, renames and deletions. With --json it prints {file, changes}.
    """
    from ludolog.tables import update

    path = files.local(out)
    with open_store(db, own) as store:
        read = update(store, path, reveal=reveal)
    if as_json:
        print_json({"file": out, "changes": read})
    else:
        say(f"{out} is up to date, after {count(read, 'change')}.")
