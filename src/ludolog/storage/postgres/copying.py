"""A whole store, out of PostgreSQL and into it."""

import time
from collections.abc import Iterable, Iterator

from ludolog.errors import StorageError
from ludolog.storage.backend import DUMPED, Batch
from ludolog.storage.postgres import schema
from ludolog.storage.postgres.connections import IN_USE, Connection, Connections

# The server takes a moment to notice that a connection has been closed.
_CLOSING_SECONDS = 1
_ORDER = {"events": "game, id", "feed": "number"}
# These get the numbers that a reader of the feed would have given them at that moment.
_UNNUMBERED = """SELECT
    (SELECT coalesce(max(number), 0) FROM ludolog.feed) + row_number() OVER (ORDER BY arrival),
    game, revision, to_act, tag FROM ludolog.unnumbered ORDER BY arrival"""


def dump(connections: Connections) -> Iterator[Batch]:
    queries = []
    for table in DUMPED:
        queries.append((table, f"{schema.selection(table)} ORDER BY {_ORDER.get(table, 1)}"))
        if table == "feed":
            queries.append((table, _UNNUMBERED))
    with connections.snapshot() as db:
        for table, query in queries:
            for rows in connections.batches(db, query):
                yield table, rows


def load(connections: Connections, batches: Iterable[Batch]) -> None:
    own = connections.own
    tables = ", ".join(f"ludolog.{name}" for name in schema.TABLES if name != "store")

    def replace(db: Connection) -> None:
        with db.transaction():
            _keep_others_out(connections, db)
            db.execute(
                own(f"""SET LOCAL synchronous_commit = on;
                ALTER TABLE ludolog.events DISABLE TRIGGER USER;
                TRUNCATE {tables};
                ALTER TABLE ludolog.events ENABLE TRIGGER USER""")
            )
            for table, rows in batches:
                connections.copy(db, table, rows)
            ((newest,),) = db.execute(own("SELECT coalesce(max(game), 0) FROM ludolog.events"))
            db.execute(
                own(f"""{schema.FILL_PLAYING};
                ALTER SEQUENCE ludolog.game_ids RESTART {newest + 1};
                ANALYZE {tables}""")
            )

    connections.drop_pool()
    with connections.alone() as db:
        connections.run(db, replace, repeatable=False)


def _keep_others_out(connections: Connections, db: Connection) -> None:
    """A program that had the store open would go on with what it remembers of the old games."""
    deadline = time.monotonic() + _CLOSING_SECONDS
    lock = "SELECT pg_try_advisory_xact_lock($1, $2)"
    while db.execute(lock, (connections.lock, IN_USE)).fetchone() != (True,):
        if time.monotonic() > deadline:
            message = f"{connections.location} is in use. Stop every program that has it open."
            raise StorageError(message, code="in-use")
        time.sleep(0.02)
