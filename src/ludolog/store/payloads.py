"""The payloads of the rows that are not moves or deals."""

import json
from typing import Any

from ludolog.events.codec import pack, unpack
from ludolog.events.values import frozen
from ludolog.projections.setup import Setup
from ludolog.rules.piles import SEED_BYTES, Dealer
from ludolog.store.log import CREATE, REDO, UNDO, Log, Row


@frozen
class Creation:
    rules: str
    version: int
    players: tuple[str, ...]
    #: JSON, which unlike msgpack has no largest integer.
    options: str


def _shuffle(dealer: Dealer) -> dict[str, Any]:
    return {"seed": dealer.seed.to_bytes(SEED_BYTES, "big"), "recorded": dealer.recorded}


def options_json(table: Setup) -> str:
    return json.dumps(table.options.model_dump(mode="json"))


def creation(table: Setup) -> bytes:
    game = {"rules": table.rules.name, "version": table.rules.version, "players": table.players}
    dealing = {"manual": table.dealer.manual, **_shuffle(table.dealer)}
    return pack({**game, "options": options_json(table), **dealing})


def branch(dealer: Dealer, shuffle: int | None) -> bytes:
    """`shuffle` is the id of the row that holds the branch's seed, if it has none of its own."""
    return pack(
        {"manual": dealer.manual, **({"shuffle": shuffle} if shuffle else _shuffle(dealer))}
    )


def undo(left: int, below: int | None) -> bytes:
    """The head that an undo left, and the earlier undo that redo comes to after this one."""
    return pack({"left": left, "below": below})


def redo(top: int | None) -> bytes:
    """The undo that the next redo takes back."""
    return pack({"top": top})


def _read(log: Log, row: Row, **types: Any) -> list[Any]:
    data = unpack(row.payload)
    if not isinstance(data, dict) or not all(isinstance(data.get(k), t) for k, t in types.items()):
        raise log.damaged(row.id, "has a payload that cannot be read")
    return [data.get(key) for key in types]


def read_creation(log: Log, row: Row) -> Creation:
    return Creation(*_read(log, row, rules=str, version=int, players=tuple, options=str))


def read_dealing(log: Log, row: Row) -> tuple[bool, int]:
    """Whether a branch's dealer is manual, and the id of the row that holds its seed."""
    manual, shuffle = _read(log, row, manual=bool, shuffle=int | None)
    return manual, row.id if row.kind == CREATE else shuffle or row.id


def read_shuffle(log: Log, row: Row) -> Dealer:
    seed, recorded = _read(log, row, seed=bytes, recorded=dict)
    return Dealer(int.from_bytes(seed, "big"), recorded=recorded)


def read_undo(log: Log, row: Row) -> tuple[int, int | None]:
    left, below = _read(log, row, left=int, below=int | None)
    return left, below


def pending_undo(log: Log, last: Row) -> int | None:
    """The id of the undo that a redo would take back, given a branch's newest row."""
    if last.kind == UNDO:
        return last.id
    top: int | None = _read(log, last, top=int | None)[0] if last.kind == REDO else None
    return top
