"""Tests that need another program."""

import os

import pytest


def require(missing):
    """Skip with this reason, if there is one. CI has every program, so there it is a failure."""
    if missing:
        if os.environ.get("LUDOLOG_REQUIRE_PROGRAMS") == "1":
            pytest.fail(f"LUDOLOG_REQUIRE_PROGRAMS is set, but {missing}", pytrace=False)
        pytest.skip(missing, allow_module_level=True)
