"""The service as an ASGI app."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from fastapi import FastAPI

import ludolog
from ludolog import BadOptions, Store
from ludolog.bots import Bot
from ludolog.errors import quote
from ludolog.server.host_token import new_token, token_from_environment
from ludolog.server.limits import Limits
from ludolog.server.middleware import Middleware
from ludolog.server.refusals import RESPONSES, handle_errors
from ludolog.server.routes import about, feed, games, page, playing, reading, seats, study
from ludolog.server.service import Service

_DESCRIPTION = """\
Play, watch and travel through the games in one store.

A bearer token makes the caller the host, or a seat or a spectator of one game. Only a public game
can be watched without one.
Branching, other branches, other seats' views and records show the future or a secret, so they are
the host's until the `main` branch is over. Every error is `{code, message}`."""


def create_app(
    store: Store,
    *,
    token: str | None = None,
    limits: Limits | None = None,
    bots: Mapping[str, Bot] | None = None,
) -> FastAPI:
    """An app to run, or to mount in your own. Its bots and streams end when the store is closed.

    The host's `token` is by default that in LUDOLOG_TOKEN, or else one is made and printed.
    `bots` are your own, by name, to offer beside the built-in ones.
    """
    if not isinstance(store, Store):
        raise BadOptions(f"create_app takes a Store from ludolog.open, not {quote(store)}.")
    if token is None and (token := token_from_environment()) is None:
        token = new_token()
        print(f"Host token: {token}", flush=True)
    service = Service(store, token, limits or Limits(), bots or {})

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        service.start()  # again, if the app has been run before
        try:
            yield
        finally:
            service.stop()

    app = FastAPI(
        title="ludolog",
        version=ludolog.__version__,
        description=_DESCRIPTION,
        lifespan=lifespan,
        responses=RESPONSES,
        generate_unique_id_function=lambda route: route.name,
        servers=[{"url": "."}],  # relative, since a proxy may have taken a prefix off the path
        root_path_in_servers=False,
        docs_url=None,  # these two pages would load their scripts from elsewhere
        redoc_url=None,
    )
    app.state.service = service
    app.add_middleware(Middleware, limits=service.limits)
    handle_errors(app)
    for routes in (playing, reading, page, games, seats, study, feed, about):
        app.include_router(routes.router)
    service.start()
    return app
