"""Routes that start games and seat their players."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path

from ludolog.errors import BadOptions, UnknownRules
from ludolog.rules.registry import find_rules, installed_names
from ludolog.server.access import Visit, require_host
from ludolog.server.bodies import Identity, NewBot, NewGame, RulesInfo, Seating, TableInfo
from ludolog.server.parameters import PUBLIC, AtGame, Calling, Key, Serving
from ludolog.store.reports import GameInfo

router = APIRouter(tags=["hosting"])

SeatNumber = Annotated[int, Path(description="From 0.")]


@router.get("/me", openapi_extra=PUBLIC)
def identify(caller: Calling) -> Identity:
    """Whose token this is."""
    if caller.seat is not None:
        return Identity(role="seat", game=caller.game, seat=caller.seat)
    return Identity(role="host" if caller.is_host else "spectator", game=None, seat=None)


@router.get("/rules", openapi_extra=PUBLIC)
def list_rules(service: Serving, _: Calling) -> list[RulesInfo]:
    """The games that can be started."""
    own, found = service.store._shelf.own_rules, {}
    for name in sorted({*installed_names(), *(rules.name for rules in own)}):
        with suppress(UnknownRules):  # one broken plug-in must not hide the others
            rules = find_rules(name, None, own)
            found[rules.name] = RulesInfo(
                name=rules.name,
                title=rules.title or rules.name,
                version=rules.version,
                summary=rules.summary,
                players=list(rules.player_counts),
                options=rules.options_type.model_json_schema(),
            )
    return list(found.values())


@router.get("/bots", openapi_extra=PUBLIC)
def list_bots(service: Serving, _: Calling) -> list[str]:
    """The bots that a seat can be given to."""
    return service.bots.names


@router.get("/games")
def list_games(service: Serving, caller: Calling) -> list[GameInfo]:
    """Every stored game, oldest first. Host only."""
    require_host(caller, "list the games")
    return service.store.games()


@router.post("/games", status_code=201)
def create_game(service: Serving, caller: Calling, body: NewGame, key: Key = None) -> Seating:
    """Start a game, and get a token for each seat. Host only."""
    require_host(caller, "start a game")
    try:
        game = service.store.create(**dict(body), key=key)
    except UnknownRules as error:
        if error.code != UnknownRules.code:
            raise
        raise BadOptions(error.message, code=error.code) from error  # the caller's slip, this time
    tokens = service.tokens.issue(game) if key is None else service.tokens.issue_once(game, key)
    return Seating(name=game.name, tokens=tokens)


@router.post("/games/{name}/tokens", status_code=201)
def issue_tokens(service: Serving, visit: AtGame) -> Seating:
    """New tokens for any stored game. The old ones stop working at once. Host only."""
    require_host(visit.caller, "issue tokens")
    tokens = service.tokens.issue(visit.game)
    service.watch.wake(visit.game.name)
    return Seating(name=visit.game.name, tokens=tokens)


@router.get("/games/{name}/table", openapi_extra=PUBLIC)
def get_table(service: Serving, visit: AtGame) -> TableInfo:
    """Who plays, and with which options."""
    game = visit.game
    bots = service.bots.seated(game.name)
    return TableInfo(
        name=game.name,
        rules=game.rules.name,
        title=game.rules.title or game.rules.name,
        players=list(game.players),
        options=game._branch.table.options.model_dump(mode="json"),
        bots=[bots.get(seat) for seat in range(len(game.players))],
        open=visit.is_open,
    )


@router.put("/games/{name}/bots/{seat}")
def seat_bot(service: Serving, visit: AtGame, seat: SeatNumber, body: NewBot) -> TableInfo:
    """Give a seat to a bot, which plays it on every branch. Host only."""
    service.bots.seat(visit.game.name, _bot_seat(visit, seat), body.bot)
    return get_table(service, visit)


@router.delete("/games/{name}/bots/{seat}")
def unseat_bot(service: Serving, visit: AtGame, seat: SeatNumber) -> TableInfo:
    """Take a seat back from its bot. Host only."""
    service.bots.unseat(visit.game.name, _bot_seat(visit, seat))
    return get_table(service, visit)


def _bot_seat(visit: Visit, seat: int) -> int:
    require_host(visit.caller, "give a seat to a bot or take it back")
    return visit.game._branch.table.check_seat(seat)
