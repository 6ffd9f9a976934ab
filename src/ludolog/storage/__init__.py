"""Where rows are kept. All SQL is in this package, behind the `Backend` protocol."""

from ludolog.storage.backend import Backend


def open_backend(
    location: str, *, create: bool, readonly: bool, synchronous: str, timeout: float
) -> Backend:
    from ludolog.storage.sqlite.backend import SQLiteBackend

    return SQLiteBackend(
        location, create=create, readonly=readonly, synchronous=synchronous, timeout=timeout
    )
