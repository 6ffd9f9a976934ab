from contextlib import ExitStack

import pytest

from tests.server.sites import running_site


@pytest.fixture(scope="module")
def site():
    with running_site() as site:
        yield site


@pytest.fixture
def start():
    """Starts a site of the test's own."""
    with ExitStack() as stack:
        yield lambda *path, **settings: stack.enter_context(running_site(*path, **settings))


@pytest.fixture
def db(tmp_path):
    """A store that several servers can open."""
    return tmp_path / "club.db"
