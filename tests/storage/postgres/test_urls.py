"""A URL's password shows nowhere. Every URL here leads to our own cluster, or is never followed."""

import logging
import subprocess
import sys
import traceback

import pytest

import ludolog
from tests.cluster import PASSWORD


@pytest.fixture(autouse=True)
def no_password_in_any_log(caplog, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("", "psycopg", "psycopg.pool"):
        caplog.set_level(logging.DEBUG, name)
    yield
    logged = [record.getMessage() for record in caplog.get_records("call")]
    assert "s3cret" not in str([logged, capfd.readouterr()]) and not any(tmp_path.iterdir())


def refusal(url):
    with pytest.raises(ludolog.LudologError) as caught:
        ludolog.open(url)
    error = caught.value
    assert error.__cause__ is None and error.__context__ is None
    assert "s3cret" not in "".join(traceback.format_exception(error)) + repr(vars(error))
    return error


def test_a_store_shows_where_it_is_but_not_its_password(cluster):
    in_query = cluster.url().replace(f":{PASSWORD}", "") + f"&password={PASSWORD}"
    for url in (cluster.url(), in_query, cluster.url().replace("postgresql:", "postgres:")):
        with ludolog.open(url) as store:
            shown = repr([store, store.create("rune"), store.verify()])
        assert "club@" in shown and "schema=store_" in shown and "s3cret" not in shown


def test_a_refusal_by_the_server_gives_its_reason(cluster):
    wrong = refusal(cluster.database(password="s3cret-but-wrong"))
    assert wrong.code == "cannot-open" and "password authentication failed" in wrong.message
    assert '"nowhere" does not exist' in refusal(cluster.database("nowhere")).message


@pytest.mark.parametrize("password", ["a@s3cret", "s3cret/a", "s3cret?a", "s3cret%zz", "s3cret%ff"])
def test_a_password_that_is_not_escaped_is_refused_unseen(cluster, password):
    assert refusal(cluster.database(password=password)).code == "bad-url"


@pytest.mark.parametrize(
    "mistake",
    [
        lambda url: url.replace("postgresql:", "postgresql+psycopg:"),
        lambda url: url.replace("://", ":/"),
        lambda url: f" {url}",
        lambda url: f"{url}?password=a&s3cret",
        lambda url: f"{url}?schema=s3cret;",
        lambda url: url.replace("club:s3cret-Pa55@", "").replace("54329", PASSWORD),
        lambda url: f"dbname=club password={PASSWORD}",
    ],
)
def test_a_mistaken_url_is_refused_unseen_and_makes_no_file(cluster, mistake):
    assert refusal(mistake(cluster.database())).code == "bad-url"


def test_a_missing_extra_is_named(cluster):
    script = "import sys, ludolog; sys.modules['psycopg'] = None; ludolog.open(input())"
    done = subprocess.run(
        [sys.executable, "-c", script], input=cluster.url(), text=True, capture_output=True
    )
    assert 'pip install "ludolog[postgres]"' in done.stderr and "s3cret" not in done.stderr
