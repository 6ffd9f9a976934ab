"""One stored game, projected: the position at any of its events, and where it stands now."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ludolog.errors import BadOptions, Conflict, CorruptLog, NotFound, quote, suggest
from ludolog.events.codec import decode_event
from ludolog.events.moves import Dealt, Played
from ludolog.events.notation import notation_for
from ludolog.history import heads, metadata, payloads
from ludolog.history.heads import Head
from ludolog.history.log import Log
from ludolog.history.metadata import Header
from ludolog.history.snapshots import Snapshots
from ludolog.names import MAIN, is_name
from ludolog.projections.models import Ending
from ludolog.projections.position import Position, ended, setup_of
from ludolog.projections.setup import Setup, plain_int, read_options
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import AnyRules, Options
from ludolog.storage.rows import BRANCH, BRANCH_NAME, EVENTS, MOVES, ROOT, Row, Tail

_REMEMBERED_POSITIONS = 16
_REMEMBERED_EVENTS = 4096
_REMEMBERED_BRANCHES = 256


class History:
    """It caches only what comes from rows, which never change. The rest is in `Latest`."""

    def __init__(
        self, log: Log, find_rules: Callable[[str, int], AnyRules], snapshot_every: int
    ) -> None:
        self.log = log
        self.snapshot_every = snapshot_every
        #: This process's writers of the game take turns. Readers never wait.
        self.writing = threading.RLock()
        #: The game as it was last seen, which another process may have added to since.
        self.seen: Latest | None = None
        #: Set when a position took a long replay, so that the next write leaves a snapshot.
        self.wants_snapshot = False
        self._find_rules = find_rules
        self._creation: payloads.Creation | None = None
        self._rules: tuple[AnyRules, Options] | None = None
        self._snapshots: Snapshots | None = None
        self._setups: dict[tuple[int, tuple[str, ...]], Setup] = {}
        self._positions: dict[int, Position] = {}
        self._events: dict[tuple[int | None, bytes], Played | Dealt] = {}

    def latest(self) -> "Latest":
        """The game as of the latest commit. Raises NotFound once it is deleted."""
        tail, seen = self.log.tail(), self.seen
        if seen is None or seen.tail != tail:
            seen = self.seen = Latest(self, tail)
        return seen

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
            raise self._rules_changed(ROOT, error.message) from error
        return self._rules

    def begin(self, setup: Setup) -> None:
        """For a game that is not stored yet."""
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

    def _rules_changed(self, row_id: int, why: str = "") -> CorruptLog:
        message = f"The installed rules cannot replay event {row_id} of {quote(self.log.name)}."
        return CorruptLog(f"{message} {why}".strip(), code="rules-changed", event=row_id)

    # Positions

    def event(self, row: Row) -> Played | Dealt:
        key = row.seat, row.payload
        event = self._events.get(key)
        if event is None:
            try:
                notation = notation_for(self.rules.move_types)
                event = decode_event(notation, row.seat, payloads.split_origin(row)[1])
            except CorruptLog as error:
                raise self._rules_changed(row.id, error.message) from error
            if len(self._events) >= _REMEMBERED_EVENTS:
                self._events.clear()
            self._events[key] = event
        return event

    def position(self, setup: Setup, row: Row) -> Position:
        """The position straight after an event."""
        known = self._positions.get(row.id)
        if known is not None and setup_of(known) is setup:
            return known
        state = self._replay_to(row) if known is None else known.state
        position = Position(setup, state, row.ply)
        self.remember(row.id, position)
        return position

    def _replay_to(self, row: Row) -> Any:
        log, recent = self.log, self._positions.copy()
        # A reader that follows play has usually seen a position a few events back.
        start = row
        for _ in range(4 if recent else 0):
            if start.id in recent or start.id == ROOT:
                break
            start = log.row(start.parent)
        if start.id in recent:
            state = recent[start.id].state
        else:
            start, state = self.snapshots.nearest(log, row) or (log.row(ROOT), self.opening_state())
        if row.depth - start.depth > 2 * self.snapshot_every:
            self.wants_snapshot = True
        for _, reached in self.states(state, log.line(start, row)):
            state = reached
        return state

    def opening_state(self) -> Any:
        try:
            return self.rules.start(self.creation.seats, self.options)
        except BadOptions as error:
            raise self._rules_changed(ROOT, error.message) from error

    def remember(self, event: int, position: Position) -> None:
        if len(self._positions) >= _REMEMBERED_POSITIONS:
            self._positions = dict([*self._positions.items()][_REMEMBERED_POSITIONS // 2 :])
        self._positions[event] = position

    def states(self, state: Any, rows: Iterable[Row]) -> Iterator[tuple[Row, Any]]:
        """The fold: each of a line's events, with the state after it."""
        apply, known = self.rules.apply, self._events.get
        for row in rows:
            event = known((row.seat, row.payload)) or self.event(row)
            try:
                state = apply(state, event)
            except Exception as error:
                raise self._rules_changed(row.id) from error
            yield row, state

    def plies(self, setup: Setup, first: Row, last: Row) -> Iterator[Position]:
        """The position at the end of each ply from one event to a later one, but for the last."""
        state = self.position(setup, first).state
        for row, after in self.states(state, self.log.line(first, last)):
            if row.kind in MOVES:
                yield Position(setup, state, row.ply - 1)
            state = after
        self.remember(last.id, Position(setup, state, last.ply))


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
        self._header: Header | None = None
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
        if positions is not None:
            later._header, later._positions = self._header, positions
        return later

    # Branches

    def head(self, branch: int) -> Head:
        head = self.heads.get(branch)
        if head is None:
            head = self.heads[branch] = heads.load(self.log, branch, self.tail.id)
        return head

    def setup(self, head: Head) -> Setup:
        return self.history.setup(head.dealer, self.header.players)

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

    def check_revision(self, branch: int, expect: object) -> None:
        """Any revision of the branch from its last write of play onward will do."""
        if type(expect := plain_int(expect)) is not int:
            message = f"expect is a revision number, not {quote(expect)}."
            raise BadOptions(message, code="bad-revision")
        head = self.head(branch)
        if not (head.played.id <= expect <= head.last.id and self.log.row(expect).branch == branch):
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
        yield from self.history.plies(self.setup(last.head), first.row, last.row)
        yield self.position(last)
