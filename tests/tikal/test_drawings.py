import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import ludolog
from tests.tikal.tables import RULES, expedition, manual, play, situation, whole_game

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
    assert lines[-1] == "Seat 0 lays C5 (jungle)"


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
            assert bool(spots) == (move.kind not in ("end", "bid", "pass"))
            if spots and move.kind != "choose":
                assert len(ElementTree.fromstring(str(RULES.preview(view, move))))
                # Only a walk and a transfer between the same two hexes look alike.
                other = picked.setdefault(spots, move)
                assert other is move or {other.kind, move.kind} == {"move", "transfer"}


def test_a_tile_is_previewed_with_the_crossings_that_it_would_make():
    position = play(manual(), "deal A1")
    move = next(move for move in position.legal_moves() if str(move) == "lay 2,3 r4")
    preview = ElementTree.fromstring(str(RULES.preview(position.view(), move)))
    assert [node.text for node in preview.iter("text")] == ["1", "3"]


def test_changes_are_told_in_either_direction():
    before = play(manual(), "deal A1")
    after = play(before, "lay 2,3 r4; enter leader 0,4; move leader 0,4 0,3; uncover 0,3")
    forward, back = str(ludolog.diff(before, after)), str(ludolog.diff(after, before))
    assert "At 0,3 the temple is worth 2 instead of 1; Seat 0 has the leader." in forward
    assert "At 2,3 lies A1 r4 (temple 1)." in forward
    assert "Seat 0 has 5 action points" in forward
    assert (
        "At 0,3 the temple is worth 1 instead of 2; Seat 0 has none instead of the leader." in back
    )
    assert "At 2,3 there is no tile." in back


def test_changes_across_branches_name_both_tiles():
    one, other = play(manual(), "deal A1; lay 2,3 r4"), play(manual(), "deal A6; lay 2,3 r0")
    assert "At 2,3 lies A6 r0 (jungle) instead of A1 r4." in ludolog.diff(one, other).sentences


def test_every_event_changes_something_that_can_be_told():
    views = [position.view() for position in whole_game(4, "auction")]
    assert all(RULES.describe(before, after, NAMES) for before, after in pairwise(views))
