"""From a request's token and address to a Seat, which decides what its caller may see and do."""

from dataclasses import dataclass

from ludolog import Forbidden, Game, NotFound, Store
from ludolog.errors import quote
from ludolog.names import MAIN
from ludolog.page import Reader
from ludolog.server.refusals import BadToken
from ludolog.server.service import Service
from ludolog.server.tokens import Caller


@dataclass
class Access:
    """A request whose token has been checked."""

    service: Service
    caller: Caller

    def require_host(self, doing: str) -> None:
        if not self.caller.is_host:
            raise Forbidden(f"Only the host may {doing}.")


@dataclass
class GameAccess(Access, Reader):
    """A request that names a game. Its `seat` has the caller's rights."""

    #: The request's `seat` parameter.
    chosen_seat: int | None


def admit(service: Service, authorization: str | None) -> Access:
    """Raises BadToken."""
    return Access(service, service.tokens.identify(authorization))


def admit_to_game(
    service: Service,
    authorization: str | None,
    name: str,
    key: str | None = None,
    branch: str = MAIN,
    eyes: int | None = None,
    reveal: bool = False,
) -> GameAccess:
    """Raises BadToken, NotFound or Forbidden."""
    caller = service.tokens.identify(authorization)
    game = _find(service.store, caller, name, key)
    if caller.is_host:
        seat = game.view_as()
    else:
        seat = game.spectator() if caller.seat is None else game.seat(caller.seat)
    if eyes is not None or reveal or branch != MAIN:
        seat = seat.view_as(caller.seat if eyes is None else eyes, reveal=reveal, branch=branch)
    if branch != MAIN:
        game = service.store.game(game.id, branch)
    return GameAccess(game, seat, reveal, caller.is_host, service, caller, eyes)


def _find(store: Store, caller: Caller, name: str, key: str | None) -> Game:
    if caller.is_host:
        return store.game(name, key=key)
    try:
        game = store.game(name)
    except NotFound as error:
        # The store's message suggests other games' names, which only the host may know.
        raise NotFound(f"There is no game called {quote(name)}.", code=error.code) from None
    if caller.game not in (None, game.id):
        raise BadToken("This token is for another game.")
    return game
