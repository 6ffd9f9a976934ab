"""`show`, `moves` and `move`."""

import re
from xml.etree import ElementTree

import pytest

from ludolog.cli.matching import beginning_with, nearest_hint
from tests.cli.terminal import data, error, run

pytestmark = pytest.mark.usefixtures("toys")


@pytest.mark.parametrize(
    ("point", "scores"),
    [("sums", [4, 3]), ("sums@0", [0, 0]), ("sums:main@2", [1, 2]), ("sums@e4", [4, 2])],
)
def test_a_point_is_a_head_a_ply_or_an_event(point, scores):
    assert data(f"show {point}")["scores"] == scores


@pytest.mark.parametrize(
    ("point", "status", "cause"),
    [
        ("sums@5", 1, "from 0 to 4"),
        ("sums@-1", 1, "from 0 to 4"),
        ("sums@e99", 1, "id 99"),
        ("sum", 1, "Did you mean 'sums'?"),
        ("sums:mian", 1, "Did you mean 'main'?"),
        ("sums --seat 2", 1, "no seat 2"),
        ("sums@", 2, "not a point"),
        ("sums@2:main", 2, "not a point"),
        (f"sums@{'9' * 5000}", 2, "not a point"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_point_names_the_cause(point, status, cause):
    assert cause in error(f"show {point}", exits=status)["message"]


def test_show_ends_with_who_is_to_move_or_who_won():
    assert run("show sums").stdout.endswith("sums@4 (revision 5)  Ann to move.\n")
    assert run("move sums add 3").stdout.endswith("Game over: Ann wins, 7-3.\n")


def test_an_abandoned_position_is_not_named_by_its_ply():
    run("undo sums")
    assert "\nsums@e5 (revision 6)" in run("show sums@e5").stdout


def test_a_board_reads_the_same_without_its_colours(toys):
    toys.create("rune", "g", seed=1)
    coloured = run("show g", env={"FORCE_COLOR": "1"}).stdout
    plain = run("show g", env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).stdout
    assert "\x1b[" in coloured and "\x1b" not in plain
    assert re.sub(r"\x1b\[[0-9]+m", "", coloured).split() == plain.split()
    assert plain.startswith(toys.game("g").position.text())


def test_show_writes_an_svg_picture(toys, folder):
    toys.create("rune", "g", ["<Zoë>", "Bo"], seed=1)
    assert data("show g --svg g.svg")["game"] == "g"
    picture = ElementTree.parse(folder / "g.svg").getroot()
    assert picture.tag.endswith("svg") and "<Zoë>" in "".join(picture.itertext())
    assert run("show g --svg -").stdout_bytes == (folder / "g.svg").read_bytes()
    assert error("show g --svg -", exits=2)["code"] == "usage"


def test_moves_lists_the_awaited_seats_as_text_and_json():
    assert data("moves sums") == [
        {"text": f"add {amount}", "move": {"type": "add", "amount": amount}, "label": None}
        for amount in (1, 2, 3)
    ]
    assert run("moves sums@1").stdout == "3 moves for Bo:\n  add 1\n  add 2\n  add 3\n"


def test_a_seat_that_is_not_awaited_has_no_moves():
    assert data("moves sums --seat 1") == []
    assert run("moves sums --seat 1").stdout == "Ann to move. Seat 1 has no moves now.\n"
    run("move sums add 3")
    assert data("moves sums") == []


def test_a_grouped_list_stands_for_every_move(toys):
    legal = [str(move) for move in toys.create("rune", "g", seed=1).position.legal_moves()]
    lines = run("moves g").stdout.splitlines()[1:-1]
    groups = [line.strip().split(" ... ") for line in lines]
    assert len(lines) == 3 * 4  # cards in hand, times rotations
    assert [f"{start} {end}" for start, ends in groups for end in ends.split()] == legal
    assert run("moves g --flat").stdout.splitlines() == legal


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("", ["lay 1 -1,2", "lay 16 0,0", "deal A1"]),
        ("LAY  1", ["lay 1 -1,2"]),
        ("lay 1 −1, 2", ["lay 1 -1,2"]),
        ("la", ["lay 1 -1,2", "lay 16 0,0"]),
        ("deal a1", ["deal A1"]),
        ("lay 16 0", []),
    ],
)
def test_moves_are_filtered_by_their_first_words(typed, found):
    assert beginning_with(typed, ["lay 1 -1,2", "lay 16 0,0", "deal A1"]) == found


def test_a_filter_that_finds_nothing_suggests_a_word():
    assert run("moves sums dad").stdout == "No legal move begins with 'dad'. Did you mean 'add'?\n"


def test_negative_numbers_need_no_quotes_even_among_options(toys):
    game = toys.create("rune", "g", seed=1)
    run("move --db ludolog.db g lay 4 --seat 0 r1 -1,-1 --expect 7")
    assert str(game.events()[-1]) == "lay 4 r1 -1,-1"


@pytest.mark.parametrize("words", ["'add 2'", "ADD 2", """'{"type": "add", "amount": 2}'"""])
def test_a_move_may_be_quoted_or_be_json(words):
    assert data(f"move sums {words}")["scores"] == [6, 3]


@pytest.mark.parametrize(
    ("words", "status", "code"),
    [
        ("sums add 9", 1, "illegal-move"),
        ("sums jump", 1, "bad-notation"),
        ("sums '{\"type\":'", 1, "bad-notation"),
        ("sums add 1 --seat 1", 1, "not-your-turn"),
        ("sums add 1 --seat 7", 1, "no-such-seat"),
        ("sums add 1 --expect 4", 1, "stale-revision"),
        ("sums add 1 --saet 0", 2, "usage"),
        ("--saet 0 sums add 1", 2, "usage"),
        ("sums@4 add 1", 2, "bad-point"),
        ("sums@e3 add 1", 2, "bad-point"),
    ],
)
def test_a_refused_move_writes_nothing(toys, words, status, code):
    assert error(f"move {words}", exits=status)["code"] == code
    assert toys.game("sums").revision == 5


def test_an_illegal_move_names_its_rule_and_offers_near_ones(toys):
    toys.create("rune", "g", seed=1)
    message = run("move g lay 4 r1 1,22 --seat 0", exits=1).stderr
    assert message.startswith("Error: ") and message.endswith(" [overlap]\n")
    assert "Nearest legal moves: 'lay 4 r1 1,2'," in message


def test_a_spectator_is_offered_no_move_that_would_show_a_hand(toys):
    toys.create("rune", "g", seed=1)
    message = error("move g lay 4 r1 1,22", exits=1)["message"]
    assert "Nearest" not in message and message.endswith("For the legal moves: ludolog moves g")


def test_the_winners_score_is_given_first(toys):
    toys.create("counting", "race", ["Ann", "Bo"], options={"goal": 3}).play("add 1")
    assert run("move race add 3").stdout.endswith("Game over: Bo wins, 3-1.\n")


def test_nothing_is_offered_when_no_move_is_near():
    assert nearest_hint("resign", ["add 1", "add 2", "add 3", "add 4"]) == ""


def test_a_retried_key_takes_effect_once():
    first = data("move sums add 1 --key k")
    run("move sums add 1")
    assert data("move sums add 1 --key k") == first
    assert data("show sums")["scores"] == [5, 4]
