"""Who may do what with a store's file, and with the two files that SQLite keeps beside it.

To read with locks, SQLite makes a `-wal` and a `-shm` file. Those of another user would shut the
owner out, and a full disk has no room for them. So some readers take no lock, and instead check
after each read that nobody has written meanwhile.
"""

import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path

Identity = tuple[int, int]
#: Changes whenever the store is written to.
Stamp = tuple[object, ...]

# File times move in steps. A write in the same step as the last would leave the stamp as it is.
_CLOCK_STEP = 0.02


def beside(file: Path, suffix: str) -> Path:
    return Path(f"{file}{suffix}")


def uri(file: Path) -> str:
    """SQLite refuses a URI with a host, so the server of a Windows share goes in the path."""
    return re.sub("^file://(?!/)", "file:////", file.as_uri())


def identity(file: Path) -> Identity | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return 0


def stamp(file: Path) -> Stamp:
    found: list[object] = []
    for one in (file, beside(file, "-wal")):
        with suppress(OSError):
            if (status := one.stat()).st_size:
                found.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(found)


def settled_stamp(file: Path) -> Stamp:
    """A stamp that the next write is sure to change."""
    found = stamp(file)
    for one in (file, beside(file, "-wal")):
        with suppress(OSError):
            if 0 <= (age := time.time() - one.stat().st_mtime) < _CLOCK_STEP:
                time.sleep(_CLOCK_STEP - age)
    return found


def has_commits_beside(file: Path) -> bool:
    return size(beside(file, "-wal")) > 0 or size(beside(file, "-journal")) > 0


def without_locks(file: Path) -> str:
    """The query of a URI that reads a file and makes nothing beside it."""
    if not size(beside(file, "-wal")):
        return "immutable=1"
    return f"mode=ro&vfs={'win32' if sys.platform == 'win32' else 'unix'}-none"


def may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def _is_ours(path: Path) -> bool:
    return sys.platform == "win32" or os.geteuid() in (0, path.stat().st_uid)


def is_guest(file: Path, readonly: bool) -> bool:
    """Must this process leave nothing beside the file?"""
    try:
        return file.exists() and (not may_write(file) or (readonly and not _is_ours(file)))
    except OSError:
        return False


def remove_own_leftover(file: Path) -> None:
    """A guest makes an empty `-wal` if the owner closes the store just as the guest opens it."""
    with suppress(OSError):
        if not size(wal := beside(file, "-wal")) and _is_ours(wal) and not _is_ours(file):
            wal.unlink()


def free_leftovers(file: Path) -> None:
    """Another program that read a read-only file has left its own read-only files beside it."""
    for leftover in _locked_leftovers(file):
        with suppress(OSError):
            leftover.chmod(file.stat().st_mode)


def _locked_leftovers(file: Path) -> list[Path]:
    both = beside(file, "-wal"), beside(file, "-shm")
    return [one for one in both if os.path.exists(one) and not may_write(one)]


def why_read_only(file: Path) -> str | None:
    """The end of a sentence about a store that cannot be written, if the cause can be told."""
    if not may_write(file):
        return "is read-only for this user"
    if _locked_leftovers(file):
        return (
            "is read-only while the -wal and -shm files beside it belong to another user. Once no "
            "program has the store open, make them yours, or remove both if the -wal is empty"
        )
    return None if may_write(file.parent) else "is read-only, because its folder is"
