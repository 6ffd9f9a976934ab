"""The base that a game adds beside `Rules`, so that `ludolog.rl` can give it to a learner."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic

from ludolog.events.moves import Move
from ludolog.rules.protocol import ViewT


class Encoding(ABC, Generic[ViewT]):
    """For a game that puts its moves as numbered actions, and its views as arrays of numbers.

    Each method is given one seat's view and never a state, so it cannot tell a secret.
    """

    @abstractmethod
    def action_names(self, players: int, options: Any) -> Sequence[str]:
        """A different name for every action. An action's number is its place in this list."""

    def actions_of(self, view: ViewT, seat: int, moves: Sequence[Move]) -> Iterable[Sequence[str]]:
        """For each of some legal moves, the actions that make it: by default one, its notation.

        Among the moves on offer, the actions of one are never all or the first of another's.
        """
        return [(str(move),) for move in moves]

    @abstractmethod
    def observation_shapes(self, players: int, options: Any) -> Mapping[str, tuple[int, ...]]:
        """The shape of each part of an observation, by name. `chosen` is the environment's own."""

    @abstractmethod
    def observe(self, view: ViewT, seat: int, parts: Mapping[str, Any]) -> None:
        """Write a seat's view into the parts, which are NumPy arrays of zeros in those shapes."""

    def reward(self, view: ViewT, seat: int) -> float | None:
        """What a finished game is worth. None gives 1 for a win, -1 for a loss and 0 for a draw."""
        return None
