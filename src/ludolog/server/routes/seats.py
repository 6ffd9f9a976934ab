"""Routes that say who plays each seat: the holder of a token, or a bot."""

from typing import Annotated

from fastapi import Path

from ludolog.names import MAIN
from ludolog.server.access import GameAccess
from ludolog.server.bodies import (
    GameTokens,
    NewBot,
    NewPlayer,
    SeatToken,
    SpectatorToken,
    TableInfo,
)
from ludolog.server.parameters import AtGame, AtTable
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


@router.post("/games/{name}/tokens/spectators", status_code=201)
def replace_spectator_token(access: AtGame) -> SpectatorToken:
    """A new token for the spectators. The old one stops working at once. Host only."""
    access.require_host("issue tokens")
    token = access.service.tokens.replace_spectators(access.game)
    return SpectatorToken(name=access.game.name, token=token)


@router.post("/games/{name}/tokens/{seat}", status_code=201)
def replace_token(access: AtGame, seat: SeatNumber, body: NewPlayer | None = None) -> SeatToken:
    """A new token for one seat. With a body, the seat also goes to that player. Host only."""
    access.require_host("issue tokens")
    player, player_id = (body.player, body.player_id) if body else (None, None)
    token = access.service.tokens.replace(access.game, seat, player, player_id)
    return SeatToken(name=access.game.name, seat=seat, token=token)


@router.put("/games/{name}/bots/{seat}")
def seat_bot(access: AtTable, seat: SeatNumber, body: NewBot) -> TableInfo:
    """Give a seat to a bot: on every branch, or only on a `branch` other than `main`.

    For the host, and for a seat on a branch that it started.
    """
    return _set_bot(access, seat, body.bot)


@router.delete("/games/{name}/bots/{seat}")
def unseat_bot(access: AtTable, seat: SeatNumber) -> TableInfo:
    """Take a seat back from its bot, on the same terms."""
    return _set_bot(access, seat, None)


def _set_bot(access: GameAccess, seat: int, bot: str | None) -> TableInfo:
    on = access.branch
    if on.owner is None or on.owner != access.caller.seat:
        access.require_host("give a seat to a bot or take it back")
    branch = None if on.name == MAIN else on.id
    access.service.set_bot(access.game, seat, bot, branch)
    return get_table(access)
