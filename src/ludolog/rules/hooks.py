"""Bases that a game may add beside `Rules`, to say more about itself.

They are opt-in, and never found by name: a plug-in may have a `sides` or `components` of its own.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Generic

from pydantic import BaseModel, ConfigDict, Field, computed_field

from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.values import frozen
from ludolog.rules.protocol import ViewT
from ludolog.rules.svg import Svg


class Teams(ABC):
    """For a game in which some seats win and lose together."""

    @abstractmethod
    def sides(self, players: int, options: Any) -> Sequence[Sequence[int]]:
        """The seats of each side. Every seat is on exactly one."""


class Spellings:
    """For a game in which a move can be written in several ways, depending on the position."""

    def as_listed(self, state: Any, seat: int, move: Move) -> Move | None:
        """The legal move that a refused one stands for, such as `Nf3+` for `Ngf3`, or None.

        That one is played and logged. The answer may depend only on what the seat knows.
        """
        return None


class Component(BaseModel):
    """What is printed on a card, a tile or another piece."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    text: str = ""
    figures: dict[str, Any] = Field(default={}, description="Its cost, points and such, as JSON.")


class ScoreColumn(BaseModel):
    """One seat's column of the score sheet, or that of a rival whom the rules play."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    seat: int | None = Field(description="Null for a rival whom the rules play.")
    name: str
    points: dict[str, int] = Field(description="By category, in the order of the sheet.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def total(self) -> int:
        return sum(self.points.values())


@frozen
class Happening:
    """Something that an event caused, beyond what its label says."""

    #: A stable name for programs, such as `scoring`.
    kind: str
    #: A sentence for players.
    text: str
    #: Anything that JSON can hold, for a frontend to animate.
    data: Any = None
    #: The seats that may know of it, or None for everyone.
    seen_by: Annotated[tuple[int, ...] | None, Field(exclude=True)] = None


class Labels(Generic[ViewT]):
    """For a game that puts its moves, pieces and scores in the players' words.

    A label is made from the reader's view and never from a state, so it cannot tell a secret.
    Where one gives None, a plain default is used. `names` are the players', by seat.
    """

    def label(self, view: ViewT, seat: int, move: Move, names: Sequence[str]) -> str | None:
        """A seat's move, with what it costs and gives. No two moves on offer share a label.

        The view is from before the move. It is another reader's when a played move is told.
        """
        return None

    def label_secret(self, view: ViewT, seat: int, text: str, names: Sequence[str]) -> str | None:
        """A move that is secret from the reader, from the text that `redact` gave for it."""
        return None

    def label_draw(self, view: ViewT, pile: str, names: Sequence[str]) -> str | None:
        """What a waiting draw deals, and to whom: "Ann's hand, card 2 of 5"."""
        return None

    def happenings(
        self, before: Any, event: Played | Dealt, after: Any, names: Sequence[str]
    ) -> Iterable[Happening]:
        """What an event caused: a scoring round, cards turned up, the solo rival's turn.

        This is given the states before and after, so set `seen_by` on whatever is secret.
        """
        return ()

    def components(self, options: Any) -> Mapping[str, Mapping[str, Component]]:
        """Every piece that a view or a move can name: by kind, then by its id in the notation."""
        return {}

    def piece(self, options: Any, pile: str, piece: str) -> Component | None:
        """The component that a piece of a pile is. Override this if kinds share ids.

        The pieces of one pile have different names, or different texts.
        """
        return next((k[piece] for k in self.components(options).values() if piece in k), None)

    def draw_piece(self, options: Any, pile: str, piece: str) -> Svg | None:
        """A piece of a pile as a small `Svg.page`, for someone who deals by hand."""
        return None

    def score_sheet(self, view: ViewT, names: Sequence[str]) -> Sequence[ScoreColumn] | None:
        """A column for each seat, whose total is its score, and one for any rival."""
        return None
