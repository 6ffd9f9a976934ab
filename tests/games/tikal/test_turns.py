import pytest

from ludolog.games.tikal.grid import CELLS, NEIGHBOURS, SPACE_AT, SPACES
from tests.games.tikal.tables import (
    expedition,
    idle,
    listed,
    manual,
    play,
    situation,
    whole_game,
)


def test_the_opener_wins_for_nothing_once_the_last_seat_too_has_passed():
    position = play(manual(3, "auction"), "deal A1; deal A2; deal A3; pass; pass")
    assert listed(position) == ["pass", *(f"bid {amount}" for amount in range(1, 21))]
    position = play(position, "pass")
    assert (position.to_act, position.scores) == ((0,), (20, 20, 20))
    assert listed(position) == ["choose A1", "choose A2", "choose A3"]


def test_a_pass_is_final_for_one_auction_only():
    position = play(manual(3, "auction"), "deal A1; deal A2; deal A3; pass; bid 1; bid 2")
    assert position.to_act == (1,)
    position = play(position, "bid 3; pass; choose A1; lay 0,2 r0; end")
    assert position.view().auction.bidders == (2, 0)


def test_a_seat_that_cannot_bid_is_still_asked():
    position = play(manual(2, "auction"), "deal A1; deal A2; bid 20")
    assert (position.to_act, listed(position)) == ((1,), ["pass"])


def test_a_display_may_span_two_letters_and_a_chosen_volcano_makes_every_seat_score():
    position = idle(manual(4, "auction"), lambda v: v.phase == "draw" and len(v.tiles_left) == 32)
    position = play(position, "deal A5; deal A6; deal B6; deal B1; pass; pass; pass; pass")
    position = play(position, "choose A5")
    position = idle(position, lambda view: view.phase == "bid")
    position = play(position, "pass; bid 4; pass; choose B6")
    assert position.view().to_score == (2, 3, 0, 1)
    position = play(position, "end; end; end; end")
    view = position.view()
    assert (view.phase, view.seat, view.auction.waiting) == ("place", 2, (1, 2, 3))


def test_the_final_order_is_fixed_before_anyone_scores():
    rich = expedition(score=1, treasures=[0, 0, 0])
    position = situation(expedition(score=3), rich, expedition(score=2), mode="auction", stack=())
    position = play(position, "end; end")
    assert (position.scores, position.view().to_score) == ((3, 7, 2), (2, 0))


def test_equal_highest_scores_share_the_win():
    seats = [expedition(score=score) for score in (8, 7, 8)]
    assert play(situation(*seats, seat=2, stack=()), "end; end; end; end").winners == (0, 2)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_basic_game_draws_by_letter_and_ends_with_seat_0_scoring_first(players):
    states = [position.state for position in whole_game(players, "basic")]
    piles = [state.stack[0].name for state in states if state.phase == "draw"]
    assert piles == [f"tiles-{letter}" for letter in "AAAAAABBBBBBCCCCCDDDDDEEEEEFFFFFGGGG"]
    final = next(state for state in states if state.to_score and not state.tile)
    assert final.to_score == tuple(range(players))


@pytest.mark.parametrize(("players", "mode"), [(2, "basic"), (4, "auction")])
def test_a_tile_goes_exactly_where_a_stone_links_it_to_an_explored_hex(players, mode):
    for position in whole_game(players, mode):
        if position.state.phase != "place":
            continue
        view = position.view()
        hexes, stones = {SPACE_AT[place.at]: place for place in view.hexes}, view.tile.stones
        expected = set()
        for space in set(SPACES) - set(hexes):
            around = [(hexes[one], side) for one, side in NEIGHBOURS[space].items() if one in hexes]
            for turn in range(6):
                turned = stones[-turn:] + stones[:-turn]
                if any(
                    view.tile.terrain == "volcano"
                    or (place.terrain != "volcano" and turned[side] + place.stones[side - 3])
                    for place, side in around
                ):
                    expected.add((CELLS[space], turned))
        lays = position.legal_moves()
        assert {
            (lay.at, stones[-lay.rotation :] + stones[: -lay.rotation]) for lay in lays
        } == expected
