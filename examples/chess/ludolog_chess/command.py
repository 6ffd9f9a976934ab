"""The command `ludolog-pgn`."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

import ludolog

from .game import Chess
from .pgn import export_pgn, import_pgn


def main(arguments: list[str] | None = None) -> None:
    parser = ArgumentParser(description="Move games of chess between PGN and a ludolog store.")
    parser.add_argument("action", choices=["import", "export"])
    parser.add_argument("target", help="the PGN file to import, or the game to print")
    parser.add_argument("--db", default=os.environ.get("LUDOLOG_DB", "ludolog.db"))
    given = parser.parse_args(arguments)
    try:
        text = Path(given.target).read_bytes() if given.action == "import" else None
        with ludolog.open(given.db, rules=[Chess()], create=text is not None) as store:
            if text is None:
                sys.stdout.buffer.write(export_pgn(store, given.target).encode())
            else:
                print(*(game.name for game in import_pgn(store, text)), sep="\n")
    except (ludolog.LudologError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
