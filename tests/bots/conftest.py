import pytest

import ludolog
from tests.bots.puzzles import Haggle, Noughts
from tests.toys import Counting, Secrets


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "LUDOLOG_DB", "LUDOLOG_RULES", "FORCE_COLOR":
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def store():
    """The database that commands use by default."""
    with ludolog.open("ludolog.db", rules=[Counting, Secrets, Haggle, Noughts]) as store:
        yield store
