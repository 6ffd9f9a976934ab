"""A real server for tests that need sockets: streams, and browsers."""

import threading
from contextlib import contextmanager

import uvicorn

from ludolog.server import running


@contextmanager
def serving(app):
    """Run an app, ours or one that mounts ours, on a free loopback port. Gives its address."""
    if hasattr(app.state, "service"):
        server = running.Server(app)
    else:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
    with running.listen("127.0.0.1", 0) as listener:
        address = running.address_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join(20)
    assert not thread.is_alive(), "the server did not stop"
