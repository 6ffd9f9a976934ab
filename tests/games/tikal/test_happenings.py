"""What is told of scoring rounds, and what is played for a seat that has left."""

from itertools import pairwise

from ludolog.games.tikal.state import Auction
from tests.games.tikal.tables import RULES, expedition, manual, play, situation, whole_game
from tests.playing import told


def test_a_scoring_round_is_announced_and_each_seat_is_told_its_earnings():
    # The printed temple at 0,3 is worth 1. A pair of treasures scores 3, and a single 1.
    rich = expedition((0, 3), treasures=[2, 2, 5], score=4)
    begins, second, first = told(situation(rich, stack=()), "end; end; end")
    assert (begins.kind, begins.data) == ("scoring-round", {"round": 1, "seats": [1, 0]})
    assert second.data == {"round": 1, "seat": 1, "temples": 0, "treasures": 0, "score": 0}
    assert first.kind == "scoring"
    assert first.text == "Seat 0 scores 5 points, 1 for temples and 4 for treasures, and now has 9."


def test_a_game_tells_of_three_volcanoes_and_a_last_round_that_add_up_to_the_scores():
    states = [position.state for position in whole_game(3, "basic")]
    pairs = pairwise(states)
    happenings = [one for was, now in pairs for one in RULES.happenings(was, None, now, "ABC")]
    assert [one.kind for one in happenings] == ["scoring-round", *["scoring"] * 3] * 4
    assert ["volcano" in one.text for one in happenings[::4]] == [True, True, True, False]
    earned = [0, 0, 0]
    for data in (one.data for one in happenings if one.kind == "scoring"):
        earned[data["seat"]] += data["temples"] + data["treasures"]
    assert tuple(earned) == RULES.scores(states[-1])


def test_an_idle_seat_ends_its_turn_and_never_bids():
    assert str(RULES.idle_move(situation().state, 0)) == "end"
    bidding = play(manual(2, "auction"), "deal A1; deal A2")
    assert str(RULES.idle_move(bidding.state, 0)) == "pass"


def test_an_idle_seat_leaves_a_volcano_to_the_others():
    choosing = situation(mode="auction", phase="choose", auction=Auction(("B6", "C1"), (0, 1)))
    assert str(RULES.idle_move(choosing.state, 0)) == "choose C1"
