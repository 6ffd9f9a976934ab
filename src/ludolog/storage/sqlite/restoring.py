"""Putting a new file in a store's place."""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ludolog import files
from ludolog.errors import Conflict, StorageError, quote
from ludolog.storage.sqlite import access, copying, forks, schema
from ludolog.storage.sqlite.connections import Connections, error_number, lock_out_others

# The bytes of its file that SQLite locks.
_LOCKS_START, _LOCKS_LENGTH = 2**30, 512


def not_empty(location: str) -> Conflict:
    return Conflict(
        f"{location} is not empty. To put the backup in its place, and keep what it holds now in "
        "another file, run 'ludolog restore FILE --replace'.",
        code="store-not-empty",
    )


def _in_use(location: str) -> StorageError:
    message = f"{location} is in use. Stop every program that has it open, and restore again."
    return StorageError(message, code="in-use")


def install(source: Connections, path: str, mode: int, *, replace: bool) -> Path | None:
    """Make a store a copy of a sound one. Gives where the old one is kept, if it held anything."""
    file, location = Path(os.path.realpath(path)), quote(path, limit=300)
    with copying.blaming(path), files.drafting(file, mode) as draft:
        if file.exists():
            _may_hold_games(file, location, replace)  # to refuse before the work of copying
            mode = files.permissions(file)
        copying.compact_into(source, draft, path)
        with copying.open_draft(draft) as db:
            # Only in this mode does a program hold a lock for as long as it has the file open.
            db.execute("PRAGMA journal_mode = WAL").fetchall()
        files.make_ready(draft, file, mode)
        keeps = _may_hold_games(file, location, replace) if file.exists() else False
        seen = access.stamp(file)
        with _locked(file, location):
            if access.stamp(file) != seen:
                raise _in_use(location)
            return _swap(draft, file, keeps)


def _may_hold_games(file: Path, location: str, replace: bool) -> bool:
    """Raises if the file must not be replaced."""
    if not file.is_file():
        raise StorageError(f"{location} is not a ludolog database.", code="not-a-store")
    if not access.may_write(file):
        raise StorageError(f"{location} is read-only for this user.", code="read-only")
    if forks.is_open_here(access.identity(file)):
        raise _in_use(location)
    holds = access.size(file) > 0
    with suppress(UnicodeDecodeError), closing(sqlite3.connect(file, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA writable_schema = ON")
            if access.size(file) >= 512:  # SQLite would take a shorter one for empty, and fill it
                lock_out_others(db)
                names = schema.names(db)
                ((application,),) = db.execute("PRAGMA application_id")
                if names and application != schema.APPLICATION_ID and "guard_insert" not in names:
                    raise StorageError(f"{location} is another program's.", code="not-a-store")
                holds = bool(names and db.execute("SELECT 1 FROM events LIMIT 1").fetchall())
                holds = holds or db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
        except sqlite3.Error as error:
            if error_number(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise _in_use(location) from error
            holds = True
    if holds and not replace:
        raise not_empty(location)
    return holds


@contextmanager
def _locked(file: Path, location: str) -> Iterator[None]:
    """Take SQLite's locks on a file that may be too damaged for SQLite to do so."""
    if sys.platform == "win32" or not file.exists():  # Windows renames no file that is open
        yield
        return
    import fcntl

    with file.open("rb+") as opened:
        try:
            fcntl.lockf(opened, fcntl.LOCK_EX | fcntl.LOCK_NB, _LOCKS_LENGTH, _LOCKS_START)
        except (BlockingIOError, PermissionError):
            raise _in_use(location) from None
        yield


def _swap(draft: Path, file: Path, keeps: bool) -> Path | None:
    """After a crash at any point, the store is the old one or the new, or is missing."""
    kept = copying.free_name(file, "replaced")
    has_more = access.has_commits_beside(file)
    if file.exists() and (keeps or has_more):
        try:
            if has_more:  # the store must not be seen without them
                raise OSError
            os.link(file, kept)
        except OSError:
            file.rename(kept)
    # SQLite would apply these to the new file.
    for suffix in ("-wal", "-journal"):
        if access.size(leftover := access.beside(file, suffix)):
            leftover.rename(access.beside(kept, suffix))
    for suffix in ("-wal", "-journal", "-shm"):
        access.beside(file, suffix).unlink(missing_ok=True)
    files.sync_folder(file.parent)
    draft.replace(file)
    files.sync_folder(file.parent)
    return kept if kept.exists() else None
