"""`--db` as a URL."""

import os

import pytest

from ludolog.cli.urls import shown
from tests.cli.terminal import data, printed
from tests.cluster import PASSWORD

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def url(cluster):
    return cluster.url()


@pytest.mark.parametrize(
    ("url", "safe"),
    [
        ("postgresql://u:p@h:5432/d", "postgresql://u:***@h:5432/d"),
        ("postgres://u:p@/s:w@h/d", "postgres://u:***@h/d"),
        ("postgresql://h/d?password=p@ss&user=u", "postgresql://h/d?password=***&user=u"),
        ("postgresql://u@h:5432/d", "postgresql://u@h:5432/d"),
        ("postgresql+psycopg://u:p@h", "postgresql+psycopg://u:***@h"),
        ("C://a:b@c.db", "C://a:b@c.db"),
    ],
)
def test_only_a_password_is_hidden(url, safe):
    assert shown(url) == safe


def test_commands_work_on_a_url_and_name_it_without_its_password(cluster, url):
    printed(f"new rune --name g --db '{url}'")
    for command in "play g", "simulate rune --games 1 --store", "backup copy.db":
        output = printed(f"{command} --db '{url}'")
        assert url.replace(PASSWORD, "***") in output and PASSWORD not in output
    assert os.listdir() == ["copy.db"]
    assert " events with PostgreSQL " in printed(f"verify --db '{url}'")
    other = cluster.url()
    assert printed(f"restore copy.db --db '{other}'").endswith(
        f"{other.replace(PASSWORD, '***')}.\n"
    )
    assert data(f"list --db '{other}'") == data(f"list --db '{url}'") != []


def test_a_hint_leaves_out_the_url_of_the_environment(url, monkeypatch):
    monkeypatch.setenv("LUDOLOG_DB", url)
    assert printed("play rune --name g").endswith("To resume: ludolog play g\n")


@pytest.mark.parametrize(
    "words", ["{}", "list {}", "show {}", "show g --seat={}", "backup {}", "import {}"]
)
def test_a_url_in_the_wrong_place_is_refused_without_its_password(words):
    misplaced = f"postgresql://club:{PASSWORD * 9}@db.invalid/games"  # messages cut it short
    assert PASSWORD not in printed(words.format(misplaced), status=2)
