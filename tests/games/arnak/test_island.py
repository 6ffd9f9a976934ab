"""Digging, discovering, idols and guardians."""

import pytest

from tests.games.arnak.scenes import Scene

DREW = {"hand": "hat", "deck": ""}


@pytest.mark.parametrize(("camp", "stock"), [("B1", "2C"), ("B2", "2K"), ("B3", "2T"), ("B4", "A")])
def test_camp(camp, stock):
    Scene(icons="boot").expect(f"dig {camp} boot", at=f"{camp} boot", icons="", stock=stock)


def test_the_fifth_camp_trades_a_card_for_a_jewel():
    scene = Scene(icons="boot", hand="hat").play("dig B5 boot")
    scene.expect("accept; discard hat", stock="J", hand="", played="hat")


def test_the_fifth_camp_may_be_used_with_an_empty_hand():
    assert Scene(hand="fear").play("dig B5 boot; pay fear").moves == {"skip"}


@pytest.mark.parametrize(
    ("tile", "script", "changes"),
    [
        ("I-1", "choose compass", {"stock": "2K"}),
        (
            "I-1",
            "choose item; take horse",
            {"deck": "hat | horse", "row": "mortar # hat torch parrot axe -"},
        ),
        ("I-2", "", {"stock": "C+A"}),
        ("I-3", "draw; deal hat", {"stock": "C+T", **DREW}),
        ("I-4", "", {"stock": "K+A"}),
        ("I-5", "", {"stock": "C+2T"}),
        ("I-6", "", {"stock": "T+A"}),
        ("I-7", "draw; deal hat", {"stock": "A", **DREW}),
        ("I-8", "", {"stock": "T+J", "played": "fear"}),
        ("I-9", "", {"stock": "K+J", "played": "fear"}),
        ("I-10", "", {"stock": "J"}),
        ("II-1", "", {"stock": "2K+J"}),
        ("II-2", "", {"stock": "C+K+T+A"}),
        ("II-3", "", {"stock": "A+J"}),
        ("II-4", "draw; deal hat", {"stock": "T+J", **DREW}),
        ("II-5", "", {"stock": "2T+J"}),
        ("II-6", "", {"stock": "2T+2A", "played": "fear"}),
    ],
)
def test_site_tile(tile, script, changes):
    site, icons = ("L9", "2car") if tile.startswith("II") else ("L1", "car")
    scene = Scene(tiles={site: tile}, guardians={site: "G1"}, icons=icons, deck="hat")
    scene.expect(f"dig {site}; {script}", at=site, icons="", **changes)


def test_a_taken_camp_has_a_second_space_only_with_enough_players():
    scene = Scene(4, hand="fear fear").give(1, at="B3 boot")
    scene.expect(
        "dig B3 2boot; pay fear; pay fear", at="B3 2boot", stock="2T", hand="", played="fear fear"
    )
    scene = Scene(2, hand="fear fear").give(1, at="B3 boot")
    assert (scene.refusal("dig B3 boot"), scene.refusal("dig B3 2boot")) == ("occupied", "blocked")


def test_one_player_may_take_either_or_both_spaces_of_a_camp():
    assert {"B3 boot", "B3 2boot"} <= Scene(4, hand="ostrich").beginning("dig")
    assert "dig B3 2boot" in Scene(4, hand="ostrich", at="B3 boot").moves


def test_digging_needs_an_archaeologist_at_home():
    assert Scene(hand="fear", at="B1 boot, B2 boot").refusal("dig B3 boot") == "nobody-home"


def test_a_location_is_discovered_once_and_dug_only_afterwards():
    scene = Scene(hand="ostrich", stock="6K", tiles={"L2": "I-2"})
    assert scene.refusal("dig L1") == "undiscovered"
    assert scene.refusal("discover L2") == scene.refusal("discover B1") == "discovered"


@pytest.mark.parametrize(
    ("stock", "levels"), [("2K", set()), ("3K", {1}), ("5K", {1}), ("6K", {1, 2})]
)
def test_discovering_costs_three_or_six_compasses(stock, levels):
    scene = Scene(stock=stock, hand="aeroplane")
    assert {scene.site(name).level for name in scene.beginning("discover")} == levels


def test_discovering_a_level_two_site():
    Scene(stock="6K", hand="ostrich", deck="hat").expect(
        "discover L9; pay ostrich; deal II-6; deal G4",
        stock="3T+2A",
        idols=2,
        hand="",
        played="fear ostrich",
        at="L9",
        tiles={"L9": "II-6"},
        guardians={"L9": "G4"},
    )


@pytest.mark.parametrize(
    ("site", "script", "changes"),
    [
        ("L1", "", {"stock": "C+T+J"}),
        ("L2", "", {"stock": "K+T+J"}),
        ("L3", "", {"stock": "2T+J"}),
        ("L4", "exile fear hand", {"stock": "T+J", "hand": ""}),
        ("L5", "upgrade tablet", {"stock": "A+J"}),
        ("L6", "refresh assistant-9", {"stock": "T+J", "assistants": "9"}),
    ],
)
def test_an_idol_is_resolved_before_the_tile_is_laid(site, script, changes):
    Scene(stock="3K+T", icons="plane", hand="fear", assistants="9x").expect(
        f"discover {site}; {script}; deal I-10; deal G1",
        at=site,
        icons="",
        idols=1,
        tiles={site: "I-10"},
        guardians={site: "G1"},
        **changes,
    )


def test_an_idol_just_found_is_slotted_only_after_its_reward():
    scene = Scene(stock="3K", icons="plane").play("discover L4")
    assert scene.refusal("slot tablet") == "no-idol"
    assert "slot tablet" in scene.play("skip; deal I-1").moves


def test_the_guardian_comes_only_after_the_tile_is_resolved():
    scene = Scene(stock="3K", icons="plane").play("discover L1; deal I-1")
    assert (scene.asked, scene.site("L1").guardian) == ("choice", None)
    assert scene.play("choose compass").draw.pile.name == "guardians"


@pytest.mark.parametrize(
    ("script", "changes"),
    [
        ("slot jewel", {"stock": "J"}),
        ("slot arrowhead", {"stock": "C+A"}),
        ("slot tablet", {"stock": "C+2T"}),
        ("slot coin", {"stock": "2C+K"}),
        ("slot draw; draw; deal hat", DREW),
    ],
)
def test_slotting_an_idol(script, changes):
    Scene(idols=1, stock="C", deck="hat").expect(
        script, asked="main-action", idols=0, slotted=1, **changes
    )


def test_slotting_needs_an_idol_a_slot_and_for_a_jewel_a_coin():
    assert Scene(slotted=1).refusal("slot coin") == "no-idol"
    assert Scene(idols=1, slotted=4).refusal("slot coin") == "slots-full"
    assert Scene(idols=1).refusal("slot jewel") == "cannot-afford"


def test_slotting_two_idols_leaves_the_main_action_and_costs_three_points():
    scene = Scene(idols=2, stock="C")
    assert scene.position.scores[0] == 16
    scene.expect("slot jewel; slot tablet", asked="main-action", stock="2T+J", idols=0, slotted=2)
    assert scene.position.scores[0] == 13


# The resources, the card that pays the rest, and the boon.
GUARDIANS = {
    "G1": ("C+K+A", "", "boat"),
    "G2": ("C+A", "discard hat", "exile"),
    "G3": ("C+A", "pay fear", "car"),
    "G4": ("2C+A", "", "car"),
    "G5": ("T+A", "pay fear", "exile"),
    "G6": ("A", "pay mortar", "exile"),
    "G7": ("K+A", "discard hat", "draw"),
    "G8": ("4C", "", "upgrade"),
    "G9": ("A", "pay funding-boat", "car"),
    "G10": ("A", "pay funding-car", "boat"),
    "G11": ("K", "pay fear; pay fear", "exile"),
    "G12": ("J", "pay fear", "plane"),
    "G13": ("3T", "", "plane"),
    "G14": ("A", "pay mortar", "exile"),
    "G15": ("2K+A", "", "boat"),
}
WEAKER = {"mortar": "journal", "funding-boat": "funding-car", "funding-car": "funding-boat"}


@pytest.mark.parametrize("name", GUARDIANS)
def test_overcoming_a_guardian_takes_exactly_its_cost(name):
    stock, script, _ = GUARDIANS[name]
    cards = " ".join(script.replace(";", "").split()[1::2])
    given = {"at": "L1", "tiles": {"L1": "I-2"}, "guardians": {"L1": name}, "stock": stock}
    scene = Scene(hand=cards, **given)
    scene.expect(
        f"overcome L1; {script}",
        stock="",
        hand="",
        played=cards,
        won=name,
        boons=name,
        guardians={},
    )
    assert scene.view.players[0].score.guardians == 5
    if cards:
        assert "overcome L1" not in Scene(hand=WEAKER.get(cards, ""), **given).moves


@pytest.mark.parametrize("name", GUARDIANS)
def test_a_boon_is_used_once(name):
    boon = GUARDIANS[name][2]
    scene = Scene(
        won=name, stock="T", played="fear", deck="hat", tiles={"L1": "I-10", "L3": "I-10"}
    )
    uses = {
        "exile": ("exile fear played", {"played": ""}),
        "draw": ("draw; deal hat", DREW),
        "upgrade": ("upgrade tablet", {"stock": "A"}),
    }
    if boon in uses:
        script, changes = uses[boon]
        scene.expect(f"use {name}; {script}", asked="main-action", boons="", **changes)
    else:
        sites = {"car": {"L1"}, "boat": {"L3"}, "plane": {"L1", "L3"}}[boon]
        assert scene.beginning("dig") & {"L1", "L3"} == sites
        assert scene.refusal(f"use {name}") == "travel-only"
        scene.expect(f"dig B4 boot; pay {name}", at="B4 boot", stock="T+A", boons="")
    assert scene.refusal(f"use {name}") == "used-up"


def test_a_boon_can_be_used_in_the_turn_that_it_is_taken():
    scene = Scene(at="L1", tiles={"L1": "I-2"}, guardians={"L1": "G8"}, stock="4C")
    assert "use G8" in scene.play("overcome L1").moves


def test_overcoming_needs_a_guardian_on_a_site_that_you_occupy():
    scene = Scene(at="B1 boot", tiles={"L1": "I-2"}, guardians={"L1": "G8"}, stock="4C")
    assert scene.refusal("overcome L1") == "out-of-reach"
    assert scene.refusal("overcome B1") == "no-guardian"
