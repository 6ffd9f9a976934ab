"""The host's feed of all games."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.server.sites import HOST, refusal


def told(changes):
    return [(change["game"], change["kind"]) for change in changes]


def test_a_reader_that_keeps_its_cursor_gets_each_command_once(start):
    site = start()
    first, second = site.table("counting", name="a"), site.table("counting", name="b")
    second.game.play("add 1")
    first.game.end()
    page = site.read("/changes?limit=3", HOST)
    assert told(page) == [("a", "create"), ("b", "create"), ("b", "move")]
    rest = site.read(f"/changes?after={page[-1]['cursor']}", HOST)
    assert told(rest) == [("a", "end")]
    assert site.read(f"/changes?after={rest[-1]['cursor']}&wait=0.01", HOST) == []


def test_a_waiting_reader_is_answered_at_the_next_write(site):
    table = site.table("counting")
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(site.read, f"/changes?after={site.store.cursor}&wait=60", HOST)
        with pytest.raises(TimeoutError):
            waiting.result(0.2)
        table.game.play("add 1")
        assert told(waiting.result(20)) == [(table.game.name, "move")]


def test_the_stream_resumes_from_its_last_id_and_tells_of_deletions(site):
    table = site.table("counting")
    with site.stream("/stream?after=now", HOST) as stream:
        site.play(table, 0, "add 1")
        moved = stream.event()
    assert (moved["id"], moved["data"]["to_act"]) == (moved["data"]["cursor"], [1])
    site.play(table, 1, "add 2")
    with site.stream("/stream?after=now", HOST, Last_Event_ID=moved["id"]) as stream:
        assert stream.event()["data"]["ply"] == 2
        game_id = table.game.id
        site.call("DELETE", table.path, HOST)
        deleted = stream.event()["data"]
    assert (deleted["kind"], deleted["game_id"]) == ("delete", game_id)


@pytest.mark.parametrize("route", ["/changes", "/stream"])
def test_a_bad_cursor_or_another_stores_is_refused(site, start, route):
    other = start()
    other.table()
    for cursor, status in ("nonsense", 422), (other.store.cursor, 409):
        with site.stream(f"{route}?after={cursor}", HOST) as stream:
            assert refusal(stream.response)[0] == status


@pytest.mark.parametrize("games_before", [0, 1])
def test_a_stream_from_now_opens_with_an_id_so_that_a_reconnection_misses_nothing(
    start, games_before
):
    site = start()
    for _ in range(games_before):
        site.table()
    with site.stream("/stream?after=now", HOST) as stream:
        opening = stream.message()["id"]
    site.table(name="meanwhile")
    with site.stream("/stream?after=now", HOST, Last_Event_ID=opening) as stream:
        assert stream.event()["data"]["game"] == "meanwhile"


def test_an_event_source_is_told_to_come_back_where_others_get_a_429_or_a_503(start):
    site = start(streams=1)

    def told():
        with site.stream("/stream", HOST, Accept="text/event-stream") as stream:
            fields = stream.message()
            return stream.response.status_code, fields["retry"], fields["data"]["code"]

    with site.stream("/stream", HOST):
        assert told() == (200, "5000", "limit")
    site.store.close()
    assert told() == (200, "1000", "closed")
