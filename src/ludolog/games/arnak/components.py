"""What is printed on the cards, the island and the research tracks, as tables of data."""

from typing import Literal, NamedTuple

from ludolog.games.arnak.rules import effects as fx
from ludolog.games.arnak.rules.amounts import (
    BOAT,
    BOOT,
    CAR,
    DISCARD,
    FREE,
    IDOL,
    PLANE,
    A,
    Amount,
    C,
    J,
    K,
    T,
)
from ludolog.games.arnak.rules.effects import Effect, effect, either, reveal_and_buy, seq, trade

# The starting cards, the 40 items and the 35 artifacts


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


# The island, site tiles, idols, bonus tiles, guardians and assistants


Side = Literal["bird", "snake"]

ROUNDS = 5
ARCHAEOLOGISTS = 2


def _effects(table: dict[str, Effect | Amount]) -> dict[str, Effect]:
    return {name: effect(word) for name, word in table.items()}


CAMPS = _effects({"B1": 2 * C, "B2": 2 * K, "B3": 2 * T, "B4": A, "B5": trade(DISCARD, J)})
LOCATIONS = tuple(f"L{number}" for number in range(1, 13))


class Site(NamedTuple):
    """A place on the island. Camps are level 0 and row 0. `place` indexes the board's tuples."""

    id: str
    place: int
    level: int
    row: int
    spaces: tuple[str, ...]


SITES = {
    **{
        camp: Site(camp, place, 0, 0, (f"{camp} boot", f"{camp} 2boot"))
        for place, camp in enumerate(CAMPS)
    },
    **{
        name: Site(name, len(CAMPS) + number, 1 + number // 8, 1 + number // 4, (name,))
        for number, name in enumerate(LOCATIONS)
    },
}
SITE_OF = {space: site for site in SITES.values() for space in site.spaces}
SPACES = tuple(SITE_OF)
DISCOVERY_COST = {1: 3 * K, 2: 6 * K}


def _travel(*rows: tuple[Amount, ...]) -> dict[str, Amount]:
    costs = [BOOT, 2 * BOOT] * len(CAMPS) + [cost for row in rows for cost in row]
    return dict(zip(SPACES, costs, strict=True))


#: The travel cost of each space.
TRAVEL: dict[Side, dict[str, Amount]] = {
    "bird": _travel(
        (CAR, CAR, BOAT, BOAT),
        (CAR, CAR, BOAT, BOAT),
        (2 * CAR, 2 * CAR, 2 * BOAT, 2 * BOAT),
    ),
    "snake": _travel(
        (CAR, CAR, BOAT, BOAT),
        (CAR, 2 * BOOT, PLANE, BOAT),
        (2 * CAR, BOOT + PLANE, CAR + BOAT, 2 * BOAT),
    ),
}

TILES_BY_LEVEL = {
    1: _effects(
        {
            "I-1": either(fx.GainItem("bottom"), 2 * K),
            "I-2": C + A,
            "I-3": seq(DRAW, C + T),
            "I-4": K + A,
            "I-5": C + 2 * T,
            "I-6": T + A,
            "I-7": seq(DRAW, A),
            "I-8": seq(FEAR, T + J),
            "I-9": seq(FEAR, K + J),
            "I-10": J,
        }
    ),
    2: _effects(
        {
            "II-1": 2 * K + J,
            "II-2": C + K + T + A,
            "II-3": A + J,
            "II-4": seq(DRAW, T + J),
            "II-5": 2 * T + J,
            "II-6": seq(FEAR, 2 * T + 2 * A),
        }
    ),
}
#: The reward of each site tile. A camp is its own tile.
TILES = CAMPS | TILES_BY_LEVEL[1] | TILES_BY_LEVEL[2]

#: What idols and bonus tiles give, by the name that they go by.
REWARDS = _effects(
    {
        "coin": C,
        "compass": K,
        "tablet": T,
        "exile": EXILE,
        "upgrade": UPGRADE,
        "refresh": fx.Refresh(),
        "draw": DRAW,
    }
)
IDOLS = ("coin", "compass", "tablet", "exile") * 3 + ("upgrade", "refresh") * 2
BONUS_TILES = ("coin", "compass", "tablet", "exile", "upgrade", "draw") * 3

#: The cost and the effect of each way to slot an idol.
SLOT_OPTIONS: dict[str, tuple[Amount, Effect]] = {
    "jewel": (C, fx.Gain(J)),
    "arrowhead": (0, fx.Gain(A)),
    "tablet": (0, fx.Gain(2 * T)),
    "coin": (0, fx.Gain(C + K)),
    "draw": (0, DRAW),
}
#: What each idol slot scores while it is empty. They fill from the left.
SLOT_POINTS = (1, 2, 3, 4)


class Guardian(NamedTuple):
    cost: Amount
    boon: Effect


GUARDIANS = {
    "G1": Guardian(C + K + A, fx.Gain(BOAT)),
    "G2": Guardian(DISCARD + C + A, EXILE),
    "G3": Guardian(BOOT + C + A, fx.Gain(CAR)),
    "G4": Guardian(2 * C + A, fx.Gain(CAR)),
    "G5": Guardian(BOOT + T + A, EXILE),
    "G6": Guardian(PLANE + A, EXILE),
    "G7": Guardian(DISCARD + K + A, DRAW),
    "G8": Guardian(4 * C, UPGRADE),
    "G9": Guardian(BOAT + A, fx.Gain(CAR)),
    "G10": Guardian(CAR + A, fx.Gain(BOAT)),
    "G11": Guardian(2 * BOOT + K, EXILE),
    "G12": Guardian(BOOT + J, fx.Gain(PLANE)),
    "G13": Guardian(3 * T, fx.Gain(PLANE)),
    "G14": Guardian(PLANE + A, EXILE),
    "G15": Guardian(2 * K + A, fx.Gain(BOAT)),
}


class AssistantTile(NamedTuple):
    silver: Effect
    gold: Effect
    free: bool = True

    def side(self, gold: bool) -> Effect:
        return self.gold if gold else self.silver


ASSISTANTS = {
    "assistant-1": AssistantTile(fx.Gain(2 * C), fx.Gain(3 * C)),
    "assistant-2": AssistantTile(fx.Gain(T), fx.Gain(C + T)),
    "assistant-3": AssistantTile(trade(BOOT, A), fx.Gain(A)),
    "assistant-4": AssistantTile(trade(C, A), trade(C, either(A, J))),
    "assistant-5": AssistantTile(EXILE, seq(EXILE, K)),
    "assistant-6": AssistantTile(seq(DRAW, fx.MustDiscard()), DRAW),
    "assistant-7": AssistantTile(either(C, PLANE), either(2 * C, 2 * PLANE)),
    "assistant-8": AssistantTile(either(K, CAR), either(C + K, 2 * CAR)),
    "assistant-9": AssistantTile(either(K, BOAT), either(C + K, 2 * BOAT)),
    "assistant-10": AssistantTile(fx.Buy(None, C + K), fx.Buy(None, 2 * C + 2 * K), free=False),
    "assistant-11": AssistantTile(UPGRADE, seq(UPGRADE, K)),
    "assistant-12": AssistantTile(fx.Gain(K), fx.Gain(2 * K)),
}


# The research tracks of both temples, and the temple tiles


START, LOST_TEMPLE = "0", "8"
ARRIVAL_POINTS = (23, 21, 20, 19)


class ResearchSpace(NamedTuple):
    """A research space. `bonus` has, for each of its bonus tiles, the fewest players needed."""

    below: tuple[str, ...]
    cost: Amount
    bonus: tuple[int, ...] = ()


class Prize(NamedTuple):
    """What one token gets on one row."""

    reward: Effect
    points: int


class Track(NamedTuple):
    steps: dict[str, ResearchSpace]
    #: The spaces that can be reached from each space, left to right.
    above: dict[str, tuple[str, ...]]
    #: By token, then by row from 1 to 7.
    prizes: dict[str, dict[int, Prize]]
    temple_costs: dict[str, Amount]


TEMPLE_POINTS = {
    "low-left": 2,
    "low-middle": 2,
    "low-right": 2,
    "mid-left": 6,
    "mid-right": 6,
    "top": 11,
}


def row_of(space: str) -> int:
    return int(space[0])


def _track(
    steps: dict[str, ResearchSpace],
    rows: list[tuple[Effect | Amount, int, Effect | Amount, int]],
    low: tuple[Amount, Amount, Amount],
) -> Track:
    above = {
        space: tuple(name for name, step in steps.items() if space in step.below)
        for space in (START, *steps)
    }
    prizes = {
        "magnifier": {n: Prize(effect(row[0]), row[1]) for n, row in enumerate(rows, 1)},
        "notebook": {n: Prize(effect(row[2]), row[3]) for n, row in enumerate(rows, 1)},
    }
    # A higher temple tile costs as much as the lowest ones beneath it.
    left, middle, right = low
    costs = (*low, left + middle, middle + right, left + middle + right)
    return Track(steps, above, prizes, dict(zip(TEMPLE_POINTS, costs, strict=True)))


_FREE_ARTIFACT = fx.Buy("artifact", FREE)

_BIRD = _track(
    {
        "1a": ResearchSpace(("0",), K + A),
        "1b": ResearchSpace(("0",), J),
        "2a": ResearchSpace(("1a",), J, (2,)),
        "2b": ResearchSpace(("1a", "1b"), T + A, (2,)),
        "3": ResearchSpace(("2a", "2b"), 2 * T + A, (4,)),
        "4a": ResearchSpace(("3",), C + T + A, (2,)),
        "4b": ResearchSpace(("3",), T + J, (2,)),
        "4c": ResearchSpace(("3",), 2 * A, (2,)),
        "5": ResearchSpace(("4a", "4b", "4c"), C + J, (4,)),
        "6a": ResearchSpace(("5",), K + J, (2,)),
        "6b": ResearchSpace(("5",), 2 * T + A, (2,)),
        "7a": ResearchSpace(("6a", "6b"), C + T + A, (3,)),
        "7b": ResearchSpace(("6b",), T + J, (3,)),
        "8": ResearchSpace(("7a", "7b"), C + K + J),
    },
    [
        # The magnifier's reward and points, then the notebook's.
        (C, 1, fx.Recruit(), 0),
        (K, 2, fx.Recruit(), 1),
        (K, 4, fx.Promote(), 2),
        (K, 6, fx.Promote(), 4),
        (K, 9, 3 * K, 6),
        (DRAW, 12, _FREE_ARTIFACT, 8),
        (K, 16, fx.Overcome(FREE), 10),
    ],
    low=(C + 2 * T, J, K + A),
)

_SNAKE = _track(
    {
        "1a": ResearchSpace(("0",), K + 2 * T),
        "1b": ResearchSpace(("0",), J),
        "2a": ResearchSpace(("1a",), C + K + A, (2,)),
        "2b": ResearchSpace(("1a", "1b"), T + J, (3,)),
        "2c": ResearchSpace(("1b",), 2 * A, (2,)),
        "3a": ResearchSpace(("2a", "2b"), 2 * T + A, (2,)),
        "3b": ResearchSpace(("2b", "2c"), C + J, (2,)),
        "4": ResearchSpace(("3a", "3b"), IDOL),
        "5a": ResearchSpace(("4",), 2 * A, (4,)),
        "5b": ResearchSpace(("4",), T + J, (4,)),
        "6a": ResearchSpace(("5a",), T + J, (2,)),
        "6b": ResearchSpace(("5a", "5b"), K + 3 * T, (2,)),
        "7": ResearchSpace(("6a", "6b"), C + T + A, (2, 2, 3)),
        "8": ResearchSpace(("7",), K + A + J),
    },
    [
        (C, 1, fx.Recruit(), 0),
        (2 * C, 2, EXILE, 3),
        (DRAW, 3, fx.Promote(), 4),
        (fx.Rescue(), 4, _FREE_ARTIFACT, 5),
        (fx.Promote(), 5, fx.Refresh(), 8),
        (FEAR, 10, DRAW, 12),
        (FEAR, 15, J, 15),
    ],
    low=(K + 2 * T, J, C + A),
)

TRACKS: dict[Side, Track] = {"bird": _BIRD, "snake": _SNAKE}
RESEARCH_SPACES = tuple(sorted({START, *_BIRD.steps, *_SNAKE.steps}))
