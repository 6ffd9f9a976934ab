"""The one SQLite connection of a store: its transactions, and its errors in our terms."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any

from ludolog.errors import CorruptLog, LudologError, NotFound, StorageError, quote
from ludolog.store import schema

if TYPE_CHECKING:
    import sqlite_utils

MEMORY = ":memory:"
_SMALLEST_PAGE = 512
# A move changes two pages. Small ones put both in one write to the disk.
_PAGE_SIZE = 1024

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


class Database:
    """Threads take turns through `lock`, which a transaction holds from start to end."""

    def __init__(
        self, path: str, *, create: bool, readonly: bool, synchronous: str, timeout: float
    ) -> None:
        self.path = path
        self.readonly = readonly
        self.lock = threading.RLock()
        #: Called when written rows are taken back, so that nothing remembers them.
        self.on_rollback: Callable[[], None] = lambda: None
        self._timeout = timeout
        self._born = _forks
        self._in_wal = path == MEMORY
        self._changes_before = 0
        self._closed = False
        self._connection = self._connect(create and not readonly)
        self._execute = self._connection.cursor().execute
        try:
            self.run(f"PRAGMA page_size = {_PAGE_SIZE}")  # only a new file heeds it
            self._check_format(create and not readonly)
            self.run(f"PRAGMA synchronous = {synchronous}")
        except BaseException:
            self.close()
            raise

    def _connect(self, create: bool) -> sqlite3.Connection:
        try:
            target = MEMORY
            if self.path != MEMORY:
                file = Path(self.path).absolute()
                if not create and not file.exists():
                    raise NotFound(f"There is no database at {self._name}.", code="no-such-file")
                # SQLite would take a very short file for an empty database, and overwrite it.
                if file.exists() and (
                    not file.is_file() or 0 < file.stat().st_size < _SMALLEST_PAGE
                ):
                    raise self._failure(sqlite3.SQLITE_NOTADB)
                target = f"{file.as_uri()}?{_access(file, create)}"
            return sqlite3.connect(
                target,
                timeout=self._timeout,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        except (OSError, ValueError, sqlite3.Error) as error:
            raise self._failure(sqlite3.SQLITE_CANTOPEN) from error

    def _check_format(self, create: bool) -> None:
        if self._version(create) < schema.format_version():
            with self:
                self._version(create)  # another process may have come first
                self.through_tables(schema.migrate)

    def _version(self, create: bool) -> int:
        ((application, version, tables),) = self.run(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        )
        if (application, version, tables) == (0, 0, 0):
            if not create:
                raise NotFound(f"{self._name} holds no games.", code="no-such-file")
        elif application != schema.APPLICATION_ID or version < 1:
            raise self._failure(sqlite3.SQLITE_NOTADB)
        elif version > schema.format_version():
            raise StorageError(
                f"{self._name} is in format {version}, and this ludolog reads up to format "
                f"{schema.format_version()}. Upgrade ludolog to open it.",
                code="newer-format",
            )
        return int(version)

    @property
    def _name(self) -> str:
        return quote(self.path, limit=300)

    def run(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Run one statement and return all its rows."""
        with self.lock:
            if self._born != _forks:
                message = "A store cannot be used after a fork. Open it again in this process."
                raise StorageError(message, code="forked")
            try:
                return self._execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                if str(error).startswith("Could not decode"):
                    return self._run_on_damaged_text(sql, parameters)
                raise self._translate(error) from error
            except UnicodeDecodeError as error:  # SQLite's own message quotes a damaged schema
                raise self._damaged("its schema cannot be read") from error

    def _run_on_damaged_text(self, sql: str, parameters: Sequence[Any]) -> list[Any]:
        """Let the checksums say which row is bad, rather than lose the whole range."""
        self._connection.text_factory = lambda data: data.decode(errors="replace")
        try:
            return self.run(sql, parameters)
        finally:
            self._connection.text_factory = str

    def through_tables(self, work: Callable[["sqlite_utils.Database"], Any]) -> Any:
        """Do something with the table API of sqlite-utils."""
        with self.lock:
            try:
                return work(self._tables)
            except sqlite3.Error as error:
                raise self._translate(error) from error

    @cached_property
    def _tables(self) -> "sqlite_utils.Database":
        import sqlite_utils  # slow to import, and most commands never need it

        return sqlite_utils.Database(self._connection, execute_plugins=False)

    def __enter__(self) -> None:
        """Begin a write transaction. It takes the file's write lock before reading anything."""
        if self.readonly:
            raise StorageError(f"{self._name} was opened read-only.", code="read-only")
        self.lock.acquire()
        try:
            if not self._in_wal:
                self._switch_to_wal()
            self.run("BEGIN IMMEDIATE")
            self._changes_before = self._connection.total_changes
        except BaseException as error:
            if not isinstance(error, LudologError):  # an interrupt may land just after BEGIN
                self._roll_back()
            self.lock.release()
            raise

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        try:
            if kind is None:
                self.run("COMMIT")
            else:
                self._roll_back()
        except BaseException:
            self._roll_back()
            raise
        finally:
            self.lock.release()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """A read transaction, for the few readers that compare a cache with the log."""
        with self.lock:
            self.run("BEGIN")
            try:
                yield
            finally:
                if self._connection.in_transaction:
                    self.run("ROLLBACK")

    def _roll_back(self) -> None:
        if self._closed:
            return
        if self._connection.total_changes != self._changes_before:
            self.on_rollback()
        if self._connection.in_transaction:
            self.run("ROLLBACK")

    def _switch_to_wal(self) -> None:
        """Left until the first write, so that reading a backup leaves it as it is."""
        deadline = time.monotonic() + self._timeout
        while not self._in_wal:
            try:
                self.run("PRAGMA journal_mode = WAL")
                self._in_wal = True
            except StorageError as error:
                # This statement can fail at once, whatever the connection's timeout.
                if error.code != "busy" or time.monotonic() > deadline:
                    raise
                time.sleep(0.005)

    def close(self) -> None:
        with self.lock:
            # Closing a connection that came through a fork could harm the parent's file.
            if not self._closed and self._born == _forks:
                self._closed = True
                self._connection.close()

    def _failure(self, number: int) -> StorageError:
        code, what = _FAILURES[number]
        return StorageError(f"{self._name} {what}.", code=code)

    def _damaged(self, how: str) -> CorruptLog:
        return CorruptLog(f"{self._name} is damaged: {how}. Restore it from a backup.")

    def _translate(self, error: sqlite3.Error) -> LudologError:
        if self._closed:
            return StorageError(f"{self._name} has been closed.", code="closed")
        number = (getattr(error, "sqlite_errorcode", None) or 0) & 0xFF
        if number in _FAILURES:
            return self._failure(number)
        if number == sqlite3.SQLITE_CORRUPT:
            return self._damaged(quote(str(error), limit=200))
        return StorageError(f"{self._name} cannot be used: {quote(str(error), limit=200)}.")
