"""Writes README.md, the command reference, from the commands' own help: python cli/generate.py"""

import inspect
from collections import Counter
from pathlib import Path

import typer

from ludolog.cli.app import SECTIONS, app

README = Path(__file__).with_name("README.md")

INTRODUCTION = """\
# The `ludolog` command

`ludolog demo` gives a tour, and `ludolog COMMAND --help` explains a command. `python -m ludolog`
is the same program. [Playing](../docs/playing.md) is the guide. The files in
[transcripts/](transcripts) show whole sessions, and the tests replay them.
This page is made from the code by `python cli/generate.py`.

## Points

A point is a position in a stored game. Game and branch names are 1 to 64 letters and digits of any
script, hyphens and underscores. Commands that play take a branch's end, never a ply.

| Point | Means |
|---|---|
| `friday` | The latest position of the game `friday`, on its branch `main` |
| `friday@12` | After move 12 and the deals that followed it. `@0` is the opening |
| `friday:what-if` | The latest position of the branch `what-if` |
| `friday:what-if@12` | Move 12 of that branch |
| `friday@e57` | Straight after event 57, even on an abandoned line. `log` and `tree` give the ids |

## Who is looking

Output is a spectator's unless `--seat N` or `--reveal` is given. Whoever can read the database can
know every secret, and these commands tell some:

| Command | Shows |
|---|---|
| `moves`, `hint`, `analyse` | A seat's moves, which may give away its hand |
| `note`, and `log` and `replay` without `--seat` | The notes. With `--seat` there are none until \
`main` is over |
| `export`, `tables --reveal` | Every deal and secret move |

## Files and environment

| Setting | Effect |
|---|---|
| `--db FILE`, else `LUDOLOG_DB`, else `ludolog.db` | The database. Only a command that makes \
a game creates it, and not if it is refused |
| `--db postgresql://...` | A PostgreSQL database, with the extra `postgres`. Its password is \
printed as `***`. Other users can see a command's arguments, so prefer `LUDOLOG_DB` |
| `--rules MODULE:OBJECT`, else `LUDOLOG_RULES` | Rules that are not installed; \
`path/file.py:Name` works too, also for two files of one name. The variable holds several \
with spaces between. No record or database can name code |
| `NO_COLOR`, `FORCE_COLOR` | Turn colour off, or on in a pipe |
| `LUDOLOG_DEBUG` | Show the traceback of a crash, such as one in a game that you are writing |

`--db` and `--json` may also come before the command's name. An option that `ludolog rules` shows
as `NAME=FILE` takes a text file's name, with or without a leading `@`, or JSON. Records and such
files may be up to 16 MiB. `--out`, `--svg` and `--html` replace a file whole or not at all, and
never a database. Wherever rules are named, `NAME@2` picks version 2.

## Results and errors

With `--json`, a command prints one JSON value and nothing else. These print the models that the
`ludolog` package exports, and the others say under their own headings what they print.

| Command | Prints |
|---|---|
| `new`, `show`, `move`, `takeback`, `resign`, `end`, `add-time`, `undo`, `redo`, `branch`, \
`amend`, `promote`, `import` | A `Status` |
| `moves` | A list of `LegalMove` |
| `log` | A list of `Event`, or with `--changes` of `Change` |
| `timeouts` | A list of `Change` |
| `tree` | A list of `Line` |
| `list` | A list of `GameInfo` |
| `verify` | A `Verification` |
| `restore`, `salvage` | A `Recovery` |

Labels, happenings, the score sheet and `dealing` are null unless `--labels` is given.

Errors go to standard error, with `--json` as `{code, message}`.

| Exit status | Means |
|---|---|
| 0 | Done |
| 1 | Refused, or a check failed. The `code` of an illegal move names the rule |
| 2 | Wrong usage: the `code` is `usage`, or `bad-point` |
| 130 | Interrupted by Ctrl-C |
| 141 | The reader closed the pipe. What the command had stored is kept |
"""

# An option that this many commands share is explained once.
_COMMON = 4


def commands():
    """Each command by its name, in the order of the help."""
    group = typer.main.get_command(app)
    return {name: group.get_command(None, name) for name in group.list_commands(None)}


def _row(command, parameter):
    name, _ = parameter.get_help_record(typer.Context(command))
    meaning = parameter.help or ""
    if parameter.param_type_name == "argument":
        name = parameter.metavar
    if parameter.default not in (None, "") and parameter.default is not False:
        meaning += f" Default: `{parameter.default}`."
    return f"`{name}`", meaning


def _table(header, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [header, *rows]]
    return "\n".join([f"| {lines[0]} |", "|---|---|", *(f"| {line} |" for line in lines[1:])])


def _section(name, command, common):
    arguments = [one for one in command.params if one.param_type_name == "argument"]
    usage = [one.metavar if one.required else f"[{one.metavar}]" for one in arguments]
    rows = [_row(command, one) for one in command.params]
    yield f"### {name}"
    yield f"`{' '.join(['ludolog', name, *usage])}`"
    yield inspect.cleandoc(command.help).replace("\b\n", "")
    if own := [row for row in rows if row not in common]:
        yield _table(("Argument or option", "Meaning"), own)
    if shared := [row[0].strip("`").split()[0] for row in rows if row in common]:
        yield f"Common options: {', '.join(f'`{option}`' for option in shared)}."


def reference():
    known = commands()
    uses = Counter(_row(command, one) for command in known.values() for one in command.params)
    common = [row for row, count in uses.items() if count >= _COMMON and row[0].startswith("`-")]
    overview = [
        (f"[`{name}`](#{name})", one.get_short_help_str(200)) for name, one in known.items()
    ]
    title, _, rest = INTRODUCTION.partition("\n\n## ")
    blocks = [title, _table(("Command", "Does"), overview), f"## {rest.strip()}"]
    blocks += ["## Common options", _table(("Option", "Meaning"), sorted(common))]
    for heading, names in SECTIONS.items():
        blocks.append(f"## {heading}")
        for name in names:
            blocks += _section(name, known[name], common)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    README.write_text(reference(), encoding="utf-8", newline="\n")
