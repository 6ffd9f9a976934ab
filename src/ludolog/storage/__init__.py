"""Where rows are kept. All SQL is in this package, behind the `Backend` protocol."""

import re

from ludolog.errors import BadOptions, LudologError
from ludolog.storage.backend import Backend

# Mistaken forms too: taken for a file's name, they would be quoted with their passwords.
_URL = re.compile(r"\s*(\w[\w+.:-]+://|postgres[\w+]*:/|(\w+=\S*\s+)*password=)", re.IGNORECASE)


def is_url(location: str) -> bool:
    """Is this meant for a database server? Then no message may quote it."""
    return _URL.match(location) is not None


def open_backend(
    location: str, *, create: bool, readonly: bool, synchronous: str, timeout: float
) -> Backend:
    if is_url(location):
        return _open_postgres(location, create=create, readonly=readonly, timeout=timeout)

    from ludolog.storage.sqlite.backend import SQLiteBackend

    return SQLiteBackend(
        location, create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
    )


def _open_postgres(url: str, *, create: bool, readonly: bool, timeout: float) -> Backend:
    scheme, _, rest = url.partition("://")
    if scheme.lower() not in ("postgresql", "postgres"):
        message = "A store is a file's path, or a URL in a string that begins with postgresql://."
        raise BadOptions(message, code="bad-url")
    try:
        from ludolog.storage.postgres.address import read_address
        from ludolog.storage.postgres.backend import PostgresBackend
    except ImportError as error:
        message = "PostgreSQL needs the extra 'postgres': pip install 'ludolog[postgres]'"
        raise LudologError(message, code="missing-extra") from error
    return PostgresBackend(read_address(rest), create=create, readonly=readonly, timeout=timeout)
