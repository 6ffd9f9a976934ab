import pytest

from docs import generate


@pytest.mark.parametrize("page", generate.PAGES)
def test_the_manuals_routes_and_limits_are_what_the_code_generates(page):
    written = (generate.HERE / page).read_text("utf-8")
    assert written == generate.current(page), "Run: python docs/generate.py"
