"""A fingerprint of the code that makes a game's states, so that old snapshots are ignored."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import FunctionType

from ludolog.rules.protocol import AnyRules, Rules


def fingerprint(rules: AnyRules) -> bytes:
    """Changes with the source of the rules' package, and with the settings of this instance."""
    # Code with no source file, as in a notebook, can change unseen: match no earlier snapshot.
    code = _of_class(type(rules)) or os.urandom(16)
    settings = repr(sorted(vars(rules).items())).encode(errors="replace")
    return blake2b(code + settings, digest_size=8).digest()


@cache
def _of_class(cls: type) -> bytes | None:
    bases = [base for base in cls.__mro__ if issubclass(base, Rules)]
    # Classes made by a function share their source, and differ in what they close over.
    constants = [(base.__qualname__, *_constants(base)) for base in bases]
    digest = blake2b(repr(constants).encode(errors="replace"))
    # Rules itself is among the bases, and brings in ludolog's own source.
    for top_name in sorted({base.__module__.partition(".")[0] for base in bases}):
        files = _source_files(top_name)
        try:
            for file in files:
                with open(file, "rb") as source:
                    digest.update(source.read())
        except OSError:
            return None
        if not files:
            return None
    return digest.digest()


def _constants(cls: type) -> Iterator[object]:
    for member in vars(cls).values():
        values = [member]
        if isinstance(member, FunctionType):
            cells = member.__closure__ or ()
            values = [member.__code__.co_firstlineno, *(cell.cell_contents for cell in cells)]
        yield from (value for value in values if isinstance(value, int | float | str))


def _source_files(top_name: str) -> list[str]:
    """A whole top-level package, or a lone module and the files beside it."""
    module = sys.modules.get(top_name)
    folders = [Path(folder) for folder in getattr(module, "__path__", ())]
    files = [file for folder in folders for file in folder.rglob("*.py")]
    if not folders and (script := getattr(module, "__file__", None)):
        files = [Path(script), *Path(script).parent.glob("*.py")]
    return sorted(set(map(str, files)))
