"""Where rows are kept. All SQL is in this package, behind the `Backend` protocol."""

import os
import re
from typing import cast

from ludolog.errors import BadOptions, LudologError, quote
from ludolog.storage.backend import Backend
from ludolog.storage.migrated_copy import MigratedCopy

FilePath = str | os.PathLike[str]

# It matches mistyped URLs too. Taken for a file's name, they would be shown with their passwords.
_URL = re.compile(r"\s*(\w[\w+.:-]+://|postgres[\w+]*:/|(\w+=\S*\s+)*password=)", re.IGNORECASE)


def is_url(location: str) -> bool:
    """Is this meant for a database server? Then no message may quote it."""
    return _URL.match(location) is not None


def file_name(path: object) -> str:
    """A path or a URL that a user gave, as a string."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fsdecode(path):
        raise BadOptions(f"A file's path is needed, not {quote(path)}.", code="bad-path")
    return os.fsdecode(path)


def only_a_file(path: object) -> str:
    if is_url(name := file_name(path)) or name == ":memory:":
        raise BadOptions("A file's path is needed here, not a URL or memory.", code="bad-path")
    return name


def open_backend(
    location: str,
    *,
    create: bool = False,
    readonly: bool = False,
    synchronous: str = "full",
    timeout: float = 30.0,
) -> Backend:
    from ludolog.storage.sqlite.backend import SQLiteBackend

    create = create and not readonly
    if is_url(location):
        backend = _open_postgres(location, create=create, readonly=readonly, timeout=timeout)
    else:
        backend = SQLiteBackend(
            location, create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
        )
    return backend if backend.is_current else cast(Backend, MigratedCopy(backend))


def _open_postgres(url: str, *, create: bool, readonly: bool, timeout: float) -> Backend:
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in ("postgresql", "postgres"):
        message = "A store is a file's path, or a URL in a string that begins with postgresql://."
        raise BadOptions(message, code="bad-url")
    try:
        from ludolog.storage.postgres.address import read_address
        from ludolog.storage.postgres.backend import PostgresBackend
    except ImportError as error:
        message = 'PostgreSQL needs the extra "postgres": pip install "ludolog[postgres]"'
        raise LudologError(message, code="missing-extra") from error
    address = read_address(rest, readonly=readonly)
    return PostgresBackend(address, create=create, readonly=readonly, timeout=timeout)
