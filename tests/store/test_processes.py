"""Real processes and threads on one file."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

import ludolog
from tests.store.files import open_store, sql

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals and limits")

WRITERS, EACH = 8, 12


@pytest.fixture(scope="module")
def processes():
    # Each child is forked from a server that has no store open, and has done the slow imports.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "sqlite_utils"])
    return context


def in_child(processes, function, *args):
    with processes.Pool(1) as pool:
        return pool.apply(function, args)


def write_for_ever(path, pipe):
    with open_store(path, synchronous="full", snapshot_every=7) as store:
        game = store.game("g")
        while True:
            key = f"after-{game.revision}"
            pipe.send(game.revision)
            if game.position.ply < 10:
                game.play("act draw", key=key)
            else:
                game.undo(steps=10, key=key)


def test_a_killed_writer_loses_no_acknowledged_command_and_leaves_no_half(path, processes):
    with open_store(path) as store:
        store.create("secrets", name="g")
    random = Random(1)
    for _ in range(50):
        ours, theirs = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_for_ever, args=(path, theirs))
        writer.start()
        theirs.close()
        acknowledged = [ours.recv(), ours.recv()]
        time.sleep(random.random() / 100)
        os.kill(writer.pid, signal.SIGKILL)
        writer.join()
        with pytest.raises(EOFError):
            while True:
                acknowledged.append(ours.recv())
        with open_store(path) as store:
            changes = store.game("g").changes(since=acknowledged[0])
            revisions = [change.revision for change in changes]
            assert acknowledged[1:] in (revisions, revisions[:-1])
            assert all(len(change.events) == 3 for change in changes if change.kind == "move")
            # The writer cannot know whether its last command took, so it would try it again.
            if changes[-1].kind == "move":
                key = f"after-{[acknowledged[0], *revisions][-2]}"
                store.game("g").play("act draw", key=key)
                assert store.game("g").revision == revisions[-1]
    with open_store(path) as store:
        assert store.verify().problems == []


def race(store, barrier):
    """Make the same game under one key, then add to it on the revision last seen."""
    barrier.wait()
    game, plies = store().create("counting", name="g", players=1, key="the-game"), []
    while len(plies) < EACH:
        seen = game.seat(0).status()
        try:
            plies.append(game.play("add 1", expect=seen.revision).ply)
        except ludolog.Conflict:
            continue
        assert plies[-1] == seen.ply + 1
    return plies


def race_on_file(path, barrier, results):
    try:
        results.put(race(lambda: open_store(path), barrier))
    except BaseException as error:
        results.put([repr(error)])


def check_race(path, plies):
    assert sorted(map(str, plies)) == sorted(map(str, range(1, WRITERS * EACH + 1)))
    assert sql(path, "SELECT count(*), max(id) FROM events") == [(WRITERS * EACH + 1,) * 2]
    with open_store(path) as store:
        assert store.verify().problems == []


def test_eight_processes_race_on_a_new_file_and_one_game(path, processes):
    barrier, results = processes.Barrier(WRITERS), processes.Queue()
    racers = [
        processes.Process(target=race_on_file, args=(path, barrier, results))
        for _ in range(WRITERS)
    ]
    for racer in racers:
        racer.start()
    plies = [ply for _ in racers for ply in results.get(timeout=120)]
    for racer in racers:
        racer.join()
    check_race(path, plies)


@pytest.mark.parametrize("shared", [True, False])
def test_eight_threads_race_on_a_new_file_and_one_game(path, shared):
    stores, barrier = [open_store(path)] if shared else [], threading.Barrier(WRITERS)

    def store():
        stores.append(mine := stores[0] if shared else open_store(path))
        return mine

    with ThreadPoolExecutor(WRITERS) as pool:
        raced = [pool.submit(race, store, barrier) for _ in range(WRITERS)]
    check_race(path, [ply for future in raced for ply in future.result()])
    for opened in stores:
        opened.close()


def test_a_backup_is_consistent_while_another_process_writes(path, tmp_path, processes):
    ours, theirs = processes.Pipe(duplex=False)
    writer = processes.Process(target=write_for_ever, args=(path, theirs))
    with open_store(path) as store:
        store.create("secrets", name="g")
        writer.start()
        try:
            for number in range(5):
                acknowledged = [ours.recv() for _ in range(10)][-1]
                store.backup(copy := tmp_path / f"copy-{number}.db")
                with open_store(copy, readonly=True) as backup:
                    assert backup.game("g").revision >= acknowledged
                    assert backup.verify().problems == []
        finally:
            writer.kill()
            writer.join()


def fill_the_disk(path):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    with open_store(path) as store:
        game, acknowledged = store.create("counting", players=1), 0
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, limits[1]))
        with pytest.raises(ludolog.StorageError, match="disk is full"):
            for _ in range(1000):
                acknowledged = game.play("add 1").ply
        kept = game.position.ply
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        return acknowledged, kept, game.play("add 1").ply, store.verify().ok


def test_a_disk_that_refuses_a_commit_leaves_the_store_usable(path, processes):
    acknowledged, *after = in_child(processes, fill_the_disk, path)
    assert acknowledged > 0 and after == [acknowledged, acknowledged + 1, True]


def use_without_permission(folder_mode):
    # Everything is imported first: another user may be unable to read Python's own files.
    with tempfile.TemporaryDirectory() as name, open_store(Path(name) / "first.db") as store:
        store.create("counting").play("add 1")
    if os.geteuid() == 0:
        os.seteuid(65534)
    with tempfile.TemporaryDirectory() as name:
        folder, path = Path(name), Path(name) / "club.db"
        with open_store(path) as store:
            store.create("counting", name="g").play("add 2")
        path.chmod(0o444)
        folder.chmod(folder_mode)
        with open_store(path) as store:
            with pytest.raises(ludolog.StorageError) as refusal:
                store.game("g").play("add 1")
            read = store.game("g").position.scores
        folder.chmod(0o755)
        path.chmod(0o644)
        with open_store(path) as store:
            return refusal.value.code, read, store.game("g").play("add 1").scores


@pytest.mark.parametrize("folder_mode", [0o755, 0o555])
def test_a_read_only_file_is_read_and_can_be_written_once_it_is_freed(processes, folder_mode):
    assert in_child(processes, use_without_permission, folder_mode) == ("read-only", (2, 0), (2, 1))


def fork_with_a_store(path):
    with open_store(path) as store:
        game = store.create("counting")
        if (child := os.fork()) == 0:
            try:
                game.play("add 1")
            except ludolog.StorageError as error:
                store.close()
                os._exit(7 if error.code == "forked" else 1)
            os._exit(0)
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), game.play("add 2").scores


def test_a_store_refuses_to_be_used_across_a_fork(path, processes):
    assert in_child(processes, fork_with_a_store, path) == (7, (2, 0))
