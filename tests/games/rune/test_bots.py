"""A bot that looks one move ahead with `evaluate` plays sensibly."""

from random import Random

import pytest

import ludolog
from tests.games.rune.tables import RUNE, after, dealt, moves, playout, table


def greedy_against_random(players, side, seed):
    random = Random(seed)
    position = ludolog.start(RUNE, players, seed=seed)
    while not position.is_over:
        (seat,) = position.to_act
        results = [position.play(move) for move in position.legal_moves()]
        best = max(results, key=lambda result: RUNE.evaluate(result.state, seat))
        position = best if seat % 2 == side else random.choice(results)
    return position


@pytest.mark.parametrize(("players", "seed"), [(2, 0), (2, 1), (2, 2), (2, 3), (4, 0), (4, 1)])
def test_greedy_beats_random(players, seed):
    side = seed % 2
    assert greedy_against_random(players, side, seed).winners == tuple(range(side, players, 2))


def test_greedy_uses_the_whole_solo_deck():
    assert greedy_against_random(1, 0, 0).view().deck == 0


def test_greedy_claims_a_large_zone_before_the_rival_can():
    state = table("RRRB/RRRG", step="follow", hand=(1, 2))
    best = max(moves(state), key=lambda move: RUNE.evaluate(after(state, move), 0))
    assert RUNE.scores(after(state, best)) == (18, 0)


def test_evaluation_ignores_which_cards_are_held():
    one, other = dealt(1, 2, 3, 4, 5, 6), dealt(7, 8, 9, 10, 11, 12)
    assert RUNE.evaluate(one.state, 0) == RUNE.evaluate(other.state, 0)


@pytest.mark.parametrize("players", [1, 2, 4])
def test_evaluation_of_a_finished_game_is_its_margin(players):
    *_, end = playout(2, players)
    ours, theirs = (*end.scores, 0)[:2]
    assert RUNE.evaluate(end.state, 0) == ours - theirs
