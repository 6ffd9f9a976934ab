"""Routes that start games and seat their players."""

from typing import Annotated

from fastapi import Path

from ludolog import BadOptions, GameInfo, UnknownRules
from ludolog.server.access import GameAccess
from ludolog.server.bodies import Identity, NewBot, NewGame, RulesInfo, Seating, TableInfo
from ludolog.server.parameters import PUBLIC, AtGame, AtService, Key
from ludolog.server.router import Router, long_read

router = Router(tags=["hosting"])

SeatNumber = Annotated[int, Path(description="From 0.")]


@router.get("/me", openapi_extra=PUBLIC)
def identify(access: AtService) -> Identity:
    """Whose token this is."""
    caller = access.caller
    if caller.game is not None:
        return Identity(
            role="seat", game=access.service.store.game(caller.game).name, seat=caller.seat
        )
    return Identity(role="host" if caller.is_host else "spectator", game=None, seat=None)


@router.get("/rules", openapi_extra=PUBLIC)
def list_rules(access: AtService) -> list[RulesInfo]:
    """The games that can be started."""
    return [
        RulesInfo(
            name=rules.name,
            title=rules.title or rules.name,
            version=rules.version,
            summary=rules.summary,
            players=list(rules.player_counts),
            options=rules.options_type.model_json_schema(),
        )
        for rules in access.service.store.rules()
    ]


@router.get("/bots", openapi_extra=PUBLIC)
def list_bots(access: AtService) -> list[str]:
    """The bots that a seat can be given to."""
    return list(access.service.bots)


@router.get("/games")
@long_read
def list_games(access: AtService) -> list[GameInfo]:
    """Every stored game, oldest first. Host only."""
    access.require_host("list the games")
    return access.service.store.games()


@router.post("/games", status_code=201)
def create_game(access: AtService, body: NewGame, key: Key = None) -> Seating:
    """Start a game, and get a token for each seat. Host only."""
    access.require_host("start a game")
    try:
        game = access.service.store.create(**dict(body), key=key)
    except UnknownRules as error:
        if error.code != UnknownRules.code:
            raise
        raise BadOptions(error.message, code=error.code) from error  # the caller's slip, this time
    tokens = (
        access.service.tokens.issue(game)
        if key is None
        else access.service.tokens.issue_once(game, key)
    )
    return Seating(name=game.name, tokens=tokens)


@router.post("/games/{name}/tokens", status_code=201)
def issue_tokens(access: AtGame) -> Seating:
    """New tokens for any stored game. The old ones stop working at once. Host only."""
    access.require_host("issue tokens")
    tokens = access.service.tokens.issue(access.game)
    access.service.wrote(access.game.id)
    return Seating(name=access.game.name, tokens=tokens)


@router.get("/games/{name}/table", openapi_extra=PUBLIC)
def get_table(access: AtGame) -> TableInfo:
    """Who plays, and with which options."""
    game = access.game
    bots = access.service.seating.bots(game.id)
    return TableInfo(
        name=game.name,
        rules=game.rules.name,
        title=game.rules.title or game.rules.name,
        players=list(game.players),
        options=game.options.model_dump(mode="json"),
        bots=[bots.get(seat) for seat in range(len(game.players))],
        open=access.seat.is_open,
    )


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
