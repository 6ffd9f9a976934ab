"""The explored map, with its temples and wafers."""

from ludolog.games.tikal.components import LEVELS, PRINTED, TILES, TOP_LEVEL, Terrain
from ludolog.games.tikal.grid import NEIGHBOURS, SIDES, SPACE_AT, SPACES, opposite
from ludolog.rules import frozen, replace

#: The stones on each side of each tile in each rotation, which turns it clockwise.
STONES = {
    name: tuple(tuple(int(tile.stones[side - turn]) for side in SIDES) for turn in SIDES)
    for name, tile in TILES.items()
}
VOLCANOES = frozenset(name for name, tile in TILES.items() if tile.terrain == "volcano")


def put(numbers: bytes, index: int, number: int) -> bytes:
    """The same row of small numbers with one changed."""
    changed = bytearray(numbers)
    changed[index] = number
    return bytes(changed)


@frozen
class Board:
    """Each field but `stock` is indexed by space. Bytes are quick to copy, hash and store."""

    #: The tile's name, or "" while the space is empty.
    tiles: tuple[str, ...]
    rotations: bytes
    #: The cost of leaving by each of the six sides, or 0 where there is no path.
    crossings: tuple[bytes, ...]
    #: A temple's present value, and 0 on any other hex.
    values: bytes
    wafers: bytes
    #: The temple levels left, by value. It runs one past the top level, of which there are none.
    stock: bytes

    def terrain(self, space: int) -> Terrain | None:
        tile = self.tiles[space]
        return TILES[tile].terrain if tile else None

    def stones(self, space: int) -> tuple[int, ...]:
        return STONES[self.tiles[space]][self.rotations[space]]

    def approaches(self, space: int) -> list[tuple[int, int, int]]:
        """(neighbour, side, its stones on that side) for each explored one that is no volcano."""
        tiles, rotations = self.tiles, self.rotations
        return [
            (other, side, STONES[tile][rotations[other]][side - 3])
            for other, side in NEIGHBOURS[space].items()
            if (tile := tiles[other]) and tile not in VOLCANOES
        ]

    def with_tile(self, name: str, space: int, rotation: int) -> "Board":
        terrain, value, _ = TILES[name]
        crossings = list(self.crossings)
        if terrain != "volcano":
            for other, side, facing in self.approaches(space):
                if cost := STONES[name][rotation][side] + facing:
                    crossings[space] = put(crossings[space], side, cost)
                    crossings[other] = put(crossings[other], opposite(side), cost)
        return replace(
            self,
            tiles=(*self.tiles[:space], name, *self.tiles[space + 1 :]),
            rotations=put(self.rotations, space, rotation),
            crossings=tuple(crossings),
            values=put(self.values, space, value) if terrain == "temple" else self.values,
            wafers=put(self.wafers, space, value) if terrain == "treasure" else self.wafers,
        )


def printed_board() -> Board:
    zeros = bytes(len(SPACES))
    stock = bytes(LEVELS.get(value, 0) for value in range(TOP_LEVEL + 2))
    board = Board(("",) * len(SPACES), zeros, (bytes(6),) * len(SPACES), zeros, zeros, stock)
    for cell, (name, _) in PRINTED.items():
        board = board.with_tile(name, SPACE_AT[cell], 0)
    return board
