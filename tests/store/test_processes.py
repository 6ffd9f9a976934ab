"""Real processes and threads on one file."""

import os
import signal
import sqlite3
import sys
import threading
import time
import timeit
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import pytest

import ludolog
from ludolog.storage.sqlite import forks
from tests.store.files import connections, open_store, sql
from tests.store.harm import in_child
from tests.store.harm import processes as process_context

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs fork, signals or limits")

WRITERS, EACH = 8, 12


@pytest.fixture(scope="module")
def processes():
    return process_context()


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
    for _ in range(2 if sys.platform == "win32" else 50):  # which is slow to start a process
        ours, theirs = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_for_ever, args=(path, theirs))
        writer.start()
        theirs.close()
        acknowledged = [ours.recv(), ours.recv()]
        time.sleep(random.random() / 100)
        writer.kill()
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


@on_posix
def test_a_disk_that_refuses_a_commit_leaves_the_store_usable(path):
    acknowledged, *after = in_child(fill_the_disk, path)
    assert acknowledged > 0 and after == [acknowledged, acknowledged + 1, True]


def forked(work):
    """Start a child. Gives a function that waits for what `work` returned or the code it raised."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(20)
            try:
                answer = work()
            except ludolog.StorageError as error:
                answer = error.code
            os.write(writing, str(answer).encode())
        finally:
            os._exit(0)
    os.close(writing)
    return lambda: os.waitpid(child, 0) and os.read(reading, 1000).decode()


def use_across_a_fork(path):
    with open_store(path) as store:
        game = store.create("counting")
        calls = [
            lambda: game.play("add 1"),
            store.results,
            store.games,
            store.verify,
            store.changes,
        ]
        answers = {forked(call)() for call in calls}
        return answers, forked(store.close)(), game.play("add 2").scores


@on_posix
def test_a_store_refuses_to_be_used_across_a_fork(path):
    assert in_child(use_across_a_fork, path) == ({"forked"}, "None", (2, 0))


def play_in_a_child_while_the_parent_closes(path):
    store = open_store(path)
    store.create("counting", "g", players=1).play("add 1")
    has_played, has_closed = os.pipe(), os.pipe()

    def child():
        game = open_store(path).game("g")
        game.play("add 1")
        os.write(has_played[1], b".")
        os.read(has_closed[0], 1)
        return [game.play("add 1").ply for _ in range(10)][-1]  # and it never closes its store

    answer = forked(child)
    os.read(has_played[0], 1)
    store.close()
    os.write(has_closed[1], b".")
    return answer()


@on_posix
def test_a_child_may_open_a_store_that_its_parent_has_open(path):
    assert in_child(play_in_a_child_while_the_parent_closes, path) == "12"
    with open_store(path) as store:
        assert store.game("g").position.ply == 12 and store.verify().ok


def fork_while_threads_write(path):
    with open_store(path) as store, ThreadPoolExecutor(2) as pool:
        game, stop = store.create("counting", "g", players=1), threading.Event()

        def write():
            return sum(bool(game.play("add 1")) for _ in iter(stop.is_set, True))

        writers, inherited, opened = [pool.submit(write) for _ in range(2)], set(), []
        # A child is refused if a thread cannot give up its connection in time, which is rare.
        while opened.count("False") < 5 and len(opened) < 20:
            inherited.add(forked(lambda: game.play("add 1"))())
            opened.append(forked(lambda: open_store(path).game("g").play("add 1").is_over)())
        stop.set()
        moves = sum(writer.result() for writer in writers)
        return inherited, {*opened} - {"forked"}, game.position.ply - moves, store.verify().ok


@on_posix
def test_a_fork_while_threads_write_neither_hangs_nor_loses_a_move(path):
    assert in_child(fork_while_threads_write, path) == ({"forked"}, {"False"}, 5, True)


def fork_while_a_thread_keeps_its_connection(path):
    forks._PATIENCE = 0.01
    with open_store(path) as store:
        game, is_using, may_stop = store.create("counting"), threading.Event(), threading.Event()
        use = partial(connections(store).use, lambda db: is_using.set() or may_stop.wait())
        threading.Thread(target=use).start()
        is_using.wait()
        answer = forked(lambda: open_store(path))()
        may_stop.set()
        return answer, game.play("add 1").ply


@on_posix
def test_a_child_is_refused_a_file_whose_connection_crossed_the_fork(path):
    assert in_child(fork_while_a_thread_keeps_its_connection, path) == ("forked", 1)


def interrupt_at_random(path):
    random, outcomes = Random(3), Counter()
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with open_store(path, timeout=1) as store, open_store(path, timeout=0) as rival:
        game = store.create("counting", "g", players=1)
        other, kept = rival.game("g"), []
        with ThreadPoolExecutor(1) as thread:
            thread.submit(game.play, "add 1").result()
            span = min(
                timeit.repeat(lambda: game.play("add 1") and game.at(1), number=1, repeat=20)
            )
            for trial in range(1500):
                before = other.position.ply
                try:
                    signal.setitimer(signal.ITIMER_REAL, random.uniform(1e-6, 2 * span))
                    game.play("add 1")
                    game.at(trial // 2)
                    signal.setitimer(signal.ITIMER_REAL, 0)
                    time.sleep(0)
                except KeyboardInterrupt as interrupt:
                    kept.append(interrupt)  # a notebook keeps the last traceback
                    outcomes[other.position.ply - before] += 1
                assert game.position == other.position
                other.play("add 1")
                assert thread.submit(game.play, "add 1").result(10) == other.position
        return set(outcomes), outcomes.total(), store.verify().ok


@on_posix
def test_an_interrupted_write_commits_or_rolls_back_and_blocks_nobody(path):
    moves_made, interrupts, is_sound = in_child(interrupt_at_random, path)
    assert moves_made == {0, 1} and interrupts > 200 and is_sound


def interrupt_a_wait(path):
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    with open_store(path, timeout=1000) as store:
        game, rival = store.create("counting"), sqlite3.connect(path, isolation_level=None)
        rival.execute("BEGIN IMMEDIATE")
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            game.play("add 3")
        rival.close()
        return game.play("add 1").scores


@on_posix
def test_ctrl_c_ends_the_wait_for_the_write_lock(path):
    assert in_child(interrupt_a_wait, path) == (1, 0)
