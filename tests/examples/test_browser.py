"""The page with no server, built as its README says, and played in Chromium."""

import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.page.chromium import NoBrowser, chromium
from tests.programs import require
from tests.test_docs import ROOT

EXAMPLE = ROOT / "examples" / "browser"

pytestmark = pytest.mark.slow


@pytest.fixture
def address():
    if not (EXAMPLE / "node_modules" / "pyodide").exists():
        require("Pyodide is missing: run `npm install --prefix examples/browser`")
    subprocess.run([sys.executable, EXAMPLE / "build.py"], check=True)
    files = partial(SimpleHTTPRequestHandler, directory=EXAMPLE / "dist")
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page(address):
    try:
        with chromium() as browser:
            page, faults, fetched = browser.new_page(), [], []
            page.set_default_timeout(180_000)
            page.on("pageerror", lambda error: faults.append(error))
            page.context.on("request", lambda request: fetched.append(request.url))
            page.goto(address)
            yield page
    except NoBrowser as missing:
        require(str(missing))
    assert faults == []
    assert [url for url in fetched if not url.startswith(address)] == []


def log(page):
    """The moves that the page lists, oldest first, once Python and the bot have finished."""
    page.wait_for_selector("#table:not([hidden], [disabled]), #alert:not(:empty)")
    assert page.inner_text("#alert") == ""
    return page.eval_on_selector_all(
        "#played li", "lines => lines.map(line => line.firstChild.data).reverse()"
    )


def lay_a_card(page):
    page.locator("#board [data-spot$='-r1']").first.click()
    page.locator("#board .offered").last.click()
    return log(page)


def test_a_game_is_played_undone_branched_and_found_again_after_a_reload(page):
    assert log(page) == []
    (lay,) = lay_a_card(page)
    assert lay.startswith("Player: Lay card")
    page.locator("#board [data-spot=deck]").click()
    assert [line.split(":")[0] for line in log(page)] == ["Player", "Player", "Bot", "Bot"]

    page.click("#undo")  # the bot's reply goes too
    assert log(page) == [lay]
    page.locator("#board [data-spot=deck]").click()
    main = log(page)

    page.locator("text=Try another").last.click()
    assert (log(page), page.input_value("#branch")) == ([], "try-1")
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_selector("#board .hand")
    branch = lay_a_card(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.reload()
    assert (log(page), page.input_value("#branch")) == (branch, "try-1")
    page.select_option("#branch", "main")
    assert log(page) == main

    page.click("summary")
    while page.locator("#moves button").count():
        page.locator("#moves button").last.click()
        log(page)
    assert page.inner_text("#status").startswith(("Bot wins.", "Player wins.", "It is a draw."))

    page.click("#new")
    assert (log(page), page.input_value("#game")) == ([], "rune-2")
