"""The installed Chromium, headless and kept off the network."""

import shutil
from contextlib import contextmanager

# The shell is the same engine without the browser's own windows, which cost more than the page.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"]
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
    "--disable-lcd-text",
    "--renderer-process-limit=1",
    "--disable-site-isolation-trials",
]


class NoBrowser(Exception):
    pass


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        raise NoBrowser("there is no chromium on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise NoBrowser("Playwright is not installed") from None
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()
