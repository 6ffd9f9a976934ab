"""What is told of the final count, and what is played for a seat that has left."""

from ludolog.rules import Played, replace
from tests.games.rune.tables import RUNE, after, parse, table

NAMES = ("Ann", "Bo", "Cy", "Di")


def last_move(state, text):
    event = Played(0, parse(text))
    return RUNE.happenings(state, event, after(state, text), NAMES[: len(state.hands)])


def test_the_final_count_gives_each_sides_runes_and_points():
    state = table("RRG/BBG", [[(0, 0)], [], [], []], players=4, hand=(), step="follow")
    ours, theirs = last_move(state, "master 1,0")
    assert (ours.kind, theirs.text) == ("final-count", "Bo and Di score nothing.")
    assert ours.text == "Ann and Cy score 8 points for 2 blue runes and 2 red runes."
    assert ours.data == {"seats": [0, 2], "runes": {"blue": 2, "green": 0, "red": 2}, "points": 8}


def test_solo_has_one_count_and_nothing_is_counted_before_the_end():
    state = table("RRG/BBG", players=1, hand=(), step="follow")
    assert [one.text for one in last_move(state, "master 0,2")] == [
        "Ann scores 4 points for 2 green runes."
    ]
    assert not last_move(replace(state, hands=((1,),)), "master 0,2")


def test_an_idle_seat_draws_while_it_may_and_then_claims_the_poorest_zone():
    state = table("RRG/BBG", step="follow")
    assert str(RUNE.idle_move(state, 0)) == "draw"
    assert str(RUNE.idle_move(replace(state, masters_left=(3, 0)), 0)) == "master 1,0"


def test_an_idle_seat_keeps_its_token():
    state = after(table("RRG/BBG", step="follow", grand_master=True), "master 0,0")
    assert str(RUNE.idle_move(state, 0)) == "decline"
