"""The small neural network with which the built-in games guess at the points still to come.

It has one hidden layer, and for each stage of a game an output of its own. All its sums are of
integers, so they are the same on any machine. `training/train.py` learns the weights.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from struct import Struct
from typing import Any, NamedTuple

#: Names and amounts, such as `("coin", 3)`. A name that has no weights counts for nothing.
Features = Iterable[tuple[str, float]]
#: A function that gives features, then its arguments. A move leaves most of the table as it was,
#: so the network remembers what each aspect adds up to.
Aspect = tuple[Callable[..., Features], *tuple[Any, ...]]

#: Weights are counted in thousandths, and amounts in thirty-seconds.
SCALE, GRAIN = 1000, 32
_BITS = 32


class Outlook(NamedTuple):
    """The points that are in hand, and the aspects of the table that bear on those to come."""

    points: float
    stage: int = 0
    aspects: Sequence[Aspect] = ()


class Network:
    """A feature's weights are one for each stage's output, then one for each hidden unit.

    They are packed side by side in one long integer, so that one addition adds them all.
    """

    def __init__(self, outputs: list[list[int]], features: dict[str, list[int]]) -> None:
        self._outputs = outputs
        width = len(outputs) + len(outputs[0])
        self._numbers = Struct(f"<{width}i")
        self._signs = _packed([1 << _BITS - 1] * width)
        self._weights = {name: _packed(weights) for name, weights in features.items()}
        self._total = lru_cache(1 << 15)(self._add_up)

    @classmethod
    def of(cls, package: str) -> "Network":
        return cls(**json.loads(files(package).joinpath("weights.json").read_bytes()))

    def expect(self, outlook: Outlook) -> float:
        """The points at the end of the game."""
        points, stage, aspects = outlook
        if not aspects:
            return points
        # With the signs added, no negative number borrows from its neighbour.
        packed = sum(map(self._total, aspects), self._signs) ^ self._signs
        sums = self._numbers.unpack(packed.to_bytes(self._numbers.size, "little"))
        hidden = zip(sums[len(self._outputs) :], self._outputs[stage], strict=True)
        to_come: int = sums[stage] * SCALE + sum([x * weight for x, weight in hidden if x > 0])
        return points + to_come / (SCALE * SCALE * GRAIN)

    def _add_up(self, aspect: Aspect) -> int:
        weights, features = self._weights, aspect[0](*aspect[1:])
        return sum([weights.get(name, 0) * round(amount * GRAIN) for name, amount in features])


def at_least(name: str, number: int, most: int) -> Features:
    """A feature for each step up to a number, so that each step can have a worth of its own."""
    return [(f"{name} {step}+", 1) for step in range(1, min(number, most) + 1)]


def _packed(numbers: list[int]) -> int:
    return sum(number << _BITS * place for place, number in enumerate(numbers))
