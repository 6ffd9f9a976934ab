import pytest

import ludolog
from tests.bots.puzzles import Haggle, Noughts
from tests.cli.conftest import folder  # noqa: F401
from tests.toys import Counting, Secrets


@pytest.fixture(autouse=True)
def _in_an_empty_folder(folder):  # noqa: F811
    return folder


@pytest.fixture
def store():
    """The database that commands use by default."""
    with ludolog.open("ludolog.db", rules=[Counting, Secrets, Haggle, Noughts]) as store:
        yield store
