"""A fingerprint of the code that makes a game's states, so that old snapshots are ignored."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

from ludolog.projections import states
from ludolog.projections.protocol import AnyRules, Rules

# Code with no source file can change unseen, so its snapshots serve only this process.
_THIS_PROCESS = os.urandom(16)


def fingerprint(rules: AnyRules) -> bytes:
    """Changes with the source of the rules' package, and with the settings of this instance."""
    settings = repr(sorted(vars(rules).items())).encode(errors="replace")
    return blake2b(_of_class(type(rules)) + settings, digest_size=8).digest()


@cache
def _of_class(cls: type) -> bytes:
    digest = blake2b(Path(states.__file__).read_bytes() if os.path.isfile(states.__file__) else b"")
    for base in cls.__mro__:
        if issubclass(base, Rules) and base is not Rules:
            digest.update(_of_module(base.__module__))
            # Classes made by a function share their source, and differ in what they close over.
            digest.update(repr([base.__qualname__, *_constants(base)]).encode(errors="replace"))
    return digest.digest()


def _constants(cls: type) -> Iterator[object]:
    for member in vars(cls).values():
        values = [member]
        if isinstance(member, FunctionType):
            code: CodeType = member.__code__
            values = [code.co_firstlineno, *(c.cell_contents for c in member.__closure__ or ())]
        yield from (value for value in values if isinstance(value, int | float | str))


@cache
def _of_module(name: str) -> bytes:
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None)
    if module is None or file is None:
        return _THIS_PROCESS
    folder = Path(file).parent
    files = {Path(file), *(folder.rglob("*.py") if module.__package__ else _neighbours(module))}
    digest = blake2b()
    try:
        for path in sorted(files):
            digest.update(path.read_bytes())
    except OSError:
        return _THIS_PROCESS
    return digest.digest()


def _neighbours(module: ModuleType) -> set[Path]:
    """The files beside a script, which it may import."""
    return set(Path(str(module.__file__)).parent.glob("*.py"))
