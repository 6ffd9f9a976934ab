"""The host's handle on one branch of a stored game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from ludolog.errors import BadOptions, CorruptLog, NotFound, StorageError, quote
from ludolog.events.moves import Actor
from ludolog.events.notation import MoveLike
from ludolog.history import damage, metadata
from ludolog.history.latest import Latest
from ludolog.history.metadata import Header
from ludolog.names import MAIN, check_name, composed
from ludolog.projections.models import BranchInfo, Change, Event, LegalMove, Line, Note
from ludolog.projections.position import Position
from ludolog.projections.setup import DealerName, check_seat, plain_int
from ludolog.rules.protocol import AnyRules, Options, Viewer
from ludolog.storage.rows import FORFEITS, ROOT
from ludolog.store import viewing, writes
from ludolog.store.branch import Branch, Terms
from ludolog.store.rights import Grant, Rights
from ludolog.store.seat import Seat
from ludolog.store.subscriptions import Subscriber
from ludolog.store.viewing import HOST

T = TypeVar("T")


class Game:
    """One branch of one stored game. It knows every secret: give players a `Seat`.

    Every call sees the latest commit, whoever made it. Every write is one durable transaction,
    and takes `expect` (the revision that it was chosen on) and `key` (to take effect only once).

    >>> import ludolog
    >>> game = ludolog.open(":memory:").create("tikal", options={"mode": "auction"})
    >>> game.play("bid 3").ply
    1
    >>> game.branch("what-if", at=0).play("pass") == game.position
    False
    >>> game.undo().ply
    0
    """

    def __init__(self, branch: Branch, latest: Latest) -> None:
        self._branch = branch
        self._history = latest.history
        self._names = latest.header, latest.known_branch_name(branch.id) or f"#{branch.id}"

    def __repr__(self) -> str:
        return f"<Game {self._names[0].name}:{self._names[1]}>"

    def _repr_svg_(self) -> str:
        return self.position.svg()

    def _names_now(self) -> tuple[Header, str]:
        with suppress(StorageError, CorruptLog):  # once the store is closed, give the last names
            latest = self._branch.latest()
            self._names = latest.header, latest.known_branch_name(self._branch.id) or self._names[1]
        return self._names

    @property
    def id(self) -> int:
        """The game's number in its store: permanent, and never used again."""
        return self._branch.game

    @property
    def name(self) -> str:
        with suppress(NotFound):
            self._names_now()
        return self._names[0].name

    @property
    def branch_name(self) -> str:
        with suppress(NotFound):
            return MAIN if self._branch.id == ROOT else self._names_now()[1]
        return self._names[1]

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, by seat."""
        return self._names_now()[0].players

    @property
    def player_ids(self) -> tuple[str | None, ...]:
        """The host's own ids for the players, by seat."""
        return self._names_now()[0].player_ids

    @property
    def rules(self) -> AnyRules:
        return self._history.rules

    @property
    def options(self) -> Options:
        return self._history.options

    @property
    def dealer(self) -> DealerName:
        """Who deals on this branch."""
        latest, opening = self._branch.locate(event=ROOT)
        return latest.setup(opening.head).dealer.name

    @property
    def clock(self) -> str | None:
        """Its time control, such as `10m+5s`."""
        control = self._history.creation.clock
        return None if control is None else control.text

    # Reading

    @property
    def position(self) -> Position:
        """The position at the head of this branch."""
        return self.at()

    @property
    def revision(self) -> int:
        """Rises with every command on this branch, undo included."""
        return self._branch.latest().head(self._branch.id).last.id

    def at(self, ply: int | None = None, *, event: int | None = None) -> Position:
        """The position after move `ply` and its deals, or straight after any event of the game."""
        return Latest.position(*self._branch.locate(ply, event))

    def replay(
        self, start: int | None = None, stop: int | None = None, *, event: int | None = None
    ) -> Iterator[Position]:
        """The positions from ply `start` to ply `stop`, both included, in constant memory.

        With `event`, they are those of the line that leads to it.
        """
        latest, start = self._branch.latest(), 0 if start is None else plain_int(start)
        if event is not None:
            return latest.replay(damage.locate(latest, self._branch.id, None, event), start, stop)
        return damage.replay(latest, self._branch.id, start, stop)

    def events(
        self,
        at: int | None = None,
        *,
        event: int | None = None,
        start: int = 0,
        labels: bool = False,
    ) -> list[Event]:
        """The moves and deals from ply `start` that lead to the head, or to a ply or an event."""
        return viewing.events(*self._branch.locate(at, event), HOST, start, labels=labels)

    def fold(self, reducer: Callable[[T, Event, Position], T], initial: T) -> T:
        """Project the current line: `reducer(total, event, position after it)` gives the next."""
        (latest, tip), total = self._branch.locate(), initial
        history, log = latest.history, latest.log
        opening, pending = history.opening(latest.setup(tip.head)), None
        for row, position in history.positions(opening, log.line(log.row(ROOT), tip.row)):
            if row.kind not in FORFEITS:  # a forfeit shows in the position of the event before it
                if pending:
                    total = reducer(total, *pending)
                event = viewing.event(history, row, HOST)
            elif pending is None:
                continue
            pending = event, position
        if pending:
            total = reducer(total, pending[0], latest.position(tip))
        return total

    def changes(
        self, since: int = 0, *, limit: int | None = None, labels: bool = False
    ) -> list[Change]:
        """The commands on this branch that end after a revision, whichever process made them."""
        return self._branch.changes(self._branch.latest(), HOST, since, limit, labels)

    def subscribe(self, subscriber: Subscriber, *, labels: bool = False) -> Callable[[], None]:
        """Call `subscriber(change)` after each commit on this branch through this Store.

        Returns a function that ends the subscription. `changes` sees other processes' writes.
        """
        return self._branch.subscribe(HOST, subscriber, labels)

    def branches(self) -> list[BranchInfo]:
        """All the named branches of this game, oldest first."""
        return viewing.branches(self._branch.latest())

    def tree(self) -> list[Line]:
        """Every line ever played in this game: the named branches, then those that were undone."""
        return viewing.lines(self._branch.latest(), HOST)

    def export(self, *, seeds: bool = False, branches: bool = True, at: int | None = None) -> str:
        """The game and all its named branches as a record. It shows every deal, tag and note.

        With `branches=False` it is this line alone, and with `at` this line up to that ply.
        """
        return self.view_as().export(seeds=seeds, branches=branches, at=at)

    # Other people's handles

    def seat(self, seat: int) -> Seat:
        """A handle that is safe to give to that player."""
        viewer = Viewer(check_seat(seat, len(self._names[0].players)))
        return Seat(Rights(self._branch, viewer, Grant(self._branch.id, viewer)))

    def seat_of(self, player_id: str) -> Seat:
        """The seat that has this id. Raises NotFound."""
        if not isinstance(player_id, str):
            raise BadOptions(f"A player's id is text, not {quote(player_id)}.", code="bad-players")
        for seat, one in enumerate(self._branch.latest().header.player_ids):
            if one and composed(one) == composed(player_id):
                return self.seat(seat)
        raise NotFound(f"No seat has the id {quote(player_id)}.", code="no-such-seat")

    def spectator(self) -> Seat:
        """A handle that sees only what is public, and cannot act."""
        return Seat(Rights(self._branch, Viewer(), Grant(self._branch.id, Viewer())))

    def view_as(self, seat: int | None = None, *, reveal: bool = False) -> Seat:
        """The host's own handle, which shows what a seat or a spectator sees, or everything.

        It may look anywhere. It writes as that seat, or with no seat as the host.
        """
        if seat is not None:
            seat = check_seat(seat, len(self._names[0].players))
        return Seat(Rights(self._branch, Viewer(seat, bool(reveal)), None))

    # Playing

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
        return writes.play(self._branch, move, Terms(plain_int(seat), expect, key)).position

    def undo(
        self,
        steps: int = 1,
        *,
        expect: int | None = None,
        key: str | None = None,
        to: int | None = None,
        reopen: bool = False,
    ) -> Position:
        """Take back anyone's steps, or go back to the ply `to`.

        Raises UndoRefused, and undoes none, if there are too few. To put a game back in play after
        its players have looked into it, give `reopen=True`.
        """
        return writes.travel(
            self._branch, "undo", steps, to, Terms(None, expect, key), reopen
        ).position

    def redo(
        self,
        steps: int = 1,
        *,
        to: int | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """Restore undone steps, or those up to the ply `to`, unless play has gone on since."""
        return writes.travel(self._branch, "redo", steps, to, Terms(None, expect, key)).position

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
        made = writes.start_branch(
            self._branch, name, at, event, reshuffle, dealer, Terms(None, expect, key)
        )
        return Game(Branch.of(self._branch.catalogue, made.latest, made.head.branch), made.latest)

    def end(
        self,
        winners: Sequence[int] = (),
        reason: str = "timeout",
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """End the game early, with the winning seats and one word of reason. `undo` reopens it."""
        return writes.end(self._branch, winners, reason, Terms(None, expect, key)).position

    def add_time(
        self,
        seconds: float,
        seat: int | None = None,
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """Give one seat, or all, more time on `main`. Raises BadOptions if there is no clock."""
        writes.add_time(self._branch, seconds, seat, Terms(None, expect, key))

    # Correcting

    def amend(
        self,
        moves: Sequence[MoveLike | LegalMove],
        *,
        ply: int | None = None,
        event: int | None = None,
        count: int = 1,
        redeal: bool = False,
        reopen: bool = False,
        expect: int | None = None,
        key: str | None = None,
    ) -> Position:
        """Replace `count` steps, from move number `ply` or from an event, and play the rest again.

        With neither it starts at the last move. `count=0` inserts, and no moves removes. Where
        several seats may act, a text can say whose move it is: "1: bid 2". Later
        deals stay as they were, unless one cannot and `redeal` lets the automatic dealer deal it.
        Raises IllegalMove, and writes nothing, for the first event that no longer fits.
        """
        terms = Terms(None, expect, key)
        return writes.amend(self._branch, moves, ply, event, count, redeal, reopen, terms).position

    def promote(
        self, *, reopen: bool = False, expect: int | None = None, key: str | None = None
    ) -> Position:
        """This branch and `main` trade lines and dealers. Gives the new position of `main`."""
        return writes.promote(self._branch, reopen, Terms(None, expect, key)).position

    # Metadata, which may be changed and erased

    @property
    def tags(self) -> dict[str, str]:
        """Short texts by name. All but `title` reach only the host."""
        return dict(self._branch.latest().header.tags)

    def notes(self, *, event: int | None = None) -> list[Note]:
        """The notes on the current line, or on the line that leads to an event."""
        latest, tip = self._branch.locate(event=event)
        return metadata.notes(latest.log, tip.row)

    def update(
        self,
        *,
        name: str | None = None,
        players: Mapping[int, str] | None = None,
        player_ids: Mapping[int, str | None] | None = None,
        tags: Mapping[str, str | None] | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """Change the name, players' names and ids, and tags, in one transaction. The rest stays."""
        writes.update(self._branch, name, players, tags, Terms(None, expect, key), (), player_ids)

    def set_tag(
        self, name: str, value: str | None, *, expect: int | None = None, key: str | None = None
    ) -> None:
        """Set a tag, or with None remove it."""
        self.update(tags={check_name(name, "tag"): value}, expect=expect, key=key)

    def set_player(
        self,
        seat: int,
        name: str,
        player_id: str | None = None,
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """Replace a player's name and id, in results too. The old ones are erased."""
        seat = check_seat(seat, len(self._names[0].players))
        self.update(players={seat: name}, player_ids={seat: player_id}, expect=expect, key=key)

    def set_note(
        self,
        text: str | None,
        at: int | None = None,
        *,
        event: int | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> None:
        """The note on move `at` (0 is the opening), an event, or the last move. None erases it."""
        writes.set_note(self._branch, text, at, event, Terms(None, expect, key))

    def rename_branch(
        self, name: str, *, expect: int | None = None, key: str | None = None
    ) -> None:
        """Rename this branch, unless it is `main`. Its handles follow."""
        writes.rename_branch(self._branch, check_name(name, "branch"), Terms(None, expect, key))

    def delete_branch(self, *, expect: int | None = None, key: str | None = None) -> None:
        """Delete this branch, unless it is `main`. Its line stays in the tree, as abandoned."""
        writes.rename_branch(self._branch, None, Terms(None, expect, key))
