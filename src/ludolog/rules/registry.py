"""Finding rules by name and version: among those handed over, then among installed plug-ins."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from ludolog.errors import UnknownRules, quote, suggest
from ludolog.rules.protocol import AnyRules, Rules

ENTRY_POINT_GROUP = "ludolog.games"


def as_rules(source: object) -> tuple[AnyRules, ...]:
    """The rules in a Rules object, a Rules class, or a list of them (one for each version)."""
    sources = source if isinstance(source, list | tuple) else [source]
    found: tuple[Any, ...] = tuple(
        one() if isinstance(one, type) and issubclass(one, Rules) else one for one in sources
    )
    for rules in found:
        if not isinstance(rules, Rules):
            raise UnknownRules(f"Rules are a subclass of ludolog.rules.Rules, not {quote(rules)}.")
        if not re.fullmatch(r"[\w.-]+", getattr(rules, "name", "")):
            raise UnknownRules(f"The `name` of {type(rules).__name__} must be one word.")
    return found


@cache
def _entry_points() -> tuple[EntryPoint, ...]:
    return tuple(entry_points(group=ENTRY_POINT_GROUP))


@cache
def _load(target: str) -> tuple[AnyRules, ...]:
    try:
        return as_rules(EntryPoint("", target, ENTRY_POINT_GROUP).load())
    except Exception as error:
        message = f"The plug-in {target} cannot be loaded: {type(error).__name__}: {error}"
        raise UnknownRules(message, code="broken-plug-in") from error


def installed_names() -> list[str]:
    """The names of the installed games, aliases included."""
    return sorted({point.name for point in _entry_points()})


def installed_versions(name: str) -> list[AnyRules]:
    points = [point for point in _entry_points() if point.name.lower() == name.lower()]
    return [rules for point in points for rules in _load(point.value)]


def find_rules(name: object, version: int | None = None, own: Iterable[AnyRules] = ()) -> AnyRules:
    """The rules with that name or alias: the given version or `NAME@VERSION`, else the newest."""
    if not isinstance(name, str):
        return max(as_rules(name or [name]), key=lambda rules: rules.version)
    own = tuple(own)
    wanted, at, pinned = name.strip().lower().partition("@")
    if at:
        if not re.fullmatch("[0-9]{1,9}", pinned) or version not in (None, int(pinned)):
            message = f"Write NAME or NAME@VERSION, with one whole number, not {quote(name)}."
            raise UnknownRules(message)
        name, version = name.partition("@")[0], int(pinned)
    found = [rules for rules in own if rules.name.lower() == wanted]
    if not any(version in (None, rules.version) for rules in found):
        found += installed_versions(wanted)
    if not found:
        known = sorted({*installed_names(), *(rules.name for rules in own)})
        hint = suggest(wanted, known) or f" The installed games are: {', '.join(known)}."
        raise UnknownRules(f"No game called {quote(name)} is installed.{hint}")
    matching = [rules for rules in found if version in (None, rules.version)]
    if not matching:
        versions = ", ".join(sorted({str(rules.version) for rules in found}))
        raise UnknownRules(
            f"Version {version} of {found[0].name} is not installed (installed: {versions})."
        )
    return max(matching, key=lambda rules: rules.version)
