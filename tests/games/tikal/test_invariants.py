"""Each named invariant holds in play, and notices the fault that it names."""

import pytest

from ludolog.games.tikal.board import put
from ludolog.games.tikal.grid import SPACE_AT
from ludolog.games.tikal.moves import Uncover
from ludolog.rules import Pile, Played, replace
from ludolog.testing import check_rules
from tests.games.tikal.tables import RULES, eager, expedition, manual, play, situation, whole_game

TEMPLE, JUNGLE = (0, 3), (1, 3)
OPENING = manual().state
OVER = whole_game(2, "basic")[-1].state


def state(*expeditions, **more):
    return situation(*expeditions, **more).state


BROKEN_STATES = {
    "figures-are-conserved": state(expedition(TEMPLE, reserve=18)),
    "two-camps-and-two-guards-at-most": state(expedition(guards=[TEMPLE, JUNGLE, (1, 4)])),
    "tiles-are-conserved": state(tile="A1"),
    "board-is-full-at-the-end": state(phase="over"),
    "wafers-are-conserved": state(expedition(treasures=[4])),
    "levels-are-conserved": state(values={TEMPLE: 2}),
    "temples-never-pass-ten": state(values={TEMPLE: 11}),
    "pieces-stand-on-explored-ground": state(expedition((0, 2)), tiles={(0, 2): "B6"}),
    "one-camp-or-guard-a-hex": state(expedition(camps=[JUNGLE]), expedition(camps=[JUNGLE])),
    "action-points-stay-in-range": state(action_points=-1),
    "scores-are-never-negative": state(expedition(score=-1)),
    "every-seat-has-equal-turns": replace(OVER, turns_played=43),
    "volcanoes-come-in-their-places": state(stack=(*OPENING.stack[3:], Pile.of("late", ["B6"]))),
}

WORKING = state(expedition(TEMPLE, score=3), expedition(guards=[(1, 4)]), tiles={(2, 3): "E3"})


def changed(field, cell, number):
    row = put(getattr(WORKING.board, field), SPACE_AT[cell], number)
    return replace(WORKING, board=replace(WORKING.board, **{field: row}))


BROKEN_TRANSITIONS = {
    "wafers-on-a-hex-never-increase": changed("wafers", (2, 3), 3),
    "temples-never-fall": changed("values", TEMPLE, 0),
    "guarded-temples-never-change": changed("values", (1, 4), 2),
    "scores-fall-only-by-a-winning-bid": state(expedition(score=2)),
    "crossings-cost-their-stones": replace(
        WORKING, board=replace(WORKING.board, crossings=OPENING.board.crossings)
    ),
    "actions-cost-their-price": replace(WORKING, action_points=9),
}


@pytest.mark.parametrize("name", RULES.invariants())
def test_an_invariant_notices_its_fault(name):
    holds = RULES.invariants()[name]
    assert holds(OPENING)
    assert holds(OVER)
    assert not holds(BROKEN_STATES[name])


@pytest.mark.parametrize("name", RULES.transition_invariants())
def test_a_transition_invariant_notices_its_fault(name):
    holds, event = RULES.transition_invariants()[name], Played(0, Uncover(TEMPLE))
    assert holds(WORKING, event, RULES.apply(WORKING, event))
    assert not holds(WORKING, event, BROKEN_TRANSITIONS[name])


def test_a_winning_bid_must_be_paid_exactly():
    before = play(manual(2, "auction"), "deal A1; deal A2; bid 3")
    event, after = Played(1, before.legal_moves()[0]), play(before, "pass").state
    holds = RULES.transition_invariants()["scores-fall-only-by-a-winning-bid"]
    assert holds(before.state, event, after)
    assert not holds(before.state, event, replace(after, expeditions=before.state.expeditions))


@pytest.mark.parametrize(
    ("position", "move", "landmarks"),
    [
        (
            situation(expedition(TEMPLE), stock={2: 1}),
            "uncover 0,3",
            {"uncover", "stock-exhausted"},
        ),
        (situation(expedition(leader=TEMPLE)), "guard 0,3", {"guard", "leader-guards"}),
        (
            situation(expedition(reserve=1)),
            "enter explorer 0,4",
            {"enter-explorer", "reserve-empty"},
        ),
        (situation(stack=()), "end", {"end", "final-scoring"}),
        (situation(phase="place", tile="A1"), "lay 0,2 r0", {"lay"}),
        (
            situation(
                tiles=dict.fromkeys([(0, 2), (1, 2), (2, 3), (2, 4)], "B6"),
                phase="place",
                tile="A1",
            ),
            "lay 0,1 r0",
            {"lay", "walled-off"},
        ),
    ],
)
def test_a_move_reaches_its_landmarks(position, move, landmarks):
    event = Played(0, next(one for one in position.legal_moves() if str(one) == move))
    after = position.play(move).state
    assert set(RULES.landmarks_reached(position.state, event, after)) == landmarks
    assert landmarks <= set(RULES.landmarks())


@pytest.mark.parametrize("mode", ["basic", "auction"])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.slow
def test_the_rules_conform_in_play_that_uses_every_action(players, mode):
    report = check_rules(RULES, games=3, players=players, options={"mode": mode}, policy=eager)
    wanted = {"guard", "swap", "transfer-explorer", "camp", "dig", "uncover", "stock-exhausted"}
    assert wanted <= report.coverage["landmarks"].reached.keys()
