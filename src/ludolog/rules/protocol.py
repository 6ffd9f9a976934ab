"""What a game gives to ludolog."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.values import frozen
from ludolog.rules.piles import Draw
from ludolog.rules.sheet import Sheet
from ludolog.rules.svg import Svg


class Options(BaseModel):
    """The base of a game's options. Give every field a default and a description.

    A field with `json_schema_extra={"from_file": True}` takes a file name on the command line,
    and is given that file's text.
    """

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", defer_build=True)


class View(BaseModel):
    """The base of what a game shows, and of its parts. Build one field by field."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


@frozen
class Viewer:
    """Whom a view is for: a seat, a spectator (`seat` is None), or a host who sees `everything`."""

    seat: int | None = None
    everything: bool = False

    def sees(self, seat: int) -> bool:
        """May this viewer know that seat's secrets?"""
        return self.everything or self.seat == seat


@frozen
class Refusal:
    """Why a move is illegal: the rule's stable name, and a sentence that holds no one's secret."""

    code: str
    message: str


StateT = TypeVar("StateT")
ViewT = TypeVar("ViewT", bound=BaseModel)


class Rules(ABC, Generic[StateT, ViewT]):
    """One game's definition: pure functions over frozen values.

    No method may use a clock, I/O or randomness of its own, or change its arguments. A game sets
    `name` and the three `*_type` attributes that have no default, and writes the abstract methods.
    """

    #: Lower case. With `version`, it identifies the rules in stored games.
    name: str
    #: Raise it when old events would mean something else, and keep the old version installed.
    version: int = 1
    title: str = ""
    #: A sentence or two for `ludolog rules`.
    summary: str = ""
    player_counts: tuple[int, ...] = (2,)
    options_type: type[Options] = Options
    #: A frozen dataclass of None, numbers, text, bytes, enums, tuples, frozensets and the like.
    state_type: type[StateT]
    move_types: tuple[type[Move], ...]
    view_type: type[ViewT]
    #: Every code that `why_illegal` can give, so that the fuzzer can say which it never met.
    refusal_codes: tuple[str, ...] = ()

    @abstractmethod
    def start(self, players: int, options: Any) -> StateT:
        """The state before any deal. Raises BadOptions if the options do not suit the players."""

    @abstractmethod
    def awaited(self, state: StateT) -> tuple[int, ...] | Draw:
        """The seats that may move, or the draw that must be answered. No seat once it is over."""

    @abstractmethod
    def legal_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        """An awaited seat's moves: at least one, in a stable order, with no duplicates."""

    @abstractmethod
    def apply(self, state: StateT, event: Played | Dealt) -> StateT:
        """The reducer. It is given only legal moves, and deals that answer the awaited draw."""

    @abstractmethod
    def view(self, state: StateT, viewer: Viewer) -> ViewT:
        """All that the viewer may know, and nothing else. Any state has one, even mid-deal."""

    @abstractmethod
    def scores(self, state: StateT) -> tuple[int, ...]:
        """Each seat's score. Before the end it uses only public facts."""

    def winners(self, state: StateT) -> tuple[int, ...]:
        """The seats that won a finished game: by default, those with the highest score."""
        scores = self.scores(state)
        return tuple(seat for seat, score in enumerate(scores) if score == max(scores))

    def why_illegal(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        """The rule that an awaited seat's move breaks. None exactly when the move is listed."""
        if move in self.legal_moves(state, seat):
            return None
        return Refusal("illegal-move", f"'{move}' is not one of the legal moves here.")

    def idle_move(self, state: StateT, seat: int) -> Move | None:
        """The legal move to make for an awaited seat that has left the game.

        Choose the most passive one, from what the seat knows. None leaves the choice to the seed.
        """
        return None

    # Secrets

    def redact(self, move: Move) -> str | None:
        """A secret move as other seats see it, such as `keep ?`. None if it is public."""
        return None

    def reveals(self, state: StateT, event: Played) -> bool:
        """Does this move show its player an already dealt secret? Then a seat cannot undo it."""
        return False

    def resample(self, state: StateT, seat: int, random: Random) -> StateT:
        """A plausible state that looks the same to the seat, made without the true secrets.

        Two states that the seat cannot tell apart give the same result from the same `random`.
        The default suits a game whose only secrets are still in their piles.
        """
        return state

    # Testing and bots

    def invariants(self) -> Mapping[str, Callable[[StateT], bool]]:
        """Named facts that are true of every state, those between deals included."""
        return {}

    def transition_invariants(self) -> Mapping[str, Callable[[StateT, Any, StateT], bool]]:
        """Named facts that are true of every (state before, event, state after)."""
        return {}

    def landmarks(self) -> Sequence[str]:
        """Names of situations worth testing. The fuzzer steers toward those not yet reached."""
        return ()

    def landmarks_reached(
        self, before: StateT, event: Played | Dealt, after: StateT
    ) -> Iterable[str]:
        """The landmarks that this event reaches."""
        return ()

    def evaluate(self, state: StateT, seat: int) -> float:
        """How well a seat stands, in points, for bots. By default, its lead over the best rival."""
        scores = self.scores(state)
        return scores[seat] - max(scores[:seat] + scores[seat + 1 :], default=0)

    # Drawings take a view and never a state, so they cannot show a secret.

    def draw_text(self, view: ViewT, names: Sequence[str]) -> Sheet | None:
        """The table for a terminal, legible without colour. None shows the view's fields."""
        return None

    def draw_svg(self, view: ViewT, names: Sequence[str]) -> Svg | None:
        """The table as an `Svg.page`. None shows the text drawing."""
        return None

    def spots(self, view: ViewT, move: Move) -> Sequence[str]:
        """The `spot`s of the SVG drawing that a player would click to pick this legal move."""
        return ()

    def preview(self, view: ViewT, move: Move) -> Svg | None:
        """A group to lay over the SVG drawing, showing what this legal move would do."""
        return None

    def describe(self, before: ViewT, after: ViewT, names: Sequence[str]) -> Sequence[str] | None:
        """How any two views of a game differ, as a player would say it. None lists the fields."""
        return None


AnyRules = Rules[Any, Any]
