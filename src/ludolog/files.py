"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: str | os.PathLike[str], *, mode: int | None = None) -> Iterator[Path]:
    """An empty draft to fill, which takes the file's place once it is whole and on disk.

    It has the permissions `mode`, or else those of the file that it replaces. Raises OSError.
    """
    target = Path(os.path.realpath(path))  # a symbolic link stays one
    draft = target.parent / f".ludolog-{os.urandom(8).hex()}.tmp"
    try:
        draft.touch(0o666 if mode is None and not target.exists() else 0o600, exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if mode is not None:
            draft.chmod(mode)
        elif target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        _sync_folder(target.parent)
    finally:
        draft.unlink(missing_ok=True)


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


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
