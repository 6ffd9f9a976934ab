"""The frames and timelines that both uses of the page are made from."""

import pytest

import ludolog
from ludolog import page
from tests.playing import play_on


def reader(game, seat=None):
    handle = game.spectator() if seat is None else game.seat(seat)
    return page.Reader(game, handle, reveal=False, is_host=False)


def host(game):
    return page.Reader(game, game.view_as(), reveal=False, is_host=True)


def test_a_step_is_a_move_with_its_deals_and_the_scores_after_them(store):
    game = store.create("secrets", dealer="manual")
    for move in ("deal card-10", "deal card-11", "hide card-10", "act draw", "deal card-12"):
        game.play(move)
    steps = page.timeline(reader(game, 1)).steps
    assert [(step.ply, list(map(str, step.events)), step.scores) for step in steps] == [
        (0, ["deal ?", "deal card-11"], (0, 0)),
        (1, ["hide ?"], (1, 0)),
        (2, ["act draw", "deal ?"], (1, 0)),
    ]
    assert [game.at(event=step.event) for step in steps] == list(game.replay())


def test_a_game_with_no_event_yet_has_one_step(store):
    game = store.create("counting")
    (step,) = page.timeline(reader(game)).steps
    assert (step.ply, step.events) == (0, [])
    assert page.frame(reader(game), event=step.event).changes == []


def test_only_the_awaited_seat_has_choices_and_only_at_the_head(store):
    game = store.create("counting")
    game.play("add 2")
    head = page.frame(reader(game, 1))
    assert [choice.text for choice in head.choices] == ["add 1", "add 2", "add 3"]
    assert head.changes == ["totals 0: 0 -> 2", "turn: 0 -> 1"]
    for seat, at in [(0, None), (None, None), (0, 0)]:
        assert page.frame(reader(game, seat), at).choices == []


def test_only_a_dealer_is_told_what_a_pile_holds(store):
    game = store.create("secrets", dealer="manual")
    assert len(page.frame(host(game)).choices) == 40
    waiting = page.frame(reader(game, 0))
    assert (waiting.pile, waiting.choices) == ("deck", [])


@pytest.mark.parametrize("dealer", ["auto", "manual"])
def test_undo_and_redo_are_offered_exactly_when_they_would_be_allowed(store, dealer):
    game = store.create("secrets", seed=1, dealer=dealer)
    outcomes = set()

    def attempt(handle, verb, offered):
        try:
            getattr(handle, verb)()
        except ludolog.UndoRefused:
            outcomes.add((verb, offered, False))
        else:
            outcomes.add((verb, offered, True))

    for turn in range(40):
        for seat in (0, 1, None):
            handle = game if seat is None else game.seat(seat)
            for verb in ("undo", "redo"):
                line = page.timeline(host(game) if seat is None else reader(game, seat))
                attempt(handle, verb, getattr(line, f"can_{verb}"))
        play_on(game, 1, seed=turn)
    assert outcomes == {(verb, can, can) for verb in ("undo", "redo") for can in (True, False)}
