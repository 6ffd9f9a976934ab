import re
import time

import pytest

import ludolog
from tests.playing import notation, play_on


def refused(call):
    with pytest.raises(ludolog.LudologError) as refusal:
        call()
    return refusal.value.code


def test_a_seat_takes_back_and_restores_its_own_moves(game):
    red = game.seat(0)
    red.play("act wait")
    red.play("act end")
    assert red.undo(steps=2).ply == 0
    assert red.redo(steps=2).to_act == (1,)


@pytest.mark.parametrize(
    ("moves", "code"),
    [
        (["act draw"], "across-a-draw"),
        (["act peek"], "across-a-reveal"),
        (["act end", "act wait"], "not-your-move"),
        ([], "nothing-to-undo"),
    ],
)
def test_a_seat_cannot_undo_what_the_host_can(game, moves, code):
    for move in moves:
        game.play(move)
    assert refused(game.seat(0).undo) == code
    assert game.position.ply == len(moves)
    assert not moves or game.undo().ply == len(moves) - 1


def test_a_seat_cannot_undo_past_a_draw_in_several_steps(game):
    game.play("act draw")
    game.play("act wait")
    assert refused(lambda: game.seat(0).undo(steps=2)) == "across-a-draw"
    assert game.position.ply == 2


def test_a_draw_can_be_taken_back_until_the_manual_dealer_answers(game):
    table = game.branch("table", dealer="manual")
    table.play("act draw")
    assert table.seat(0).undo().ply == 0
    table.play("act draw")
    table.play(table.position.legal_moves()[0])
    assert refused(table.seat(0).undo) == "across-a-draw"


def test_a_seat_redoes_only_its_own_undos(game):
    game.play("act wait")
    game.play("act wait")
    game.undo()
    assert refused(game.seat(0).redo) == "not-your-undo"
    game.seat(0).undo()
    assert refused(game.seat(1).redo) == "not-your-undo"
    assert refused(lambda: game.seat(0).redo(steps=2)) == "not-your-undo"
    assert game.seat(0).redo().ply == 1


def test_a_seat_plays_any_form_of_a_move_in_its_status(game):
    red = game.seat(0)
    wait = red.status().moves[0]
    assert [red.play(form).ply for form in (wait, wait.text, wait.move)] == [1, 2, 3]


def test_a_spectator_and_the_wrong_seat_cannot_act(game):
    watcher = game.spectator()
    assert watcher.status().moves == game.seat(1).status().moves == []
    assert refused(lambda: watcher.play("act wait")) == refused(watcher.undo) == "spectator"
    assert refused(lambda: game.seat(1).play("act wait")) == "not-your-turn"


def test_secret_events_show_only_their_verb(game):
    (mine,), (theirs,) = game.position.state.hands
    game.play(f"hide {mine}")
    assert notation(game.seat(0)) == [f"deal {mine}", "deal ?", f"hide {mine}"]
    assert notation(game.seat(1)) == ["deal ?", f"deal {theirs}", "hide ?"]
    assert [event.move for event in game.spectator().events()] == [None] * 3


def all_that_is_told(seat, plies, probes):
    told = [seat.events(), [c.model_dump(exclude={"time"}) for c in seat.changes()], repr(seat)]
    for ply in range(plies + 1):
        difference = seat.diff(0, ply)
        told += [seat.status(ply), seat.text(ply), seat.svg(ply), difference, str(difference)]
    for probe in probes:
        with pytest.raises(ludolog.LudologError) as refusal:
            seat.play(probe)
        told.append((refusal.value.code, refusal.value.message))
    return repr(told)


def test_a_seat_is_never_told_a_rivals_card_or_the_seed(store):
    seed = 987654321987654321
    game, heard = store.create("secrets", seed=seed), []
    game.seat(1).subscribe(heard.append)
    state = play_on(game, 50).position.state
    told = all_that_is_told(game.seat(1), 50, ["hide x", "deal x"]) + repr(heard)
    assert set(re.findall(r"card-\d+", told)) == {*state.hands[1], *state.hidden[1]}
    assert state.hidden[0] and str(seed) not in told and game.position.digest not in told


def test_in_rune_a_seat_is_told_the_same_whatever_the_rival_holds(monkeypatch):
    def told(seed, hand, draws):
        with ludolog.open(":memory:") as store:
            game = store.create("rune", name="g", seed=seed, dealer="manual")
            for card in (1, 2, 3, 4, *hand):
                game.play(f"deal {card}")
            so_far = []
            for card, draw in zip((1, 4, 2), draws, strict=True):
                laid = next(m for m in game.position.legal_moves() if f"lay {card} " in str(m))
                for move in (laid, "draw", f"deal {draw}"):
                    probes = [f"lay {n} r0 0,0" for n in range(1, 17)]
                    so_far.append(all_that_is_told(game.seat(0), game.position.ply, probes))
                    game.play(move)
            return [*so_far, all_that_is_told(game.seat(0), 6, [])]

    monkeypatch.setattr(time, "time_ns", lambda: 10**18)
    assert told(1, (5, 6), (7, 8, 9)) == told(2, (10, 11), (7, 12, 9))


def test_no_seat_can_undo_the_end_of_the_game(store):
    game = store.create("counting", options={"goal": 3})
    game.seat(0).play("add 1")
    assert not game.seat(1).play("add 3", key="last").can_undo
    for seat in (game.seat(1), game.view_as(1)):
        assert refused(seat.undo) == seat.why_no_undo().code == "game-over"
    assert [result.won for result in store.results()] == [False, True]
    assert game.view_as().status().can_undo and game.undo().ply == 1


def test_a_seat_sees_other_eyes_lines_and_the_future_only_while_main_is_over(game):
    game.play("act draw")
    undone = game.events()[-1].id
    game.undo()
    play_on(game.branch("side"))
    red = game.seat(0)
    looks = [
        lambda: red.view_as(1),
        lambda: red.view_as(0, reveal=True),
        lambda: red.view_as(0, branch="side"),
        lambda: red.status(event=undone),
        red.tree,
        red.branches,
        red.export,
    ]
    hidden = [lambda: red.view_as(0, branch="none"), lambda: red.events(event=10**6)]
    assert {refused(look) for look in [*looks, *hidden, lambda: red.branch("b")]} == {"host-only"}
    play_on(game)
    assert all(look() for look in looks)
    borrowed = red.view_as(1)
    assert refused(lambda: borrowed.play("act wait")) == "not-your-seat"
    assert refused(lambda: red.export(seeds=True)) == "host-only"
    game.undo(reopen=True)
    assert {refused(look) for look in [*looks, borrowed.status, borrowed.changes]} == {"host-only"}


def test_a_seats_error_does_not_say_where_the_store_is(store, game):
    red = game.seat(0)
    store.close()
    with pytest.raises(ludolog.StorageError, match=r"^The store has been closed"):
        red.status()
