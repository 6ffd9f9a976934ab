"""`positions` and `playthroughs`, as a game's author would use them."""

import subprocess
import sys

import pytest
from hypothesis import Phase, find, given, settings

from ludolog import BadOptions
from ludolog.testing import playthroughs, positions
from tests.testing.games import Race, imported
from tests.toys import Secrets

QUICK = settings(derandomize=True, deadline=None, max_examples=15, database=None)
SEARCH = settings(QUICK, max_examples=100, phases=[Phase.generate, Phase.shrink])


@QUICK
@given(playthroughs(Secrets))
def test_a_playthrough_is_a_whole_legal_game(game):
    position = game.positions[0]
    for event, expected in zip(game.moves, game.positions[1:], strict=True):
        position = position.play(str(event.move), event.seat)
        assert position == expected
    assert position.is_over
    assert imported(Secrets(), game.record) == position


@settings(QUICK, max_examples=3)
@given(playthroughs("tikal", players=4))
def test_a_game_of_hundreds_of_moves_is_not_too_large_for_hypothesis(game):
    assert game.positions[-1].is_over


@QUICK
@given(positions("rune", players=4, options={"grand_master": True}, max_moves=3))
def test_positions_keep_to_the_set_up_and_length_that_were_asked_for(position):
    assert (len(position.players), position.options.grand_master) == (4, True)
    assert position.ply <= 3


def test_positions_run_from_the_opening_to_the_end_in_every_set_up():
    assert find(positions(Race), lambda position: True, settings=SEARCH).ply == 0
    assert find(positions(Race), lambda position: position.is_over, settings=SEARCH).winners
    assert find(positions(Race), lambda position: len(position.players) == 3, settings=SEARCH)


def test_a_failing_test_shrinks_and_prints_the_record_of_its_position():
    @SEARCH
    @given(positions(Race))
    def nobody_has_moved_twice(position):
        assert position.ply < 2

    with pytest.raises(AssertionError) as caught:
        nobody_has_moved_twice()
    (note,) = [note for note in caught.value.__notes__ if "rules: counting" in note]
    assert imported(Race(), note).ply == 2


def test_a_bad_length_is_refused():
    with pytest.raises(BadOptions, match="max_moves"):
        positions(Race, max_moves=-1)


def test_only_the_strategies_need_hypothesis():
    script = """
import sys
sys.modules["hypothesis"] = None
from ludolog.testing import check_rules, positions
print(check_rules("rune", games=1).games)
positions("rune")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "1\n"
    assert 'pip install "ludolog[fuzz]"' in done.stderr
