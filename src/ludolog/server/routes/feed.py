"""Routes that follow one branch, or every game: as a list, or as server-sent events."""

import asyncio
from contextlib import suppress
from typing import Annotated, Any

from fastapi import Header, Query, Response

from ludolog import Change, Conflict
from ludolog.errors import quote
from ludolog.server.access import no_such_game
from ludolog.server.parameters import (
    PUBLIC,
    AtBranch,
    AtService,
    Authorization,
    Labelled,
    Name,
    Pending,
)
from ludolog.server.router import Router, long_read
from ludolog.server.streams import CHUNK_SIZE, ChangeStream, Chunk, chunk_of
from ludolog.server.threads import LONG_READ, in_thread
from ludolog.server.tokens import ANONYMOUS, HOST
from ludolog.server.watcher import EVERY_GAME

router = Router(tags=["following"])

Since = Annotated[int, Query(ge=0, description="A revision: only later commands are given.")]

#: The id of the beginning of the feed, which has no cursor.
_START = "start"
_MESSAGE = {
    "type": "object",
    "properties": {
        "id": {"type": "string", "description": "The revision, or in the feed the cursor."},
        "event": {"const": "end", "description": "Only on the last message."},
        "data": {"type": "string", "description": "JSON: a Change, or at the end why it ends."},
    },
}
_STREAM: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {ChangeStream.media_type: {"schema": _MESSAGE}}}},
}


@router.get("/games/{name}/changes", openapi_extra=PUBLIC)
@long_read
def list_changes(
    access: AtBranch, since: Since = 0, limit: int | None = None, labels: Labelled = False
) -> list[Change]:
    """Every command on the branch after a revision: what a stream would send."""
    return access.seat.changes(since, limit=limit, labels=labels)


@router.get("/games/{name}/stream", openapi_extra=PUBLIC, **_STREAM)
def stream(
    access: AtBranch,
    authorization: Authorization,
    name: Name,
    since: Since = 0,
    labels: Labelled = False,
    last: Annotated[
        int | None, Header(alias="Last-Event-ID", ge=0, description="In place of `since`.")
    ] = None,
) -> Response:
    """Server-sent events: a Change for each command, with its revision as the event's id.

    The last message, if the server ends the stream, is an `end` event with `{code, message}`.
    """
    service, game = access.service, access.game
    since = since if last is None else last
    if since > game.revision:  # as after a restore from a backup; silence would lose commands
        message = f"The branch is at revision {game.revision}, and has not reached {quote(since)}."
        raise Conflict(message, code="unknown-revision")

    sent = service.seating.checksum(game.id, since)

    def read(revision: int) -> Chunk | None:
        nonlocal sent
        chunk = service.streams.backlogs.after(revision, access, labels)
        # The checks come second, so that nothing is sent that was written after one began to fail.
        try:
            caller = service.tokens.identify(authorization)
        finally:
            _ = game.revision  # tokens go with a deleted game, and the deletion is the news
        if caller == ANONYMOUS and not service.seating.is_public(game.id):
            raise no_such_game(name)
        if sent != service.seating.checksum(game.id, revision):
            message = "The store has gone back to an earlier time. Read the game afresh."
            raise Conflict(message, code="unknown-revision")
        if chunk:
            sent = service.seating.checksum(game.id, chunk.last)
        return chunk

    return ChangeStream(service.streams, access.caller, game.id, read, since)


@router.get("/changes")
async def list_feed(
    pending: Pending,
    after: Annotated[str | None, Query(description="The last `cursor` seen.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 1000,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for a first one.")] = 0,
) -> list[Change]:
    """The next commands of all games, with every secret. Host only."""
    service = pending.service

    def read() -> list[Change]:
        pending.admit().require_host("follow all games")
        return service.store.changes(after, limit=limit)

    changes = await in_thread(read, LONG_READ)
    if changes or not wait:
        return changes
    # It waits as a stream does, and holds no thread.
    with service.streams.listening(HOST, EVERY_GAME) as changed, suppress(TimeoutError):
        async with asyncio.timeout(wait):
            while not (changes := await in_thread(read, LONG_READ)):
                if service.streams.is_closed:
                    break
                await changed.wait()
                changed.clear()
    return changes


@router.get("/stream", **_STREAM)
def stream_feed(
    access: AtService,
    after: Annotated[str | None, Query(description="The last `cursor` seen, or `now`.")] = None,
    last: Annotated[
        str | None, Header(alias="Last-Event-ID", description="In place of `after`.")
    ] = None,
) -> Response:
    """Server-sent events: a Change for each command of any game, with its cursor as the id.

    They hold every secret. Host only.
    """
    access.require_host("follow all games")
    store = access.service.store
    after, opening = last or after, ""
    if after == "now":  # a client that reconnects before the first change needs an id too
        after = store.cursor or _START
        opening = f"id: {after}\n"
    after = None if after == _START else after
    store.changes(after, limit=1)  # a bad cursor is refused before the stream starts

    def read(cursor: str | None) -> Chunk | None:
        return chunk_of(store.changes(cursor, limit=CHUNK_SIZE))

    return ChangeStream(access.service.streams, HOST, EVERY_GAME, read, after, opening)
