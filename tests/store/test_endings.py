"""Resigning, the host's endings, and take-backs."""

import pickle

import pytest

import ludolog
from ludolog import Ending
from tests.playing import notation, play_on
from tests.store.test_fair_play import refused


def test_a_resignation_ends_the_game_on_anyones_turn_and_adds_no_ply(store, counting):
    before = counting.play("add 3")
    seen = counting.seat(1).status()
    status = counting.seat(0).resign()
    assert (status.is_over, status.winners, status.to_act) == (True, (1,), ())
    assert (status.ply, status.scores) == (1, (3, 0))
    assert status.ending == Ending(reason="resigned", seat=0) and notation(counting) == ["add 3"]
    final = counting.position
    assert (
        final == counting.at(1) == list(counting.replay())[-1] == pickle.loads(pickle.dumps(final))
    )
    assert final != before == counting.at(event=status.event) == counting.branch("side").position
    assert [(r.won, r.reason) for r in store.results()] == [(False, "resigned"), (True, "resigned")]
    assert store.results()[0].ended == counting.changes()[-1].time
    assert refused(lambda: counting.seat(1).play("add 1")) == "game-over"
    assert refused(lambda: counting.seat(1).play("add 1", expect=seen.revision)) == "stale-revision"
    for again in (counting.seat(1).resign, counting.end, counting.seat(0).undo):
        assert refused(again) == "game-over"


def test_an_ending_is_one_step_for_the_host(store, counting):
    playing = counting.play("add 1")
    ended = counting.end([1, 0, 1], "Agreed")
    assert (ended.winners, ended.ending) == ((0, 1), Ending(reason="agreed", seat=None))
    assert counting.undo() == playing and store.results() == []
    assert refused(counting.seat(0).redo) == "not-your-undo"
    assert counting.redo() == ended
    assert counting.undo(2).ply == 0
    assert [counting.redo(), counting.redo()] == [playing, ended]
    assert counting.undo(to=0).ply == 0 and counting.redo(2) == ended
    assert store.verify().ok and len(store.results()) == 2


def test_nobody_wins_when_a_solo_player_resigns(store):
    assert store.create("counting", players=1).seat(0).resign().winners == ()


def test_in_teams_the_resigners_partner_does_not_win(store):
    assert store.create("rune", players=4).seat(2).resign().winners == (1, 3)


@pytest.mark.parametrize(
    ("winners", "reason", "cause"),
    [
        ([2], "timeout", "winner 2 is not a seat"),
        (["Ann"], "timeout", "winner 'Ann' is not a seat"),
        ([True], "timeout", "not a seat"),
        (1, "timeout", "a list of seats"),
        ([], "two words", "one word"),
        ([], "x" * 33, "at most 32"),
        ([], "resigned", "kept for"),
    ],
)
def test_a_bad_ending_names_its_cause(counting, winners, reason, cause):
    with pytest.raises(ludolog.BadOptions, match=cause):
        counting.end(winners, reason)
    assert counting.revision == 1


def test_a_seats_branch_of_a_game_that_ended_early_has_another_future(store, game):
    game.seat(0).resign()
    game.seat(0).branch("peek")
    peek = store.game("friday", "peek")
    game.undo(reopen=True)
    for _ in range(5):
        game.play("act draw")
        peek.play("act draw")
    assert notation(peek) != notation(game)


def test_a_takeback_returns_to_the_ply_asked_for_though_the_rival_has_replied(counting):
    ann, bo = counting.seat(0), counting.seat(1)
    for move in ("add 1", "add 1", "add 2", "add 3"):
        counting.play(move)
    seen = counting.revision
    request = ann.request_takeback().takeback
    assert (request.seat, request.to, request.waiting, request.reveals) == (0, 2, (1,), False)
    assert bo.status().takeback == request
    assert refused(lambda: ann.answer_takeback(request.id, True)) == "not-awaited"
    assert refused(bo.request_takeback) == "takeback-open"
    status = bo.answer_takeback(request.id, True, expect=seen)
    assert (status.ply, status.scores, status.takeback) == (2, (1, 1), None)
    assert [(c.kind, c.seat) for c in counting.changes(seen)] == [("takeback", 0), ("undo", 0)]
    assert refused(ann.redo) == refused(bo.redo) == "not-your-undo"
    assert counting.redo(2).ply == 4


def test_an_answer_to_an_old_request_never_accepts_a_newer_one(counting):
    ann, bo = counting.seat(0), counting.seat(1)
    ann.play("add 1")
    old = ann.request_takeback().takeback
    assert bo.play("add 1").takeback is None
    new = ann.request_takeback().takeback
    assert refused(lambda: bo.answer_takeback(old.id, True)) == "stale-takeback"
    assert bo.answer_takeback(new.id, False).takeback is None
    assert refused(ann.request_takeback) == "already-asked"
    assert bo.request_takeback().takeback.to == 1


def test_every_other_seat_must_consent(store):
    game = play_on(store.create("counting", players=3), 3)
    request = game.seat(0).request_takeback().takeback
    assert game.seat(2).answer_takeback(request.id, True).takeback.waiting == (1,)
    assert game.position.ply == 3
    assert game.seat(1).answer_takeback(request.id, True).ply == 0


@pytest.mark.parametrize(
    ("move", "reveals"), [("act wait", False), ("act peek", True), ("act draw", True)]
)
def test_a_request_says_whether_it_crosses_something_seen(game, move, reveals):
    game.play(move)
    game.play("act wait")
    assert game.seat(0).request_takeback(to=0).takeback.reveals is reveals


def test_alone_a_seat_cannot_take_back_a_draw(store):
    game = store.create("rune", players=1, seed=1)
    solo = game.seat(0)
    solo.play(solo.status().moves[0])
    assert solo.request_takeback().ply == 0
    while len(game.events(start=1)) == game.position.ply:  # until a piece has been dealt
        moves = solo.status().moves
        solo.play(next((move for move in moves if move.text == "draw"), moves[0]))
    assert refused(solo.request_takeback) == "across-a-draw"


def test_bad_requests_are_refused(counting):
    ann = counting.seat(0)
    assert refused(ann.request_takeback) == "nothing-to-undo"
    ann.play("add 1")
    assert refused(lambda: ann.request_takeback(to=1)) == "nothing-to-undo"
    assert refused(lambda: ann.request_takeback(to=7)) == "no-such-ply"
    assert refused(lambda: ann.answer_takeback("1", "yes")) == "bad-options"
    assert refused(counting.spectator().resign) == "spectator"
    ann.resign()
    assert refused(ann.request_takeback) == "game-over"


def test_a_seat_that_resigns_cannot_read_the_future_on_the_hosts_branch(game):
    game.branch("study")
    game.branch("other", reshuffle=True)
    red = game.seat(0)
    red.resign()
    assert refused(lambda: red.view_as(0, branch="study").play("act draw")) == "host-only"
    assert red.view_as(0, branch="other").play("act draw").ply == 1
