"""Code that the command line names as `module:object`. No record or database can name any."""

import os
import sys
from collections.abc import Iterable
from functools import reduce
from importlib import import_module
from typing import Any

from ludolog.errors import UnknownRules, quote
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import as_rules, find_rules


def load_object(target: str) -> Any:
    """The object at `module:object` or `path/file.py:object`. The current folder is searched."""
    module, _, attribute = target.rpartition(":")
    if not module or not attribute:
        raise UnknownRules(f"Name the code as module:object, not {quote(target)}.")
    folder = ""
    if module.endswith(".py"):
        folder, module = os.path.split(module.removesuffix(".py"))
    # Last on the path, so that a stray file cannot stand in for a library.
    if (folder := os.path.abspath(folder)) not in sys.path:
        sys.path.append(folder)
    try:
        return reduce(getattr, attribute.split("."), import_module(module))
    except (Exception, SystemExit) as error:
        message = f"Cannot load {quote(target, 300)}: {type(error).__name__}: {error}"
        raise UnknownRules(message, code="broken-plug-in") from error


def own_rules(targets: Iterable[str] | None) -> list[AnyRules]:
    """The rules that `--rules` names."""
    return [rules for target in targets or () for rules in as_rules(load_object(target))]


def load_rules(name: str, own: Iterable[str] | None = None) -> AnyRules:
    """The rules that a RULES argument names: installed, given by `--rules`, or `module:object`."""
    if ":" in name:
        return max(own_rules([name]), key=lambda rules: rules.version)
    return find_rules(name, None, own_rules(own))


def with_own_rules(own: list[str] | None, rules_name: str) -> list[str]:
    """What `--rules` must name for a store to read games of these rules."""
    return [*(own or ()), *([rules_name] if ":" in rules_name else ())]
