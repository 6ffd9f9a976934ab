"""A running server, and the links that lead to it."""

import threading
from urllib.parse import urlencode

import httpx

from ludolog.server import create_app, running

HOST_TOKEN = "the-host-of-the-page-tests"


class Club:
    def __init__(self, address):
        self.address = address.rstrip("/") + "/"

    def link(self, **address):
        return f"{self.address}#{urlencode(address)}"

    def host_link(self, **address):
        return self.link(token=HOST_TOKEN, **address)

    def watch_link(self, game, **address):
        watch = self.as_host("GET", f"games/{game}/table")["spectator_token"]
        return self.link(game=game, **address, watch=watch)

    def seat_links(self, game):
        tokens = self.as_host("POST", f"games/{game.name}/tokens")["tokens"]
        return [self.link(game=game.name, token=token) for token in tokens]

    def as_host(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {HOST_TOKEN}"}
        url = self.address + path
        # Plain HTTP: loading the system's certificates would be most of the call's cost.
        answer = httpx.request(
            method, url, headers=headers, json=body, trust_env=False, verify=False
        )
        return answer.raise_for_status().json()


class RestartableClub(Club):
    """A server that can be stopped, and started again at the same address."""

    def __init__(self, store):
        self._store, self._port = store, 0
        self.start()

    def start(self, store=None):
        self._store = store or self._store
        listener = running.listen("127.0.0.1", self._port)
        self._port = listener.getsockname()[1]
        super().__init__(running.address_of(listener))
        self._server = running.Server(create_app(self._store, token=HOST_TOKEN))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join(20)
