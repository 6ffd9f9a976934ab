"""The host's handle on one branch of a stored game."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from ludolog.errors import BadOptions, CorruptLog, quote
from ludolog.events.moves import DEALER, Actor
from ludolog.events.notation import MoveLike
from ludolog.events.values import replace
from ludolog.projections.position import Position
from ludolog.projections.setup import DealerName, is_manual, read_seed
from ludolog.rules.piles import Dealer
from ludolog.rules.protocol import AnyRules, Viewer
from ludolog.store import commands, exporting, heads, keys, telling, tree
from ludolog.store.commands import Pen
from ludolog.store.history import Branch, History
from ludolog.store.log import ROOT, Row
from ludolog.store.names import check_name
from ludolog.store.reports import BranchInfo, Change, Event, LegalMove, Line, Status
from ludolog.store.seat import Seat
from ludolog.store.shelf import Shelf
from ludolog.store.subscriptions import Subscriber
from ludolog.store.telling import HOST

T = TypeVar("T")


class Game:
    """One branch of one stored game. It knows every secret: give players a `Seat`.

    Every call sees the latest commit, whoever made it. Every write is one durable transaction,
    and takes `expect` (the revision that it was chosen on) and `key` (to take effect only once).
    """

    def __init__(self, shelf: Shelf, history: History, branch: Branch) -> None:
        self._shelf = shelf
        self._number = history.log.game
        self._name = history.log.name
        self._branch = branch

    def __repr__(self) -> str:
        return f"<Game {self._name}:{self._branch.name}>"

    @property
    def name(self) -> str:
        return self._name

    @property
    def branch_name(self) -> str:
        return self._branch.name

    @property
    def rules(self) -> AnyRules:
        return self._branch.table.rules

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._branch.table.players

    # Reading

    def _read(self, read: Callable[[History], T]) -> T:
        with self._shelf.db.lock:
            return read(self._shelf.history(self._number, self._name))

    @property
    def position(self) -> Position:
        """The position at the head of this branch."""
        return self.at()

    @property
    def revision(self) -> int:
        """Rises with every command on this branch, undo included."""
        return self._read(lambda history: history.last(self._branch.id).id)

    def at(self, ply: int | None = None, *, event: int | None = None) -> Position:
        """The position after move `ply` and its deals, or straight after any event of the game."""
        branch = self._branch
        return self._read(lambda h: h.position(branch, h.point(branch, ply, event)))

    def replay(self, start: int | None = None, stop: int | None = None) -> Iterator[Position]:
        """The positions from ply `start` to ply `stop`, both included, in constant memory."""
        start = 0 if start is None else start
        with suppress(CorruptLog):  # what lies before the damage is still good
            self._read(lambda h: [h.point(self._branch, ply) for ply in (start, stop)])
        return self._replay(start, stop)

    def _replay(self, ply: int, stop: int | None) -> Iterator[Position]:
        branch = self._branch
        try:
            history, first, last = self._read(
                lambda h: (h, h.point(branch, ply), h.point(branch, stop))
            )
            if first.ply <= last.ply:
                for position in history.replay(branch, first, last):
                    yield position
                    ply += 1
        except CorruptLog:
            while stop is None or ply <= stop:
                yield self.at(ply)
                ply += 1

    def events(self, at: int | None = None, *, event: int | None = None) -> list[Event]:
        """The moves and deals that lead to the head, or to a ply or an event."""
        return self._events(HOST, at, event)

    def fold(self, reducer: Callable[[T, Event, Position], T], initial: T) -> T:
        """Project the current line: `reducer(total, event, position after it)` gives the next."""
        branch, total = self._branch, initial
        history, root, head = self._read(lambda h: (h, h.log.row(ROOT), h.head(branch)))
        for row, state in history.states(history.opening_state(), history.log.line(root, head)):
            position = Position(branch.table, state, row.ply)
            total = reducer(total, telling.event(history, row, HOST), position)
        return total

    def changes(self, since: int = 0) -> list[Change]:
        """Every command on this branch after a revision, whichever process made it."""
        return self._changes(HOST, since)

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Call `subscriber(change)` after each commit on this branch through this Store.

        Returns a function that ends the subscription. `changes` sees other processes' writes.
        """
        return self._subscribe(HOST, subscriber)

    def branches(self) -> list[BranchInfo]:
        """All the named branches of this game, oldest first."""

        def describe(branch: Branch, last: Row) -> BranchInfo:
            dealer = branch.table.dealer.name
            return BranchInfo(
                name=branch.name, ply=last.ply, revision=last.id, event=last.head, dealer=dealer
            )

        return self._read(
            lambda h: [describe(h.branch(b), last) for b, last in heads.last_rows(h.log).items()]
        )

    def tree(self) -> list[Line]:
        """Every line ever played in this game: the named branches, then those that were undone."""
        return self._tree(HOST)

    def export(self, *, seeds: bool = False) -> str:
        """The game and all its named branches as a record. It shows every deal."""
        return self._read(lambda history: exporting.export(history, seeds=seeds))

    def seat(self, seat: int) -> Seat:
        """A handle that is safe to give to that player."""
        return Seat(self, self._branch.table.check_seat(seat))

    def spectator(self) -> Seat:
        """A handle that sees only what is public, and cannot act."""
        return Seat(self, None)

    # Writing

    def play(
        self,
        move: MoveLike | LegalMove,
        seat: Actor | None = None,
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """Make a move, given as a move, its text or its JSON form, and the deals that it causes.

        `seat` may be left out when one is awaited. Raises BadNotation, IllegalMove or Conflict.
        """
        return self._play(move, seat, expect, key)[1]

    def undo(
        self, steps: int = 1, *, expect: int | None = None, key: str | None = None
    ) -> Position:
        """Take back anyone's steps. Raises UndoRefused, and undoes none, if there are too few."""
        return self._travel("undo", steps, None, expect, key)[1]

    def redo(
        self, steps: int = 1, *, expect: int | None = None, key: str | None = None
    ) -> Position:
        """Restore undone steps, unless something has been played since. Raises UndoRefused."""
        return self._travel("redo", steps, None, expect, key)[1]

    def branch(
        self,
        name: str,
        at: int | None = None,
        *,
        event: int | None = None,
        reshuffle: bool = False,
        dealer: DealerName | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> "Game":
        """Start a branch at a ply of this one, at any event of the game, or at this one's head.

        It draws the same pieces as this branch would, unless `reshuffle` gives it a new seed.
        """
        return self._branch_for(None, name, at, event, reshuffle, dealer, expect, key)

    def _branch_for(
        self,
        seat: int | None,
        name: str,
        at: int | None = None,
        event: int | None = None,
        reshuffle: bool = False,
        dealer: DealerName | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> "Game":
        """`branch`, with a key that belongs to a seat, or else to the host."""
        check_name(name, "branch")
        source = self._branch
        manual = source.table.dealer.manual if dealer is None else is_manual(dealer)
        own = replace(Dealer(read_seed(None)) if reshuffle else source.table.dealer, manual=manual)
        command = ("branch", name, quote(at), quote(event), bool(reshuffle), manual)
        receipt = self._receipt(key, seat, *command)

        def run(history: History) -> Pen:
            point = history.point(source, at, event)
            history.log.refresh()
            shuffle = None if reshuffle else source.shuffle
            pen = commands.begin_branch(history, receipt, name, point, own, shuffle)
            pen.deal_out()
            return pen.finish()

        last, _ = self._command(receipt, expect, run)
        return self._read(lambda history: Game(self._shelf, history, history.branch(last.branch)))

    # The same calls for any viewer, which Seat, the command line and the server build on.

    def _status(self, viewer: Viewer, at: int | None = None, event: int | None = None) -> Status:
        def read(history: History) -> tuple[int, Position]:
            branch = self._branch
            if at is None and event is None:
                last = history.last(branch.id)
                return last.id, history.position(branch, history.log.row(last.head))
            position = history.position(branch, history.point(branch, at, event))
            try:
                return history.last(branch.id).id, position
            except CorruptLog as error:  # the past is still readable
                return error.event or 0, position

        return self._status_of(viewer, *self._read(read))

    def _status_of(self, viewer: Viewer, revision: int, position: Position) -> Status:
        return telling.status(self._name, self._branch.name, revision, position, viewer)

    def _events(
        self, viewer: Viewer, at: int | None = None, event: int | None = None
    ) -> list[Event]:
        return self._read(lambda h: telling.events(h, h.point(self._branch, at, event), viewer))

    def _changes(self, viewer: Viewer, since: int) -> list[Change]:
        if type(since) is not int or since < 0:
            raise BadOptions(
                f"since is a revision number, not {quote(since)}.", code="bad-revision"
            )

        def read(history: History) -> list[Change]:
            branch = self._branch.id
            rows = history.log.rows(max(since + 1, branch), history.last(branch).id)
            own = telling.commands(row for row in rows if row.branch == branch)
            return [telling.change(history, command, viewer) for command in own]

        return self._read(read)

    def _tree(self, viewer: Viewer) -> list[Line]:
        return self._read(lambda history: tree.lines(history, viewer))

    def _subscribe(self, viewer: Viewer, subscriber: Subscriber) -> Callable[[], None]:
        return self._shelf.subscriptions.add((self._number, self._branch.id), subscriber, viewer)

    def _receipt(self, key: str | None, seat: Actor | None, *command: object) -> keys.Receipt:
        owner = f"{self._number}:{'host' if seat is None or seat == DEALER else seat}"
        return keys.receipt(key, owner, self._branch.name, *command)

    def _command(
        self, receipt: keys.Receipt, expect: int | None, run: Callable[[History], Pen]
    ) -> tuple[Row, Position]:
        return self._shelf.command(self._number, self._name, self._branch.id, receipt, expect, run)

    def _play(
        self, move: MoveLike | LegalMove, seat: Actor | None, expect: int | None, key: str | None
    ) -> tuple[Row, Position]:
        table = self._branch.table
        if seat is not None and seat != DEALER:
            table.check_seat(seat)
        given = move.text if isinstance(move, LegalMove) else move
        read = table.notation.read(given)
        receipt = keys.NO_RECEIPT if key is None else self._receipt(key, seat, str(read).lower())
        return self._command(
            receipt, expect, lambda h: commands.play(h, self._branch, receipt, given, seat)
        )

    def _travel(
        self, verb: str, steps: int, seat: int | None, expect: int | None, key: str | None
    ) -> tuple[Row, Position]:
        receipt = self._receipt(key, seat, verb, commands.check_steps(steps), "steps")
        run = commands.undo if verb == "undo" else commands.redo
        return self._command(receipt, expect, lambda h: run(h, self._branch, receipt, steps, seat))
