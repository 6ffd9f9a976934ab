"""Code that the command line names as `module:object`. No record or database can name any."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ludolog.errors import UnknownRules, quote
from ludolog.rules import Rules
from ludolog.rules.registry import as_rules, find_rules


def load_object(target: str) -> Any:
    """The object at `module:object` or `path/file.py:object`. The current folder is searched."""
    module, _, attribute = target.rpartition(":")
    if not module or not all(map(str.isidentifier, attribute.split("."))):
        raise UnknownRules(f"Name the code as module:object, not {quote(target, 300)}.")
    is_file = module.endswith(".py")
    path = os.path.abspath(os.path.expanduser(module))
    # Last on the path, so that a stray file cannot stand in for a library.
    if (folder := os.path.dirname(path) if is_file else os.getcwd()) not in sys.path:
        sys.path.append(folder)
    if is_file and not os.path.isfile(path):
        message = f"Cannot load {quote(target, 300)}: there is no such file."
        raise UnknownRules(message, code="broken-plug-in")
    try:
        loaded = import_module(_module_of(path) if is_file else module)
        return reduce(getattr, attribute.split("."), loaded)
    except (Exception, SystemExit) as error:
        message = f"Cannot load {quote(target, 300)}: {type(error).__name__}: {error}"
        raise UnknownRules(message, code="broken-plug-in") from error


def _module_of(path: str) -> str:
    """The name that imports this very file: its own, unless another module has that."""
    folder, stem = os.path.split(path.removesuffix(".py"))
    with suppress(ValueError, OSError):
        spec = find_spec(stem)
        if spec and spec.origin and os.path.samefile(spec.origin, path):
            return stem
    from ludolog.cli.folders import module_name

    return module_name(folder, stem)


def own_rules(targets: Iterable[str] | None) -> list[Rules[Any, Any]]:
    """The rules that `--rules` names."""
    return [rules for target in targets or () for rules in _rules_at(target)]


def _rules_at(target: str) -> Sequence[Rules[Any, Any]]:
    """Every version at `module:object`, or the one at `module:object@VERSION`."""
    versioned = re.fullmatch(r"(.*:[^:@]*)@([0-9]{1,9})", target)
    found = as_rules(load_object(versioned[1] if versioned else target))
    if versioned is None:
        return found
    if matching := [rules for rules in found if rules.version == int(versioned[2])]:
        return matching
    versions = ", ".join(str(rules.version) for rules in found)
    message = f"{quote(versioned[1], 300)} has no version {versioned[2]} (it has: {versions})."
    raise UnknownRules(message)


def load_rules(name: str, own: Iterable[str] | None = None) -> Rules[Any, Any]:
    """The rules that a RULES argument names: installed, given by `--rules`, or `module:object`."""
    if ":" in name:
        return max(_rules_at(name), key=lambda rules: rules.version)
    return find_rules(name, None, own_rules(own))
