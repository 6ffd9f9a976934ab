"""The starting cards, the 40 items and the 35 artifacts."""

from typing import Literal, NamedTuple

from ludolog.games.arnak import effects as fx
from ludolog.games.arnak.amounts import BOAT, BOOT, CAR, DISCARD, FREE, PLANE, A, Amount, C, J, K, T
from ludolog.games.arnak.effects import Effect, effect, either, reveal_and_buy, seq, trade


class Card(NamedTuple):
    id: str
    name: str
    kind: Literal["starting", "fear", "item", "artifact"]
    cost: Amount
    points: int
    travel: Amount
    effect: Effect | None
    free: bool


def _id(name: str) -> str:
    return name.lower().replace("'", "").replace(" ", "-")


def item(
    name: str, coins: int, points: int, travel: Amount, does: Effect | Amount, free: bool = False
) -> Card:
    return Card(_id(name), name, "item", coins * C, points, travel, effect(does), free)


def artifact(name: str, compasses: int, points: int, does: Effect, travel: Amount = PLANE) -> Card:
    return Card(_id(name), name, "artifact", compasses * K, points, travel, does, False)


DRAW, EXILE, FEAR, UPGRADE = fx.DrawCards(), fx.Exile(), fx.Fear(), fx.Upgrade()

_STARTING = (
    Card("funding-car", "Funding", "starting", 0, 0, CAR, fx.Gain(C), True),
    Card("funding-boat", "Funding", "starting", 0, 0, BOAT, fx.Gain(C), True),
    Card("exploration-car", "Exploration", "starting", 0, 0, CAR, fx.Gain(K), True),
    Card("exploration-boat", "Exploration", "starting", 0, 0, BOAT, fx.Gain(K), True),
    Card("fear", "Fear", "fear", 0, -1, BOOT, None, False),
)

_ITEMS = (
    item("Sea Turtle", 3, 1, 2 * BOAT, seq(DRAW, fx.Place(BOAT))),
    item("Ostrich", 3, 1, 2 * CAR, seq(DRAW, fx.Place(CAR))),
    item("Pack Donkey", 4, 1, 2 * CAR, fx.DrawCards(2)),
    item("Horse", 4, 1, 2 * CAR, seq(DRAW, C + K)),
    item("Steam Boat", 3, 3, 2 * BOAT, 2 * K, free=True),
    item("Automobile", 3, 3, 2 * CAR, 2 * K, free=True),
    item("Sturdy Boots", 1, 1, 2 * CAR, seq(K, fx.Place(2 * BOOT))),
    item("Gold Pan", 1, 1, 2 * BOAT, 2 * C, free=True),
    item("Trowel", 1, 1, CAR, trade(K, J)),
    item("Pickaxe", 1, 1, CAR, trade(K, T + A)),
    item("Hot Air Balloon", 2, 1, PLANE, fx.ExileSelf(fx.Place(PLANE + 3 * K))),
    item("Aeroplane", 4, 3, 2 * PLANE, fx.Place(PLANE + 2 * K)),
    item("Journal", 3, 1, CAR + BOAT, fx.ExileSelf(fx.Research(FREE, notebook_only=True))),
    item("Parrot", 2, 2, BOAT, trade(DISCARD, J)),
    item("Watch", 1, 1, BOAT, either(2 * C, fx.Passing(fx.Gain(3 * C))), free=True),
    item("Army Knife", 3, 1, CAR + BOAT, either(EXILE, C, K, T, picks=2)),
    item("Binoculars", 4, 1, BOAT, fx.Activate("level I site")),
    item("Tent", 4, 2, CAR, fx.Activate("site you occupy", level_two_cost=2 * K)),
    item("Fishing Rod", 2, 2, BOAT, reveal_and_buy("item", 3 * C)),
    item("Precision Compass", 4, 1, BOAT, reveal_and_buy("artifact", 3 * K)),
    item("Bow and Arrows", 2, 2, CAR, fx.Per(K, "guardian", 3)),
    item("Carrier Pigeon", 2, 1, BOAT, 2 * T, free=True),
    item("Whip", 2, 1, CAR, fx.ExileSelf(fx.Buy("artifact", 4 * K))),
    item("Rough Map", 1, 1, BOAT, fx.ExileSelf(fx.Gain(3 * K))),
    item("Airdrop", 2, 1, PLANE, fx.ExileSelf(fx.GainItem("hand"))),
    item("Flask", 2, 1, BOAT, fx.ExileSelf(fx.DrawCards(3))),
    item("Machete", 4, 1, CAR, seq(EXILE, 2 * K)),
    item("Torch", 2, 2, BOAT, seq(EXILE, T)),
    item("Large Backpack", 3, 1, CAR, seq(C, fx.DrawCards(1, "bottom"))),
    item("Rope", 2, 1, BOAT, trade(DISCARD, fx.DrawCards(2))),
    item("Revolver", 4, 1, 2 * BOAT, trade(K, fx.Overcome(FREE))),
    item("Hat", 1, 1, BOAT, C + K, free=True),
    item("Bear Trap", 2, 1, CAR, fx.ExileSelf(fx.Overcome(FREE, "no rival"))),
    item("Grappling Hook", 2, 2, CAR, trade(DISCARD, seq(DRAW, EXILE))),
    item("Lantern", 3, 2, CAR, fx.Activate("camp")),
    item("Dog", 3, 1, CAR, seq(K, fx.Activate("vacant camp"))),
    item("Brush", 3, 3, CAR, fx.Per(K, "idol", 3)),
    item("Axe", 2, 2, BOAT, seq(EXILE, K)),
    item("Chronometer", 3, 2, 2 * BOAT, either(C + K, fx.Passing(fx.Gain(3 * K))), free=True),
    item("Theodolite", 3, 1, BOAT, seq(C, fx.Per(K, "archaeologist", 2))),
)

_ARTIFACTS = (
    artifact("Pathfinder's Sandals", 3, 1, fx.Relocate(level=0)),
    artifact("Pathfinder's Staff", 4, 1, fx.Relocate(level=1)),
    artifact("War Mask", 3, 1, seq(A, fx.Flag("fearless"))),
    artifact("Treasure Chest", 4, 3, seq(DRAW, C)),
    artifact("Ritual Dagger", 4, 2, seq(EXILE, A)),
    artifact("Crystal Earring", 4, 2, fx.Sift("top", 3, put_back=True)),
    artifact("Mortar", 3, 1, seq(EXILE, 2 * C)),
    artifact("Serpent's Gold", 3, 2, seq(FEAR, 4 * C)),
    artifact("Serpent Idol", 2, 1, seq(FEAR, J)),
    artifact("Monkey Medallion", 4, 2, fx.GainItem("top")),
    artifact("Idol of Ara-Anu", 3, 1, fx.Research(J)),
    artifact("Inscribed Blade", 2, 1, either(fx.Research(A), fx.Research(2 * T))),
    artifact("Guardian's Ocarina", 4, 2, seq(fx.Recall(), fx.Flag("all-planes")), 2 * PLANE),
    artifact("Tigerclaw Hairpin", 4, 2, seq(EXILE, fx.Activate("vacant camp"))),
    artifact("War Club", 4, 1, fx.Overcome(FREE)),
    artifact("Sundial", 2, 1, either(2 * T, fx.Passing(fx.Gain(J)))),
    artifact("Traders' Scales", 4, 2, seq(UPGRADE, 3 * C)),
    artifact("Hunting Arrows", 4, 1, seq(FEAR, 2 * A)),
    artifact("Coconut Flask", 3, 2, seq(2 * C, fx.Borrow(gold=False))),
    artifact("Cleansing Cauldron", 3, 1, seq(DRAW, EXILE)),
    artifact("Ancient Wine", 3, 1, seq(C, fx.Borrow(gold=True))),
    artifact("Decorated Horn", 2, 1, fx.SwapAssistant()),
    artifact("Ornate Hammer", 4, 2, fx.Salvage()),
    artifact("Star Charts", 4, 2, trade(C, fx.Activate("camp", sites=2))),
    artifact("Stone Jar", 2, 1, DRAW),
    artifact("Passage Shell", 3, 1, fx.Place(FREE, camp_twice=True)),
    artifact("Ceremonial Rattle", 3, 2, fx.Refresh()),
    artifact("Sacred Drum", 4, 1, trade(DISCARD, fx.RefreshAll())),
    artifact("Trader's Coins", 3, 1, seq(UPGRADE, 2 * C)),
    artifact("Stone Key", 3, 2, fx.Unslot()),
    artifact("Obsidian Earring", 4, 2, fx.Sift("bottom", 2)),
    artifact("Guiding Stone", 3, 1, fx.ActivateTop(1)),
    artifact("Guiding Skull", 4, 1, trade(K, fx.ActivateTop(2))),
    artifact("Runes of the Dead", 4, 1, seq(FEAR, C + 3 * T)),
    artifact("Guardian's Crown", 4, 2, fx.MoveGuardian()),
)

CARDS = {card.id: card for card in (*_STARTING, *_ITEMS, *_ARTIFACTS)}
ITEMS = tuple(card.id for card in _ITEMS)
ARTIFACTS = tuple(card.id for card in _ARTIFACTS)
STARTING_DECK = (*(card.id for card in _STARTING), "fear")
FEAR_CARDS = 19
HAND_SIZE = 5
#: What an artifact costs to play from the hand.
ARTIFACT_FEE = T
