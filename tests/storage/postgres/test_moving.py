"""A store goes from SQLite to PostgreSQL and back, and loses nothing."""

import json
import lzma
import stat
import traceback
from functools import partial

import pytest

import ludolog
from tests.cluster import PASSWORD
from tests.fixtures import test_format_1 as frozen
from tests.server.sites import HOST, eventually, running_site
from tests.store.files import open_store


@pytest.fixture(scope="module")
def stages(cluster, tmp_path_factory):
    """The games of format 1 in a migrated file, then in PostgreSQL, then in a file again."""
    folder = tmp_path_factory.mktemp("moving")
    first, url, last = folder / "first.db", cluster.url(), folder / "last.db"
    ludolog.restore(frozen.FROZEN / "games.db", first)
    ludolog.restore(frozen.FROZEN / "games.db", url)
    with ludolog.open(url) as store:
        store.backup(folder / "back.db")
    assert stat.S_IMODE((folder / "back.db").stat().st_mode) == 0o600
    ludolog.restore(folder / "back.db", last)
    with ludolog.open(first) as one, ludolog.open(url) as two, ludolog.open(last) as three:
        yield {"sqlite": one, "postgres": two, "back": three}


# tests/fixtures has the first stage.
@pytest.fixture(params=["postgres", "back"])
def store(stages, request):
    return stages[request.param]


@pytest.mark.slow
def test_the_frozen_games_look_as_they_did(store):
    frozen.test_the_database_is_whole(store)
    for name in frozen.GAMES:
        then = json.loads(lzma.decompress((frozen.FROZEN / f"{name}.json.xz").read_bytes()))
        now = {
            b.name: frozen.observe(store.game(name, b.name)) for b in store.game(name).branches()
        }
        assert list(now) == list(then)
        frozen.assert_keeps(now, then)


def test_the_frozen_keys_give_their_first_answers(store):
    frozen.test_frozen_keys_still_give_their_first_answers(store)


def test_ids_times_results_and_cursors_stay_as_they_were(stages, store):
    first = stages["sqlite"]
    assert store.games() == first.games() and store.results() == first.results() != []
    assert store.games(over=False) == first.games(over=False)
    assert store.changes(limit=10_000) == first.changes(limit=10_000)


def test_a_site_keeps_its_tokens_its_bots_and_its_deleted_ids(cluster, tmp_path):
    with running_site(tmp_path / "club.db") as site:
        table = site.table("counting", players=2)
        site.store.delete(site.store.create("counting").name)
        site.call("PUT", f"{table.path}/bots/1", HOST, {"bot": "random"}).raise_for_status()
        cursor = site.store.cursor
        site.store.backup(tmp_path / "moving.db")
    ludolog.restore(tmp_path / "moving.db", url := cluster.url())
    with running_site(url) as site:
        site.play(table, 0, "add 1").raise_for_status()
        eventually(lambda: site.read(table.path)["ply"] == 2)
        assert [change.seat for change in site.store.changes(cursor)] == [0, 1]
        assert site.store.create("counting").id == 3


def test_games_in_postgresql_are_replaced_only_on_request_and_are_kept(cluster, tmp_path):
    backup, url = tmp_path / "backup.db", cluster.url()
    with open_store(url) as store:
        store.create("rune", "early")
        store.backup(backup)
        store.create("rune", "late")
        cursor = store.cursor
        with pytest.raises(ludolog.StorageError) as refusal:
            ludolog.restore(backup, url, replace=True)
        assert refusal.value.code == "in-use" and list(tmp_path.iterdir()) == [backup]
    with pytest.raises(ludolog.Conflict) as refusal:
        ludolog.restore(backup, url)
    assert PASSWORD not in refusal.value.message
    kept = ludolog.restore(backup, url, replace=True).kept
    with open_store(url) as store, open_store(kept) as old:
        assert [info.name for info in old.games()] == ["early", "late"]
        assert [info.name for info in store.games()] == ["early"]
        store.create("rune", "late")
        with pytest.raises(ludolog.Conflict):
            store.changes(cursor)
        assert store.verify().problems == []


def test_a_url_in_place_of_a_file_is_refused_unseen(cluster):
    url = cluster.url()
    with open_store(url) as store:
        for call in (
            store.backup,
            lambda to: ludolog.restore(to, url),
            partial(ludolog.salvage, url),
        ):
            with pytest.raises(ludolog.LudologError) as refusal:
                call(url)
            assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
