"""The files that commands read and write, other than the database."""

import os
import re
import sys
from pathlib import Path

from ludolog.cli.failures import WrongUsage
from ludolog.cli.output import print_utf8, say
from ludolog.cli.urls import is_url
from ludolog.errors import Conflict, LudologError, NotFound, StorageError, quote
from ludolog.events.text import MAX_FILE_BYTES, check_size
from ludolog.files import replace_file

#: The file name that stands for standard input or output.
STANDARD = "-"
_SQLITE_MARK = b"SQLite format 3\0"


def local(path: str) -> str:
    """The path of a file that the user named."""
    if is_url(path):
        raise WrongUsage("A file's name is needed here. Only --db takes a database's URL.")
    return os.path.expanduser(path)


def read_bytes(path: str) -> bytes:
    """A typed file's bytes. One over the size limit is refused without being read to its end."""
    try:
        if path == STANDARD:
            data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with open(local(path), "rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise NotFound(f"There is no file {quote(path, 300)}.", code="no-such-file") from None
    except (OSError, ValueError) as error:
        raise _failure("read", path, error) from error
    check_size(len(data))
    return data


def save(path: str, text: str, *, as_json: bool = False) -> None:
    """Write UTF-8 to standard output, or replace a file whole and say so. Never a database."""
    if path == STANDARD:
        if as_json:
            raise WrongUsage("--json prints nothing but JSON, so name a file in place of '-'.")
        print_utf8(text)
        return
    try:
        target = Path(local(path))
        if _is_database(target):
            message = f"{quote(path, 300)} belongs to a database. Choose another name."
            raise Conflict(message, code="file-exists")
        replace_file(target, text.encode())
    except (OSError, ValueError) as error:
        raise _failure("write", path, error) from error
    if not as_json:
        say(f"Wrote {path}.")


def _is_database(path: Path) -> bool:
    """Closing a file drops this process's locks on it, so ask only when no store is open."""
    main = Path(re.sub("-(wal|shm|journal)$", "", str(path)))
    if not main.is_file():
        return False
    with main.open("rb") as file:
        return file.read(len(_SQLITE_MARK)) == _SQLITE_MARK


def _failure(verb: str, path: str, error: Exception) -> LudologError:
    reason = getattr(error, "strerror", None) or "the name is not valid"
    return StorageError(f"Cannot {verb} {quote(path, 300)}: {reason}.", code="cannot-open")
