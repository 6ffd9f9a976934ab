"""Before SQLite 3.51.3, a checkpoint that overlaps another connection's commit can lose commits."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ludolog.storage.sqlite import access, connections
from tests.store.files import open_store

LIMIT = 50_000


@pytest.fixture(autouse=True)
def small_limit(monkeypatch):
    monkeypatch.setattr(connections, "WAL_LIMIT", LIMIT)


def wal_size(path):
    return access.size(access.beside(path, "-wal"))


def test_nobody_can_write_while_a_checkpoint_runs_and_none_is_automatic(path, monkeypatch):
    connect, could_write = sqlite3.connect, []

    def on_statement(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(path, timeout=0)) as rival:
                try:
                    could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def traced(*arguments, **options):
        opened.append(db := connect(*arguments, **options))
        db.set_trace_callback(on_statement)
        return db

    opened = []
    monkeypatch.setattr(sqlite3, "connect", traced)
    with open_store(path) as store:
        game = store.create("counting", options={"goal": 1000})
        for _ in range(100):
            game.play("add 1")
            assert wal_size(path) < 3 * LIMIT
        assert {db.execute("PRAGMA wal_autocheckpoint").fetchone() for db in opened} == {(0,)}
    assert len(could_write) >= 3 and not any(could_write)


def test_programs_that_each_write_once_keep_the_wal_small_beside_an_idle_one(path):
    with open_store(path) as idle:
        game = idle.create("counting", "g", options={"goal": 1000})
        for _ in range(40):
            with open_store(path) as store:
                store.game("g").play("add 1")
        assert wal_size(path) < 2 * LIMIT and game.position.ply == 40


def test_the_wal_shrinks_again_once_a_long_reader_has_gone(path):
    with open_store(path) as store, closing(sqlite3.connect(path)) as reader:
        game = store.create("counting", options={"goal": 1000})
        reader.execute("BEGIN").execute("SELECT count(*) FROM events").fetchall()
        for _ in range(60):
            game.play("add 1")
        assert wal_size(path) > 3 * LIMIT
        reader.rollback()
        sizes = [game.play("add 1") and wal_size(path) for _ in range(16)]
        assert LIMIT in sizes


def test_rival_writers_lose_no_move_across_many_checkpoints(path):
    def play(_):
        with open_store(path) as store:
            game = store.create("counting", options={"goal": 1000})
            for _ in range(60):
                game.play("add 1")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(play, range(4)))
    with open_store(path) as store:
        assert [info.ply for info in store.games()] == [60] * 4 and store.verify().ok


def test_steady_play_writes_the_wal_over_long_before_its_limit(path, monkeypatch):
    monkeypatch.setattr(connections, "WAL_LIMIT", 2**30)
    with open_store(path) as store:
        game = store.create("counting", options={"goal": 1000})
        sizes = [game.play("add 1") and wal_size(path) for _ in range(700)]
    assert sizes[-1] < 1.3 * sizes[340]
