"""Routes that say who plays each seat: the holder of a token, or a bot."""

from typing import Annotated

from fastapi import Path

from ludolog.server.access import GameAccess
from ludolog.server.bodies import GameTokens, NewBot, SeatToken, TableInfo
from ludolog.server.parameters import AtGame
from ludolog.server.router import Router
from ludolog.server.routes.games import get_table

router = Router(tags=["seats"])

SeatNumber = Annotated[int, Path(description="From 0.")]


@router.post("/games/{name}/tokens", status_code=201)
def issue_tokens(access: AtGame) -> GameTokens:
    """New tokens for any stored game. The old ones stop working at once. Host only."""
    access.require_host("issue tokens")
    game = access.game
    tokens = access.service.tokens.issue(game)
    return GameTokens(name=game.name, tokens=tokens, players=list(game.players))


@router.post("/games/{name}/tokens/{seat}", status_code=201)
def replace_token(access: AtGame, seat: SeatNumber) -> SeatToken:
    """A new token for one seat, while the others play on. Host only."""
    access.require_host("issue tokens")
    token = access.service.tokens.replace(access.game, seat)
    return SeatToken(name=access.game.name, seat=seat, token=token)


@router.put("/games/{name}/bots/{seat}")
def seat_bot(access: AtGame, seat: SeatNumber, body: NewBot) -> TableInfo:
    """Give a seat to a bot, which plays it on every branch. Host only."""
    return _set_bot(access, seat, body.bot)


@router.delete("/games/{name}/bots/{seat}")
def unseat_bot(access: AtGame, seat: SeatNumber) -> TableInfo:
    """Take a seat back from its bot. Host only."""
    return _set_bot(access, seat, None)


def _set_bot(access: GameAccess, seat: int, bot: str | None) -> TableInfo:
    access.require_host("give a seat to a bot or take it back")
    access.service.set_bot(access.game, seat, bot)
    return get_table(access)
