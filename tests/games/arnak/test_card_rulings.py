"""The finer points of single cards."""

import pytest

from ludolog.rules import Pile
from tests.games.arnak.scenes import Scene


def playing(card, *args, hand="", stock="T", **given):
    return Scene(*args, hand=f"{card} {hand}", stock=stock, **given).play(f"play {card}")


@pytest.mark.parametrize(
    ("card", "stock"), [("watch", "3C+T"), ("chronometer", "3K+T"), ("sundial", "J")]
)
def test_the_pass_option_is_a_real_pass(card, stock):
    scene = playing(card).expect("choose pass", stock=stock, passed=True)
    assert scene.play("end").position.to_act == (1,)
    scene.give(1, stock="2C").play("dig B1 boot; pay coins; end")
    assert scene.position.to_act == (1,)


@pytest.mark.parametrize("card", ["watch", "chronometer"])
@pytest.mark.parametrize("script", ["dig B1 boot; pay fear", "play torch", "pass"])
def test_watch_and_chronometer_pass_only_before_the_main_action(card, script):
    scene = Scene(hand=f"{card} fear torch").play(f"{script}; play {card}")
    assert scene.moves == {"choose coin"}


def test_sundial_may_pass_when_just_bought():
    scene = Scene(artifacts="sundial", stock="2K").play("buy sundial; accept")
    scene.expect("choose pass", stock="J", passed=True)


@pytest.mark.parametrize(
    ("card", "top", "bought", "row"),
    [
        ("fishing-rod", "revolver", "hat", "mortar # torch parrot axe horse revolver"),
        ("precision-compass", "war-club", "mortar; skip", "war-club # hat torch parrot axe horse"),
    ],
)
def test_a_revealed_card_not_bought_is_the_next_one_dealt(card, top, bought, row):
    scene = playing(card).play(f"deal {top}; buy {bought}; end")
    assert scene.moves == {f"deal {top}"}
    assert scene.play(f"deal {top}").facts()["row"] == row


def test_fishing_rod_is_playable_when_nothing_is_affordable():
    scene = playing("fishing-rod", items="horse tent machete revolver aeroplane")
    assert scene.play("deal binoculars").moves == {"skip"}
    assert scene.position.view().items.revealed.id == "binoculars"


def test_a_free_action_after_the_reveal_can_pay_for_the_card():
    scene = playing("fishing-rod", hand="funding-car").play("deal revolver")
    assert "buy revolver" not in scene.moves
    assert "buy revolver" in scene.play("play funding-car").moves


def test_fishing_rod_reveals_nothing_from_an_empty_deck():
    scene = Scene(hand="fishing-rod").change("items", deck=Pile("items", ()))
    assert scene.play("play fishing-rod").beginning("buy") == {"hat", "torch", "parrot", "axe"}


@pytest.mark.parametrize("card", ["ancient-wine", "coconut-flask"])
def test_only_the_supply_can_be_borrowed_from(card):
    scene = playing(card, side="snake")
    assert scene.moves == {f"borrow assistant-{number}" for number in (1, 2, 3)}
    top = scene.play("borrow assistant-1").view.supply[0].top
    assert (top.id, top.promoted, top.ready) == ("assistant-1", False, True)


def test_a_borrowed_assistant_has_its_costs_paid():
    scene = playing("coconut-flask", supply="4 2 3")
    scene.expect("borrow assistant-4; accept", stock="C+A")


def test_assistant_10_can_be_borrowed():
    scene = playing("ancient-wine", supply="10 2 3").play("borrow assistant-10")
    assert scene.beginning("buy") == {"hat", "torch", "parrot", "axe"}


def test_borrowed_icons_last_for_the_turn():
    scene = playing("ancient-wine", supply="7 2 3")
    scene.expect("borrow assistant-7; choose plane", icons="2plane")
    assert scene.play("end").facts()["icons"] == ""


def test_an_earring_fixes_its_number_before_looking():
    scene = playing("crystal-earring", deck="hat | axe")
    assert scene.moves == {"look 1", "look 2"}
    assert scene.play("look 1; deal hat").moves == {"keep hat"}
    assert scene.play("keep hat").moves == {"skip"}


def test_cards_that_an_earring_discards_give_nothing():
    scene = playing("crystal-earring", deck="hat | gold-pan | fear")
    scene.expect(
        "look 3; deal hat; deal gold-pan; deal fear; keep fear; skip",
        hand="fear",
        deck="",
        played="crystal-earring gold-pan hat",
    )


def test_no_free_action_fits_inside_an_earrings_selection():
    scene = playing("crystal-earring", hand="gold-pan", deck="hat | axe")
    assert scene.play("look 2; deal hat; deal axe").moves == {"keep hat", "keep axe"}
    assert scene.play("keep hat").moves == {"top axe", "skip"}


def test_ornate_hammer_takes_any_exiled_item_or_none():
    scene = Scene(hand="ornate-hammer", stock="T").change("items", exiled=("whip",))
    assert scene.play("play ornate-hammer").moves == {"take horse", "take whip", "skip"}
    scene.expect("take whip", deck="whip", exiled="horse")


def test_ocarina_is_playable_with_nobody_on_the_board():
    playing("guardians-ocarina").expect("skip", flags="all-planes")


def test_the_recalled_archaeologist_brings_no_fear_and_can_go_out_again():
    scene = playing(
        "guardians-ocarina",
        hand="fear",
        at="B1 boot, L1",
        tiles={"L1": "I-2", "L3": "I-10"},
        guardians={"L1": "G1"},
    )
    scene.play("recall L1; end; pass; end; dig L3; pay fear; end; pass; end").deal_out()
    assert scene.state.fear == 15


def test_ocarina_converts_icons_one_for_one():
    given = {"flags": "all-planes", "stock": "6K", "side": "snake"}
    assert "discover L10" not in Scene(hand="fear", **given).moves
    assert "discover L10" in Scene(hand="fear fear", **given).moves


@pytest.mark.parametrize(
    ("given", "script"),
    [
        ({"won": "G3"}, "dig L3; pay G3"),
        ({"assistants": "8"}, "dig L3; pay assistant-8"),
        ({"hand": "sturdy-boots"}, "play sturdy-boots; dig L3"),
    ],
)
def test_ocarina_converts_boons_assistants_and_discounts(given, script):
    scene = Scene(flags="all-planes", tiles={"L3": "I-10"}, **given).play(script)
    assert (scene.facts()["at"], scene.asked) == ("L3", "end-turn")


def test_ocarina_turns_a_discount_of_two_boots_into_two_planes():
    given = {"hand": "sturdy-boots", "tiles": {"L12": "II-3"}}
    assert "dig L12" not in Scene(**given).play("play sturdy-boots").moves
    scene = Scene(flags="all-planes", **given).play("play sturdy-boots; dig L12")
    assert (scene.facts()["at"], scene.asked) == ("L12", "end-turn")


GUARDED = {"at": "L1", "tiles": {"L1": "I-8"}, "guardians": {"L1": "G1"}}


def fear_gained_by_round_end(scene):
    scene.play("end; pass; end; pass; end").deal_out()
    return 15 - scene.state.fear


def test_war_mask_stops_fear_from_guardians():
    assert fear_gained_by_round_end(playing("war-mask", **GUARDED)) == 0


def test_war_mask_does_nothing_unless_its_effect_was_resolved():
    scene = Scene(artifacts="war-mask", stock="3K", **GUARDED).play("buy war-mask; skip")
    scene.change("artifacts", row=("mortar",))
    assert fear_gained_by_round_end(scene) == 1


def test_war_mask_does_not_stop_other_fear():
    scene = Scene(flags="fearless", hand="funding-car", tiles={"L1": "I-8"})
    assert scene.play("dig L1; pay funding-car").facts()["played"] == "fear funding-car"


@pytest.mark.parametrize(
    ("card", "script", "flag"),
    [("war-mask", "", "fearless"), ("guardians-ocarina", "skip", "all-planes")],
)
def test_a_flag_outlives_its_card_but_not_the_round(card, script, flag):
    scene = playing(card, won="G2").play(f"{script}; use G2; exile {card} played")
    assert scene.facts()["flags"] == flag
    scene.play("end; pass; end; pass; end").deal_out()
    assert scene.facts()["flags"] == ""


def test_crown_needs_a_vacant_unguarded_site_below_level_two():
    tiles = {"L1": "I-2", "L2": "I-3", "L3": "I-4", "L9": "II-1"}
    scene = Scene(
        hand="guardians-crown", stock="T", at="L1", tiles=tiles, guardians={"L1": "G1", "L2": "G2"}
    )
    scene.give(1, at="B1 boot").play("play guardians-crown")
    assert scene.moves == {f"lure L1 {site}" for site in ("B2", "B3", "B4", "B5", "L3")}


def test_a_guardian_on_a_camp_is_overcome_from_either_space():
    for space in ("B1 boot", "B1 2boot"):
        assert "overcome B1" in Scene(4, at=space, stock="4C", guardians={"B1": "G8"}).moves


def test_a_guardian_on_a_camp_frightens_each_archaeologist_there():
    scene = Scene(4, at="B1 boot, B1 2boot", guardians={"B1": "G8"})
    scene.play("pass; end; " * 4)
    assert scene.facts()["deck"] == "fear fear"


@pytest.mark.parametrize(
    ("card", "script", "level", "others"),
    [("guiding-stone", "deal I-4", 1, 9), ("guiding-skull", "accept; deal II-3", 2, 5)],
)
def test_a_guiding_tile_goes_to_the_bottom_of_its_stack(card, script, level, others):
    top, bottom = playing(card, stock="K+T").play(script).state.island.stacks[level - 1]
    assert (len(top), bottom.pieces) == (others, (script.split()[-1],))


def test_decorated_horn_leaves_the_old_assistant_silver_on_the_same_stack():
    scene = playing("decorated-horn", assistants="9g").play("swap assistant-9 assistant-3")
    stack = scene.view.supply[2]
    assert (stack.top.id, stack.top.promoted, stack.height) == ("assistant-9", False, 4)


def test_stone_key_empties_the_rightmost_filled_slot():
    assert playing("stone-key", slotted=3).view.players[0].score.empty_slots == 3 + 4


def test_passage_shell_needs_a_discard_for_each_jewel():
    scene = playing("passage-shell", hand="fear axe")
    scene.play("dig B5 boot; accept; discard fear; accept; accept; discard axe")
    assert scene.facts()["stock"] == "2J"
    scene = playing("passage-shell", hand="fear")
    assert scene.play("dig B5 boot; accept; discard fear; accept").moves == {"skip"}


def test_passage_shell_goes_only_to_a_camp():
    scene = playing("passage-shell", stock="3K+T", tiles={"L1": "I-2"})
    assert scene.moves == {*(f"dig B{number} boot" for number in range(1, 6)), "skip"}


def test_bow_and_arrows_counts_a_guardian_once():
    scene = playing("bow-and-arrows", 4, stock="", at="B1 boot, B1 2boot", guardians={"B1": "G8"})
    assert scene.facts()["stock"] == "K"


@pytest.mark.parametrize(
    ("card", "given"), [("bow-and-arrows", {"won": "G1 G2 G3 G4"}), ("brush", {"idols": 4})]
)
def test_counting_cards_give_three_at_most(card, given):
    assert playing(card, stock="", **given).facts()["stock"] == "3K"


def test_army_knife_takes_two_different_options():
    scene = playing("army-knife").play("choose coin")
    assert scene.moves == {"choose exile", "choose compass", "choose tablet"}


def test_star_charts_takes_two_different_camps():
    scene = playing("star-charts", stock="C+T").play("accept; activate B1")
    assert scene.beginning("activate") == {"B2", "B3", "B4", "B5"}


def test_tent_lists_a_level_two_site_only_with_two_compasses():
    given = {"at": "B1 boot, L9", "tiles": {"L9": "II-1"}}
    assert playing("tent", stock="K", **given).moves == {"activate B1"}
    assert playing("tent", stock="2K", **given).moves == {"activate B1", "activate L9"}


def test_binoculars_see_any_discovered_level_one_site():
    scene = Scene(hand="binoculars", tiles={"L1": "I-2", "L9": "II-1"}, guardians={"L1": "G1"})
    assert scene.give(1, at="L1").play("play binoculars").moves == {"activate L1"}


def test_dog_needs_a_camp_where_nobody_stands():
    scene = Scene(4, hand="dog", at="B1 boot", guardians={"B3": "G1"}).give(1, at="B2 2boot")
    assert scene.play("play dog").beginning("activate") == {"B3", "B4", "B5"}


def test_bear_trap_spares_sites_where_another_player_stands():
    tiles = {"L1": "I-2", "L2": "I-3", "L3": "I-4"}
    guardians = {"L1": "G1", "L2": "G2", "L3": "G3"}
    scene = Scene(hand="bear-trap", at="L1", tiles=tiles, guardians=guardians).give(1, at="L2")
    assert scene.play("play bear-trap").moves == {"overcome L1", "overcome L3", "skip"}
    assert scene.refusal("overcome L2") == "out-of-reach"


def test_relocating_needs_a_different_site():
    scene = playing("pathfinders-sandals", 4, at="B1 boot", tiles={"L1": "I-2"})
    camps = {f"B1 boot B{number} {space}" for number in range(2, 6) for space in ("boot", "2boot")}
    assert scene.beginning("relocate") == camps
    assert scene.refusal("skip") == "compulsory"


def test_a_card_played_for_its_own_exile_is_exiled_even_if_the_effect_is_declined():
    assert playing("whip").play("skip").facts()["exiled"] == "whip"


def test_journal_moves_only_the_notebook_and_waives_even_an_idol():
    scene = playing("journal", side="snake", magnifier="8", notebook="3a", stock="J")
    scene.change("temple", arrivals=(0,))
    assert scene.moves == {"research notebook 4", "skip"}
    assert scene.refusal("temple low-middle") == "notebook-only"


def test_inscribed_blade_gives_one_discount_of_the_two():
    scene = playing("inscribed-blade", magnifier="2a", stock="T+A")
    assert scene.moves == {"choose arrowhead", "choose tablet"}
    scene.expect("choose tablet; research magnifier 3", magnifier="3", stock="K")
    assert playing("inscribed-blade", magnifier="2a").play("choose tablet").moves == {"skip"}


def test_skip_drops_all_that_is_left_of_a_draw():
    playing("flask", deck="hat | axe | dog").expect(
        "draw; deal hat; skip", hand="hat", deck="axe | dog"
    )


def test_an_empty_deck_is_not_refilled_from_the_play_area():
    scene = playing("pack-donkey", played="hat")
    assert scene.moves == {"skip"}
    assert scene.refusal("draw") == "stack-empty"
