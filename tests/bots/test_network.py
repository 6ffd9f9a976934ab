"""The network that the built-in games share, their weights, and the script that learns them."""

import json
from importlib import import_module
from importlib.resources import files
from random import Random

import pytest

import ludolog
from ludolog import bots
from ludolog.games.network import Network, Outlook

GAMES = "arnak", "rune", "tikal"


def weights_of(game):
    return files(f"ludolog.games.{game}").joinpath("weights.json").read_bytes()


def outlooks(game, players, options):
    """Of each seat, all through a game in which the moves are by turns greedy and random."""
    outlook = import_module(f"ludolog.games.{game}.outlook").outlook
    position, random = ludolog.start(game, players, seed=1, options=options), Random(1)
    while not position.is_over:
        (seat,) = position.to_act
        yield outlook(position.state, seat)
        bot = bots.random if position.ply % 3 else bots.greedy
        position = position.play(bot(position, seat, random))


def given(*features):
    return features


#: Two stages and two hidden units. A feature has a weight for each, in thousandths.
SMALL = Network(
    outputs=[[2000, 500], [-1000, 0]],
    features={"coin": [1000, 250, 1000, -2000], "debt": [-3000, -1, -500, 4000]},
)


@pytest.mark.parametrize(
    ("stage", "coins", "debts", "to_come"),
    [
        (0, 3, 0, 3 + 2 * 3),
        (1, 3, 0, 0.75 - 3),
        (0, 0, 2, -6 + 0.5 * 8),
        (0, 1, 1, 1 - 3 + 2 * 0.5 + 0.5 * 2),
        (1, 0.5, 1, 0.125 - 0.001),
    ],
)
def test_the_estimate_adds_the_stages_direct_weights_to_its_active_hidden_units(
    stage, coins, debts, to_come
):
    aspects = [(given, ("coin", coins)), (given, ("debt", debts), ("unheard of", 9))]
    assert SMALL.expect(Outlook(10, stage, aspects)) == pytest.approx(10 + to_come)


def test_points_with_nothing_to_come_are_exact():
    assert SMALL.expect(Outlook(7)) == 7


def test_all_the_weights_together_are_at_most_200_kb():
    assert sum(len(weights_of(game)) for game in GAMES) <= 200_000


@pytest.mark.parametrize(
    ("game", "players", "options"),
    [
        ("arnak", 1, {"side": "snake", "difficulty": 3}),
        ("arnak", 3, {}),
        ("rune", 1, {}),
        ("rune", 4, {"grand_master": True}),
        ("tikal", 3, {"mode": "auction"}),
    ],
)
def test_every_feature_has_weights_so_none_was_renamed_since_the_training(game, players, options):
    aspects = {aspect for one in outlooks(game, players, options) for aspect in one.aspects}
    names = {name for describe, *arguments in aspects for name, _ in describe(*arguments)}
    assert len(names) > 20
    assert names <= json.loads(weights_of(game))["features"].keys()


@pytest.fixture
def training():
    pytest.importorskip("numpy")
    return import_module("training.train")


@pytest.mark.parametrize("game", ["arnak", "rune", pytest.param("tikal", marks=pytest.mark.slow)])
def test_training_gives_the_same_weights_for_the_same_seed(training, game):
    plan = training.PLANS[game]._replace(generations=1, games=1, batches=2)
    first, again, other = (list(training.train(game, plan, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_the_exported_network_estimates_what_the_trained_one_does(training):
    model, course = training.Model(training.PLANS["rune"], 1), training.Course()
    for outlook in [*outlooks("rune", 2, {}), Outlook(30)]:
        course.add(outlook)
    games = training.Generation([course], model)
    for _ in range(12):
        training.fit(model, [games], 0.01)
    model.settle(1)
    trained = games.points + games.is_open * model.estimates(games.rows, games.stages)
    exported = list(map(Network(**model.export()).expect, course.outlooks))
    assert exported == pytest.approx(trained.tolist(), abs=0.2)
    assert exported == pytest.approx([30] * len(exported), abs=3)
