"""Dealing, moving, and what ZoneRules derives."""

import pickle
import re

import pytest

import ludolog
from ludolog.rules import Move, Played, View, Viewer, Zones, frozen, replace
from ludolog.testing import fuzz
from tests.rules.zones.games.draft import Draft
from tests.rules.zones.table import TABLE, A, B, Go, State, Table


def dealing(first, rules=Table):
    """Each draw's pile and seers when the lowest piece is always dealt, and the last position."""
    position, draws = ludolog.start(rules(first), dealer="manual"), []
    while draw := position.draw:
        draws.append((draw.pile.name, draw.seen_by))
        position = position.play(position.legal_moves()[0])
    return draws, position


def test_a_deal_to_every_seat_gives_each_its_whole_share_in_turn():
    draws, position = dealing(lambda zones: zones.deal("deck", "hand", 2))
    assert draws == [("deck", (0,))] * 2 + [("deck", (1,))] * 2
    assert position.state.zones["hand"] == ((1, 2), (3, 4))


@pytest.mark.parametrize(
    ("target", "face_up", "seers"),
    [("box", False, ()), ("row", False, None), (("brow", 0), False, (1,)), (B, True, None)],
)
def test_a_deal_is_seen_by_those_who_see_where_it_goes(target, face_up, seers):
    draws, _ = dealing(lambda zones: zones.deal("deck", target, face_up=face_up))
    assert draws == [("deck", seers)]


def test_a_card_taken_at_random_from_a_hand_is_seen_by_both_players():
    draws, position = dealing(lambda zones: zones.move("deck", B).deal(B, A))
    assert (draws, position.view(1).hand) == ([("hand-1", (0, 1))], ((1,), (2, 3, 4)))


def test_a_deck_is_refilled_only_when_it_runs_out_and_is_then_a_new_pile():
    draws, position = dealing(
        lambda zones: (
            zones.move("deck", "row", 1).move("deck", "row", 2).deal("deck", A, 3, refill="row")
        )
    )
    assert [name for name, _ in draws] == ["deck", "deck", "deck-2"]
    assert (position.view(0).hand[0], position.view(0).row) == ((1, 3, 4), ())


def test_a_piece_that_is_put_back_makes_a_new_pile_so_a_zone_can_be_a_die():
    rules = Table(
        lambda zones: zones, lambda zones: State(zones.move("row", "deck").deal("deck", "row"))
    )
    position, rolls = ludolog.start(rules, seed=1), set()
    for _ in range(40):
        position = position.play("go")
        rolls.add(position.view().row)
    assert rolls == {(1,), (2,), (3,), (4,)}


def test_dealing_stops_when_nothing_is_left_and_after_deals_is_still_called_once():
    class Counting(Table):
        def after_deals(self, state):
            return replace(state, note=(state.note or 0) + 1)

    _, position = dealing(lambda zones: zones.deal("deck", "hand", 3), Counting)
    assert (position.state.zones["hand"], position.state.note) == (((1, 2, 3), (4,)), 1)
    draws, position = dealing(lambda zones: zones.deal("box", "hand"), Counting)
    assert (draws, position.state.note) == ([], 1)


def test_only_an_open_zone_keeps_the_order_of_arrival_and_gives_up_its_top_copy():
    zones = TABLE.lay_out(2, deck=[10, 9, "x", 9] * 2)
    for piece in (9, "x", 10, 9):
        zones = zones.move("deck", "row", piece).move("deck", A, piece)
    assert (zones["row"], zones[A]) == ((9, "x", 10, 9), (9, 9, 10, "x"))
    assert zones.move("row", "box", 9)["row"] == (9, "x", 10)


def test_pieces_gathered_face_down_do_not_tell_whose_they_were():
    def gathered(first, second):
        zones = TABLE.lay_out(2, deck=(1, 2)).move("deck", A, first).move("deck", B, second)
        return zones.move("hand", "box").move("box", "row")["row"]

    assert gathered(1, 2) == gathered(2, 1)


@pytest.mark.parametrize(
    ("go", "reveals"),
    [
        (lambda zones: State(zones.move(A, "box", 1)), False),
        (lambda zones: State(zones.move(A, B).move("deck", "box")), False),
        (lambda zones: State(zones.show(A)), False),
        (lambda zones: State(zones, len(zones[B]) + zones["brow", 1][0]), False),
        (lambda zones: State(zones.show(B, to=0)), True),
        (lambda zones: State(zones.swap(A, B)), True),
        (lambda zones: State(zones.move("box", "row")), True),
        (lambda zones: State(zones.rule_out(B, [4])), True),
        (lambda zones: State(zones, int(4 in zones[B])), True),
        (lambda zones: State(zones, int(zones[B] > zones[A])), True),
        (lambda zones: State(zones, {4: 1}.get(zones[B][0])), True),
        (lambda zones: State(zones, f"{zones[B]}"), True),
        (lambda zones: State(zones, zones[B][0]), True),
    ],
)
def test_a_move_reveals_if_it_shows_or_reads_a_piece_that_its_player_cannot_see(go, reveals):
    zones = TABLE.lay_out(2, deck=range(1, 7)).move("deck", A, 1).move("deck", B, 2)
    zones = zones.move("deck", "box", 3).move("deck", ("brow", 1), 5)
    rules, event = Table(go=go), Played(0, Go())
    rules.apply(State(zones), event)
    assert rules.reveals(State(zones), event) is reveals


@frozen
class Give(Move):
    notation = "give {card} to {seat}"
    card: int
    seat: int


@pytest.mark.parametrize(("target", "text"), [("box", "give ? to 1"), ("row", None)])
def test_a_carried_piece_is_kept_out_of_the_log_unless_everyone_sees_it(target, text):
    class Giving(Table):
        carries = {Give: ("card", "hand", target)}

    assert Giving().redact(Give(1, 1)) == text


def test_the_fuzzer_finds_a_secret_move_that_is_not_declared():
    class Loud(Draft):
        carries = {}

        def after_move(self, state, seat, move):
            zones = state.zones.move(("hand", seat), ("picked", seat), move.card)
            return super().after_move(replace(state, zones=zones), seat, move)

    assert fuzz(Loud, games=30, seed=1, skip=["hash-seed"]).failure.check == "leak"


def test_a_view_has_each_zone_and_each_other_field_of_the_state():
    position = ludolog.start(Table(lambda zones: zones.move("deck", A, 2).move("deck", "row", 4)))
    assert position.view(1).model_dump() == {
        "deck": ("?", "?"),
        "box": (),
        "row": (4,),
        "hand": (("?",), ()),
        "brow": ((), ()),
        "note": None,
    }
    assert position.view(reveal=True).deck == (1, 3)
    assert position.text(0).split("\n")[-3:] == [
        "note: null",
        "Seat 0: hand 2, brow -",
        "Seat 1: hand -, brow -",
    ]


def test_a_view_type_of_the_games_own_is_filled_by_name():
    class Brief(View):
        row: tuple[int, ...]

    class Terse(Table):
        view_type = Brief

    position = ludolog.start(Terse(lambda zones: zones.move("deck", "row", 4)))
    assert (position.view(), position.text()) == (Brief(row=(4,)), "row: [4]")


def test_a_set_in_the_state_is_shown_in_order():
    @frozen
    class WithSet:
        zones: Zones
        names: frozenset[int | str]

    class Naming(Table):
        state_type = WithSet

    state = WithSet(TABLE.lay_out(2), frozenset([16, 8, "b", "a", -1]))
    assert Naming().view(state, Viewer()).names == (-1, "a", "b", 8, 16)


def test_positions_and_views_can_be_pickled():
    position = ludolog.start(Draft(), seed=1)
    assert pickle.loads(pickle.dumps((position, position.view(0)))) == (position, position.view(0))


def test_a_lost_piece_breaks_the_invariant():
    zones, holds = TABLE.lay_out(2, deck=(1, 2)), TABLE.invariants()["no-piece-is-lost"]
    assert holds(State(zones))
    assert not holds(State(replace(zones, _contents=((1, 1), *zones._contents[1:]))))


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (
            lambda zones: zones["hnad"],
            "no zone 'hnad'. There are 'deck', 'box', 'row', ('hand', SEAT)",
        ),
        (lambda zones: zones["hand", 2], "with seats from 0 to 1"),
        (lambda zones: zones.deal("deck", ("row", 0)), "no zone ('row', 0)"),
        (lambda zones: zones.move(A, "row", 1), "1 is not in the zone ('hand', 0)"),
        (lambda zones: zones.show("deck", "1"), "'1' is not in the zone 'deck'"),
        (lambda zones: zones.move("deck", "hand"), "Say whose zone"),
        (lambda zones: zones.move("hand", "row", 1), "Say whose zone"),
        (lambda zones: zones.deal("deck", A, refill="hand"), "Say whose 'hand'"),
        (lambda zones: zones.swap("hand", A), "names a zone twice"),
        (lambda zones: zones.show("deck", to=2), "no seat 2"),
        (lambda zones: zones.rule_out("deck", [1]), "1 cannot be ruled out"),
        (lambda zones: TABLE.lay_out(2, deck=[("H", 1)]), "a whole number or a word"),
        (lambda zones: TABLE.lay_out(2, deck=["two words"]), "A piece is one word"),
        (lambda zones: TABLE.lay_out(2, deck=[1, "1"]), "cannot both be pieces"),
    ],
)
def test_a_mistake_in_using_zones_is_named(mistake, cause):
    with pytest.raises(ValueError, match=re.escape(cause)):
        mistake(TABLE.lay_out(2, deck=(1, 2)))


@frozen
class Clashing:
    zones: Zones
    deck: int


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"shared_zones": {"deck": "owner"}}, "The zone 'deck' is seen by 'owner'"),
        ({"seat_zones": {"my hand": "owner"}}, "'my hand' is not"),
        ({"state_type": Clashing}, "'deck' names two"),
        ({"state_type": Go}, "needs the field `zones: Zones`"),
        ({"carries": {Give: ("piece", "hand", "row")}}, "a field of Give"),
        ({"carries": {Give: ("card", "hand", "bid")}}, "two of the zones"),
    ],
)
def test_a_mistake_in_declaring_zones_is_named_at_once(declared, cause):
    with pytest.raises(TypeError, match=re.escape(cause)):
        type("Wrong", (Table,), declared)
