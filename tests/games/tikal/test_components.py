from collections import Counter

import pytest

import ludolog
from ludolog.games.tikal.components import LEVELS, STACK
from ludolog.games.tikal.grid import CELLS, NEIGHBOURS, SPACE_AT
from tests.games.tikal.tables import manual


def test_the_stack_has_the_tiles_of_the_box():
    kinds = Counter(tile.terrain for tile in STACK.values())
    assert kinds == {"temple": 15, "jungle": 10, "treasure": 8, "volcano": 3}
    assert list(Counter(name[0] for name in STACK).values()) == [6, 6, 5, 5, 5, 5, 4]
    assert sum(tile.value for tile in STACK.values() if tile.terrain == "treasure") == 24
    assert sum(LEVELS.values()) == 48


def test_every_tile_but_a_volcano_has_three_stones():
    for tile in STACK.values():
        assert sum(map(int, tile.stones)) == (0 if tile.terrain == "volcano" else 3)


@pytest.mark.parametrize(
    ("cell", "clockwise"),
    [
        ((2, 2), [(2, 1), (3, 1), (3, 2), (2, 3), (1, 2), (1, 1)]),
        ((3, 2), [(3, 1), (4, 2), (4, 3), (3, 3), (2, 3), (2, 2)]),
    ],
)
def test_odd_columns_sit_half_a_hex_lower(cell, clockwise):
    sides = {side: CELLS[other] for other, side in NEIGHBOURS[SPACE_AT[cell]].items()}
    assert sides == dict(enumerate(clockwise))


@pytest.mark.parametrize(("mode", "score"), [("basic", 0), ("auction", 20)])
def test_set_up(mode, score):
    view = manual(4, mode).view()
    assert [(one.score, one.reserve, one.leader, one.camps_left) for one in view.expeditions] == [
        (score, 18, "reserve", 2)
    ] * 4
    assert [(place.at, place.terrain, place.value) for place in view.hexes] == [
        ((0, 3), "temple", 1),
        ((0, 4), "base", 0),
        ((1, 3), "jungle", 0),
        ((1, 4), "temple", 1),
    ]
    assert view.stock == {2: 3, 3: 6, 4: 9, 5: 11, 6: 8, 7: 5, 8: 3, 9: 2, 10: 1}
    assert (view.wafer_pool, len(view.tiles_left)) == (24, 36)


@pytest.mark.parametrize("given", [{"players": 1}, {"players": 5}, {"options": {"mode": "duel"}}])
def test_other_player_counts_and_modes_are_refused(given):
    with pytest.raises(ludolog.BadOptions):
        ludolog.start("tikal", **given)
