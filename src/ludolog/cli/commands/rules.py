"""`rules`: the games that can be played."""

import json
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer

from ludolog import UnknownRules
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import GameOptions, Json, OwnRules, parse_options
from ludolog.cli.output import columns, print_json, print_wrapped, say
from ludolog.cli.plugins import load_rules, own_rules
from ludolog.events.moves import form_of
from ludolog.projections.schemas import schemas as schemas_of
from ludolog.projections.setup import read_options
from ludolog.rules import Component, Labels, Rules
from ludolog.rules.registry import find_rules, installed_names


def installed() -> dict[str, Rules[Any, Any]]:
    """The installed games by every name they go by. A broken plug-in costs only a warning."""
    found = {}
    for name in installed_names():
        try:
            found[name] = find_rules(name)
        except UnknownRules as error:
            say(("Warning: ", "bold yellow"), error.message, err=True)
    return found


def rules(
    name: Annotated[
        str | None,
        typer.Argument(metavar="RULES", help="Only this game, with the notation of its moves."),
    ] = None,
    components: Annotated[
        bool, typer.Option("--components", help="Its cards, tiles and other pieces instead.")
    ] = False,
    option: GameOptions = None,
    schemas: Annotated[
        bool,
        typer.Option("--schemas", help="The JSON Schemas of its options, move, event and view."),
    ] = False,
    as_json: Json = False,
    own: OwnRules = None,
) -> None:
    """List the installed games, their options and their pieces."""
    if option and not components:
        raise WrongUsage("--option goes with --components.")
    if components or schemas:
        if name is None or (components and schemas):
            raise WrongUsage("Write 'rules RULES --components' or 'rules RULES --schemas'.")
        game = load_rules(name, own)
        if schemas:
            print_json(schemas_of(game))
        else:
            options = read_options(game, parse_options(game, option))
            pieces = game.components(options) if isinstance(game, Labels) else {}
            by_kind = {kind: dict(of_kind) for kind, of_kind in pieces.items()}
            print_json(by_kind) if as_json else _print_components(by_kind)
        return
    known = installed() | {one.name: load_rules(one.name, own) for one in own_rules(own)}
    games = [load_rules(name, own)] if name else {one.name: one for one in known.values()}.values()
    entries = [_entry(game, known) for game in sorted(games, key=lambda game: game.name)]
    if as_json:
        print_json(entries)
        return
    for number, entry in enumerate(entries):
        if number:
            say()
        _print_entry(entry, with_moves=name is not None)


def _entry(game: Rules[Any, Any], known: dict[str, Rules[Any, Any]]) -> dict[str, Any]:
    return {
        "name": game.name,
        "aliases": [alias for alias, one in known.items() if one.name == game.name != alias],
        "version": game.version,
        "title": game.title or game.name,
        "summary": game.summary,
        "player_counts": game.player_counts,
        "options": game.options_type.model_json_schema(),
        "moves": [form_of(move_type).usage for move_type in game.move_types],
    }


def _print_entry(entry: dict[str, Any], *, with_moves: bool) -> None:
    *fewer, most = map(str, entry["player_counts"])
    players = " or ".join(filter(None, [", ".join(fewer), most]))
    facts = [f"{players} player{'' if players == '1' else 's'}", f"version {entry['version']}"]
    facts += [f"also called {alias}" for alias in entry["aliases"]]
    say((entry["name"], "bold cyan"), (f"  {entry['title']}", "bold"), f"  ({'; '.join(facts)})")
    if entry["summary"]:
        print_wrapped(entry["summary"], "  ")
    for name, field in entry["options"].get("properties", {}).items():
        default = field.get("default")
        note = "" if default is None else f"  (default: {_plain(default)})"
        say("  ", (f"--option {name}={_values(field)}", "green"), (note, "dim"))
        if "description" in field:
            print_wrapped(field["description"], "      ")
    if with_moves:
        say("  Moves:")
        for usage in entry["moves"]:
            say(f"      {usage}")


def _values(field: dict[str, Any]) -> str:
    """What may follow `name=`, from the option's JSON Schema."""
    if field.get("from_file"):
        return "FILE"
    if "anyOf" in field:
        return "|".join(_values(one) for one in field["anyOf"] if one.get("type") != "null")
    if "enum" in field:
        return "|".join(map(str, field["enum"]))
    if "minimum" in field and "maximum" in field:
        return f"{field['minimum']}..{field['maximum']}"
    words = {"boolean": "true|false", "integer": "N", "number": "N", "string": "TEXT"}
    return words.get(str(field.get("type")), "JSON")


def _print_components(by_kind: Mapping[str, Mapping[str, Component]]) -> None:
    if not by_kind:
        say("This game lists no components.")
    for number, (kind, pieces) in enumerate(by_kind.items()):
        if number:
            say()
        say((kind, "bold cyan"))
        widest = max(map(columns, pieces), default=0)
        for piece, printed in pieces.items():
            figures = "; ".join(_figures(printed.figures))
            words = ": ".join(filter(None, [printed.name, printed.text]))
            lead = "  ", (piece, "bold"), " " * (widest - columns(piece) + 2)
            print_wrapped(words + (f" ({figures})" if figures else ""), *lead)


def _figures(figures: Mapping[str, Any]) -> Iterator[str]:
    """Those that say something, as in `cost: 3 coin`."""
    for name, value in figures.items():
        if value is True:
            yield name
        elif value and isinstance(value, dict):
            yield f"{name}: {', '.join(f'{_plain(one)} {key}' for key, one in value.items())}"
        elif value and isinstance(value, list | tuple):
            yield f"{name}: {', '.join(map(_plain, value))}"
        elif value or type(value) is int:
            yield f"{name}: {_plain(value)}"


def _plain(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
