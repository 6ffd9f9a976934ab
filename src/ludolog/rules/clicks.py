"""A base that a game may add beside `Rules`, to be played in the browser with fewer clicks."""

from collections.abc import Iterable, Sequence
from typing import Generic

from ludolog.events.moves import Move
from ludolog.events.values import frozen
from ludolog.rules.protocol import StateT, ViewT
from ludolog.rules.svg import Svg


@frozen
class Shortcut:
    """Moves that are picked together and played in order, such as the steps of a walk."""

    #: Each is legal after the one before. Only the last may draw, reveal or end the turn.
    moves: tuple[Move, ...]
    #: What all of them cost and give.
    label: str
    #: A single move that has the same spots gives them up.
    spots: tuple[str, ...]
    #: A few characters, such as the cost, shown on the last spot once the others are picked.
    badge: str = ""
    preview: Svg | None = None


class Clicks(Generic[StateT, ViewT]):
    """For a game whose drawing has spots."""

    def shortcuts(self, view: ViewT, seat: int, names: Sequence[str]) -> Iterable[Shortcut]:
        """The shortcuts that an awaited seat is offered beside its legal moves.

        Of those with a badge that end on one spot, a click on that spot alone picks the first.
        """
        return ()

    def why_not(self, state: StateT, seat: int, spots: Sequence[str]) -> str | None:
        """Why an awaited seat's click picks no legal move. None gives a plain default.

        `spots` are those under the pointer, topmost first, and then those picked before.
        The state is a resampled one, so the answer cannot tell a secret.
        """
        return None
