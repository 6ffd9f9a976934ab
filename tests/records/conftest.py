import pytest

from tests.store.files import open_store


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
