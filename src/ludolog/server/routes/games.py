"""Routes that start, find, change and delete games."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import Query, Request, Response

from ludolog import BadOptions, Conflict, Game, GameInfo, NotFound, UnknownRules
from ludolog.errors import quote
from ludolog.server.access import Access, admit_to_game
from ludolog.server.bodies import GameTokens, GameUpdate, NewGame, TableInfo
from ludolog.server.parameters import (
    PUBLIC,
    AtGame,
    AtService,
    Authorization,
    Expected,
    Key,
    Name,
    Pending,
)
from ludolog.server.router import Router, long_read
from ludolog.server.threads import WRITE, in_thread
from ludolog.server.tokens import ANONYMOUS

router = Router(tags=["games"])

_RECORD = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}


@router.get("/games")
@long_read
def list_games(
    access: AtService,
    player: Annotated[str | None, Query(description="Only this player's.")] = None,
    awaiting: Annotated[str | None, Query(description="Only where this player is to move.")] = None,
    over: bool | None = None,
    rules: str | None = None,
    tags: Annotated[list[str] | None, Query(description="Each as NAME=VALUE.")] = None,
    updated_before: datetime | None = None,
    limit: int | None = None,
    after: Annotated[int | None, Query(description="The last `id` of the page before.")] = None,
    newest_first: bool = False,
) -> list[GameInfo]:
    """The stored games that pass every filter, oldest first. Host only."""
    access.require_host("list the games")
    return access.service.store.games(
        player=player,
        awaiting=awaiting,
        over=over,
        rules=rules,
        tags=dict(map(_tag, tags)) if tags else None,
        updated_before=updated_before,
        limit=limit,
        after=after,
        newest_first=newest_first,
    )


def _tag(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadOptions(f"A tag is given as NAME=VALUE, not {quote(text)}.", code="bad-tag")
    return name, value


@router.post("/games", status_code=201)
def create_game(access: AtService, body: NewGame, key: Key = None) -> GameTokens:
    """Start a game, and get a token for each seat. Host only."""
    access.require_host("start a game")
    return _add_game(access, partial(access.service.store.create, **dict(body), key=key), key)


@router.post("/records", status_code=201, openapi_extra={"requestBody": _RECORD})
async def import_record(
    request: Request,
    pending: Pending,
    name: Annotated[str | None, Query(description="By default, one like `rune-3`.")] = None,
    key: Key = None,
) -> GameTokens:
    """Store the game in a record, which is the body, and get a token for each seat. Host only."""
    service = pending.service
    access = await in_thread(pending.admit)
    access.require_host("import a record")  # before the body, which may be large, is read
    store_it = partial(service.store.import_record, await request.body(), name, key=key)
    return await in_thread(partial(_add_game, access, store_it, key), WRITE)


def _add_game(access: Access, make: Callable[[], Game], key: str | None) -> GameTokens:
    try:
        game = make()
    except UnknownRules as error:
        if error.code != UnknownRules.code:  # a broken plug-in is the server's fault
            raise
        raise BadOptions(error.message, code=error.code) from error
    service = access.service
    service.wrote(game.id)
    tokens = service.tokens.issue(game) if key is None else service.tokens.issue_once(game, key)
    return GameTokens(name=game.name, tokens=tokens, players=list(game.players))


@router.get("/games/{name}/table", openapi_extra=PUBLIC)
def get_table(access: AtGame) -> TableInfo:
    """Who plays, and with which options."""
    game, players = access.game, list(access.game.players)
    bots, has_token = access.service.seating.bots(game.id), access.caller != ANONYMOUS
    return TableInfo(
        name=game.name,
        rules=game.rules.name,
        title=game.rules.title or game.rules.name,
        players=players,
        options=game.options.model_dump(mode="json"),
        bots=[bots.get(seat) for seat in range(len(players))],
        open=access.seat.is_open,
        id=game.id,
        dealer=game.dealer,
        tags=dict(access.seat.tags),
        spectator_token=access.service.tokens.for_spectators(game.id) if has_token else None,
    )


@router.patch("/games/{name}")
def update_game(
    access: AtService, authorization: Authorization, name: Name, body: GameUpdate, key: Key = None
) -> TableInfo:
    """Change a game's name, players or tags: all of them, or none. Host only."""
    given = body.players or {}
    pairs = enumerate(given) if isinstance(given, list) else given.items()
    players = {int(seat): name for seat, name in pairs}

    def update(called: str, expect: int | None) -> TableInfo:
        found = admit_to_game(access.service, authorization, called, key)
        found.require_host("change a game's name, players or tags")
        found.game.update(name=body.name, players=players, tags=body.tags, expect=expect, key=key)
        access.service.wrote(found.game.id)
        return get_table(found)

    try:
        return update(name, body.expect)
    except NotFound as error:
        if error.code == "no-such-game" and key is not None and body.name is not None:
            # The first try may have renamed it. Only a used key gets past a revision of 0.
            with suppress(NotFound, Conflict):
                return update(body.name, expect=0)
        raise


@router.delete("/games/{name}", status_code=204, response_class=Response)
def delete_game(
    access: AtService, name: Name, expect: Expected = None, key: Key = None
) -> Response:
    """Erase a game, with its tokens and bots. Host only."""
    access.require_host("delete a game")
    # By name, and with no handle, so that a damaged game can be deleted too.
    access.service.store.delete(name, expect=expect, key=key)
    return Response(status_code=204)
