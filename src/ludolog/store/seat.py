"""One player's, or a spectator's, handle on a game."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ludolog.errors import IllegalMove, UndoRefused
from ludolog.events.notation import MoveLike
from ludolog.projections.diff import Diff, diff
from ludolog.projections.position import Position
from ludolog.rules.protocol import Viewer
from ludolog.store.log import Row
from ludolog.store.reports import Change, Event, LegalMove, Status
from ludolog.store.subscriptions import Subscriber

if TYPE_CHECKING:
    from ludolog.store.game import Game


class Seat:
    """All that it returns or raises is safe to send to its person.

    Get one from `Game.seat` or `Game.spectator`. Its writes take `expect` and `key` as a Game's do.
    """

    def __init__(self, game: "Game", number: int | None) -> None:
        self._game = game
        self._viewer = Viewer(number)

    def __repr__(self) -> str:
        who = "spectator" if self.number is None else self.number
        return f"<Seat {who} of {self._game.name}:{self._game.branch_name}>"

    @property
    def number(self) -> int | None:
        """The seat, from 0, or None for a spectator."""
        return self._viewer.seat

    def status(self, at: int | None = None) -> Status:
        """The game as this seat sees it now, or as it saw it at an earlier ply."""
        return self._game._status(self._viewer, at)

    def text(self, at: int | None = None) -> str:
        """The table as plain text."""
        return self._game.at(at).text(self.number)

    def svg(self, at: int | None = None) -> str:
        """The table as an SVG document."""
        return self._game.at(at).svg(self.number)

    def events(self, at: int | None = None) -> list[Event]:
        """The moves and deals of the current line. Hidden ones read like `deal ?`."""
        return self._game._events(self._viewer, at)

    def diff(self, before: int, after: int | None = None) -> Diff:
        """How this seat's view changed from one ply to another, or to now."""
        return diff(self._game.at(before), self._game.at(after), self.number)

    def changes(self, since: int = 0) -> list[Change]:
        """Every command on this branch after a revision."""
        return self._game._changes(self._viewer, since)

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """As `Game.subscribe`, with each change as this seat may know it."""
        return self._game._subscribe(self._viewer, subscriber)

    def play(
        self, move: MoveLike | LegalMove, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Make this seat's move. Raises BadNotation, IllegalMove or Conflict."""
        if self.number is None:
            raise IllegalMove("A spectator cannot move.", code="spectator")
        return self._answer(*self._game._play(move, self.number, expect, key))

    def undo(self, steps: int = 1, *, expect: int | None = None, key: str | None = None) -> Status:
        """Take back this seat's own last moves, but never across a draw or a revealed secret."""
        return self._travel("undo", steps, expect, key)

    def redo(self, steps: int = 1, *, expect: int | None = None, key: str | None = None) -> Status:
        """Restore moves that this seat itself undid."""
        return self._travel("redo", steps, expect, key)

    def _travel(self, verb: str, steps: int, expect: int | None, key: str | None) -> Status:
        if self.number is None:
            raise UndoRefused(f"A spectator cannot {verb}.", code="spectator")
        return self._answer(*self._game._travel(verb, steps, self.number, expect, key))

    def _answer(self, last: Row, position: Position) -> Status:
        return self._game._status_of(self._viewer, last.id, position)
