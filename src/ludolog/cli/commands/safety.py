"""`verify` and `backup`."""

import os
from typing import Annotated

import typer

from ludolog import Finding
from ludolog.cli import files
from ludolog.cli.failures import REFUSED
from ludolog.cli.options import DEFAULT_DB, Db, Json, OwnRules, open_store
from ludolog.cli.output import count, print_json, progress, say
from ludolog.cli.urls import shown


def verify(
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Write the caches anew. The log is never changed.")
    ] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Check the file, and replay every game in it.

    It checks the checksums, the caches and that each move is legal under the installed rules,
    names the first bad event of each game, and exits with 1 if there is a problem.
    """
    with open_store(db, own) as store, progress("Verifying") as report:
        found = store.verify(rebuild=rebuild, progress=report)
    if as_json:
        print_json(found)
    else:
        for note in found.notes:
            _print_finding("Note", "yellow", note)
        for problem in found.problems:
            _print_finding("Problem", "bold red", problem)
        problems = count(len(found.problems), "problem"), "bold red"
        say(
            f"Checked {count(found.games, 'game')} and {count(found.events, 'event')} ",
            f"with SQLite {found.sqlite_version}: ",
            ("no problems", "bold green") if found.ok else problems,
            ".",
        )
        if any(problem.code == "bad-cache" for problem in found.problems):
            say("Caches can be repaired: run this again with --rebuild.")
    if not found.ok:
        raise typer.Exit(REFUSED)


def _print_finding(kind: str, style: str, finding: Finding) -> None:
    place = finding.game or "the file"
    if finding.event is not None:
        place += f", event {finding.event}"
    say((kind, style), f" in {place}: {finding.message} [{finding.code}]")


def backup(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The copy. It must not exist yet.")],
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Copy the database, even while others write to it.

    With --json it prints {file, bytes}.
    """
    path = files.local(file)
    with open_store(db, own) as store:
        store.backup(path)
    size = os.path.getsize(path)
    if as_json:
        print_json({"file": file, "bytes": size})
    else:
        say(f"Copied {shown(db)} to {file} ({count(size, 'byte')}).")
