"""The conformance kit passes, and each invariant notices the fault that it is there for."""

import pytest

from ludolog.games.rune.board import Board
from ludolog.games.rune.rules.masters import with_master
from ludolog.rules import Pile, Played, replace
from ludolog.testing import check_rules
from tests.games.rune.tables import RUNE, after, dealt, parse, random_faces, table

OPENING = dealt(1, 2, 3, 4, 5, 6).state
LAID = after(OPENING, "lay 2 r0 0,2")
PUT = after(LAID, "master 0,0")


def test_every_mode_conforms():
    check_rules(RUNE, games=18)


@pytest.mark.parametrize("cards", [random_faces(1), ["RRR/RRR", *["BBB/BBB"] * 16]])
@pytest.mark.slow
def test_unusual_faces_conform(cards):
    check_rules(RUNE, games=3, options={"cards": cards, "grand_master": True})


def on_board(state, **changes):
    return replace(state, board=replace(state.board, **changes))


def showing(state, grid):
    return on_board(state, colours=Board.showing(grid.split("/"), 2).colours)


BROKEN_STATES = {
    "every-card-is-somewhere": replace(OPENING, undealt=OPENING.undealt.without("7")),
    "hands-follow-masters": replace(OPENING, hands=((1, 2), (3, 4, 5, 6))),
    "every-master-is-somewhere": replace(PUT, masters_left=(3, 3)),
    "the-end-leaves-nothing-to-play": replace(PUT, step="over"),
    "each-player-has-one-token": on_board(PUT, tokens=(PUT.board.set_of((0, 1)), 0)),
    "no-zone-has-two-owners": table("BB", [[(0, 0)], [(0, 1)]]),
    "nothing-shares-a-cell-with-its-kind": replace(PUT, board=with_master(PUT.board, 1, (0, 0))),
    "runes-are-connected": table("B./.B"),
    "footprints-differ": replace(LAID, laid=(*LAID.laid, parse("lay 1 r2 0,2"))),
    "solo-lines-keep-their-limits": table("R/R/R/R", players=1),
    "turn-count-is-in-range": replace(PUT, step="over"),
}
BROKEN_TRANSITIONS = {
    "runes-under-pieces-keep-their-colour": (PUT, "decline", showing(PUT, "GGBBR/RBGBG")),
    "pieces-never-move": (PUT, "decline", LAID),
    "only-cards-add-runes-and-five-at-most": (
        OPENING,
        "lay 2 r0 0,3",
        showing(LAID, "BGBBBR/RBGGBG"),
    ),
    "only-beside-changes-colours": (OPENING, "lay 3 r0 0,2", showing(LAID, "BGRBB/RBGGB")),
    "drawing-never-reopens": (replace(LAID, undealt=Pile.of("deck", [])), "master 0,0", PUT),
    "each-turn-uses-one-card": (OPENING, "lay 2 r0 0,2", OPENING),
}


@pytest.mark.parametrize("name", RUNE.invariants())
def test_invariant_notices_its_fault(name):
    holds = RUNE.invariants()[name]
    assert holds(PUT)
    assert not holds(BROKEN_STATES[name])


@pytest.mark.parametrize("name", RUNE.transition_invariants())
def test_transition_invariant_notices_its_fault(name):
    holds = RUNE.transition_invariants()[name]
    before, move, broken = BROKEN_TRANSITIONS[name]
    assert holds(OPENING, Played(0, parse("lay 2 r0 0,2")), LAID)
    assert not holds(before, Played(0, parse(move)), broken)


@pytest.mark.parametrize(
    ("state", "move", "landmarks"),
    [
        (OPENING, "lay 2 r0 0,2", {"laid-by-under"}),
        (OPENING, "lay 1 r0 -1,1", {"laid-by-beside"}),
        (
            table("BBGBB/GRGRG", [[(0, 0), (0, 4)]], hand=[16]),
            "lay 16 r2 0,1",
            {"laid-by-beside", "card-adds-no-rune", "own-zones-joined"},
        ),
        (
            table("BBBB/GRGR", [[], [(0, 0)]], hand=[12]),
            "lay 12 r0 0,1",
            {"laid-by-beside", "card-adds-no-rune", "rival-zone-shrunk"},
        ),
        (
            table("BB", [[(0, 0)]], step="follow", grand_master=True),
            "master 0,1",
            {"master-in-own-zone", "token-step-skipped"},
        ),
    ],
)
def test_landmarks_say_what_a_move_did(state, move, landmarks):
    reached = RUNE.landmarks_reached(state, Played(0, parse(move)), after(state, move))
    assert set(reached) == landmarks


def test_equal_hands_are_equal_states_in_whatever_order_they_were_dealt():
    assert dealt(3, 1, 2, 6, 5, 4).digest == dealt(1, 2, 3, 4, 5, 6).digest
