from contextlib import ExitStack

import ludolog
from ludolog.server.streams import CHUNK_SIZE
from tests.server.sites import HOST, eventually, refusal
from tests.toys import Counting


def test_our_own_writes_are_sent_without_waiting_for_a_poll(start):
    site = start(poll_seconds=3600, heartbeat_seconds=3600)
    table = site.table("counting")
    with site.stream(f"{table.path}/stream") as stream:
        assert stream.response.headers["content-type"].startswith("text/event-stream")
        assert stream.change()["kind"] == "create"
        moved = site.play(table, 0, "add 2").json()
        change = stream.change()
        assert (change["revision"], change["events"][0]["text"]) == (moved["revision"], "add 2")
        for verb, ply in ("undo", 0), ("redo", 1):
            site.post(f"{table.path}/{verb}", table.tokens[0])
            change = stream.change()
            assert (change["kind"], change["seat"], change["ply"]) == (verb, 0, ply)


def test_a_stream_resumes_after_the_last_event_id_rather_than_since(site):
    table = site.table("counting", players=1)
    revisions = [site.play(table, 0, f"add {n}").json()["revision"] for n in (1, 2, 3)]
    path = f"{table.path}/stream?since={revisions[1]}"
    with site.stream(path) as stream:
        assert stream.change()["revision"] == revisions[2]
    with site.stream(path, Last_Event_ID=str(revisions[0])) as stream:
        assert [stream.change()["revision"] for _ in "12"] == revisions[1:]
    for last, refused in ("99", (409, "unknown-revision")), ("x", (422, "bad-request")):
        with site.stream(path, Last_Event_ID=last) as stream:
            assert refusal(stream.response) == refused


def test_writes_from_elsewhere_come_in_order_and_once_each(start_at, location):
    site = start_at(location, heartbeat_seconds=3600)
    table = site.table("counting", players=1)
    with (
        site.stream(f"{table.path}/stream?since=1") as stream,
        ludolog.open(location, rules=[Counting]) as elsewhere,
    ):
        other = elsewhere.game(table.game.name)
        for ply, writer in enumerate([other, table.game, other], 1):
            writer.play("add 1")
            assert stream.change()["ply"] == ply
        other.branch("side").play("add 3")
        for _ in range(10):
            other.play("add 1")
            site.play(table, 0, "add 2")
        assert [stream.change()["ply"] for _ in range(20)] == list(range(4, 24))


def test_a_quiet_stream_has_heartbeats(start):
    site = start(heartbeat_seconds=0.01)
    with site.stream(f"{site.table('counting').path}/stream?since=1") as stream:
        assert [stream.message() for _ in range(3)] == [{"": "heartbeat"}] * 3
        assert stream.response.headers["heartbeat-seconds"] == "0.01"


def test_revoking_a_token_ends_its_stream_and_no_other(start):
    site = start(poll_seconds=3600, heartbeat_seconds=3600)
    table = site.table("counting")
    path = f"{table.path}/stream"
    with site.stream(path, table.tokens[0]) as seat, site.stream(path) as spectator:
        assert seat.change() == spectator.change()
        site.post(f"{table.path}/tokens", HOST)
        assert seat.end() == "bad-token"
        table.game.play("add 1")
        site.post(f"{table.path}/undo", HOST)
        assert spectator.change()["kind"] == "move"


def test_a_revealed_stream_ends_unheard_when_the_host_undoes_the_end(site):
    table = site.table()
    table.finish()
    path = f"{table.path}/stream?reveal=true&since={table.game.revision}"
    with site.stream(path, table.tokens[1]) as stream:
        table.game.undo(reopen=True)
        assert stream.end() == "host-only"


def test_streams_are_limited_and_a_client_that_leaves_frees_its_place(start):
    site = start(streams=4, spectator_streams=2, seat_streams=1, heartbeat_seconds=3600)
    table = site.table()
    path = f"{table.path}/stream"

    def is_refused(token):
        with site.stream(path, token) as stream:
            return stream.response.is_error and refusal(stream.response) == (429, "limit")

    with ExitStack() as held:
        for tokens in [None, None], [table.tokens[0]], [HOST]:
            for token in tokens:
                assert held.enter_context(site.stream(path, token)).response.status_code == 200
            assert is_refused(token)
        assert is_refused(table.tokens[1])
        assert site.play(table, 0, "act wait").status_code == 200
    eventually(lambda: not is_refused(table.tokens[0]))


def test_closing_the_store_ends_its_streams(start):
    site = start(heartbeat_seconds=3600)
    with site.stream(f"{site.table().path}/stream") as stream:
        stream.change()
        site.store.close()
        assert stream.end() in ("shutting-down", "closed")


def test_a_backlog_of_many_chunks_comes_whole_and_in_order(site):
    table = site.table("counting")
    for _ in range(2 * CHUNK_SIZE - 1):  # with the creation, the last chunk is exactly full
        table.game.play("add 1")
    with site.stream(f"{table.path}/stream") as stream:
        assert [stream.change()["ply"] for _ in range(2 * CHUNK_SIZE)] == list(
            range(2 * CHUNK_SIZE)
        )
        table.game.play("add 1")
        assert stream.change()["ply"] == 2 * CHUNK_SIZE


def test_a_low_limit_on_open_files_lowers_the_limits_on_streams(start, monkeypatch):
    site = start()
    table = site.table()
    path = f"{table.path}/stream"
    # Room for four streams, of which spectators may have half.
    monkeypatch.setattr("resource.getrlimit", lambda _: (100, 100))
    with ExitStack() as held:
        tokens = None, None, None, HOST, HOST, HOST
        answers = [held.enter_context(site.stream(path, token)).response for token in tokens]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 200, 429]
    assert answers[-1].headers["retry-after"] == "5"


def test_a_move_and_a_revocation_through_one_server_reach_anothers_streams(start_at, location):
    first, second = (start_at(location, heartbeat_seconds=3600) for _ in "12")
    table = first.table("counting")
    with second.stream(f"{table.path}/stream?since=1", table.tokens[1]) as stream:
        first.play(table, 0, "add 1")
        assert stream.change()["ply"] == 1
        first.post(f"{table.path}/tokens/1", HOST)
        table.game.play("add 2")
        assert stream.end() == "bad-token"


def test_a_remembered_backlog_goes_to_no_other_reader_and_keeps_no_old_name(site, monkeypatch):
    monkeypatch.setattr("ludolog.server.streams.CHUNK_SIZE", 3)
    table = site.table()
    (card,) = table.game.position.state.hands[0]
    for move in "act wait", "act wait", f"hide {card}":
        table.game.play(move)
    since = table.game.changes()[0].revision

    def third(path, token, query=""):
        with site.stream(f"{path}/stream?since={since}&{query}", token) as stream:
            change = [stream.change() for _ in range(3)][-1]
        return change["game"], change["events"][0]["text"]

    name, path = table.game.name, table.path
    assert (
        third(path, table.tokens[0]) == third(path, HOST, "reveal=true") == (name, f"hide {card}")
    )
    assert third(path, table.tokens[1]) == third(path, None) == (name, "hide ?")
    site.store.rename(name, "renamed")
    assert third("/games/renamed", None) == ("renamed", "hide ?")
