"""The rows that every backend keeps, and their checksums. docs/format.md gives the format.

A backend returns rows as it finds them, damaged or not. Whoever reads one checks it.
"""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple, Self
from zlib import crc32

import msgpack

from ludolog.events.codec import pack
from ludolog.names import composed

#: The id of a game's creation, which is also the id of its branch `main`.
ROOT = 1

# The kinds of row in the log. docs/format.md says what each holds.
CREATE, BRANCH, DELETE = "create", "branch", "delete"
#: A seat's move, a deal by hand, a side's leaving, and the game's early end.
MOVE, DEAL, FORFEIT, END = "move", "deal", "forfeit", "end"
#: The kinds that the first three have where they are not a command's first row.
FURTHER = {MOVE: "+move", DEAL: "also", FORFEIT: "+forfeit"}
ALSO = FURTHER[DEAL]
#: An automatic deal, and a move made for a seat that is out.
AUTO, IDLE = "auto", "idle"
#: These put a branch's head on another event. Only format 2 wrote FOLLOW.
UNDO, REDO, AMEND, PROMOTE, FOLLOW = "undo", "redo", "amend", "promote", "follow"
#: These raise a branch's revision, and leave its line of play as it is.
METADATA, TAKEBACK, TIME = "metadata", "takeback", "time"
#: Closes a command whose other rows do not say all that holds after it, such as the clocks.
HEAD = "head"

MOVES = frozenset({MOVE, FURTHER[MOVE], IDLE})
FORFEITS = frozenset({FORFEIT, FURTHER[FORFEIT]})
#: The kinds that make up lines of play.
EVENTS = MOVES | FORFEITS | {CREATE, DEAL, ALSO, AUTO}
#: The kinds that belong to the same command as the row before them.
CONTINUING = frozenset({*FURTHER.values(), AUTO, IDLE, HEAD})
#: The kinds that can take events off a branch's line.
REWINDING = frozenset({UNDO, AMEND, PROMOTE})
KINDS = EVENTS | CONTINUING | REWINDING | {BRANCH, DELETE, END, REDO, FOLLOW}
KINDS |= {METADATA, TAKEBACK, TIME}


def digest(value: object) -> bytes:
    return blake2b(pack(value), digest_size=8).digest()


class Row(NamedTuple):
    """A row of the log."""

    game: int
    id: int
    #: The id of the row that began the branch.
    branch: int
    kind: str
    #: For an event, the one before it on its line. For any other row, the branch's head.
    parent: int
    #: An ancestor, chosen so that any other is a logarithmic number of steps away.
    jump: int
    #: How many moves and deals lead here.
    depth: int
    ply: int
    seat: int | None
    payload: bytes
    time: int
    #: Only format 1 kept names here.
    name: str | None
    key: str | None
    request: bytes | None
    checksum: bytes

    @property
    def head(self) -> int:
        """The event at the head of this row's branch, once the row is written."""
        return self.id if self.kind in EVENTS else self.parent


def link(checksum: Any) -> Any:
    """The part of a checksum that the next row's covers. Only a migrated row has more."""
    return checksum[:8] if type(checksum) is bytes else checksum


def migrated_checksum(previous: Any, columns: Sequence[Any], old: bytes) -> bytes:
    """For a row whose names were taken out. It begins with the old one, so the chain holds."""
    return old + digest((previous, columns, old))


def intact(found: Iterable[Sequence[Any]]) -> dict[int, Row]:
    """Those of some consecutive rows whose checksums hold, by id."""
    rows, previous = {}, b""
    # One packer, one hash to copy and no constructor: this loop is a third of the time of a replay.
    packed, make = msgpack.Packer(buf_size=1024).pack, tuple.__new__  # type: ignore[call-arg]
    new_hash = blake2b(digest_size=8).copy
    for columns in found:
        checksum, hashed = columns[-1], new_hash()
        hashed.update(packed((previous, columns[:-1])))
        if hashed.digest() == checksum:
            rows[columns[1]] = make(Row, columns)
        elif type(checksum) is bytes and len(checksum) == 16:
            if migrated_checksum(previous, columns[:-1], checksum[:8]) == checksum:
                rows[columns[1]] = make(Row, columns)
            checksum = checksum[:8]
        previous = checksum
    return rows


class Tail(NamedTuple):
    """What identifies a game's newest row."""

    id: int
    checksum: bytes
    kind: str


#: The tail of a game that does not exist yet.
NO_TAIL = Tail(0, b"", "")

# The kinds of metadata. The comments give their keys.
NAME = "name"  # empty
RULES = "rules"  # the version
PLAYER = "player"  # the seat
TAG = "tag"  # the tag's name
BRANCH_NAME = "branch"  # the branch's id
NOTE = "note"  # the event's id
TOKEN = "token"  # the seat
BOT = "bot"  # the seat
PLAYER_ID = "player-id"  # the seat
SETTING = "setting"  # the name of one of the server's settings for the game
FORMER_NAME = "former-name"  # the id of the row that dropped the name, of which this is a digest
OPENED = "opened"  # empty; it is there once a seat or a spectator has looked into the open game

KINDS_OF_ENTRY = (
    *(NAME, RULES, PLAYER, TAG, BRANCH_NAME, NOTE, TOKEN, BOT),
    *(PLAYER_ID, SETTING, FORMER_NAME, OPENED),
)
#: Once one of these is replaced or removed, no copy of its text may stay behind.
ERASABLE = frozenset({NAME, PLAYER, PLAYER_ID, TAG, BRANCH_NAME, NOTE})


class Entry(NamedTuple):
    """One piece of a game's metadata."""

    game: int
    kind: str
    key: str
    value: str
    #: What it is found by. Notes have none.
    lookup: str | None
    seal: bytes

    @classmethod
    def of(cls, game: int, kind: str, key: str, value: str) -> Self:
        lookup = None if kind == NOTE else composed(value)
        return cls(game, kind, key, value, lookup, digest((game, kind, key, value)))

    @property
    def is_intact(self) -> bool:
        return digest(self[:4]) == self.seal


class HeadRow(NamedTuple):
    """Where a branch stands. It is a cache, and those of `main` are the index of games."""

    game: int
    branch: int
    #: The id of its newest row.
    last: int
    #: The id of the row that gives its dealer.
    dealer: int
    #: As `write_actors` gives it: empty once it is over. None if that is not known.
    to_act: str | None
    #: The time of its last write of play.
    updated: int
    #: When the first running clock runs out. Only `main` has clocks.
    deadline: int | None
    #: What the rules said of the position here. None in a game from an earlier format.
    witness: bytes | None
    seal: bytes

    @classmethod
    def of(cls, *columns: Any) -> Self:
        return tuple.__new__(cls, (*columns, digest(columns)))

    @property
    def is_intact(self) -> bool:
        return digest(self[:-1]) == self.seal


def write_actors(actors: Iterable[int | str]) -> str:
    return ",".join(map(str, actors))


def read_actors(text: str) -> tuple[Any, ...]:
    return tuple(int(one) if one.isdigit() else one for one in text.split(",") if one)


class ResultRow(NamedTuple):
    """One seat's outcome on a finished branch."""

    game: str
    branch: str
    seat: int
    player: str
    score: int
    won: int
    rules: str
    version: int
    players: int
    options: str
    plies: int
    reason: str
    ended: int
    game_id: int
    branch_id: int
    player_id: str | None
    forfeited: int
    place: int
    seal: bytes

    def sealed(self) -> Self:
        return self._replace(seal=digest(self[:-1]))

    @property
    def is_intact(self) -> bool:
        return digest(self[:-1]) == self.seal


class SnapshotRow(NamedTuple):
    game: int
    event: int
    #: The fingerprint of the code that made the state.
    code: bytes
    state: bytes
    seal: bytes


class FeedRow(NamedTuple):
    """One command, in the feed of all games."""

    game: int
    #: The id of the command's last row.
    revision: int
    to_act: str | None
    #: Ties it to that row, so that a cursor from another store or future is noticed.
    tag: int


#: The tables that a dump has, with their columns.
COLUMNS = {
    "events": Row._fields,
    "metadata": Entry._fields,
    "feed": ("number", *FeedRow._fields),
    "branch_heads": HeadRow._fields,
    "results": ResultRow._fields,
    "snapshots": SnapshotRow._fields,
}
#: These tables hold nothing that the log and the metadata do not, and may be dropped.
CACHES = ("branch_heads", "playing", "snapshots", "results")


def feed_tag(checksum: bytes, to_act: str | None) -> int:
    """31 bits, which take four bytes in any database."""
    return crc32(repr(to_act).encode(), int.from_bytes(checksum[:4], "big")) >> 1
