"""A fingerprint of the code and data that make a game's states, so old snapshots are ignored."""

import os
import sys
from collections.abc import Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import FunctionType

from ludolog import _STARTED
from ludolog.rules.protocol import AnyRules, Rules

# A file that changed after this may not be what was imported. File times lag the clock a little.
_IMPORTED = _STARTED - 0.02
_OURS = Path(__file__).parent.parent
#: The parts of ludolog that any game's states depend on.
_CORE = ("events", "rules", "projections")
_DATA = (".json", ".toml", ".yaml", ".yml", ".csv", ".tsv")
_LARGEST_READ = 2**20


def fingerprint(rules: AnyRules) -> bytes:
    """Changes with the files of the rules' package, and with the settings of this instance."""
    return blake2b(_of_class(type(rules)) + settings(rules), digest_size=8).digest()


def settings(rules: AnyRules) -> bytes:
    return repr(sorted(vars(rules).items())).encode(errors="replace")


def _of_class(cls: type) -> bytes:
    # Code with no source file, as in a notebook, can change unseen: match no earlier snapshot.
    return _of_files(cls) or os.urandom(16)


@cache
def _of_files(cls: type) -> bytes | None:
    bases = [base for base in cls.__mro__ if issubclass(base, Rules) and base is not Rules]
    # Classes made by a function share their source, and differ in what they close over.
    constants = [(base.__qualname__, *_constants(base)) for base in bases]
    digest = blake2b(repr(constants).encode(errors="replace"))
    try:
        packages = [_files_of(base.__module__) for base in bases]
        core = [file for part in _CORE for file in _files_under(_OURS / part)]
        for file in sorted({*core, *(file for files in packages for file in files)}):
            status = file.stat()
            if max(status.st_mtime, status.st_ctime) > _IMPORTED:
                return os.urandom(16)  # snapshots then serve this class in this process alone
            is_small = status.st_size <= _LARGEST_READ
            digest.update(file.read_bytes() if is_small else repr(status[6:9:2]).encode())
    except OSError:
        return None
    return digest.digest() if all(packages) else None


def _constants(cls: type) -> Iterator[object]:
    for member in vars(cls).values():
        values = [member]
        if isinstance(member, FunctionType):
            cells = member.__closure__ or ()
            values = [member.__code__.co_firstlineno, *(cell.cell_contents for cell in cells)]
        yield from (value for value in values if isinstance(value, int | float | str))


def _files_of(module_name: str) -> list[Path]:
    """A built-in game's package, another whole top-level one, or a module and its neighbours."""
    parts = module_name.split(".")
    # Under `ludolog` there are also files that the command line has loaded by their paths.
    depth = 1 if parts[0] != "ludolog" else 3 if parts[1] == "games" else len(parts)
    module = sys.modules.get(".".join(parts[:depth]))
    if folders := getattr(module, "__path__", ()):
        return [file for folder in folders for file in _files_under(Path(folder))]
    script = getattr(module, "__file__", None)
    return [Path(script), *_files_beside(Path(script))] if script else []


def _files_beside(script: Path) -> Iterator[Path]:
    """Its folder may hold anything, so this takes code, data, and whatever the script names."""
    source = script.read_bytes()
    for path in script.parent.iterdir():
        is_named = any(os.fsencode(quote + path.stem) in source for quote in "'\"/")
        if path.is_dir():
            yield from _files_under(path) if is_named and _is_input(path) else ()
        elif (is_named or path.suffix in (".py", *_DATA)) and _is_input(path):
            yield path


def _files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _is_input(Path(parent, name))]
        yield from filter(_is_input, (Path(parent, name) for name in names))


def _is_input(path: Path) -> bool:
    """Leave out what running a game writes: bytecode, logs, and stores."""
    if path.name.startswith((".", "__pycache__")):
        return False
    if path.name.endswith(("-wal", "-shm", "-journal", ".log", ".token")):
        return False
    # A store is told by its name alone: closing a file would drop SQLite's locks on it.
    return path.suffix == ".py" or not (path.suffix == ".db" or Path(f"{path}-wal").exists())
