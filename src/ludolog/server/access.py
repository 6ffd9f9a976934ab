"""Who may see and do what. Every route that names a game comes through `admit`."""

from dataclasses import dataclass
from functools import cached_property

from ludolog.errors import NotFound, quote
from ludolog.rules.protocol import Viewer
from ludolog.server.refusals import BadToken, Forbidden
from ludolog.server.tokens import Caller
from ludolog.store.game import Game
from ludolog.store.history import History
from ludolog.store.log import ROOT
from ludolog.store.names import MAIN
from ludolog.store.store import Store


def require_host(caller: Caller, doing: str) -> None:
    if not caller.is_host:
        raise Forbidden(f"Only the host may {doing}.")


@dataclass
class Visit:
    """One caller at one game, for one request."""

    store: Store
    caller: Caller
    main: Game
    #: The branch that was asked for, and the eyes that it is seen through.
    game: Game
    viewer: Viewer

    @cached_property
    def is_open(self) -> bool:
        """May the caller see what would give away secrets or the future?

        Only `main` counts as the game: a side line played to its end must not open it, and a
        seat's own unfinished branch must not close it again.
        """
        return self.caller.is_host or self.main.position.is_over

    def is_final(self) -> bool:
        """The end of `main` shows the seats every secret, so only the host may undo it."""
        return not self.caller.is_host and self.game is self.main and self.main.position.is_over

    def require_open(self, doing: str) -> None:
        if not self.is_open:
            raise Forbidden(f"Until the game is over, only the host may {doing}.")

    def branch(self, name: str) -> Game:
        if name == MAIN:
            return self.main
        self.require_open("see other branches")  # first, so that no refusal tells which exist
        return self.store.game(self.main.name, name)

    def event(self, event: int | None) -> int | None:
        """An event id that the caller may look at. Undone lines show the future as branches do."""

        if event is not None and not self.is_open and not self._is_on_main(event):
            self.require_open("see events off the current line")
        return event

    def _is_on_main(self, event: int) -> bool:
        def nearest(history: History) -> int:
            return history.log.at_or_before(history.head(self.main._branch), event).id

        return event >= ROOT and self.main._read(nearest) == event

    def actor(self) -> int | None:
        """The seat that a write is made as. None is the host, acting for anyone."""
        if not self.caller.is_host:
            if self.caller.seat is None:
                raise Forbidden("A spectator can only watch. Send a token.", code="spectator")
            if self.viewer.seat != self.caller.seat:
                raise Forbidden(f"This token plays seat {self.caller.seat}.", code="not-your-seat")
        return self.viewer.seat


def admit(
    store: Store,
    caller: Caller,
    name: str,
    branch: str = MAIN,
    seat: int | None = None,
    reveal: bool = False,
) -> Visit:
    """Raises BadToken, NotFound or Forbidden."""
    # The store's own refusal suggests other games' names, and those are the host's to know.
    if not caller.is_host and store._shelf.number(name) is None:
        raise NotFound(f"There is no game called {quote(name)}.", code="no-such-game")
    if caller.game not in (None, name):
        raise BadToken("This token is for another game.")
    main = store.game(name)
    viewer = Viewer(caller.seat if seat is None else main._branch.table.check_seat(seat), reveal)
    visit = Visit(store, caller, main, main, viewer)
    if viewer != Viewer(caller.seat):
        visit.require_open("see other seats' secrets")
    visit.game = visit.branch(branch)
    return visit
