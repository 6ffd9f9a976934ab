"""One command is one change, and one rule follows every kind."""

import shutil
from pathlib import Path

import pytest

import ludolog
from tests.store.follower import Follower

FIXTURES = Path(__file__).parents[2] / "fixtures"


def finished(store):
    game = store.create("counting", "g", options={"goal": 9})
    for amount in (1, 1, 3, 1, 3, 1, 3):
        game.play(f"add {amount}")
    assert game.position.is_over
    return game


def test_correcting_a_finished_game_is_one_change_and_never_reopens_it(store):
    game = finished(store)
    cursor, (result, _) = store.cursor, store.results()
    game.amend(["add 2"], ply=2)
    (change,) = store.changes(cursor)
    assert (change.kind, change.to_act, change.is_over) == ("amend", (), True)
    assert [event.ply for event in change.events] == [2, 3, 4, 5, 6, 7]
    assert (change.base, change.revision) == (game.events()[0].id, game.revision)
    assert store.results()[0].ended == result.ended
    assert store.verify().ok


def test_a_move_that_is_played_again_keeps_its_origin_and_its_time(store):
    game = finished(store)
    first = game.events()
    for ply in (2, 1):
        game.amend(["add 2"], ply=ply)
    now = game.events()
    assert [(e.origin, e.time) for e in now[2:]] == [(e.id, e.time) for e in first[2:]]
    assert now[0].origin == now[0].id > first[-1].id
    assert all(event.id > now[0].id > event.origin for event in now[1:])


def test_an_amended_game_keeps_its_early_ending_and_the_time_of_it(store, counting):
    counting.play("add 1")
    counting.seat(0).resign()
    ended = store.results()[0].ended
    assert counting.amend(["add 2"]).winners == (1,)
    assert [(r.score, r.ended) for r in store.results()] == [(2, ended), (0, ended)]
    assert not counting.undo().is_over
    assert counting.redo().ending.seat == 0


def test_a_redo_holds_the_events_that_come_back(game):
    game.play("act draw")
    played = game.events(start=1)
    game.undo()
    game.redo()
    change = game.changes()[-1]
    assert (change.kind, change.events) == ("redo", played)


def test_redo_goes_to_a_ply_as_undo_does(counting):
    for _ in range(5):
        counting.play("add 1")
    counting.undo(to=3)
    counting.undo(to=1)
    assert counting.redo(to=4).ply == 4
    for to, code in (4, "nothing-to-redo"), (6, "nothing-to-redo"), (3, "no-such-ply"):
        with pytest.raises(ludolog.LudologError) as refusal:
            counting.redo(to=to)
        assert refusal.value.code == code
    assert counting.redo().ply == 5


@pytest.mark.parametrize("file", ["format-1/games.db", "format-2/games.db", "format-2/migrated.db"])
def test_the_one_rule_holds_for_what_earlier_releases_stored(file, tmp_path):
    with ludolog.open(shutil.copy(FIXTURES / file, tmp_path)) as store:
        from_feed = {}
        for change in store.changes(limit=10_000):
            if change.branch:
                from_feed.setdefault((change.game_id, change.branch), Follower()).take(change)
        for (number, branch), follower in from_feed.items():
            game = store.game(number, branch)
            assert follower.line == game.events()
            seat, own = game.view_as(0), Follower()
            for change in seat.changes():
                own.take(change)
                assert [event.id for event in own.line[-1:]] in ([change.head], [])
            assert own.line == seat.events()
        assert len(from_feed) == sum(info.branches for info in store.games())


# Amended deals


def amend_a_deal(game, index):
    """Replace a deal with a card that the seed does not give there, and give that card."""
    dealt = [event for event in game.events() if event.pile]
    card = min({f"card-{n}" for n in range(10, 50)} - {e.move["piece"] for e in dealt})
    game.amend([f"deal {card}"], event=dealt[index].id)
    return f"deal {card}"


def test_an_amended_deal_is_dealt_again_after_an_undo_on_a_branch_and_in_the_export(store, game):
    game.play("act draw")
    amended = amend_a_deal(game, 2)
    line = list(map(str, game.events()))
    assert line[3] == amended
    copy = store.import_record(game.export(seeds=True))
    for each in (game, copy):
        each.undo()
        for handle in (each.branch("other"), each):
            handle.play("act draw")
            assert list(map(str, handle.events())) == line
    assert copy.play("act draw").state == game.play("act draw").state
    assert store.verify().ok


def test_a_branch_that_is_left_behind_keeps_its_own_deals_in_the_export(store, game):
    game.play("act draw")
    old = game.branch("old", at=0)
    old.play("act draw")
    amend_a_deal(game, 2)
    copy = store.game(store.import_record(game.export(seeds=True)).id, "old")
    copy.undo()
    assert copy.play("act draw").state == old.position.state


def test_the_host_alone_is_told_which_branches_an_amendment_left_behind(game):
    game.branch("early")
    game.play("act wait")
    game.branch("late")
    game.amend(["act peek"])
    amend_a_deal(game, 0)
    assert [c.left_behind for c in game.changes()[-2:]] == [["late"], ["early", "late"]]
    assert [c.left_behind for c in game.seat(0).changes()[-2:]] == [[], []]


# Retries


def test_a_keyed_branch_is_found_again_after_a_promotion_changed_the_dealer(game):
    by_hand = game.branch("by-hand", dealer="manual")
    game.branch("what-if", key="k")
    by_hand.promote()
    assert game.branch("what-if", key="k").branch_name == "what-if"
    assert len(game.branches()) == 3


@pytest.mark.parametrize("seat", [None, 0])
def test_a_retry_by_name_never_acts_on_the_game_that_took_the_name(store, seat):
    def attempt():
        return store.game("t", key="k").play("add 3", seat, key="k")

    store.create("counting", "t")
    attempt()
    store.rename("t", "old")
    new = store.create("counting", "t")
    assert attempt().scores == (3, 0)
    store.delete("old")
    with pytest.raises(ludolog.NotFound, match="has been deleted"):
        attempt()
    assert new.position.ply == 0
    assert store.game("t", key="another").id == new.id
    assert store.verify().ok


def test_a_retried_renaming_is_known_once_the_old_name_is_in_use_again(store, game):
    def attempt():
        store.game("friday", "side", key="b").rename_branch("aside", key="b")
        store.game("friday", key="g").update(name="saturday", key="g")

    game.branch("side")
    attempt()
    game.branch("side")
    store.create("secrets", "friday").branch("side")
    cursor = store.cursor
    attempt()
    assert store.changes(cursor) == []


def test_keys_do_not_depend_on_how_errors_are_worded(counting, monkeypatch):
    counting.end([0], "walkover", key="k")
    for module in (ludolog.errors, ludolog.store.branch, ludolog.store.keys):
        monkeypatch.setattr(module, "quote", lambda value, limit=0: f"«{value}»")
    assert counting.end([0], "walkover", key="k").winners == (0,)


# Small faults


def test_fold_sees_an_early_ending(counting):
    counting.play("add 1")
    counting.play("add 1")
    counting.seat(1).resign()
    seen = counting.fold(lambda total, _, position: [*total, position.winners], [])
    assert seen == [(), (0,)]


def test_a_position_plays_a_legal_move_from_a_status(counting):
    assert counting.position.play(counting.seat(0).status().moves[2]).scores == (3, 0)


def test_numpys_integers_serve_as_seeds_seats_and_plies(store):
    np = pytest.importorskip("numpy")
    zero, one, two = np.arange(3)
    game = store.create("secrets", players=two, seed=np.uint64(7))
    assert game.position == ludolog.start(game.rules, two, seed=np.int32(7))
    game.play("act end", zero, expect=np.int64(game.revision))
    game.seat(one).play("act wait")
    assert game.at(one).view(one).turn == 1 and len(list(game.replay(zero, one))) == 2
    assert game.undo(to=zero).ply == 0 and game.redo(two).ply == 2
    assert game.branch("b", at=one).end(np.array([1])).winners == (1,)
    assert game.view_as(one).status(at=one).model_dump_json()


def test_undoing_and_moving_again_gives_no_second_request_for_a_take_back(game):
    ann, bo = game.seat(0), game.seat(1)
    ann.play("act end")
    bo.answer_takeback(ann.request_takeback().takeback.id, False)
    for again in (ann.redo, lambda: ann.play("act wait")):
        ann.undo()
        again()
        with pytest.raises(ludolog.Conflict, match="asked already"):
            ann.request_takeback()
    ann.play("act end")
    assert ann.request_takeback().takeback.seat == 0


def test_a_seat_that_has_made_no_move_cannot_ask_for_a_take_back(game):
    game.play("act wait")
    with pytest.raises(ludolog.UndoRefused, match="made no move"):
        game.seat(1).request_takeback(to=0)
