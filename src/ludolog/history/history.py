"""One stored game, projected: the position at any of its events, and where it stands now."""

import json
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ludolog.errors import (
    BadOptions,
    Conflict,
    CorruptLog,
    IllegalMove,
    NotFound,
    StorageError,
    quote,
    suggest,
)
from ludolog.events.codec import decode_event
from ludolog.events.moves import Deal, Dealt, Played
from ludolog.events.notation import notation_for
from ludolog.events.values import replace
from ludolog.history import heads, metadata, payloads, witness
from ludolog.history.heads import Head
from ludolog.history.log import Log
from ludolog.history.metadata import Header
from ludolog.history.snapshots import Snapshots
from ludolog.names import MAIN, is_name
from ludolog.projections.models import Ending, Forfeit
from ludolog.projections.position import Position, admit, advance, ended, setup_of
from ludolog.projections.setup import Setup, plain_int, read_options
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import AnyRules, Options
from ludolog.storage.rows import BRANCH, BRANCH_NAME, EVENTS, FORFEITS, MOVES, ROOT, Row, Tail, link

_REMEMBERED_POSITIONS = 16
_REMEMBERED_EVENTS = 4096
_REMEMBERED_BRANCHES = 256


class Rewound(StorageError):
    """The store no longer has rows that were read from it. All that came of them must go."""

    code = "unavailable"


def system_time() -> int:
    return time.time_ns() // 1_000_000


class History:
    """It caches only what comes from rows, which never change. The rest is in `Latest`."""

    def __init__(
        self,
        log: Log,
        find_rules: Callable[[str, int], AnyRules],
        snapshot_every: int,
        now: Callable[[], int] = system_time,
    ) -> None:
        self.log = log
        self.snapshot_every = snapshot_every
        #: The time, in milliseconds since 1970.
        self.now = now
        #: This process's writers of the game take turns. Readers never wait.
        self.writing = threading.RLock()
        #: The game as it was last seen, which another process may have added to since.
        self.seen: Latest | None = None
        #: Set when a position took a long replay, so that the next write leaves a snapshot.
        self.wants_snapshot = False
        #: Set once other code is known to have written here. Each replay then checks every event.
        self.is_wary = False
        self._find_rules = find_rules
        self._seeing = threading.Lock()
        self._creation: payloads.Creation | None = None
        self._rules: tuple[AnyRules, Options] | None = None
        self._snapshots: Snapshots | None = None
        self._births: dict[int, bytes | None] = {}
        self._setups: dict[tuple[int, tuple[str, ...]], Setup] = {}
        self._positions: dict[int, Position] = {}
        self._events: dict[tuple[int | None, bytes], Played | Dealt | Forfeit] = {}

    def latest(self) -> "Latest":
        """The game as of the latest commit. Raises NotFound once it is deleted, or Rewound."""
        seen = self.seen
        tail = self.log.tail()
        if seen is not None:
            if seen.tail == tail:
                return seen
            if self.log.checksum(seen.tail.id) != link(seen.tail.checksum):
                raise Rewound("The store has gone back in time. Try again.")
        return self.see(Latest(self, tail))

    def see(self, latest: "Latest") -> "Latest":
        with self._seeing:  # a slower thread must not put an older one in its place
            if self.seen is None or self.seen.tail.id <= latest.tail.id:
                self.seen = latest
        return latest

    def birth(self, branch: int) -> bytes | None:
        """What tells a branch from any other that gets its id after the store went back in time."""
        if self._births.get(branch) is None:
            self._births[branch] = self.log.checksum(branch)
        return self._births[branch]

    # How it was set up

    @property
    def creation(self) -> payloads.Creation:
        if self._creation is None:
            self._creation = payloads.read_creation(self.log.row(ROOT))
        return self._creation

    @property
    def rules(self) -> AnyRules:
        """Raises UnknownRules."""
        return (self._rules or self._load_rules())[0]

    @property
    def options(self) -> Options:
        return (self._rules or self._load_rules())[1]

    def _load_rules(self) -> tuple[AnyRules, Options]:
        made = self.creation
        rules = self._find_rules(made.rules, made.version)
        try:
            self._rules = rules, read_options(rules, json.loads(made.options))
        except BadOptions as error:
            raise self.rules_changed(ROOT, f"refuse its options ({error.message})") from error
        return self._rules

    def begin(self, setup: Setup, creation: Row) -> None:
        """For a game that is not stored yet."""
        self._creation = payloads.read_creation(creation)
        self._rules = setup.rules, setup.options

    @property
    def snapshots(self) -> Snapshots:
        if self._snapshots is None:
            self._snapshots = Snapshots(self.rules)
        return self._snapshots

    def setup(self, dealer_row: int, players: tuple[str, ...]) -> Setup:
        """The game's set-up, with the dealer that a row gives."""
        setup = self._setups.get((dealer_row, players))
        if setup is None:
            manual, shuffle = payloads.read_dealer(self.log.row(dealer_row))
            seeded = payloads.read_shuffle(self.log.row(shuffle))
            dealer = Dealer(seeded.seed, manual, seeded.recorded)
            if len(self._setups) >= _REMEMBERED_BRANCHES:
                self._setups.clear()
            setup = Setup(self.rules, players, self.options, dealer)
            self._setups[dealer_row, players] = setup
        return setup

    def rules_changed(self, row_id: int, how: str = "") -> CorruptLog:
        """The message is for any seat, so it quotes no event."""
        what = (
            f"The installed rules of {quote(self.log.name)} {how or f'refuse its event {row_id}'}"
        )
        return CorruptLog(f"{what}. {witness.REMEDIES}", code="rules-changed", event=row_id)

    # Positions

    def event(self, row: Row) -> Played | Dealt | Forfeit:
        key = row.seat, row.payload
        event = self._events.get(key)
        if event is None:
            if len(self._events) >= _REMEMBERED_EVENTS:
                self._events.clear()
            event = self._events[key] = self._decode(row)
        return event

    def _decode(self, row: Row) -> Played | Dealt | Forfeit:
        if row.kind in FORFEITS and row.seat is not None:
            return Forfeit(seat=row.seat, reason=payloads.read(row)["reason"])
        notation = notation_for(self.rules.move_types)
        try:
            return decode_event(notation, row.seat, payloads.split_origin(row)[1])
        except CorruptLog as error:
            raise self.rules_changed(row.id) from error

    def position(self, setup: Setup, row: Row) -> Position:
        """The position straight after an event."""
        position = self._positions.get(row.id) or self._replay_to(setup, row)
        if (own := setup_of(position)) is not setup:
            setup = replace(setup, forfeits=own.forfeits) if own.forfeits else setup
            position = Position(setup, position.state, row.ply)
        self.remember(row.id, position)
        return position

    def _replay_to(self, setup: Setup, row: Row) -> Position:
        log, recent = self.log, self._positions.copy()
        # A reader that follows play has usually seen a position a few events back.
        start = row
        for _ in range(4 if recent else 0):
            if start.id in recent or start.id == ROOT:
                break
            start = log.row(start.parent)
        if start.id in recent:
            position = recent[start.id]
        else:
            found = self.snapshots.nearest(log, setup, row)
            start, position = found or (log.row(ROOT), self.opening(setup))
        if row.depth - start.depth > 2 * self.snapshot_every:
            self.wants_snapshot = True
        for _, reached in self.positions(position, log.line(start, row), check=self.is_wary):
            position = reached
        return position

    def opening(self, setup: Setup) -> Position:
        try:
            return Position(setup, setup.opening_state(), 0)
        except BadOptions as error:
            raise self.rules_changed(ROOT, f"refuse its options ({error.message})") from error

    def remember(self, event: int, position: Position) -> None:
        if len(self._positions) >= _REMEMBERED_POSITIONS:
            self._positions = dict([*self._positions.items()][_REMEMBERED_POSITIONS // 2 :])
        self._positions[event] = position

    def positions(
        self, position: Position, rows: Iterable[Row], *, check: bool = False
    ) -> Iterator[tuple[Row, Position]]:
        """The fold: each of a line's events, with the position after it."""
        apply, known = self.rules.apply, self._events.get
        setup, state = setup_of(position), position.state
        for row in rows:
            event = known((row.seat, row.payload)) or self.event(row)
            try:
                if type(event) is Forfeit:
                    setup = setup_of(advance(position, event))
                else:
                    if check:
                        _check_legal(position, event)
                    state = apply(state, event)  # type: ignore[arg-type]
            except Exception as error:
                raise self.rules_changed(row.id) from error
            position = Position(setup, state, row.ply)
            yield row, position


def _check_legal(position: Position, event: Any) -> None:
    is_deal = isinstance(event, Dealt)
    move, seat = (Deal(event.piece), None) if is_deal else (event.move, event.seat)
    if admit(position, move, seat) != event and is_deal:
        raise IllegalMove("It does not answer the draw that is waiting.")


def ending_in(row: Row) -> Ending:
    return Ending(reason=payloads.read(row)["reason"], seat=row.seat)


def with_ending(position: Position, ending: Row) -> Position:
    return ended(position, ending_in(ending), payloads.read(ending)["winners"])


class Point(NamedTuple):
    """An event, looked at from a branch."""

    head: Head
    row: Row
    #: The id of the row that ended the game here, if one did.
    ending: int | None = None


class Latest:
    """A game as of one commit: its metadata and its branches' heads, each read when first asked."""

    def __init__(self, history: History, tail: Tail) -> None:
        self.history = history
        self.log = history.log
        self.tail = tail
        self.heads: dict[int, Head] = {}
        #: Set once the store is known to have noted that someone has looked into the game.
        self.is_marked_open = False
        self._header: Header | None = None
        #: The branches whose witnesses have been checked, each with the error if it failed.
        self._verdicts: dict[int, CorruptLog | None] = {}
        self._branch_names: dict[int, str | None] = {}
        #: The positions at heads, by revision.
        self._positions: dict[int, Position] = {}

    @property
    def header(self) -> Header:
        if self._header is None:
            self._header = metadata.header(self.log, self.history.creation.seats)
        return self._header

    def then(
        self, tail: Tail, heads: dict[int, Head], positions: dict[int, Position] | None
    ) -> "Latest":
        """The game after a commit that followed straight on this one.

        `positions` are those at the changed heads, by revision, or None if metadata changed.
        """
        later = Latest(self.history, tail)
        later.heads = self.heads | heads if len(self.heads) < _REMEMBERED_BRANCHES else heads
        later._verdicts = self._verdicts if len(self._verdicts) < _REMEMBERED_BRANCHES else {}
        if positions is not None:
            later._header, later._positions = self._header, positions
        return later

    # Branches

    def head(self, branch: int) -> Head:
        head = self.heads.get(branch)
        if head is None:
            head = heads.load(self.log, branch, self.tail.id)
            if head.last.id > self.tail.id:
                self.history.latest()  # which notes the newest row read, in case it is lost
            self.heads[branch] = head
        return head

    def setup(self, head: Head) -> Setup:
        """Every use of the rules on a branch begins here. Raises CorruptLog if they differ."""
        if head.branch not in self._verdicts:
            self._verdicts = self._verdicts | {head.branch: self._judge_rules(head.branch)}
        if error := self._verdicts[head.branch]:
            raise CorruptLog(error.message, code=error.code, event=error.event) from error
        return self.history.setup(head.dealer, self.header.players)

    def _judge_rules(self, branch: int) -> CorruptLog | None:
        """Replay a branch, and compare what the rules say of its head with its witness."""
        history, code = self.history, self.history.snapshots.code
        try:
            head = self.head(branch)
            history.is_wary |= not witness.is_by(head.witness, code)
            setup = history.setup(head.dealer, self.header.players)
            position = history.position(setup, self.log.row(head.event))
        except (CorruptLog, NotFound) as error:  # the sound past of a damaged branch can be read
            return (
                error if isinstance(error, CorruptLog) and error.code == "rules-changed" else None
            )
        try:
            found = witness.difference(head.witness, witness.of(code, position))
        except Exception as error:
            return history.rules_changed(head.event, f"fail on it ({type(error).__name__})")
        return history.rules_changed(head.event, f"now give {found}") if found else None

    @property
    def reopened(self) -> bool:
        dealer = self.head(ROOT).dealer
        return dealer != ROOT and "reopened" in payloads.read(self.log.row(dealer))

    def find_branch(self, name: object) -> int | None:
        if name == MAIN or not is_name(name):
            return ROOT if name == MAIN else None
        entry = metadata.find(self.log.backend, BRANCH_NAME, name, self.log.game)
        return None if entry is None else int(entry.key)

    def branch_called(self, name: object) -> int:
        branch = self.find_branch(name)
        if branch is None:
            hint = suggest(name, metadata.branch_names(self.log).values())
            message = f"The game {quote(self.header.name)} has no branch {quote(name)}.{hint}"
            raise NotFound(message, code="no-such-branch")
        if branch != ROOT and self.log.row(branch).kind != BRANCH:
            raise self.log.damaged(branch)
        return branch

    def known_branch_name(self, branch: int) -> str | None:
        """None once the branch is deleted."""
        if branch not in self._branch_names:
            self._branch_names[branch] = metadata.branch_name(self.log, branch)
        return self._branch_names[branch]

    def branch_name(self, branch: int) -> str:
        name = self.known_branch_name(branch)
        if name is None:
            heads.load(self.log, branch, self.log.tail().id)  # says so, if it is deleted
            raise self.log.damaged(None)
        return name

    def check_revision(
        self, branch: int, expect: object, is_still_good: Callable[..., bool] | None = None
    ) -> None:
        """Any revision of the branch from its last write of play onward will do.

        So will an earlier one for which `is_still_good(self, head, revision=)` is true.
        """
        if type(expect := plain_int(expect)) is not int:
            message = f"expect is a revision number, not {quote(expect)}."
            raise BadOptions(message, code="bad-revision")
        head = self.head(branch)
        if branch <= expect <= head.last.id and self.log.row(expect).branch == branch:
            if expect >= head.played.id:
                return
            if is_still_good and is_still_good(self, head, revision=expect):
                return
        message = "The game has moved on. Look at it again before you act."
        raise Conflict(message, code="stale-revision")

    # Points

    def point(self, head: Head, ply: object = None, event: object = None) -> Point:
        """The end of a ply of a branch, or the event with an id, or else the branch's head."""
        if ply is not None and event is not None:
            raise BadOptions("Give a ply or an event, not both.")
        if event is not None:
            return Point(head, self._event_row(event))
        tip = Point(head, self.log.row(head.event), head.ending)
        return tip if ply is None else self.earlier(tip, ply)

    def earlier(self, tip: Point, ply: object) -> Point:
        """The end of a ply, on the line that leads to a point."""
        if type(ply := plain_int(ply)) is not int or not 0 <= ply <= tip.row.ply:
            message = f"There is no ply {quote(ply)}: this line runs from 0 to {tip.row.ply}."
            raise NotFound(message, code="no-such-ply")
        return tip if ply == tip.row.ply else Point(tip.head, self.log.at_ply(tip.row, ply))

    def _event_row(self, event: object) -> Row:
        if type(event := plain_int(event)) is int and ROOT <= event <= self.tail.id:
            row = self.log.row(event)
            if row.kind in EVENTS:
                return row
        name = quote(self.header.name)
        message = f"The game {name} has no move or deal with the id {quote(event)}."
        raise NotFound(message, code="no-such-event")

    def position(self, point: Point) -> Position:
        position = self.history.position(self.setup(point.head), point.row)
        return with_ending(position, self.log.row(point.ending)) if point.ending else position

    def position_at(self, head: Head) -> Position:
        position = self._positions.get(head.last.id)
        if position is None:
            position = self._positions[head.last.id] = self.position(self.point(head))
        return position

    def position_of(self, branch: int) -> Position:
        return self.position_at(self.head(branch))

    def replay(self, tip: Point, start: object, stop: object) -> Iterator[Position]:
        """The position at the end of each ply from `start` to `stop`, on the line to a point."""
        first, last = self.earlier(tip, start), tip if stop is None else self.earlier(tip, stop)
        return self._replay(first, last) if first.row.ply <= last.row.ply else iter(())

    def _replay(self, first: Point, last: Point) -> Iterator[Position]:
        history, before = self.history, self.position(first._replace(ending=None))
        for row, after in history.positions(before, self.log.line(first.row, last.row)):
            if row.kind in MOVES:
                yield before
            before = after
        history.remember(last.row.id, before)
        yield self.position(last)
