"""A whole store, out of PostgreSQL and into it."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from ludolog.storage.backend import Batch, in_use
from ludolog.storage.postgres import opening, schema
from ludolog.storage.postgres.connections import IN_USE, Connection, Connections, in_batches
from ludolog.storage.queries import FILL_PLAYING, selection
from ludolog.storage.rows import COLUMNS

# The server takes a moment to notice that a connection has been closed.
_CLOSING_SECONDS = 1
# These get the numbers that a reader of the feed would have given them at that moment.
_UNNUMBERED = """SELECT
    (SELECT coalesce(max(number), 0) FROM feed) + row_number() OVER (ORDER BY arrival),
    game, revision, to_act, tag FROM ludolog.unnumbered ORDER BY arrival"""


def dump(connections: Connections) -> Iterator[Batch]:
    """It is in the current format, whichever the store has."""

    def tables(db: Connection) -> Iterator[tuple[str, Iterable[Any]]]:
        version, missing = connections.run(db, partial(opening.inspect, connections))
        left_out = [*missing, "branch_heads", "results"] if version == 2 else missing
        for table in (table for table in COLUMNS if table not in left_out):
            yield table, connections.scan(db, f"{selection(table)} ORDER BY 1, 2")
        yield "feed", connections.scan(db, _UNNUMBERED)
        if version == 2:
            yield from opening.new_in_format_3(connections, db, "heads", missing)

    with connections.snapshot() as db:
        for table, rows in tables(db):
            yield from ((table, batch) for batch in in_batches(rows))


def load(connections: Connections, batches: Iterable[Batch], first: Callable[[], object]) -> None:
    own = connections.own
    tables = ", ".join(f"ludolog.{name}" for name in schema.TABLES if name != "store")

    def replace(db: Connection) -> None:
        _check_unused(connections, db)
        with db.transaction():
            db.execute(own("LOCK ludolog.games IN EXCLUSIVE MODE"))  # which stops every writer
            first()
            db.execute(
                own(f"""SET LOCAL synchronous_commit = on;
                ALTER TABLE ludolog.events DISABLE TRIGGER USER;
                TRUNCATE {tables};
                ALTER TABLE ludolog.events ENABLE TRIGGER USER""")
            )
            for table, rows in batches:
                connections.insert(db, table, rows)
            ((newest,),) = db.execute(own("SELECT coalesce(max(game), 0) FROM events"))
            db.execute(
                own(f"""{FILL_PLAYING};
                ALTER SEQUENCE ludolog.game_ids RESTART {newest + 1};
                ANALYZE {tables}""")
            )

    connections.drop_pool()
    with connections.alone() as db:
        connections.run(db, replace, repeatable=False)


def _check_unused(connections: Connections, db: Connection) -> None:
    deadline = time.monotonic() + _CLOSING_SECONDS
    lock = "SELECT pg_try_advisory_xact_lock($1, $2)"
    while db.execute(lock, (connections.lock, IN_USE)).fetchone() != (True,):
        if time.monotonic() > deadline:
            raise in_use(connections.location)
        time.sleep(0.02)
