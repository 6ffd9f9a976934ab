"""Masters, the Grand Master token, and scoring."""

import pytest

from tests.games.rune.tables import RUNE, after, code, grid_of, moves, refusal, seen, table

S, T = "RRGB/BRGB/BBRG", "GBG/GRG"
ON_S = [[(0, 0), (0, 2)], [(2, 0), (2, 2)]]


def with_token(grid, masters=(), **changes):
    return table(grid, masters, step="follow", grand_master=True, **changes)


def test_zones_score_by_colour_and_never_link_diagonally():
    assert RUNE.scores(table(S, ON_S)) == (13, 6)


def test_master_goes_on_any_rune_but_a_masters_or_a_rivals():
    state = table(S, ON_S, step="follow")
    cells = ["0,1", "0,3", "1,1", "1,2", "1,3", "2,3"]
    assert moves(state) == ["draw", *(f"master {cell}" for cell in cells)]
    assert code(state, "master 0,0") == code(state, "master 2,0") == "occupied"
    assert code(state, "master 3,0") == "no-rune"
    found = refusal(state, "master 1,0")
    assert (found.code, "Master at 2,0" in found.message) == ("rival-zone", True)


def test_partners_zone_is_ones_own():
    state = table(S, [[], [], [(0, 0)]], players=4, step="follow")
    assert RUNE.scores(after(state, "master 1,1")) == (9, 0, 9, 0)


def test_token_recolours_a_rune_diagonal_to_the_new_master():
    put = after(with_token(T), "master 0,0")
    used = after(put, "token 1,1 green")
    assert grid_of(used) == "GBG/GGG"
    assert (RUNE.scores(put), RUNE.scores(used)) == ((4, 0), (10, 0))
    assert (seen(used).players[0].token, seen(used).players[0].holds_token) == ((1, 1), False)


def test_token_may_not_join_a_rival_zone():
    put = after(with_token(T, [[], [(0, 2)]]), "master 0,0")
    assert code(put, "token 1,1 green") == "no-joining"
    assert moves(put) == ["token 1,0 blue", "token 1,1 blue", "decline"]


@pytest.mark.parametrize(
    ("move", "rule"),
    [
        ("token 0,2 blue", "out-of-reach"),
        ("token 0,0 blue", "out-of-reach"),
        ("token -1,0 blue", "no-rune"),
        ("token 1,1 blue", "occupied"),
        ("token 0,1 blue", "same-colour"),
        ("draw", "wrong-step"),
    ],
)
def test_token_refusals_name_their_rule(move, rule):
    assert code(after(with_token(T, [[], [(1, 1)]]), "master 0,0"), move) == rule


def test_token_keeps_to_the_solo_limits():
    put = after(with_token("GGGRGGG", players=1), "master 0,2")
    assert (code(put, "token 0,3 green"), code(put, "token 0,3 blue")) == ("lines", None)


def test_token_may_take_a_rune_from_a_rivals_zone():
    used = after(with_token("GRRR", [[], [(0, 3)]]), "master 0,0", "token 0,1 green")
    assert RUNE.scores(used) == (4, 6)


def test_token_is_never_covered_but_a_master_may_stand_on_it():
    used = after(with_token("GBGBB/GRGBB"), "master 0,0", "token 1,1 blue")
    found = refusal(used, "lay 1 r0 1,1")
    assert (found.code, "token at 1,1" in found.message) == ("no-piece", True)
    assert RUNE.scores(after(used, "lay 1 r3 1,4", "master 1,1")) == (4, 2)


def test_declining_keeps_the_token_and_ends_the_turn():
    view = seen(after(with_token(T), "master 0,0", "decline"))
    assert (view.players[0].holds_token, view.turn, view.step) == (True, 1, "lay")


def test_token_is_used_once():
    state = with_token(T, players=1, hand=[1, 1])
    state = after(state, "master 0,0", "token 0,1 green")
    state = after(state, moves(state)[0], "master 1,2")
    assert state.step == "lay"


def test_token_step_is_skipped_when_it_has_no_use():
    view = seen(after(with_token("GR", [[], [(0, 1)]]), "master 0,0"))
    assert (view.players[0].holds_token, view.turn, view.step) == (True, 1, "lay")


def test_there_is_no_token_without_the_option():
    assert after(table(T, step="follow"), "master 0,0").step == "lay"


@pytest.mark.parametrize(
    ("players", "masters", "winners"),
    [
        (2, [[(0, 0)], [(0, 1)]], (0,)),
        (2, [[(0, 0)], [(0, 2)]], (0, 1)),
        (4, [[(0, 1)], [], [], [(0, 0)]], (1, 3)),
        (4, [[(0, 0)], [(0, 2)]], (0, 1, 2, 3)),
        (1, [[(0, 0)]], ()),
    ],
)
def test_higher_side_wins_a_tie_is_shared_and_solo_has_no_winner(players, masters, winners):
    assert seen(table(T, masters, players=players, hand=(), step="over")).winners == winners
