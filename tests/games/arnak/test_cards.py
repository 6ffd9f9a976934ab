"""The outcome of each item and artifact, played from the hand."""

import pytest

from ludolog.games.arnak.components import ARTIFACTS, ITEMS
from tests.games.arnak.scenes import Scene

DECK = "dog | tent | whip | rope"
REST = "tent | whip | rope"
DRAW = "draw; deal dog"
DREW = {"hand": "dog fear", "deck": REST}
GUARDED = {"at": "L1", "tiles": {"L1": "I-2"}, "guardians": {"L1": "G8"}}
WON = {"won": "G8", "boons": "G8", "guardians": {}}
FREE = {"asked": "main-action"}


def case(script="", given=None, **changes):
    return script, given or {}, changes


def found(site, tile):
    return {"at": site, "idols": 1, "tiles": {site: tile}, "guardians": {site: "G1"}}


# The hand also holds a Fear card. In `played`, * stands for the card itself.
ITEM_CASES = {
    "sea-turtle": case(f"{DRAW}; dig L3", {"tiles": {"L3": "I-10"}}, **DREW, at="L3", stock="J"),
    "ostrich": case(f"{DRAW}; dig L1", {"tiles": {"L1": "I-10"}}, **DREW, at="L1", stock="J"),
    "pack-donkey": case(f"{DRAW}; draw; deal tent", hand="dog fear tent", deck="whip | rope"),
    "horse": case(DRAW, **DREW, stock="C+K"),
    "steam-boat": case(stock="2K", **FREE),
    "automobile": case(stock="2K", **FREE),
    "sturdy-boots": case("dig B4 2boot", {"players": 4}, at="B4 2boot", stock="K+A"),
    "gold-pan": case(stock="2C", **FREE),
    "trowel": case("accept", {"stock": "K"}, stock="J"),
    "pickaxe": case("accept", {"stock": "K"}, stock="T+A"),
    "hot-air-balloon": case(
        "discover L3; deal I-10; deal G1", **found("L3", "I-10"), stock="T+J", played=""
    ),
    "aeroplane": case(
        "discover L1; deal I-10; deal G1", {"stock": "K"}, **found("L1", "I-10"), stock="C+J"
    ),
    "journal": case(
        "research notebook 5",
        {"magnifier": "5", "notebook": "4a"},
        notebook="5",
        stock="3K",
        played="",
    ),
    "parrot": case("accept; discard fear", stock="J", hand="", played="* fear"),
    "watch": case("choose coin", stock="2C", **FREE),
    "army-knife": case("choose tablet; choose exile; exile fear hand", stock="T", hand=""),
    "binoculars": case("activate L2", {"tiles": {"L2": "I-6"}}, stock="T+A"),
    "tent": case("activate L9", {"at": "L9", "tiles": {"L9": "II-3"}, "stock": "2K"}, stock="A+J"),
    "fishing-rod": case(
        "deal revolver; buy revolver", {"stock": "C"}, stock="", deck=f"{DECK} | revolver"
    ),
    "precision-compass": case(
        "deal serpent-idol; buy serpent-idol; accept", stock="J", played="* fear serpent-idol"
    ),
    "bow-and-arrows": case("", {**GUARDED, "won": "G1"}, stock="2K"),
    "carrier-pigeon": case(stock="2T", **FREE),
    "whip": case(
        "buy mortar; accept; skip",
        stock="2C",
        played="mortar",
        row="- # hat torch parrot axe horse",
    ),
    "rough-map": case(stock="3K", played=""),
    "airdrop": case(
        "take horse", hand="fear horse", played="", row="mortar # hat torch parrot axe -"
    ),
    "flask": case(
        f"{DRAW}; draw; deal tent; draw; deal whip",
        hand="dog fear tent whip",
        deck="rope",
        played="",
    ),
    "machete": case("exile fear hand", stock="2K", hand=""),
    "torch": case("exile fear hand", stock="T", hand=""),
    "large-backpack": case(
        "draw; deal rope", stock="C", hand="fear rope", deck="dog | tent | whip"
    ),
    "rope": case(
        f"accept; discard fear; {DRAW}; draw; deal tent",
        hand="dog tent",
        deck="whip | rope",
        played="* fear",
    ),
    "revolver": case("accept; overcome L1", {**GUARDED, "stock": "K"}, **WON, stock=""),
    "hat": case(stock="C+K", **FREE),
    "bear-trap": case("overcome L1", {**GUARDED, "at": ""}, **WON, played=""),
    "grappling-hook": case(
        f"accept; discard fear; {DRAW}; exile fear played", hand="dog", deck=REST
    ),
    "lantern": case("activate B3", {"at": "B3 boot"}, stock="2T"),
    "dog": case("activate B4", stock="K+A"),
    "brush": case("", {"idols": 1, "slotted": 1}, stock="2K"),
    "axe": case("exile fear hand", stock="K", hand=""),
    "chronometer": case("choose coin", stock="C+K", **FREE),
    "theodolite": case("", {"at": "B1 boot, B2 boot"}, stock="C+2K"),
}
SELF_EXILING = {"hot-air-balloon", "journal", "whip", "rough-map", "airdrop", "flask", "bear-trap"}

# Each is given the one tablet that playing it costs, unless it says otherwise.
ARTIFACT_CASES = {
    "pathfinders-sandals": case("relocate L1 B4 boot", GUARDED, at="B4 boot", stock="A"),
    "pathfinders-staff": case(
        "relocate B1 boot L1", {**GUARDED, "at": "B1 boot"}, at="L1", stock="C+A"
    ),
    "war-mask": case(stock="A", flags="fearless"),
    "treasure-chest": case(DRAW, **DREW, stock="C"),
    "ritual-dagger": case("exile fear hand", stock="A", hand=""),
    "crystal-earring": case(
        "look 3; deal dog; deal tent; deal whip; keep whip; top dog",
        hand="fear whip",
        deck="dog | rope",
        played="* tent",
    ),
    "mortar": case("exile fear hand", stock="2C", hand=""),
    "serpents-gold": case(stock="4C", played="* fear"),
    "serpent-idol": case(stock="J", played="* fear"),
    "monkey-medallion": case(
        "take horse", deck=f"horse | {DECK}", row="mortar # hat torch parrot axe -"
    ),
    "idol-of-ara-anu": case("research magnifier 1b", magnifier="1b", stock="C"),
    "inscribed-blade": case(
        "choose arrowhead; research magnifier 1a", {"stock": "K+T"}, magnifier="1a", stock="C"
    ),
    "guardians-ocarina": case("recall L1", GUARDED, at="", flags="all-planes"),
    "tigerclaw-hairpin": case("exile fear hand; activate B2", stock="2K", hand=""),
    "war-club": case("overcome L1", GUARDED, **WON),
    "sundial": case("choose tablet", stock="2T"),
    "traders-scales": case("upgrade tablet", {"stock": "2T"}, stock="3C+A"),
    "hunting-arrows": case(stock="2A", played="* fear"),
    "coconut-flask": case("borrow assistant-2", stock="2C+T"),
    "cleansing-cauldron": case(f"{DRAW}; exile dog hand", deck=REST, exiled="dog"),
    "ancient-wine": case("borrow assistant-1", stock="4C"),
    "decorated-horn": case(
        "swap assistant-9 assistant-2", {"assistants": "9gx"}, assistants="2g", supply="1 9 3"
    ),
    "ornate-hammer": case(
        "take horse", deck=f"{DECK} | horse", row="mortar # hat torch parrot axe -"
    ),
    "star-charts": case("accept; activate B4; activate B2", {"stock": "C+T"}, stock="2K+A"),
    "stone-jar": case(DRAW, **DREW),
    "passage-shell": case("dig B4 boot; accept", at="B4 boot", stock="2A"),
    "ceremonial-rattle": case("refresh assistant-9", {"assistants": "8x 9x"}, assistants="8x 9"),
    "sacred-drum": case(
        "accept; discard fear",
        {"assistants": "8x 9gx"},
        assistants="8 9g",
        hand="",
        played="* fear",
    ),
    "traders-coins": case("upgrade arrowhead", {"stock": "T+A"}, stock="2C+J"),
    "stone-key": case("", {"slotted": 2}, idols=1, slotted=1),
    "obsidian-earring": case(
        "look 2; deal rope; deal whip; keep whip",
        hand="fear whip",
        deck="dog | tent",
        played="* rope",
    ),
    "guiding-stone": case("deal I-4", stock="K+A"),
    "guiding-skull": case("accept; deal II-3", {"stock": "K+T"}, stock="A+J"),
    "runes-of-the-dead": case(stock="C+3T", played="* fear"),
    "guardians-crown": case("lure L1 B3", GUARDED, guardians={"B3": "G8"}, stock="2T"),
}


def check(card, script, given, changes):
    changes = {"hand": "fear", "played": "*", **changes}
    changes["played"] = " ".join(sorted(changes["played"].replace("*", card).split()))
    Scene(hand=f"{card} fear", deck=DECK, **given).expect(f"play {card}; {script}", **changes)


@pytest.mark.parametrize("card", ITEMS)
def test_item(card):
    script, given, changes = ITEM_CASES[card]
    check(card, script, given, {**changes, "exiled": card if card in SELF_EXILING else ""})


@pytest.mark.parametrize("card", ARTIFACTS)
def test_artifact(card):
    script, given, changes = ARTIFACT_CASES[card]
    check(card, script, {"stock": "T", **given}, {"stock": "", **changes})


@pytest.mark.parametrize("card", [*ITEMS, *ARTIFACTS])
def test_a_card_can_be_played_with_nothing_to_act_on(card):
    scene = Scene(hand=card, stock="T").play(f"play {card}")
    for _ in range(8):
        scene.deal_out()
        if scene.asked in ("end-turn", "main-action"):
            return
        scene.play("skip" if "skip" in scene.moves else min(scene.moves))
    pytest.fail("The card never finished.")


@pytest.mark.parametrize(
    ("card", "gain"),
    [
        ("funding-car", "C"),
        ("funding-boat", "C"),
        ("exploration-car", "K"),
        ("exploration-boat", "K"),
    ],
)
def test_starting_cards_are_free_actions(card, gain):
    Scene(hand=card).expect(f"play {card}", stock=gain, hand="", played=card, **FREE)
