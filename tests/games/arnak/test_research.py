import pytest

from tests.games.arnak.scenes import Scene

# Each space with the spaces that lead to it, and its cost.
SPACES = {
    "bird": {
        "1a": ("0", "K+A"),
        "1b": ("0", "J"),
        "2a": ("1a", "J"),
        "2b": ("1a 1b", "T+A"),
        "3": ("2a 2b", "2T+A"),
        "4a": ("3", "C+T+A"),
        "4b": ("3", "T+J"),
        "4c": ("3", "2A"),
        "5": ("4a 4b 4c", "C+J"),
        "6a": ("5", "K+J"),
        "6b": ("5", "2T+A"),
        "7a": ("6a 6b", "C+T+A"),
        "7b": ("6b", "T+J"),
        "8": ("7a 7b", "C+K+J"),
    },
    "snake": {
        "1a": ("0", "K+2T"),
        "1b": ("0", "J"),
        "2a": ("1a", "C+K+A"),
        "2b": ("1a 1b", "T+J"),
        "2c": ("1b", "2A"),
        "3a": ("2a 2b", "2T+A"),
        "3b": ("2b 2c", "C+J"),
        "4": ("3a 3b", ""),
        "5a": ("4", "2A"),
        "5b": ("4", "T+J"),
        "6a": ("5a", "T+J"),
        "6b": ("5a 5b", "K+3T"),
        "7": ("6a 6b", "C+T+A"),
        "8": ("7", "K+A+J"),
    },
}
DRAW = "draw; deal hat", {"hand": "hat", "deck": ""}
RECRUIT = "recruit assistant-1; deal assistant-8", {"assistants": "1 9x", "supply": "8 2 3"}
PROMOTE = "promote assistant-9", {"assistants": "9g"}
FEAR = "", {"played": "fear fear"}
ARTIFACT = "buy mortar; skip", {"played": "fear mortar", "row": "- # hat torch parrot axe horse"}
OVERCOME = "overcome L1", {"won": "G8", "boons": "G8", "guardians": {}}
RESCUE = "deal assistant-7; rescue assistant-7", {"assistants": "7x 9x"}
EXILE = "exile fear played", {"played": ""}
REFRESH = "refresh assistant-9", {"assistants": "9"}
HIDDEN = "deal coin; deal tablet; bonus tablet", {"stock": "T"}
REWARDS = {
    ("bird", "magnifier"): ["C", "K", "K", "K", "K", DRAW, "K", HIDDEN],
    ("bird", "notebook"): [RECRUIT, RECRUIT, PROMOTE, PROMOTE, "3K", ARTIFACT, OVERCOME],
    ("snake", "magnifier"): ["C", "2C", DRAW, RESCUE, PROMOTE, FEAR, FEAR, HIDDEN],
    ("snake", "notebook"): [RECRUIT, EXILE, PROMOTE, ARTIFACT, REFRESH, DRAW, "J"],
}
POINTS = {
    ("bird", "magnifier"): [1, 2, 4, 6, 9, 12, 16, 23],
    ("bird", "notebook"): [0, 1, 2, 4, 6, 8, 10],
    ("snake", "magnifier"): [1, 2, 3, 4, 5, 10, 15, 23],
    ("snake", "notebook"): [0, 3, 4, 5, 8, 12, 15],
}
TEMPLE_TILES = {
    "low-left": (2, "C+2T", "K+2T"),
    "low-middle": (2, "J", "J"),
    "low-right": (2, "K+A", "C+A"),
    "mid-left": (6, "C+2T+J", "K+2T+J"),
    "mid-right": (6, "K+A+J", "C+A+J"),
    "top": (11, "C+K+2T+A+J", "C+K+2T+A+J"),
}
RICH = "9C+9K+9T+9A+9J"


def in_temple(*args, **given):
    return Scene(*args, magnifier="8", **given).change("temple", arrivals=(0,))


@pytest.mark.parametrize(
    ("side", "token", "space"),
    [
        (side, token, space)
        for side, token in REWARDS
        for space in SPACES[side]
        if (token, space) != ("notebook", "8")
    ],
)
def test_research_space(side, token, space):
    (below, cost), row = SPACES[side][space], int(space[0])
    reward = REWARDS[side, token][row - 1]
    script, changes = ("", {"stock": reward}) if isinstance(reward, str) else reward
    scene = Scene(
        side=side,
        **{"magnifier": space, token: below.split()[0]},
        stock=cost,
        idols=int(not cost),
        assistants="9x",
        played="fear",
        deck="hat",
        at="L1",
        tiles={"L1": "I-2"},
        guardians={"L1": "G8"},
    )
    changes = {token: space, "stock": "", "idols": 0, **changes}
    scene.expect(f"research {token} {space}; {script}", **changes)
    assert getattr(scene.view.players[0].score, token) == POINTS[side, token][row - 1]


@pytest.mark.parametrize("side", SPACES)
def test_tokens_follow_the_printed_edges(side):
    for origin in ["0", *SPACES[side]]:
        linked = {space for space, (below, _) in SPACES[side].items() if origin in below.split()}
        moves = Scene(side=side, magnifier=origin, stock=RICH, idols=1).beginning("research")
        assert {move.split()[1] for move in moves if "magnifier" in move} == linked


def test_the_notebook_reaches_the_magnifiers_row_and_never_passes_it():
    scene = Scene(magnifier="1b", stock="K+T+2A+J")
    assert scene.beginning("research") == {"notebook 1a", "notebook 1b", "magnifier 2b"}
    assert scene.refusal("research magnifier 2a") == "no-path"
    assert scene.give(0, notebook="1a").refusal("research notebook 2b") == "notebook-behind"


def test_the_notebook_never_enters_the_lost_temple():
    assert in_temple(notebook="7a", stock=RICH).refusal("research notebook 8") == "notebook-behind"
    assert "research notebook 7a" in in_temple(notebook="6a", stock=RICH).moves


def test_the_whole_cost_is_paid_before_any_reward():
    scene = Scene(magnifier="3", stock="T+A", bonuses={"4a": "coin"})
    assert scene.refusal("research magnifier 4a") == "cannot-afford"


def test_the_rescue_space_takes_an_idol_from_the_crates_for_good():
    assert (
        Scene(side="snake", magnifier="3a", slotted=1).refusal("research magnifier 4") == "no-idol"
    )
    scene = Scene(side="snake", magnifier="4", notebook="3a", idols=2).play("research notebook 4")
    assert scene.view.players[0].score.idols == 3


@pytest.mark.parametrize(
    ("tile", "script", "changes"),
    [
        ("coin", "", {"stock": "C+K+T"}),
        ("compass", "", {"stock": "2K+T"}),
        ("tablet", "", {"stock": "K+2T"}),
        ("exile", "exile fear played", {"stock": "K+T", "played": ""}),
        ("upgrade", "upgrade tablet", {"stock": "K+A"}),
        ("draw", "draw; deal hat", {"stock": "K+T", "hand": "hat", "deck": ""}),
    ],
)
def test_bonus_tile(tile, script, changes):
    scene = Scene(magnifier="1a", stock="T+J", played="fear", deck="hat", bonuses={"2a": tile})
    scene.expect(f"research magnifier 2a; bonus {tile}; {script}", magnifier="2a", **changes)
    assert scene.view.research[1].spaces[0].bonuses == ()


def test_the_rows_reward_may_come_before_the_bonus_tile():
    scene = Scene(magnifier="2a", notebook="1a", stock="J", bonuses={"2a": "coin"})
    assert scene.play("research notebook 2a").moves == {"bonus coin", "reward"}
    assert scene.play("reward; recruit assistant-3; deal assistant-8").answers == {"bonus coin"}
    scene.expect("bonus coin", stock="C")


def test_each_arrival_on_the_snakes_seventh_row_picks_one_tile():
    scene = Scene(3, "snake", magnifier="6a", stock="C+T+A", bonuses={"7": "coin draw coin"})
    assert scene.play("research magnifier 7").moves == {"bonus coin", "bonus draw", "reward"}
    left = scene.play("bonus coin").view.research[6].spaces[0].bonuses
    assert [tile.id for tile in left] == ["draw", "coin"]


def test_arrivals_score_in_order_and_each_takes_one_hidden_tile():
    scene, tiles = Scene(4), ["coin", "tablet", "tablet", "compass"]
    for seat in range(4):
        scene.give(seat, magnifier="7a", stock="C+K+J")
    for seat, pile in enumerate(["bonus", "temple-2", "temple-3", "temple-4"]):
        scene.play("research magnifier 8")
        for tile in tiles[seat:]:
            assert (scene.draw.pile.name, scene.draw.seen_by) == (pile, (seat,))
            scene.play(f"deal {tile}")
        assert scene.moves == {f"bonus {tile}" for tile in tiles[seat:]}
        assert len(scene.position.view(seat).lost_temple.seen) == 4 - seat
        assert scene.position.view((seat + 1) % 4).lost_temple.seen == ()
        scene.play(f"bonus {tiles[seat]}; end")
    assert [player.score.magnifier for player in scene.view.players] == [23, 21, 20, 19]


@pytest.mark.parametrize("side", SPACES)
@pytest.mark.parametrize("stack", TEMPLE_TILES)
def test_temple_tile(side, stack):
    points, *costs = TEMPLE_TILES[stack]
    scene = in_temple(side=side, stock=costs[side == "snake"])
    scene.expect(f"temple {stack}", stock="", temple_tiles=(points,))
    assert {one.id: one.left for one in scene.view.lost_temple.stacks}[stack] == 1


def test_temple_tiles_need_the_magnifier_in_the_temple_and_a_tile_left():
    assert Scene(magnifier="7a", stock=RICH).refusal("temple top") == "not-in-temple"
    assert in_temple(stock=RICH).change("temple", tiles=()).refusal("temple top") == "stack-empty"


def test_a_research_discount_buys_temple_tiles_too():
    scene = in_temple(hand="idol-of-ara-anu", stock="C+K+3T+A").play("play idol-of-ara-anu")
    scene.expect("temple top", stock="", temple_tiles=(11,))
