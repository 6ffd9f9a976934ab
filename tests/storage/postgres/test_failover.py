"""Two servers behind nginx, while each of them and their database is killed in mid-play."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count

import httpx
import pytest

from tests.cluster import PASSWORD
from tests.programs import require
from tests.server.sites import HOST, PATIENCE, Stream, eventually, headers_of
from tests.storage.postgres.machines import NGINX, Nginx, Server
from tests.store.files import open_store


class Crowd:
    """Players and spectators who do what the docs ask: they retry with a key, and resume."""

    def __init__(self, client, threads):
        self.client = client
        self.resting, self.leaving = threading.Event(), threading.Event()
        #: By game, the revision and the text of each move that was acknowledged.
        self.played = {}
        #: By stream, the ids of its messages.
        self.heard = {}
        self.connections = 0
        self.players, self.spectators = [], []
        self._threads = threads

    def call(self, method, path, token, body=None, **headers):
        while not self.leaving.is_set():
            headed = headers_of(token, **headers)
            with suppress(httpx.TransportError):  # a server was killed in the midst of its answer
                answer = self.client.request(method, path, json=body, headers=headed)
                if answer.status_code not in (429, 502, 503):
                    return answer.raise_for_status().json()
            self.leaving.wait(0.1)
        raise TimeoutError(path)

    def sit_down(self, name, *, against_bot):
        """With no bot the host plays both seats, so a move that came twice would be legal."""
        game = {"rules": "counting", "name": name, "players": 2, "public": True}
        made = self.call("POST", "/games", HOST, game)
        if against_bot:
            self.call("PUT", f"/games/{name}/bots/1", HOST, {"bot": "random"})
        self.played[name] = []
        token = made["tokens"][0] if against_bot else HOST
        self.players.append(self._threads.submit(self._play, name, token))

    def _play(self, name, token):
        for turn in count():
            while token != HOST and self.call("GET", f"/games/{name}", token)["to_act"] != [0]:
                self.leaving.wait(0.05)
            if self.resting.wait(0.03):
                return
            body, key = {"move": f"add {1 + turn % 3}"}, f"turn-{turn}"
            status = self.call("POST", f"/games/{name}/moves", token, body, idempotency_key=key)
            self.played[name].append((status["revision"], body["move"]))

    def follow(self, path, token=None):
        self.heard[path] = []
        self.spectators.append(self._threads.submit(self._follow, path, token))

    def _follow(self, path, token):
        heard = self.heard[path]
        while not self.leaving.wait(0.1):
            headers = headers_of(token, **({"last_event_id": heard[-1]} if heard else {}))
            with (
                suppress(httpx.TransportError),
                self.client.stream("GET", path, headers=headers) as response,
            ):
                assert response.status_code in (200, 429, 502, 503)
                if response.status_code == 200:
                    self.connections += 1
                    stream = Stream(response)
                    while (message := stream.message()) is not None:
                        heard += [message["id"]] if "id" in message else []

    def play_on(self):
        """Wait until every game has had some more moves, and every stream has told of some."""
        goals = [(one, len(one) + 4) for one in (*self.played.values(), *self.heard.values())]

        def is_reached():
            for thread in (*self.players, *self.spectators):
                assert not thread.done(), thread.result()
            return all(len(one) >= goal for one, goal in goals)

        eventually(is_reached)


@pytest.fixture
def site(own_cluster, tmp_path):
    require(not (NGINX and shutil.which("openssl")) and "nginx or openssl is not installed")
    url = own_cluster.url()
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(16))
        servers = [stack.enter_context(Server(tmp_path)) for _ in range(2)]
        list(threads.map(Server.start, servers, [url, url]))  # they race to make the tables
        address, trust = stack.enter_context(Nginx(tmp_path)).start(servers)
        client = httpx.Client(base_url=address, verify=trust, timeout=PATIENCE, trust_env=False)
        crowd = Crowd(client, threads)
        stack.callback(crowd.leaving.set)
        yield url, servers, crowd
    client.close()


@pytest.mark.slow
def test_no_acknowledged_move_is_lost_or_repeated_and_no_stream_has_a_gap(own_cluster, site):
    url, (first, second), crowd = site
    assert "<html" in crowd.client.get("/").raise_for_status().text
    games = {"bot-a": True, "bot-b": True, "host-a": False, "host-b": False}
    for name, against_bot in games.items():
        crowd.sit_down(name, against_bot=against_bot)
        crowd.follow(f"/games/{name}/stream")
    crowd.follow("/stream", HOST)
    crowd.play_on()

    first.kill()
    crowd.play_on()
    first.start(url)

    own_cluster.stop()
    answers = (crowd.client.get("/games/host-a") for _ in range(1000))
    down = next(one for one in answers if one.status_code not in (429, 502))  # those are nginx's
    assert (down.status_code, down.json()["code"]) == (503, "unavailable")
    assert "Retry-After" in down.headers
    own_cluster.start()
    crowd.play_on()

    second.kill()
    crowd.play_on()
    crowd.resting.set()
    for player in crowd.players:
        player.result(PATIENCE)

    with open_store(url, readonly=True) as store:
        expected = {"/stream": [change.cursor for change in store.changes(limit=10_000)]}
        for name, against_bot in games.items():
            changes = store.game(name).changes()
            own = [c for c in changes if c.kind == "move" and not (against_bot and c.seat == 1)]
            assert [(c.revision, c.events[0].text) for c in own] == crowd.played[name]
            expected[f"/games/{name}/stream"] = [str(change.revision) for change in changes]
        assert store.verify().problems == []
    eventually(lambda: all(crowd.heard[path][-1] == ids[-1] for path, ids in expected.items()))
    assert crowd.heard == expected
    assert crowd.connections >= 2 * len(expected), "every stream must have been cut and resumed"
    assert PASSWORD not in first.log.read_text() + second.log.read_text()
