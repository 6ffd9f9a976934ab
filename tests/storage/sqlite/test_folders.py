"""Stores in folders that are shared, cannot be written, or are on a full disk."""

import os
import signal
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import ludolog
from ludolog import StorageError
from ludolog.files import replace_file
from tests.playing import play_on
from tests.store.files import open_store
from tests.store.harm import in_child, processes

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs users and limits")
needs_two_users = pytest.mark.skipif(
    sys.platform == "win32" or os.geteuid() != 0, reason="only root can act as two users"
)
OWNER, GUEST = 65534, 65533


@pytest.fixture
def folder():
    """One that other users can reach, unlike `tmp_path`."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o1777)
        yield Path(name)


def become(user):
    # Everything is imported first: another user may be unable to read Python's own files.
    with tempfile.TemporaryDirectory() as name, open_store(Path(name, "first.db")) as store:
        store.create("counting").play("add 1")
        store.verify()
        store.backup(Path(name, "copy.db"))
    if os.geteuid() == 0:
        os.setegid(user)
        os.seteuid(user)


def refusal(call, *args):
    with pytest.raises(StorageError) as refused:
        call(*args)
    return refused.value


def create(path):
    with open_store(path) as store:
        store.create("counting", "g", players=1).play("add 2")


def use_without_permission(folder, file_mode, folder_mode):
    become(OWNER)
    (own := folder / "own").mkdir()
    create(path := own / "club.db")
    path.chmod(file_mode)
    own.chmod(folder_mode)
    with open_store(path) as store:
        refused = refusal(store.game("g").play, "add 1")
        store.backup(folder / "copy.db")
        assert store.game("g").position.scores == (2,) and store.verify().ok
        assert os.listdir(own) == ["club.db"]
        own.chmod(0o755)
        path.chmod(0o644)
        assert store.game("g").play("add 1").scores == (3,)
    with open_store(folder / "copy.db") as copy:
        return refused.code, refused.message, copy.game("g").position.scores


@pytest.mark.parametrize(
    ("file_mode", "folder_mode", "cause"),
    [(0o444, 0o755, "for this user"), (0o444, 0o555, "for this user"), (0o644, 0o555, "folder")],
)
def test_a_store_that_cannot_be_written_is_read_and_backed_up(
    folder, file_mode, folder_mode, cause
):
    code, message, copied = in_child(use_without_permission, folder, file_mode, folder_mode)
    assert (code, copied) == ("read-only", (2,)) and cause in message


def obey(user, path, pipe):
    """Keeps a store open as one user, and plays, looks or closes when told."""
    become(user)
    store = None
    for order in iter(pipe.recv, None):
        try:
            if order == "close":
                store = store.close()
                pipe.send(None)
                continue
            store = store or open_store(path, readonly=user == GUEST)
            game = store.game("g")
            pipe.send((game.play("add 1") if order == "play" else game.position).ply)
        except ludolog.LudologError as error:
            pipe.send(error.message)


@contextmanager
def person(user, path):
    ours, theirs = processes().Pipe()
    (process := processes().Process(target=obey, args=(user, path, theirs))).start()
    theirs.close()
    try:
        yield lambda order: ours.send(order) or ours.recv()
    finally:
        process.kill()
        process.join()


@needs_two_users
@pytest.mark.parametrize("mode", [0o644, 0o666])
def test_another_users_reading_never_locks_the_owner_out(folder, mode):
    create(path := folder / "club.db")
    os.chown(path, OWNER, OWNER)
    path.chmod(mode)
    with person(OWNER, path) as owner, person(GUEST, path) as guest:
        assert guest("look") == 1 and os.listdir(folder) == ["club.db"]
        for ply in (2, 3):  # the owner comes and goes between two looks
            assert (owner("play"), owner("close"), guest("look")) == (ply, None, ply)
        assert (owner("play"), guest("look"), owner("play"), guest("look")) == (4, 4, 5, 5)
        assert (owner("close"), guest("look"), guest("close"), guest("look")) == (None, 5, None, 5)
        assert {file.stat().st_uid for file in folder.iterdir()} == {OWNER}
        assert (owner("play"), guest("look")) == (6, 6)


@needs_two_users
def test_files_left_by_another_program_are_named_as_the_cause(folder):
    create(path := folder / "club.db")
    os.chown(path, OWNER, OWNER)
    for suffix in ("-wal", "-shm"):
        (leftover := Path(f"{path}{suffix}")).touch(0o644)
        os.chown(leftover, GUEST, GUEST)
    with person(OWNER, path) as owner:
        assert owner("look") == 1 and "belong to another user" in owner("play")


@contextmanager
def disk_with_room_for(size):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def read_on_a_full_disk(path, has_wal):
    with open_store(made := path.with_name("made.db") if has_wal else path) as store:
        store.create("counting", "g", players=1).play("add 2")
        for suffix in ("", "-wal") if has_wal else ():  # as a crash leaves them, but for the -shm
            Path(f"{path}{suffix}").write_bytes(Path(f"{made}{suffix}").read_bytes())
    with disk_with_room_for(0):
        game = (store := open_store(path)).game("g")
        read, refused = game.position.scores, refusal(game.play, "add 1")
    with store:
        store.backup(copy := path.with_name("copy.db"))
        with open_store(copy) as backup:
            assert backup.game("g").position.scores == read
        return read, "full" in refused.message, game.play("add 1").scores


@pytest.mark.parametrize("has_wal", [False, True])
def test_a_store_on_a_full_disk_is_read_and_is_written_once_there_is_room(path, has_wal):
    assert in_child(read_on_a_full_disk, path, has_wal) == ((2,), True, (3,))


def write_to_a_full_disk(path):
    (out := path.parent / "out").mkdir()
    (record := out / "record.txt").write_text("a good record")
    with open_store(path) as store:
        play_on(store.create("counting"), 200)
        with disk_with_room_for(5000):
            refused = refusal(store.backup, out / "copy.db")
            with pytest.raises(OSError):
                replace_file(record, b"x" * 9000)
    return refused.code, refused.message, os.listdir(out), record.read_text()


def test_a_full_disk_is_blamed_by_the_new_files_name_and_gets_no_half_file(path):
    code, message, *left = in_child(write_to_a_full_disk, path)
    assert code == "disk-full" and "copy.db" in message and "club.db" not in message
    assert left == [["record.txt"], "a good record"]
