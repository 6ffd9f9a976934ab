"""What a place to keep games must do. It knows nothing of rules.

tests/storage has the contract suite, which runs on every backend.
"""

import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from ludolog.errors import CorruptLog, StorageError
from ludolog.storage.queries import games_query, selection
from ludolog.storage.rows import Entry, FeedRow, HeadRow, ResultRow, Row, SnapshotRow, Tail

#: The version of the stored format, which is the same for every backend.
FORMAT = 3
#: The codes of the errors that damage can cause. Others, such as `closed`, are the caller's.
UNREADABLE = ("corrupt-log", "storage", "disk-error")
WAYS_BACK = "Run 'ludolog salvage OUT.db', or 'ludolog restore FILE' with a backup"
#: What the database itself tells a running program of an earlier release.
UPGRADED = "a newer ludolog has upgraded it, so upgrade this program too"
_PAGE = 1000
# PostgreSQL's NOTIFY would make every commit lock the whole cluster, and some poolers drop it.
_POLL_SECONDS = 0.02

# The bound passes over an id that damage has turned into text, which SQLite sorts after numbers.
TAIL = (
    "SELECT id, checksum, kind FROM events "
    f"WHERE game = ? AND id < {2**62} ORDER BY id DESC LIMIT 1"
)
_ROWS = f"{selection('events')} WHERE game = ? AND id BETWEEN ? AND ? ORDER BY id"
_HEADS = f"{selection('branch_heads')} WHERE game = ?"

#: The name of a table in `rows.COLUMNS`, and some of its rows.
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
    """Threads may share one. Every call sees the latest commit, and raises only our errors.

    What is the same on both databases is written here, and each backend inherits it.
    """

    #: How messages name the store: quoted, and with no password.
    location: str
    readonly: bool
    #: The database's own version, for `verify`.
    version: str
    #: False if it has an older format or lacks a cache, and could not be written to mend that.
    is_current: bool
    #: Runs a statement with a `?` for each value, and gives all its rows.
    _read: Callable[[str, Sequence[Any]], list[Any]]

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
        """As `append`, for a write with no rows. A read-only store may drop it."""
        return self.readonly or self.append([write])

    def claim(self, game: int, owner: str, seconds: float) -> bool:
        """Take or renew the one lease on a game, unless another's is running. 0 gives it up."""

    # The log

    def tail(self, game: int) -> Tail | None:
        found = self._read(TAIL, (game,))
        return Tail._make(found[0]) if found else None

    def rows(self, game: int, first: int, last: int) -> Sequence[Sequence[Any]]:
        """The columns of the rows in a range of ids, in order."""
        return self._read(_ROWS, (game, first, last))

    def newest(self, game: int, branch: int, after: int, upto: int) -> int | None:
        """The id of a branch's newest row in a range, however many rows other branches have."""

    def lowest_undo(self, game: int, branch: int, after: int) -> int | None:
        """The lowest ply that a branch went back to after a row, or 0 if it was promoted.

        It is known even if the row that went back is damaged.
        """

    def keyed(self, key: str) -> Sequence[tuple[int, int]]:
        """The game and id of each row that has this key."""
        return self._read("SELECT game, id FROM events WHERE key = ?", (key,))

    def read_ahead(self, games: Sequence[int], *, every_branch: bool = False) -> "Backend":
        """A backend to use once, at once, for these games' names, results and heads of `main`."""
        return self

    def count_rows(self) -> int:
        return int(self._read("SELECT count(*) FROM events", ())[0][0])

    # Metadata

    def metadata(self, game: int, kinds: Collection[str], key: str | None = None) -> list[Entry]:
        """A game's entries of some kinds: all, or those with one key."""
        keys = [] if key is None else [key]
        sql = f"{selection('metadata')} WHERE game = ? AND kind IN ({', '.join('?' * len(kinds))})"
        found = self._read(sql + " AND key = ?" * len(keys), (game, *kinds, *keys))
        return list(map(Entry._make, found))

    def find(self, kind: str, lookup: str, game: int | None = None) -> list[Entry]:
        """The entries with this `lookup`, in one game or in all."""

    def recent_names(self, limit: int) -> list[str]:
        """The names of the newest games, for suggestions."""
        sql = "SELECT value FROM metadata WHERE kind = 'name' ORDER BY game DESC LIMIT ?"
        return [str(name) for (name,) in self._read(sql, (limit,))]

    # Caches

    def _read_cache(self, sql: str, values: Sequence[Any]) -> list[Any]:
        """A cache that cannot be read is as good as empty."""
        try:
            return self._read(sql, values)
        except CorruptLog:
            return []

    def heads(self, game: int, branch: int | None = None) -> list[HeadRow]:
        branches = [] if branch is None else [branch]
        found = self._read_cache(_HEADS + " AND branch = ?" * len(branches), (game, *branches))
        return list(map(HeadRow._make, found))

    def snapshots(
        self, game: int, code: bytes, first: int, last: int, limit: int
    ) -> list[SnapshotRow]:
        """Those made by this code within a range of events, newest first."""
        sql = (
            f"{selection('snapshots')} WHERE game = ? AND event BETWEEN ? AND ? "
            "AND code = ? ORDER BY event DESC LIMIT ?"
        )
        return list(map(SnapshotRow._make, self._read_cache(sql, (game, first, last, code, limit))))

    def results(self, game: int | None = None) -> list[ResultRow]:
        games = [] if game is None else [game]
        found = self._read(selection("results") + " WHERE game_id = ?" * len(games), games)
        return list(map(ResultRow._make, found))

    def games(
        self, only: GameFilter, after: int, limit: int, *, falling: bool = False
    ) -> list[int]:
        """The ids that come after one, in rising or falling order."""
        if only == EVERY_GAME:
            return self._every_game(after, limit, falling=falling)
        return [game for (game,) in self._read(*games_query(only, after, limit, falling))]

    def _every_game(self, after: int, limit: int, *, falling: bool) -> list[int]:
        """Those in the log, even if all else of them is lost. Deleted ones are left out."""

    def needs_rebuild(self) -> bool:
        """Has a migration or a dropped table left caches to be filled?"""

    def rebuilt(self) -> None:
        """Note that the caches have been filled."""

    # The feed

    def feed(self, first: int, limit: int) -> list[tuple[int, FeedRow]]:
        """Entries with their numbers, from number `first` on.

        Numbers rise in each game's order, and none ever appears below one that has been read.
        """
        sql = f"{selection('feed')} WHERE number >= ? ORDER BY number LIMIT ?"
        return [(row[0], FeedRow._make(row[1:])) for row in self._read(sql, (first, limit))]

    def feed_end(self) -> tuple[int, FeedRow] | None:
        """The newest entry."""
        found = self._read(f"{selection('feed')} ORDER BY number DESC LIMIT 1", ())
        return (found[0][0], FeedRow._make(found[0][1:])) if found else None

    def wait(self, seconds: float) -> None:
        """Return when the feed may have grown, and within this time."""
        time.sleep(min(seconds, _POLL_SECONDS))

    # The store as a whole

    def check(self, *, repair: bool) -> list[tuple[str, str]]:
        """Its faults, each a code and a message. With `repair`, what can be made anew is."""
        if repair:
            check_writable(self)
        found = self.check_pages(repair=repair)
        if any(code == "corrupt-file" for code, _ in found):
            return found
        if missing := ", ".join(self._missing_guards()):
            message = f"The log is no longer guarded: these triggers are gone or off: {missing}."
            found.append(("unguarded", message))
        for code, message in self._check_tables():
            if repair and code == "bad-cache":
                self._mend_caches()
            elif repair and code == "bad-feed":
                self._restart_feed()
                code, message = "rebuilt", f"{message} It is made anew, so old cursors are refused."
            found.append((code, message))
        return found

    def check_pages(self, *, repair: bool) -> list[tuple[str, str]]:
        """The part of `check` that is below the tables. PostgreSQL has its own tools for it."""
        return []

    def _missing_guards(self) -> list[str]: ...

    def _check_tables(self) -> list[tuple[str, str]]: ...

    def _mend_caches(self) -> None: ...

    def _restart_feed(self) -> None:
        """Its numbers go on from the old ones, so each reader learns that it must start again."""

    def backup(self, path: str) -> None:
        """Write a consistent copy to a new SQLite file."""

    def dump(self) -> Iterator[Batch]:
        """All that the store holds, as of one commit."""

    def last_commit(self) -> object:
        """A value that changes when the store is written to or migrated."""

    def migrated_copy(self) -> "Backend | None":
        """A private, read-only copy in the current format. None if the store has become current."""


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
        why = "" if backend.is_current else ", and only a program that may write can migrate it"
        raise StorageError(f"{backend.location} is open read-only{why}.", code="read-only")


def in_use(location: str) -> StorageError:
    message = f"{location} is in use. Stop every program that has it open, and restore again."
    return StorageError(message, code="in-use")


def check_format(location: str, version: int) -> None:
    if version > FORMAT:
        raise StorageError(
            f"{location} is in format {version}, and this ludolog reads up to format {FORMAT}. "
            "Upgrade ludolog to open it.",
            code="newer-format",
        )
