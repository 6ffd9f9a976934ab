"""A running server, and the links that lead to it."""

from urllib.parse import urlencode

import httpx

HOST_TOKEN = "the-host-of-the-page-tests"


class Club:
    def __init__(self, address):
        self.address = address.rstrip("/") + "/"

    def link(self, **place):
        return f"{self.address}#{urlencode(place)}"

    def host_link(self, **place):
        return self.link(token=HOST_TOKEN, **place)

    def seat_links(self, game):
        headers = {"Authorization": f"Bearer {HOST_TOKEN}"}
        url = f"{self.address}games/{game.name}/tokens"
        tokens = httpx.post(url, headers=headers, trust_env=False).json()["tokens"]
        return [self.link(game=game.name, token=token) for token in tokens]
