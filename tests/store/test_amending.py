"""`amend`, `promote`, and several deals at once."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ludolog
from ludolog import DEALER
from tests.playing import notation, play_on
from tests.store.files import open_store
from tests.store.follower import Follower
from tests.store.test_fair_play import refused


def line_of(game):
    return [(event.seat, event.text) for event in game.events()]


def plays(position, events):
    """The position after these events, by the rules alone, or the index of the first refused."""
    for index, (seat, text) in enumerate(events):
        try:
            position = position.play(text, seat)
        except ludolog.IllegalMove:
            return index
    return position


@pytest.mark.parametrize("dealer", ["auto", "manual"])
@pytest.mark.parametrize("rules", ["rune", "tikal", "arnak"])
@settings(derandomize=True, deadline=None, max_examples=12, database=None)
@given(seed=st.integers(0, 10**6), slip=st.sampled_from(["spoil", "drop", "add"]))
def test_amending_a_slip_gives_the_true_game(rules, dealer, seed, slip):
    random = Random(seed)
    with ludolog.open(":memory:") as store:
        true = play_on(store.create(rules, seed=seed, dealer=dealer), 60, seed=seed)
        opening = ludolog.start(rules, seed=seed, dealer=dealer)
        steps = [step for step in line_of(true) if dealer == "manual" or step[0] != DEALER]
        at = random.choice([n for n, (seat, _) in enumerate(steps) if seat != DEALER][-12:])
        other = (steps[at][0], str(random.choice(plays(opening, steps[:at]).legal_moves())))
        wrong, right = {
            "spoil": ([other], [steps[at]]),
            "drop": ([], [steps[at]]),
            "add": ([other], []),
        }[slip]
        typed = steps[:at] + wrong + steps[at + len(right) :]
        # Whoever types the game goes on for as long as it still plays.
        kept = broken if isinstance(broken := plays(opening, typed), int) else len(typed)
        game = store.create(rules, seed=seed, dealer=dealer)
        for index, (seat, text) in enumerate(typed[:kept]):
            game.play(text, seat)
            if index >= at + len(wrong) and seat != DEALER:
                game.set_note(f"step {index - len(wrong) + len(right)}")
        meant = steps[: kept - len(wrong) + len(right)]
        ply = plays(opening, steps[:at]).ply + 1
        drew_alike = dealer == "manual" or deals_after(game, ply) == deals_after(true, ply, meant)
        later = [event for event in game.events(start=ply) if event.seat != DEALER]
        point = (
            {"event": game.events()[at].id} if dealer == "manual" and kept > at else {"ply": ply}
        )
        if not drew_alike:
            with suppress(
                ludolog.IllegalMove
            ):  # then later deals bind, and only soundness is asked
                game.amend([text for _, text in right], count=len(wrong), redeal=True, **point)
        else:
            amended = game.amend([text for _, text in right], count=len(wrong), **point)
            assert amended == game.position == plays(opening, meant)
            assert line_of(game) == line_of(true)[: len(line_of(game))]
            assert [(note.ply, note.text) for note in game.notes()] == [
                (plays(opening, steps[: n + 1]).ply, f"step {n}")
                for n in range(at + len(right), len(meant))
                if steps[n][0] != DEALER
            ]
            assert not later or game.at(event=later[-1].id)  # the old line is still there
        assert Follower().catch_up(game) == game.events() and store.verify().ok

        # The same slip, made by amending the true game, is refused where it stops playing.
        if dealer == "manual" and isinstance(broken, int):
            revision, blamed = true.revision, true.events()[broken - len(wrong) + len(right)]
            with pytest.raises(ludolog.IllegalMove) as refusal:
                true.amend(
                    [text for _, text in wrong], event=true.events()[at].id, count=len(right)
                )
            assert f"'{blamed}' (event {blamed.id})" in refusal.value.message
            assert true.revision == revision


def deals_after(game, ply, moves=None):
    """The deals from a ply on, up to the end of so many moves."""
    events = game.events(None if moves is None else len(moves), start=ply)
    return [(event.pile, event.text) for event in events if event.seat == DEALER]


def test_an_error_names_the_first_later_move_that_no_longer_fits(game):
    for move in ("act wait", "act wait", "act peek", "act end"):
        game.play(move)
    revision = game.revision
    with pytest.raises(ludolog.IllegalMove, match=r"Move 3, 'act peek'.*Rule: not-your-turn"):
        game.amend(["act end"], ply=2)
    assert game.revision == revision


def test_later_deals_stay_as_they_were_unless_they_may_be_dealt_again(game):
    for move in ("act wait", "act draw"):
        game.play(move)
    dealt = notation(game)[-2:]
    with pytest.raises(ludolog.IllegalMove, match=rf"after move 2, '{dealt[0]}'.*not-in-pile"):
        game.amend(["act draw"], ply=1)
    twice = game.branch("twice", at=0)
    twice.play("act draw")
    assert game.amend(["act draw"], ply=1, redeal=True) == twice.play("act draw")
    kept = notation(game)[-2:]
    game.amend([], ply=1)
    assert notation(game)[2:] == ["act draw", *kept]


def test_an_automatic_deal_can_be_corrected(store, game):
    game.play("act draw")
    game.play("act wait")
    free = [f"deal {piece}" for piece in game.position.state.deck.pieces[:2]]
    expected = notation(game)
    for index, deal in zip((4, 0), free, strict=True):
        game.amend([deal], event=game.events()[index].id)
        expected[index] = deal
        assert notation(game) == expected
        assert Follower().catch_up(game) == game.events()
    assert game.undo(2).ply == 0 and store.verify().ok


def test_notes_and_the_ending_go_with_an_amended_line_and_a_retry_changes_nothing(store, counting):
    for number in (1, 2, 3):
        counting.play("add 1")
        counting.set_note(f"note {number}")
    side = counting.branch("side", at=2)
    counting.seat(0).resign()
    old = counting.events()[-1].id
    for _ in range(2):
        amended = counting.amend(["add 3"], ply=2, key="fix")
        assert (amended.scores, amended.winners) == ((2, 3), (1,))
    assert [note.text for note in counting.notes()] == ["note 1", "note 2", "note 3"]
    assert side.notes() == counting.notes(event=old) and len(side.notes()) == 2
    assert [result.score for result in store.results()] == [2, 3]
    assert [line.kind for line in counting.tree()] == ["branch", "branch", "abandoned"]


@pytest.mark.parametrize(
    ("moves", "terms", "code"),
    [
        (["add 1"], {"ply": 0}, "no-such-ply"),
        (["add 1"], {"ply": 2}, "no-such-ply"),
        (["add 1"], {"event": 99}, "no-such-event"),
        (["add 1"], {"ply": 1, "count": 2}, "bad-steps"),
        ([], {"ply": 1, "count": 0}, "bad-steps"),
        (["add 9"], {"ply": 1}, "illegal-move"),
        (["ad 1"], {"ply": 1}, "bad-notation"),
        (7, {"ply": 1}, "bad-options"),
    ],
)
def test_a_bad_amendment_is_refused(counting, moves, terms, code):
    counting.play("add 1")
    assert refused(lambda: counting.amend(moves, **terms)) == code


@pytest.mark.parametrize("dealer", ["auto", "manual"])
def test_a_promoted_branch_trades_lines_dealers_and_results_with_main(store, game, dealer):
    play_on(game, 12)
    side = play_on(game.branch("side", at=4, reshuffle=True, dealer=dealer), 9, seed=3)
    side.set_note("Better", at=5)
    game.seat(1).resign()
    before = {one.branch_name: (one.events(), one.position, one.dealer) for one in (game, side)}
    future = play_on(side.branch("future"), 20, seed=5)
    lines, heard, cursor = len(game.tree()), [], store.cursor
    game.seat(0).subscribe(heard.append)
    revision = game.revision
    for _ in range(2):
        assert side.promote(key="p") == before["side"][1]
    assert (game.events(), game.position, game.dealer) == before["side"]
    assert (side.events(), side.position, side.dealer) == before["main"]
    assert Follower().catch_up(game) == game.events() and len(game.tree()) == lines
    assert heard == game.seat(0).changes(revision) and [c.kind for c in heard] == ["promote"]
    assert [note.text for note in game.notes()] == ["Better"]
    assert {result.branch for result in store.results(branches=True)} == {"side"}
    (info,), last = store.games(over=False), store.changes(cursor)[-1]
    assert (info.to_act, info.revision) == (last.to_act, last.revision)
    assert (last.to_act, last.head) == (game.position.to_act, game.events()[-1].id)
    assert notation(play_on(game, 20, seed=5)) == notation(future)
    assert store.verify().ok


def test_several_pieces_are_dealt_as_one_command_or_not_at_all(store):
    game = store.create("secrets", dealer="manual")
    for text, code in (
        ("deal card-10 card-10", "not-in-pile"),
        ("deal card-10 card-11 card-12", "no-draw"),
    ):
        assert refused(lambda: game.play(text)) == code  # noqa: B023
    for _ in range(2):
        assert game.play("Deal CARD-10, card-11", key="k").to_act == (0,)
    assert [[str(event) for event in change.events] for change in store.changes()] == [
        [],
        ["deal card-10", "deal card-11"],
    ]
    assert game.undo().to_act == (DEALER,) and notation(game) == ["deal card-10"]


def test_a_handle_amends_what_another_process_has_written_since(path, counting):
    counting.play("add 1")
    with open_store(path) as other:
        late = other.game("count")
        counting.end([0])
        assert late.amend(["add 3"]).scores == (3, 0) and counting.position.winners == (0,)


def test_a_text_can_say_whose_move_it_is(counting):
    counting.play("add 1")
    assert refused(lambda: counting.amend(["1: add 2"])) == "not-your-turn"
    assert counting.amend(["0: add 2", "1: add 3"]).scores == (2, 3)
