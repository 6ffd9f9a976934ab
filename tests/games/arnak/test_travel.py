from itertools import combinations_with_replacement, permutations

import pytest

from ludolog.games.arnak.rules.amounts import UNITS, shortfall
from tests.games.arnak.scenes import Scene

PAYS_FOR = {
    "plane": {"plane", "car", "boat", "boot"},
    "car": {"car", "boot"},
    "boat": {"boat", "boot"},
    "boot": {"boot"},
}
KNOWN = {"L1": "I-10", "L3": "I-10", "L9": "II-3", "L10": "II-3", "L11": "II-3"}


def test_icons_are_matched_to_a_cost_as_well_as_can_be():
    hands = [hand for size in range(4) for hand in combinations_with_replacement(PAYS_FOR, size)]
    for held in hands:
        for cost in hands:
            best = max(
                sum(owed in PAYS_FOR.get(icon, ()) for icon, owed in zip(order, cost, strict=False))
                for order in permutations(held + ("none",) * (len(cost) - len(held)))
            )
            packed = [sum(UNITS[icon] for icon in icons) for icons in (held, cost)]
            assert shortfall(*packed) == len(cost) - best


@pytest.mark.parametrize(
    ("hand", "stock", "legal"),
    [
        ("funding-car", "2C", True),
        ("automobile", "", True),
        ("steam-boat", "", False),
        ("", "4C", True),
        ("funding-car fear", "", False),
    ],
)
def test_what_pays_two_cars(hand, stock, legal):
    assert ("dig L9" in Scene(hand=hand, stock=stock, tiles=KNOWN).moves) == legal


def test_only_payments_that_cover_more_are_listed():
    scene = Scene(
        hand="fear funding-car funding-boat",
        stock="3C",
        won="G3 G1 G2",
        assistants="7 9",
        tiles=KNOWN,
    )
    scene.play("dig L9")
    assert scene.moves == {"pay funding-car", "pay coins", "pay G3", "pay assistant-7"}
    assert scene.refusal("pay funding-boat") == "wrong-icon"
    assert scene.refusal("play funding-car") == "no-free-action"
    assert scene.play("pay coins").moves == {"pay funding-car", "pay G3", "pay assistant-7"}


@pytest.mark.parametrize("order", ["pay coins; pay funding-car", "pay funding-car; pay coins"])
def test_no_order_of_payment_gets_stuck(order):
    scene = Scene(side="snake", hand="funding-car", stock="2C", tiles=KNOWN)
    scene.expect(f"dig L11; {order}", at="L11", stock="A+J", hand="", played="funding-car")


def test_a_card_paid_for_travel_has_no_effect_and_no_fee():
    scene = Scene(hand="serpents-gold")
    scene.expect(
        "dig B4 boot; pay serpents-gold", at="B4 boot", stock="A", hand="", played="serpents-gold"
    )


def test_surplus_icons_last_until_the_end_of_the_turn():
    scene = Scene(hand="automobile", assistants="3").play("dig B1 boot; pay automobile")
    scene.expect("use assistant-3; accept", stock="2C+A", icons="", assistants="3x")
    scene = Scene(hand="automobile").play("dig B1 boot; pay automobile")
    assert scene.facts()["icons"] == "car"
    assert scene.play("end").facts()["icons"] == ""


@pytest.mark.parametrize(
    ("held", "left"),
    [
        ("boot+car+boat+plane", "car+boat+plane"),
        ("car+boat+plane", "boat+plane"),
        ("boat+plane", "plane"),
    ],
)
def test_the_weakest_icon_that_fits_is_used(held, left):
    Scene(icons=held).expect("dig B4 boot", at="B4 boot", stock="A", icons=left)


def test_a_discount_is_used_before_icons_held():
    scene = Scene(hand="aeroplane", icons="boot").play("play aeroplane; dig B4 boot")
    assert scene.facts()["icons"] == "boot"


def test_a_discount_yields_no_change():
    scene = Scene(hand="sturdy-boots").play("play sturdy-boots; dig B4 boot")
    assert scene.facts()["icons"] == ""
    scene = Scene(hand="hot-air-balloon").play("play hot-air-balloon; dig B4 boot")
    assert scene.facts()["stock"] == "A"


def test_a_boot_discount_is_useless_against_a_car():
    scene = Scene(hand="sturdy-boots", tiles=KNOWN).play("play sturdy-boots")
    assert scene.refusal("dig L1") == "cannot-travel"


def test_coins_owed_to_a_guardian_cannot_also_buy_a_plane():
    given = {"at": "L1", "tiles": KNOWN, "guardians": {"L1": "G3"}}
    assert Scene(stock="2C+A", **given).refusal("overcome L1") == "cannot-travel"
    assert "overcome L1" in Scene(stock="3C+A", **given).moves


def test_a_guardians_own_boon_cannot_pay_for_it():
    scene = Scene(at="L1", tiles=KNOWN, guardians={"L1": "G12"}, stock="J", hand="fear")
    assert scene.play("overcome L1").moves == {"pay fear"}


def test_what_needs_a_free_action_is_listed_only_after_it():
    scene = Scene(hand="funding-boat", stock="C", tiles=KNOWN)
    assert "dig L1" not in scene.moves
    assert "dig L1" in scene.play("play funding-boat").moves
