"""Somebody's handle on a game. Each call first asks their `Rights`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from ludolog.errors import (
    BadOptions,
    CorruptLog,
    Forbidden,
    IllegalMove,
    LudologError,
    NotFound,
    StorageError,
    UndoRefused,
    quote,
)
from ludolog.events.notation import MoveLike
from ludolog.history import damage, metadata, undoing
from ludolog.history.latest import Latest, Point
from ludolog.names import check_name
from ludolog.projections.diff import Diff, diff
from ludolog.projections.models import BranchInfo, Change, Event, LegalMove, Line, Note, Status
from ludolog.projections.position import Position
from ludolog.projections.setup import DealerName, check_seat
from ludolog.records.texts import TITLE
from ludolog.rules.protocol import Viewer
from ludolog.storage.rows import ROOT
from ludolog.store import keys, viewing, writes
from ludolog.store.branch import Terms, Written
from ludolog.store.rights import Rights
from ludolog.store.subscriptions import Subscriber

P = ParamSpec("P")
T = TypeVar("T")


def _hiding_location(
    method: Callable[Concatenate["Seat", P], T],
) -> Callable[Concatenate["Seat", P], T]:
    """Keep where the store is out of the errors that go to a player."""

    @wraps(method)
    def call(self: "Seat", /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return method(self, *args, **kwargs)
        except (StorageError, CorruptLog) as error:
            self._hide_location(error)
            raise

    return call


class Seat:
    """All that it returns or raises is safe to send to its person.

    Get one from `Game.seat` or `Game.spectator`. Its writes take `expect` and `key` as a Game's do.

    >>> import ludolog
    >>> ann = ludolog.open(":memory:").create("tikal", players=["Ann", "Bo"]).seat(0)
    >>> seen = ann.status()
    >>> ann.play(seen.moves[0], expect=seen.revision).can_undo
    True
    """

    def __init__(self, rights: Rights) -> None:
        self._rights = rights
        self._branch, self._viewer = rights.branch, rights.viewer

    def __repr__(self) -> str:
        who = "spectator" if self.number is None else self.number
        with suppress(LudologError):
            latest = self._branch.latest()
            return f"<Seat {who} of {latest.header.name}:{latest.branch_name(self._branch.id)}>"
        return f"<Seat {who} of game {self._branch.game}>"

    def _repr_svg_(self) -> str:
        return self.svg()

    @property
    def number(self) -> int | None:
        """The seat, from 0, or None for a spectator."""
        return self._viewer.seat

    @property
    @_hiding_location
    def is_open(self) -> bool:
        """May this person see what would give away secrets or the future?

        Only `main` counts as the game: a side line played to its end does not open it.
        """
        return self._rights.is_open(self._branch.latest())

    def _hide_location(self, error: LudologError) -> None:
        if not self._rights.is_host:
            location = self._branch.catalogue.backend.location
            error.args = (error.message.replace(location, "The store"),)

    def _travel(
        self,
        verb: str,
        steps: int,
        to: int | None,
        expect: int | None,
        key: str | None,
        reopen: bool = False,
    ) -> Status:
        refusal = UndoRefused(f"A spectator cannot {verb}.", code="spectator")
        terms = self._rights.terms(expect, key, refusal)
        terms = terms if terms.by is None else terms._replace(seat=None)
        return self._answer(writes.travel(self._branch, verb, steps, to, terms, reopen))

    def _status(self, latest: Latest, point: Point, labels: bool = False) -> Status:
        is_own = self._rights.owns(latest, point.head.branch)
        acts, undoer = is_own or self._rights.acts(latest), None if is_own else self.number
        return viewing.status(latest, point, self._viewer, acts=acts, undoer=undoer, labels=labels)

    @_hiding_location
    def view_as(
        self, seat: int | None, *, reveal: bool = False, branch: str | None = None
    ) -> "Seat":
        """The same person, looking as another seat or at another branch once the game is open."""
        latest = self._branch.latest()
        if seat is not None:
            seat = check_seat(seat, latest.history.creation.seats)
        return Seat(self._rights.moved_to(latest, Viewer(seat, bool(reveal)), branch))

    # Reading

    @_hiding_location
    def status(
        self,
        at: int | None = None,
        *,
        event: int | None = None,
        labels: bool = False,
        key: str | None = None,
    ) -> Status:
        """The game as this seat sees it now, or as it saw it at an earlier ply or event.

        With `key`, it is as it was straight after this person's write with that key.
        """
        if key is not None and (at, event) != (None, None):
            raise BadOptions("Give a ply, an event or a key, not several.")
        latest, point = self._rights.locate(at, event) if key is None else self._after_write(key)
        return self._status(latest, point, labels)

    def _after_write(self, key: str) -> tuple[Latest, Point]:
        self._branch.latest()
        own = [] if self._rights.own_seat is None else [self._rights.own_seat]
        writers = [None, self.number] if self._rights.is_host else own
        first = keys.used_by(self._branch.catalogue.backend, self._branch.game, writers, key)
        if first is not None and first.branch == self._branch.id:
            latest, head, _ = self._branch.written_at(first)
            return self._rights.admitted(latest), latest.point(head)
        message = f"You have made no write on this branch with the key {quote(key)}."
        raise NotFound(message, code="no-such-key")

    def _position(self, at: int | None, event: int | None = None) -> Position:
        return Latest.position(*self._rights.locate(at, event))

    @_hiding_location
    def text(self, at: int | None = None, *, event: int | None = None) -> str:
        """The table as plain text."""
        return self._position(at, event).text(self.number, reveal=self._viewer.everything)

    @_hiding_location
    def svg(self, at: int | None = None, *, event: int | None = None) -> str:
        """The table as an SVG document."""
        return self._position(at, event).svg(self.number, reveal=self._viewer.everything)

    @_hiding_location
    def events(
        self,
        at: int | None = None,
        *,
        event: int | None = None,
        start: int = 0,
        labels: bool = False,
    ) -> list[Event]:
        """As `Game.events`. Hidden ones read like `deal ?`."""
        return viewing.events(*self._rights.locate(at, event), self._viewer, start, labels=labels)

    @_hiding_location
    def why_no_undo(self) -> UndoRefused | None:
        """What `undo()` would raise now, if anything."""
        latest = self._rights.latest()
        if not self._rights.acts(latest):
            return UndoRefused("A spectator cannot undo.", code="spectator")
        try:
            seat = None if self._rights.owns(latest, self._branch.id) else self.number
            undoing.undo_target(latest, latest.head(self._branch.id), seat)
        except UndoRefused as refusal:
            return refusal
        return None

    @_hiding_location
    def diff(self, before: int, after: int | None = None, *, by_alias: bool | None = None) -> Diff:
        """How this seat's view changed from one ply to another, or to now."""
        old, new = self._position(before), self._position(after)
        return diff(old, new, self.number, reveal=self._viewer.everything, by_alias=by_alias)

    @_hiding_location
    def changes(
        self, since: int = 0, *, limit: int | None = None, labels: bool = False
    ) -> list[Change]:
        """The commands on this branch that end after a revision."""
        return self._branch.changes(self._rights.latest(), self._viewer, since, limit, labels)

    def subscribe(self, subscriber: Subscriber, *, labels: bool = False) -> Callable[[], None]:
        """As `Game.subscribe`, with each change as this seat may know it."""

        def while_admitted(change: Change) -> None:
            with suppress(NotFound):  # the news of a deletion is nobody's secret
                try:
                    self._rights.latest()
                except Forbidden:
                    return
            subscriber(change)

        listener = subscriber if self._rights.is_as_granted else while_admitted
        return self._branch.subscribe(self._viewer, listener, labels)

    @_hiding_location
    def branches(self) -> list[BranchInfo]:
        """As `Game.branches`, once the game is open."""
        return viewing.branches(self._rights.latest("see other branches"))

    @_hiding_location
    def tree(self) -> list[Line]:
        """As `Game.tree`, once the game is open."""
        return viewing.lines(self._rights.latest("see other branches"), self._viewer)

    @_hiding_location
    def notes(self, *, event: int | None = None, all_lines: bool = False) -> list[Note]:
        """As `Game.notes`, or those of every line, once the game is open: one may name a hand."""
        latest = self._rights.latest("read the notes")
        tip = None if all_lines else damage.locate(latest, self._branch.id, None, event).row
        return metadata.notes(latest.log, tip)

    @property
    @_hiding_location
    def tags(self) -> dict[str, str]:
        """Only the title, unless this is the host."""
        tags = self._rights.latest().header.tags
        return {name: text for name, text in tags.items() if self._rights.is_host or name == TITLE}

    @_hiding_location
    def export(self, *, seeds: bool = False, branches: bool = True, at: int | None = None) -> str:
        """As `Game.export`, once the game is open. Seeds stay the host's, who may use one again."""
        latest = self._rights.latest("export it")
        if seeds and not self._rights.is_host:
            raise Forbidden("Only the host may export the seeds.")
        from ludolog.history import records  # the reader of records is slow to import

        return records.export(latest, self._branch.id, self.tags, seeds, branches, at)

    # Writing

    def _answer(self, written: Written) -> Status:
        return self._status(written.latest, written.latest.point(written.head))

    @_hiding_location
    def play(
        self, move: MoveLike | LegalMove, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Make this seat's move. Raises BadNotation, IllegalMove or Conflict."""
        terms = self._rights.terms(
            expect, key, IllegalMove("A spectator cannot move.", code="spectator")
        )
        return self._answer(writes.play(self._branch, move, terms))

    @_hiding_location
    def undo(
        self,
        steps: int = 1,
        *,
        expect: int | None = None,
        key: str | None = None,
        to: int | None = None,
        reopen: bool = False,
    ) -> Status:
        """Take back this seat's own last moves: never across a draw, a secret or the game's end."""
        return self._travel("undo", steps, to, expect, key, reopen)

    @_hiding_location
    def redo(
        self,
        steps: int = 1,
        *,
        to: int | None = None,
        expect: int | None = None,
        key: str | None = None,
    ) -> Status:
        """Restore moves that this seat itself undid."""
        return self._travel("redo", steps, to, expect, key)

    @_hiding_location
    def resign(self, *, expect: int | None = None, key: str | None = None) -> Status:
        """Leave the game, on anyone's turn. The other sides play on, or the last one wins."""
        return self._answer(
            writes.resign(self._branch, *self._rights.seat_terms(expect, key, "resign"))
        )

    @_hiding_location
    def request_takeback(
        self, to: int | None = None, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Ask the other seats to go back to a ply: by default, to before this seat's last move."""
        seat, terms = self._rights.seat_terms(expect, key, "ask for a take-back")
        return self._answer(writes.request_takeback(self._branch, seat, terms, to))

    @_hiding_location
    def answer_takeback(
        self, request: int, accept: bool, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Answer the request with that id. One refusal ends it, and the last consent undoes."""
        seat, terms = self._rights.seat_terms(expect, key, "answer a take-back")
        return self._answer(writes.answer_takeback(self._branch, seat, terms, request, accept))

    @_hiding_location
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
    ) -> Status:
        """As `Game.branch`, once the game is open. Gives the new branch's status."""
        if not self._rights.is_host and self._rights.own_seat is None:
            raise Forbidden("A spectator cannot branch.", code="spectator")
        if dealer is not None:
            self._rights.host_terms(expect, key, "choose a branch's dealer")

        def must_reshuffle(latest: Latest) -> bool:
            self._rights.check_open(latest, "branch")
            # The host may yet undo the ending, and then the future must still be unknown.
            return not self._rights.is_host and latest.head(ROOT).ending is not None

        terms = Terms(self._rights.own_seat, expect, key)
        made = writes.start_branch(
            self._branch, name, at, event, reshuffle, dealer, terms, must_reshuffle
        )
        self._rights.admitted(made.latest, "branch")
        return self._answer(made)

    @_hiding_location
    def rename_branch(
        self, name: str, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Rename this branch, if this person made it."""
        terms = self._rights.owner_terms(expect, key, "rename")
        return self._answer(writes.rename_branch(self._branch, check_name(name, "branch"), terms))

    @_hiding_location
    def delete_branch(self, *, expect: int | None = None, key: str | None = None) -> None:
        """Delete this branch, if this person made it."""
        writes.rename_branch(self._branch, None, self._rights.owner_terms(expect, key, "delete"))

    # The host's writes, for a frontend that wants a Status in answer

    def end(
        self,
        winners: Sequence[int] = (),
        reason: str = "timeout",
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Status:
        """As `Game.end`."""
        terms = self._rights.host_terms(expect, key, "end the game")
        return self._answer(writes.end(self._branch, winners, reason, terms))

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
    ) -> Status:
        """As `Game.amend`."""
        terms = self._rights.host_terms(expect, key, "correct the game")
        return self._answer(
            writes.amend(self._branch, moves, ply, event, count, redeal, reopen, terms)
        )

    def promote(
        self, *, reopen: bool = False, expect: int | None = None, key: str | None = None
    ) -> Status:
        """As `Game.promote`. Gives the status of `main`."""
        return self._answer(
            writes.promote(
                self._branch, reopen, self._rights.host_terms(expect, key, "promote a branch")
            )
        )

    def add_time(
        self,
        seconds: float,
        seat: int | None = None,
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Status:
        """As `Game.add_time`. Gives the status of `main`."""
        terms = self._rights.host_terms(expect, key, "add time")
        return self._answer(writes.add_time(self._branch, seconds, seat, terms))
