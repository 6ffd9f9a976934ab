"""What a test does when a program that it needs is not installed."""

import os

import pytest


def missing(reason):
    if os.environ.get("LUDOLOG_REQUIRE_PROGRAMS") == "1":
        pytest.fail(f"LUDOLOG_REQUIRE_PROGRAMS is set, but {reason}", pytrace=False)
    pytest.skip(reason)
