"""The frames and timelines that both uses of the page are made from."""

import base64
import gzip
import json
import re

import pytest

import ludolog
from ludolog import page
from ludolog.rules import Viewer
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


def test_a_timeline_says_why_an_undo_is_refused(store):
    game = store.create("secrets")
    game.play("act draw")
    for seat in 0, 1:
        with pytest.raises(ludolog.UndoRefused) as refused:
            game.seat(seat).undo()
        assert page.timeline(reader(game, seat)).undo_refusal == refused.value.message
    assert page.timeline(host(game)).undo_refusal is None


def test_after_an_event_that_ends_a_ply_of_the_line_only_later_steps_are_given(store):
    game = store.create("secrets")
    for move in ("act draw", "act wait", "act peek"):
        game.play(move)
    whole = page.timeline(reader(game, 0)).steps
    for ply, step in enumerate(whole):
        assert page.timeline(reader(game, 0), after=step.event).steps == whole[ply + 1 :]
    assert page.timeline(reader(game, 0), after=whole[1].events[0].id).steps == whole
    game.undo()
    assert page.timeline(reader(game, 0), after=whole[-1].event).steps == whole[:-1]


def test_an_ending_leaves_nothing_to_choose_and_belongs_to_its_branch_alone(store):
    game = store.create("counting")
    game.play("add 2")
    game.branch("side").play("add 1")
    game.seat(0).resign()
    head, line = page.frame(reader(game, 1)), page.timeline(reader(game, 1))
    assert (head.is_over, head.winners, head.to_act, head.choices) == (True, (1,), (), [])
    assert line.ending == head.ending and line.ending.seat == 0
    assert not page.frame(reader(game, 1), event=head.event).is_over
    lines = [(one.label, one.scores, one.winners) for one in page.scored_lines(reader(game))]
    assert lines == [("Add 2", (2, 0), (1,)), ("Add 1", (2, 1), ())]


def test_the_solo_rival_is_in_the_scores_and_partners_are_on_one_side(store):
    solo = store.create("arnak", players=1, seed=1)
    play_on(solo, 30)
    (rival,) = [column for column in page.frame(reader(solo, 0)).score_sheet if column.seat is None]
    assert page.timeline(reader(solo, 0)).steps[-1].rivals == {rival.name: rival.total}
    assert page.timeline(reader(store.create("rune", players=4))).sides == [(0, 2), (1, 3)]


def test_each_deal_on_offer_is_labelled_and_drawn(store):
    waiting = page.frame(host(store.create("arnak", dealer="manual")))
    assert waiting.dealing and waiting.choices
    for deal in waiting.choices:
        assert deal.label != deal.text and deal.picture.startswith("<svg")


def unpacked(html):
    packed = re.search(r'id="game"[^>]*>([^<]*)<', html)[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def test_a_replay_file_has_notes_only_once_its_reader_may_and_no_tag_but_the_title(store):
    game = store.create("secrets", tags={"title": "Final", "account": "4711-x"})
    game.play("act wait")
    game.set_note("Holds the ace", at=1)

    def heading(viewer):
        contents = unpacked(page.replay_html(game, viewer))
        assert "4711-x" not in json.dumps(contents)
        return contents["heading"]

    assert (heading(Viewer(1))["caption"], heading(Viewer(1))["notes"]) == ("Final", [])
    assert heading(Viewer(everything=True))["notes"][0]["text"] == "Holds the ace"
    game.seat(0).resign()
    assert heading(Viewer(1))["notes"][0]["text"] == "Holds the ace"
    assert heading(Viewer())["ending"] == {"reason": "resigned", "seat": 0}
