"""Events as msgpack: `[kind, *fields]` for a move, `["deal", pile, piece, seen_by]` for a deal."""

from typing import Any

import msgpack

from ludolog.errors import BadNotation, CorruptLog
from ludolog.events.moves import Deal, Dealt, Played, form_of
from ludolog.events.notation import Notation
from ludolog.events.text import MAX_FILE_BYTES

# An imported game's first payload may list every deal of its record.
MAX_PAYLOAD_BYTES = 2 * MAX_FILE_BYTES


def pack(value: Any) -> bytes:
    # The default buffer is 256 KiB a call. The type stubs do not know this keyword.
    data: bytes = msgpack.Packer(buf_size=256).pack(value)  # type: ignore[call-arg]
    return data


def unpack(payload: bytes) -> Any:
    """The one value in a payload, with tuples for arrays. Raises CorruptLog."""
    if len(payload) > MAX_PAYLOAD_BYTES:
        raise CorruptLog("The payload is over the size limit.")
    try:
        return msgpack.unpackb(payload, use_list=False)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException) as error:
        raise CorruptLog("The payload is not valid msgpack.") from error


def encode_event(event: Played | Dealt) -> bytes:
    """An event's payload. The seat of a move is stored beside it."""
    if isinstance(event, Dealt):
        return pack([Deal.kind, event.pile, event.piece, event.seen_by])
    return pack([event.move.kind, *form_of(type(event.move)).values(event.move)])


def decode_event(notation: Notation, seat: int | None, payload: bytes) -> Played | Dealt:
    """The event in a payload. Raises CorruptLog if it is not one of this game's."""
    match unpack(payload):
        case (kind, *values) if seat is not None and kind != Deal.kind and type(kind) is str:
            try:
                return Played(seat, notation.form(kind).build(values))
            except BadNotation as error:
                # The cause would quote the move, which may be a secret.
                message = "The installed rules have no such move."
                raise CorruptLog(message, code="rules-changed") from error
        case (Deal.kind, str(pile), str(piece), None | tuple() as seen_by) if seat is None:
            if all(type(viewer) is int for viewer in seen_by or ()):
                return Dealt(pile, piece, seen_by)
    raise CorruptLog("The payload is neither a move nor a deal.")
