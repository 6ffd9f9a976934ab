"""The contract of `Backend`: appending to the log, and reading it."""

from functools import partial

import pytest

from ludolog.storage.backend import GameFilter, Write
from ludolog.storage.rows import BOT, DELETE, MOVE, NAME, NOTE, PLAYER, ROOT, TOKEN, UNDO, intact
from tests.storage.writes import (
    add,
    adding,
    create,
    creation,
    entries,
    result,
    snapshot,
    tail_of,
    together,
    whole_feed,
)

RACES = 15


def test_a_new_store_is_empty(backend):
    assert backend.tail(1) is None and backend.feed_end() is None
    assert backend.games(GameFilter(), 0, 10) == [] and backend.count_rows() == 0
    assert list(backend.new_ids(3)) == [1, 2, 3]


def test_rows_come_back_as_they_were_written(backend, rival):
    game = create(backend)
    odd = {"text": bytes(range(256)), "time": 2**62, "key": "1:host/'\"\\%s{é},NULL"}
    write = add(backend, game, 3, **odd)
    assert [tuple(row) for row in rival.rows(game, 2, 4)] == write.rows
    assert list(intact(rival.rows(game, 0, 99))) == [1, 2, 3, 4]
    assert rival.tail(game) == tail_of(write) and rival.count_rows() == 4


def test_a_range_of_rows_has_both_ends_and_one_game(backend):
    game, other = create(backend), create(backend)
    add(backend, game, 11)
    add(backend, other, 11)
    assert [row[:2] for row in backend.rows(game, 9, 11)] == [(game, 9), (game, 10), (game, 11)]
    assert not backend.rows(game, 13, 2**62)


def test_a_write_on_another_tail_stores_nothing(backend):
    game = create(backend)
    old = backend.tail(game)
    now = tail_of(add(backend, game))
    for tail in (old, now._replace(checksum=b"another"), now._replace(id=3)):
        write = adding(game, tail, key="late")
        write.metadata = entries(game, {(NAME, ""): "late"})
        assert not backend.append([write])
    assert backend.tail(game) == now and whole_feed(backend) == [(game, 1), (game, 2)]
    assert not backend.keyed("late") and not backend.find(NAME, "late")


def test_a_game_is_made_once_and_before_it_is_played(backend):
    game = create(backend)
    assert not backend.append([creation(game, "again")])
    assert not backend.append([adding(game + 1, backend.tail(game))])


def test_several_writes_are_stored_together_or_not_at_all(backend):
    create(backend, "taken")
    one, two = backend.new_ids(2)
    assert not backend.append([creation(one, "free"), creation(two, "taken")])
    assert backend.tail(one) is None and len(whole_feed(backend)) == 1
    assert backend.append([creation(one, "free"), creation(two, "other")])
    assert whole_feed(backend)[1:] == [(one, 1), (two, 1)]


def test_a_key_leads_to_its_row(backend):
    game = create(backend, key="store/made")
    add(backend, game, 2, key="1:0/moved")
    assert list(backend.keyed("store/made")) == [(game, 1)]
    assert list(backend.keyed("1:0/moved")) == [(game, 2)]
    assert not backend.keyed("1:0/MOVED")


def test_one_key_makes_one_game(backend):
    create(backend, key="store/made")
    assert not backend.append([creation(*backend.new_ids(1), key="store/made")])


def test_the_newest_row_of_a_branch_is_found_within_a_range(backend):
    game = create(backend)
    for branch in (ROOT, 3, 3, ROOT, 3, 3):  # rows 2 to 7
        add(backend, game, branch=branch)
    assert [backend.newest(game, ROOT, after, 7) for after in (0, 2, 5)] == [5, 5, None]
    assert [backend.newest(game, 3, 3, upto) for upto in (3, 4, 5, 7)] == [None, 4, 4, 7]
    assert backend.newest(game, ROOT, 1, 4) == 2


def test_the_lowest_undo_is_that_of_one_branch_after_a_row(backend):
    game = create(backend)
    for branch, kind, ply in ((ROOT, UNDO, 2), (3, UNDO, 1), (ROOT, UNDO, 5), (ROOT, MOVE, 0)):
        write = adding(game, backend.tail(game), kind=kind, branch=branch)  # rows 2 to 5
        write.rows = [write.rows[0]._replace(ply=ply)]
        assert backend.append([write])
    assert [backend.lowest_undo(game, ROOT, after) for after in (1, 2, 4)] == [2, 5, None]
    assert backend.lowest_undo(game, 3, 1) == 1


def test_a_write_with_no_rows_needs_the_tail_and_leaves_it(backend):
    game = create(backend)
    old, token = backend.tail(game), entries(game, {(TOKEN, "0"): "abc"})
    now = tail_of(add(backend, game))
    assert not backend.append([Write(game, old, metadata=token)])
    assert backend.metadata(game, [TOKEN]) == []
    assert backend.append([Write(game, now, metadata=token)])
    assert backend.metadata(game, [TOKEN]) == [*token.values()]
    assert backend.tail(game) == now and len(whole_feed(backend)) == 2


def test_a_deletion_leaves_only_its_own_rows_and_the_feed(backend):
    game, other = create(backend, "gone"), create(backend, "kept")
    write = adding(game, backend.tail(game), 2, key="1:0/moved")
    write.metadata = entries(game, {(NOTE, "2"): "bold", (BOT, "1"): "random"})
    write.results, write.snapshots = {ROOT: [result(game)]}, [snapshot(game, 2)]
    assert backend.append([write])
    deletion = add(backend, game, 2, kind=DELETE, key="store/made")
    assert [tuple(row) for row in backend.rows(game, 0, 99)] == deletion.rows
    assert backend.tail(game) == tail_of(deletion)
    assert list(backend.keyed("store/made")) == [(game, 4)] and not backend.keyed("1:0/moved")
    assert not backend.metadata(game, [NAME, PLAYER, NOTE, BOT]) and not backend.heads(game)
    assert not backend.results() and not backend.snapshots(game, b"code", 0, 99, 9)
    for only in (GameFilter(), GameFilter(over=False), GameFilter(awaiting="Ann")):
        assert backend.games(only, 0, 9) == [other]
    assert whole_feed(backend) == [(game, 1), (other, 1), (game, 3), (game, 5)]


def test_a_deleted_game_frees_its_name_and_keeps_its_id_and_key(backend, rival):
    game = create(backend, "friday", key="store/made")
    add(backend, game, kind=DELETE, key="store/made")
    (later,) = rival.new_ids(1)
    assert later > game and not rival.append([creation(game, "saturday")])
    assert not rival.append([creation(later, "friday", key="store/made")])
    assert rival.append([creation(later, "friday")])


def race(backend, rival, one, other):
    return together(partial(backend.append, [one]), partial(rival.append, [other]))


def test_of_two_writes_on_one_tail_exactly_one_is_stored(backend, rival):
    game = create(backend)
    for _ in range(RACES):
        writes = [adding(game, backend.tail(game), n, text=b"%d" % n) for n in (1, 2)]
        stored = race(backend, rival, *writes)
        assert sum(stored) == 1 and backend.tail(game) == tail_of(writes[stored.index(True)])
    assert len(whole_feed(backend)) == 1 + RACES


@pytest.mark.parametrize("shared", ["id", "name", "key"])
def test_of_two_new_games_that_share_something_exactly_one_is_made(backend, rival, shared):
    for turn in range(RACES):
        ids = backend.new_ids(2)
        writes = [
            creation(
                ids[0 if shared == "id" else n],
                f"g{turn}-{0 if shared == 'name' else n}",
                key=f"store/{turn}-{0 if shared == 'key' else n}",
            )
            for n in (0, 1)
        ]
        assert sum(race(backend, rival, *writes)) == 1
    assert len(backend.games(GameFilter(), 0, 99)) == RACES


@pytest.mark.parametrize("with_rows", [True, False])
def test_nothing_outlives_a_deletion_that_it_races(backend, rival, with_rows):
    for _ in range(RACES):
        game = create(backend)
        tail = backend.tail(game)
        write = adding(game, tail) if with_rows else Write(game, tail)
        write.metadata = entries(game, {(TOKEN, "0"): "abc"})
        written, deleted = race(backend, rival, write, adding(game, tail, kind=DELETE))
        assert written != deleted if with_rows else deleted
        assert len(backend.rows(game, 0, 9)) == (1 if deleted else 2)
        assert bool(backend.metadata(game, [TOKEN])) != deleted
