"""`rules` and `list`: the games that can be played, and those that are stored."""

import json
from typing import Annotated, Any

import typer

from ludolog import GameInfo, UnknownRules
from ludolog.cli.options import DEFAULT_DB, Db, Json, OwnRules, open_store
from ludolog.cli.output import Part, print_json, print_table, print_wrapped, say
from ludolog.cli.plugins import load_rules, own_rules
from ludolog.events.moves import form_of
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules, installed_names


def installed() -> dict[str, AnyRules]:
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
    as_json: Json = False,
    own: OwnRules = None,
) -> None:
    """List the installed games and their options."""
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


def _entry(game: AnyRules, known: dict[str, AnyRules]) -> dict[str, Any]:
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
        shown = default if isinstance(default, str) else json.dumps(default)
        note = "" if default is None else f"  (default: {shown})"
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


def list_games(as_json: Json = False, db: Db = DEFAULT_DB, own: OwnRules = None) -> None:
    """List the stored games, oldest first."""
    with open_store(db, own) as store:
        games = store.games()
    if as_json:
        print_json(games)
    elif not games:
        say("There are no games yet. Start one with 'ludolog new'.")
    else:
        header = "Game", "Rules", "Ply", "State", "Branches", "Started", "Players"
        print_table(header, map(_row, games), right="Ply Branches")


def _row(game: GameInfo) -> list[Part]:
    state = ("over", "dim") if game.is_over else ("playing", "green")
    return [
        (game.name, "bold"),
        game.rules or "?",
        "?" if game.ply is None else str(game.ply),
        ("damaged", "bold red") if game.damaged else state,
        str(game.branches),
        f"{game.created.astimezone():%Y-%m-%d %H:%M}" if game.created else "?",
        ", ".join(game.players),
    ]
