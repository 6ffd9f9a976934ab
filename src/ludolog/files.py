"""Writing a file whole or not at all."""

import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def drafting(target: Path, mode: int | None) -> Iterator[Path]:
    """An empty file beside another, removed at the end unless it has been moved.

    If it is to get the permissions `mode`, nobody else can read it meanwhile.
    """
    draft = target.parent / f".ludolog-{os.urandom(8).hex()}.tmp"
    try:
        draft.touch(0o666 if mode is None else 0o600, exist_ok=False)
        yield draft
    finally:
        if sys.platform == "win32":  # which removes no read-only file
            with suppress(OSError):
                draft.chmod(0o600)
        for suffix in ("", "-journal", "-wal", "-shm"):  # the last three are SQLite's
            with suppress(OSError):
                os.unlink(f"{draft}{suffix}")


@contextmanager
def replacing(
    path: str | os.PathLike[str], *, mode: int | None = None, only_new: bool = False
) -> Iterator[Path]:
    """An empty draft to fill, which takes the file's place once it is whole and on disk.

    It has the permissions `mode`, or else those of the file that it replaces. Raises OSError,
    and with `only_new` FileExistsError.
    """
    target = Path(os.path.realpath(path))  # a symbolic link stays one
    if mode is None and target.exists():
        mode = permissions(target)
    with drafting(target, mode) as draft:
        yield draft
        make_ready(draft, target, mode)
        if only_new:
            _move_to_new(draft, target)
        else:
            draft.replace(target)
        sync_folder(target.parent)


def replace_file(path: str | os.PathLike[str], data: bytes, *, mode: int | None = None) -> None:
    """Write a file whole or not at all. Raises OSError."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
        target.write_bytes(data)
        return
    if target.exists():
        target.open("ab").close()  # replacing would get round its being read-only
    with replacing(target, mode=mode) as draft:
        draft.write_bytes(data)


def permissions(file: Path) -> int:
    return stat.S_IMODE(file.stat().st_mode)


def make_ready(draft: Path, target: Path, mode: int | None) -> None:
    """Put a draft on disk, with its permissions and with the owner of the file it replaces."""
    with draft.open("rb+") as file:
        if sys.platform != "win32":
            for keeps_user in (False, True):  # only root may give a file away
                with suppress(OSError):
                    old = target.stat()
                    os.fchown(file.fileno(), old.st_uid if keeps_user else -1, old.st_gid)
        if mode is not None:
            draft.chmod(mode)
        _sync(file.fileno())


def _move_to_new(draft: Path, target: Path) -> None:
    if sys.platform == "win32":  # where renaming refuses a name that is taken
        draft.rename(target)
        return
    try:
        os.link(draft, target)  # unlike renaming, it refuses a name that is taken
    except OSError:  # not every file system has links
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST)) from None
        draft.replace(target)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
