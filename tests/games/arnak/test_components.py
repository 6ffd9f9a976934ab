"""The printed figures, as a view shows them."""

from collections import Counter

import pytest

from ludolog.games.arnak.components import ARTIFACTS, BONUS_TILES, CARDS, IDOLS, ITEMS
from tests.games.arnak.scenes import Scene, amounts

# Cost, points, travel, and F for a free action.
PRINTED_ITEMS = """
sea-turtle 3 1 2boat, ostrich 3 1 2car, pack-donkey 4 1 2car, horse 4 1 2car,
steam-boat 3 3 2boat F, automobile 3 3 2car F, sturdy-boots 1 1 2car, gold-pan 1 1 2boat F,
trowel 1 1 car, pickaxe 1 1 car, hot-air-balloon 2 1 plane, aeroplane 4 3 2plane,
journal 3 1 car+boat, parrot 2 2 boat, watch 1 1 boat F, army-knife 3 1 car+boat,
binoculars 4 1 boat, tent 4 2 car, fishing-rod 2 2 boat, precision-compass 4 1 boat,
bow-and-arrows 2 2 car, carrier-pigeon 2 1 boat F, whip 2 1 car, rough-map 1 1 boat,
airdrop 2 1 plane, flask 2 1 boat, machete 4 1 car, torch 2 2 boat, large-backpack 3 1 car,
rope 2 1 boat, revolver 4 1 2boat, hat 1 1 boat F, bear-trap 2 1 car, grappling-hook 2 2 car,
lantern 3 2 car, dog 3 1 car, brush 3 3 car, axe 2 2 boat, chronometer 3 2 2boat F,
theodolite 3 1 boat
"""
PRINTED_ARTIFACTS = """
pathfinders-sandals 3 1, pathfinders-staff 4 1, war-mask 3 1, treasure-chest 4 3,
ritual-dagger 4 2, crystal-earring 4 2, mortar 3 1, serpents-gold 3 2, serpent-idol 2 1,
monkey-medallion 4 2, idol-of-ara-anu 3 1, inscribed-blade 2 1, guardians-ocarina 4 2,
tigerclaw-hairpin 4 2, war-club 4 1, sundial 2 1, traders-scales 4 2, hunting-arrows 4 1,
coconut-flask 3 2, cleansing-cauldron 3 1, ancient-wine 3 1, decorated-horn 2 1,
ornate-hammer 4 2, star-charts 4 2, stone-jar 2 1, passage-shell 3 1, ceremonial-rattle 3 2,
sacred-drum 4 1, traders-coins 3 1, stone-key 3 2, obsidian-earring 4 2, guiding-stone 3 1,
guiding-skull 4 1, runes-of-the-dead 4 1, guardians-crown 4 2
"""


def shown(cards):
    return {card.id: card for card in Scene(hand=" ".join(cards)).view.players[0].hand}


def test_items_have_their_printed_figures():
    cards, rows = shown(ITEMS), [row.split() for row in PRINTED_ITEMS.split(",")]
    assert set(cards) == {row[0] for row in rows}
    for name, cost, points, travel, *free in rows:
        card = cards[name]
        printed = {"coin": int(cost)}, int(points), amounts(travel), bool(free)
        assert (card.cost, card.points, card.travel, card.free) == printed, name


def test_artifacts_have_their_printed_figures():
    cards, rows = shown(ARTIFACTS), [row.split() for row in PRINTED_ARTIFACTS.split(",")]
    assert set(cards) == {row[0] for row in rows}
    for name, cost, points in rows:
        card, planes = cards[name], 2 if name == "guardians-ocarina" else 1
        printed = {"compass": int(cost)}, int(points), {"plane": planes}, False
        assert (card.cost, card.points, card.travel, card.free) == printed, name


@pytest.mark.parametrize(("deck", "sums"), [(ITEMS, (40, 101, 57)), (ARTIFACTS, (35, 117, 51))])
def test_check_sums(deck, sums):
    cards = shown(deck).values()
    costs = sum(sum(card.cost.values()) for card in cards)
    assert (len(cards), costs, sum(card.points for card in cards)) == sums


def test_starting_cards():
    cards = shown(CARDS.keys() - {*ITEMS, *ARTIFACTS})
    assert {name: (*card.travel, card.points, card.text) for name, card in cards.items()} == {
        "funding-car": ("car", 0, "Gain 1 coin."),
        "funding-boat": ("boat", 0, "Gain 1 coin."),
        "exploration-car": ("car", 0, "Gain 1 compass."),
        "exploration-boat": ("boat", 0, "Gain 1 compass."),
        "fear": ("boot", -1, "No effect."),
    }


def test_idols_and_bonus_tiles():
    common = {"coin": 3, "compass": 3, "tablet": 3, "exile": 3}
    assert Counter(IDOLS) == {**common, "upgrade": 2, "refresh": 2}
    assert Counter(BONUS_TILES) == {**common, "upgrade": 3, "draw": 3}


@pytest.mark.parametrize(
    ("side", "upper_rows"),
    [
        ("bird", "car car boat boat 2car 2car 2boat 2boat"),
        ("snake", "car 2boot plane boat 2car boot+plane car+boat 2boat"),
    ],
)
def test_travel_costs(side, upper_rows):
    printed = "boot 2boot " * 5 + "car car boat boat " + upper_rows
    costs = [space.travel for site in Scene(side=side).view.sites for space in site.spaces]
    assert costs == [amounts(cost) for cost in printed.split()]


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("horse", "Draw a card; gain 1 coin + 1 compass."),
        ("watch", "Gain 2 coins, or pass to gain 3 coins."),
        ("grappling-hook", "Discard a card to draw a card and exile a card."),
        ("whip", "Exile this card to buy an artifact, 4 compasses off."),
        ("aeroplane", "Dig or discover, 1 plane off, and 2 compasses off a discovery."),
        ("star-charts", "Pay 1 coin to activate 2 different camps."),
    ],
)
def test_a_cards_text_says_its_effect(card, text):
    assert shown([card])[card].text == text


def test_cards_read_alike_only_when_they_act_alike():
    effects = {}
    for name, card in shown(CARDS).items():
        assert effects.setdefault(card.text, CARDS[name].effect) == CARDS[name].effect
