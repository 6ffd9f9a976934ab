"""Damage to a file's pages: its indexes, its caches, its schema and its end."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress

import pytest

import ludolog
from benchmarks import damage
from ludolog import Conflict, CorruptLog, StorageError
from tests.store.files import open_store, sql
from tests.store.harm import (
    NAMES,
    PAGE,
    contents,
    fill_club,
    flip,
    leaf_with,
    old_store,
    root_page,
    zero,
)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("club") / "club.db"
    return path, fill_club(path)


@pytest.fixture
def club(original, path):
    shutil.copy(original[0], path)
    return original[1]


def ignores_writable_schema():
    with closing(sqlite3.connect(":memory:")) as db, suppress(sqlite3.OperationalError):
        db.executescript("PRAGMA writable_schema = ON; DELETE FROM sqlite_master")
        return False
    return True


opens_such_files = pytest.mark.skipif(
    ignores_writable_schema(), reason="this SQLite refuses such a file, which salvage still reads"
)


def codes(verification):
    return {problem.code for problem in verification.problems}


@pytest.mark.parametrize("index", ["metadata_by_lookup", "names_by_lookup"])
@pytest.mark.parametrize("bit", [0, 1, 2])
@pytest.mark.parametrize("part", ["the text", "the game's number"])
def test_a_flipped_index_neither_swaps_nor_hides_a_name(club, path, index, bit, part):
    for name in (b"friday", b"what-if"):
        kind = b"name" if name == b"friday" else b"branch"
        entry = kind + name if index == "metadata_by_lookup" else name + kind
        offset = entry.index(name) if part == "the text" else len(entry)
        flip(path, entry + b"\3", offset, page=root_page(path, index), bit=bit)
    with open_store(path) as store:
        for branch, ply in (("main", 40), ("what-if", 6)):
            try:
                game = store.game("friday", branch)
            except CorruptLog:
                assert part == "the game's number"
            else:
                assert (game.id, game.branch_name, game.position.ply) == (3, branch, ply)
        with pytest.raises((Conflict, CorruptLog)):
            store.create("counting", "friday")
        with pytest.raises((Conflict, CorruptLog)):
            store.game(3).branch("what-if")
        assert codes(store.verify()) == {"corrupt-file"}
        assert store.verify(rebuild=True).ok and contents(store) == club


def test_a_name_that_cannot_be_looked_up_is_reported_and_rebuilt(club, path):
    sql(path, "UPDATE metadata SET lookup = 'x' WHERE kind = 'name' AND value = 'friday'")
    with open_store(path) as store:
        assert [(found.game, found.code) for found in store.verify().problems] == [
            ("friday", "bad-cache")
        ]
        assert store.verify(rebuild=True).ok and store.game("friday").id == 3


def test_a_branch_whose_name_is_lost_is_not_left_out_of_a_record(club, path):
    sql(path, "DELETE FROM metadata WHERE kind = 'branch'")
    with open_store(path) as store, pytest.raises(CorruptLog):
        store.game("friday").export()


CACHES = ["branch_heads", "snapshots", "results", "playing", "feed"]
INDEXES = ["metadata_by_lookup", "names_by_lookup", "events_by_branch", "commands_by_key"]


@pytest.mark.parametrize("name", CACHES + INDEXES)
def test_a_zeroed_cache_or_index_hides_no_game_and_is_rebuilt(club, path, tmp_path, name):
    with open_store(path) as store:
        results, cursor = store.results(), store.cursor
    zero(path, root_page(path, name))
    damaged = path.read_bytes()
    with open_store(path) as store, open_store(path) as rival:
        assert {day: store.game(day).export(seeds=True) for day in NAMES} == {
            day: record for day, (_, record) in club.items()
        }
        assert codes(store.verify()) - {"bad-cache"} == {"corrupt-file"}
        assert store.verify(rebuild=True).ok and store.verify().ok
        assert contents(rival) == club and rival.results() == results
        assert rival.cursor == cursor
        assert rival.game("monday").undo().ply == 39 == store.game("monday").position.ply
        store.backup(tmp_path / "backup.db")
    (kept,) = tmp_path.glob("club.damaged-*.db")
    assert kept.read_bytes()[100:] == damaged[100:]  # the header counts the copying


def test_a_rebuild_leaves_a_file_alone_if_rows_would_go(club, path):
    zero(path, leaf_with(path, 2, 10)[0])
    damaged = path.read_bytes()
    with open_store(path) as store:
        found = store.verify(rebuild=True).problems
    assert [(one.game, one.code) for one in found] == [
        (None, "corrupt-file"),
        ("tuesday", "corrupt-log"),
    ]
    assert all("ludolog salvage" in one.message for one in found)
    assert path.read_bytes() == damaged and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("first_id", [8, 30])
def test_a_zeroed_page_of_the_log_spares_other_games_and_the_plies_before_it(club, path, first_id):
    page, lost = leaf_with(path, 2, first_id)
    with open_store(path) as store:
        sound = max(event.ply for event in store.game("tuesday").events() if event.id < lost)
        records = [store.game("tuesday").export(at=ply) for ply in range(sound + 1)]
    zero(path, page)
    with open_store(path) as store:
        with pytest.raises(CorruptLog, match="sound up to ply") as refusal:
            store.game("tuesday").export()
        ply = int(refusal.value.message.partition("up to ply ")[2].partition(",")[0])
        assert ply >= sound - 2 and store.game("tuesday").export(at=ply) == records[ply]
        assert [info.name for info in store.games()] == list(NAMES)
        assert store.game("friday").export(seeds=True) == club["friday"][1]
        assert store.game("monday").undo().ply == 39


def test_an_undo_on_a_lost_page_does_not_bring_back_the_line_that_it_left(path):
    with open_store(path) as store:
        game = store.create("counting", "g", players=1)
        for _ in range(60):
            game.play("add 3")
        game.undo(to=5)
        for _ in range(3):
            game.play("add 1")
    data = path.read_bytes()
    for (checksum,) in sql(path, "SELECT checksum FROM events WHERE id >= 62"):  # from the undo on
        zero(path, data.index(checksum) // PAGE)
    with open_store(path) as store:
        assert store.game("g").at(5).scores == (15,)
        with pytest.raises(CorruptLog):
            store.game("g").at(6)


@opens_such_files
def test_a_file_that_is_cut_short_is_read_and_verified_but_not_written(club, path):
    path.write_bytes(path.read_bytes()[:-PAGE])
    with open_store(path) as store:
        assert store.game("monday").export(seeds=True) == club["monday"][1]
        assert "corrupt-file" in codes(store.verify())
        for refused in (store.game("monday").undo, lambda: store.backup(path.with_name("copy"))):
            with pytest.raises(CorruptLog, match=r"ludolog salvage.*ludolog restore"):
                refused()


@opens_such_files
@pytest.mark.parametrize("bit", [0, 7])
@pytest.mark.parametrize(
    "text",
    [
        b"depth INTEGER",
        b", ply INTEGER NOT",
        b"TABLE branch_heads",
        b"to_act TEXT,\n",
        b"append-only",
    ],
)
def test_a_flipped_schema_is_reported_and_salvaged(club, path, tmp_path, text, bit):
    flip(path, text, bit=bit)
    with open_store(path) as store:
        assert "corrupt-file" in codes(store.verify())
        with pytest.raises((CorruptLog, StorageError), match="ludolog salvage"):
            store.game("monday").undo()
    assert ludolog.salvage(path, tmp_path / "saved.db").lost == []
    with open_store(tmp_path / "saved.db") as saved:
        assert contents(saved) == club


@opens_such_files
@pytest.mark.parametrize("is_old", [False, True])
def test_a_file_that_has_lost_a_page_of_its_schema_can_be_verified(club, path, is_old):
    data = (old_store(path) if is_old else path).read_bytes()
    zero(path, data.index(b"CREATE TRIGGER guard_update") // PAGE)
    with open_store(path, readonly=True) as store:
        assert "corrupt-file" in codes(store.verify())


def test_a_feed_that_lacks_a_command_is_reported_and_made_anew(club, path):
    with open_store(path) as store:
        before = store.changes()
    sql(path, "DELETE FROM feed WHERE number = 7")
    with open_store(path) as store:
        assert codes(store.verify()) == {"bad-feed"}
        assert store.verify(rebuild=True).ok and store.verify().ok
        commands = [(change.game, change.revision) for change in store.changes()]
        assert sorted(commands) == sorted((change.game, change.revision) for change in before)
        with pytest.raises(Conflict):
            store.changes(before[-1].cursor)


def test_a_game_missing_from_the_index_of_turns_is_reported_and_rebuilt(club, path):
    sql(path, "DELETE FROM playing WHERE game = 1")
    with open_store(path) as store:
        assert codes(store.verify()) == {"bad-cache"}
        assert store.verify(rebuild=True).ok and len(store.games(player="Ann", over=False)) == 3


@pytest.mark.slow
def test_a_sample_of_the_campaign_finds_no_wrong_answer(tmp_path):
    counts = Counter()
    for seed, more, failure in damage.campaign(range(80), tmp_path):
        assert failure is None, f"Trial {seed}: {failure}"
        counts += more
    assert counts["found by verify"] > 50 and counts["games cut short"] > 5
