"""Writes README.md, the command reference, from the commands' own help: python cli/generate.py"""

import inspect
from collections import Counter
from pathlib import Path

import typer

from ludolog.cli.app import SECTIONS, app

README = Path(__file__).with_name("README.md")

INTRODUCTION = """\
# The `ludolog` command

This page lists every command, and `python cli/generate.py` makes it from their `--help`.
[Playing](../docs/playing.md) is the guide, and [transcripts/](transcripts) has whole sessions.
`python -m ludolog` is the same program.

{contents}

## Points

A *point* is a position in a stored game.

| Point | Means |
|---|---|
| `friday` | The latest position of the game `friday`, on its branch `main` |
| `friday@12` | After move 12 and the deals that followed it. `@0` is the opening |
| `friday:what-if`, `friday:what-if@12` | The same on the branch `what-if` |
| `friday@e57` | Straight after event 57, even on an abandoned line. `log` and `tree` give the ids |

## Shared arguments and options

These mean the same in each command that names them. All commands take these three:
{everywhere}.

{shared}

Without `--seat` or `--reveal`, a command prints what a spectator may see. But `moves`, `hint`,
`analyse`, `export` and notes can give away a hand.

`LUDOLOG_DB` stands in for `--db`. Prefer it for a URL with a password, since other users can see
a command's arguments. Only `serve`, `restore` and the commands that make a game create a database.

`LUDOLOG_RULES` stands in for `--rules`, with spaces between several. Both also take
`path/file.py:Name`. A record or a database can never name code to load.

A game's option that `ludolog rules` shows as `NAME=FILE` takes JSON, or the name of a text file
of up to 16 MiB. `--out`, `--svg` and `--html` never overwrite a database or leave half a file.

`NO_COLOR` turns colour off, `FORCE_COLOR` keeps it in a pipe, and `LUDOLOG_DEBUG` shows the
traceback of a crash.

## Results and errors

With `--json`, a command prints one of the [Python models](../docs/python.md#models). `show` and
the commands that make or play a game print a `Status`, and `verify` a `Verification`. `moves`,
`log`, `tree` and `list` print lists of `LegalMove`, `Event` (or `Change`), `Line` and `GameInfo`.
Errors go to standard error, as `{{code, message}}`.

| Exit status | Means |
|---|---|
| 1 | The command was refused, or a check failed |
| 2 | The usage was wrong. The `code` is `usage` or `bad-point` |
| 130 | Ctrl-C was pressed |
| 141 | The reader closed the pipe. What was stored is kept |"""

#: Nearly every command takes these, so the page names only those that do not.
_EVERYWHERE = ("--db", "--json", "--rules")


def commands():
    """Each command by its name, in the order of the help."""
    group = typer.main.get_command(app)
    return {name: group.get_command(None, name) for name in group.list_commands(None)}


def _is_argument(parameter):
    return parameter.param_type_name == "argument"


def _entry(command, parameter):
    usage, _ = parameter.get_help_record(typer.Context(command))
    meaning = parameter.help or ""
    if parameter.default not in (None, "") and parameter.default is not False:
        meaning += f" Default: `{parameter.default}`."
    return f"- `{parameter.metavar if _is_argument(parameter) else usage}`: {meaning}"


def _shared(known):
    """For each argument and option, its most usual entry, if several commands have that."""
    uses = Counter(_entry(command, one) for command in known.values() for one in command.params)
    by_name = {}
    for entry, count in uses.most_common():
        if count > 1:
            by_name.setdefault(entry.split("`")[1].split()[0], entry)
    return sorted(by_name.values(), key=lambda entry: (entry.startswith("- `-"), entry))


def _section(name, command, shared):
    arguments = filter(_is_argument, command.params)
    usage = [one.metavar if one.required else f"[{one.metavar}]" for one in arguments]
    own, options = [], []
    for one in command.params:
        if (entry := _entry(command, one)) not in shared:
            own.append(entry)
        elif not _is_argument(one) and one.opts[0] not in _EVERYWHERE:
            options.append(f"`{one.opts[0]}`")
    if options:
        own.append(f"- Shared: {', '.join(options)}")
    text = inspect.cleandoc(command.help).replace("\b\n", "").replace("\n\n", "\n")
    yield f"### {name}"
    yield f"`{' '.join([name, *usage])}`: {text}" if usage else text
    if own:
        yield "\n".join(own)


def _everywhere(known):
    for option in _EVERYWHERE:
        lacking = [
            f"`{name}`"
            for name, command in known.items()
            if not any(option in one.opts for one in command.params)
        ]
        yield f"`{option}`" + (f" (except {' and '.join(lacking)})" if lacking else "")


def reference():
    known = commands()
    shared = _shared(known)
    contents = [
        f"- **{heading}:** {', '.join(f'[{name}](#{name})' for name in names)}"
        for heading, names in SECTIONS.items()
    ]
    blocks = [
        INTRODUCTION.format(
            contents="\n".join(contents),
            everywhere=", ".join(_everywhere(known)),
            shared="\n".join(shared),
        )
    ]
    for heading, names in SECTIONS.items():
        blocks.append(f"## {heading}")
        for name in names:
            blocks += _section(name, known[name], shared)
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    README.write_text(reference(), encoding="utf-8", newline="\n")
