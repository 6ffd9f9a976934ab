"""A store's SQLite connections: reads that never wait, writes in turn, errors in our terms."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from ludolog.errors import CorruptLog, LudologError, NotFound, StorageError, quote

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

MEMORY = ":memory:"
_SMALLEST_PAGE = 512
# A move changes three pages. Small ones put them all in one write to the disk.
_PAGE_SIZE = 1024
_MOST_IDLE = 8
# SQLite's own wait for a lock ignores Ctrl-C, so it is kept short and repeated.
_LONGEST_WAIT = 0.1

_FAILURES = {
    sqlite3.SQLITE_BUSY: ("busy", "is locked by another program. Try again"),
    sqlite3.SQLITE_LOCKED: ("busy", "is locked by another program. Try again"),
    sqlite3.SQLITE_FULL: ("disk-full", "cannot grow: the disk is full. Nothing was written"),
    sqlite3.SQLITE_IOERR: ("disk-error", "cannot be read or written: the disk is full or failing"),
    sqlite3.SQLITE_READONLY: ("read-only", "is read-only, or its folder is"),
    sqlite3.SQLITE_CANTOPEN: ("cannot-open", "cannot be opened. Check its folder and permissions"),
    sqlite3.SQLITE_NOTADB: ("not-a-store", "is not a ludolog database"),
}

# How many forks lie behind this process. Cheaper than asking for its id before each statement.
_forks = 0


def _count_fork() -> None:
    global _forks
    _forks += 1


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_fork)


def _access(file: Path, create: bool) -> str:
    """How to open a file, as the query of its URI."""
    wal, index = Path(f"{file}-wal"), Path(f"{file}-shm")
    if _may_write(file):
        # Reading a read-only file leaves these read-only too, after the file itself is freed.
        for leftover in (wal, index):
            if not _may_write(leftover):
                with suppress(OSError):
                    leftover.chmod(file.stat().st_mode)
    elif file.exists() and not (
        file.stat().st_mode & 0o222 or _may_write(file.parent) or wal.exists()
    ):
        return "immutable=1"  # nobody can write it, and SQLite could make no index beside it
    return "mode=rwc" if create else "mode=rw"


def _may_write(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


class Connections:
    """Each call borrows a connection, so no thread sees another's uncommitted rows."""

    def __init__(self, path: str, *, create: bool, synchronous: str, timeout: float) -> None:
        self.location = quote(path, limit=300)
        self.file = None if path == MEMORY else Path(os.path.realpath(path))
        #: Called before each use of the only connection.
        self.prepare: Work[None] = lambda db: None
        self._synchronous = synchronous
        self._timeout = timeout
        self._born = _forks
        self._closed = False
        self._in_wal = self.file is None
        self._turn = threading.RLock()
        self._only: sqlite3.Connection | None = None
        self._idle: list[sqlite3.Connection] = []
        self._identity: tuple[int, int] | None = None
        self._check_file(create)
        self._idle.append(self._connect(create))
        if self.file is None:
            self.use_one()

    def _check_file(self, create: bool) -> None:
        file = self.file
        try:
            if file is not None and not create and not file.exists():
                raise NotFound(f"There is no database at {self.location}.", code="no-such-file")
            # SQLite would take a very short file for an empty database, and overwrite it.
            if file is not None and file.exists():
                size = file.stat().st_size
                if not file.is_file() or 0 < size < _SMALLEST_PAGE:
                    raise self.failure(sqlite3.SQLITE_NOTADB)
        except OSError as error:
            raise self.failure(sqlite3.SQLITE_CANTOPEN) from error

    def _connect(self, create: bool = False) -> sqlite3.Connection:
        file = self.file
        try:
            db = sqlite3.connect(
                MEMORY if file is None else f"{file.as_uri()}?{_access(file, create)}",
                timeout=min(self._timeout, _LONGEST_WAIT),
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
            status = None if file is None else file.stat()
        except (OSError, ValueError, sqlite3.Error) as error:
            raise self.failure(sqlite3.SQLITE_CANTOPEN) from error
        try:
            identity = status and (status.st_dev, status.st_ino)
            if self._identity not in (None, identity):
                message = f"{self.location} has been replaced by another file. Open it again."
                raise StorageError(message, code="cannot-open")
            self._identity = identity
            self._patiently(self._configure, db)
        except BaseException:
            db.close()
            raise
        return db

    def _configure(self, db: sqlite3.Connection) -> None:
        db.execute(f"PRAGMA page_size = {_PAGE_SIZE}")  # only a new file heeds it
        db.execute(f"PRAGMA synchronous = {self._synchronous}")
        db.execute("PRAGMA secure_delete = ON")

    def use_one(self) -> None:
        """From now on, take turns on one connection: memory and `temp` tables belong to it."""
        if self._only is None:
            self._only = self._idle.pop()

    def use(self, work: Work[T]) -> T:
        """Do something with a connection, outside any transaction."""
        self._check_usable()
        if self._only is not None:
            with self._turn:
                self._patiently(self.prepare, self._only)
                return self._patiently(work, self._only)
        try:
            db = self._idle.pop()
        except IndexError:
            db = self._connect()
        try:
            return self._patiently(work, db)
        finally:
            self._idle.append(db)
            if self._closed or len(self._idle) > _MOST_IDLE:
                self._close_idle(0 if self._closed else _MOST_IDLE)

    def read(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Run one statement and return all its rows."""
        return self.use(lambda db: db.execute(sql, parameters).fetchall())

    def write(self, work: Work[T]) -> T:
        """Do something in one transaction, which takes the file's write lock first."""

        def transaction(db: sqlite3.Connection) -> T:
            if not self._in_wal:  # left until now, so that reading a backup leaves it as it is
                db.execute("PRAGMA journal_mode = WAL")
                self._in_wal = True
            # This `with` commits or rolls back in C, where no KeyboardInterrupt can land.
            with db:
                db.execute("BEGIN IMMEDIATE")
                return work(db)

        self._check_usable()
        with self._turn:
            return self.use(transaction)

    def _patiently(self, work: Work[T], db: sqlite3.Connection) -> T:
        deadline = None
        while True:
            try:
                return work(db)
            except sqlite3.Error as error:
                if str(error).startswith("Could not decode") and db.text_factory is str:
                    return self._on_damaged_text(work, db)
                failure = self._translate(error)
                deadline = deadline or time.monotonic() + self._timeout - _LONGEST_WAIT
                if failure.code != "busy" or time.monotonic() >= deadline:
                    raise failure from error
            except UnicodeDecodeError as error:  # SQLite's own message quotes a damaged schema
                raise self._damaged("its schema cannot be read") from error
            time.sleep(0.002)

    def _on_damaged_text(self, work: Work[T], db: sqlite3.Connection) -> T:
        """Let the checksums say which row is bad, rather than lose the whole range."""
        db.text_factory = lambda data: data.decode(errors="replace")
        try:
            return self._patiently(work, db)
        finally:
            db.text_factory = str

    def _check_usable(self) -> None:
        if self._born != _forks:
            message = "A store cannot be used after a fork. Open it again in this process."
            raise StorageError(message, code="forked")
        if self._closed:
            raise StorageError(f"{self.location} has been closed.", code="closed")

    def close(self) -> None:
        # Closing a connection that came through a fork could harm the parent's file.
        if self._born == _forks:
            with self._turn:
                self._closed = True
                self._close_idle(0)
                if self._only is not None:
                    self._only.close()

    def _close_idle(self, keep: int) -> None:
        with suppress(IndexError):
            while len(self._idle) > keep:
                self._idle.pop(0).close()

    def if_alone(self, work: Work[object]) -> None:
        """After `close`, do something with the file, unless any other program has it open."""
        for attempt in range(3):  # a rival that is closing may be making the same try
            time.sleep(attempt * os.urandom(1)[0] / 20_000)
            with suppress(sqlite3.Error, LudologError), closing(self._connect()) as db:
                db.execute("PRAGMA busy_timeout = 0")
                db.execute("PRAGMA locking_mode = EXCLUSIVE")
                db.execute("BEGIN EXCLUSIVE")
                db.execute("COMMIT")
                work(db)
                return

    def failure(self, number: int) -> StorageError:
        code, what = _FAILURES[number]
        return StorageError(f"{self.location} {what}.", code=code)

    def _damaged(self, how: str) -> CorruptLog:
        return CorruptLog(f"{self.location} is damaged: {how}. Restore it from a backup.")

    def _translate(self, error: sqlite3.Error) -> LudologError:
        if self._closed:
            return StorageError(f"{self.location} has been closed.", code="closed")
        number = (getattr(error, "sqlite_errorcode", None) or 0) & 0xFF
        if number in _FAILURES:
            return self.failure(number)
        if number == sqlite3.SQLITE_CORRUPT:
            return self._damaged(quote(str(error), limit=200))
        return StorageError(f"{self.location} cannot be used: {quote(str(error), limit=200)}.")
