"""What is told of rounds, the card row and the rival, and what is played for a seat that left."""

import pytest

from tests.games.arnak.scenes import ARNAK, Scene
from tests.games.arnak.test_rounds import ROUND_OVER
from tests.games.arnak.test_solo import BACKS, solo
from tests.playing import told

GUARDED = {"tiles": {"L1": "I-4", "L2": "I-2"}, "guardians": {"L1": "G1", "L2": "G2"}}


def test_a_round_ends_with_fear_then_the_moon_staff_then_a_new_row():
    scene = Scene(at="L1", **GUARDED)
    happenings = told(scene.position, f"{ROUND_OVER}; deal war-mask; deal stone-key")
    assert [(one.kind, one.text) for one in happenings] == [
        ("round-end", "Round 1 of 5 ends."),
        ("fear", "Seat 0 flees from a guardian and gains 1 Fear card."),
        ("moon-staff", "The moon staff moves on to round 2, and exiles Mortar and Hat."),
        ("card-row", "The card row now offers Stone Key, War Mask, Torch, Parrot, Axe and Horse."),
    ]


def test_the_last_round_brings_fear_too_and_tiles_once_the_cards_run_out():
    scene = Scene(at="L1, L2", round=5, **GUARDED).set(fear=1)
    assert [(one.kind, one.data) for one in told(scene.position, ROUND_OVER)] == [
        ("round-end", {"round": 5}),
        ("fear", {"seat": 0, "cards": 1, "tiles": 1}),
    ]


def test_no_fear_is_told_of_a_player_with_the_war_mask():
    scene = Scene(at="L1", round=5, flags="fearless", **GUARDED)
    assert [one.kind for one in told(scene.position, ROUND_OVER)] == ["round-end"]


@pytest.mark.parametrize(
    ("tile", "given", "deed"),
    [
        ("dig-tablet", {}, "digs at camp B3"),
        ("dig-coin", {"at": "B1 boot"}, "does nothing with its tile 'dig for coins'"),
        ("discover", {}, "discovers L1 and takes its idol"),
        ("discover", {"round": 4}, "discovers L9 and takes its idols"),
        ("research", {}, "moves its magnifier to research space 1a"),
        ("overcome", {"rival": {"magnifier": "7a"}}, "reaches the Lost Temple"),
        ("overcome", {"rival": {"magnifier": "8"}}, "takes a temple tile worth 6 points"),
        ("overcome", {"rival": {"at": ("L2",)}, **GUARDED}, "overcomes guardian G2"),
        ("artifact", {}, "takes Mortar from the card row"),
    ],
)
def test_the_rivals_turn_is_told(tile, given, deed):
    back = "left" if tile in BACKS["left"] else "right"
    turn, *rest = told(solo(**given).position, f"deal {back}; deal {tile}; deal left")
    assert (turn.kind, turn.text, turn.data["tile"]) == ("rival", f"The rival {deed}.", tile)
    assert [one.data for one in rest] == [{"assistant": "assistant-1"}] * (tile == "research")


def test_the_rivals_last_dig_is_told_although_the_round_ends_and_its_figures_go_home():
    turned = tuple(tile for tile in BACKS["right"] + BACKS["left"] if tile != "dig-coin")
    scene = solo(rival={"turned": turned}, passed=True, round=5)
    assert [one.text for one in told(scene.position, "deal left; deal dig-coin")] == [
        "The rival digs at camp B1.",
        "Round 5 of 5 ends.",
    ]


def test_an_idle_seat_passes_and_keeps_its_cards():
    scene = Scene(hand="funding-car whip", stock="9C+9K", idols=1)
    played = []
    for _ in range(5):
        played.append(str(ARNAK.idle_move(scene.state, scene.state.turn)))
        scene.play(played[-1])
    assert played == ["pass", "end", "pass", "end", "done"]
