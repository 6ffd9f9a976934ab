"""A store whose PostgreSQL goes away, and comes back."""

import logging
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from ludolog import StorageError
from tests.cluster import PASSWORD
from tests.server.sites import eventually
from tests.store.files import open_store


def failure(call, *arguments, **options):
    with pytest.raises(StorageError) as caught:
        call(*arguments, **options)
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))
    return caught.value


def test_a_store_says_that_its_database_is_down_and_recovers_by_itself(own_cluster, caplog):
    caplog.set_level(logging.DEBUG, "psycopg")
    url = own_cluster.url()
    with open_store(url, timeout=600) as store, open_store(url) as idle:
        game = store.create("counting", "friday")
        game.play("add 1")
        own_cluster.stop()
        started = time.monotonic()
        for _ in range(10):
            for error in (failure(game.play, "add 1"), failure(store.changes)):
                assert error.code == "unavailable" and "club" not in error.message
        assert time.monotonic() - started < 60, "it must not wait for its timeout"
        assert failure(open_store, url).code == "cannot-open"
        assert sum(record.levelno >= logging.WARNING for record in caplog.records) < 20
        own_cluster.start()
        assert game.play("add 1").ply == 2
        assert idle.create("counting").position.ply == 0  # on a connection from before the stop
    assert PASSWORD not in caplog.text


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_retry_with_the_key_settles_a_write_whose_outcome_is_unknown(own_cluster, is_stored):
    def sql(statement):
        return own_cluster.sql(url, statement)

    url = own_cluster.url()
    with open_store(url) as store, own_cluster.connect(url) as db, ThreadPoolExecutor() as threads:
        game = store.create("counting", "friday")
        if is_stored:  # the commit is on the disk, and waits for a standby that there is not
            sql("ALTER SYSTEM SET synchronous_standby_names = 'absent'")
            sql("SELECT pg_reload_conf()")
            eventually(lambda: sql("SHOW synchronous_standby_names") == [("absent",)])
            # The checkpointer tells the other processes, and reads its settings between these.
            sql("CHECKPOINT")
            sql("CHECKPOINT")
        else:
            db.execute("BEGIN; LOCK branch_heads IN SHARE MODE")
        cut_off = threads.submit(failure, game.play, "add 1", key="move")
        waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event IN ('SyncRep', 'relation')"
        eventually(lambda: sql(waiting))
        sql("ALTER SYSTEM RESET ALL")
        own_cluster.stop()
        db.close()
        assert cut_off.result().code == "commit-unknown" and "same key" in cut_off.result().message
        own_cluster.start()
        assert game.position.ply == is_stored
        assert game.play("add 1", key="move").ply == game.position.ply == 1
        assert [change.kind for change in store.changes()] == ["create", "move"]


def test_cursors_still_work_after_pg_dump_and_a_restore_into_a_new_cluster(cluster, own_cluster):
    url = cluster.url()
    schema = url.partition("=")[2]
    with open_store(url) as store:
        game = store.create("counting", "friday", key="made")
        game.play("add 1")
        read = store.changes()
        game.play("add 2")  # no reader has seen this one
        store.delete(store.create("counting").name)
    own_cluster.run("pg_restore", input=cluster.run("pg_dump", "-Fc", "-n", schema).stdout)
    with open_store(f"{own_cluster.database()}?schema={schema}", create=False) as store:
        store.create("counting", "friday", key="made").play("add 1")
        assert store.create("counting").id == 3
        later = store.changes(read[-1].cursor)
        assert [(change.game_id, change.kind) for change in later] == [
            *((1, "move"), (2, "delete"), (1, "move"), (3, "create"))
        ]
        assert store.changes() == read + later and store.verify().problems == []
