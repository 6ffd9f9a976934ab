"""A store goes back in time under a running program, as after a failover."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from tests.playing import notation
from tests.store.files import FakeTime, open_store
from tests.store.test_fair_play import refused


@pytest.fixture
def store(path):
    """Its time stands still, so that nothing but what is played tells two futures apart."""
    with open_store(path, now=FakeTime()) as store:
        yield store


@pytest.fixture
def save(path, tmp_path):
    """Gives a function that puts the store back to how it is now."""

    def copy(source, target):
        with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
            one.backup(other)

    def save():
        copy(path, tmp_path / "saved.db")
        return lambda: copy(tmp_path / "saved.db", path)

    return save


@pytest.mark.parametrize("since", [0, 1, 2, 3])
def test_moves_are_shown_and_judged_by_what_the_store_now_holds(path, store, game, save, since):
    go_back = save()
    game.play("act end")
    game.play("act wait")
    go_back()
    with open_store(path) as other:
        for _ in range(since):
            other.game("friday").play("act peek")
    assert refused(lambda: game.seat(1).play("act wait")) == "not-your-turn"
    assert notation(game, start=1) == ["act peek"] * since
    assert game.seat(0).play("act wait").ply == since + 1 and store.verify().ok


def test_a_handle_on_a_lost_game_never_opens_the_game_that_gets_its_id(store, game, save):
    go_back = save()
    lost = store.create("secrets", "lost", seed=1)
    seat, heard = lost.seat(0), []
    seat.subscribe(heard.append)
    calls = seat.status, seat.resign, seat.changes, lost.undo, lambda: lost.set_player(0, "Eve")
    go_back()
    assert {refused(call) for call in calls} == {"no-such-game"}
    new = store.create("secrets", "lost", seed=1)
    assert new.id == lost.id and new.play("act wait")
    assert {refused(call) for call in calls} == {"no-such-game"}
    store.delete(new.id)
    assert heard == []


def test_a_handle_on_a_lost_branch_never_opens_the_branch_that_gets_its_id(game, save):
    go_back = save()
    lost = game.branch("lost", reshuffle=True)
    go_back()
    assert game.branch("new").revision == game.revision + 1
    assert {refused(call) for call in (lost.at, lambda: lost.play("act wait"))} == {
        "no-such-branch"
    }


def test_a_cursor_from_the_lost_future_is_refused_and_a_stream_that_passed_it_ends(
    store, game, save
):
    async def follow():
        stream, go_back = store.stream(store.cursor), save()
        game.play("act wait")
        cursor = (await anext(stream)).cursor
        go_back()
        game.play("act peek")
        game.play("act peek")
        assert refused(lambda: store.changes(cursor)) == "unknown-cursor"
        await anext(stream)

    assert refused(lambda: asyncio.run(follow())) == "unknown-cursor"
