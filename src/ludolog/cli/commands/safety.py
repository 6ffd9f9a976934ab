"""`verify`, `backup`, `restore` and `salvage`."""

import os
import re
from typing import Annotated

import typer

import ludolog
from ludolog import CorruptLog, Finding, Recovery, Verification
from ludolog.cli import files
from ludolog.cli.failures import REFUSED
from ludolog.cli.options import Printing
from ludolog.cli.output import count, print_json, progress, say
from ludolog.cli.urls import shown


def verify(
    given: Printing,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="Write the caches anew. The log is never changed.")
    ] = False,
    accept_results: Annotated[
        bool,
        typer.Option(
            "--accept-results",
            help="Rebuild, and replace recorded results with those that changed rules now give.",
        ),
    ] = False,
) -> None:
    """Check the file, and replay every game in it.

    It checks the checksums, the caches and that each move is legal under the installed rules,
    names the first bad event of each game, and exits with 1 if there is a problem.
    """
    try:
        with given.open() as store, progress("Verifying") as report:
            found = store.verify(rebuild=rebuild, progress=report, accept_results=accept_results)
    except CorruptLog as error:  # too damaged to be opened
        problem = Finding(game=None, code="corrupt-file", message=error.message)
        found = Verification(sqlite_version="", games=0, events=0, problems=[problem], notes=[])
    if given.as_json:
        print_json(found)
    else:
        for note in found.notes:
            _print_finding("Note", "yellow", note)
        for problem in found.problems:
            _print_finding("Problem", "bold red", problem)
        # Another database gives its own name with its version.
        engine = re.sub(r"^(?=\d)", "SQLite ", found.sqlite_version)
        problems = count(len(found.problems), "problem"), "bold red"
        say(
            f"Checked {_contents(found)}",
            f" with {engine}: " if engine else ": ",
            ("no problems", "bold green") if found.ok else problems,
            ".",
        )
        if any(problem.code == "bad-cache" for problem in found.problems):
            say("Caches can be repaired: run this again with --rebuild.")
    if not found.ok:
        raise typer.Exit(REFUSED)


def _contents(store: Recovery | Verification) -> str:
    return f"{count(store.games, 'game')} and {count(store.events, 'event')}"


def _print_finding(kind: str, style: str, finding: Finding) -> None:
    place = finding.game or "the file"
    if finding.event is not None:
        place += f", event {finding.event}"
    say((kind, style), f" in {place}: {finding.message} [{finding.code}]")


def backup(
    given: Printing,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The copy. It must not exist yet.")],
) -> None:
    """Copy the database, even while others write to it.

    With --json it prints {file, bytes}.
    """
    path = files.local(file)
    # Read-only, so that a file of an older format is not upgraded before it has been saved.
    with given.open(readonly=True) as store:
        store.backup(path)
    size = os.path.getsize(path)
    if given.as_json:
        print_json({"file": file, "bytes": size})
    else:
        say(f"Copied {shown(given.db)} to {file} ({count(size, 'byte')}).")


def restore(
    given: Printing,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The backup. It is never changed.")],
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Replace a database that holds games. It is kept in a file."
        ),
    ] = False,
) -> None:
    """Put a backup into the database that --db names.

    The backup is checked first, and a database that is in use is refused. This is also the way
    from SQLite to PostgreSQL. With --json it prints a Recovery.
    """
    made = ludolog.restore(files.local(file), given.location, replace=replace)
    if given.as_json:
        print_json(made)
        return
    say(f"Restored {_contents(made)} to {shown(given.db)}.")
    if made.kept is not None:
        say(f"What it held before is kept in {made.kept}.")


def salvage(
    given: Printing,
    out: Annotated[
        str, typer.Argument(metavar="OUT.db", help="The new database. It must not exist yet.")
    ],
) -> None:
    """Copy what can be saved from a damaged database to a new one.

    It takes every sound game, and each damaged one up to its damage, and lists what was lost. The
    damaged database is left as it is. With --json it prints a Recovery.
    """
    made = ludolog.salvage(given.location, files.local(out))
    if given.as_json:
        print_json(made)
        return
    for loss in made.lost:
        _print_finding("Lost", "bold red", loss)
    saved = f"Saved {_contents(made)} to {out}."
    say(saved, "" if made.lost else " Nothing was lost.")
    command = given.command("restore", out, "--replace")
    say((f"To use it in place of the damaged one: {command}", "dim"))
