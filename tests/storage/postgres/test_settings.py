"""A PostgreSQL that its owner has set up in other ways than the default."""

import pytest

from ludolog import StorageError
from ludolog.storage.postgres.schema import SETTLE_EVERY
from tests.cluster import PASSWORD
from tests.store.files import open_store

ENTRY = "INSERT INTO unnumbered (game, revision, tag) SELECT 9, n, 0 FROM generate_series(1, %s) n"


@pytest.fixture
def url(cluster):
    return cluster.url()


@pytest.fixture
def store(url):
    with open_store(url) as store:
        store.create("counting", "g")
        yield store


def as_user(cluster, url, user, setting):
    schema = url.partition("=")[2]
    cluster.sql(
        url,
        f"""CREATE USER {user} PASSWORD '{PASSWORD}'; ALTER USER {user} {setting};
        GRANT USAGE ON SCHEMA {schema} TO {user};
        GRANT ALL ON ALL TABLES IN SCHEMA {schema} TO {user}""",
    )
    return f"{cluster.database(user=user)}?schema={schema}"


def test_a_read_only_role_sees_the_feed_grow_though_nobody_else_reads_it(cluster, url, store):
    setting = "SET default_transaction_read_only = on"
    with open_store(as_user(cluster, url, "follower", setting)) as reader:
        cursor = reader.cursor
        store.game("g").play("add 1")
        assert [change.kind for change in reader.changes(cursor)] == ["move"]
        with pytest.raises(StorageError, match="read-only"):
            reader.game("g").play("add 1")


def test_a_statement_timeout_is_called_one(cluster, url, store):
    hasty = as_user(cluster, url, "hasty", "SET statement_timeout = 1500")
    with open_store(hasty) as other, cluster.connect(url) as rival, rival.transaction():
        rival.execute("SELECT FROM games FOR UPDATE")
        with pytest.raises(StorageError, match=r"statement_timeout.*Nothing was written"):
            other.game("g").play("add 1")


def test_a_full_limit_of_connections_is_called_one(cluster, url, store):
    limited = as_user(cluster, url, "limited", "CONNECTION LIMIT 5")
    with open_store(limited) as other:
        cluster.sql(None, "ALTER USER limited CONNECTION LIMIT 0")
        ours = "FROM pg_stat_activity WHERE usename = 'limited'"
        cluster.sql(None, f"SELECT pg_terminate_backend(pid, 60000) {ours}")
        for call in other.games, lambda: open_store(limited):
            with pytest.raises(StorageError, match="limit of connections") as refusal:
                call()
            assert refusal.value.code == "busy"
        cluster.sql(None, "ALTER USER limited CONNECTION LIMIT 5")
        assert other.game("g").play("add 1").ply == 1


def test_every_table_has_the_primary_key_that_logical_replication_needs(cluster, url, store):
    without = """SELECT relname FROM pg_class c
        WHERE relnamespace = current_schema::regnamespace AND relkind = 'r'
        AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)"""
    assert cluster.sql(url, without) == []


def test_an_idle_poll_reads_few_pages_while_a_client_holds_an_old_snapshot(cluster, url, store):
    def pages_of_a_poll():
        db.execute("SELECT number_feed(1000)")
        ((plan,),) = db.execute("EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT number_feed(1000)")
        return plan[0]["Plan"]["Shared Hit Blocks"] + plan[0]["Plan"]["Shared Read Blocks"]

    with cluster.connect(url) as old, cluster.connect(url) as db:
        old.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        for _ in range(40):
            db.execute(ENTRY, (500,))
            db.execute("SELECT number_feed(1000)")
        assert pages_of_a_poll() < 10  # the dead rows fill some 200


def test_no_entry_is_passed_over_that_commits_after_many_later_ones(cluster, url, store):
    with cluster.connect(url) as slow:
        with slow.transaction():
            slow.execute(ENTRY, (1,))
            cluster.sql(url, ENTRY, 2 * SETTLE_EVERY)
            assert cluster.sql(url, "SELECT number_feed(9999)") == [(2 * SETTLE_EVERY + 1,)]
        assert cluster.sql(url, "SELECT number_feed(9999)") == [(1,)]
    cluster.sql(url, ENTRY, 2 * SETTLE_EVERY)
    assert cluster.sql(url, "SELECT number_feed(1), number_feed(9999)") == [
        (1, 2 * SETTLE_EVERY - 1)
    ]


def test_the_feed_goes_on_in_tables_that_were_copied_without_their_sequences(cluster, url, store):
    cluster.sql(url, ENTRY, 2 * SETTLE_EVERY)
    cursor = store.cursor
    cluster.sql(url, "ALTER TABLE unnumbered ALTER arrival RESTART")
    store.game("g").play("add 1")
    assert [change.kind for change in store.changes(cursor)] == ["move"]
