"""Long reads take a few round trips, and give what SQLite gives."""

from itertools import count

import pytest

import ludolog
from ludolog.storage.postgres.connections import Connections
from tests.store.files import connections, open_store


@pytest.fixture
def url(cluster, path):
    with open_store(path) as store:
        for number in range(30):
            game = store.create("counting", f"g{number}", tags={"n": str(number)}, clock="9d")
            game.play("add 1")
            last_commands = (game.undo, game.seat(0).resign, lambda g=game: g.set_note("a note"))
            last_commands[number % 3]()
            store.game("g0").branch(f"b{number}").play("add 2")
    ludolog.restore(path, url := cluster.url())
    return url


def lines(store):
    return store.game("g0").tree()


@pytest.mark.parametrize("read", [ludolog.Store.games, lines])
def test_thirty_games_or_branches_take_far_fewer_round_trips(path, url, monkeypatch, read):
    trips, use = count(), Connections.use
    monkeypatch.setattr(Connections, "use", lambda *a, **k: (next(trips), use(*a, **k))[1])
    with open_store(path) as file, open_store(url) as server:
        assert read(server) == read(file) and next(trips) < 25


@pytest.mark.parametrize("read", [ludolog.Store.games, lines])
def test_writes_between_any_two_reads_make_nothing_seem_damaged(url, monkeypatch, read):
    def read_and_write(self, sql, values=()):
        found = plain(self, sql, values)
        if "unnest" in sql and self is watched:
            rival.game("g0", "b3").play("add 1")
            rival.game("g3").play("add 1")
            rival.delete(f"g{next(doomed)}")
        return found

    plain, doomed = Connections.read, count(20)
    monkeypatch.setattr(Connections, "read", read_and_write)
    with open_store(url) as rival, open_store(url) as store:
        watched = connections(store)
        found = read(store)
    assert next(doomed) > 20 and len(found) >= 25
    assert not any(getattr(one, "damaged", False) for one in found)
