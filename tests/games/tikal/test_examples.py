"""Worked examples of the rules."""

import pytest

from ludolog.games.tikal.state import Auction
from tests.games.tikal.tables import (
    expedition,
    hex_at,
    idle,
    listed,
    manual,
    play,
    refusal,
    situation,
)

TEMPLE = (0, 3)


def test_crossing_costs_among_the_printed_hexes():
    position = manual()
    assert hex_at(position, (0, 4)).crossings == (2, 1, 2, 0, 0, 0)
    assert hex_at(position, (0, 3)).crossings == (0, 0, 0, 2, 0, 0)
    assert hex_at(position, (1, 3)).crossings == (0, 0, 0, 0, 1, 0)
    assert hex_at(position, (1, 4)).crossings == (0, 0, 0, 0, 0, 2)


@pytest.mark.parametrize("tile", ["A1", "A2", "A3", "A4", "A5", "A6"])
def test_the_first_tile_has_four_spaces_in_six_rotations(tile):
    spaces = ("0,2", "1,2", "2,3", "2,4")
    expected = [f"lay {space} r{rotation}" for space in spaces for rotation in range(6)]
    assert listed(play(manual(), f"deal {tile}")) == expected


def test_rotation_turns_the_stones_clockwise():
    laid = hex_at(play(manual(), "deal A1; lay 2,3 r4"), (2, 3))
    assert laid.stones == (0, 0, 0, 0, 2, 1)
    assert laid.crossings[4] == 3


def test_a_tile_must_turn_its_stones_to_a_bare_neighbour():
    position = situation(tiles={(2, 3): "A1 r4"}, phase="place", tile="C5")
    assert listed(position, "lay 2,2") == ["lay 2,2 r3"]
    assert hex_at(play(position, "lay 2,2 r3"), (2, 2)).crossings[3] == 3


def test_two_explorers_walk_to_a_temple_and_uncover_twice_in_one_turn():
    position = play(
        manual(),
        "deal A1; lay 2,3 r4; enter explorer 0,4; enter explorer 0,4;"
        "move explorer 0,4 0,3; move explorer 0,4 0,3; uncover 0,3; uncover 0,3",
    )
    view = position.view()
    assert hex_at(position, TEMPLE).value == 3
    assert (view.stock[2], view.stock[3]) == (2, 5)
    assert (view.phase, view.seat) == ("draw", 1)


def test_the_leader_works_as_one_figure():
    position = play(situation(expedition(leader=TEMPLE)), "uncover 0,3")
    assert refusal(position, "uncover 0,3").code == "too-few-figures"


def test_three_figures_uncover_only_twice():
    position = situation(expedition(TEMPLE, TEMPLE, leader=TEMPLE))
    assert refusal(play(position, "uncover 0,3; uncover 0,3"), "uncover 0,3").code == "work-limit"


def test_a_level_that_is_out_of_stock_cannot_be_skipped():
    position = situation(expedition(TEMPLE), values={TEMPLE: 7}, stock={8: 0, 9: 2})
    assert refusal(position, "uncover 0,3").code == "out-of-stock"


@pytest.mark.parametrize(("rivals", "points"), [(2, [5, 0, 0]), (3, [0, 0, 0])])
def test_a_majority_beats_each_rival_and_not_their_sum(rivals, points):
    position = situation(
        expedition(leader=TEMPLE),
        expedition(*[TEMPLE] * rivals),
        expedition(TEMPLE, TEMPLE),
        values={TEMPLE: 5},
    )
    assert [one.temple_points for one in position.view().expeditions] == points


def test_a_guard_removes_its_own_side_and_keeps_the_temple_for_good():
    position = situation(
        expedition(TEMPLE, TEMPLE, leader=TEMPLE), expedition(*[TEMPLE] * 4), values={TEMPLE: 6}
    )
    position = play(position, "guard 0,3")
    temple, own = hex_at(position, TEMPLE), position.view().expeditions[0]
    assert (temple.guard, temple.explorers, temple.leaders) == (0, (0, 4), ())
    assert (own.removed, own.leader, own.reserve) == (1, "removed", 16)
    rivals_turn = play(position, "end; deal A1; lay 2,3 r4")
    assert refusal(rivals_turn, "uncover 0,3").code == "guarded"
    assert refusal(rivals_turn, "guard 0,3").code == "guarded"
    assert idle(rivals_turn, lambda view: view.rounds_scored == 2).scores == (12, 0)


def test_sets_of_three_two_and_one_score_six_three_and_one():
    position = situation(expedition(treasures=[0, 0, 0, 1, 1, 2]), to_score=(0, 1))
    assert play(position, "end").scores == (10, 0)


def test_a_swap_is_a_single_for_a_single():
    position = situation(expedition(treasures=[0, 0, 1]), expedition(treasures=[0, 2, 2]))
    assert listed(position, "swap") == ["swap 1 give 1 take 0"]
    view = play(position, "swap 1 give 1 take 0").view()
    assert [one.treasure_points for one in view.expeditions] == [6, 4]
    assert view.action_points == 7


def test_a_volcano_makes_each_seat_act_and_score_before_it_is_laid():
    position = idle(manual(3), lambda view: view.phase == "draw" and len(view.tiles_left) == 29)
    position = play(position, "deal B6")
    assert position.to_act == (1,)
    position = play(position, "enter explorer 0,4; move explorer 0,4 0,3; end")
    assert (position.to_act, position.scores) == ((2,), (0, 1, 0))
    position = play(position, "enter leader 0,4; move leader 0,4 0,3; end")
    assert (position.to_act, position.scores) == ((0,), (0, 1, 1))
    position = play(position, "end")
    assert (position.to_act, position.view().phase) == ((1,), "place")
    position = position.play(position.legal_moves()[0])
    assert (position.to_act, position.view().action_points) == ((1,), 10)
    position = play(position, "enter explorer 0,4; move explorer 0,4 1,4; end")
    assert (position.view().phase, position.view().seat) == ("draw", 2)
    assert position.scores == (0, 1, 1)


def test_a_space_walled_off_by_volcanoes_takes_the_last_tile_in_any_rotation():
    position, walls = manual(), ["lay 0,1 r0", "lay 1,0 r0"]
    while not ((view := position.view()).phase == "draw" and len(view.tiles_left) == 1):
        moves = listed(position, "end") or listed(position)
        if view.phase == "draw":
            moves = [move for move in moves if move != "deal G1"]
        elif view.phase == "place":
            wall = [move for move in moves if move in walls and view.tile.terrain == "volcano"]
            moves = wall or [move for move in moves if move[4:7] not in ("0,0", "0,1", "1,0")]
        position = position.play(moves[0])
    assert {hex_at(position, cell).terrain for cell in [(0, 1), (1, 0)]} == {"volcano"}
    position = play(position, "deal G1")
    assert listed(position) == [f"lay 0,0 r{rotation}" for rotation in range(6)]
    position = play(position, "lay 0,0 r2")
    assert (position.to_act, position.view().to_score) == ((1,), ())
    assert play(position, "end").view().to_score == (0, 1)


def test_a_round_of_auctions():
    position = play(manual(3, "auction"), "deal A1; deal A2; deal A3; pass; bid 2; bid 3; pass")
    assert (position.to_act, position.scores) == ((2,), (20, 20, 17))
    position = play(position, "choose A2; lay 0,2 r0; end")
    assert position.to_act == (0,)
    position = play(position, "pass; bid 1")
    assert (position.to_act, position.scores) == ((1,), (20, 19, 17))
    position = play(position, "choose A1; lay 1,2 r0; end")
    assert (position.to_act, listed(position)) == ((0,), ["choose A3"])
    position = play(position, "choose A3; lay 2,3 r0; end; deal A4; deal A5; deal A6")
    assert (position.to_act, position.scores) == ((1,), (20, 19, 17))


@pytest.mark.parametrize(
    ("scores", "last", "order"),
    [((61, 48, 55), 0, (1, 2, 0)), ((9, 9, 9), 1, (2, 0, 1)), ((5, 9, 5), 0, (2, 0, 1))],
)
def test_the_auction_game_ends_lowest_score_first_and_ties_follow_the_last_tile(
    scores, last, order
):
    expeditions = [expedition(score=score) for score in scores]
    position = situation(*expeditions, auction=Auction(waiting=(last,)), seat=last, stack=())
    assert play(position, "end").view().to_score == order
