"""What a place to keep games must do. It knows nothing of rules.

tests/storage has the contract suite, which runs on every backend.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ludolog.errors import StorageError
from ludolog.storage.rows import Entry, FeedRow, HeadRow, ResultRow, Row, SnapshotRow, Tail

#: The version of the stored format, which is the same for every backend.
FORMAT = 3
#: The codes of the errors that damage can cause. Others, such as `closed`, are the caller's.
UNREADABLE = ("corrupt-log", "storage", "disk-error")
WAYS_BACK = "Run 'ludolog salvage OUT.db', or 'ludolog restore FILE' with a backup"
#: What the database itself tells a running program of an earlier release.
UPGRADED = "a newer ludolog has upgraded it, so upgrade this program too"
_PAGE = 1000

#: The tables of a dump, with their columns.
DUMPED = {
    "events": Row._fields,
    "metadata": Entry._fields,
    "feed": ("number", *FeedRow._fields),
    "branch_heads": HeadRow._fields,
    "results": ResultRow._fields,
    "snapshots": SnapshotRow._fields,
}
#: The name of one of those tables, and some of its rows.
Batch = tuple[str, Sequence[Sequence[Any]]]


@dataclass(slots=True)
class Write:
    """All that one transaction does to one game."""

    game: int
    #: The game's newest row when the write was worked out, or NO_TAIL for a new game.
    tail: Tail
    #: If they are of kind DELETE, all else of the game is removed, but for its feed.
    rows: Sequence[Row] = ()
    feed: Sequence[FeedRow] = ()
    #: By kind and key. None removes the entry.
    metadata: Mapping[tuple[str, str], Entry | None] = field(default_factory=dict)
    #: By branch. None removes the head.
    heads: Mapping[int, HeadRow | None] = field(default_factory=dict)
    #: By branch, for each that is new, gone or renamed, or whose end is reached or undone.
    #: These replace its results, and say that it may have joined or left the unfinished ones.
    results: Mapping[int, Sequence[ResultRow]] = field(default_factory=dict)
    snapshots: Sequence[SnapshotRow] = ()
    #: If given, the game's snapshots that other code made are removed.
    only_code: bytes | None = None
    #: If true, the write is not stored when the game has an entry of the kind OPENED.
    unless_opened: bool = False


@dataclass(frozen=True, slots=True)
class GameFilter:
    """Which games to find. Texts are compared with `Entry.lookup`."""

    #: A seat's id or name. Games where only the name of a seat with an id matches may be included.
    player: str | None = None
    #: A player who is to act on `main`. Games whose `to_act` is not known are included.
    awaiting: str | None = None
    #: Of `main`. Games whose `to_act` is not known are unfinished.
    over: bool | None = None
    rules: str | None = None
    version: int | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    updated_before: int | None = None
    #: Only games whose deadline is before this time.
    due_before: int | None = None
    #: Only games with a bot and an unfinished branch.
    with_bots: bool = False


EVERY_GAME = GameFilter()


class Backend(Protocol):
    """Threads may share one. Every call sees the latest commit, and raises only our errors."""

    #: How messages name the store: quoted, and with no password.
    location: str
    readonly: bool
    #: The database's own version, for `verify`.
    version: str

    def close(self) -> None: ...

    # Writing

    def new_ids(self, count: int) -> Sequence[int]:
        """Ids that no game has had, in rising order.

        A rival may be offered the same ones, and one that goes unused may be passed over.
        """

    def append(self, writes: Sequence[Write]) -> bool:
        """Store all the writes durably, or none of them and give False.

        It is False if a game's tail is no longer the write's, if another game has the name that
        a write gives (by `lookup`), or if the key of a new game has been used.
        """

    def save_caches(self, write: Write) -> bool:
        """As `append`, for a write with no rows. A read-only store may keep it aside or drop it."""

    # The log

    def tail(self, game: int) -> Tail | None: ...

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        """The columns of the rows in a range of ids, in order."""

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        """The id of a branch's newest row in a range, however many rows other branches have."""

    def lowest_undo(self, game: int, branch: int, after: int) -> int | None:
        """The lowest ply that a branch went back to after a row, or 0 if it was promoted.

        It is known even if the row that went back is damaged.
        """

    def keyed(self, key: str) -> Sequence[tuple[int, int]]:
        """The game and id of each row that has this key."""

    # Metadata

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        """A game's entries of some kinds: all, or those with one key."""

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        """The entries with this `lookup`, in one game or in all."""

    def recent_names(self, limit: int) -> list[str]:
        """The names of the newest games, for suggestions."""

    # Caches

    def heads(self, game: int, branch: int | None = None) -> list[HeadRow]: ...

    def snapshots(
        self, game: int, code: bytes, first: int, last: int, limit: int
    ) -> list[SnapshotRow]:
        """Those made by this code within a range of events, newest first."""

    def results(self, game: int | None = None) -> list[ResultRow]: ...

    def games(
        self, only: GameFilter, after: int, limit: int, *, falling: bool = False
    ) -> list[int]:
        """The ids that come after one, in rising or falling order.

        With no filter it is every game in the log, deleted ones aside.
        """

    def needs_rebuild(self) -> bool:
        """Has a migration or a dropped table left caches to be filled?"""

    def rebuilt(self) -> None:
        """Note that the caches have been filled."""

    # The feed

    def feed(self, first: int, limit: int) -> list[tuple[int, FeedRow]]:
        """Entries with their numbers, from number `first` on.

        Numbers rise in each game's order, and none ever appears below one that has been read.
        """

    def feed_end(self) -> tuple[int, FeedRow] | None:
        """The newest entry."""

    def wait(self, seconds: float) -> None:
        """Return when the feed may have grown, and within this time."""

    # Servers

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        """Take or renew the one lease on a game, unless another's is running. 0 gives it up."""

    # Care

    def count_rows(self) -> int: ...

    def check(self, *, repair: bool) -> list[tuple[str, str]]:
        """Faults of the store as a whole, each a code and a message."""

    def backup(self, path: str) -> None:
        """Write a consistent copy to a new SQLite file."""

    def dump(self) -> Iterator[Batch]:
        """All that the store holds, as of one commit."""

    def load(self, dump: Iterable[Batch]) -> None:
        """Replace all that the store holds with any backend's dump, in one transaction."""


def game_ids(
    backend: Backend,
    only: GameFilter = EVERY_GAME,
    after: int | None = None,
    page: int | None = None,
    *,
    falling: bool = False,
) -> Iterator[int]:
    """The ids of the games that the index finds, read a page at a time."""
    size, seen = min(page or _PAGE, _PAGE), set[int]()
    after = (2**62 if falling else 0) if after is None else after
    while found := backend.games(only, after, size, falling=falling):
        yield from (game for game in found if type(game) is int)
        after = found[-1]
        if len(found) < size or after in seen:  # a damaged index may go round in a circle
            return
        seen.add(after)


def check_writable(backend: Backend) -> None:
    if backend.readonly:
        raise StorageError(f"{backend.location} is open read-only.", code="read-only")


def check_format(location: str, version: int) -> None:
    if version > FORMAT:
        raise StorageError(
            f"{location} is in format {version}, and this ludolog reads up to format {FORMAT}. "
            "Upgrade ludolog to open it.",
            code="newer-format",
        )
