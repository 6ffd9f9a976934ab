"""Putting a backup in a store's place."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, cast

from ludolog import files
from ludolog.errors import BadOptions, Conflict, CorruptLog, StorageError, UnknownRules, quote
from ludolog.projections.models import Recovery
from ludolog.repair.drafts import finish, opened, reader
from ludolog.repair.verify import verify
from ludolog.storage import FilePath, file_name, is_url, only_a_file, open_backend
from ludolog.storage.backend import Backend, check_writable, in_use
from ludolog.storage.sqlite import access, copying, forks
from ludolog.storage.sqlite.backend import SQLiteBackend

if TYPE_CHECKING:
    from ludolog.storage.postgres.backend import PostgresBackend

# The bytes of its file that SQLite locks.
_LOCKS_START, _LOCKS_LENGTH = 2**30, 512
_SHARING_VIOLATION = 32


def restore(backup: FilePath, db: FilePath, *, replace: bool = False) -> Recovery:
    """Make the store `db` a copy of a backup, which is checked first and never changed.

    A store that is not empty is replaced only with `replace`, and is then kept in another file.
    Raises CorruptLog for a damaged backup, Conflict, or StorageError if the store is in use.
    """
    source, target = copying.existing_file(name := only_a_file(backup)), file_name(db)
    if not is_url(target) and access.identity(Path(only_a_file(db))) == access.identity(source):
        message = f"{quote(name, limit=300)} is the store itself. Name a backup to restore."
        raise BadOptions(message, code="bad-path")
    with copying.scratch_folder() as folder:
        copying.copy_pages(source, copy := folder / "backup.db")
        _check(copy, name)
        with opened(copy, name) as backend:
            done = finish(backend)
            install = _into_server if is_url(target) else _into_file
            kept = install(backend, target, source, replace)
    return done.model_copy(update={"kept": kept and str(kept)})


def _check(copy: Path, name: str) -> None:
    def no_rules(name: str, version: int) -> NoReturn:
        raise UnknownRules("A backup is sound whatever rules are installed.")

    with opened(copy, name, readonly=True) as backend:
        problems = verify(backend, reader(backend, no_rules)).problems
    if problems:
        what = f"the game {quote(problems[0].game)}" if problems[0].game else "the file"
        raise CorruptLog(
            f"The backup {quote(name, limit=300)} is damaged ({problems[0].code} in {what}), "
            "so nothing was restored. Choose another, or run 'ludolog salvage OUT.db' on it "
            "and restore that.",
            event=problems[0].event,
        )


def _not_empty(location: str) -> Conflict:
    return Conflict(
        f"{location} is not empty. To put the backup in its place, and keep what it holds now in "
        "another file, run 'ludolog restore FILE --replace'.",
        code="store-not-empty",
    )


def _into_server(copy: Backend, url: str, backup: Path, replace: bool) -> Path | None:
    """Gives the file that keeps what the server held: beside the backup, if it can be."""
    folder = backup.parent if access.may_write(backup.parent) else Path.cwd()
    kept = copying.free_name(folder / "ludolog.db", "replaced")

    def keep() -> None:
        if server.count_rows():
            if not replace:
                raise _not_empty(server.location)
            server.backup(str(kept))

    with closing(open_backend(url, create=True)) as server:
        check_writable(server)
        cast("PostgresBackend", server).load(copy.dump(), keep)
    return kept if kept.exists() else None


def _into_file(copy: Backend, path: str, backup: Path, replace: bool) -> Path | None:
    """Gives the old file's new name, if it held anything."""
    file, location = Path(os.path.realpath(path)), quote(path, limit=300)

    def must_be_kept() -> bool:
        if not file.exists():
            return False
        if not file.is_file():
            raise StorageError(f"{location} is not a ludolog database.", code="not-a-store")
        if not access.may_write(file):
            raise StorageError(f"{location} is read-only for this user.", code="read-only")
        if forks.is_open_here(access.identity(file)):
            raise in_use(location)
        if (holds := copying.holds_anything(file, location)) and not replace:
            raise _not_empty(location)
        return holds

    with copying.blaming(path):
        must_be_kept()  # to refuse before the work of copying
        # A backup is often made read-only.
        mode = files.permissions(file) if file.exists() else files.permissions(backup) | 0o600
        with files.drafting(file, mode) as draft:
            assert isinstance(copy, SQLiteBackend)
            copying.compact_into(copy.connections, draft, path, live=True)
            files.make_ready(draft, file, mode)
            keeps, seen = must_be_kept(), access.stamp(file)
            with _locked(file, location):
                if access.stamp(file) != seen:
                    raise in_use(location)
                return _swap(draft, file, keeps)


@contextmanager
def _locked(file: Path, location: str) -> Iterator[None]:
    """Take SQLite's locks on a file that may be too damaged for SQLite to do so."""
    if sys.platform == "win32" or not file.exists():
        try:
            yield
        except PermissionError as error:  # Windows itself refuses to rename a file that is open
            if getattr(error, "winerror", None) == _SHARING_VIOLATION:
                raise in_use(location) from None
            raise
        return
    import fcntl

    with file.open("rb+") as held:
        try:
            fcntl.lockf(held, fcntl.LOCK_EX | fcntl.LOCK_NB, _LOCKS_LENGTH, _LOCKS_START)
        except (BlockingIOError, PermissionError):
            raise in_use(location) from None
        yield


def _swap(draft: Path, file: Path, keeps: bool) -> Path | None:
    """After a crash the store is the old one or the new, or is missing. An error undoes it all."""
    kept = copying.free_name(file, "replaced")
    # SQLite would apply a `-wal` or a `-journal` to the new file.
    suffixes = [one for one in ("-wal", "-journal") if access.size(access.beside(file, one))]
    undo: list[Callable[[], object]] = []
    try:
        if file.exists() and (keeps or suffixes):
            try:
                # The store must not be seen without those. Windows would link a file that is in
                # use, and then refuse to remove the link.
                if suffixes or sys.platform == "win32":
                    raise OSError
                os.link(file, kept)
                undo.append(kept.unlink)
            except OSError:
                suffixes.insert(0, "")
        for suffix in suffixes:
            moved = access.beside(file, suffix).rename(access.beside(kept, suffix))
            undo.append(partial(moved.rename, access.beside(file, suffix)))
        for suffix in ("-wal", "-journal", "-shm"):
            access.beside(file, suffix).unlink(missing_ok=True)
        files.sync_folder(file.parent)
        draft.replace(file)
    except OSError:
        for step in reversed(undo):
            step()
        raise
    files.sync_folder(file.parent)
    return kept if kept.exists() else None
