"""Keys that make a repeated write take effect once."""

from collections.abc import Iterable
from hashlib import blake2b

from ludolog.errors import BadOptions, Conflict, CorruptLog, quote
from ludolog.events.moves import DEALER
from ludolog.history.log import Log
from ludolog.history.transaction import Receipt
from ludolog.projections.setup import plain_int
from ludolog.storage.backend import Backend
from ludolog.storage.rows import Row

MAX_KEY_LENGTH = 200
#: The owner of the keys that are given to a Store.
STORE = "store"


def owner(game: int, seat: object) -> str:
    """Keys belong to one seat of one game, or to its host."""
    return f"{game}:{'host' if seat in (None, DEALER) else seat}"


def spelled(value: object, limit: int = 60) -> str:
    """An argument as a command's digest has it. Stored keys depend on this, so it never changes."""
    value = plain_int(value)
    if isinstance(value, int) and value.bit_length() > 160:
        return "a huge number"
    if isinstance(value, str):
        return repr(value if len(value) <= limit else value[:limit] + "...")
    if value is None or isinstance(value, int | float):
        return repr(value)
    return f"a value of type {type(value).__name__}"


def receipt(key: object, owner: str, *command: object) -> Receipt | None:
    if key is None:
        return None
    if not isinstance(key, str) or not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
        message = f"A key is 1 to {MAX_KEY_LENGTH} printable characters, not {quote(key)}."
        raise BadOptions(message, code="bad-key")
    # Each part goes in as plain text, so a retry matches in any process and any release.
    parts = "\0".join(map(str, command)).encode(errors="backslashreplace")
    return f"{owner}/{key}", blake2b(parts, digest_size=8).digest()


def first_use(backend: Backend, key: str) -> Row | None:
    """The row that has this key."""
    for game, row_id in backend.keyed(key):
        is_sound = type(game) is int and type(row_id) is int and max(game, row_id) < 2**62
        row = Log(backend, game).intact(row_id, row_id).get(row_id) if is_sound else None
        if row is None or row.key != key:
            raise CorruptLog("The command that used this key is damaged. Run 'ludolog verify'.")
        return row
    return None


def used_by(backend: Backend, game: int, seats: Iterable[object], key: str) -> Row | None:
    """The row that has this key of one of these seats. The seat None is the host."""
    receipts = (receipt(key, owner(game, seat)) for seat in seats)
    return next(filter(None, (one and first_use(backend, one[0]) for one in receipts)), None)


def reused(key: str) -> Conflict:
    message = f"The key {quote(key.partition('/')[2])} was used for another command."
    return Conflict(message, code="key-reused")
