"""A fingerprint of the code that makes a game's states. A snapshot serves only the same code.

It covers the rules' module, the modules that it imports, the plain values that those hold, and
the versions of the installed libraries. It opens no file but those modules.
"""

import ast
import dataclasses
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import FunctionType

from pydantic import BaseModel

from ludolog import _STARTED
from ludolog.rules.protocol import AnyRules, Rules

# A file that changed after this may not be what was imported. File times lag the clock a little.
_IMPORTED = _STARTED - 0.02
_OURS = Path(__file__).parent.parent
#: The parts of ludolog that any game's states depend on.
_CORE = ("events", "rules", "projections")
_LIBRARIES = ("site-packages", "dist-packages")


def fingerprint(rules: AnyRules) -> bytes:
    # Code with no source file, as in a notebook, can change unseen, so it matches nothing earlier.
    return (_of_class(type(rules)) or os.urandom(16)) + settings(rules)


def settings(rules: AnyRules) -> bytes:
    """What tells two instances of one class apart."""
    return repr(sorted(vars(rules).items())).encode(errors="replace")


@cache
def _of_class(cls: type) -> bytes | None:
    bases = [base for base in cls.__mro__ if issubclass(base, Rules) and base is not Rules]
    if not all(_file_of(base.__module__) for base in bases):
        return None
    files = {file for part in _CORE for file in (_OURS / part).rglob("*.py")}
    try:
        values = [*map(_class_values, bases), *_follow({b.__module__ for b in bases}, files)]
        if any(max(one.st_mtime, one.st_ctime) > _IMPORTED for one in map(os.stat, files)):
            return os.urandom(16)  # snapshots then serve this class in this process alone
        sources = sorted(blake2b(file.read_bytes()).digest() for file in files)
    except (OSError, SyntaxError, RecursionError):
        return None
    return blake2b(repr((values, sources)).encode(errors="replace")).digest()


def _follow(start: set[str], files: set[Path]) -> Iterator[object]:
    """Add each module that these import, directly or not, to `files`, and give its values."""
    own = {name.partition(".")[0] for name in start}
    waiting, seen, libraries = sorted(start), set(start), set[Path]()
    while waiting:
        name = waiting.pop()
        file, top = _file_of(name), name.partition(".")[0]
        if file is None or top in sys.stdlib_module_names:
            continue
        if file.is_relative_to(_OURS):
            if name.startswith("ludolog.games."):  # quicker than following a built-in's imports
                files.update((_OURS / "games" / name.split(".")[2]).rglob("*.py"))
        elif top not in own and (found := [p for p in file.parents if p.name in _LIBRARIES]):
            libraries.add(found[0])
        else:
            files.add(file)
            names = vars(sys.modules[name]) if name in sys.modules else {}
            yield [_plain(value) for key, value in [*names.items()] if not key.startswith("__")]
            for imported in sorted({*_imports(name, file)} - seen):
                seen.add(imported)
                waiting.append(imported)
    yield sorted(one.name for folder in libraries for one in folder.glob("*.dist-info"))


def _file_of(name: str) -> Path | None:
    """Where a module is, found without running it."""
    file, parent = getattr(sys.modules.get(name), "__file__", None), name.rpartition(".")[0]
    if name not in sys.modules and (not parent or parent in sys.modules):
        with suppress(ImportError, ValueError):
            file = spec.origin if (spec := find_spec(name)) and spec.has_location else None
    return Path(file) if file else None


def _imports(name: str, file: Path) -> Iterator[str]:
    """The names that may be modules, in each of a file's imports, even inside a function."""
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ():
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                yield (source := resolve_name("." * node.level + (node.module or ""), package))
                yield from (f"{source}.{alias.name}" for alias in node.names)


def _class_values(cls: type) -> list[object]:
    """Classes that a function makes share their source, and differ in what they close over."""
    values: list[object] = [cls.__qualname__]
    for member in vars(cls).values():
        if isinstance(member, FunctionType):
            values += member.__code__.co_firstlineno, member.__defaults__
            values += (cell.cell_contents for cell in member.__closure__ or ())
        else:
            values.append(member)
    return list(map(_plain, values))


def _plain(value: object) -> object:
    """Data, such as cards read from a file, in a form that is the same in any process."""
    if isinstance(value, int | float | str | bytes):
        return repr(value)
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    if isinstance(value, set | frozenset):
        return sorted(map(repr, map(_plain, value)))
    if isinstance(value, dict | BaseModel):
        return _plain([*dict(value).items()])
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [_plain(getattr(value, field.name, None)) for field in dataclasses.fields(value)]
    return None
