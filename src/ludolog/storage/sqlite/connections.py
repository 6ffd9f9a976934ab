"""A store's SQLite connections: reads that never wait, writes in turn, errors in our terms."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

from ludolog.errors import CorruptLog, LudologError, NotFound, StorageError, quote, used_after_fork
from ludolog.storage.backend import WAYS_BACK
from ludolog.storage.sqlite import access, forks

T = TypeVar("T")

MEMORY = ":memory:"
#: SQLite keeps such a database in a temporary file that has no name, so none can be left behind.
PRIVATE = ""
SMALLEST_PAGE = 512
# A move changes three pages. Small ones put them all in one write to the disk.
PAGE_SIZE = 1024
_MOST_IDLE = 8
# After a checkpoint the `-wal` file is written over, which is quicker than making it grow.
_WRITES_A_CHECKPOINT = 320
#: A `-wal` of more bytes than this gets a checkpoint sooner, and is then cut back.
WAL_LIMIT = 4 * 2**20
# Asking for its size would slow the next write to it, so that is not done every time.
_WRITES_A_LOOK = 16
# SQLite's own wait for a lock ignores Ctrl-C, so it is kept short and repeated.
_LONGEST_WAIT = 0.1

_FAILURES = {
    sqlite3.SQLITE_BUSY: ("busy", "is locked by another program. Try again"),
    sqlite3.SQLITE_LOCKED: ("busy", "is locked by another program. Try again"),
    sqlite3.SQLITE_FULL: ("disk-full", "cannot grow: the disk is full. Nothing was written"),
    sqlite3.SQLITE_IOERR: ("disk-error", "cannot be read or written: the disk is full or failing"),
    sqlite3.SQLITE_READONLY: ("read-only", "is read-only"),
    sqlite3.SQLITE_CANTOPEN: ("cannot-open", "cannot be opened. Check its folder and permissions"),
    sqlite3.SQLITE_NOTADB: (
        "not-a-store",
        f"is not a ludolog database, or its header is damaged. If it was one: {WAYS_BACK}",
    ),
}
#: The codes of the errors that a disk or a folder causes.
OF_THE_DISK = ("disk-full", "disk-error", "read-only", "cannot-open")


class Connection(sqlite3.Connection):
    in_wal = False
    #: For one that takes no locks, the state of the file that it reads.
    stamp: access.Stamp | None = None


Work = Callable[[Connection], T]


def error_number(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", None) or 0) & 0xFF


def lenient_text(data: bytes) -> str:
    return data.decode(errors="replace")


class Connections:
    """Each call borrows a connection, so no thread sees another's uncommitted rows."""

    def __init__(
        self,
        path: str,
        *,
        create: bool = False,
        readonly: bool = False,
        synchronous: str = "full",
        timeout: float = 30.0,
    ) -> None:
        self.location = quote(path, limit=300)
        self.file = None if path in (MEMORY, PRIVATE) else Path(os.path.realpath(path))
        self.timeout = timeout
        self.closed = False
        self.identity: access.Identity | None = None
        self.connected: WeakSet[Connection] = WeakSet()
        #: What is wrong with the file as a whole. It is then read as far as can be, never written.
        self.damage: str | None = None
        self._path = path
        self._wal = self.file and access.beside(self.file, "-wal")
        self._writes = 0
        self._readonly = readonly
        self._synchronous = synchronous
        self._born = forks.count
        self._turn = threading.RLock()
        self._idle: list[Connection] = []
        if self.file is not None:
            self._check_file(self.file, create)
            with forks.gate:
                forks.pools.add(self)
        try:
            self._idle.append(self._connect(create=create))
        except BaseException:
            self.closed = True  # else `is_open_here` holds for as long as the traceback is kept
            raise

    # Connecting

    def _check_file(self, file: Path, create: bool) -> None:
        try:
            if file.exists():
                # SQLite would take a very short file for an empty database, and overwrite it.
                if not file.is_file() or 0 < file.stat().st_size < SMALLEST_PAGE:
                    raise self.failure(sqlite3.SQLITE_NOTADB)
            elif not create:
                raise NotFound(f"There is no database at {self.location}.", code="no-such-file")
        except OSError as error:
            raise self.failure(sqlite3.SQLITE_CANTOPEN) from error
        self.identity = access.identity(file)
        if self.identity in forks.inherited:
            raise StorageError(
                f"{self.location} was in use when this process was forked, so it cannot be opened "
                "here. Fork while no thread uses it, or start processes with 'spawn'.",
                code="forked",
            )

    def _connect(self, *, create: bool = False, writing: bool = False) -> Connection:
        """A connection that takes locks or, where that cannot be done, one that only reads."""
        file = self.file
        if file is None:
            return self._open(self._path)
        try:
            if not access.is_guest(file, self._readonly):
                access.free_leftovers(file)
                return self._open(f"{access.uri(file)}?mode={'rwc' if create else 'rw'}")
            if writing:
                raise self.failure(sqlite3.SQLITE_READONLY)
            if access.has_commits_beside(file):
                try:
                    return self._open(f"{access.uri(file)}?mode=ro&readonly_shm=1")
                finally:
                    access.remove_own_leftover(file)
        except StorageError as error:
            is_torn = access.size(access.beside(file, "-journal")) > 0
            if writing or is_torn or error.code not in OF_THE_DISK or not access.size(file):
                raise
        stamp = access.settled_stamp(file)
        try:
            return self._open(f"{access.uri(file)}?{access.without_locks(file)}", stamp)
        except LudologError:
            if access.stamp(file) == stamp:
                raise
        return self._connect()

    def _open(self, uri: str, stamp: access.Stamp | None = None) -> Connection:
        try:
            with forks.gate:
                db = sqlite3.connect(
                    uri,
                    timeout=min(self.timeout, _LONGEST_WAIT),
                    isolation_level=None,
                    check_same_thread=False,
                    factory=Connection,
                    uri=True,
                )
                self.connected.add(db)
        except (OSError, ValueError, sqlite3.Error) as error:
            raise self.failure(sqlite3.SQLITE_CANTOPEN) from error
        try:
            db.stamp = stamp
            self._check_identity()
            self._patiently(self._configure, db)
            self._check_identity()  # a restore may have finished while we waited for its lock
        except BaseException:
            self._disconnect(db)
            raise
        return db

    def _configure(self, db: Connection) -> None:
        if db.stamp is not None:  # SQLite then indexes the `-wal` in memory
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
        db.execute(f"PRAGMA page_size = {PAGE_SIZE}")  # only a new file heeds it
        for setting in ("secure_delete", "cell_size_check", "fullfsync"):
            db.execute(f"PRAGMA {setting} = ON")
        db.execute("PRAGMA wal_autocheckpoint = 0")  # see `_checkpoint`
        db.execute(f"PRAGMA journal_size_limit = {WAL_LIMIT}")
        first_read = f"PRAGMA synchronous = {self._synchronous}"
        try:
            db.execute(first_read)
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if error_number(error) not in (0, sqlite3.SQLITE_CORRUPT):
                raise
            # With this, SQLite reads what it can of a file that is cut short or has a bad schema.
            # Apple's ignores it. The next read then fails too, and its error points to `salvage`.
            db.execute("PRAGMA writable_schema = ON")
            db.execute(first_read)
            if db.stamp is None or (self.file and db.stamp == access.stamp(self.file)):
                self.damage = "its end is missing, or its schema cannot be read"
        db.in_wal = self.file is None or db.execute("PRAGMA journal_mode").fetchall() == [("wal",)]

    def _check_identity(self) -> None:
        if self.file is not None:
            now = access.identity(self.file)
            if self.identity not in (None, now):
                message = f"{self.location} has been replaced by another file. Open it again."
                raise StorageError(message, code="replaced")
            self.identity = now

    # Using

    def use(self, work: Work[T], *, writing: bool = False, since: float | None = None) -> T:
        """Do something with a connection, outside any transaction. It may be done again."""
        self.check_usable()
        if self.file is not None:
            return self._lend(work, writing, since)
        with self._turn:  # a database with no file has only the one connection
            return self._lend(work, writing, since)

    def _lend(self, work: Work[T], writing: bool, since: float | None) -> T:
        while True:
            try:
                db = self._idle.pop()
            except IndexError:
                self.check_usable()
                db = self._connect(writing=writing)
            is_current = True
            try:
                if db.stamp is None:
                    if not db.in_wal:  # it holds no lock between calls, so a restore cannot see it
                        self._check_identity()
                    return self._patiently(work, db, since)
                assert self.file is not None
                if is_current := not writing and db.stamp == access.stamp(self.file):
                    try:
                        result = self._patiently(work, db, since)
                    except LudologError:
                        if is_current := db.stamp == access.stamp(self.file):
                            raise
                    else:
                        if is_current := db.stamp == access.stamp(self.file):
                            return result
            finally:
                if is_current:
                    self._idle.append(db)
                else:
                    self._disconnect(db)
                if self.closed or (forks.is_forking and self.file is not None):
                    self.close_idle()
                elif len(self._idle) > _MOST_IDLE:
                    self.close_idle(_MOST_IDLE)

    def read(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Run one statement and return all its rows."""
        return self.use(lambda db: db.execute(sql, parameters).fetchall())

    def write(self, work: Work[T]) -> T:
        """Do something in one transaction, which takes the file's write lock first."""

        def transaction(db: Connection) -> T:
            if self.damage:
                raise self.damaged(self.damage)
            enter_wal(db)
            if self._is_checkpoint_due():
                self._checkpoint(db)
            # This `with` rolls back in C, where no KeyboardInterrupt can land.
            with db:
                db.execute("BEGIN IMMEDIATE")
                result = work(db)
                db.execute("COMMIT")  # unlike that of the `with`, it is compiled only once
            return result

        self.check_usable()
        since = time.monotonic()  # waiting for this process's other threads counts too
        with self._turn:
            return self.use(transaction, writing=True, since=since)

    def _is_checkpoint_due(self) -> bool:
        """The first write looks too, since a command makes no other."""
        done, self._writes = self._writes, self._writes + 1
        if self._wal is None or done % _WRITES_A_LOOK:
            return False
        return (done > 0 and done % _WRITES_A_CHECKPOINT == 0) or access.size(self._wal) > WAL_LIMIT

    def _checkpoint(self, db: Connection) -> None:
        """Before SQLite 3.51.3, a checkpoint that overlaps a commit can lose later commits.

        So `db` holds the write lock while another connection does it. The mode FULL would not do:
        it goes on without that lock if it cannot get it. On closing, SQLite checkpoints only if
        no other connection is open.
        """

        def checkpoint(other: Connection) -> None:
            other.execute("PRAGMA schema_version").fetchall()  # it may not have seen the `-wal` yet
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

        with db:
            db.execute("BEGIN IMMEDIATE")
            with suppress(LudologError):  # the write itself may still succeed
                if not forks.is_forking:  # a fork waits for `db`, and a new connection for the fork
                    self.use(checkpoint, writing=True)

    def _patiently(self, work: Work[T], db: Connection, since: float | None = None) -> T:
        while True:
            try:
                return work(db)
            except sqlite3.Error as error:
                if str(error).startswith("Could not decode") and db.text_factory is str:
                    return self._on_damaged_text(work, db)
                failure = self.translate(error)
                since = since or time.monotonic() - _LONGEST_WAIT
                if failure.code != "busy" or time.monotonic() >= since + self.timeout:
                    raise failure from error
            except UnicodeDecodeError as error:  # SQLite's own message quotes a damaged schema
                raise self.damaged("its schema cannot be read") from error
            except (OverflowError, MemoryError) as error:
                raise self.damaged("it holds a value that is too large") from error
            time.sleep(0.002)

    def _on_damaged_text(self, work: Work[T], db: Connection) -> T:
        """Read bad text as well as can be. The checksums will then say which row has it."""
        try:
            db.text_factory = lenient_text
            return self._patiently(work, db)
        finally:
            db.text_factory = str

    def check_usable(self) -> None:
        if self._born != forks.count:
            raise used_after_fork()
        if self.closed:
            raise StorageError(f"{self.location} has been closed.", code="closed")

    # Closing

    def close(self) -> None:
        if self._born == forks.count:
            with self._turn:
                self.closed = True
                self.close_idle()

    def close_idle(self, keep: int = 0) -> None:
        with suppress(IndexError):
            while len(self._idle) > keep:
                self._disconnect(self._idle.pop(0))

    def _disconnect(self, db: Connection) -> None:
        db.close()
        self.connected.discard(db)

    def reconnect(self) -> None:
        with suppress(LudologError):
            if not self.closed and self.identity is not None:
                self.use(lambda db: None)

    def if_alone(self, work: Work[object]) -> None:
        """After `close`, do something with the file, unless any other program has it open."""
        for attempt in range(3):  # a rival that is closing may be making the same try
            time.sleep(attempt * os.urandom(1)[0] / 20_000)
            with suppress(sqlite3.Error, LudologError), closing(self._connect(writing=True)) as db:
                lock_out_others(db)
                work(db)
                return

    # Errors

    def failure(self, number: int) -> StorageError:
        code, what = _FAILURES[number]
        if number == sqlite3.SQLITE_READONLY and self.file is not None:
            what = access.why_read_only(self.file) or f"{what}, or damaged. If so: {WAYS_BACK}"
        return StorageError(f"{self.location} {what}.", code=code)

    def damaged(self, how: str) -> CorruptLog:
        return CorruptLog(
            f"{self.location} is damaged: {how}. Try 'ludolog verify --rebuild'. "
            f"If that fails: {WAYS_BACK}."
        )

    def translate(self, error: sqlite3.Error) -> LudologError:
        if self.closed:
            return StorageError(f"{self.location} has been closed.", code="closed")
        number, said = error_number(error), quote(str(error), limit=200)
        if number in _FAILURES:
            return self.failure(number)
        if number == sqlite3.SQLITE_CORRUPT or self.damage or "file format" in said:
            return self.damaged(self.damage or said)
        return StorageError(f"{self.location} cannot be used: {said}. Run 'ludolog verify'.")


def enter_wal(db: Connection) -> None:
    """Left until the first write, so that reading a backup leaves it as it is."""
    if not db.in_wal:
        db.execute("PRAGMA journal_mode = WAL").fetchall()
        db.in_wal = True


def lock_out_others(db: sqlite3.Connection) -> None:
    """Until this connection is closed. SQLite says "busy" if another has the file open."""
    db.execute("PRAGMA busy_timeout = 0")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    db.execute("BEGIN EXCLUSIVE")
    db.execute("ROLLBACK")
