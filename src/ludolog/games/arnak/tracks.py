"""The research tracks of the Bird Temple and the Snake Temple, and the temple tiles."""

from typing import NamedTuple

from ludolog.games.arnak import effects as fx
from ludolog.games.arnak.amounts import FREE, IDOL, A, Amount, C, J, K, T
from ludolog.games.arnak.cards import DRAW, EXILE, FEAR
from ludolog.games.arnak.components import Side
from ludolog.games.arnak.effects import Effect, effect

START, LOST_TEMPLE = "0", "8"
ARRIVAL_POINTS = (23, 21, 20, 19)


class Step(NamedTuple):
    """A research space. `bonus` has, for each of its bonus tiles, the fewest players needed."""

    below: tuple[str, ...]
    cost: Amount
    bonus: tuple[int, ...] = ()


class Prize(NamedTuple):
    """What one token gets on one row."""

    reward: Effect
    points: int


class Track(NamedTuple):
    steps: dict[str, Step]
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
    steps: dict[str, Step],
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
        "1a": Step(("0",), K + A),
        "1b": Step(("0",), J),
        "2a": Step(("1a",), J, (2,)),
        "2b": Step(("1a", "1b"), T + A, (2,)),
        "3": Step(("2a", "2b"), 2 * T + A, (4,)),
        "4a": Step(("3",), C + T + A, (2,)),
        "4b": Step(("3",), T + J, (2,)),
        "4c": Step(("3",), 2 * A, (2,)),
        "5": Step(("4a", "4b", "4c"), C + J, (4,)),
        "6a": Step(("5",), K + J, (2,)),
        "6b": Step(("5",), 2 * T + A, (2,)),
        "7a": Step(("6a", "6b"), C + T + A, (3,)),
        "7b": Step(("6b",), T + J, (3,)),
        "8": Step(("7a", "7b"), C + K + J),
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
        "1a": Step(("0",), K + 2 * T),
        "1b": Step(("0",), J),
        "2a": Step(("1a",), C + K + A, (2,)),
        "2b": Step(("1a", "1b"), T + J, (3,)),
        "2c": Step(("1b",), 2 * A, (2,)),
        "3a": Step(("2a", "2b"), 2 * T + A, (2,)),
        "3b": Step(("2b", "2c"), C + J, (2,)),
        "4": Step(("3a", "3b"), IDOL),
        "5a": Step(("4",), 2 * A, (4,)),
        "5b": Step(("4",), T + J, (4,)),
        "6a": Step(("5a",), T + J, (2,)),
        "6b": Step(("5a", "5b"), K + 3 * T, (2,)),
        "7": Step(("6a", "6b"), C + T + A, (2, 2, 3)),
        "8": Step(("7",), K + A + J),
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
