"""A `Write` as one call of the function `APPEND`, which is in `schema`."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import psycopg
from psycopg.errors import DeadlockDetected, UniqueViolation

from ludolog.storage.backend import FORMAT, Write
from ludolog.storage.postgres.connections import Connection, Connections
from ludolog.storage.rows import DELETE, NAME, NO_TAIL, PLAYER, PLAYER_ID

_APPEND = f"SELECT ludolog.append_{FORMAT}($1, $2, $3, $4, $5, $6, $7)"
_as_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, default=lambda data: "\\x" + data.hex()
).encode


def append(connections: Connections, writes: Sequence[Write]) -> bool:
    sql = connections.own(_APPEND)

    def stored(db: Connection, write: Write) -> bool:
        return db.execute(sql, _arguments(write)).fetchone() == (True,)

    def work(db: Connection) -> bool:
        try:
            if len(writes) == 1:
                return stored(db, writes[0])
            with db.transaction():
                if all(stored(db, write) for write in writes):
                    return True
                raise psycopg.Rollback
        except (UniqueViolation, DeadlockDetected) as error:
            # A rival has taken the name or the key since it was checked.
            if isinstance(error, UniqueViolation) and error.diag.table_name != "games":
                raise
        return False

    return connections.use(work, repeatable=False)


def _arguments(write: Write) -> tuple[object, ...]:
    heads = (head for head in write.heads.values() if head is not None)
    tables = (_as_json(_objects(rows)) for rows in (write.rows, write.feed, heads))
    more = {name: value for name, value in _more(write).items() if value}
    return write.game, write.tail.id, write.tail.checksum, *tables, _as_json(more) if more else None


def _more(write: Write) -> dict[str, object]:
    """What an ordinary move does not have."""
    name = write.metadata.get((NAME, ""))
    return {
        "name": name and name.lookup,
        "key": write.tail == NO_TAIL and write.rows and write.rows[0].key,
        "deleted": bool(write.rows) and write.rows[-1].kind == DELETE,
        "unless_opened": write.unless_opened,
        "seats": any(kind in (PLAYER, PLAYER_ID) for kind, _ in write.metadata),
        "metadata": [
            {"kind": kind, "key": key} if entry is None else entry._asdict()
            for (kind, key), entry in write.metadata.items()
        ],
        "headless": [branch for branch, head in write.heads.items() if head is None],
        "branches": list(write.results),
        "results": [row._asdict() for rows in write.results.values() for row in rows],
        "only_code": write.only_code,
        "snapshots": _objects(write.snapshots),
    }


def _objects(rows: Iterable[NamedTuple]) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows]
