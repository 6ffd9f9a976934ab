"""The installed Firefox, headless and kept off the network.

Playwright drives only its own build of Firefox. Marionette is built into every other, and its
protocol is small: WebDriver's commands as JSON over a socket.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.page.tab import POINT_ON_SPOT

PATIENCE = 60  # seconds
PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into the profile
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.send("NewSession", timeouts={"implicit": 1000 * PATIENCE})

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value", result)

    def _receive(self):
        length = b""
        while (byte := self._stream.read(1)) != b":":
            assert byte, "Firefox closed the connection"
            length += byte
        return json.loads(self._stream.read(int(length)))

    def wait_for(self, selector):
        (element,) = self.send("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.send("ElementClick", id=self.wait_for(selector))

    def click_spot(self, spot):
        self.wait_for(f'[data-spot="{spot}"]')
        script = f"return ({POINT_ON_SPOT})(arguments[0])"
        x, y = self.send("ExecuteScript", script=script, args=[spot])
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def press(self, selector, keys):
        self.send("ElementSendKeys", id=self.wait_for(selector), text=keys)

    def text(self, selector):
        return self.send("GetElementText", id=self.wait_for(selector))


@contextmanager
def firefox(program, profile):
    lines = [
        f"user_pref({json.dumps(name)}, {json.dumps(value)});"
        for name, value in PREFERENCES.items()
    ]
    (profile / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + PATIENCE
        while not (port.exists() and port.read_text().strip()):
            assert process.poll() is None and time.monotonic() < deadline, "Firefox did not start"
            time.sleep(0.1)
        address = ("127.0.0.1", int(port.read_text()))
        with (
            socket.create_connection(address, 2 * PATIENCE) as link,
            link.makefile("rwb") as stream,
        ):
            yield Firefox(stream)
    finally:
        process.terminate()
        process.wait(PATIENCE)
