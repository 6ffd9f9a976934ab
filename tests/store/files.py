"""Opening a store of toy games, and getting at its file behind its back."""

import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

import ludolog
from ludolog.store.store import catalogue_of
from tests.toys import Counting, Sealed, Secrets

needs_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")


def open_store(path, **settings):
    settings.setdefault("synchronous", "normal")
    return ludolog.open(path, rules=[Counting(), Sealed(), Secrets()], **settings)


class FakeTime:
    """For `now=`. Tests set `seconds`."""

    START = datetime(2030, 1, 1, tzinfo=UTC)
    seconds = 0

    def __call__(self):
        return self.at(self.seconds)

    def at(self, seconds):
        return self.START + timedelta(seconds=seconds)


def connections(store):
    return catalogue_of(store).backend.connections


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def tamper(path, statement, *values):
    """Change the log as a failing disk might: past the triggers, which stay in place."""
    triggers = sql(path, "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
    for name, _ in triggers:
        sql(path, f"DROP TRIGGER {name}")
    sql(path, statement, *values)
    for _, definition in triggers:
        sql(path, definition)
