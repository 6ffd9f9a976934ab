from itertools import product

import pytest

from ludolog.games.tikal import moves
from ludolog.games.tikal.components import STACK
from ludolog.games.tikal.grid import CELLS
from tests.games.tikal.tables import RULES, expedition, manual, play, refusal, situation, whole_game

BASE, TEMPLE, JUNGLE, SITE = (0, 4), (0, 3), (1, 3), (2, 3)


def acting(points=10, **more):
    own = expedition(BASE, TEMPLE, SITE, leader=JUNGLE, treasures=[1, 2, 2])
    rival = expedition(TEMPLE, camps=[JUNGLE], guards=[(1, 4)], treasures=[1, 3, 4, 4])
    return situation(own, rival, tiles={SITE: "A4 r4", (0, 2): "B6"}, action_points=points, **more)


ACTING = acting()
LAYING = situation(tiles={SITE: "A1 r4", (0, 2): "B6"}, phase="place", tile="D4")
BIDDING = play(manual(2, "auction"), "deal A1; deal A2; bid 3")
SPENT = situation(expedition(camps=[JUNGLE, SITE], guards=[TEMPLE, (1, 4)]))
WORKED = play(situation(expedition(TEMPLE, TEMPLE)), "uncover 0,3; uncover 0,3")

CASES = [
    (LAYING, "end", "wrong-phase", "first lay your tile"),
    (ACTING, "bid 1", "wrong-phase", "auction game only"),
    (LAYING, "lay 8,-1 r0", "off-board", "columns run from 0 to 7, and rows from 0 to 4"),
    (LAYING, "lay 0,3 r0", "space-taken", "0,3 is already explored"),
    (LAYING, "lay 5,0 r0", "not-touching", "5,0 touches no explored hex"),
    (LAYING, "lay 1,2 r-1", "bad-rotation", "r0 to r5, not r-1"),
    (LAYING, "lay 1,2 r5", "same-rotation", "write r1"),
    (LAYING, "lay 2,2 r0", "no-link", "try r1"),
    (LAYING, "lay 0,1 r1", "no-link", "touches only volcanoes"),
    (acting(2), "move leader 1,3 2,3", "action-points", "costs 3, and 2 action points are left"),
    (acting(1), "uncover 0,3", "action-points", "costs 2, and 1 action point is left"),
    (ACTING, "move leader 1,3 1,2", "unexplored", "No tile has been laid on 1,2"),
    (ACTING, "enter leader 0,4", "reserve-empty", "no leader in reserve"),
    (ACTING, "enter explorer 1,3", "not-entry-point", "use 0,4"),
    (ACTING, "move leader 0,4 0,3", "no-figure", "no leader on 0,4"),
    (ACTING, "transfer explorer 0,4 0,4", "same-hex", "both are 0,4"),
    (ACTING, "move explorer 0,4 2,3", "not-adjacent", "2,3 is not beside 0,4"),
    (ACTING, "move explorer 0,3 0,2", "volcano", "0,2 is a volcano"),
    (ACTING, "move explorer 0,3 1,3", "no-path", "between 0,3 and 1,3"),
    (ACTING, "uncover 1,3", "not-temple", "no temple on 1,3"),
    (ACTING, "uncover 1,4", "guarded", "Seat 1 already guards"),
    (acting(values={TEMPLE: 10}), "uncover 0,3", "top-level", "is at 10"),
    (acting(stock={2: 0}), "uncover 0,3", "out-of-stock", "level 2, and the stock has 0 of 3"),
    (WORKED, "uncover 0,3", "work-limit", "allows 2 uncovers a turn"),
    (WORKED, "uncover 1,4", "too-few-figures", "needs 1 figure of yours there, and you have 0"),
    (ACTING, "dig 0,3", "no-wafer", "no wafer on 0,3"),
    (ACTING, "swap 0 give 1 take 3", "no-opponent", "seat 1, not 0"),
    (ACTING, "swap -1 give 1 take 3", "no-opponent", "seat 1, not -1"),
    (ACTING, "swap 1 give 1 take 1", "same-kind", "both are 1"),
    (ACTING, "swap 1 give -7 take 3", "not-held", "You hold no treasure of kind -7"),
    (ACTING, "swap 1 give 2 take 3", "splits-set", "You hold 2 of kind 2"),
    (ACTING, "swap 1 give 1 take 4", "splits-set", "Seat 1 holds 2 of kind 4"),
    (SPENT, "camp 1,3", "no-camp-left", "your 2 camps"),
    (ACTING, "camp 2,3", "not-clearing", "still has 4 wafers"),
    (ACTING, "camp 0,4", "not-clearing", "is the base camp"),
    (ACTING, "camp 1,3", "camp-taken", "Seat 1 already has a camp"),
    (SPENT, "guard 0,3", "no-guard-left", "your 2 guards"),
    (ACTING, "guard 0,3", "no-majority", "force there is 1, and the strongest rival's is 1"),
    (BIDDING, "bid 3", "bid-too-low", "above the standing bid of 3"),
    (BIDDING, "bid 21", "bid-too-high", "which is 20"),
    (play(BIDDING, "pass"), "choose G1", "not-on-display", "choose A1 or A2"),
]


@pytest.mark.parametrize(("position", "move", "code", "words"), CASES, ids=[c[2] for c in CASES])
def test_a_refusal_names_its_rule_and_figures(position, move, code, words):
    error = refusal(position, move)
    assert error.code == code
    assert words in error.message


def test_the_declared_codes_are_those_that_are_given():
    assert sorted(RULES.refusal_codes) == sorted({code for _, _, code, _ in CASES})


def every_move():
    cells, numbers = [*CELLS, (-1, 0), (10**14, 4)], [-1, *range(9), 10**14]
    yield from (moves.End(), moves.Pass(), *map(moves.Choose, STACK))
    yield from map(moves.Bid, range(-1, 200))
    yield from (moves.Swap(*three) for three in product(range(-1, 5), numbers, numbers))
    for cell in cells:
        yield from (kind(cell) for kind in (moves.Uncover, moves.Dig, moves.Camp, moves.Guard))
        yield from (moves.Lay(cell, rotation) for rotation in numbers)
        for figure in moves.FIGURES:
            yield moves.Enter(figure, cell)
            yield from (moves.Walk(figure, cell, target) for target in cells)
            yield from (moves.Transfer(figure, cell, target) for target in cells)


@pytest.mark.parametrize(("players", "mode"), [(2, "basic"), (4, "auction")])
def test_of_all_moves_exactly_the_listed_ones_are_accepted(players, mode):
    candidates = list(every_move())
    for position in whole_game(players, mode)[1:-1:19]:
        if not position.chances():
            state, (seat,) = position.state, position.to_act
            accepted = {move for move in candidates if not RULES.why_illegal(state, seat, move)}
            assert accepted == set(position.legal_moves())
