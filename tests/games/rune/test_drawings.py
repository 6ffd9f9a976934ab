"""The terminal drawing, the SVG drawing with its spots and previews, and diffs in words."""

from itertools import pairwise, permutations
from xml.etree import ElementTree

import pytest

import ludolog
from ludolog.games.rune.display.svg_art import outline
from ludolog.rules import Viewer
from tests.games.rune.tables import RUNE, after, dealt, parse, playout, seen, table

NAMES = ("Ada", "Bo")
OPENING = dealt(1, 2, 3, 4, 5, 6)


def words(svg):
    return [text.text for text in ElementTree.fromstring(str(svg)).findall(".//{*}text")]


def test_terminal_shows_coordinates_zones_masters_and_tokens_without_colour():
    state = table("GBG/GRB", [[], [(1, 2)]], step="follow", grand_master=True)
    drawn = str(RUNE.draw_text(seen(after(state, "master 0,0", "token 0,1 green")), NAMES))
    assert drawn.split("\n")[2:7] == [
        "    -2  -1   0   1   2",
        " -2  .   .   .   .   .",
        " -1  .   .   .   .   .",
        "  0  .   .  (G0)(G*)(G )",
        "  1  .   .  (G ) R  [B1]",
    ]
    assert "0 () Ada   8 points" in drawn
    assert drawn.endswith("Bo to lay a card")


def test_terminal_shows_a_hand_in_every_rotation_to_its_holder_only():
    assert "  RBB  BR  GGB  BG" in OPENING.text(0)
    assert "card 1" not in OPENING.text(1) + OPENING.text()


def test_widest_table_and_longest_names_fit_in_100_columns():
    view = RUNE.view(table("BG" * 25, players=4, hand=(1, 2, 3)), Viewer(everything=True))
    drawn = str(RUNE.draw_text(view, ["W" * 64] * 4))
    assert max(map(len, drawn.split("\n"))) <= 100
    assert "49" in drawn


@pytest.mark.parametrize("players", [1, 2, 4])
def test_spots_are_drawn_and_tell_every_legal_move_apart(players):
    for position in playout(7, players, draws=0.3, grand_master=True):
        for seat in position.to_act:
            view, legal = position.view(seat), position.legal_moves()
            page = ElementTree.fromstring(position.svg(seat))
            drawn = {element.get("data-spot") for element in page.iter()}
            clicks = {frozenset(RUNE.spots(view, move)) for move in legal}
            assert len(clicks) == len(legal)
            assert set().union(*clicks) <= drawn
            if hasattr(legal[-1], "at"):
                assert str(RUNE.preview(view, legal[-1])).startswith("<g")


def test_two_clicks_pick_a_placement():
    view, legal = OPENING.view(0), OPENING.legal_moves()
    picked = [move for move in legal if {"card-2-r0", "cell_0_2"} <= set(RUNE.spots(view, move))]
    assert list(map(str, picked)) == ["lay 2 r0 0,2"]


@pytest.mark.parametrize(
    ("state", "move", "gain"),
    [
        (table("BBBB/GRGR", [[], [(0, 0)]], hand=[12]), "lay 12 r0 0,1", "rival -2"),
        (table("RRGB/BRGB/BBRG", step="follow"), "master 0,0", "you +9"),
        (
            table("GRRR", [[(0, 0)], [(0, 3)]], step="token", new_master=(0, 0)),
            "token 0,1 green",
            "you +2, rival -3",
        ),
    ],
)
def test_preview_says_how_the_scores_would_change(state, move, gain):
    assert words(RUNE.preview(seen(state), parse(move)))[-1] == gain


def test_names_stay_text_in_the_svg():
    position = ludolog.start(RUNE, ["<script>", "A & B"])
    assert {"<script>", "A & B"} <= set(words(position.svg()))


def test_zone_outline_follows_corners_and_holes():
    ell = outline([(0, 0), (1, 0), (1, 1)], inset=0.25)
    assert [sorted(loop) for loop in ell] == [
        [(0.25, 0.25), (0.25, 0.75), (1.25, 0.75), (1.25, 1.75), (1.75, 0.25), (1.75, 1.75)]
    ]
    ring = [(row, col) for row in range(3) for col in range(3) if (row, col) != (1, 1)]
    assert sorted(map(sorted, outline(ring, inset=0))) == [
        [(0, 0), (0, 3), (3, 0), (3, 3)],
        [(1, 1), (1, 2), (2, 1), (2, 2)],
    ]


def test_diff_reads_as_a_player_would_say_it_in_both_directions():
    later = OPENING.play("lay 1 r0 -1,1").play("master 0,2")
    assert RUNE.describe(OPENING.view(0), later.view(0), NAMES) == [
        "Card 1 is laid at -1,1, unturned.",
        "The rune at 0,1 turns blue.",
        "The rune at 0,2 turns green.",
        "Ada puts a Master at 0,2, in a green zone worth 6 points.",
        "Ada now holds cards 2 and 3.",
        "Ada goes from 0 to 6 points.",
        "Now: Bo to lay a card.",
    ]
    backward = RUNE.describe(later.view(), OPENING.view(), NAMES)
    assert "Card 1 no longer lies at -1,1, unturned." in backward
    assert "Ada no longer has a Master at 0,2." in backward


@pytest.mark.parametrize("players", [1, 2, 4])
def test_any_two_different_views_have_a_description(players):
    games = [list(playout(seed, players, dealer="manual", grand_master=True)) for seed in (1, 2)]
    steps = [position.view(0) for position in games[0]]
    far_apart = [position.view(0) for game in games for position in (*game[::17], game[-1])]
    for old, new in (*pairwise(steps), *permutations(far_apart, 2)):
        assert bool(RUNE.describe(old, new, games[0][0].players)) == (old != new)


def test_table_is_drawn_while_the_opening_hands_are_dealt():
    position = dealt(1, 2, 3, 4)
    assert position.text(1).endswith("Dealing to Seat 1")
    assert "Dealing to Seat 1" in words(position.svg(1))


@pytest.mark.parametrize("players", [1, 4])
def test_every_spot_has_a_title_and_each_turned_card_is_marked_for_a_phone(players):
    for position in list(playout(3, players, draws=0.3, grand_master=True))[:-1:2]:
        (seat,) = position.to_act
        page, view = ElementTree.fromstring(position.svg(seat)), position.view(seat)
        assert all(node.findtext("{*}title") for node in page.iterfind(".//*[@data-spot]"))
        (question,) = page.iterfind(".//*[@data-question]")
        assert position.text().endswith(question.findtext("{*}title"))
        cards = {f"card-{card}-r{turn}" for card in view.players[seat].hand for turn in range(4)}
        tokens = {"token-blue", "token-green"} if view.step == "token" else set()
        marked = {node.get("data-spot") for node in page.iterfind(".//*[@data-hand]")}
        assert marked == cards | tokens


def test_both_drawings_label_the_teams():
    position = ludolog.start(RUNE, ["Ada", "Bo", "Cy", "Di"])
    assert "Team (): Ada and Cy\nTeam []: Bo and Di" in position.text()
    lines = ElementTree.fromstring(position.svg()).iterfind(".//{*}text")
    pairs = {"Ada with Cy", "Bo with Di", "Cy with Ada", "Di with Bo"}
    assert pairs <= {"".join(line.itertext()) for line in lines}
    assert "Ada, partner of Cy" in position.svg()
