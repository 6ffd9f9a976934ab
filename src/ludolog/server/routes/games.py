"""Routes that start, find, change and delete games."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Annotated, TypeVar

from fastapi import Query, Request, Response

from ludolog import BadOptions, Game, GameInfo, UnknownRules
from ludolog.errors import quote
from ludolog.server.access import Access, name_or_id
from ludolog.server.bodies import GameTokens, GameUpdate, NewGame, TableInfo
from ludolog.server.parameters import (
    PUBLIC,
    AtGame,
    AtService,
    AtTable,
    Expected,
    Key,
    Name,
    Pending,
)
from ludolog.server.router import Router, long_read
from ludolog.server.threads import WRITE, in_thread
from ludolog.server.tokens import ANONYMOUS
from ludolog.store.seating import entries

T = TypeVar("T")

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
    named: Annotated[str | None, Query(description="Only names that contain this.")] = None,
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
        named=named,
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
    create = partial(access.service.store.create, **body.model_dump(exclude={"public"}), key=key)
    return _add_game(access, create, key, public=body.public)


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


def _add_game(
    access: Access, make: Callable[[], Game], key: str | None, *, public: bool = False
) -> GameTokens:
    try:
        game = make()
    except UnknownRules as error:
        if error.code != UnknownRules.code:  # a broken plug-in is the server's fault
            raise
        raise BadOptions(error.message, code=error.code) from error
    service = access.service
    service.wrote(game.id)
    if key is None:
        tokens = service.tokens.issue(game, public=public)
    else:
        tokens = service.tokens.issue_once(game, key, public=public)
    return GameTokens(name=game.name, tokens=tokens, players=list(game.players))


@router.get("/games/{name}/table", openapi_extra=PUBLIC)
def get_table(access: AtTable) -> TableInfo:
    """Who plays, and with which options. The bots are those of `branch`."""
    game, seating, tokens = access.game, access.service.seating, access.service.tokens
    players, branch, is_open = list(game.players), access.branch, access.seat.is_open
    bots = seating.bots(game.id, branch.id)
    try:
        rules, title, options = (
            game.rules.name,
            game.rules.title,
            game.options.model_dump(mode="json"),
        )
    except UnknownRules:  # the host can still rename such a game, and erase its players
        (listed,) = access.service.store.games(after=game.id - 1, limit=1)
        rules, title, options = listed.rules or "", "", {}
    return TableInfo(
        name=game.name,
        rules=rules,
        title=title or rules,
        players=players,
        options=options,
        bots=[bots.get(seat) for seat in range(len(players))],
        open=is_open,
        branches=len(game.branches()) if is_open else None,
        id=game.id,
        dealer=branch.dealer,
        tags=dict(access.seat.tags),
        spectator_token=None if access.caller == ANONYMOUS else tokens.for_spectators(game.id),
        public=seating.is_public(game.id),
        clock=game.clock,
        player_ids=list(game.player_ids) if access.is_host else None,
    )


@router.patch("/games/{name}")
def update_game(access: AtGame, body: GameUpdate, key: Key = None) -> TableInfo:
    """Change a game's name, players, tags or privacy: all of them, or none. Host only."""
    access.require_host("change a game's name, players, tags or privacy")
    access.service.seating.update(
        access.game.id,
        entries(public=body.public),
        name=body.name,
        players=_by_seat(body.players),
        player_ids=_by_seat(body.player_ids),
        tags=body.tags,
        expect=body.expect,
        key=key,
    )
    return get_table(access)


def _by_seat(given: list[T] | dict[str, T] | None) -> dict[int, T]:
    pairs = enumerate(given) if isinstance(given, list) else (given or {}).items()
    return {int(seat): value for seat, value in pairs}


@router.delete("/games/{name}", status_code=204, response_class=Response)
def delete_game(
    access: AtService, name: Name, expect: Expected = None, key: Key = None
) -> Response:
    """Erase a game, with its tokens and bots. Host only."""
    access.require_host("delete a game")
    # By name, and with no handle, so that a damaged game can be deleted too.
    access.service.store.delete(name_or_id(name), expect=expect, key=key)
    return Response(status_code=204)
