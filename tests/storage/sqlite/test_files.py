import os
import sqlite3
import stat
from contextlib import suppress

import pytest

import ludolog
from ludolog import StorageError
from ludolog.files import replace_file
from ludolog.storage.backend import FORMAT
from tests.playing import play_on
from tests.store.files import connections, needs_modes, open_store, sql


def refused_untouched(path):
    before = path.read_bytes()
    with pytest.raises(StorageError) as refusal:
        ludolog.open(path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]
    return refusal.value.code


@pytest.mark.parametrize("content", [b"\n", b"my shopping list\n" * 100])
def test_a_file_that_is_no_database_is_refused_untouched(path, content):
    path.write_bytes(content)
    assert refused_untouched(path) == "not-a-store"


@pytest.mark.parametrize("statement", ["CREATE TABLE events (a)", "PRAGMA application_id = 5"])
def test_another_programs_database_is_refused_untouched(path, statement):
    sql(path, statement)
    assert refused_untouched(path) == "not-a-store"


def test_a_newer_format_is_refused_untouched(path, store, game):
    store.close()
    sql(path, f"PRAGMA user_version = {FORMAT + 1}")
    assert refused_untouched(path) == "newer-format"


@pytest.mark.parametrize("settings", [{"create": False}, {"readonly": True}])
def test_a_mistyped_path_need_not_make_a_file(path, settings):
    with pytest.raises(ludolog.NotFound, match=r"club\.db"):
        ludolog.open(path, **settings)
    assert not path.exists()


def test_a_folder_or_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(StorageError, match="not a ludolog database"):
        ludolog.open(tmp_path)
    with pytest.raises(StorageError, match="Check its folder"):
        ludolog.open(tmp_path / "nowhere" / "club.db")


def test_a_path_is_only_a_path(tmp_path):
    name = "é 100%41#.db" if os.name == "nt" else "é 100%41?mode=ro#.db"  # Windows allows no ?
    with ludolog.open(tmp_path / name) as store:
        store.create("rune")
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_the_defaults_are_wal_and_full(path):
    with ludolog.open(path) as store:
        assert connections(store).read("PRAGMA synchronous") == [(2,)]
        assert connections(store).read("PRAGMA fullfsync") == [(1,)]
    assert sql(path, "PRAGMA journal_mode") == [("wal",)]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET ply = 9",
        "DELETE FROM events",
        "REPLACE INTO events SELECT * FROM events WHERE id = 2",
        "INSERT INTO events SELECT * FROM events WHERE 1 ON CONFLICT DO UPDATE SET ply = 9",
    ],
)
def test_the_triggers_refuse_to_change_the_log(path, game, statement):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        sql(path, statement)


def test_a_closed_store_says_so(store, game):
    store.close()
    for call in (lambda: game.position, lambda: game.play("act wait"), store.games, store.verify):
        with pytest.raises(StorageError, match="has been closed"):
            call()


def test_a_full_disk_loses_nothing_and_leaves_the_store_usable(store, game):
    ((pages,),) = connections(store).read("PRAGMA page_count")
    connections(store).read(f"PRAGMA max_page_count = {pages}")
    acknowledged = game.position
    with pytest.raises(StorageError, match="the disk is full"):
        for _ in range(1000):
            acknowledged = game.undo() if acknowledged.ply else game.play("act draw")
    assert game.position == acknowledged
    connections(store).read("PRAGMA max_page_count = 100000")
    assert game.play("act wait").ply == acknowledged.ply + 1 and store.verify().ok


def test_a_locked_file_is_reported_after_the_timeout(path, game):
    rival = sqlite3.connect(path, isolation_level=None)
    rival.execute("BEGIN IMMEDIATE")
    with open_store(path, timeout=0.01) as store:
        with pytest.raises(StorageError, match="locked by another program"):
            store.game("friday").play("act wait")
        rival.close()
        assert store.game("friday").play("act wait").ply == 1


def test_a_backup_holds_the_latest_commit_and_is_left_as_it_is_by_readers(tmp_path, store, game):
    copy = tmp_path / "copy.db"
    position = play_on(game, 20).position
    store.backup(copy)
    game.undo()
    copy.chmod(stat.S_IREAD)
    before = copy.read_bytes()
    with open_store(copy, readonly=True) as opened:
        assert opened.game("friday").position == position and opened.verify().ok
        with pytest.raises(StorageError, match="read-only"):
            opened.game("friday").undo()
    assert copy.read_bytes() == before


def test_a_backup_never_replaces_a_file(tmp_path, path, store, game):
    with pytest.raises(ludolog.Conflict, match="already exists"):
        store.backup(path)
    with pytest.raises(StorageError, match="Cannot write"):
        store.backup(tmp_path / "nowhere" / "copy.db")
    assert not [name for name in os.listdir(tmp_path) if not name.startswith("club.db")]


@pytest.mark.parametrize("mode", [0o600, 0o640])
@needs_modes
def test_a_backup_has_the_permissions_of_its_store(tmp_path, path, store, mode):
    path.chmod(mode)
    store.backup(tmp_path / "copy.db")
    assert stat.S_IMODE((tmp_path / "copy.db").stat().st_mode) == mode


def test_a_backup_is_not_put_beside_another_stores_wal(tmp_path, store):
    (tmp_path / "copy.db-wal").write_bytes(b"old commits")
    with pytest.raises(ludolog.Conflict, match=r"copy\.db-wal"):
        store.backup(tmp_path / "copy.db")


def test_a_read_only_store_sees_the_latest_commit_through_a_symbolic_link(tmp_path, path, game):
    (link := tmp_path / "elsewhere" / "link.db").parent.mkdir()
    with suppress(OSError):
        link.symlink_to(path)
    if not link.is_symlink():
        pytest.skip("Windows makes symbolic links only by privilege, and Wine makes none")
    game.play("act wait")
    with open_store(link, readonly=True) as store:
        assert store.game("friday").position.ply == 1


@needs_modes
def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    (file := tmp_path / "record.txt").write_text("old")
    file.chmod(0o640)
    (link := tmp_path / "link.txt").symlink_to(file)
    replace_file(link, b"new")
    assert (file.read_text(), stat.S_IMODE(file.stat().st_mode)) == ("new", 0o640)
    assert link.is_symlink() and len(list(tmp_path.iterdir())) == 2
