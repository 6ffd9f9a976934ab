"""A running service, and the few things that every test does with one."""

import json
import time
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import httpx

import ludolog
from ludolog.server import Limits, create_app
from tests.server.serving import serving
from tests.toys import Counting, Secrets

HOST = "the-hosts-token"
PATIENCE = 30

_numbers = count()


def headers_of(token, **more):
    named = {name.replace("_", "-"): value for name, value in more.items()}
    return named if token is None else {"Authorization": f"Bearer {token}", **named}


def refusal(response):
    """The status and code of an error, which must have the one shape that errors have."""
    assert response.headers["content-type"] == "application/json"
    body = response.json()
    assert set(body) == {"code", "message"} and body["message"], response.text
    return response.status_code, body["code"]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


@dataclass
class Table:
    path: str
    tokens: list[str]
    game: ludolog.Game

    def finish(self):
        """Play a game of Secrets to its end."""
        while not self.game.position.is_over:
            self.game.play("act wait")


class Stream:
    def __init__(self, response):
        self.response = response
        self._lines = response.iter_lines()

    def message(self):
        """The fields of the next message, where a comment's name is empty. None at the end."""
        fields = {}
        for line in self._lines:
            if not line:
                return fields
            name, _, value = line.partition(": ")
            fields[name] = json.loads(value) if name == "data" else value
        return None

    def event(self):
        deadline = time.monotonic() + PATIENCE
        while (fields := self.message()) and "" in fields:
            assert time.monotonic() < deadline, "only heartbeats came"
        return fields

    def change(self):
        fields = self.event()
        assert set(fields) == {"id", "data"} and fields["id"] == str(fields["data"]["revision"])
        return fields["data"]

    def end(self):
        """The code that the stream ends with, next."""
        fields = self.event()
        assert fields.get("event") == "end" and self.message() is None
        return fields["data"]["code"]


class Site:
    def __init__(self, store, address):
        self.store = store
        self.address = address
        # The server closes an idle connection after 5 seconds, perhaps just as it is used again.
        limits = httpx.Limits(keepalive_expiry=1)
        # Plain HTTP, so spare the client its certificates and any proxy.
        self.client = httpx.Client(
            base_url=address, timeout=PATIENCE, limits=limits, trust_env=False, verify=False
        )

    def call(self, method, path, token=None, body=None, **headers):
        return self.client.request(method, path, json=body, headers=headers_of(token, **headers))

    def get(self, path, token=None):
        return self.call("GET", path, token)

    def post(self, path, token=None, body=None, **headers):
        return self.call("POST", path, token, body, **headers)

    def read(self, path, token=None):
        return self.get(path, token).raise_for_status().json()

    def table(self, rules="secrets", **body):
        """It is public unless told otherwise, so that no token at all is a spectator's."""
        body = {"rules": rules, "name": f"game-{next(_numbers)}", "seed": 7, "public": True, **body}
        made = self.post("/games", HOST, body).raise_for_status().json()
        return Table(f"/games/{made['name']}", made["tokens"], self.store.game(made["name"]))

    def play(self, table, seat, move, **headers):
        return self.post(f"{table.path}/moves", table.tokens[seat], {"move": move}, **headers)

    @contextmanager
    def stream(self, path, token=None, **headers):
        with self.client.stream("GET", path, headers=headers_of(token, **headers)) as response:
            if response.status_code != 200:
                response.read()
            yield Stream(response)


@contextmanager
def running_site(
    path=":memory:",
    *,
    rules=(),
    readonly=False,
    token=HOST,
    bots=None,
    wrap=None,
    timeout=PATIENCE,
    now=None,
    **limits,
):
    rules = [Counting, Secrets, *rules]
    with ludolog.open(path, rules=rules, readonly=readonly, timeout=timeout, now=now) as store:
        limits = Limits(**{"poll_seconds": 0.02, **limits})
        app = create_app(store, token=token, limits=limits, bots=bots)
        with serving(wrap(app) if wrap else app) as address:
            site = Site(store, address)
            with site.client:
                yield site
