"""`expect=` and `key=`."""

import pytest

import ludolog
from tests.playing import notation
from tests.store.files import open_store


def test_a_move_chosen_before_an_undo_and_another_move_is_a_conflict(counting):
    counting.play("add 1")
    seen = counting.seat(1).status()
    counting.undo()
    counting.play("add 2")
    assert counting.position.ply == seen.ply
    with pytest.raises(ludolog.Conflict, match="moved on"):
        counting.seat(1).play("add 1", expect=seen.revision)
    assert notation(counting) == ["add 2"]


@pytest.mark.parametrize("key", [None, "k"])
def test_a_malformed_move_or_seat_is_named_before_a_stale_revision(counting, key):
    with pytest.raises(ludolog.BadNotation):
        counting.play("junk", expect=999, key=key)
    with pytest.raises(ludolog.NotFound):
        counting.play("add 1", 9, expect=999, key=key)


def test_every_write_checks_the_revision(counting):
    stale = counting.revision
    counting.play("add 1")
    for write in (counting.undo, counting.redo, lambda expect: counting.branch("b", expect=expect)):
        with pytest.raises(ludolog.Conflict):
            write(expect=stale)


def test_a_write_on_another_branch_leaves_the_revision_alone(counting):
    revision = counting.revision
    counting.branch("other").play("add 1")
    assert counting.play("add 2", expect=revision).ply == 1


def test_a_repeated_key_gives_the_first_answer_after_a_restart(path, store, game):
    revision = game.revision
    first = game.seat(0).play("act draw", expect=revision, key="k")
    game.play("act end")
    store.close()
    with open_store(path) as again:
        red = again.game("friday").seat(0)
        assert red.play({"type": "act", "what": "draw"}, expect=revision, key="k") == first
        assert red.status().ply == 2


def test_undo_redo_branch_create_and_import_take_effect_once(store, counting):
    counting.play("add 1")
    counting.play("add 1")
    record = "rules: secrets\nplayers: 2"
    for _ in range(2):
        assert counting.undo(key="u").ply == 1
        assert counting.branch("side", key="b").branch_name == "side"
        assert counting.redo(key="r").ply == 2
        assert store.create("secrets", key="c").name == "secrets-2"
        assert store.import_record(record, key="i").name == "secrets-3"
    assert (len(counting.changes()), len(counting.branches()), len(store.games())) == (5, 2, 3)


def test_a_key_with_another_command_is_a_conflict(store, counting):
    counting.play("add 1", key="k")
    store.create("secrets", name="a", key="k")
    side = counting.branch("side")
    for other in (
        lambda: counting.play("add 2", key="k"),
        lambda: counting.undo(key="k"),
        lambda: side.play("add 1", key="k"),
        lambda: store.create("secrets", name="b", key="k"),
        lambda: store.import_record("no record at all", "a", key="k"),
    ):
        with pytest.raises(ludolog.Conflict, match="used for another command"):
            other()


def test_keys_belong_to_one_seat_of_one_game(store, counting):
    counting.seat(0).play("add 1", key="k")
    assert counting.seat(1).play("add 2", key="k").scores == (1, 2)
    assert counting.play("add 1", seat=0, key="k").scores == (1, 0)
    assert store.create("counting").seat(0).play("add 3", key="k").scores == (3, 0)


def test_a_refusal_uses_up_no_key(counting):
    with pytest.raises(ludolog.IllegalMove):
        counting.play("add 9", key="k")
    assert counting.play("add 1", key="k").ply == 1


def test_a_key_gives_the_status_after_its_write_to_its_writer_alone(counting):
    first = counting.seat(0).play("add 1", key="move")
    counting.end([1], key="end")
    ended = counting.view_as(1).status()
    counting.undo(2)
    assert counting.seat(0).status(key="move") == counting.view_as(0).status(key="move") == first
    assert counting.view_as(1).status(key="end") == ended
    side = counting.branch("side").view_as()
    for reader in counting.seat(1), counting.spectator(), side:
        for key in "move", "end":
            with pytest.raises(ludolog.NotFound, match="no write"):
                reader.status(key=key)


def test_a_key_finds_the_branch_that_it_renamed_or_deleted(store, counting):
    counting.branch("old")
    for _ in "12":
        store.game("count", "old", key="rename").rename_branch("new", key="rename")
    with pytest.raises(ludolog.Conflict, match="another command"):
        store.game("count", "old", key="rename").delete_branch(key="rename")
    for _ in "12":
        store.game("count", "new", key="delete").delete_branch(key="delete")
    assert [branch.name for branch in counting.branches()] == ["main"]
    with pytest.raises(ludolog.NotFound):
        store.game("count", "new", key="unused")


def test_another_seats_key_never_leads_a_new_write_to_a_renamed_game(store, counting):
    counting.seat(0).play("add 1", key="1")
    store.rename("count", "archived")
    store.create("counting", "count")
    with pytest.raises(ludolog.Conflict, match="another command"):
        store.game("count", key="1").end(key="1")
    assert store.game("count", key="1").seat(0).play("add 1", key="1").game == "archived"
    assert [info.is_over for info in store.games()] == [False, False]
