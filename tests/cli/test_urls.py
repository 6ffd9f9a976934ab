"""`--db` as a URL. A store in a file stands in for the server, so nothing is connected to."""

import os

import pytest

import ludolog
from ludolog.cli.urls import shown
from tests.cli.terminal import printed

URL = "postgresql://club:sesame-" + "x" * 60 + "@db.invalid/games"


@pytest.fixture(autouse=True)
def opened(folder, tmp_path_factory, monkeypatch):
    """What `ludolog.open` was given, but for memory."""
    given, real, path = [], ludolog.open, tmp_path_factory.mktemp("server") / "stand-in.db"

    def stand_in(db, **settings):
        if db == ":memory:":
            return real(db, **settings)
        given.append(db)
        return real(path, **settings)

    monkeypatch.setattr(ludolog, "open", stand_in)
    return given


@pytest.mark.parametrize(
    ("url", "safe"),
    [
        ("postgresql://u:p@h:5432/d", "postgresql://u:***@h:5432/d"),
        ("postgres://u:p@/s:w@h/d", "postgres://u:***@h/d"),
        ("postgresql://h/d?password=p@ss&user=u", "postgresql://h/d?password=***&user=u"),
        ("postgresql://u@h:5432/d", "postgresql://u@h:5432/d"),
        ("odd://a:b@c.db", "odd://a:b@c.db"),
    ],
)
def test_only_a_password_is_hidden(url, safe):
    assert shown(url) == safe


@pytest.mark.parametrize(
    "command",
    ["play g", "simulate rune --games 1 --store", "backup copy.db"],
)
def test_a_url_is_opened_as_given_and_named_without_its_password(opened, command):
    printed(f"new rune --name g --db {URL}")
    output = printed(f"{command} --db {URL}")
    assert "postgresql://club:***@db.invalid/games" in output and "sesame" not in output
    assert set(opened) == {URL}
    assert set(os.listdir()) <= {"copy.db"}


def test_a_hint_leaves_out_the_url_of_the_environment(monkeypatch):
    monkeypatch.setenv("LUDOLOG_DB", URL)
    assert printed("play rune --name g").endswith("To resume: ludolog play g\n")


@pytest.mark.parametrize(
    "words", ["{}", "list {}", "show {}", "show g --seat={}", "backup {}", "import {}"]
)
def test_a_url_in_the_wrong_place_is_refused_without_its_password(words):
    assert "sesame" not in printed(words.format(URL), status=2)
