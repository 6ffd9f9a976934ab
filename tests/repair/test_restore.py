import os
import shutil
import stat
import sys
from pathlib import Path

import pytest

import ludolog
from ludolog import BadOptions, Conflict, CorruptLog, NotFound, StorageError
from ludolog.store.seating import Seating, entries
from tests.playing import play_on
from tests.store.files import needs_modes, open_store, sql, tamper
from tests.store.harm import PAGE, contents, fill_club, old_store, processes, root_page, zero


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    club = fill_club(folder / "club.db")
    with open_store(folder / "club.db") as store:
        Seating(store).write(1, entries(tokens={0: b"hash"}))
        Seating(store).write(1, entries(bots={(1, None): "random"}))
        store.backup(folder / "backup.db")
        return folder / "backup.db", club, store.changes(), store.results()


@pytest.fixture
def backup(original, tmp_path):
    (tmp_path / "backups").mkdir()
    return Path(shutil.copy(original[0], tmp_path / "backups"))


@pytest.fixture
def club(original):
    return original[1]


def files_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def test_a_restore_keeps_ids_revisions_times_keys_tokens_and_cursors(original, backup, location):
    _, club, changes, results = original
    before = files_in(backup.parent)
    done = ludolog.restore(backup, location)
    assert (done.games, done.kept, done.lost) == (4, None, []) and files_in(backup.parent) == before
    with open_store(location) as store:
        assert (contents(store), store.changes(), store.results()) == (club, changes, results)
        assert store.changes(changes[-2].cursor) == changes[-1:]
        assert store.game("friday").branch("what-if", at=3, key="branching").position.ply == 6
        assert Seating(store).holder(b"hash") == (1, 0)
        assert Seating(store).bots(1) == {1: "random"}
        assert (store.verify().ok, store.verify().events) == (True, done.events)
        assert store.create("counting").id == 5


def test_a_store_with_games_is_replaced_only_on_request_and_is_kept(backup, club, location):
    with open_store(location) as store:
        store.create("counting", "newer").play("add 2")
        cursor = store.cursor
    with pytest.raises(Conflict, match="ludolog restore FILE --replace"):
        ludolog.restore(backup, location)
    kept = ludolog.restore(backup, location, replace=True).kept
    with open_store(location) as store, open_store(kept) as old:
        assert contents(store) == club and old.game("newer").position.scores == (2, 0)
        with pytest.raises(Conflict):
            store.changes(cursor)


def test_an_empty_store_is_replaced_without_a_request(backup, location):
    open_store(location).close()
    assert ludolog.restore(backup, location).kept is None


def test_a_store_that_this_process_has_open_is_refused(backup, location):
    with open_store(location) as store:
        game = store.create("counting")
        with pytest.raises(StorageError) as refusal:
            ludolog.restore(backup, location, replace=True)
        assert refusal.value.code == "in-use" and game.play("add 1").ply == 1
    assert os.listdir(backup.parent) == ["backup.db"]


def keep_open(path, pipe, writes):
    with open_store(path, readonly=not writes) as store:
        pipe.send(play_on(store.game("monday"), writes).position.ply)
        pipe.recv()
        try:
            pipe.send(store.game("monday").position.ply)
        except StorageError as error:
            pipe.send(error.code)


def start(path, writes):
    ours, theirs = processes().Pipe()
    (process := processes().Process(target=keep_open, args=(path, theirs, writes))).start()
    theirs.close()
    return process, ours, ours.recv()


@pytest.mark.parametrize("header_is_lost", [False, True])
@pytest.mark.parametrize("writes", [0, 3])
def test_a_store_that_another_process_has_open_is_refused(backup, path, writes, header_is_lost):
    ludolog.restore(backup, path)
    process, pipe, _ = start(path, writes)
    if header_is_lost:
        with path.open("rb+") as file:
            file.write(bytes(100))
    with pytest.raises(StorageError) as refusal:
        ludolog.restore(backup, path, replace=True)
    process.kill()
    process.join()
    pipe.close()
    assert refusal.value.code == "in-use"
    assert {*files_in(path.parent)} == {"club.db", "club.db-wal", "club.db-shm"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows replaces no file that is open")
def test_a_reader_that_holds_no_lock_learns_that_its_store_was_replaced(backup, path):
    shutil.copy(backup, path)
    process, pipe, _ = start(path, 0)
    ludolog.restore(backup, path, replace=True)
    pipe.send(None)
    assert pipe.recv() == "replaced"
    process.join()


@pytest.mark.parametrize("then", ["nothing", "the file is removed", "its header is lost"])
def test_a_killed_writers_wal_does_not_reach_the_restored_store(backup, club, path, then):
    ludolog.restore(backup, path)
    process, _, ply = start(path, 5)
    process.kill()
    process.join()
    assert Path(f"{path}-wal").stat().st_size and ply == 45
    if then == "the file is removed":
        path.unlink()
    elif then == "its header is lost":
        zero(path, 0)
    kept = ludolog.restore(backup, path, replace=True).kept
    with open_store(path) as store:
        assert contents(store) == club and store.verify().ok
    if then != "the file is removed":
        ludolog.salvage(kept, saved := path.with_name("saved.db"))
        with open_store(saved) as store:
            assert store.game("monday").position.ply == 45


HARM = {
    "a row": lambda file: tamper(file, "UPDATE events SET time = 0 WHERE game = 4 AND id = 2"),
    "a name": lambda file: sql(file, "UPDATE metadata SET value = 'Cy' WHERE value = 'Bo'"),
    "an index": lambda file: zero(file, root_page(file, "commands_by_key")),
    "the log": lambda file: zero(file, root_page(file, "events")),
    "its end": lambda file: file.write_bytes(file.read_bytes()[:-PAGE]),
    "its header": lambda file: zero(file, 0),
    "all of it": lambda file: file.write_bytes(b""),
}


@pytest.mark.parametrize("harm", HARM)
def test_a_damaged_backup_is_refused_before_the_store_is_touched(backup, path, harm):
    ludolog.restore(backup, path)
    HARM[harm](backup)
    before = files_in(path.parent), files_in(backup.parent)
    with pytest.raises((CorruptLog, NotFound, StorageError)) as refusal:
        ludolog.restore(backup, path, replace=True)
    assert str(backup) in refusal.value.message
    assert (files_in(path.parent), files_in(backup.parent)) == before


@pytest.mark.parametrize("harm", ["the log", "its end", "its header"])
def test_a_damaged_store_is_replaced_and_kept_byte_for_byte(backup, club, path, harm):
    ludolog.restore(backup, path)
    HARM[harm](path)
    damaged = path.read_bytes()
    with pytest.raises(Conflict):
        ludolog.restore(backup, path)
    assert Path(ludolog.restore(backup, path, replace=True).kept).read_bytes() == damaged
    with open_store(path) as store:
        assert contents(store) == club


def test_a_backup_of_the_first_release_is_restored_and_stays_as_it_is(tmp_path, location):
    before = old_store(backup := tmp_path / "old.db").read_bytes()
    assert ludolog.restore(backup, location).games == 11 and backup.read_bytes() == before
    with ludolog.open(location, readonly=True) as store:
        assert all(info.to_act is not None for info in store.games())
        assert store.game("rune-duel", "what-if").position.ply and store.changes(limit=1)


@needs_modes
def test_a_restored_store_keeps_its_permissions_and_its_link(backup, path, tmp_path):
    backup.chmod(0o400)
    ludolog.restore(backup, path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o660)
    (link := tmp_path / "link.db").symlink_to(path)
    kept = [Path(ludolog.restore(backup, link, replace=True).kept) for _ in range(2)]
    assert {stat.S_IMODE(file.stat().st_mode) for file in (path, *kept)} == {0o660}
    assert link.is_symlink() and kept[0] != kept[1]


def test_a_mistaken_argument_is_refused_and_changes_nothing(backup, path, tmp_path):
    sql(path, "CREATE TABLE recipes (name)")
    before = files_in(tmp_path), files_in(backup.parent)
    for source, target, error, cause in [
        (tmp_path / "nothing.db", path, NotFound, "no database"),
        (backup, backup, BadOptions, "the store itself"),
        (backup, ":memory:", BadOptions, "path is needed"),
        ("postgresql://ann:secret@localhost/club", path, BadOptions, "path is needed"),
        (backup, path, StorageError, "another program"),
        (backup, backup.parent, StorageError, "not a ludolog database"),
        (backup, tmp_path / "nowhere" / "club.db", StorageError, "nowhere"),
    ]:
        with pytest.raises(error, match=cause):
            ludolog.restore(source, target, replace=True)
    assert (files_in(tmp_path), files_in(backup.parent)) == before


@pytest.mark.parametrize("has_journal", [False, True])
def test_a_restore_that_is_blocked_at_its_last_step_leaves_no_trace(
    backup, path, monkeypatch, has_journal
):
    def blocked(*_):
        raise PermissionError(13, "Access is denied")

    with open_store(path) as store:
        store.create("counting", "mine")
    if has_journal:
        zero(path, 0)
        Path(f"{path}-journal").write_bytes(bytes(PAGE))
    before = files_in(path.parent)
    monkeypatch.setattr(Path, "replace", blocked)
    with pytest.raises(StorageError, match="Access is denied"):
        ludolog.restore(backup, path, replace=True)
    assert files_in(path.parent) == before and path.stat().st_nlink == 1


def test_a_backup_of_a_read_only_store_leaves_no_other_file(backup):
    backup.chmod(0o444)
    with open_store(backup, readonly=True) as store:
        store.backup(backup.with_name("second.db"))
    assert sorted(files_in(backup.parent)) == ["backup.db", "second.db"]
