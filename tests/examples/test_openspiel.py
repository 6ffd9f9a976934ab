"""The plug-in in examples/openspiel. `python -m benchmarks.engines fuzz` tries all its games."""

from fractions import Fraction
from importlib.util import find_spec
from random import Random

import pytest

import ludolog
from ludolog.testing import check_rules
from tests.programs import require

require(not find_spec("pyspiel") and "OpenSpiel is not installed")

import pyspiel  # noqa: E402

from examples.openspiel import ludolog_openspiel as adapter  # noqa: E402

RULES = adapter.OpenSpiel()


def start(game, players=2, dealer="auto", **parameters):
    options = {"game": game, "parameters": parameters}
    return ludolog.start(RULES, players, seed=1, options=options, dealer=dealer)


@pytest.mark.parametrize("game", ["tic_tac_toe", "nim", "mancala", "oware", "backgammon", "catch"])
@pytest.mark.slow
def test_a_game_keeps_its_promises(game):
    # One game is enough for the second process, which takes a second to start.
    skip = [] if game == "backgammon" else ["hash-seed"]
    check_rules(RULES, games=3, options={"game": game}, skip=skip)


@pytest.mark.parametrize("game", ["othello", "einstein_wurfelt_nicht"])
@pytest.mark.parametrize("cached", [0, 4096])
def test_earlier_positions_stay_as_the_engine_had_them_with_or_without_the_cache(
    game, cached, monkeypatch
):
    monkeypatch.setattr(adapter, "_CACHED_STATES", cached)
    adapter._nodes.clear()
    engine, random = pyspiel.load_game(game).new_initial_state(), Random(0)
    position, boards = start(game, dealer="manual"), {}
    while not engine.is_terminal():
        boards[position] = str(engine)
        position = position.play(random.choice(position.legal_moves()))
        engine.apply_action(position.state.actions[-1])
    assert position.is_over and position.scores == tuple(engine.returns())
    assert {one: one.view().board for one in boards} == boards


def test_moves_have_the_engines_names():
    position = start("tic_tac_toe")
    for move in ("x(0,0)", "o(1, 0)", "x(0,1)", "o(1,1)", "x(0,2)"):
        position = position.play(move)
    assert (position.text(), position.scores, position.winners) == ("xxx\noo.\n...", (1, -1), (0,))


def test_chance_has_the_engines_odds_and_can_be_dealt_by_hand():
    position = start("pig", dealer="manual", winscore=5).play("roll")
    odds = {f"deal Roll-{face}": Fraction(1, 6) for face in range(1, 7)}
    assert {str(deal): share for deal, share in position.chances().items()} == odds
    assert position.play("deal roll-6").play("stop").winners == (0,)


def test_a_stored_game_rolls_the_same_after_an_undo():
    with ludolog.open(":memory:", rules=[RULES]) as store:
        game = store.create("openspiel", players=3, seed=1, options={"game": "pig"})
        first = [game.play("roll") for _ in range(8)]
        game.undo(8)
        assert [game.play("roll") for _ in range(8)] == first
        assert len({event.text for event in game.events() if event.pile}) > 1


@pytest.mark.parametrize(
    ("game", "given", "cause"),
    [
        ("kuhn_poker", {}, "Bad option game"),
        ("stones_and_gems", {}, "Bad option game"),
        ("catch", {}, "players in catch is 1, not 2"),
        ("go", {"size": 9}, "no parameter 'size'. It has: board_size"),
        ("go", {"board_size": "9"}, "takes a value like 19"),
        ("chinese_checkers", {"players": 5}, "OpenSpiel refuses"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_cause(game, given, cause):
    with pytest.raises(ludolog.BadOptions, match=cause):
        start(game, **given)
