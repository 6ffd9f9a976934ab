"""The app under a prefix in someone else's, where it gets no lifespan events."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi import FastAPI

from ludolog import page
from tests.server.sites import HOST, Site, eventually, refusal, running_site
from tests.toys import Counting


def mount(app):
    outer = FastAPI()
    outer.get("/theirs")(lambda: "theirs")
    outer.mount("/club/ludolog", app)
    return outer


@pytest.fixture(scope="module")
def mounted(new_location):
    with running_site(new_location(), wrap=mount) as outer:
        site = Site(outer.store, f"{outer.address}/club/ludolog")
        with site.client:
            yield outer, site


def test_moves_streams_and_bots_work(mounted):
    _, site = mounted
    table = site.table("counting")
    site.call("PUT", f"{table.path}/bots/1", HOST, {"bot": "greedy"})
    with site.stream(f"{table.path}/stream?since=1") as stream:
        table.game.play("add 1")
        assert [stream.change()["seat"] for _ in "12"] == [0, 1]
    assert site.play(table, 0, "add 1").json()["ply"] == 3


def test_our_errors_keep_their_shape_and_theirs_are_left_alone(mounted):
    outer, site = mounted
    assert refusal(site.get("/nowhere")) == (404, "no-such-route")
    assert refusal(site.post("/games", HOST, {"rules": "x" * 70_000})) == (413, "too-large")
    assert outer.get("/nowhere").json() == {"detail": "Not Found"}
    assert outer.read("/theirs") == "theirs"


def test_the_page_and_the_document_are_under_the_prefix(mounted):
    outer, site = mounted
    assert site.read("/openapi.json")["servers"] == [{"url": "/club/ludolog"}]
    response = outer.client.get("/club/ludolog", follow_redirects=True)
    assert (response.url.path, response.text) == ("/club/ludolog/", page.live_html())
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "script-src 'sha256-" in policy


def test_slow_reads_of_one_game_hold_up_neither_the_hosts_routes_nor_other_games(start):
    waiting, release = [], threading.Event()

    class Slow(Counting):
        name = "slow"

        def view(self, state, viewer):
            waiting.append(threading.current_thread().name)
            release.wait(60)
            return super().view(state, viewer)

    outer = start(rules=[Slow], wrap=mount)
    outer.store.create("slow", "long")
    outer.store.create("counting", "other")
    games = "/club/ludolog/games"
    # More requests than the framework has threads.
    with ThreadPoolExecutor(50) as pool:
        try:
            reads = [pool.submit(outer.get, f"{games}/long/timeline") for _ in range(45)]
            eventually(lambda: waiting)
            assert outer.read("/theirs") == "theirs"
            assert outer.read(f"{games}/other/timeline")["game"] == "other"
            assert outer.post(f"{games}/other/moves", HOST, {"move": "add 1"}).status_code == 200
            assert len(waiting) == 1 and waiting[0].startswith("ludolog")
        finally:
            release.set()
        assert {read.result().status_code for read in reads} == {200}
