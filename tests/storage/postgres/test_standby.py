"""A primary with a streaming standby, which is promoted while it lags."""

from contextlib import ExitStack

import pytest

import ludolog
from ludolog import NotFound, StorageError
from tests.cluster import Cluster
from tests.server.sites import HOST, Site, eventually, refusal
from tests.storage.postgres.machines import Server
from tests.store.files import open_store


@pytest.fixture
def standby(own_cluster):
    with Cluster(standby_of=own_cluster) as standby:
        yield standby


@pytest.fixture
def url(own_cluster, standby):
    """The standby comes first, and libpq by itself would take it."""
    return own_cluster.url().replace(own_cluster.host, f"{standby.host},{own_cluster.host}")


def test_a_list_of_hosts_leads_to_the_primary_whichever_it_is(own_cluster, standby, url):
    with open_store(url) as store, open_store(url, readonly=True) as reader:
        game = store.create("counting", "g")
        cursor = store.cursor
        standby.catch_up()
        standby.fall_behind()
        assert game.play("add 1").ply == reader.game("g").position.ply == 1
        with open_store(f"{url}&target_session_attrs=standby") as behind:
            assert (behind.game("g").position.ply, behind.cursor) == (0, cursor)
            with pytest.raises(StorageError, match="read-only"):
                behind.game("g").play("add 1")

        # A primary may be fenced off without losing its connections.
        own_cluster.sql(None, "ALTER SYSTEM SET default_transaction_read_only = on")
        own_cluster.sql(None, "SELECT pg_reload_conf()")
        is_fenced = "SHOW default_transaction_read_only"
        eventually(lambda: own_cluster.sql(None, is_fenced) == [("on",)])
        standby.promote()
        assert game.play("add 3").scores == (3, 0)


def test_a_program_whose_connection_had_dropped_notices_a_restore(cluster, tmp_path):
    url = cluster.url()
    with open_store(f"{url}&application_name=idle") as idle:
        game = idle.create("counting", "g")
        idle.backup(tmp_path / "backup.db")
        game.play("add 3")
        seat = idle.create("secrets", "lost").seat(0)
        ours = "FROM pg_stat_activity WHERE application_name = 'idle'"
        cluster.sql(None, f"SELECT pg_terminate_backend(pid, 60000) {ours}")
        ludolog.restore(tmp_path / "backup.db", url, replace=True)
        with open_store(url) as other:
            other.game("g").play("add 1")
            assert other.create("secrets", "lost").id == 2
        for use in seat.status, seat.resign:
            with pytest.raises(NotFound):
                use()
        assert game.position.scores == (1, 0) and game.play("add 2").scores == (1, 2)
        assert idle.verify().ok and not idle.game("lost").position.is_over


@pytest.mark.slow
def test_two_servers_go_on_from_what_the_promoted_standby_has(own_cluster, standby, url, tmp_path):
    def scores(site):
        return site.read("/games/g", HOST)["scores"]

    with ExitStack() as stack:
        store = stack.enter_context(open_store(url))
        servers = [stack.enter_context(Server(tmp_path)) for _ in range(2)]
        for server in servers:
            server.start(url)
        one, two = sites = [Site(store, f"http://127.0.0.1:{server.port}") for server in servers]
        for site in sites:
            stack.enter_context(site.client)
        table, calm = one.table("counting", name="g"), one.table("counting")
        one.play(table, 0, "add 1").raise_for_status()
        cursor = store.cursor
        standby.catch_up()
        standby.fall_behind()

        # All of this is acknowledged, and will be lost.
        pages = [stack.enter_context(s.stream("/games/g/stream?since=2")) for s in sites]
        feed = stack.enter_context(two.stream(f"/stream?after={cursor}", HOST))
        unharmed = stack.enter_context(two.stream(f"{calm.path}/stream?since=1"))
        two.play(table, 1, "add 3").raise_for_status()
        assert [page.change()["revision"] for page in pages] == [3, 3]
        assert feed.event()["data"]["revision"] == 3
        assert [scores(site) for site in sites] == [[1, 3]] * 2
        lost = one.table("counting", name="h", public=False)
        assert two.read("/games/h", lost.tokens[0])["ply"] == 0
        assert feed.event()["data"]["game"] == "h"

        own_cluster.stop()
        for site in sites:
            assert refusal(site.play(table, 0, "add 2")) == (503, "unavailable")
        standby.promote()

        # Seat 0 was to move in the lost position, and is not now.
        assert refusal(one.play(table, 0, "add 2")) == (422, "not-your-turn")
        assert one.play(table, 1, "add 2").json()["revision"] == 3
        assert [scores(site) for site in sites] == [[1, 2]] * 2
        one.table("counting", name="h", public=False)
        for site in sites:
            assert refusal(site.get("/games/h", lost.tokens[0])) == (401, "bad-token")
        two.play(calm, 0, "add 1").raise_for_status()
        assert [page.end() for page in pages] == ["unknown-revision"] * 2
        assert feed.end() == "unknown-cursor" and unharmed.change()["ply"] == 1
        with two.stream("/games/g/stream?since=1") as afresh:
            one.play(table, 0, "add 1").raise_for_status()
            told = [afresh.change()["events"][0]["text"] for _ in range(3)]
        assert told == ["add 1", "add 2", "add 1"]
        assert store.verify().problems == []
