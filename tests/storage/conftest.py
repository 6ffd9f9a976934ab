from contextlib import ExitStack, closing

import pytest

from ludolog.storage import open_backend


@pytest.fixture(params=["file", "memory", "postgres"])
def place(request, tmp_path):
    """Where a backend is to be, with nothing there yet."""
    if request.param == "postgres":
        return request.getfixturevalue("cluster").url()
    return ":memory:" if request.param == "memory" else str(tmp_path / "games.db")


@pytest.fixture
def connect(place):
    """Opens the place, as another process would."""
    with ExitStack() as opened:

        def connect(where=place, *, create=True, readonly=False, timeout=10):
            options = {"create": create, "readonly": readonly, "timeout": timeout}
            backend = open_backend(str(where), synchronous="normal", **options)
            return opened.enter_context(closing(backend))

        yield connect


@pytest.fixture
def backend(connect):
    return connect()


@pytest.fixture
def rival(backend, connect, place):
    """A second backend on the same store. Memory has only the one."""
    return backend if place == ":memory:" else connect()
