"""The explored map, with its temples and wafers."""

from functools import cache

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
    #: For an empty space beside an explored hex, the sides where a stone on a new tile would link
    #: it: all six if a neighbour's stone faces the space already. None for any other space.
    links: tuple[tuple[int, ...] | None, ...]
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

    def with_tile(self, name: str, space: int, rotation: int) -> "Board":
        terrain, value, _ = TILES[name]
        stones, crossings, links = STONES[name][rotation], list(self.crossings), list(self.links)
        links[space] = None
        for other, side in NEIGHBOURS[space].items():
            facing, neighbour = opposite(side), self.tiles[other]
            if not neighbour:
                links[other] = _links_beside(links[other], facing, terrain, stones[side])
            elif terrain != "volcano" and neighbour not in VOLCANOES:
                cost = stones[side] + self.stones(other)[facing]
                crossings[space] = put(crossings[space], side, cost)
                crossings[other] = put(crossings[other], facing, cost)
        return replace(
            self,
            tiles=(*self.tiles[:space], name, *self.tiles[space + 1 :]),
            rotations=put(self.rotations, space, rotation),
            crossings=tuple(crossings),
            links=tuple(links),
            values=put(self.values, space, value) if terrain == "temple" else self.values,
            wafers=put(self.wafers, space, value) if terrain == "treasure" else self.wafers,
        )


@cache
def _links_beside(
    links: tuple[int, ...] | None, side: int, terrain: Terrain, stones: int
) -> tuple[int, ...]:
    """An empty space's links, once a tile lies on one side with so many stones facing it."""
    if terrain == "volcano":
        return links or ()
    return tuple(SIDES) if stones else tuple(sorted({*(links or ()), side}))


@cache
def printed_board() -> Board:
    zeros = bytes(len(SPACES))
    stock = bytes(LEVELS.get(value, 0) for value in range(TOP_LEVEL + 2))
    board = Board(
        tiles=("",) * len(SPACES),
        rotations=zeros,
        crossings=(bytes(6),) * len(SPACES),
        links=(None,) * len(SPACES),
        values=zeros,
        wafers=zeros,
        stock=stock,
    )
    for cell, (name, _) in PRINTED.items():
        board = board.with_tile(name, SPACE_AT[cell], 0)
    return board
