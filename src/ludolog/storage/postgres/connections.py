"""A store's PostgreSQL connections: pooled, replaced when lost, with errors in our terms.

Our errors are raised outside `except`, since psycopg's keep a copy of the password.
"""

import os
import re
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property, lru_cache, partial
from itertools import count, islice
from typing import Any, TypeVar
from zlib import crc32

import psycopg
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool, PoolClosed, PoolTimeout

from ludolog.errors import CorruptLog, LudologError, StorageError, quote, used_after_fork
from ludolog.storage.postgres.address import Address
from ludolog.storage.rows import COLUMNS


class Connection(psycopg.Connection[Any]):
    #: Whether a statement that commits by itself has the isolation that our writes need.
    is_read_committed = False

    @cached_property
    def appender(self) -> psycopg.Cursor[Any]:
        """A cursor that runs one statement again and again keeps its adapters."""
        return self.cursor()


T = TypeVar("T")
Pool = ConnectionPool[Connection]
Work = Callable[[Connection], T]

#: Advisory locks. The other half of each one's key is `Connections.lock`.
IN_USE, SETTING_UP = 1, 2

#: How much of a text an index holds. A whole title would not fit in one.
INDEXED = 200

_TABLE = re.compile(rf"\b(FROM|JOIN|INTO) (?=({'|'.join(COLUMNS)}|playing)\b)")
_MOST_CONNECTIONS = 8
_BATCH = 2000
# A wait for the pool is kept short and repeated, to notice that the server has gone.
_LONGEST_WAIT = 0.05
# Seconds to wait for a connection, or for another program's set-up, whatever the timeout.
_LEAST_PATIENCE = 5

_BUSY = ("busy", "is locked by another program. Try again")
_UNAVAILABLE = ("unavailable", "cannot be reached. Nothing was written. Try again")
_UNKNOWN = (
    "commit-unknown",
    "was cut off during a write, which may or may not have been stored. "
    "Repeat it with the same key, and it takes effect once",
)
# libpq gives no SQLSTATE when it cannot connect. The last is PgBouncer's wording.
_NO_ROOM = re.compile("too many (clients|connections)|connection slots|no more connections")
#: By SQLSTATE.
_FAILURES = {
    "55P03": _BUSY,
    "40001": _BUSY,
    "40P01": _BUSY,
    "57014": (
        "busy",
        "cancelled a statement, at its statement_timeout or on request. Nothing was written. "
        "Try again, or raise that setting",
    ),
    "53100": ("disk-full", "cannot grow: the disk is full. Nothing was written"),
    "58030": ("disk-error", "cannot be read or written: the disk is failing"),
    "25006": ("read-only", "is read-only"),
}


class Connections:
    """Each call borrows a connection, on which every statement commits by itself."""

    def __init__(self, address: Address, timeout: float) -> None:
        self.location = address.location
        #: From then on an error may reach a player, so it names no host, user or database.
        self.is_open = False
        self.schema = address.schema
        self.lock = crc32(f"ludolog {address.schema}".encode()) >> 1
        self._timeout = timeout
        #: How long a write waits for a lock, as PostgreSQL spells it.
        self.patience = _milliseconds(timeout)
        # A pooler in transaction mode would lose what is prepared.
        self._arguments: dict[str, Any] = {
            **address.parameters,
            "autocommit": True,
            "prepare_threshold": None,
            "cursor_factory": psycopg.RawCursor,
        }
        self._process = os.getpid()
        self._closed = False
        self._changing = threading.RLock()
        self._pool: Pool | None = None
        self._close_pool: Callable[[], object] = lambda: None

    def own(self, sql: str) -> str:
        """A statement for this store's schema. Ours name the schema `ludolog`, or none."""
        return _in_schema(self.schema, sql)

    def read(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        """Run one statement that is safe to repeat, and return all its rows."""
        sql = _in_schema(self.schema, _with_numbered_values(sql))
        return self.use(lambda db: db.execute(sql, values, binary=True).fetchall())

    def use(self, work: Work[T], *, repeatable: bool = True) -> T:
        """Do something with a connection. If that is lost, `repeatable` work gets another."""
        for last_try in (False, True):
            try:
                pool, db = self._borrow()
                try:
                    return self.run(db, work, repeatable=repeatable)
                except StorageError as error:
                    if error.code == "read-only":  # another server may be the primary by now
                        self.drop_pool()
                    if last_try or error.code not in ("unavailable", "read-only"):
                        raise
                finally:
                    if db.pgconn.transaction_status != TransactionStatus.IDLE:
                        db.close()
                    pool.putconn(db)
            except KeyboardInterrupt:
                self.drop_pool()  # it may have been left short of a connection
                raise
        raise AssertionError("the last try returns or raises")

    @contextmanager
    def transaction(self, db: Connection, *, patient: bool = False) -> Iterator[None]:
        """It has its own settings, since through a pooler a session's are not ours."""
        with db.transaction():
            db.execute(self._settings("READ COMMITTED", patient))
            yield

    def _settings(self, mode: str, patient: bool) -> str:
        patience = _milliseconds(max(self._timeout, _LEAST_PATIENCE * patient))
        return f"SET TRANSACTION ISOLATION LEVEL {mode}; SET LOCAL lock_timeout = {patience}"

    def write(self, work: Work[T]) -> T:
        """Do something that is safe to repeat, in one transaction."""

        def in_transaction(db: Connection) -> T:
            with self.transaction(db):
                return work(db)

        return self.use(in_transaction)

    def alone(self) -> closing[Connection]:
        """A connection for `run`, from outside the pool. It does not mark the store as in use."""
        return closing(self._connect())

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """As `alone`, in a transaction that sees one commit."""
        begin = f"BEGIN; {self._settings('REPEATABLE READ READ ONLY', True)}"
        with self.alone() as db:
            self.run(db, lambda db: db.execute(begin))
            yield db
            self.run(db, Connection.commit)  # else a pooler would close its own connection

    def scan(self, db: Connection, query: str) -> Iterator[Any]:
        """The rows of a query that may be too long for memory. The caller holds a transaction."""

        def execute(sql: str) -> psycopg.Cursor[Any]:
            return self.run(db, lambda db: db.execute(sql))

        def fetch() -> Iterator[Any]:
            while rows := execute(f"FETCH {_BATCH} FROM scan").fetchall():
                yield from rows
            execute("CLOSE scan")

        execute(self.own(f"DECLARE scan NO SCROLL CURSOR FOR {query}"))
        return fetch()

    def insert(self, db: Connection, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Add rows that have the columns of a dump. They may come from a `scan`."""
        sql = self.own(f"COPY ludolog.{table} ({', '.join(COLUMNS[table])}) FROM STDIN")
        for batch in in_batches(rows):
            with db.cursor().copy(sql) as copy:
                for row in batch:
                    copy.write_row(row)

    def run(self, db: Connection, work: Work[T], *, repeatable: bool = True) -> T:
        try:
            return work(db)
        except psycopg.Error as error:
            lost = _UNAVAILABLE if repeatable else _UNKNOWN
            failure = self._failure(*lost) if db.closed else self._translate(error)
        raise failure

    def _connect(self) -> Connection:
        self._check_usable()
        try:
            return Connection.connect(**self._arguments)
        except (psycopg.Error, UnicodeError) as error:
            reason = " ".join(str(error).partition("\n")[0].split())
            is_full = _NO_ROOM.search(str(error))
        if is_full:
            raise self._failure("busy", "has reached its limit of connections. Try again")
        if self.is_open:
            raise self._failure(*_UNAVAILABLE)
        raise self._failure("cannot-open", f"cannot be opened: {quote(reason, limit=400)}")

    def _borrow(self) -> tuple[Pool, Connection]:
        deadline = time.monotonic() + max(self._timeout, _LEAST_PATIENCE)
        while time.monotonic() < deadline:
            self._check_usable()
            pool = self._pool or self._new_pool()
            if not pool.get_stats()["pool_size"]:
                # The pool has lost the server. Asking it would only be a wait, and a line of log.
                self._connect().close()
            try:
                db = pool.getconn(_LONGEST_WAIT)
            except (PoolTimeout, PoolClosed):
                continue
            if _is_alive(db):
                return pool, db
            pool.putconn(db)
        raise self._failure("busy", "has no connection free. Try again")

    def _new_pool(self) -> Pool:
        with self._changing:
            self._check_usable()
            if self._pool is None:
                pool = ConnectionPool(
                    connection_class=Connection,
                    name="ludolog",
                    kwargs=self._arguments,
                    configure=partial(_configure, self.lock, self.patience),
                    min_size=1,
                    max_size=_MOST_CONNECTIONS,
                    num_workers=1,
                    reconnect_timeout=0,  # the next call tries again, however long it has been
                    open=True,
                )
                self._close_pool = weakref.finalize(self, _close, pool, self._process)
                self._pool = pool
            return self._pool

    def drop_pool(self) -> None:
        """Close the connections, each once it is idle. The next call makes new ones."""
        with self._changing:
            self._pool = None
            self._close_pool()

    def close(self) -> None:
        if self._process == os.getpid():
            self._closed = True
            self.drop_pool()

    def _check_usable(self) -> None:
        if self._process != os.getpid():
            raise used_after_fork()
        if self._closed:
            raise self._failure("closed", "has been closed")

    def _failure(self, code: str, what: str) -> StorageError:
        return StorageError(f"{'The store' if self.is_open else self.location} {what}.", code=code)

    def _translate(self, error: psycopg.Error) -> LudologError:
        state = error.sqlstate or ""
        reason = quote(error.diag.message_primary or str(error), limit=200)
        if state in _FAILURES:
            return self._failure(*_FAILURES[state])
        if state == "42501":
            return self._failure("read-only", f"refuses this user: {reason}")
        if state in ("XX001", "XX002"):
            return CorruptLog(
                f"The store is damaged: {reason}. Restore a backup with 'ludolog restore'."
            )
        return self._failure("storage", f"cannot be used: {reason}")


@lru_cache(maxsize=256)
def _in_schema(schema: str, sql: str) -> str:
    return _TABLE.sub(r"\1 ludolog.", sql).replace("ludolog.", f'"{schema}".')


@lru_cache(maxsize=256)
def _with_numbered_values(sql: str) -> str:
    """It also makes each comparison of `lookup` use the index, which has only a text's start."""
    numbers = count(1)
    sql = re.sub(r"\?(?!')", lambda _: f"${next(numbers)}", sql)
    # For a short text the planner drops the second test, which would spoil its estimate of rows.
    size = INDEXED
    indexed = rf"left(lookup, {size}) = left(\1, {size}) AND (length(\1) < {size} OR \g<0>)"
    return re.sub(r"lookup = (\$\d+)", indexed, sql)


def in_batches(rows: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(rows)
    return iter(lambda: list(islice(rest, _BATCH)), [])


def _milliseconds(seconds: float) -> str:
    return str(min(max(1, round(seconds * 1000)), 2**31 - 1))


def _configure(lock: int, patience: str, db: Connection) -> None:
    """A pooler lends its sessions to others, so we leave nothing on them. It has its own pids."""
    ((pid, isolation),) = db.execute(
        "SELECT pg_backend_pid(), current_setting('transaction_isolation')"
    )
    if is_direct := pid == db.info.backend_pid:
        db.execute(
            f"SELECT pg_advisory_lock_shared({lock}, {IN_USE}); SET lock_timeout = {patience}; "
            "SET default_transaction_isolation = 'read committed'"
        )
        db.prepare_threshold = 2**62  # only on request
    db.is_read_committed = is_direct or isolation == "read committed"


def _is_alive(db: Connection) -> bool:
    """With no round trip. A write sent on a dead connection would have an unknown outcome."""
    try:
        for _ in ("the server's last message", "the end of the stream"):
            db.pgconn.consume_input()
    except psycopg.Error:
        db.close()
    return not db.closed


def _close(pool: Pool, process: int) -> None:
    if process == os.getpid():  # after a fork, the connections are still the parent's
        pool.close()
