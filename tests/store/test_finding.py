"""The index and the feed."""

import asyncio
import threading
from datetime import UTC, datetime, timedelta

import pytest

import ludolog
from tests.store.files import open_store
from tests.store.test_fair_play import refused
from tests.toys import Counting


@pytest.fixture
def club(store):
    store.create("counting", "a", ["Ann", "Bo"], tags={"league": "A"})
    store.create("counting", "b", ["Bo", "Ann"], tags={"league": "B"}).play("add 1")
    store.create("secrets", "c", ["Cy", "Ann"], tags={"league": "A", "round": "2"})
    store.create("counting", "d", ["Ann", "Cy"]).end([0])
    store.create("arnak", "e", ["Ann", "Bo"], dealer="manual")
    return store


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({}, "abcde"),
        ({"player": "Cy"}, "cd"),
        ({"player": "Cy", "over": False}, "c"),
        ({"player": "cy"}, ""),
        ({"awaiting": "Ann"}, "ab"),
        ({"awaiting": "Ann", "tags": {"league": "B"}}, "b"),
        ({"awaiting": "Ann", "player": "Cy"}, ""),
        ({"over": True}, "d"),
        ({"over": False, "rules": "Counting"}, "ab"),
        ({"rules": "narak"}, "e"),
        ({"rules": "counting@2"}, ""),
        ({"tags": {"league": "A"}}, "ac"),
        ({"tags": {"league": "A", "round": "2"}}, "c"),
        ({"tags": {"round": "A"}}, ""),
        ({"updated_before": datetime.now(UTC) + timedelta(days=1), "over": False}, "abce"),
        ({"updated_before": datetime.max.replace(tzinfo=UTC)}, "abcde"),
        ({"updated_before": datetime(2020, 1, 1)}, ""),
        ({"limit": 2, "after": 2}, "cd"),
        ({"limit": 2, "newest_first": True}, "ed"),
        ({"player": "Bo", "after": 5, "newest_first": True}, "ba"),
    ],
)
def test_games_are_found_by_the_index(club, filters, names):
    assert "".join(info.name for info in club.games(**filters)) == names


def test_listing_replays_no_game(path, club):
    class Unplayable(Counting):
        start = apply = None

    with ludolog.open(path, rules=[Unplayable]) as store:
        (info,) = store.games(awaiting="Ann", tags={"league": "B"})
    assert (info.id, info.to_act, info.revision, info.damaged) == (2, (1,), 2, False)


def test_only_a_write_of_play_is_an_update(store, counting):
    counting.play("add 1")
    threading.Event().wait(0.005)
    counting.seat(0).request_takeback()
    counting.set_tag("reminded", "yes")
    assert store.games()[0].updated == counting.changes()[1].time < counting.changes()[-1].time


def test_results_are_found_by_player_and_rules(club):
    assert [(result.game, result.won) for result in club.results(player="Cy")] == [("d", False)]
    assert len(club.results(rules="counting")) == 2 and club.results(rules="secrets") == []


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (lambda store: store.games(player=7), "bad-filter"),
        (lambda store: store.games(awaiting="\ud800"), "bad-filter"),
        (lambda store: store.games(over="yes"), "bad-filter"),
        (lambda store: store.games(tags=["a"]), "bad-filter"),
        (lambda store: store.games(updated_before="today"), "bad-filter"),
        (lambda store: store.games(after=2**63), "bad-filter"),
        (lambda store: store.games(limit=0), "bad-limit"),
        (lambda store: store.create("counting").changes(since=9, limit=0), "bad-limit"),
        (lambda store: store.changes(after="yesterday"), "bad-cursor"),
        (lambda store: store.changes(after=3), "bad-cursor"),
        (lambda store: store.changes(limit=10_001), "bad-limit"),
        (lambda store: store.changes(wait=-1), "bad-options"),
    ],
)
def test_a_bad_question_gets_a_typed_error(store, call, code):
    assert refused(lambda: call(store)) == code


def test_an_undo_says_where_it_led(store, counting):
    counting.play("add 1")
    counting.play("add 1")
    cursor = store.cursor
    counting.undo()
    (change,) = store.changes(cursor)
    assert (change.game, change.branch, change.to_act, change.is_over) == (
        "count",
        "main",
        (1,),
        False,
    )
    assert counting.at(event=change.head) == counting.position and change.cursor == store.cursor


def test_a_cursor_from_another_store_or_a_lost_future_is_a_conflict(store, counting, tmp_path):
    before = store.cursor
    store.backup(copy := tmp_path / "copy.db")
    counting.play("add 1")
    with open_store(copy) as restored, open_store(":memory:") as other:
        assert refused(lambda: restored.changes(store.cursor)) == "unknown-cursor"
        restored.game("count").play("add 2")
        assert refused(lambda: restored.changes(store.cursor)) == "unknown-cursor"
        assert len(restored.changes(before)) == 1
        other.create("counting", "count")
        assert refused(lambda: other.changes(before)) == "unknown-cursor"


def test_a_waiting_reader_hears_of_another_connections_move(path, store, counting):
    cursor = store.cursor
    assert store.changes(cursor, wait=0.03) == []
    with open_store(path) as other:
        (mover := threading.Timer(0.05, other.game("count").play, ["add 2"])).start()
        assert [str(change.events[0]) for change in store.changes(cursor, wait=60)] == ["add 2"]
        mover.join()


def test_the_stream_goes_on_without_end_and_lets_other_tasks_run(store, counting):
    async def play():
        for _ in range(3):
            await asyncio.sleep(0.01)
            counting.play("add 1")

    async def listen():
        playing, plies = asyncio.create_task(play()), []
        async for change in store.stream():
            plies.append(change.ply)
            if change.ply == 3:
                await playing
                return plies
        return None

    assert asyncio.run(asyncio.wait_for(listen(), 60)) == [0, 1, 2, 3]


def test_the_list_says_why_a_game_ended_early(store, counting):
    counting.seat(1).resign()
    assert store.games()[0].ending == ludolog.Ending(reason="resigned", seat=1)
    counting.undo()
    assert store.games()[0].ending is None
