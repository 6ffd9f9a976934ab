"""The payloads of the rows that are not moves or deals."""

import json
from typing import Any

from ludolog.errors import CorruptLog
from ludolog.events.codec import pack, unpack
from ludolog.events.values import frozen
from ludolog.projections.setup import Setup, options_data
from ludolog.rules.piles import SEED_BYTES, Dealer
from ludolog.storage.rows import CREATE, Row


@frozen
class Creation:
    rules: str
    version: int
    seats: int
    #: JSON, which unlike msgpack has no largest integer.
    options: str


def _shuffle(dealer: Dealer) -> dict[str, Any]:
    return {"seed": dealer.seed.to_bytes(SEED_BYTES, "big"), "recorded": dealer.recorded}


def options_json(setup: Setup) -> str:
    return json.dumps(options_data(setup.options))


def creation(setup: Setup) -> bytes:
    game = {"rules": setup.rules.name, "version": setup.rules.version, "seats": len(setup.players)}
    dealing = {"manual": setup.dealer.manual, **_shuffle(setup.dealer)}
    return pack({**game, "options": options_json(setup), **dealing})


def branch(dealer: Dealer, shuffle: int | None) -> bytes:
    """`shuffle` is the id of the row that holds the branch's seed, if it has none of its own."""
    return pack(
        {"manual": dealer.manual, **({"shuffle": shuffle} if shuffle else _shuffle(dealer))}
    )


def write(**fields: Any) -> bytes:
    """A map of the fields that are not None. docs/storage.md lists them for each kind of row."""
    return pack({name: value for name, value in fields.items() if value is not None})


def read(row: Row) -> dict[str, Any]:
    data = unpack(row.payload)
    if not isinstance(data, dict):
        raise CorruptLog(f"Event {row.id} has a payload that cannot be read.", event=row.id)
    return data


def read_creation(row: Row) -> Creation:
    made = read(row)
    # A file of format 1 that is open read-only still has the names here.
    seats = made["seats"] if "seats" in made else len(made["players"])
    return Creation(made["rules"], made["version"], seats, made["options"])


def read_dealing(row: Row) -> tuple[bool, int]:
    """Whether a branch began with a manual dealer, and the id of the row that holds its seed."""
    made = read(row)
    return made["manual"], row.id if row.kind == CREATE else made.get("shuffle") or row.id


def read_shuffle(row: Row) -> Dealer:
    made = read(row)
    return Dealer(int.from_bytes(made["seed"], "big"), recorded=made["recorded"])
