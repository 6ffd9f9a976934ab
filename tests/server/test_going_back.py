"""A server whose store goes back in time under it, as after a failover to a lagging copy."""

import sqlite3
from contextlib import closing

import pytest

from tests.server.sites import HOST, refusal, running_site


@pytest.fixture
def site(tmp_path):
    with running_site(tmp_path / "club.db", heartbeat_seconds=3600) as site:
        yield site


@pytest.fixture
def remember(site, tmp_path):
    """Gives a function that takes the store back to the moment of the call."""

    def remember():
        site.store.backup(tmp_path / "then.db")

        def go_back():
            with (
                closing(sqlite3.connect(tmp_path / "then.db")) as then,
                closing(sqlite3.connect(tmp_path / "club.db")) as now,
            ):
                then.backup(now)

        return go_back

    return remember


def test_streams_that_sent_lost_moves_end_though_new_ones_take_their_revisions(site, remember):
    table, safe = site.table("counting"), site.table("counting")
    go_back = remember()
    with (
        site.stream(f"{table.path}/stream?since=1") as lost,
        site.stream(f"/stream?after={site.store.cursor}", HOST) as feed,
        site.stream(f"{safe.path}/stream?since=1") as unharmed,
    ):
        site.play(table, 0, "add 1")
        assert lost.change()["revision"] == feed.event()["data"]["revision"] == 2
        go_back()
        assert site.play(table, 0, "add 3").json()["revision"] == 2
        assert (lost.end(), feed.end()) == ("unknown-revision", "unknown-cursor")
        site.play(safe, 0, "add 2")
        assert unharmed.change()["ply"] == 1


def test_a_remembered_backlog_does_not_bring_lost_moves_back(site, remember, monkeypatch):
    monkeypatch.setattr("ludolog.server.streams.CHUNK_SIZE", 3)
    table = site.table("counting")
    table.game.play("add 1")
    go_back = remember()
    for move in "add 2", "add 3":
        go_back()
        table.game.play(move)
        with site.stream(f"{table.path}/stream") as stream:
            assert [stream.change() for _ in "123"][-1]["events"][0]["text"] == move


def test_no_token_of_a_lost_game_opens_the_game_that_gets_its_id_and_name(site, remember):
    go_back = remember()
    lost = site.table(name="g", public=False)
    watching = site.read("/games/g/table", HOST)["spectator_token"]
    with site.stream("/games/g/stream", lost.tokens[0]) as stream:
        lost_id = stream.change()["game_id"]
        go_back()
        assert site.table(name="g", public=False).game.id == lost_id
        assert stream.end() == "no-such-game"
    for token in *lost.tokens, watching:
        assert refusal(site.get("/games/g", token)) == (401, "bad-token")
