"""A seat that has left is moved for, and the game must still end."""

import pytest

from ludolog.rules import Teams, replace
from ludolog.testing import fuzz
from tests.testing.games import Race, imported
from tests.toys import Add

pytestmark = pytest.mark.usefixtures("brief_shrinking", "no_second_process")


class MayThink(Race):
    """`add 0` keeps the turn, so it is no move for a seat that has left."""

    def legal_moves(self, state, seat):
        return [Add(0), *super().legal_moves(state, seat)]

    def apply(self, state, event):
        return super().apply(state, event) if event.move.amount else state


class ThinksForEver(MayThink):
    def idle_move(self, state, seat):
        return Add(0)


class AllMustArrive(MayThink):
    """`add 0` ends the turn here, but the game goes on until everyone is at the goal."""

    def awaited(self, state):
        return () if min(state.totals) >= state.goal else (state.turn,)

    def apply(self, state, event):
        return replace(super().apply(state, event), turn=(state.turn + 1) % len(state.totals))

    def idle_move(self, state, seat):
        return Add(0)


class IdlesIllegallyOnFive(Race):
    def idle_move(self, state, seat):
        return Add(0 if state.totals[seat] == 5 else 1)


class ThinksInPairs(ThinksForEver, Teams):
    """With two sides a resignation ends the game, so no idle move is ever made."""

    player_counts = (3,)

    def sides(self, players, options):
        return [(0, 2), (1,)]

    def winners(self, state):
        return (1,)


@pytest.mark.parametrize("rules", [MayThink, ThinksInPairs])
def test_a_game_that_ends_without_those_who_left_passes(rules):
    assert fuzz(rules).failure is None


@pytest.mark.parametrize("players", [2, 3])
def test_an_illegal_idle_move_is_found_where_it_would_be_made(players):
    failure = fuzz(IdlesIllegallyOnFive, players=players).failure
    assert failure.check == "bad-idle-move"
    assert "`idle_move` gave 'add 0'" in failure.message
    position = imported(IdlesIllegallyOnFive(), failure.record)
    assert position.scores[position.to_act[0]] == 5


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (ThinksForEver, "nobody else has had a turn after 1,000 idle moves"),
        (AllMustArrive, "the game is not over after 10,000 more events"),
    ],
)
def test_idle_moves_that_never_end_are_found(rules, words):
    failure = fuzz(rules).failure
    assert failure.check == "bad-idle-move"
    assert f"leaves here, {words}" in failure.message
    assert len(imported(rules(), failure.record).players) == 3
    assert fuzz(rules, games=4, skip=["bad-idle-move"]).failure is None
