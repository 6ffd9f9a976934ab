"""`ludolog serve`."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import ludolog
from ludolog.cli import failures, output, urls
from ludolog.cli.options import Database
from ludolog.errors import BadOptions

if TYPE_CHECKING:
    from fastapi import FastAPI

# A request holds a thread while it waits for another program's write, so it must not wait long.
_BUSY_SECONDS = 5


def serve(
    given: Database,
    host: Annotated[
        str,
        typer.Option(
            "--host", metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in."
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
    readonly: Annotated[
        bool, typer.Option("--readonly", help="Show the games, and refuse every write.")
    ] = False,
    workers: Annotated[
        int,
        typer.Option("--workers", metavar="N", min=1, max=256, help="Serve from N processes."),
    ] = 1,
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Replace the host's token, and so its link.")
    ] = False,
) -> None:
    """Serve the games over HTTP, with a page to play on.

    The host's token is taken from LUDOLOG_TOKEN, or else made once and kept in FILE.token beside
    the database. PostgreSQL needs LUDOLOG_TOKEN. The database is made if it is missing. Ctrl-C
    stops the server. It needs the extra 'server'.
    """
    with failures.needs_extra("server"):
        from ludolog.server import create_app, host_token, running

    chosen, is_url = host_token.token_from_environment(), urls.is_url(given.db)
    if chosen and new_token:
        raise failures.WrongUsage("The token is the one in LUDOLOG_TOKEN: change it there.")
    if is_url and not chosen:
        message = (
            "With PostgreSQL, put the host's token in LUDOLOG_TOKEN, the same on every server."
        )
        raise BadOptions(message, code="bad-token")
    if workers > 1 and (given.db == ":memory:" or os.name != "posix"):
        raise failures.WrongUsage(
            "--workers needs Linux or macOS, and a store that is not :memory:."
        )

    running.allow_more_files()
    with running.listen(host, port) as listener, _open(given, readonly) as store:
        token = chosen or _kept_token(given, replace=new_token)
        address = running.address_of(listener)
        link = f"{address}/#token={'$LUDOLOG_TOKEN' if chosen else token}"
        # uvicorn raises its signal again once it has stopped, and the store must still be closed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if workers == 1:
                run = partial(running.Server(create_app(store, token=token)).run, [listener])
            else:
                open_app = partial(_open_app, given, readonly, token)
                run = partial(running.run_workers, open_app, listener, workers)
            output.say(f"Serving {urls.shown(given.db)} at ", (address, "bold"), " until Ctrl-C")
            output.say("Host token:  ", "the one in LUDOLOG_TOKEN" if chosen else token)
            output.say("Host's page: ", (link, "bold"))
            output.flush()
            run()


def _open(given: Database, readonly: bool) -> ludolog.Store:
    return given.open(create=True, readonly=readonly, timeout=_BUSY_SECONDS)


@contextmanager
def _open_app(given: Database, readonly: bool, token: str) -> Iterator["FastAPI"]:
    from ludolog.server import create_app

    with _open(given, readonly) as store:
        yield create_app(store, token=token)


def _kept_token(given: Database, *, replace: bool) -> str:
    from ludolog.server import host_token

    if given.db == ":memory:":
        return host_token.new_token()
    path = Path(f"{given.location}.token")
    try:
        return host_token.token_from_file(path, replace=replace)
    except OSError as error:
        reason = f"Cannot keep the host's token in {path}: {error.strerror}."
        if replace:  # the old token would come back at the next start
            raise BadOptions(reason, code="bad-token") from error
        output.say(f"{reason} This one lasts until the server stops.", err=True)
        return host_token.new_token()
