"""`ludolog serve`."""

import os
import signal
from contextlib import suppress
from typing import Annotated

import typer

import ludolog
from ludolog.cli import failures, output
from ludolog.cli.options import DEFAULT_DB, Db, OwnRules
from ludolog.cli.plugins import own_rules

# Requests take turns at the store, so none should wait long for another program's write.
_BUSY_SECONDS = 5


def serve(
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
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Serve the games over HTTP, with a page to play on.

    The host's token is taken from LUDOLOG_TOKEN, or else made and printed. The database is made
    if it is missing. Ctrl-C stops the server. It needs the extra 'server'.
    """
    with failures.needs_extra("server"):
        from ludolog.server import create_app, running, tokens

    given = tokens.token_from_environment()
    token, rules = tokens.check_host_token(given or tokens.new_token()), own_rules(own)
    with (
        running.listen(host, port) as listener,
        ludolog.open(
            os.path.expanduser(db), rules=rules, readonly=readonly, timeout=_BUSY_SECONDS
        ) as store,
    ):
        server = running.Server(create_app(store, token=token))
        address = running.address_of(listener)
        link = f"{address}/#token={'$LUDOLOG_TOKEN' if given else token}"
        output.say(f"Serving {db} at ", (address, "bold"), " until Ctrl-C")
        output.say("Host token:  ", "the one in LUDOLOG_TOKEN" if given else token)
        output.say("Host's page: ", (link, "bold"))
        output.flush()
        # uvicorn raises its signal again once it has stopped, and the store must still be closed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run([listener])
