import re
from itertools import pairwise, permutations
from xml.etree import ElementTree

import pytest

import ludolog
from tests.games.tikal.tables import RULES, expedition, listed, manual, play, situation, whole_game

TEMPLE, JUNGLE, SITE = (0, 3), (1, 3), (2, 3)
NAMES = ["Ada", "Bo", "Cy", "Di"]
BUSY = situation(
    expedition(TEMPLE, TEMPLE, leader=TEMPLE, camps=[JUNGLE], treasures=[5, 5, 2], score=31),
    expedition(TEMPLE, guards=[(1, 4)]),
    tiles={SITE: "A4 r4"},
    values={TEMPLE: 7},
    action_points=6,
)


def sample(players, mode):
    """A position of each phase early and late, in a scoring round and outside one."""
    game = whole_game(players, mode)
    kinds = {(p.state.phase, bool(p.state.to_score), p.state.rounds_scored > 1): p for p in game}
    return [game[0], *kinds.values()]


def test_the_terminal_map_shows_all_that_a_player_needs():
    text = BUSY.text()
    for shown in ("0,3", "temple 7", "0:2L 1:1", "> 0", "wafers 4", "camp 0", "guard 1", "base"):
        assert shown in text
    assert re.search(r"Seat 0 +31 +11 \(7\+4\) +16 +1 +2 +2 5×2", text)
    assert text.endswith("Seat 0 has 6 action points")


def test_the_terminal_map_writes_crossing_costs_on_the_sides():
    lines = manual().text().split("\n")
    base = next(number for number, line in enumerate(lines) if " base " in line)
    assert lines[base - 2].startswith(r"  \___2____/")
    assert (lines[base][12], lines[base + 3][12]) == ("1", "2")


def test_the_terminal_shows_the_tile_in_hand_and_where_each_rotation_fits():
    text = situation(tiles={SITE: "A1 r4"}, phase="place", tile="C5").text()
    lines = text.split("\n")
    row = next(number for number, line in enumerate(lines) if " 2,2 " in line)
    assert lines[row + 2][23:35].split() == ["r3"]
    assert lines[-3].split()[:6] == ["r0", "/", "\\", "r1", "/", "3"]
    assert lines[-1] == "Seat 0 lays the jungle tile (C5)"


def test_the_fullest_hex_still_shows_every_figure():
    crowd = expedition(*[TEMPLE] * 18, leader=TEMPLE)
    text = situation(crowd, crowd, crowd, crowd, values={TEMPLE: 10}).text()
    for shown in ("0:18L 1:18L", "2:18L 3:18L", "temple10"):
        assert shown in text


@pytest.mark.parametrize(("players", "mode"), [(2, "basic"), (4, "auction")])
def test_every_phase_is_drawn_within_100_columns_and_as_safe_svg(players, mode):
    names = ["<script>" + "x" * 56] * players
    for position in sample(players, mode):
        view = position.view()
        assert max(map(len, str(RULES.draw_text(view, names)).split("\n"))) <= 100
        tags = {
            node.tag for node in ElementTree.fromstring(str(RULES.draw_svg(view, names))).iter()
        }
        assert not any(tag.endswith(("script", "style")) for tag in tags)


@pytest.mark.parametrize(("players", "mode"), [(2, "basic"), (4, "auction")])
def test_clicks_single_out_every_move_on_the_table_and_it_has_a_preview(players, mode):
    positions = [p for p in whole_game(players, mode)[:-1:9] if not p.chances()]
    for position in [BUSY, *positions]:
        view, picked = position.view(), {}
        drawn = set(re.findall('data-spot="([^"]+)"', position.svg()))
        for move in position.legal_moves():
            spots = frozenset(RULES.spots(view, move))
            assert spots <= drawn
            as_transfer = str(move).replace("move", "transfer")
            is_needless = move.kind == "move" and as_transfer in listed(position)
            assert bool(spots) == (move.kind not in ("end", "bid", "pass") and not is_needless)
            if spots:
                assert picked.setdefault(spots, move) is move
            if spots and move.kind != "choose":
                assert len(ElementTree.fromstring(str(RULES.preview(view, move))))


def test_clicks_between_two_adjacent_camps_pick_the_transfer_and_not_the_dearer_walk():
    position = situation(expedition(JUNGLE, camps=[JUNGLE, SITE]), tiles={SITE: "C5 r4"})
    clicks = {"explorer-1-3", "hex-2-3"}
    view, moves = position.view(), position.legal_moves()
    assert "move explorer 1,3 2,3" in listed(position)
    assert [str(move) for move in moves if set(RULES.spots(view, move)) == clicks] == [
        "transfer explorer 1,3 2,3"
    ]


@pytest.mark.parametrize(("players", "mode"), [(2, "basic"), (4, "auction")])
def test_every_spot_has_a_title_and_the_drawing_has_one_question(players, mode):
    for position in sample(players, mode):
        page = ElementTree.fromstring(position.svg())
        assert all(node.findtext("{*}title") for node in page.iterfind(".//*[@data-spot]"))
        (question,) = page.iterfind(".//*[@data-question]")
        assert position.text().endswith(question.findtext("{*}title"))


def test_what_a_seat_picks_off_the_board_is_marked_for_a_phone():
    def in_hand(position):
        page = ElementTree.fromstring(position.svg())
        return {node.get("data-spot") for node in page.iterfind(".//*[@data-hand][@data-spot]")}

    assert in_hand(play(manual(), "deal A1")) == {f"rotation-{turn}" for turn in range(6)}
    assert in_hand(play(manual(2, "auction"), "deal A1; deal A4")) == {"tile-A1", "tile-A4"}
    assert in_hand(situation(action_points=3)) == {
        *("reserve-explorer", "reserve-leader", "uncover", "dig", "camp", "guard")
    }


def test_each_kind_of_treasure_has_a_picture_of_its_own_and_no_number():
    page = ElementTree.fromstring(situation(expedition(treasures=range(8))).svg())
    wafers = [page.find(f".//*[@data-spot='treasure-0-{kind}']") for kind in range(8)]
    assert len({wafer.find("{*}path").get("d") for wafer in wafers}) == 8
    assert not any(wafer.findall(".//{*}text") for wafer in wafers)


def test_a_tile_is_previewed_with_the_crossings_that_it_would_make():
    position = play(manual(), "deal A1")
    move = next(move for move in position.legal_moves() if str(move) == "lay 2,3 r4")
    preview = ElementTree.fromstring(str(RULES.preview(position.view(), move)))
    assert [node.text for node in preview.iter("text")] == ["1", "3"]


def test_changes_are_told_in_either_direction():
    before = play(manual(), "deal A1")
    after = play(before, "lay 2,3 r4; enter leader 0,4; move leader 0,4 0,3; uncover 0,3")
    assert list(ludolog.diff(before, after).sentences) == [
        "The temple at 0,3 goes from 1 to 2.",
        "The temple of value 1 (A1) is laid at 2,3.",
        "Seat 0's leader goes from the reserve to the temple at 0,3.",
        "Seat 0 takes the majority at 0,3.",
        "Seat 0 would score 2, up from 0.",
        "Now: Seat 0 has 5 action points.",
    ]
    assert list(ludolog.diff(after, before).sentences[1:5]) == [
        "The temple at 0,3 goes from 2 to 1.",
        "The temple of value 1 (A1) no longer lies at 2,3.",
        "Seat 0's leader goes from the temple at 0,3 to the reserve.",
        "Seat 0 loses the majority at 0,3.",
    ]


def told(before, moves):
    return RULES.describe(before.view(), play(before, moves).view(), NAMES[: len(before.players)])


def test_changes_across_branches_name_both_tiles():
    one, other = play(manual(), "deal A1; lay 2,3 r4"), play(manual(), "deal A6; lay 2,3 r0")
    assert list(ludolog.diff(one, other).sentences) == [
        "The jungle tile (A6) is laid at 2,3, in place of the temple of value 1 (A1)."
    ]


@pytest.mark.parametrize(
    ("moves", "sentence"),
    [
        ("bid 2; bid 3; pass", "Bo wins the auction for 3 points."),
        ("pass; bid 1; choose A4; lay 2,3 r4", "Bo wins the auction for 1 point."),
        ("pass; pass", "Ada wins the auction for nothing."),
        ("bid 2", "Ada leads with a bid of 2."),
        ("pass", "Ada passes."),
    ],
)
def test_changes_say_who_won_an_auction_and_for_how_much(moves, sentence):
    assert told(play(manual(2, "auction"), "deal A1; deal A4"), moves)[0] == sentence


def test_changes_tell_a_swap_and_a_guard_as_what_was_done():
    position = situation(
        expedition(TEMPLE, TEMPLE, leader=TEMPLE, treasures=[6]), expedition(treasures=[0])
    )
    assert told(position, "swap 1 give 6 take 0")[0] == ("Ada gives up 1 crown, and gets 1 mask.")
    assert told(position, "guard 0,3")[:-1] == [
        "Ada sets a guard at 0,3.",
        "Ada's leader leaves the game.",
        "Ada gives up 1 explorer.",
    ]


def test_any_two_different_views_have_a_description():
    views = [position.view() for position in whole_game(4, "auction")[::23]]
    assert all(RULES.describe(old, new, NAMES) for old, new in permutations(views, 2))


def test_every_event_changes_something_that_can_be_told():
    views = [position.view() for position in whole_game(4, "auction")]
    assert all(RULES.describe(before, after, NAMES) for before, after in pairwise(views))
