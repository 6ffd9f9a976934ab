"""The installed WebKitGTK, which has Safari's engine, on a screen of its own."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx

from tests.page.driven import PATIENCE, Driven
from tests.programs import require

ROUTES = {
    "Navigate": "POST url",
    "FindElement": "POST element",
    "ElementClick": "POST element/{id}/click",
    "ElementSendKeys": "POST element/{id}/value",
    "GetElementText": "GET element/{id}/text",
    "GetElementRect": "GET element/{id}/rect",
    "ExecuteScript": "POST execute/sync",
    "PerformActions": "POST actions",
    "SetWindowRect": "POST window/rect",
}


class WebKit(Driven):
    def __init__(self, client):
        self._client = client
        wanted = {"timeouts": {"implicit": 1000 * PATIENCE}}
        session = self._call("POST", "session", {"capabilities": {"alwaysMatch": wanted}})
        self._session = f"session/{session['sessionId']}"

    def send(self, command, **parameters):
        method, route = ROUTES[command].format(**parameters).split()
        body = parameters if method == "POST" else None
        return self._call(method, f"{self._session}/{route}", body)

    def close(self):
        self._call("DELETE", self._session, None)

    def _call(self, method, route, body):
        answer = self._client.request(method, route, json=body)
        assert answer.is_success, answer.text
        return answer.json()["value"]


@contextmanager
def running(command, **settings):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **settings) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def webkit(home):
    for program in ("WebKitWebDriver", "Xvfb"):
        require(shutil.which(program) is None and f"there is no {program} on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
        display = stack.enter_context(running(screen, stdout=subprocess.PIPE, text=True))
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "DISPLAY": f":{display.stdout.readline().strip()}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # the screen has no GPU
        }
        command = ["WebKitWebDriver", f"--port={port}"]
        driver = stack.enter_context(running(command, env=environment, stdout=subprocess.DEVNULL))
        address = f"http://127.0.0.1:{port}/"
        client = httpx.Client(base_url=address, timeout=2 * PATIENCE, trust_env=False)
        stack.enter_context(client)
        deadline = time.monotonic() + PATIENCE
        while not _answers(client):
            assert driver.poll() is None and time.monotonic() < deadline, "WebKit did not start"
            time.sleep(0.1)
        browser = WebKit(client)
        stack.callback(browser.close)
        yield browser


def _answers(client):
    try:
        return client.get("status").is_success
    except httpx.TransportError:
        return False
