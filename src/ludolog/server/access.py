"""From a request's token and address to a Seat, which decides what its caller may see and do."""

import re
from contextlib import suppress
from dataclasses import dataclass

from ludolog import BranchInfo, CorruptLog, Forbidden, Game, NotFound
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

    @property
    def branch(self) -> BranchInfo:
        name = self.game.branch_name
        for branch in self.game.branches():
            if branch.name == name:
                return branch
        raise NotFound(f"There is no branch called {quote(name)}.", code="no-such-branch")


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
    game = _find(service, caller, name, key)
    if caller.is_host:
        seat = game.view_as()
    else:
        seat = game.spectator() if caller.seat is None else game.seat(caller.seat)
    if eyes is not None or reveal or branch != MAIN:
        seat = seat.view_as(caller.seat if eyes is None else eyes, reveal=reveal, branch=branch)
    if branch != MAIN:
        game = service.store.game(game.id, branch)
    return GameAccess(game, seat, reveal, caller.is_host, service, caller, eyes)


def name_or_id(name: str) -> str | int:
    """In an address, `~12` names the game whose id is 12."""
    return int(name[1:]) if re.fullmatch("~[0-9]{1,18}", name) else name


def _find(service: Service, caller: Caller, name: str, key: str | None) -> Game:
    """To anyone without its token, a private game is one that does not exist."""
    store, seating, wanted = service.store, service.seating, name_or_id(name)
    if caller.is_host:
        return store.game(wanted, key=key)
    found = seating.find(wanted)
    if found is not None and found == caller.game:
        return store.game(found)
    with suppress(NotFound, CorruptLog):
        # A seat's retry may give the name that its game had at the first try.
        if key and caller.game and (own := store.game(wanted, key=key)).id == caller.game:
            return own
    is_public = False
    with suppress(CorruptLog):  # a stranger must not learn that a private game is damaged
        is_public = found is not None and seating.is_public(found)
    if not is_public:
        raise no_such_game(name)
    if caller.game is not None:
        raise BadToken("This token is for another game.")
    return store.game(found or wanted)


def no_such_game(name: str) -> NotFound:
    # The store's own message suggests other games' names, which only the host may know.
    return NotFound(
        f"There is no game called {quote(name)}, or it is private.", code="no-such-game"
    )
