"""The island, site tiles, idols, bonus tiles, guardians and assistants."""

from typing import Literal, NamedTuple

from ludolog.games.arnak import effects as fx
from ludolog.games.arnak.amounts import BOAT, BOOT, CAR, DISCARD, PLANE, A, Amount, C, J, K, T
from ludolog.games.arnak.cards import DRAW, EXILE, FEAR, UPGRADE
from ludolog.games.arnak.effects import Effect, effect, either, seq, trade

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
