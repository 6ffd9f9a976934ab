"""The app under a prefix in someone else's, where it gets no lifespan events."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin

import pytest
from fastapi import FastAPI, Response

from ludolog import page
from ludolog.rules import Viewer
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
    document = site.get("/openapi.json")
    (server,) = document.json()["servers"]
    assert document.url.join(server["url"]).path == "/club/ludolog/"
    response = outer.client.get("/club/ludolog", follow_redirects=True)
    assert (response.url.path, response.text) == ("/club/ludolog/", page.live_html())
    policy = response.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "script-src 'sha256-" in policy


@pytest.mark.parametrize("path", ["rules/", "games/caf%C3%A9/table/?branch=main"])
def test_a_last_slash_is_dropped_without_losing_a_proxys_scheme_or_prefix(site, path):
    outside = "https://games.example.org/club/"
    location = site.get(f"/{path}").headers["location"]
    assert urljoin(outside + path, location) == outside + re.sub(r"/+(\?|$)", r"\1", path)


def test_an_embedders_exception_handler_answers_for_a_move(start):
    class Faulty(Counting):
        name = "faulty"

        def apply(self, state, event):
            raise ZeroDivisionError

    def handled(app):
        app.add_exception_handler(ZeroDivisionError, lambda *_: Response("theirs", 418))
        return app

    site = start(rules=[Faulty], wrap=handled)
    assert site.play(site.table("faulty"), 0, "add 1").status_code == 418


@pytest.mark.parametrize(
    ("method", "route", "body"),
    [("GET", "/timeline", None), ("GET", "", None), ("POST", "/moves", {"move": "add 9"})],
)
def test_one_slow_game_holds_up_neither_the_hosts_routes_nor_other_games(
    start, method, route, body
):
    waiting, release = [], threading.Event()

    class Slow(Counting):
        name = "slow"

        def view(self, state, viewer):
            waiting.append(viewer)
            release.wait(60)
            return super().view(state, viewer)

        def why_illegal(self, state, seat, move):
            self.view(state, Viewer())
            return super().why_illegal(state, seat, move)

    outer = start(rules=[Slow], wrap=mount)
    outer.store.create("slow", "long")
    outer.store.create("counting", "other")
    games = "/club/ludolog/games"
    # More requests than the framework has threads.
    with ThreadPoolExecutor(50) as pool:
        try:
            request = method, f"{games}/long{route}", HOST, body
            slow = [pool.submit(outer.call, *request) for _ in range(45)]
            eventually(lambda: waiting)
            assert outer.read("/theirs") == "theirs"
            assert outer.read(f"{games}/other/timeline", HOST)["game"] == "other"
            assert outer.post(f"{games}/other/moves", HOST, {"move": "add 1"}).status_code == 200
            assert outer.read(f"{games}/other", HOST)["ply"] == 1
        finally:
            release.set()
        assert {one.result().status_code for one in slow} == {422 if body else 200}
