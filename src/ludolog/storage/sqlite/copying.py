"""Copies of a whole store: backups, dumps, and the bytes of a file that may be damaged."""

import errno
import os
import sqlite3
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from ludolog import files
from ludolog.errors import Conflict, LudologError, NotFound, StorageError, quote
from ludolog.storage.backend import Batch, in_use
from ludolog.storage.queries import selection
from ludolog.storage.rows import COLUMNS
from ludolog.storage.sqlite import access, forks, migration, schema
from ludolog.storage.sqlite.connections import (
    PAGE_SIZE,
    PRIVATE,
    SMALLEST_PAGE,
    Connection,
    Connections,
    error_number,
    lenient_text,
    lock_out_others,
)

_BATCH = 2000
_BLOCK = 4096


@contextmanager
def blaming(path: str | Path) -> Iterator[None]:
    """Name this file in any error from the disk."""
    shown = quote(str(path), limit=300)
    try:
        yield
    except FileExistsError:
        raise Conflict(f"{shown} already exists. Choose a new name.", code="file-exists") from None
    except (OSError, UnicodeError) as error:
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EFBIG)
        reason = getattr(error, "strerror", None) or "the name is not valid"
        code = "disk-full" if is_full else "cannot-open"
        raise StorageError(f"Cannot write {shown}: {reason}.", code=code) from error
    except sqlite3.Error as error:
        if _is_full(error):
            message = f"Cannot write {shown}: its disk is full or failing."
            raise StorageError(message, code="disk-full") from error
        raise StorageError(f"Cannot write {shown}: {quote(str(error), limit=200)}.") from error


def _is_full(error: sqlite3.Error) -> bool:
    return error_number(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


@contextmanager
def new_file(path: str, mode: int | None) -> Iterator[Path]:
    """A draft that gets this name once it is whole. It never replaces a file."""
    with blaming(path):
        # SQLite would apply another store's `-wal` to the new file.
        for taken in (path, f"{path}-wal", f"{path}-journal"):
            with blaming(taken):
                if os.path.lexists(taken):
                    raise FileExistsError
        with files.replacing(path, mode=mode, only_new=True) as draft:
            yield draft


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with blaming(tempfile.gettempdir()):
        folder = tempfile.TemporaryDirectory(prefix="ludolog-")
    with folder:
        yield Path(folder.name)


def open_draft(draft: Path | str) -> closing[sqlite3.Connection]:
    """A connection to a file that nobody else knows of, and that is thrown away after a crash."""
    db = sqlite3.connect(draft, isolation_level=None)
    db.text_factory = lenient_text
    db.execute("PRAGMA writable_schema = ON")  # some builds then read round a damaged schema
    db.execute(f"PRAGMA page_size = {PAGE_SIZE}")
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError):  # it may copy a damaged file
        db.execute("PRAGMA synchronous = OFF")
    db.execute("PRAGMA secure_delete = ON")
    return closing(db)


def free_name(file: Path, why: str) -> Path:
    """A name like `club.replaced-20261225-094500.db`, for keeping an old file."""
    stem = f"{file.stem}.{why}-{time.strftime('%Y%m%d-%H%M%S')}"
    names = (file.with_name(f"{stem}{f'-{n}' if n > 1 else ''}{file.suffix}") for n in count(1))
    return next(one for one in names if not (one.exists() or os.path.lexists(f"{one}-wal")))


def backup(connections: Connections, path: str) -> None:
    connections.check_usable()
    with blaming(path):
        mode = None if connections.file is None else files.permissions(connections.file)
    with new_file(path, mode) as draft:
        compact_into(connections, draft, path)


def compact_into(
    connections: Connections, draft: Path, shown_as: str, *, live: bool = False
) -> None:
    def copy(db: Connection) -> None:
        os.truncate(draft, 0)
        try:
            # As a URI, which can spell any name that the file system can.
            db.execute("VACUUM INTO ?", (access.uri(draft),))
        except sqlite3.OperationalError as error:
            if _is_full(error) and error.sqlite_errorcode != sqlite3.SQLITE_IOERR_READ:
                with blaming(shown_as):  # and not the store, which was only read
                    raise
            raise

    connections.use(copy)
    if connections.damage:
        raise connections.damaged(connections.damage)
    with open_draft(draft) as db:
        if "pending" in schema.names(db):  # the copy has no erased text, and no servers
            db.execute(
                "DELETE FROM pending WHERE task IN (?, ?)", (schema.SCRUB, schema.SCRUB_TEXTS)
            )
            db.execute("DELETE FROM leases")
        if live:  # only in this mode does a program hold a lock for as long as it has the file open
            db.execute("PRAGMA journal_mode = WAL").fetchall()


def dump(connections: Connections) -> Iterator[Batch]:
    """Read from a copy, so that a slow reader holds nothing of the store."""
    with blaming(tempfile.gettempdir()), open_draft(PRIVATE) as copy:
        connections.use(lambda db: db.backup(copy))
        for table in COLUMNS:
            found = copy.execute(selection(table))
            while rows := found.fetchmany(_BATCH):
                yield table, rows


def fill(db: sqlite3.Connection, batches: Iterable[Batch], rebuild: bool) -> None:
    """Make a store of an empty database and a dump. With `rebuild`, the dump may lack caches."""
    with db:
        db.execute("BEGIN")
        migration.migrate(db, 0)
        for table, rows in batches:
            db.executemany(schema.insertion(table), rows)
        schema.fill_playing(db)
        if rebuild:
            schema.leave_task(db, schema.REBUILD)


def existing_file(path: str) -> Path:
    if not os.path.isfile(file := Path(os.path.realpath(path))):
        raise NotFound(f"There is no database at {quote(path, limit=300)}.", code="no-such-file")
    return file


def holds_anything(file: Path, location: str) -> bool:
    """Could something be lost if this file, which may be damaged, were replaced?"""
    if access.size(file) < SMALLEST_PAGE:  # SQLite would take it for empty, and fill it
        return access.size(file) > 0
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        try:
            lock_out_others(db)
            names = schema.names(db)
            ((application,),) = db.execute("PRAGMA application_id")
            if names and application != schema.APPLICATION_ID and "guard_insert" not in names:
                raise StorageError(f"{location} is another program's.", code="not-a-store")
            has_rows = names and db.execute("SELECT 1 FROM events LIMIT 1").fetchall()
            return bool(has_rows) or db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if error_number(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise in_use(location) from error
            return True


def copy_pages(file: Path, copy: Path) -> None:
    """Copy a store as of one commit, damage and all, and leave it as it is.

    A `-wal` that SQLite cannot apply is put beside the copy.
    """
    for _ in range(100):
        before = access.settled_stamp(file)
        # Closing a file drops all of this process's locks on it, SQLite's too.
        if forks.is_open_here(access.identity(file)):
            return _copy_through_sqlite(file, copy)
        with blaming(copy.parent):
            for suffix in ("-shm", "-wal", "-journal", ""):
                access.beside(copy, suffix).unlink(missing_ok=True)
                if suffix != "-shm" and (not suffix or access.size(access.beside(file, suffix))):
                    copy_bytes(access.beside(file, suffix), access.beside(copy, suffix))
        if access.stamp(file) == before:
            return None
        with suppress(LudologError):
            return _copy_through_sqlite(file, copy)
    raise StorageError(f"{quote(str(file), limit=300)} keeps changing. Try again.", code="busy")


def _copy_through_sqlite(file: Path, copy: Path) -> None:
    def pages(db: Connection) -> None:
        for suffix in ("", "-wal", "-shm", "-journal"):
            access.beside(copy, suffix).unlink(missing_ok=True)
        with db, open_draft(copy) as target:
            db.execute("BEGIN")
            db.execute("PRAGMA schema_version").fetchall()
            with blaming(copy.parent):
                db.backup(target)

    with closing(Connections(str(file), readonly=True)) as source:
        source.use(pages)


def copy_bytes(source: Path, target: Path) -> None:
    """A block that the disk cannot read becomes zeros."""
    try:
        reading = source.open("rb", buffering=0)
    except FileNotFoundError:
        return
    except OSError as error:
        message = f"Cannot read {quote(str(source), limit=300)}: {error.strerror}."
        raise StorageError(message, code="cannot-open") from error
    with reading, target.open("wb") as writing:
        for start in range(0, os.fstat(reading.fileno()).st_size, _BLOCK):
            try:
                reading.seek(start)
                block = reading.read(_BLOCK)
            except OSError:
                block = bytes(_BLOCK)
            writing.write(block)
