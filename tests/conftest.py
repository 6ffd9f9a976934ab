import signal

import pytest

from tests import cluster as clusters
from tests.programs import require
from tests.store.files import open_store

# A shell starts background jobs with SIGINT ignored, which the programs under test would inherit.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def cluster():
    """This process's PostgreSQL. A test that stops a cluster takes `own_cluster`."""
    require(clusters.what_is_missing())
    with clusters.Cluster() as cluster:
        yield cluster


@pytest.fixture
def own_cluster():
    require(clusters.what_is_missing())
    with clusters.Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def new_location(request, tmp_path_factory):
    """Each call gives a place for `ludolog.open` with no store in it yet, on each backend."""
    if request.param == "postgres":
        return request.getfixturevalue("cluster").url
    return lambda: str(tmp_path_factory.mktemp("store") / "games.db")


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "club.db"


@pytest.fixture
def store(path):
    with open_store(path) as store:
        yield store


@pytest.fixture
def game(store):
    return store.create("secrets", name="friday", seed=7)


@pytest.fixture
def counting(store):
    return store.create("counting", name="count")
