from contextlib import ExitStack

import pytest

import ludolog
from ludolog.server import create_app
from tests.page.chromium import NoBrowser, chromium
from tests.page.club import HOST_TOKEN, Club, RestartableClub
from tests.page.tab import Tab
from tests.programs import require
from tests.server.serving import serving
from tests.toys import Counting, Secrets


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test in a browser takes seconds, so each is slow."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


# Playwright keeps an event loop running in this thread, which other tests must not meet.
@pytest.fixture(scope="package")
def browser():
    with ExitStack() as stack:
        try:
            yield stack.enter_context(chromium())
        except NoBrowser as missing:
            require(str(missing))


@pytest.fixture(scope="package")
def window(browser):
    """Opening a window is slow, and the page keeps no cookies or storage, so tests share one."""
    context = browser.new_context(
        viewport={"width": 960, "height": 600}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.new_page()  # the window would close with its last tab
    return context


@pytest.fixture
def visit(browser, window):
    """Open an address in a new tab: in a window of its own, given settings. None may fault."""
    tabs = []

    def open_tab(url, *, script=None, **settings):
        tabs.append(Tab(browser.new_context(**settings) if settings else window, url, script))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        (tab.page if tab.page.context is window else tab.page.context).close()
    assert [fault for tab in tabs for fault in tab.faults] == []


@pytest.fixture
def store():
    with ludolog.open(":memory:", rules=[Counting, Secrets]) as store:
        yield store


@pytest.fixture
def club(browser, store):
    with serving(create_app(store, token=HOST_TOKEN)) as address:
        yield Club(address)


@pytest.fixture
def restartable_club(browser, store):
    club = RestartableClub(store)
    yield club
    club.stop()
