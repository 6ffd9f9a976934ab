"""The table of commands. Each is imported only when it is asked for."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup
from typer.main import get_command

import ludolog
from ludolog.cli import failures, output
from ludolog.cli.options import with_shared_options
from ludolog.errors import quote, suggest

#: By heading, each command and the module in `commands` that has it.
SECTIONS = {
    "Start": {"demo": "demo", "rules": "rules", "new": "new", "list": "listing"},
    "Play": {
        "show": "reading",
        "moves": "moves",
        "move": "moves",
        "play": "play",
        "takeback": "travel",
        "resign": "endings",
        "end": "endings",
        "add-time": "endings",
        "timeouts": "endings",
        "serve": "serve",
    },
    "Travel in time": {
        "undo": "travel",
        "redo": "travel",
        "branch": "branches",
        "tree": "branches",
        "log": "reading",
        "replay": "replay",
        "diff": "reading",
    },
    "Study a game": {
        "amend": "travel",
        "promote": "branches",
        "note": "metadata",
        "hint": "analysis",
        "analyse": "analysis",
    },
    "Organise games": dict.fromkeys(["tag", "player", "rename", "delete"], "metadata"),
    "Keep games safe": {
        **dict.fromkeys(["export", "import"], "records"),
        **dict.fromkeys(["verify", "backup", "restore", "salvage"], "safety"),
    },
    "Study many games": {
        "simulate": "simulate",
        "stats": "stats",
        "tables": "stats",
        "fuzz": "fuzz",
    },
}
#: The functions that are not called what their commands are.
_FUNCTIONS = {"list": "list_games", "import": "import_record", "add-time": "add_time"}
_COMMANDS = {name: target for section in SECTIONS.values() for name, target in section.items()}

# The words of a move or a note may look like options: `lay 7 r1 -1,2`. Any such word with an h in
# it would be read as -h, so for these commands -h is matched only as a whole word.
_TAKE_FREE_WORDS = ("move", "moves", "amend", "note")
_FREE_WORDS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


class Commands(TyperGroup):
    """Loads commands on demand, and turns every failure into a message and an exit status."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _COMMANDS and cmd_name not in self.commands:
            module = import_module(f"{__package__}.commands.{_COMMANDS[cmd_name]}")
            function = getattr(module, _FUNCTIONS.get(cmd_name, cmd_name))
            settings = _FREE_WORDS if cmd_name in _TAKE_FREE_WORDS else {}
            alone = typer.Typer(add_completion=False, rich_markup_mode=None)
            alone.command(cmd_name, context_settings=settings)(with_shared_options(function))
            self.add_command(get_command(alone))
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str, Any, list[str]]:
        name, *rest = args
        command = self.get_command(ctx, name)
        if command is None:
            ctx.fail(f"There is no command {quote(name)}.{suggest(name, _COMMANDS)}")
        if name in _TAKE_FREE_WORDS and "--" not in rest:
            rest = ["--help" if word == "-h" else word for word in rest]
        # Options given before the command's name are handed on as if they came first after it.
        if ctx.params["db"] is not None and any("--db" in one.opts for one in command.params):
            rest = ["--db", ctx.params["db"], *rest]
        return name, command, ["--json", *rest] if ctx.params["as_json"] else rest

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _COMMANDS))
        for heading, names in SECTIONS.items():
            commands = [self.get_command(ctx, name) for name in names]
            with formatter.section(heading):
                formatter.write_dl(
                    [(one.name.ljust(width), one.get_short_help_str(200)) for one in commands]
                )

    def main(self, args: Sequence[str] | None = None, *_: Any, **__: Any) -> NoReturn:
        words = list(sys.argv[1:] if args is None else args)
        output.prepare_streams()

        def run() -> None:
            with self.make_context("ludolog", list(words) or ["--help"]) as ctx:
                self.invoke(ctx)

        sys.exit(failures.exit_status(run, words))


app = typer.Typer(cls=Commands, add_completion=False, rich_markup_mode=None)


def _print_version(asked: bool) -> None:
    if asked:
        output.say(f"ludolog {ludolog.__version__}")
        raise typer.Exit


@app.callback(
    context_settings={"max_content_width": 100, "help_option_names": ["-h", "--help"]},
    epilog="New here? Run 'ludolog demo'. 'ludolog COMMAND --help' explains a command.",
)
def _root(
    db: Annotated[
        str | None, typer.Option("--db", metavar="FILE|URL", help="As --db after the command.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="As --json after the command.")] = False,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Board games as history: play, undo, replay and branch games kept in a SQLite log.

    A point in a game is GAME[:BRANCH][@PLY], or GAME@e57 for an event: friday, friday@12,
    friday:what-if. Output is a spectator's unless --seat or --reveal is given.
    """
