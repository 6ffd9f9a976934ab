"""From format 1. tests/fixtures compares the migrated games with their frozen values."""

import json
import lzma
import sys

import pytest

import ludolog
from ludolog import CorruptLog, StorageError
from ludolog.storage.sqlite.backend import SQLiteBackend
from tests.fixtures.observing import assert_keeps, observe
from tests.fixtures.test_format_1 import GAMES
from tests.store.files import dump, open_store, sql, tamper
from tests.store.harm import FORMAT_1, PAGE, flip, leaf_with, old_store, processes, root_page, zero
from tests.store.releases import old_program

RUNE = [name for name in GAMES if name.startswith("rune")]
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


def assert_frozen(store, names):
    for name in names:
        frozen = json.loads(lzma.decompress((FORMAT_1 / f"{name}.json.xz").read_bytes()))
        for branch, then in frozen.items():
            assert_keeps(observe(store.game(name, branch)), then)


def test_a_file_opened_read_only_gives_its_frozen_values_and_is_left_untouched(path, tmp_path):
    before = old_store(path).read_bytes()
    with ludolog.open(path, readonly=True) as store:
        assert_frozen(store, RUNE)
        seen = store.games(), store.results(), store.changes(limit=50), store.games(over=False)
        assert store.verify().ok
        with pytest.raises(StorageError, match="read-only"):
            store.game("rune-duel").undo()
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]
    with ludolog.open(path) as store:
        now = store.games(), store.results(), store.changes(limit=50), store.games(over=False)
        assert now == seen


def test_the_results_keep_their_columns_and_the_feed_begins_with_the_past(path):
    results = sql(old_store(path), "SELECT * FROM results ORDER BY 1, 2, 3")
    commands = sql(path, "SELECT count(*) FROM events WHERE kind != 'auto'")
    with ludolog.open(path) as store:
        changes = store.changes(limit=10_000)
        assert [(len(changes),)] == commands
        own = [change.revision for change in changes if change.game == "rune-duel"]
        assert own == sorted(set(own))
    assert [row[:11] for row in sql(path, "SELECT * FROM results ORDER BY 1, 2, 3")] == results


# Races. tests/store/test_upgrading.py has more, beside a writer of the old release.


def migrate(path, ready=None):
    """The migration alone, without the replays that fill the index afterwards."""
    if ready is not None:
        ready.wait()
    SQLiteBackend(str(path), create=False, readonly=False, synchronous="full", timeout=60).close()


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    migrate(path := old_store(tmp_path_factory.mktemp("migrated") / "club.db"))
    return sorted(dump(path))


def start_migrating(path, count):
    ready = processes().Barrier(count + 1)
    started = [processes().Process(target=migrate, args=(path, ready)) for _ in range(count)]
    for process in started:
        process.start()
    ready.wait()
    return started


@needs_signals
@pytest.mark.parametrize("is_damaged", [False, True])
def test_processes_that_race_to_migrate_all_succeed_and_do_it_once(path, migrated, is_damaged):
    old_store(path)
    if is_damaged:
        zero(path, root_page(path, "branches_by_name"))
    racers = start_migrating(path, 4)
    assert [racer.join() or racer.exitcode for racer in racers] == [0] * 4
    assert len(list(path.parent.glob("*.damaged-*"))) == is_damaged
    games = ('INSERT INTO "events"', 'INSERT INTO "metadata"', 'INSERT INTO "feed"')
    found = [[line for line in lines if line.startswith(games)] for lines in (dump(path), migrated)]
    assert sorted(found[0]) == found[1] and found[1]


# Games that cannot be read

HARM = {
    "a move": lambda path: tamper(path, "UPDATE events SET ply = 99 WHERE game = 1 AND id = 15"),
    "a creation": lambda path: tamper(path, "UPDATE events SET time = 0 WHERE game = 1 AND id = 1"),
    "a name": lambda path: tamper(
        path, "UPDATE events SET name = 'rune-imported' WHERE game = 1 AND id = 1"
    ),
    "a zeroed page": lambda path: zero(path, leaf_with(path, 1, 10)[0]),
    "its first page": lambda path: zero(path, leaf_with(path, 1, 1)[0]),
}


@pytest.mark.parametrize("readonly", [False, True])
@pytest.mark.parametrize("harm", HARM)
def test_a_damaged_game_holds_up_no_other(path, harm, readonly):
    HARM[harm](old_store(path))
    others = [name for name in RUNE if name != "rune-duel"]
    with ludolog.open(path, readonly=readonly, synchronous="normal") as store:
        assert_frozen(store, others)
        assert [info.id for info in store.games()] == list(range(1, 12))
        assert store.games()[0].name == ("#1" if harm == "a name" else "rune-duel")
        with pytest.raises(CorruptLog):
            store.game(1).export()
        if not readonly:
            ply = store.game("tikal-basic").position.ply
            assert store.game("tikal-basic").undo().ply == ply - 1
            assert store.create("rune").id == 12


@pytest.mark.parametrize("readonly", [False, True])
def test_a_branch_that_began_on_a_lost_page_is_damaged_and_not_missing(path, readonly):
    ((checksum,),) = sql(old_store(path), "SELECT checksum FROM events WHERE (game, id) = (1, 35)")
    zero(path, path.read_bytes().index(checksum) // PAGE)
    with ludolog.open(path, readonly=readonly) as store, pytest.raises(CorruptLog):
        store.game("rune-duel", "what-if")


def test_the_rows_of_a_damaged_game_stay_as_they_were(path):
    HARM["a creation"](old_store(path))
    rows = "SELECT * FROM events WHERE game = 1 AND kind != 'branch'"
    before = sql(path, rows)
    migrate(path)
    assert sql(path, rows) == before


@pytest.mark.parametrize("readonly", [False, True])
@pytest.mark.parametrize("page", ["heads", "results", "snapshots", "games_by_name", "tokens"])
def test_a_zeroed_cache_or_index_holds_up_no_game(path, page, readonly):
    results = len(sql(old_store(path), "SELECT * FROM results"))
    zero(path, root_page(path, page))
    with ludolog.open(path, readonly=readonly, synchronous="normal") as store:
        assert_frozen(store, RUNE[:1])
        assert sorted(info.name for info in store.games() if not info.damaged) == GAMES
        assert len(store.results(branches=True)) == results
        assert readonly or store.game("rune-duel").undo()


def test_a_flipped_index_of_names_is_not_carried_over(path):
    flip(old_store(path), b"tikal-basic", 11, page=root_page(path, "games_by_name"))
    with ludolog.open(path, synchronous="normal") as store:
        assert [store.game(name).id for name in ("tikal-basic", "tikal-auction")] == [4, 5]


# The first release itself


@pytest.fixture
def old(path, tmp_path_factory):
    with old_program(1, tmp_path_factory) as old:
        old.open(path)
        yield old


def test_stored_names_that_are_the_same_in_nfc_stay_distinct(old, path):
    names = "\u212b", "\u00c5"  # the angstrom sign, and the letter that it stands for
    for game in names:
        old(f"bool(game := store.create('counting', {game!a}))")
        for amount, branch in enumerate(names, 1):
            old(f"game.branch({branch!a}).play('add {amount}').ply")
    with open_store(path) as store:
        copy = store.import_record(store.game(names[1]).export(), "copy")
        assert [store.game(name).id for name in names] == [1, 2]
        for game in (*names, copy.name):
            assert [store.game(game, one).position.scores for one in names] == [(1, 0), (2, 0)]


def test_a_game_whose_rules_are_missing_is_migrated_and_plays_once_they_are_back(old, path):
    old("store.create('counting', 'open', ['Ann', 'Bo']).play('add 1').ply")
    old("store.create('counting', 'over', options={'goal': 2}).play('add 2').ply")
    old("store.create('rune', 'duel').revision, store.close()")
    with ludolog.open(path) as store:
        assert [(info.name, info.is_over) for info in store.games()][:2] == [
            ("open", False),
            ("over", True),
        ]
        assert store.game("duel").position.ply == 0 and store.verify().ok
        assert [result.score for result in store.results()] == [2, 0]
    with open_store(path) as store:
        assert [info.name for info in store.games(awaiting="Bo")] == ["open"]
        assert store.game("open").play("add 3").scores == (1, 3) and store.verify().ok


def test_the_tokens_and_bots_of_the_first_release_survive(old, path):
    pytest.importorskip("fastapi")
    from fastapi.testclient import TestClient

    from ludolog.server import create_app

    host = {"Authorization": "Bearer host"}
    creating = {
        "json": {"rules": "counting", "name": "g"},
        "headers": host | {"Idempotency-Key": "1"},
    }
    app = "__import__('ludolog.server').server.create_app(store, token='host')"
    old(f"bool(web := __import__('fastapi.testclient').testclient.TestClient({app}))")
    tokens = old(f"web.post('/games', **{creating}).json()")["tokens"]
    seating = {"json": {"bot": "random"}, "headers": host}
    assert old(f"web.put('/games/g/bots/1', **{seating}).status_code") < 300
    old("store.close()")
    with open_store(path) as store, TestClient(create_app(store, token="host")) as web:
        assert web.post("/games", **creating).json()["tokens"] == tokens
        ann = {"Authorization": f"Bearer {tokens[0]}"}
        assert web.post("/games/g/moves", json={"move": "add 1"}, headers=ann).status_code == 200
        cursor = store.changes()[1].cursor
        assert [change.seat for change in store.changes(cursor, wait=60)] == [1]
