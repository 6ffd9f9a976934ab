"""Turns that several seats take at once."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from random import Random
from time import sleep

import pytest

import ludolog
from tests.store.files import open_store
from tests.store.follower import Follower
from tests.store.test_fair_play import refused
from tests.toys import Add, Sealed


@pytest.fixture
def table(store):
    game = store.create("sealed", "g", players=4)
    return game, *map(game.seat, range(4))


def test_a_screen_stays_good_while_rivals_choose_and_change_their_minds(table):
    game, ann, bo, cy, _ = table
    seen = ann.status().revision
    bo.play("add 1", expect=seen)
    cy.play("add 2", expect=seen)
    bo.undo()
    game.set_tag("title", "Friday")
    assert ann.play("add 3", expect=seen).view.chosen == (3, 0, None, 0)


def test_a_screen_from_an_earlier_round_is_stale_though_it_offers_the_same_moves(table):
    game, *seats = table
    seen = game.revision
    for seat in seats:
        seat.play("add 1", expect=seen)
    for seat in seats:
        with pytest.raises(ludolog.Conflict, match="moved on") as refusal:
            seat.play("add 1", expect=seen)
        assert "revision" not in refusal.value.message


def test_a_screen_is_stale_after_the_seats_own_move_or_the_hosts_undo(table):
    game, ann, bo, cy, _ = table
    seen = game.revision
    ann.play("add 1")
    ann.undo()
    assert refused(lambda: ann.play("add 1", expect=seen)) == "stale-revision"
    bo.play("add 1", expect=seen)
    game.undo()
    assert refused(lambda: cy.play("add 1", expect=seen)) == "stale-revision"


class Scarce(Sealed):
    """Each amount can be chosen once in a round."""

    name = "scarce"

    def legal_moves(self, state, seat):
        return [Add(n) for n in (1, 2, 3) if n not in state.chosen]


def test_a_screen_is_stale_once_a_rival_has_changed_what_it_offers(store):
    game = store.create(Scarce(), players=3)
    seen = game.revision
    game.seat(1).play("add 1")
    assert refused(lambda: game.seat(0).play("add 2", expect=seen)) == "stale-revision"


def test_a_sealed_choice_can_be_taken_back_and_the_rivals_choices_stand(store, table):
    game, ann, bo, cy, _ = table
    seen = ann.play("add 3").revision
    bo.play("add 1")
    cy.play("add 2")
    game.set_note("Bold", at=3)
    before, revision = game.events(), game.revision
    assert ann.status().can_undo
    status = ann.undo(expect=seen)
    assert (status.to_act, status.can_redo, game.position.state.chosen) == (
        (0, 3),
        False,
        (0, 1, 2, 0),
    )
    (change,) = ann.changes(revision)
    assert (change.kind, change.seat, list(map(str, change.events))) == ("undo", 0, ["add ?"] * 2)
    assert [(e.origin, e.time) for e in game.events()] == [(e.id, e.time) for e in before[1:]]
    assert [(note.ply, note.text) for note in game.notes()] == [(2, "Bold")]
    assert Follower().catch_up(bo) == bo.events()
    assert bo.undo().to_act == (0, 1, 3) and store.verify().ok


def test_no_choice_is_taken_back_once_the_round_is_shown(table):
    _, *seats = table
    seen = seats[0].play("add 1").revision
    for seat in seats[1:]:
        seat.play("add 1")
    assert {refused(seat.undo) for seat in seats} == {"across-a-reveal"}
    assert refused(lambda: seats[0].undo(expect=seen)) == "stale-revision"


class ShownToOne(Sealed):
    """The end of a round shows seat 0 something, and the others nothing."""

    name = "shown-to-one"

    def reveals(self, state, event):
        return event.seat == 0 and super().reveals(state, event)


def test_a_seat_cannot_undo_across_what_a_rivals_move_showed_to_it_alone(store):
    game = store.create(ShownToOne())
    game.play("add 1", 0)
    game.play("add 1", 1)
    assert refused(game.seat(0).undo) == "across-a-reveal"


class Topping(Sealed):
    """Each choice is at most one more than the highest so far."""

    name = "topping"

    def legal_moves(self, state, seat):
        return [Add(n) for n in (1, 2, 3) if n <= max(state.chosen) + 1]


def test_a_choice_that_a_rivals_move_depends_on_cannot_be_taken_back(store):
    game = store.create(Topping(), players=3)
    game.play("add 1", 0)
    game.play("add 2", 1)
    assert refused(game.seat(0).undo) == "not-your-move"


def test_a_move_cannot_be_undone_from_under_a_rivals_reply(counting):
    seen = counting.seat(0).play("add 1").revision
    counting.play("add 1")
    assert refused(counting.seat(0).undo) == "not-your-move"
    assert refused(lambda: counting.seat(0).undo(expect=seen)) == "stale-revision"


def test_each_reader_is_told_the_happenings_that_it_may_know(store):
    game, heard = store.create("sealed"), []
    game.seat(1).subscribe(heard.append, labels=True)
    game.play("add 3", 0)
    game.play("add 2", 1)

    def told(events):
        return [[one.text for one in event.happenings] for event in events]

    mine, over = "You chose 2.", "Round 1 is over."
    assert told(game.events(labels=True)) == [["You chose 3."], [mine, over]]
    assert told(game.spectator().events(labels=True)) == [[], [over]]
    assert heard == game.seat(1).changes(1, labels=True)
    assert told(change.events[0] for change in heard) == [[], [mine, over]]
    sent = heard[1].model_dump(mode="json")["events"][0]["happenings"][1]
    assert sent == {"kind": "shown", "text": over, "data": [3, 2]}
    assert game.events()[0].happenings is None


ROUNDS = 8


def play_from_screens(location, number):
    """Gives the codes of refused honest moves, and of moves sent again from an earlier round."""
    random, honest, late, old = Random(number), [], [], None
    with open_store(location) as store:
        seat = store.game("g").seat(number)
        while (screen := seat.status()).view.number <= ROUNDS:
            sleep(random.random() / 100)
            if screen.moves:
                if old is not None:
                    late.append(refused(lambda: seat.play("add 3", expect=old)))  # noqa: B023
                try:
                    chosen = seat.play("add 2", expect=screen.revision)
                    if chosen.can_undo and random.random() < 0.3:
                        with suppress(ludolog.UndoRefused, ludolog.Conflict):  # the round may end
                            seat.undo(expect=chosen.revision)
                except ludolog.LudologError as error:
                    honest.append(error.code)
                old = screen.revision
    return honest, late


@pytest.mark.slow
def test_five_processes_play_from_their_screens_and_no_honest_move_is_refused(location):
    with open_store(location) as store:
        game = store.create("sealed", "g", players=5)
        with ProcessPoolExecutor(5, multiprocessing.get_context("spawn")) as pool:
            for honest, late in pool.map(play_from_screens, [location] * 5, range(5)):
                assert honest == [] and set(late) == {"stale-revision"}
        assert game.position.scores == (2 * ROUNDS,) * 5 and store.verify().ok


def test_a_screen_that_is_good_for_a_move_is_good_for_asking_for_a_take_back(store):
    game = store.create("sealed", players=3)
    for seat in range(3):
        game.play("add 1", seat)
    seen = game.revision
    game.play("add 2", 1)
    assert game.seat(0).request_takeback(expect=seen).takeback.to == 0
