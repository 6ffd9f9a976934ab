"""Keys that make a repeated write take effect once."""

from hashlib import blake2b

from ludolog.errors import BadOptions, Conflict, quote
from ludolog.store.database import Database

MAX_KEY_LENGTH = 200

#: A key with its owner, and a digest of the command, as they stand on the command's first row.
Receipt = tuple[str, bytes] | tuple[None, None]
NO_RECEIPT: Receipt = (None, None)


def receipt(key: object, owner: str, *command: object) -> Receipt:
    if key is None:
        return NO_RECEIPT
    if not isinstance(key, str) or not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
        message = f"A key is 1 to {MAX_KEY_LENGTH} printable characters, not {quote(key)}."
        raise BadOptions(message, code="bad-key")
    # Each part goes in as plain text, so a retry matches in any process and any release.
    parts = "\0".join(map(str, command)).encode(errors="backslashreplace")
    return f"{owner}/{key}", blake2b(parts, digest_size=8).digest()


def first_use(db: Database, given: Receipt) -> tuple[int, int] | None:
    """The game and row of the command that this one repeats. Raises Conflict."""
    key, request = given
    if key is None:
        return None
    for game, row_id, first in db.run("SELECT game, id, request FROM events WHERE key = ?", (key,)):
        if first != request:
            message = f"The key {quote(key.partition('/')[2])} was used for another command."
            raise Conflict(message, code="key-reused")
        return game, row_id
    return None
