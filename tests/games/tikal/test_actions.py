from fractions import Fraction

import pytest

from ludolog import DEALER
from tests.games.tikal.tables import expedition, hex_at, listed, manual, play, refusal, situation

BASE, TEMPLE, JUNGLE, SITE = (0, 4), (0, 3), (1, 3), (2, 3)
TREASURE = {SITE: "E3 r4"}


@pytest.mark.parametrize(
    ("move", "cost"),
    [
        ("enter explorer 0,4", 1),
        ("enter leader 1,2", 1),
        ("transfer explorer 0,4 1,2", 1),
        ("move explorer 0,4 1,3", 1),
        ("move explorer 0,4 1,4", 2),
        ("move explorer 2,3 1,3", 3),
        ("uncover 0,3", 2),
        ("dig 2,3", 3),
        ("swap 1 give 3 take 5", 3),
        ("camp 1,3", 5),
        ("guard 0,3", 5),
    ],
)
def test_an_action_is_paid_in_full(move, cost):
    def with_points(points):
        own = expedition(BASE, TEMPLE, SITE, camps=[(1, 2)], treasures=[3])
        tiles = {**TREASURE, (1, 2): "A6"}
        return situation(own, expedition(treasures=[5]), tiles=tiles, action_points=points)

    assert play(with_points(10), move).view().action_points == 10 - cost
    assert move in listed(with_points(cost))
    if cost > 1:
        assert refusal(with_points(cost - 1), move).code == "action-points"


def test_a_camp_needs_no_figure_and_is_an_entry_point_at_once_for_its_owner_only():
    position = play(situation(expedition(), expedition(JUNGLE)), "camp 1,3; enter explorer 1,3")
    assert hex_at(position, JUNGLE).explorers == (1, 1)
    position = play(position, "transfer explorer 1,3 0,4; end; deal A1; lay 0,2 r0")
    assert listed(position, "enter") == ["enter explorer 0,4", "enter leader 0,4"]
    assert listed(position, "transfer") == []


def test_figures_transfer_between_two_camps():
    own = expedition(leader=JUNGLE, camps=[JUNGLE, (1, 2)])
    assert listed(situation(own, tiles={(1, 2): "A6"}), "transfer") == [
        "transfer leader 1,3 0,4",
        "transfer leader 1,3 1,2",
    ]


def test_rival_camps_and_guards_block_nobody():
    position = situation(expedition(BASE, BASE), expedition(camps=[JUNGLE], guards=[TEMPLE]))
    position = play(position, "move explorer 0,4 1,3; move explorer 0,4 0,3")
    assert hex_at(position, JUNGLE).explorers == hex_at(position, TEMPLE).explorers == (1, 0)


def test_a_treasure_hex_is_a_clearing_once_its_last_wafer_is_taken():
    position = situation(expedition(SITE), tiles=TREASURE)
    position = play(position, "dig 2,3; deal 0; end; deal A1; lay 0,2 r0; end; deal A2; lay 1,2 r0")
    assert refusal(position, "camp 2,3").code == "not-clearing"
    assert hex_at(play(position, "dig 2,3; deal 0; camp 2,3"), SITE).camp == 0


def test_a_wafer_is_dealt_when_dug_from_all_that_are_not_yet_dug():
    position = play(situation(expedition(SITE, SITE), tiles=TREASURE), "dig 2,3")
    assert position.to_act == (DEALER,)
    assert set(position.chances().values()) == {Fraction(1, 8)}
    position = play(position, "deal 5; dig 2,3")
    assert {str(deal): odds for deal, odds in position.chances().items()}["deal 5"] == Fraction(
        2, 23
    )
    assert position.view().expeditions[0].treasures == (5,)


def test_a_wafer_dug_with_the_last_points_is_dealt_and_scored_before_the_turn_ends():
    position = situation(expedition(SITE), tiles=TREASURE, action_points=3, to_score=(0, 1))
    position = play(position, "dig 2,3")
    assert (position.to_act, position.scores) == ((DEALER,), (0, 0))
    position = play(position, "deal 7")
    assert (position.to_act, position.scores) == ((1,), (1, 0))


def test_a_figure_that_has_worked_may_work_on_another_hex():
    position = situation(expedition(TEMPLE))
    position = play(position, "uncover 0,3; move explorer 0,3 0,4; move explorer 0,4 1,4")
    assert hex_at(play(position, "uncover 1,4"), (1, 4)).value == 2


def test_a_second_uncover_needs_two_figures_there_at_once():
    position = play(situation(expedition(TEMPLE, BASE)), "uncover 0,3; move explorer 0,3 0,4")
    position = play(position, "move explorer 0,4 0,3")
    assert refusal(position, "uncover 0,3").code == "too-few-figures"


def test_the_work_limit_is_new_in_each_turn_and_needs_no_majority():
    both = expedition(TEMPLE, TEMPLE)
    position = play(situation(both, both, to_score=(0, 1)), "uncover 0,3; uncover 0,3; end")
    assert hex_at(play(position, "uncover 0,3; uncover 0,3"), TEMPLE).value == 5


def test_a_leader_alone_stands_guard_and_figures_elsewhere_stay():
    position = play(situation(expedition(BASE, leader=TEMPLE)), "guard 0,3")
    own = position.view().expeditions[0]
    assert (own.leader, own.removed, own.guards_left, own.temple_points) == ("guard", 0, 1, 1)
    assert hex_at(position, BASE).explorers == (1, 0)
    assert [move for move in listed(position) if "leader" in move or " 0,3 " in move] == []


def test_a_seat_with_nothing_affordable_can_only_end():
    own = expedition(leader=TEMPLE, reserve=0)
    assert listed(situation(own, action_points=1)) == ["end"]


def test_a_treasure_tile_takes_a_wafer_for_each_mask():
    position = play(manual(), "deal A4; lay 0,2 r0")
    assert (hex_at(position, (0, 2)).wafers, position.view().wafer_pool) == (4, 20)


@pytest.mark.parametrize(("tile", "rotations"), [("B6", [0]), ("D4", [0, 1]), ("C5", range(6))])
def test_rotations_with_the_same_stones_are_one_move(tile, rotations):
    position = situation(phase="place", tile=tile)
    assert listed(position, "lay 0,2") == [f"lay 0,2 r{rotation}" for rotation in rotations]


def test_a_volcano_needs_contact_only_and_links_no_other_tile():
    position = situation(tiles={(0, 2): "B6"}, phase="place", tile="D5")
    assert listed(position, "lay 0,1") == ["lay 0,1 r0"]
    position = situation(tiles={(0, 2): "B6"}, phase="place", tile="C5")
    assert listed(position, "lay 0,1") == []
