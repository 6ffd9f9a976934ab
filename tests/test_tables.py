"""The read model of `ludolog tables`."""

import json
import multiprocessing
import os
import signal
import sys
import time
from contextlib import suppress
from random import Random

import pytest

import ludolog
from ludolog import tables
from tests.store.files import open_store, sql


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.db"


def contents(out):
    return {
        name: sql(out, f"SELECT * FROM {name} ORDER BY 1, 2")
        for name in ("games", "seats", "moves")
    }


def test_the_tables_follow_endings_undos_renames_and_deletions(store, out):
    game = store.create("counting", "g", ["Ann", "Bo"], options={"goal": 3}, tags={"member": "7"})
    game.play("add 1")
    assert tables.update(store, out) == 2 and sql(out, "SELECT * FROM moves") == []
    game.play("add 3")
    game.set_note("Decisive")
    game.set_player(0, "Cy")
    store.rename("g", "final")
    assert [tables.update(store, out), tables.update(store, out)] == [4, 0]
    assert sql(out, "SELECT name, plies, reason, tags FROM games") == [
        ("final", 2, "finished", None)
    ]
    assert sql(out, "SELECT seat, player, score, won FROM seats") == [
        (0, "Cy", 1, 0),
        (1, "Bo", 3, 1),
    ]
    assert sql(out, "SELECT ply, seat, type, move ->> 'amount', scores, note FROM moves") == [
        (1, 0, "add", 1, "[1, 0]", None),
        (2, 1, "add", 3, "[1, 3]", "Decisive"),
    ]
    game.undo()
    tables.update(store, out)
    assert not any(contents(out).values())
    tables.update(store, out, reveal=True)
    assert sql(out, "SELECT plies, is_over, tags FROM games") == [(1, 0, '{"member": "7"}')]
    store.delete("final")
    tables.update(store, out, reveal=True)
    assert not any(contents(out).values())


def test_secrets_of_unfinished_games_need_reveal_and_go_without_it(store, game, out):
    game.play("act draw")
    tables.update(store, out, reveal=True)
    ((deals,),) = sql(out, "SELECT deals FROM moves")
    assert json.loads(deals) == [str(event).split()[1] for event in game.events()[-2:]]
    tables.update(store, out)
    assert b"card-" not in out.read_bytes()


def test_a_game_whose_rules_are_missing_is_filled_in_later(path, store, counting, out):
    counting.play("add 1")
    counting.end()
    with ludolog.open(path) as bare:
        tables.update(bare, out)
    assert sql(out, "SELECT name, problem FROM games") == [("count", "unknown-rules")]
    tables.update(store, out)
    assert sql(out, "SELECT problem, text FROM games, moves") == [(None, "add 1")]


def test_other_files_are_refused_untouched(path, store, game, out, tmp_path):
    sql(own := tmp_path / "own.db", "CREATE TABLE games (mine)")
    (text := tmp_path / "list.txt").write_text("milk\n" * 200)
    with open_store(":memory:") as other:
        other.create("counting")
        tables.update(other, out)
    causes = {path: "other data", own: "other data", text: "not a database", out: "another store"}
    for file, cause in causes.items():
        before = file.read_bytes() if file != path else None
        with pytest.raises(ludolog.LudologError, match=cause):
            tables.update(store, file)
        assert before is None or file.read_bytes() == before
    assert store.verify().ok


def write_at_random(path, seed):
    random = Random(seed)
    with open_store(path) as store:
        while True:
            name = f"g{random.randrange(6)}"
            with suppress(
                ludolog.IllegalMove, ludolog.UndoRefused, ludolog.Conflict, ludolog.NotFound
            ):
                if random.random() < 0.1:
                    store.create("counting", name, options={"goal": 6})
                game = store.game(name)
                random.choice(
                    [
                        *[lambda: game.play(f"add {random.randint(1, 3)}")] * 8,  # noqa: B023
                        game.undo,
                        game.seat(0).resign,
                        lambda: game.set_player(1, f"p{random.randrange(99)}"),  # noqa: B023
                        lambda: store.rename(name, f"g{random.randrange(6)}"),  # noqa: B023
                        lambda: random.random() < 0.3 and store.delete(name),  # noqa: B023
                    ]
                )()
            time.sleep(0.001)


def follow(path, out, seen):
    """Keep the tables, and beside them a plain list of what the feed gave."""
    tables._PAGE = 7
    sql(seen, "CREATE TABLE IF NOT EXISTS seen (cursor, game, revision)")
    with open_store(path) as store:
        while True:
            tables.update(store, out, reveal=True)
            note_changes(store, seen)


def note_changes(store, seen):
    last = sql(seen, "SELECT cursor FROM seen ORDER BY rowid DESC LIMIT 1")
    changes = store.changes(after=last[0][0] if last else None, limit=50, wait=0.05)
    rows = json.dumps([(change.cursor, change.game_id, change.revision) for change in changes])
    sql(
        seen,
        "INSERT INTO seen SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)",
        rows,
    )
    return changes


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.slow
def test_with_writers_and_the_reader_killed_at_random_nothing_is_missed_or_doubled(
    path, out, tmp_path
):
    context, random, seen = (
        multiprocessing.get_context("forkserver"),
        Random(2),
        tmp_path / "seen.db",
    )
    context.set_forkserver_preload([__name__])
    open_store(path).close()

    def start(role):
        target, more = (write_at_random, [random.random()]) if role else (follow, [out, seen])
        (process := context.Process(target=target, args=(path, *more))).start()
        return process

    def kill(process):
        assert process.is_alive()
        os.kill(process.pid, signal.SIGKILL)
        process.join()

    def written():
        return sql(path, "SELECT coalesce(max(number), 0) FROM feed")[0][0]

    running = [start(role) for role in range(3)]
    try:
        for _ in range(20):
            # Waiting for progress keeps a busy machine from killing each process as it starts.
            goal = written() + 15
            while written() < goal or not seen.exists():
                assert all(process.is_alive() for process in running)
                time.sleep(random.random() / 10)
            kill(running[role := random.randrange(3)])
            running[role] = start(role)
    finally:
        for process in running:
            process.kill()
            process.join()
    with open_store(path) as store:
        store.create("counting", "last").play("add 1")  # the writers may have deleted every game
        sql(seen, "CREATE TABLE IF NOT EXISTS seen (cursor, game, revision)")
        while note_changes(store, seen):
            pass
        tables.update(store, out, reveal=True)
        tables.update(store, afresh := tmp_path / "afresh.db", reveal=True)
        assert contents(out) == contents(afresh) and store.verify().ok
        for info in store.games():
            heard = sql(seen, "SELECT revision FROM seen WHERE game = ? ORDER BY rowid", info.id)
            assert heard == [(change.revision,) for change in store.game(info.id).changes()]
