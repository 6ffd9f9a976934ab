"""The rival."""

import pytest

from ludolog.games.arnak.rules.rival import DealArrow, RivalTurn
from ludolog.games.arnak.rules.rounds import AfterRival
from ludolog.games.arnak.state import RIVAL, AssistantStack, Rival
from tests.games.arnak.scenes import Scene

BACKS = {
    "left": ["artifact", "dig-coin", "dig-jewel", "dig-tablet", "research"],
    "right": ["dig-arrowhead", "dig-compass", "discover", "item", "overcome"],
}
LEVEL_ONE = {f"L{number}": "I-10" for number in range(1, 9)}


def solo(side="bird", rival=None, **given):
    scene = Scene(1, side, **given)
    return scene.set(rival=Rival(**rival or {}), stack=(DealArrow(), RivalTurn(), AfterRival()))


def turn(scene, tile, arrow="left"):
    """The rival turns a tile, and the next one shows this arrow."""
    back = "left" if tile in BACKS["left"] else "right"
    return scene.play(f"deal {back}; deal {tile}; deal {arrow}")


@pytest.mark.parametrize("arrow", BACKS)
def test_a_tile_is_dealt_from_those_with_the_arrow_showing(arrow):
    scene = solo()
    assert (scene.draw.pile.name, scene.draw.pile.pieces) == (
        "arrows-1",
        ("left",) * 5 + ("right",) * 5,
    )
    pile = scene.play(f"deal {arrow}").draw.pile
    assert (pile.name, list(pile.pieces)) == (f"rival-1-{arrow}", BACKS[arrow])
    assert scene.play(f"deal {pile.pieces[0]}").draw.pile.pieces.count(arrow) == 4


@pytest.mark.parametrize(
    ("resource", "camp"),
    [("coin", "B1"), ("compass", "B2"), ("tablet", "B3"), ("arrowhead", "B4"), ("jewel", "B5")],
)
def test_it_digs_for_the_resource_shown(resource, camp):
    scene = turn(solo(), f"dig-{resource}")
    assert (scene.state.rival.at, scene.asked) == ((f"{camp} boot",), "main-action")


@pytest.mark.parametrize(("arrow", "site"), [("left", "L5"), ("right", "L7")])
def test_it_digs_in_the_highest_row_and_then_by_the_arrow(arrow, site):
    tiles = {"L1": "I-4", "L5": "I-1", "L7": "I-9", "L8": "I-2", "L9": "II-1"}
    assert turn(solo(tiles=tiles, at="L9"), "dig-compass", arrow).state.rival.at == (site,)


def test_it_does_nothing_if_it_cannot_dig():
    assert turn(solo(at="B1 boot"), "dig-coin").state.rival.at == ()


def test_the_tenth_tile_follows_the_first_tiles_arrow():
    turned = tuple(tile for tile in BACKS["right"] + BACKS["left"] if tile != "research")
    scene = solo(rival={"turned": turned}).play("deal left; deal research")
    assert (scene.state.rival.magnifier, scene.draw.pile.name) == ("1b", "assistants")


@pytest.mark.parametrize(
    ("round", "green_guardian", "red_guardian", "site"),
    [
        (1, True, False, "L4"),
        (2, False, True, "L4"),
        (3, True, False, "L4"),
        (4, False, True, "L12"),
    ],
)
def test_it_discovers_and_wakes_guardians_by_round_and_colour(
    round, green_guardian, red_guardian, site
):
    for red, guardian in [((), green_guardian), (("discover",), red_guardian)]:
        scene = turn(solo(round=round, rival={"red": red}), "discover", "right")
        assert scene.deal_out() == [f"sites-{1 + (site == 'L12')}", *["guardians"] * guardian]
        rival = scene.view.rival
        assert scene.site(site).spaces[0].occupant == "rival"
        assert (rival.idols, rival.hidden_idols) == (
            (("exile",), 0) if site == "L4" else (("compass",), 1)
        )


def test_it_discovers_in_the_lowest_row_that_is_left():
    first_row = dict.fromkeys(("L1", "L2", "L3", "L4"), "I-10")
    assert turn(solo(tiles=first_row), "discover").state.rival.at == ("L5",)
    assert turn(solo(tiles=LEVEL_ONE), "discover").state.rival.at == ()


@pytest.mark.parametrize("tile", ["discover", "research", "overcome", "item", "artifact"])
@pytest.mark.parametrize("red", [False, True])
def test_in_round_five_green_tiles_only_take_cards(tile, red):
    scene = turn(solo(round=5, rival={"red": (tile,) * red}), tile)
    assert "guardians" not in scene.deal_out()
    assert (scene.view.rival.score.total > 0) == (red or tile in ("item", "artifact"))


@pytest.mark.parametrize(
    ("arrow", "space", "heights"), [("left", "4a", [3, 4, 4]), ("right", "4c", [4, 4, 3])]
)
def test_it_researches_removing_a_bonus_tile_and_an_assistant(arrow, space, heights):
    scene = turn(
        solo(rival={"magnifier": "3"}, bonuses={"4a": "coin", "4c": "draw"}), "research", arrow
    )
    assert scene.deal_out() == ["assistants"]
    assert scene.view.rival.magnifier == space
    assert [one.id for one in scene.view.research[3].spaces if one.bonuses] == [
        ({"4a", "4c"} - {space}).pop()
    ]
    assert [stack.height for stack in scene.view.supply] == heights


def test_it_removes_the_assistant_from_the_tallest_stack():
    scene = turn(solo("snake"), "research", "left")
    assert [stack.height for stack in scene.view.supply] == [3, 3, 3]


def test_it_enters_the_temple_and_removes_a_hidden_tile_unseen():
    scene = turn(solo(rival={"magnifier": "7a"}, magnifier="7a", stock="C+K+J"), "overcome")
    assert scene.view.rival.score.magnifier == 23
    assert scene.play("research magnifier 8").deal_out() == ["bonus"]
    assert scene.view.players[0].score.magnifier == 21


@pytest.mark.parametrize(
    ("left", "taken"),
    [
        (("mid-left", "mid-right"), ("mid-right",)),
        (("mid-left", "top"), ("mid-left",)),
        (("top",), ()),
    ],
)
def test_in_the_temple_it_takes_six_point_tiles(left, taken):
    scene = solo(rival={"magnifier": "8"}).change("temple", arrivals=(RIVAL,), tiles=left)
    assert turn(scene, "research", "right").state.rival.temple_tiles == taken


def test_on_the_snakes_fourth_row_it_removes_the_top_rescue_assistant():
    scene = turn(solo("snake", rival={"magnifier": "3a"}), "research").play("deal assistant-9")
    assert scene.state.assistants[3] == AssistantStack(1, "assistant-9")
    assert scene.deal_out() == ["assistants"]


@pytest.mark.parametrize(("arrow", "left"), [("left", "draw"), ("right", "coin")])
def test_on_the_snakes_seventh_row_it_removes_one_tile_by_the_arrow(arrow, left):
    scene = turn(
        solo("snake", rival={"magnifier": "6a"}, bonuses={"7": "coin draw"}), "overcome", arrow
    )
    assert [tile.id for tile in scene.view.research[6].spaces[0].bonuses] == [left]


@pytest.mark.parametrize(("arrow", "guardian"), [("left", "G5"), ("right", "G6")])
def test_it_overcomes_in_the_highest_row_that_it_occupies(arrow, guardian):
    guardians = {"L1": "G1", "L5": "G5", "L6": "G6", "L8": "G8"}
    scene = solo(rival={"at": ("L1", "L5", "L6")}, tiles=LEVEL_ONE, guardians=guardians)
    rival = turn(scene, "overcome", arrow).view.rival
    assert (rival.guardians, rival.magnifier) == ((guardian,), "0")


def test_with_no_guardian_it_researches_and_leaves_the_assistants():
    view = turn(solo(), "overcome").view
    assert (view.rival.magnifier, [stack.height for stack in view.supply]) == ("1a", [4, 4, 4])


@pytest.mark.parametrize(
    ("tile", "red", "arrow", "card"),
    [
        ("item", False, "left", "hat"),
        ("item", False, "right", "dog"),
        ("item", True, "right", "axe"),
        ("artifact", False, "left", "mortar"),
        ("artifact", False, "right", "sundial"),
        ("artifact", True, "left", "stone-key"),
    ],
)
def test_it_takes_the_card_with_the_fewest_or_the_most_points(tile, red, arrow, card):
    row = {"artifacts": "mortar stone-key sundial", "items": "hat axe dog"}
    scene = turn(solo(round=3, rival={"red": (tile,) * red}, **row), tile, arrow)
    assert (scene.state.rival.cards, scene.deal_out()) == ((card,), [f"{tile}s"])


def test_it_plays_all_ten_tiles_and_starts_every_round():
    scene = solo(played="hat")
    scene.deal_out()
    piles = scene.play("pass; end").deal_out()
    assert sum(pile.startswith("rival-1") for pile in piles) == 9
    assert piles.count("arrows-1") == 8
    assert piles[piles.index("deck-0-2") + 1] == "arrows-2"
    assert (scene.view.round, len(scene.view.rival.turned)) == (2, 1)


def test_the_player_goes_on_alone_after_the_tenth_tile():
    scene = Scene(1, stock="4C").change("rival", turned=(*BACKS["left"], *BACKS["right"]), at=())
    assert scene.play("dig B1 boot; pay coins; end").asked == "main-action"


def test_its_figures_count_as_another_players():
    scene = Scene(1, hand="bear-trap dog", guardians={"B1": "G1"}).change("rival", at=("B1 boot",))
    position = scene.position
    assert scene.play("play bear-trap").moves == {"skip"}
    scene.position = position
    assert "B1" not in scene.play("play dog").beginning("activate")


@pytest.mark.parametrize(
    ("played", "outcome", "winners"), [("fear", "loss", ()), ("", "draw", ()), ("hat", "win", (0,))]
)
def test_its_score_and_the_outcome(played, outcome, winners):
    hoard = {"idols": ("coin", "coin", "tablet"), "hidden_idols": 1, "guardians": ("G1",)}
    rival = {"magnifier": "5", "cards": ("aeroplane", "brush", "dog"), **hoard}
    scene = solo(rival=rival, idols=7, played=played)
    assert (scene.view.rival.score.total, scene.view.rival.outcome) == (31, None)
    scene.set(stack=())
    assert (scene.view.rival.outcome, scene.position.winners) == (outcome, winners)
