"""One stored game, projected: the position at any of its events."""

import json
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

from ludolog.errors import (
    BadOptions,
    CorruptLog,
    IllegalMove,
    StorageError,
    quote,
)
from ludolog.events.codec import decode_event
from ludolog.events.moves import Deal, Dealt, Played
from ludolog.events.notation import Notation, notation_for
from ludolog.events.values import replace
from ludolog.history import payloads, witness
from ludolog.history.latest import Latest
from ludolog.history.log import Log
from ludolog.history.snapshots import Snapshots
from ludolog.projections.models import Forfeit
from ludolog.projections.position import Position, admit, advance, setup_of
from ludolog.projections.setup import Setup, read_options
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import AnyRules, Options
from ludolog.storage.rows import CONTINUING, FORFEITS, ROOT, Row, link

_REMEMBERED_POSITIONS = 16
_REMEMBERED_EVENTS = 4096
_REMEMBERED_SETUPS = 256


class Rewound(StorageError):
    """The store no longer has rows that were read from it. All that came of them must go."""

    code = "unavailable"


def system_time() -> int:
    return time.time_ns() // 1_000_000


class History:
    """A game's rules, events and positions. They come from rows, so no commit outdates them."""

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
        self._events: dict[bytes, Played | Dealt] = {}

    def latest(self) -> Latest:
        """The game as of the latest commit. Raises NotFound once it is deleted, or Rewound."""
        seen = self.seen
        tail = self.log.tail()
        if seen is not None:
            if seen.tail == tail:
                return seen
            if self.log.checksum(seen.tail.id) != link(seen.tail.checksum):
                raise Rewound("The store has gone back in time. Try again.")
        return self.see(Latest(self, tail))

    def see(self, latest: Latest) -> Latest:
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
            if len(self._setups) >= _REMEMBERED_SETUPS:
                self._setups.clear()
            setup = Setup(self.rules, players, self.options, dealer)
            self._setups[dealer_row, players] = setup
        return setup

    def rules_changed(self, row_id: int, how: str = "") -> witness.RulesChanged:
        """The message is for any seat, so it quotes no event."""
        what = (
            f"The installed rules of {quote(self.log.name)} {how or f'refuse its event {row_id}'}"
        )
        return witness.RulesChanged(f"{what}. {witness.REMEDIES}", event=row_id)

    # Positions

    def event(self, row: Row) -> Played | Dealt | Forfeit:
        seat, event = row.seat, self._events.get(row.payload)
        if event is not None:  # a move is decoded once, whichever seats make it
            return event if seat is None else Played(seat, event.move)  # type: ignore[union-attr]
        if row.kind in FORFEITS and seat is not None:
            return Forfeit(seat=seat, reason=payloads.read(row)["reason"])
        if len(self._events) >= _REMEMBERED_EVENTS:
            self._events.clear()
        payload = payloads.split_origin(row)[1] if row.kind in CONTINUING else row.payload
        try:
            event = self._events[row.payload] = decode_event(self._notation, seat, payload)
        except CorruptLog as error:
            raise self.rules_changed(row.id) from error
        return event

    @cached_property
    def _notation(self) -> Notation:
        return notation_for(self.rules.move_types)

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
        apply, event_of = self.rules.apply, self.event
        setup, state = setup_of(position), position.state
        for row in rows:
            event = event_of(row)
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
