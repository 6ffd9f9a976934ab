"""Laying a card: the six conditions, on worked examples."""

import pytest

from ludolog.games.rune.components import CARDS, STAND_IN_FACES, turned
from tests.games.rune import reference
from tests.games.rune.tables import RUNE, after, code, grid_of, moves, refusal, seen, table

J, K, L = "BBGBB/GRGRG", "BBBB/GRGR", "RRRB/BGBG"


def test_cards_turn_clockwise():
    rotations = ["/".join(turned("RBB/BGG", rotation)) for rotation in range(4)]
    assert rotations == ["RBB/BGG", "BR/GB/GB", "GGB/BBR", "BG/BG/RB"]


def test_stand_in_has_one_card_of_each_family_and_a_start_card_unlike_them():
    def turns(face):
        return {"/".join(turned(face, rotation)) for rotation in range(4)}

    def family(face):
        return frozenset(turns(face) | turns("/".join(reversed(face.split("/")))))

    start, *cards = STAND_IN_FACES
    assert all(sorted(face) == sorted("BBBGGR/") for face in STAND_IN_FACES)
    assert all(len(turns(face)) == 4 for face in STAND_IN_FACES)
    assert len(set(map(family, cards))) == len(cards) == 16
    assert not turns(start) & set(cards)


def test_start_card_lies_at_the_origin():
    view = seen(table())
    assert (view.top, view.left, view.rows) == (0, 0, ("BGB", "RBG"))


def test_matching_what_is_under_is_enough():
    assert grid_of(after(table(hand=[2]), "lay 2 r0 0,2")) == "BGBBR/RBGBG"


def test_matching_what_is_beside_is_enough():
    view = seen(after(table(), "lay 1 r0 -1,1"))
    assert (view.top, view.left, view.rows) == (-1, 0, (".RBB", "BBGG", "RBG."))


def test_card_that_matches_neither_way_is_refused_with_both_clashes():
    found = refusal(table(), "lay 1 r0 -1,-1")
    assert found.code == "match"
    assert "green covers the blue at 0,0" in found.message
    assert "green touches the blue at 0,2" in found.message


def test_card_must_overlap():
    assert code(table(hand=[2]), "lay 2 r0 0,3") == "overlap"


@pytest.mark.parametrize("rotation", [0, 2])
def test_no_card_may_lie_exactly_on_the_start_card(rotation):
    codes = {code(table(hand=[card]), f"lay {card} r{rotation} 0,0") for card in CARDS}
    assert codes == {"not-exact"}


def test_footprint_of_a_buried_card_is_still_barred():
    state = table(faces=("BBB/BBB",) * 17, hand=[1, 1])
    for move in ("lay 1 r0 0,1", "lay 1 r0 0,-2"):
        state = after(state, move, "draw")
        state = RUNE.apply(state, RUNE.awaited(state).answer(state.undealt.pieces[0]))
    assert code(state, "lay 1 r0 0,0") == "not-exact"
    assert code(state, "lay 1 r0 0,-1") is None  # six runes, but of several cards


@pytest.mark.parametrize("masters", [[[(0, 2)]], [[], [(0, 2)]]])
def test_card_may_not_cover_anyones_master(masters):
    found = refusal(table(None, masters, hand=[2]), "lay 2 r0 0,2")
    assert found.code == "no-piece"
    assert "Master at 0,2" in found.message


def test_placements_on_the_start_card_are_as_counted():
    counts = [len(moves(table(hand=[card]))) for card in CARDS]
    assert counts == [23, 21, 15, 20, 34, 22, 25, 26, 18, 18, 26, 34, 17, 29, 27, 21]
    start = reference.Table.seen_in(seen(table()))
    cards = [
        reference.card_runes(STAND_IN_FACES[lay.card], lay.rotation, lay.at)
        for lay in RUNE.legal_moves(table(hand=CARDS), 0)
    ]
    ways = [(start.under(card), start.beside(card)) for card in cards]
    assert (ways.count((True, False)), ways.count((False, True)), len(ways)) == (184, 192, 376)


@pytest.mark.parametrize("masters", [[[(0, 0)], [(0, 4)]], [[], [(0, 0), (0, 4)]]])
def test_rival_zone_may_be_joined_to_no_other_master(masters):
    found = refusal(table(J, masters, hand=[16]), "lay 16 r2 0,1")
    assert found.code == "no-joining"
    assert all(word in found.message for word in ("blue", "0,0", "0,4"))


def test_own_zones_may_be_joined_and_then_score_once():
    before = table(J, [[(0, 0), (0, 4)]], hand=[16])
    joined = after(before, "lay 16 r2 0,1")
    assert grid_of(joined) == "BBBBB/GGRGG"
    assert (RUNE.scores(before), RUNE.scores(joined)) == ((4, 0), (5, 0))


def test_partners_zones_may_be_joined():
    state = table(J, [[(0, 0)], [], [(0, 4)]], players=4, hand=[16])
    assert RUNE.scores(after(state, "lay 16 r2 0,1")) == (5, 0, 5, 0)


def test_free_zone_may_be_added_to_a_rivals():
    state = table(J, [[], [(0, 0)]], hand=[16])
    assert RUNE.scores(after(state, "lay 16 r2 0,1")) == (0, 5)


def test_cutting_a_rival_zone_frees_the_far_part():
    before = table(K, [[], [(0, 0)]], hand=[12])
    cut = after(before, "lay 12 r0 0,1")
    assert grid_of(cut) == "BBRB/GGBG"
    assert (RUNE.scores(before), RUNE.scores(cut)) == ((0, 4), (0, 2))
    assert code(cut, "master 0,3") is None


def test_lines_are_limited_in_solo_only():
    found = refusal(table(L, players=1), "lay 1 r0 0,3")
    assert found.code == "lines"
    assert "red stop at 3 runes, and that would make 4 in a row" in found.message
    assert code(table(L), "lay 1 r0 0,3") is None


@pytest.mark.parametrize(("letter", "limit"), [("R", 3), ("G", 6), ("B", 9)])
def test_solo_line_may_reach_its_limit_and_not_pass_it(letter, limit):
    faces = (f"{letter * 3}/{letter * 3}",) * 17
    row = table(letter * (limit - 1), players=1, faces=faces)
    assert code(row, "lay 1 r0 0,-1") is None
    assert code(row, "lay 1 r0 0,-2") == "lines"
    column = table("/".join(letter * (limit - 1)), players=1, faces=faces)
    assert code(column, f"lay 1 r1 {limit - 3},0") is None
    assert code(column, f"lay 1 r1 {limit - 2},0") == "lines"


def test_two_copies_of_a_card_list_each_move_once():
    assert moves(table(players=4, hand=[5, 5])) == moves(table(players=4, hand=[5]))


@pytest.mark.parametrize("at", ["999999999999999,0", "0,-999999999999999", "-1,101", "1,-101"])
def test_far_cells_are_just_empty(at):
    assert code(table(), f"lay 1 r1 {at}") == "overlap"
    assert code(table(step="follow"), f"master {at}") == "no-rune"
    token_step = table(None, [[(0, 0)]], step="token", new_master=(0, 0))
    assert code(token_step, f"token {at} blue") == "out-of-reach"


@pytest.mark.parametrize("card", [0, 2, 17, -1, 10**14])
def test_only_a_card_in_hand_may_be_played(card):
    assert code(table(), f"lay {card} r0 0,1") == code(table(), f"discard {card}") == "not-in-hand"
