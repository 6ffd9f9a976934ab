import subprocess
import sys
from random import Random

import pytest

import ludolog
from ludolog.projections.position import admit, advance
from ludolog.rules import replace
from ludolog.testing import check_rules
from tests.games.arnak.policies import Wealthy, busy, climber, greedy, playthrough, uniform
from tests.games.arnak.scenes import ARNAK


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "side"), [(1, "bird"), (1, "snake"), (2, "snake"), (3, "bird"), (4, "snake")]
)
def test_the_rules_conform_in_games_that_buy_discover_and_research(players, side):
    options = {"side": side, "difficulty": 3 if players == 1 else 0}
    report = check_rules(ARNAK, games=1, players=players, options=options, policy=climber)
    assert {"buy", "discover", "research"} <= set(report.coverage["moves"].reached)


@pytest.mark.parametrize("difficulty", [0, 5])
@pytest.mark.slow
def test_the_rules_conform_at_either_end_of_the_difficulties(difficulty):
    check_rules(ARNAK, games=1, players=1, options={"difficulty": difficulty}, policy=uniform)


@pytest.mark.slow
@pytest.mark.parametrize("side", ["bird", "snake"])
def test_the_rules_conform_all_the_way_to_the_lost_temple(side):
    report = check_rules(Wealthy(), games=1, players=3, options={"side": side}, policy=busy)
    assert f"{side} Lost Temple" in report.coverage["landmarks"].reached


@pytest.mark.parametrize("side", ["bird", "snake"])
def test_the_lost_temple_can_be_reached_from_the_real_opening(side):
    games = (playthrough(ARNAK, 2, climber, seed, side=side) for seed in range(12))
    assert any(position.state.temple.arrivals for game in games for position, _ in game)


def test_every_landmark_can_be_reached():
    rules, reached = Wealthy(), set()
    for seed in range(200):
        players, side = (1, 4, 2, 3, 4)[seed % 5], ("bird", "snake")[seed % 2]
        options = {"side": side, "difficulty": 5 * (players == 1)}
        position, random = (
            ludolog.start(rules, players, dealer="manual", options=options),
            Random(seed),
        )
        while not position.is_over:
            moves = position.legal_moves()
            event = admit(position, busy(position, moves, random), None)
            before, position = position, advance(position, event)
            reached.update(rules.landmarks_reached(before.state, event, position.state))
        if reached >= set(rules.landmarks()):
            break
    assert reached == set(rules.landmarks())


@pytest.mark.parametrize(("players", "side"), [(1, "snake"), (2, "bird")])
@pytest.mark.slow
def test_a_store_reopened_at_every_step_lists_the_same_moves(tmp_path, players, side):
    path, deepest = tmp_path / "games.db", 0
    with ludolog.open(path) as store:
        store.create("arnak", name="dig", players=players, seed=5, options={"side": side})
    for position, move in playthrough(ARNAK, players, greedy, 5, side=side):
        with ludolog.open(path) as store:
            game = store.game("dig")
            assert game.position.legal_moves() == position.legal_moves()
            assert game.position.digest == position.digest
            if move:
                game.play(str(move))
                deepest = max(deepest, len(position.view().question.then))
    assert deepest >= 1, "No step was inside a nested effect."


def test_greedy_play_on_the_evaluation_trounces_random_play():
    for seed in range(4):
        seat = seed % 2

        def policy(position, moves, random, seat=seat):
            return (greedy if position.to_act == (seat,) else uniform)(position, moves, random)

        *_, (end, _) = playthrough(ARNAK, 2, policy, seed, side=("bird", "snake")[seed // 2])
        assert end.scores[seat] > end.scores[1 - seat] + 10


def _player(state, **changes):
    return replace(state, players=(replace(state.players[0], **changes), *state.players[1:]))


def _part(state, name, **changes):
    return replace(state, **{name: replace(getattr(state, name), **changes)})


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("every card is", lambda state: _player(state, hand=state.players[0].hand[1:], known=())),
        ("every idol is", lambda state: _player(state, idols=1)),
        ("every guardian is", lambda state: _player(state, guardians=("G1",))),
        ("every assistant is", lambda state: replace(state, gone=("assistant-1",))),
        ("every site tile is", lambda state: _part(state, "island", stacks=((), ()))),
        ("every bonus tile is", lambda state: _part(state, "temple", bonuses=())),
        ("every temple tile is", lambda state: _player(state, temple_tiles=("top",))),
        ("archaeologists stand", lambda state: _player(state, at=("B1 2boot",))),
        ("the notebook never", lambda state: _player(state, notebook="1a")),
        ("nobody owes", lambda state: _player(state, stock=state.players[0].stock - 3)),
        ("what others can tell", lambda state: _player(state, known=("hat",))),
        ("the moon staff", lambda state: replace(state, round=2)),
        ("free actions never", lambda state: replace(state, in_free_action=True)),
    ],
)
def test_each_invariant_notices_its_own_fault(name, spoil):
    state = spoil(ludolog.start(ARNAK, 2, seed=1).state)
    broken = [fact for fact, holds in ARNAK.invariants().items() if not holds(state)]
    assert [fact[: len(name)] for fact in broken] == [name]


def test_the_core_loads_nothing_of_arnak_and_arnak_loads_its_extras_on_demand():
    script = """
import sys, ludolog
assert not any("arnak" in name for name in sys.modules)
ludolog.start("arnak", 2, seed=1).view(0)
extras = ("bots", "checks", "rules.refusals", "display.svg", "display.text", "display.changes")
assert not any(f"ludolog.games.arnak.{name}" in sys.modules for name in extras)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
