"""A test that takes `site` or `start` runs once on each backend."""

from contextlib import ExitStack

import pytest

from tests.server.sites import running_site


@pytest.fixture(scope="module")
def site(new_location):
    with running_site(new_location()) as site:
        yield site


@pytest.fixture
def start_at():
    """Starts a site of the test's own, on the store that it names."""
    with ExitStack() as stack:
        yield lambda location, **settings: stack.enter_context(running_site(location, **settings))


@pytest.fixture
def start(start_at, new_location):
    """Starts a site of the test's own, on a new store."""
    return lambda **settings: start_at(new_location(), **settings)
