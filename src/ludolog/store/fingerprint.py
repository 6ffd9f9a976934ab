"""A fingerprint of the code that makes a game's states, so that old snapshots are ignored."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import FunctionType

from ludolog.projections.protocol import AnyRules, Rules

# Code with no source file can change unseen, so its snapshots serve only this process.
_THIS_PROCESS = os.urandom(16)


def fingerprint(rules: AnyRules) -> bytes:
    """Changes with the source of the rules' package, and with the settings of this instance."""
    settings = repr(sorted(vars(rules).items())).encode(errors="replace")
    return blake2b(_of_class(type(rules)) + settings, digest_size=8).digest()


@cache
def _of_class(cls: type) -> bytes:
    digest = blake2b()
    for base in cls.__mro__:
        if issubclass(base, Rules):  # Rules itself brings in ludolog's own source
            digest.update(_of_source(base.__module__.partition(".")[0]))
            # Classes made by a function share their source, and differ in what they close over.
            digest.update(repr([base.__qualname__, *_constants(base)]).encode(errors="replace"))
    return digest.digest()


def _constants(cls: type) -> Iterator[object]:
    for member in vars(cls).values():
        values = [member]
        if isinstance(member, FunctionType):
            cells = member.__closure__ or ()
            values = [member.__code__.co_firstlineno, *(cell.cell_contents for cell in cells)]
        yield from (value for value in values if isinstance(value, int | float | str))


@cache
def _of_source(top_name: str) -> bytes:
    """A digest of a whole top-level package, or of a lone module and the files beside it."""
    module = sys.modules.get(top_name)
    folders = [Path(folder) for folder in getattr(module, "__path__", ())]
    files = [file for folder in folders for file in folder.rglob("*.py")]
    if not folders and (script := getattr(module, "__file__", None)):
        files = [Path(script), *Path(script).parent.glob("*.py")]
    digest = blake2b(b"" if files else _THIS_PROCESS)
    try:
        for file in sorted(map(str, files)):
            with open(file, "rb") as source:
                digest.update(source.read())
    except OSError:
        return _THIS_PROCESS
    return digest.digest()
