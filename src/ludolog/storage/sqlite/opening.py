"""Making a file ready for use. An older one is migrated or, if it is only read, a copy is."""

import sqlite3
from contextlib import suppress
from typing import TypeVar

from ludolog.errors import CorruptLog, NotFound, StorageError
from ludolog.storage.backend import FORMAT, check_format
from ludolog.storage.sqlite import checking, migration, schema
from ludolog.storage.sqlite.connections import OF_THE_DISK, PRIVATE, Connection, Connections, Work

T = TypeVar("T")


def prepare(file: Connections, *, create: bool, readonly: bool) -> Connections:
    """Gives what is to be read: the file, or a migrated copy if it cannot be made current."""
    version, is_ready = file.use(lambda db: _inspect(file, db, create))
    if is_ready:
        return file
    try:
        if not readonly:
            if 0 < version < FORMAT and checking.structure_faults(file):
                _migrate_damaged(file)
            # The format is read again, since another process may have come first.
            file.write(lambda db: migration.migrate(db, _format(file, db, create)))
            if version == 1:
                with suppress(StorageError):  # then it is left for the last program to close
                    file.use(scrub, writing=True)
            return file
    except (CorruptLog, StorageError) as error:
        if not version or error.code not in (*OF_THE_DISK, "corrupt-log"):
            raise
    return MigratedCopy(file)


def _inspect(file: Connections, db: Connection, create: bool) -> tuple[int, bool]:
    """The file's format, and whether it can be read as it is."""
    with db:
        db.execute("BEGIN")
        version = _format(file, db, create)
        if version and not file.damage:
            file.damage = checking.schema_fault(db, version)
        is_whole = file.damage or schema.names(db) >= {*schema.CACHES, *schema.INDEXES}
        return version, version == FORMAT and bool(is_whole)


def _format(file: Connections, db: sqlite3.Connection, create: bool) -> int:
    ((application,),) = db.execute("PRAGMA application_id")
    ((version,),) = db.execute("PRAGMA user_version")
    if (application, version) == (0, 0) and not schema.names(db):
        if not create:
            raise NotFound(f"{file.location} holds no games.", code="no-such-file")
    elif application != schema.APPLICATION_ID or version < 1:
        raise file.failure(sqlite3.SQLITE_NOTADB)
    check_format(file.location, version)
    return int(version)


def _migrate_damaged(file: Connections) -> None:
    """SQLite could neither index nor drop a table with a damaged page."""
    import logging

    from ludolog.storage.sqlite import rewriting

    if kept := rewriting.rewrite(file, lambda _: file.read("PRAGMA user_version") != [(FORMAT,)]):
        message = "%s had damaged pages when it was upgraded. The old file is kept as %r."
        logging.getLogger("ludolog").warning(message, file.location, str(kept))
    file.damage = None


class MigratedCopy(Connections):
    """A private copy of a file in the current format. It is made again when the file changes."""

    def __init__(self, source: Connections) -> None:
        super().__init__(PRIVATE, synchronous="off", timeout=source.timeout)
        self.source, self.location = source, source.location
        self._copied: object = None
        self._is_needed = True

    def use(self, work: Work[T], *, writing: bool = False, since: float | None = None) -> T:
        self.check_usable()
        if self._is_needed:
            with self._turn:
                # Each connection has its own count of the commits that it has seen.
                now = self.source.use(lambda db: (db, db.execute("PRAGMA data_version").fetchall()))
                if now != self._copied:
                    self._copy()
                    self._copied = now
                if self._is_needed:
                    return super().use(work, writing=writing, since=since)
        if writing:
            raise self.failure(sqlite3.SQLITE_READONLY)
        return self.source.use(work)

    def _copy(self) -> None:
        source = self.source

        def migrated(db: Connection) -> None:
            source.use(lambda file: file.backup(db))
            with db:
                db.execute("BEGIN")
                migration.migrate(db, _format(source, db, create=False))

        def from_pages(db: Connection) -> None:
            from ludolog.storage.sqlite import copying, rewriting

            assert source.file is not None
            with copying.scratch_folder() as folder:
                copying.copy_pages(source.file, folder / "old.db")
                rewriting.read_into(folder / "old.db", db)

        self.close_idle()  # which throws the last copy away
        if source.use(lambda db: _inspect(source, db, create=False))[1]:
            self._is_needed = False  # another program has migrated the file
        else:
            super().use(from_pages if checking.structure_faults(source) else migrated)


def scrub(db: sqlite3.Connection) -> None:
    """Write pages anew if erased text may linger in them.

    SQLite zeroes what it deletes, but not the old copies that it leaves when it splits a page.
    """
    tasks = {task for (task,) in db.execute("SELECT task FROM pending").fetchall()}
    version = db.execute("PRAGMA data_version").fetchall()
    if schema.SCRUB in tasks:
        db.execute("VACUUM")
    elif schema.SCRUB_TEXTS not in tasks:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        if schema.SCRUB not in tasks:  # these tables are a small part of the file
            for table in schema.TEXTS:
                db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
                db.execute(f"DELETE FROM {table}")
                db.execute(f"INSERT INTO {table} SELECT * FROM kept")
                db.execute("DROP TABLE kept")
        if db.execute("PRAGMA data_version").fetchall() == version:  # nobody erased since
            db.execute(
                "DELETE FROM pending WHERE task IN (?, ?)", (schema.SCRUB, schema.SCRUB_TEXTS)
            )


def tidy(db: sqlite3.Connection) -> None:
    """Do what was left for a time when no other program has the file open."""
    migration.forget_old(db)
    scrub(db)
