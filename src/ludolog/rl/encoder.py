"""A game's `Encoding` for one set-up: names become numbers, and parts become one vector."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Move
from ludolog.projections.setup import Setup
from ludolog.rules.encoding import Encoding

Actions = tuple[int, ...]
CHOSEN = "chosen"


class Encoder:
    def __init__(self, setup: Setup) -> None:
        rules, players = setup.rules, len(setup.players)
        if not isinstance(rules, Encoding):
            message = (
                f"{rules.name} has no encoding, so it has no environment. "
                "Its rules need the base ludolog.rules.Encoding."
            )
            raise BadOptions(message, code="no-encoding")
        self._setup = setup
        self.encoding: Encoding[Any] = rules
        self.names = tuple(rules.action_names(players, setup.options))
        self._numbers = {name: number for number, name in enumerate(self.names)}
        if len(self._numbers) < len(self.names):
            [(name, _)] = Counter(self.names).most_common(1)
            raise self._fault(f"has two actions called {quote(name)}")
        shapes = dict(rules.observation_shapes(players, setup.options))
        if CHOSEN in shapes:
            raise self._fault(f"has a part called '{CHOSEN}', which the environment adds itself")
        shapes[CHOSEN] = (len(self.names),)
        self.layout: dict[str, tuple[slice, tuple[int, ...]]] = {}
        self.size = 0
        for name, shape in shapes.items():
            self.layout[name] = slice(self.size, self.size + prod(shape)), tuple(shape)
            self.size += prod(shape)
        # One vector is filled again and again, since cutting out its parts costs more than a copy.
        self._vector = np.zeros(self.size, np.float32)
        self._parts = self.split(self._vector)

    def __reduce__(self) -> tuple[Any, ...]:
        # Copied one by one, the parts would no longer lie within the vector.
        return Encoder, (self._setup,)

    def suits(self, setup: Setup) -> bool:
        """Has another set-up of the game the same actions and parts?"""
        other = Encoder(setup)
        return (other.names, other.layout) == (self.names, self.layout)

    def split(self, vectors: Any) -> dict[str, Any]:
        batch = tuple(vectors.shape[:-1])
        return {
            name: vectors[..., span].reshape(batch + shape)
            for name, (span, shape) in self.layout.items()
        }

    def observation(self, view: Any, seat: int, chosen: Iterable[int]) -> NDArray[np.float32]:
        self._vector.fill(0)
        self.encoding.observe(view, seat, self._parts)
        for action in chosen:
            self._parts[CHOSEN][action] += 1
        return self._vector.copy()

    def actions(self, view: Any, seat: int, moves: Sequence[Move]) -> dict[Actions, Move]:
        """Each move, under the actions that make it."""
        number = self._numbers.__getitem__
        found: dict[Actions, Move] = {}
        for move, names in zip(moves, self.encoding.actions_of(view, seat, moves), strict=True):
            if not names or isinstance(names, str):
                raise self._fault(f"must give a list of actions for '{move}', not {quote(names)}")
            try:
                actions = tuple(map(number, names))
            except KeyError as error:
                lacking = quote(error.args[0])
                raise self._fault(f"has no action {lacking}, which '{move}' needs") from None
            if found.setdefault(actions, move) is not move:
                raise self.clash(found[actions], move)
        return found

    def clash(self, move: Move, other: Move) -> BadOptions:
        return self._fault(f"cannot tell '{move}' from '{other}', whose actions begin the same")

    def _fault(self, what: str) -> BadOptions:
        return BadOptions(f"The encoding of {self._setup.rules.name} {what}.", code="bad-encoding")
