from random import Random

import pytest

import ludolog
from tests.games.tikal.tables import RULES, expedition, manual, play, situation, whole_game

TEMPLE = (0, 3)


def greedy(position):
    (seat,) = position.to_act
    return max(position.legal_moves(), key=lambda m: RULES.evaluate(position.play(m).state, seat))


@pytest.mark.parametrize(("mode", "seat"), [("basic", 0), ("auction", 1)])
def test_looking_one_move_ahead_trounces_random_play(mode, seat):
    position, random = ludolog.start(RULES, 2, seed=1, options={"mode": mode}), Random(1)
    while not position.is_over:
        clever = position.to_act == (seat,)
        position = position.play(
            greedy(position) if clever else random.choice(position.legal_moves())
        )
    assert position.scores[seat] > 2 * position.scores[1 - seat] + 20


def test_a_finished_game_is_worth_the_lead_over_the_best_rival():
    end = whole_game(3, "basic")[-1]
    assert RULES.evaluate(end.state, 0) == end.scores[0] - max(end.scores[1:])


def test_a_standing_bid_counts_as_paid():
    assert str(greedy(play(manual(3, "auction"), "deal A1; deal A2; deal A3; bid 12"))) == "pass"


def test_the_last_points_of_the_game_go_to_breaking_a_tie():
    own, rival = expedition(TEMPLE, (0, 4)), expedition(TEMPLE)
    last = {"action_points": 2, "to_score": (0,), "rounds_scored": 3, "stack": ()}
    assert str(greedy(situation(own, rival, values={TEMPLE: 8}, **last))) == "move explorer 0,4 0,3"
