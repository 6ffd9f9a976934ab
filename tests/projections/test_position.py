import os
import pickle
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import ludolog
from ludolog.errors import at_line
from ludolog.rules import replace
from tests.toys import Add, Counting, Secrets


class AllAtOnce(Counting):
    def awaited(self, state):
        return tuple(seat for seat, total in enumerate(state.totals) if not total)


def test_playing_gives_a_new_position_and_leaves_the_old():
    before = ludolog.start(Counting(), options={"goal": 3})
    after = before.play("add 1").play({"type": "add", "amount": 3})
    assert (before.ply, before.scores, before.to_act, before.winners) == (0, (0, 0), (0,), ())
    assert (after.ply, after.scores, after.to_act, after.winners) == (2, (1, 3), (), (1,))
    assert after.is_over and after.legal_moves() == []
    with pytest.raises(AttributeError):
        before.ply = 5


def test_changing_the_list_of_moves_changes_nothing():
    position = ludolog.start(Counting())
    position.legal_moves().append(wild := Add(9))
    with pytest.raises(ludolog.IllegalMove):
        position.play(wild)


def test_a_listed_move_is_only_its_own_seats_and_an_equal_one_is_still_checked():
    position = ludolog.start(Counting())
    with pytest.raises(ludolog.IllegalMove, match="seat 0 is to move"):
        position.play(position.legal_moves()[0], seat=1)
    with pytest.raises(ludolog.BadNotation):
        position.play(Add(True))


def test_several_seats_may_be_awaited_and_must_then_be_named():
    position = ludolog.start(AllAtOnce(), players=3)
    assert position.to_act == (0, 1, 2)
    with pytest.raises(ludolog.BadOptions, match="Say which seat"):
        position.play("add 1")
    assert position.play("add 1", 2).play("add 2", 0).play("add 3").scores == (2, 3, 1)


def test_a_pickled_position_plays_on_with_the_same_future():
    position = ludolog.start(Secrets())
    copy = pickle.loads(pickle.dumps(position))
    assert copy.play("act draw") == position.play("act draw")
    assert hash(copy) == hash(position)


def test_errors_survive_pickling():
    error = at_line(ludolog.CorruptLog("Bad.", code="rules-changed", event=5), 3)
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.message, copy.code, copy.event) == ("line 3: Bad.", "rules-changed", 5)


def test_resampling_keeps_the_view_and_forgets_the_secrets_and_the_seed():
    def dealt(rivals):
        start = ludolog.start(Secrets(), dealer="manual")
        return start.play("deal card-10").play(f"deal {rivals}")

    assert dealt("card-11").resample(0, 5) == dealt("card-12").resample(0, 5)
    assert dealt("card-11").resample(0, 5).view(0) == dealt("card-11").view(0)
    position = ludolog.start(Secrets(), seed=7)
    futures = {position.resample(0, seed).play("act draw").view(0) for seed in range(5)}
    assert len(futures) == 5


def test_a_game_without_drawings_shows_its_view():
    position = ludolog.start(Counting()).play("add 2")
    assert position.text() == "totals: [2, 0]\nturn: 1"
    assert "totals: [2, 0]" in ElementTree.fromstring(position._repr_svg_()).itertext()


def test_equal_states_have_one_digest_whatever_led_to_them():
    start = ludolog.start(Counting(), players=1)
    assert start.play("add 1").play("add 2").digest == start.play("add 3").digest != start.digest


def test_replace_gives_an_equal_frozen_copy():
    state = ludolog.start(Counting()).state
    changed = replace(state, turn=1)
    assert (changed, state.turn) == (type(state)((0, 0), 1, 10**9), 0)
    with pytest.raises(AttributeError):
        changed.turn = 0
    with pytest.raises(TypeError):
        replace(state, nonsense=1)


PLAY_EVERY_GAME = """
import random, ludolog
for name, players in (("rune", 4), ("tikal", 3), ("arnak", 1), ("arnak", 3)):
    position, choose = ludolog.start(name, players, seed=7), random.Random(1)
    while not position.is_over:
        moves = position.legal_moves()
        print(position.digest, *moves)
        position = position.play(moves[int(choose.random() * len(moves))])
"""


def test_digests_and_move_order_do_not_depend_on_the_hash_seed():
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", PLAY_EVERY_GAME], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    )
    assert first == second and first.count(b"\n") > 300
