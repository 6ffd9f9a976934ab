"""What only PostgreSQL can get wrong: writers side by side, its catalogues, and its users."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import ludolog
from ludolog import Conflict, StorageError
from ludolog.storage.rows import NAME, Entry
from ludolog.store.store import catalogue_of
from tests.cluster import PASSWORD
from tests.store.files import open_store


@pytest.fixture
def url(cluster):
    return cluster.url()


@pytest.fixture
def store(url):
    with open_store(url) as store:
        yield store


def refusal(call, *arguments, **options):
    with pytest.raises(ludolog.LudologError) as caught:
        call(*arguments, **options)
    return caught.value.code


def until_waiting(cluster, count):
    deadline = time.monotonic() + 60
    while cluster.sql(None, "SELECT count(*) FROM pg_locks WHERE NOT granted") != [(count,)]:
        assert time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def slow(cluster, url, game, write):
    """Holds a write to the game with this id just before its commit, until the block ends."""
    with ThreadPoolExecutor() as threads, cluster.connect(url) as db:
        db.execute(f"""
            CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
                AS 'BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NULL; END';
            CREATE CONSTRAINT TRIGGER stall AFTER INSERT ON events INITIALLY DEFERRED
                FOR EACH ROW WHEN (NEW.game = {game}) EXECUTE FUNCTION stall();
            SELECT pg_advisory_lock(7)""")
        held = threads.submit(write)
        until_waiting(cluster, 1)
        yield threads
    held.result()


def told(changes):
    return [(change.game, change.kind) for change in changes]


def test_the_feed_misses_nothing_when_a_slow_write_commits_after_a_later_one(cluster, url, store):
    early, late = store.create("counting", "early"), store.create("counting", "late")
    start = store.cursor
    with slow(cluster, url, early.id, lambda: early.play("add 1")):
        late.play("add 1")
        first = store.changes(start)
        assert told(first) == [("late", "move")]
    second = store.changes(first[-1].cursor)
    assert told(second) == [("early", "move")] and store.changes(start) == first + second


def test_a_slow_write_holds_up_only_the_writers_of_its_own_game(cluster, url, store):
    held, free = store.create("counting", "held"), store.create("counting", "free")
    with open_store(url, timeout=0.05) as other:
        with slow(cluster, url, held.id, lambda: held.play("add 1")):
            other.game("free").play("add 1")
            other.rename("free", "freed")
            other.delete(other.create("counting").name)
            assert other.game("held").position.ply == 0
            assert refusal(other.game("held").play, "add 2") == "busy"
        assert other.game("held").play("add 2").ply == 2 and free.position.ply == 1


def test_a_slow_creation_holds_up_no_other(cluster, url, store):
    with slow(cluster, url, 1, lambda: store.create("counting")):
        assert store.create("counting").name == "counting-2"
    assert [info.name for info in store.games()] == ["counting-1", "counting-2"]


def test_a_name_and_a_key_belong_to_the_write_that_is_yet_to_commit(cluster, url, store):
    other = store.create("counting", "other")
    with slow(cluster, url, 2, lambda: store.create("counting", "friday", key="k")) as threads:
        named = threads.submit(refusal, store.create, "counting", "friday")
        renamed = threads.submit(refusal, store.rename, "other", "friday")
        keyed = threads.submit(refusal, store.create, "counting", "saturday", key="k")
        retried = threads.submit(store.create, "counting", "friday", key="k")
        until_waiting(cluster, 5)
    assert (named.result(), renamed.result()) == ("name-taken", "name-taken")
    assert keyed.result() == "key-reused" and retried.result().id == 2
    assert [info.id for info in store.games()] == [other.id, 2]


def test_a_move_that_waits_behind_a_deletion_finds_no_game(cluster, url, store):
    game = store.create("counting", "friday")
    game.play("add 1")
    with open_store(url) as other, slow(cluster, url, 1, lambda: other.delete("friday")) as threads:
        moved = threads.submit(refusal, game.play, "add 1")
        until_waiting(cluster, 2)
    assert moved.result() == "no-such-game"
    assert cluster.sql(url, "SELECT DISTINCT kind FROM events") == [("delete",)]


def test_a_refused_name_leaves_no_gap_in_default_names(location):
    with open_store(location) as store:
        store.create("counting", "friday", key="k")
        store.create("counting", "friday", key="k")
        assert refusal(store.create, "counting", "friday") == "name-taken"
        assert store.create("counting").name == "counting-2"


def test_two_older_games_may_share_a_composed_name_and_no_third_takes_it(cluster, store):
    names = {1: "\u212b", 2: "\u00c5"}  # the angstrom sign, and the letter that it stands for
    for _ in names:
        store.create("counting")
    dump = [(table, list(rows)) for table, rows in catalogue_of(store).backend.dump()]
    for table, rows in dump:
        if table == "metadata":
            rows[:] = [Entry.of(*r[:3], names[r[0]]) if r[1] == NAME else r for r in rows]
    with open_store(cluster.url()) as older:
        catalogue_of(older).backend.load(dump)
        assert {older.game(name).id: name for name in names.values()} == names
        for name in names.values():
            older.game(name).play("add 1")
            assert refusal(older.create, "counting", "A\u030a") == "name-taken"
            older.delete(name)
        assert older.create("counting", "A\u030a").id == 3


def test_a_waiting_reader_hears_of_another_process_s_move(url, store):
    store.create("rune", "friday")
    script = (
        "import ludolog, sys; game = ludolog.open(sys.stdin.read()).game('friday');"
        "game.play(game.position.legal_moves()[0])"
    )
    start, command = store.cursor, [sys.executable, "-c", script]
    with ThreadPoolExecutor() as threads:
        run = threads.submit(subprocess.run, command, input=url, text=True, capture_output=True)
        assert told(store.changes(start, wait=60)) == [("friday", "move")]
    assert (run.result().returncode, run.result().stderr) == (0, "")  # though it never closed


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET ply = 9",
        "DELETE FROM events WHERE game = 1 AND id = 2",
        "DELETE FROM events WHERE kind = 'delete'",
        "TRUNCATE events",
        "INSERT INTO events SELECT * FROM events ON CONFLICT (game, id) DO UPDATE SET ply = 9",
    ],
)
def test_the_log_refuses_stray_changes(cluster, url, store, statement):
    store.create("counting").play("add 1")
    store.delete(store.create("counting").name)
    with pytest.raises(Exception, match="append-only"):
        cluster.sql(url, statement)


def test_verify_finds_a_guard_that_is_off_and_the_row_that_was_changed(cluster, url, store):
    store.create("counting").play("add 1")
    assert store.verify().problems == []
    cluster.sql(url, "ALTER TABLE events DISABLE TRIGGER guard_update")
    cluster.sql(url, "UPDATE events SET ply = 9 WHERE id = 2")
    found = [(problem.code, problem.event) for problem in store.verify().problems]
    assert found == [("unguarded", None), ("corrupt-log", 2)]


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("DELETE FROM playing WHERE seat = '1'", "bad-cache"),
        ("DELETE FROM feed WHERE number = 4", "bad-feed"),
        ("UPDATE feed SET to_act = '7' WHERE number = 4", "bad-feed"),
        ("UPDATE feed SET number = 0 WHERE number = 4", "bad-feed"),
        ("DELETE FROM unnumbered", "bad-feed"),
    ],
)
def test_verify_finds_a_wrong_index_or_feed_and_rebuilds_it(cluster, url, store, statement, code):
    game = store.create("secrets", "friday", ["Ann", "Bo"])
    store.delete(store.create("counting").name, key="gone")
    game.play("act wait")
    cluster.sql(url, "SELECT number_feed(99)")
    game.play("act wait")
    assert store.verify().problems == []
    cluster.sql(url, statement)
    assert [problem.code for problem in store.verify().problems] == [code]
    assert store.verify(rebuild=True).problems == store.verify().problems == []
    game.play("act wait")
    own = [change.revision for change in store.changes() if change.game_id == game.id]
    assert own == [change.revision for change in game.changes()]
    assert [info.name for info in store.games(player="Bo", over=False)] == ["friday"]


def test_dropped_caches_are_filled_again(cluster, url, store):
    store.create("counting", "over", ["Ann", "Bo"]).seat(0).resign()
    store.create("counting", "going", ["Ann", "Bo"])
    results = store.results()
    cluster.sql(url, "DROP TABLE branch_heads, playing, snapshots, results")
    for readonly in (True, False):
        with open_store(url, readonly=readonly) as again:
            assert again.results() == results != [] and again.verify().problems == []
            assert [info.name for info in again.games(awaiting="Ann")] == ["going"]


def test_no_query_finds_erased_text(cluster, url, store):
    def everything():
        """Every table of the schema, and the planner's samples of them."""
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema"
        names = [name for (name,) in cluster.sql(url, tables)]
        queries = [f"SELECT t::text FROM {name} t" for name in names]
        queries.append("SELECT t::text FROM pg_stats t WHERE schemaname = current_schema")
        return str(cluster.sql(url, " UNION ALL ".join(queries))), names

    for name in ("gone-secret", "old-secret"):
        game = store.create("counting", name, ["Ann-secret", "Bo"], tags={"a-secret": "b-secret"})
        game.play("add 1")
        game.set_note("note-secret")
        for branch in ("first-secret", "second-secret"):
            game.branch(branch).seat(0).resign()
    before, tables = everything()
    cluster.sql(url, f"ANALYZE {', '.join(tables)}")
    store.delete("gone-secret")
    game.update(name="new", players={0: "Cy"}, tags={"a-secret": None})
    game.set_note(None)
    store.game("new", "first-secret").rename_branch("first")
    store.game("new", "second-secret").delete_branch()
    after, _ = everything()
    assert "secret" in before and "secret" not in after and b"secret".hex() not in after
    assert store.verify().problems == []


def test_our_tables_are_in_a_schema_of_their_own(cluster):
    cluster.sql(None, "CREATE DATABASE shop")
    url = cluster.database("shop")
    cluster.sql(url, "CREATE TABLE public.events (sold integer)")
    with open_store(url) as store:
        store.create("counting")
    assert cluster.sql(url, "SELECT count(*) FROM ludolog.events") == [(1,)]
    assert refusal(open_store, f"{url}?schema=public") == "not-a-store"
    theirs = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    assert cluster.sql(url, theirs) == [("events",)]


def test_a_newer_format_and_another_encoding_are_refused(cluster, url, store):
    cluster.sql(url, "UPDATE store SET format = 4")
    assert refusal(open_store, url) == "newer-format"
    cluster.sql(None, "CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0")
    with pytest.raises(StorageError, match="UTF8"):
        open_store(cluster.database("latin"))


def test_a_user_needs_only_a_schema_and_may_have_any_defaults(cluster):
    cluster.sql(
        None,
        """CREATE USER lodger PASSWORD 'p@ss/%?&';
        CREATE SCHEMA lodging AUTHORIZATION lodger;
        ALTER USER lodger SET default_transaction_isolation = serializable;
        ALTER USER lodger SET synchronous_commit = off""",
    )
    url = cluster.database(user="lodger", password="p%40ss%2F%25%3F%26") + "?schema=lodging"
    with open_store(url) as store:
        cluster.sql(
            None,
            """ALTER TABLE lodging.events ADD CHECK (current_setting('synchronous_commit') = 'on');
            ALTER TABLE lodging.feed ADD CHECK (current_setting('synchronous_commit') = 'on')""",
        )
        store.create("counting", "friday").play("add 1")
        assert told(store.changes()) == [("friday", "create"), ("friday", "move")]


def test_a_user_who_may_only_select_follows_the_feed_and_cannot_write(cluster, url, store):
    schema = url.partition("=")[2]
    cluster.sql(
        url,
        f"""CREATE USER analyst PASSWORD '{PASSWORD}';
        GRANT USAGE ON SCHEMA {schema} TO analyst;
        GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO analyst""",
    )
    store.create("counting", "friday")
    with open_store(f"{cluster.database(user='analyst')}?schema={schema}") as reader:
        assert told(reader.changes()) == [("friday", "create")]
        assert refusal(reader.game("friday").play, "add 1") == "read-only"
        assert refusal(reader.create, "counting") == "read-only"


def test_a_store_in_use_is_not_loaded_over(url, store):
    store.create("counting", "friday")
    with open_store(url) as other:
        assert refusal(catalogue_of(other).backend.load, []) == "in-use"
    assert store.game("friday").play("add 1").ply == 1


def test_a_cursor_from_another_store_is_a_conflict(cluster, store):
    store.create("counting")
    with open_store(cluster.url()) as other, pytest.raises(Conflict):
        other.create("counting")
        other.changes(store.cursor)


def test_more_threads_than_connections_take_turns(store):
    def play(game):
        return [game.play("add 1").ply for _ in range(3)]

    with ThreadPoolExecutor(24) as threads:
        games = list(threads.map(store.create, ["counting"] * 24))
        assert list(threads.map(play, games)) == [[1, 2, 3]] * 24


def test_closing_leaves_no_thread_and_no_connection(cluster, url):
    before = set(threading.enumerate())
    with open_store(f"{url}&application_name=closing") as store:
        store.create("counting")
    assert set(threading.enumerate()) <= before
    ours = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'closing'"
    assert any(not cluster.sql(None, ours) or time.sleep(0.02) for _ in range(500))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_must_open_its_own_store_and_leaves_the_parent_s_alone(url, store):
    game = store.create("counting", "friday")
    if not (child := os.fork()):
        try:
            assert refusal(game.play, "add 1") == "forked"
            store.close()
            with open_store(url) as own:
                own.game("friday").play("add 1")
            os._exit(0)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0 and game.play("add 1").ply == 2
