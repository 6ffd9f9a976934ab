"""The player counts and options that a game can be set up with."""

import json
from collections.abc import Mapping
from itertools import product, zip_longest
from math import prod
from random import Random
from typing import Any

from ludolog.errors import BadOptions
from ludolog.projections.setup import Setup, options_data, read_options, read_players, read_setup
from ludolog.rules.protocol import AnyRules
from ludolog.testing.watchdog import Hang, Watchdog

_SMALL_RANGE = 12
_MAX_COMBINATIONS = 256


def setups_for(
    rules: AnyRules, players: int | None, options: Mapping[str, Any] | None, watched: bool = True
) -> list[Setup]:
    """Every set-up that the rules accept, with the player counts taking turns.

    Raises BadOptions if they accept none. A set-up that crashes or hangs `start` is given alone,
    for the first game to report. `watched` says whether to look for a hang.
    """
    if players is not None:
        read_players(rules, players)
    if options is not None:
        read_options(rules, options)
    combinations = _combinations(rules) if options is None else [options]
    by_count: list[list[Setup]] = []
    refusals: list[BadOptions] = []
    for count in rules.player_counts if players is None else (players,):
        by_count.append([])
        for combination in combinations:
            try:
                setup = read_setup(rules, count, 0, combination)
                starts = _starts(setup, watched)
            except BadOptions as refusal:
                refusals.append(refusal)
            else:
                if not starts:
                    return [setup]
                by_count[-1].append(setup)
    # Each count begins with other options, so that the first few games try those too.
    by_count = [
        [*row[n % len(row) :], *row[: n % len(row)]] for n, row in enumerate(by_count) if row
    ]
    setups = [setup for row in zip_longest(*by_count) for setup in row if setup is not None]
    if not setups:
        raise refusals[0]
    return setups


def _starts(setup: Setup, watched: bool) -> bool:
    try:
        with Watchdog() as watchdog, watchdog.armed(watched):
            setup.opening_state()
    except BadOptions:
        raise
    except (Exception, Hang):
        return False
    return True


def changed_options(setup: Setup) -> dict[str, Any]:
    return options_data(setup.options, exclude_defaults=True)


def name_of(setup: Setup) -> str:
    """A set-up in a few words: `players=2 side=snake`."""
    settings = {"players": len(setup.players), **changed_options(setup)}
    return " ".join(f"{name}={_short(value)}" for name, value in settings.items())


def _short(value: object) -> str:
    text = value if isinstance(value, str) and value.isidentifier() else json.dumps(value)
    return text if len(text) <= 20 else "..."


def _combinations(rules: AnyRules) -> list[Mapping[str, Any]]:
    """Every combination of the options' few values or bounds, the defaults first."""
    schema = rules.options_type.model_json_schema()
    choices: dict[str, list[Any]] = {}
    for name, field in schema.get("properties", {}).items():
        if values := _values(field, schema.get("$defs", {})):
            default = field.get("default", values[0])
            choices[name] = [default, *(value for value in values if value != default)]
    if prod(map(len, choices.values())) <= _MAX_COMBINATIONS:
        return [dict(zip(choices, row, strict=True)) for row in product(*choices.values())]
    random = Random(0)
    sample = [
        {name: random.choice(values) for name, values in choices.items()}
        for _ in range(_MAX_COMBINATIONS - 1)
    ]
    return [{}, *sample]


def _values(field: Mapping[str, Any], definitions: Mapping[str, Any]) -> list[Any]:
    """The values worth trying for one option, from its JSON Schema."""
    if "$ref" in field:
        return _values(definitions[field["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in field:
        return [value for part in field["anyOf"] for value in _values(part, definitions)]
    if "enum" in field or "const" in field:
        return list(field["enum"]) if "enum" in field else [field["const"]]
    if field.get("type") == "integer":
        low = field["exclusiveMinimum"] + 1 if "exclusiveMinimum" in field else field.get("minimum")
        high = (
            field["exclusiveMaximum"] - 1 if "exclusiveMaximum" in field else field.get("maximum")
        )
        if low is not None and high is not None and high - low < _SMALL_RANGE:
            return list(range(low, high + 1))
        return [bound for bound in (low, high) if bound is not None]
    plain: dict[object, list[Any]] = {"boolean": [False, True], "null": [None]}
    return plain.get(field.get("type"), [])
