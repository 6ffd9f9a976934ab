"""What is in the box."""

from typing import Literal, NamedTuple

from ludolog.rules import Cell

Terrain = Literal["base", "jungle", "temple", "treasure", "volcano"]


class Tile(NamedTuple):
    terrain: Terrain
    #: A temple's printed value, or a treasure's masks.
    value: int
    #: The stones on each side, clockwise from north.
    stones: str


#: The terrain stack. The first letter of a name is the one on the tile's back.
STACK: dict[str, Tile] = {
    "A1": Tile("temple", 1, "210000"),
    "A2": Tile("temple", 2, "200100"),
    "A3": Tile("temple", 2, "201000"),
    "A4": Tile("treasure", 4, "200010"),
    "A5": Tile("treasure", 4, "201000"),
    "A6": Tile("jungle", 0, "110100"),
    "B1": Tile("temple", 2, "200010"),
    "B2": Tile("temple", 3, "200100"),
    "B3": Tile("treasure", 4, "200001"),
    "B4": Tile("jungle", 0, "201000"),
    "B5": Tile("jungle", 0, "210000"),
    "B6": Tile("volcano", 0, "000000"),
    "C1": Tile("temple", 3, "300000"),
    "C2": Tile("temple", 4, "200010"),
    "C3": Tile("treasure", 3, "300000"),
    "C4": Tile("jungle", 0, "110100"),
    "C5": Tile("jungle", 0, "300000"),
    "D1": Tile("temple", 5, "200100"),
    "D2": Tile("temple", 5, "300000"),
    "D3": Tile("treasure", 3, "300000"),
    "D4": Tile("jungle", 0, "101010"),
    "D5": Tile("volcano", 0, "000000"),
    "E1": Tile("temple", 5, "300000"),
    "E2": Tile("temple", 6, "300000"),
    "E3": Tile("treasure", 2, "200001"),
    "E4": Tile("jungle", 0, "200100"),
    "E5": Tile("jungle", 0, "200100"),
    "F1": Tile("temple", 4, "210000"),
    "F2": Tile("temple", 4, "300000"),
    "F3": Tile("treasure", 2, "200100"),
    "F4": Tile("jungle", 0, "200100"),
    "F5": Tile("volcano", 0, "000000"),
    "G1": Tile("temple", 3, "200001"),
    "G2": Tile("temple", 3, "201000"),
    "G3": Tile("treasure", 2, "300000"),
    "G4": Tile("jungle", 0, "200100"),
}
LETTERS = "ABCDEFG"

#: The hexes printed in the board's south-west corner, and the names that we give them.
PRINTED: dict[Cell, tuple[str, Tile]] = {
    (0, 4): ("P1", Tile("base", 0, "111000")),
    (0, 3): ("P2", Tile("temple", 1, "110100")),
    (1, 3): ("P3", Tile("jungle", 0, "111000")),
    (1, 4): ("P4", Tile("temple", 1, "010001")),
}
TILES = STACK | dict(PRINTED.values())

#: How many temple levels there are of each value.
LEVELS = {2: 3, 3: 6, 4: 9, 5: 11, 6: 8, 7: 5, 8: 3, 9: 2, 10: 1}
TOP_LEVEL = max(LEVELS)

TREASURE_KINDS = range(8)
WAFERS_OF_A_KIND = 3
#: The points for holding 0, 1, 2 or 3 wafers of one kind.
SET_POINTS = (0, 1, 3, 6)

EXPLORERS = 18
LEADER_FORCE = 3
CAMPS = 2
GUARDS = 2
AUCTION_STARTING_SCORE = 20
SCORING_ROUNDS = 4

ACTION_POINTS = 10
ENTER_COST = 1
TRANSFER_COST = 1
UNCOVER_COST = 2
DIG_COST = 3
SWAP_COST = 3
CAMP_COST = 5
GUARD_COST = 5
#: The same by kind of move. `move` costs the stones that it crosses.
PRICES = {
    "enter": ENTER_COST,
    "transfer": TRANSFER_COST,
    "uncover": UNCOVER_COST,
    "dig": DIG_COST,
    "swap": SWAP_COST,
    "camp": CAMP_COST,
    "guard": GUARD_COST,
}
#: Uncovers or digs on one hex in one action turn.
WORK_LIMIT = 2
