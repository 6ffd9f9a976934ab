import sys

import pytest

import ludolog
from tests.bots.puzzles import Haggle, Noughts
from tests.cli.terminal import SETTINGS, TOYS, stored
from tests.toys import Counting, Secrets


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder, and none of the user's settings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def store(folder):
    """The database that commands use by default."""
    with ludolog.open("ludolog.db", rules=[Counting, Secrets, Haggle, Noughts]) as store:
        yield store


@pytest.fixture
def toys(folder, monkeypatch):
    """A store with two toy games.

    In `sums`, Ann and Bo have added 1, 2, 3 and 1, which are events 2 to 5.
    In `cards`, each has been dealt a card in secret.
    """
    monkeypatch.setenv("LUDOLOG_RULES", TOYS)
    with stored() as store:
        sums = store.create("counting", "sums", ["Ann", "Bo"], options={"goal": 6})
        for amount in 1, 2, 3, 1:
            sums.play(f"add {amount}")
        store.create("secrets", "cards", ["Ann", "Bo"], seed=987654321)
        yield store
