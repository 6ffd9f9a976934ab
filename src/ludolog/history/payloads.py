"""What rows hold besides a move or a deal. docs/format.md lists it for each kind of row."""

import json
import os
from typing import Any

from ludolog.errors import CorruptLog
from ludolog.events.codec import pack, unpack
from ludolog.events.values import frozen
from ludolog.projections.clocks import TimeControl, read_clock
from ludolog.projections.setup import Setup, options_data
from ludolog.rules.piles import SEED_BYTES, Dealer
from ludolog.storage.rows import CONTINUING, CREATE, Row


@frozen
class Creation:
    rules: str
    version: int
    seats: int
    #: JSON, which unlike msgpack has no largest integer.
    options: str
    clock: TimeControl | None


def options_json(setup: Setup) -> str:
    return json.dumps(options_data(setup.options))


def creation(setup: Setup, clock: TimeControl | None) -> bytes:
    game = {"rules": setup.rules.name, "version": setup.rules.version, "seats": len(setup.players)}
    # The salt makes this row's checksum the game's own, even if its id and seed are used again.
    more = {"options": options_json(setup), "clock": clock and clock.text, "salt": os.urandom(8)}
    return write(**game, **more, **dealer(setup.dealer))


def dealer(given: Dealer, shuffle: int | None = None) -> dict[str, Any]:
    """`shuffle` is the id of the row that holds its seed, if it shares one."""
    own = {"seed": given.seed.to_bytes(SEED_BYTES, "big"), "recorded": given.recorded}
    return {"manual": given.manual, **({"shuffle": shuffle} if shuffle else own)}


def write(**fields: Any) -> bytes:
    """A map of the fields that are not None."""
    return pack({name: value for name, value in fields.items() if value is not None})


def read(row: Row) -> dict[str, Any]:
    data = unpack(row.payload)
    if not isinstance(data, dict):
        raise CorruptLog(f"Event {row.id} has a payload that cannot be read.", event=row.id)
    return data


def read_creation(row: Row) -> Creation:
    made = read(row)
    clock = read_clock(made["clock"]) if "clock" in made else None
    return Creation(made["rules"], made["version"], made["seats"], made["options"], clock)


def read_dealer(row: Row) -> tuple[bool, int]:
    """Whether the dealer that a row gives is manual, and the id of the row that holds its seed."""
    made = read(row)
    return made["manual"], row.id if row.kind == CREATE else made.get("shuffle") or row.id


def read_shuffle(row: Row) -> Dealer:
    made = read(row)
    return Dealer(int.from_bytes(made["seed"], "big"), recorded=made["recorded"])


# An event that is played again has its first id in front of its payload's other parts.


def split_origin(row: Row) -> tuple[int, bytes]:
    """The id that an event had when it was first played, and its payload then."""
    parts = unpack(row.payload) if row.kind in CONTINUING else None
    if type(parts) is tuple and parts and type(parts[0]) is int:
        return parts[0], pack(parts[1:])
    return row.id, row.payload


def with_origin(row: Row) -> bytes:
    """The payload for playing an event again."""
    origin, payload = split_origin(row)
    return pack((origin, *unpack(payload)))
