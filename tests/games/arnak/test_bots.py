"""A bot that looks one move ahead with `evaluate` plays sensibly."""

from statistics import fmean

import pytest

import ludolog
from ludolog import bots
from ludolog.games.arnak.rules import scoring
from ludolog.games.arnak.rules.amounts import A, C, J, K, T
from ludolog.rules import replace
from tests.games.arnak.policies import greedy, playthrough, uniform


def end_of(players, policy, seed, **options):
    *_, (end, _) = playthrough("arnak", players, policy, seed, **options)
    return end


@pytest.mark.parametrize("side", ["bird", "snake"])
def test_greedy_scores_over_fifty_on_either_side(side):
    played = bots.simulate("arnak", ["greedy"], games=3, seed=1, options={"side": side})
    assert played.by_bot[0].scores.mean > 50


def test_a_finished_game_is_worth_the_lead_over_the_best_rival():
    end = end_of(3, uniform, 1)
    assert end.rules.evaluate(end.state, 0) == end.scores[0] - max(end.scores[1:])


def test_a_finished_solo_game_is_worth_the_lead_over_the_automatic_rival():
    end = end_of(1, greedy, 1)
    rivals = sum(scoring.rival_score(end.state, end.state.rival))
    assert end.rules.evaluate(end.state, 0) == end.scores[0] - rivals


def test_a_harder_solo_rival_is_expected_to_score_more():
    def lead(difficulty):
        options = {"difficulty": difficulty}
        openings = [ludolog.start("arnak", 1, seed=seed, options=options) for seed in range(5)]
        return fmean(one.rules.evaluate(one.state, 0) for one in openings)

    assert lead(0) > lead(3) > lead(5)


@pytest.mark.parametrize("resource", [C, K, T, A, J])
def test_every_resource_is_worth_having_in_the_first_round(resource):
    opening = ludolog.start("arnak", 2, seed=1)
    state, evaluate = opening.state, opening.rules.evaluate
    richer = replace(state.players[0], stock=state.players[0].stock + 2 * resource)
    assert evaluate(replace(state, players=(richer, state.players[1])), 0) > evaluate(state, 0)
