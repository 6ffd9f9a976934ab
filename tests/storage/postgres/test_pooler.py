"""Through PgBouncer in transaction mode, which lends each of its sessions to any client."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

import ludolog
from ludolog import StorageError
from ludolog.store.seating import Seating
from tests.cluster import PASSWORD, PGBOUNCER
from tests.programs import require
from tests.store.files import open_store

LEFT_ON_THE_SESSION = """SELECT name FROM pg_settings
    WHERE source = 'session' AND name !~ '^(transaction_|application_name)'
    UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"""
_users = count()


@pytest.fixture(params=["read committed", "serializable"])
def urls(cluster, request):
    """A new store's URL through the pooler, and its direct one. The user has that isolation."""
    require(not PGBOUNCER and "PgBouncer is not installed")
    user, direct = f"pooled_{next(_users)}", cluster.url()
    cluster.sql(
        None,
        f"""CREATE USER {user} SUPERUSER PASSWORD '{PASSWORD}';
        ALTER USER {user} SET default_transaction_isolation = '{request.param}'""",
    )
    with cluster.pooler(user) as host:
        yield direct.replace(cluster.host, host).replace("//club", f"//{user}"), direct


def test_rivals_play_and_follow_the_feed_and_leave_nothing_on_a_session(cluster, urls, tmp_path):
    pooled, _ = urls

    def play(_):
        with open_store(pooled) as store:
            game = store.create("counting", "g", players=1, key="made")
            Seating(store).claim(game.id, "server", 60)
            for _ in range(5):
                game.play("add 1")
                store.changes()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(play, range(4)))
    with open_store(pooled) as store:
        assert [change.ply for change in store.changes()] == list(range(21))
        store.backup(tmp_path / "backup.db")
        assert store.verify(rebuild=True).ok
        with cluster.connect(pooled, plain=True) as one, cluster.connect(pooled, plain=True) as two:
            for stranger in one, two:  # so that each holds one of the two sessions
                stranger.execute("BEGIN")
                assert stranger.execute(LEFT_ON_THE_SESSION).fetchall() == []
    assert ludolog.restore(tmp_path / "backup.db", pooled, replace=True).games == 1


def test_a_write_waits_no_longer_than_its_timeout(cluster, urls):
    pooled, direct = urls
    with open_store(pooled, timeout=0.05) as store, cluster.connect(direct) as rival:
        game = store.create("counting")
        with rival.transaction(), pytest.raises(StorageError, match="locked by another"):
            rival.execute("SELECT FROM games FOR UPDATE")
            game.play("add 1")
        assert game.play("add 1").ply == 1
