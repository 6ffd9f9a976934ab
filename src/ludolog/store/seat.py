"""Somebody's handle on a game. Who may see and do what is decided here."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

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
from ludolog.history import damage, metadata, takebacks, undoing
from ludolog.history.latest import Latest, Point
from ludolog.names import check_name
from ludolog.projections.diff import Diff, diff
from ludolog.projections.models import BranchInfo, Change, Event, LegalMove, Line, Note, Status
from ludolog.projections.position import Position
from ludolog.projections.setup import DealerName, check_seat, plain_int
from ludolog.records.texts import TITLE
from ludolog.rules.protocol import Viewer
from ludolog.storage.rows import ROOT
from ludolog.store import keys, viewing
from ludolog.store.branch import Branch, Terms, Written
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


def _shows_the_future(latest: Latest, branch: int) -> bool:
    """Would play on a branch show what `main` deals, if the host undid its early ending?"""
    main, other = (latest.setup(latest.head(one)).dealer for one in (ROOT, branch))
    return latest.head(ROOT).ending is not None and main.seed == other.seed and not other.manual


class Grant(NamedTuple):
    """The branch and the view that the host gave to a player or a spectator."""

    branch: int
    viewer: Viewer


class Seat:
    """All that it returns or raises is safe to send to its person.

    Get one from `Game.seat` or `Game.spectator`. Its writes take `expect` and `key` as a Game's do.

    >>> import ludolog
    >>> ann = ludolog.open(":memory:").create("tikal", players=["Ann", "Bo"]).seat(0)
    >>> seen = ann.status()
    >>> ann.play(seen.moves[0], expect=seen.revision).can_undo
    True
    """

    def __init__(self, branch: Branch, viewer: Viewer, grant: Grant | None) -> None:
        self._branch = branch
        self._viewer = viewer
        #: None for the host, who needs none.
        self._grant = grant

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

    # Rights

    @property
    @_hiding_location
    def is_open(self) -> bool:
        """May this person see what would give away secrets or the future?

        Only `main` counts as the game: a side line played to its end does not open it.
        """
        return self._is_open(self._branch.latest())

    def _is_open(self, latest: Latest) -> bool:
        return self._grant is None or latest.position_of(ROOT).is_over

    def _check_open(self, latest: Latest, doing: str) -> None:
        if not self._is_open(latest):
            raise Forbidden(f"Until the game is over, only the host may {doing}.")

    def _require_open(self, latest: Latest, doing: str) -> Latest:
        """Before this person is given what only an open game allows, the store notes it."""
        now, attempts = latest, self._branch.catalogue.attempts()
        self._check_open(now, doing)
        while self._grant is not None and not self._branch.mark_open(now):
            next(attempts)
            self._check_open(now := self._branch.latest(), doing)
        return latest

    def _latest(self, doing: str | None = None) -> Latest:
        """The game now, if this person may still look at it so, and may do that."""
        return self._admitted(self._branch.latest(), doing)

    def _admitted(self, latest: Latest, doing: str | None = None) -> Latest:
        if self._grant is not None and self._grant.viewer != self._viewer:
            doing = "see other seats' secrets"
        elif self._grant is not None and self._grant.branch != self._branch.id:
            doing = "see other branches"
        return latest if doing is None else self._require_open(latest, doing)

    def _locate(self, at: int | None, event: int | None = None) -> tuple[Latest, Point]:
        latest = self._latest()
        # Undone lines show the future as branches do. No refusal may tell which events exist.
        if event is not None and self._grant is not None and not self._is_on_line(latest, event):
            self._require_open(latest, "see events off the current line")
        return latest, damage.locate(latest, self._branch.id, at, event)

    def _is_on_line(self, latest: Latest, event: object) -> bool:
        tip = latest.log.row(latest.head(self._branch.id).event)
        return type(event := plain_int(event)) is int and latest.log.is_on_line(tip, event)

    def _hide_location(self, error: LudologError) -> None:
        if self._grant is not None:
            location = self._branch.catalogue.backend.location
            error.args = (error.message.replace(location, "The store"),)

    def _owns(self, latest: Latest, branch: int) -> bool:
        """Did this person make that branch? There they act for every seat, as a host would."""
        seat = self._grant and self._grant.viewer.seat
        return branch != ROOT and seat is not None and latest.log.row(branch).seat == seat

    def _acts(self, latest: Latest) -> bool:
        if self._grant is None or self._owns(latest, self._branch.id):
            return True
        return self.number is not None and self.number == self._grant.viewer.seat

    def _terms(self, expect: int | None, key: str | None, refusal: Exception) -> Terms:
        """`refusal` is for a spectator."""
        if self._grant is None:
            return Terms(self.number, expect, key)
        if (seat := self._grant.viewer.seat) is None:
            raise refusal
        if self._grant != (self._branch.id, self._viewer):
            latest = self._latest()
            if not self._acts(latest):
                raise Forbidden(f"You play seat {seat}.", code="not-your-seat")
            if self._owns(latest, self._branch.id):
                return Terms(self.number, expect, key, by=seat)
            if self._grant.branch != self._branch.id and _shows_the_future(latest, self._branch.id):
                message = "The game ended early, and this branch deals what it would have."
                raise Forbidden(f"{message} Start a branch of your own.")
        return Terms(seat, expect, key)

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
        terms = self._terms(expect, key, refusal)
        terms = terms if terms.by is None else terms._replace(seat=None)
        return self._answer(self._branch.travel(verb, steps, to, terms, reopen and not self._grant))

    def _status(self, latest: Latest, point: Point, labels: bool = False) -> Status:
        is_own = self._owns(latest, point.head.branch)
        acts, undoer = is_own or self._acts(latest), None if is_own else self.number
        return viewing.status(latest, point, self._viewer, acts=acts, undoer=undoer, labels=labels)

    @_hiding_location
    def view_as(
        self, seat: int | None, *, reveal: bool = False, branch: str | None = None
    ) -> "Seat":
        """The same person, looking as another seat or at another branch once the game is open."""
        latest, place = self._branch.latest(), self._branch
        if seat is not None:
            seat = check_seat(seat, latest.history.creation.seats)
        viewer = Viewer(seat, bool(reveal))
        if self._grant is not None and viewer != self._grant.viewer:
            self._require_open(latest, "see other seats' secrets")
        if branch is not None:
            # First, so that no refusal tells which branches exist.
            if self._grant is not None and latest.find_branch(branch) != self._grant.branch:
                self._require_open(latest, "see other branches")
            place = Branch.of(place.catalogue, latest, latest.branch_called(branch))
        return Seat(place, viewer, self._grant)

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
        latest, point = self._locate(at, event) if key is None else self._after_write(key)
        return self._status(latest, point, labels)

    def _after_write(self, key: str) -> tuple[Latest, Point]:
        self._branch.latest()
        writers = [None, self.number] if self._grant is None else [self._grant.viewer.seat]
        writers = [] if self._grant and writers == [None] else writers
        first = keys.used_by(self._branch.catalogue.backend, self._branch.game, writers, key)
        if first is not None and first.branch == self._branch.id:
            latest, head, _ = self._branch.written_at(first)
            return self._admitted(latest), latest.point(head)
        message = f"You have made no write on this branch with the key {quote(key)}."
        raise NotFound(message, code="no-such-key")

    def _position(self, at: int | None, event: int | None = None) -> Position:
        return Latest.position(*self._locate(at, event))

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
        return viewing.events(*self._locate(at, event), self._viewer, start, labels=labels)

    @_hiding_location
    def why_no_undo(self) -> UndoRefused | None:
        """What `undo()` would raise now, if anything."""
        latest = self._latest()
        if not self._acts(latest):
            return UndoRefused("A spectator cannot undo.", code="spectator")
        try:
            seat = None if self._owns(latest, self._branch.id) else self.number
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
        return self._branch.changes(self._latest(), self._viewer, since, limit, labels)

    def subscribe(self, subscriber: Subscriber, *, labels: bool = False) -> Callable[[], None]:
        """As `Game.subscribe`, with each change as this seat may know it."""

        def while_admitted(change: Change) -> None:
            with suppress(NotFound):  # the news of a deletion is nobody's secret
                try:
                    self._latest()
                except Forbidden:
                    return
            subscriber(change)

        is_own = self._grant in (None, (self._branch.id, self._viewer))
        return self._branch.subscribe(
            self._viewer, subscriber if is_own else while_admitted, labels
        )

    @_hiding_location
    def branches(self) -> list[BranchInfo]:
        """As `Game.branches`, once the game is open."""
        return viewing.branches(self._latest("see other branches"))

    @_hiding_location
    def tree(self) -> list[Line]:
        """As `Game.tree`, once the game is open."""
        return viewing.lines(self._latest("see other branches"), self._viewer)

    @_hiding_location
    def notes(self, *, event: int | None = None, all_lines: bool = False) -> list[Note]:
        """As `Game.notes`, or those of every line, once the game is open: one may name a hand."""
        latest = self._latest("read the notes")
        tip = None if all_lines else damage.locate(latest, self._branch.id, None, event).row
        return metadata.notes(latest.log, tip)

    @property
    @_hiding_location
    def tags(self) -> dict[str, str]:
        """Only the title, unless this is the host."""
        tags = self._latest().header.tags
        return {name: text for name, text in tags.items() if self._grant is None or name == TITLE}

    @_hiding_location
    def export(self, *, seeds: bool = False, branches: bool = True, at: int | None = None) -> str:
        """As `Game.export`, once the game is open. Seeds stay the host's, who may use one again."""
        latest = self._latest("export it")
        if seeds and self._grant is not None:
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
        terms = self._terms(expect, key, IllegalMove("A spectator cannot move.", code="spectator"))
        return self._answer(self._branch.play(move, terms))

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

    def _seat_terms(self, expect: int | None, key: str | None, doing: str) -> tuple[int, Terms]:
        terms = self._terms(
            expect, key, Forbidden(f"A spectator cannot {doing}.", code="spectator")
        )
        if self.number is None:
            raise BadOptions(f"Say which seat is to {doing}.", code="seat-needed")
        return self.number, terms

    @_hiding_location
    def resign(self, *, expect: int | None = None, key: str | None = None) -> Status:
        """Leave the game, on anyone's turn. The other sides play on, or the last one wins."""
        return self._answer(self._branch.resign(*self._seat_terms(expect, key, "resign")))

    @_hiding_location
    def request_takeback(
        self, to: int | None = None, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Ask the other seats to go back to a ply: by default, to before this seat's last move."""
        (seat, terms), branch = self._seat_terms(expect, key, "ask for a take-back"), self._branch
        work = partial(takebacks.request, branch=branch.id, seat=seat, to=to)
        return self._answer(branch.write(terms, ("takeback", keys.spelled(to)), work))

    @_hiding_location
    def answer_takeback(
        self, request: int, accept: bool, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Answer the request with that id. One refusal ends it, and the last consent undoes."""
        (seat, terms), branch = self._seat_terms(expect, key, "answer a take-back"), self._branch
        if type(request := plain_int(request)) is not int or type(accept) is not bool:
            raise BadOptions(
                "An answer is the request's id and true or false, "
                f"not {quote(request)} and {quote(accept)}."
            )
        work = partial(
            takebacks.answer, branch=branch.id, seat=seat, request=request, accept=accept
        )
        return self._answer(branch.write(terms, ("answer", keys.spelled(request), accept), work))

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
        if self._grant is not None and self._grant.viewer.seat is None:
            raise Forbidden("A spectator cannot branch.", code="spectator")
        if dealer is not None:
            self._host_terms(expect, key, "choose a branch's dealer")

        def must_reshuffle(latest: Latest) -> bool:
            self._check_open(latest, "branch")
            # The host may yet undo the ending, and then the future must still be unknown.
            return self._grant is not None and latest.head(ROOT).ending is not None

        terms = Terms(None if self._grant is None else self._grant.viewer.seat, expect, key)
        made = self._branch.branch(name, at, event, reshuffle, dealer, terms, must_reshuffle)
        self._admitted(made.latest, "branch")
        return self._answer(made)

    def _owner_terms(self, expect: int | None, key: str | None, doing: str) -> Terms:
        if self._grant is not None and not self._owns(self._latest(), self._branch.id):
            raise Forbidden(f"Only the host, or the seat that made it, may {doing} a branch.")
        return Terms(self._grant and self._grant.viewer.seat, expect, key)

    @_hiding_location
    def rename_branch(
        self, name: str, *, expect: int | None = None, key: str | None = None
    ) -> Status:
        """Rename this branch, if this person made it."""
        terms = self._owner_terms(expect, key, "rename")
        return self._answer(self._branch.rename(check_name(name, "branch"), terms))

    @_hiding_location
    def delete_branch(self, *, expect: int | None = None, key: str | None = None) -> None:
        """Delete this branch, if this person made it."""
        self._branch.rename(None, self._owner_terms(expect, key, "delete"))

    # The host's writes, for a frontend that wants a Status in answer

    def _host_terms(self, expect: int | None, key: str | None, doing: str) -> Terms:
        if self._grant is not None:
            raise Forbidden(f"Only the host may {doing}.")
        return Terms(None, expect, key)

    def end(
        self,
        winners: Sequence[int] = (),
        reason: str = "timeout",
        *,
        expect: int | None = None,
        key: str | None = None,
    ) -> Status:
        """As `Game.end`."""
        terms = self._host_terms(expect, key, "end the game")
        return self._answer(self._branch.end(winners, reason, terms))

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
        terms = self._host_terms(expect, key, "correct the game")
        return self._answer(self._branch.amend(moves, ply, event, count, redeal, reopen, terms))

    def promote(
        self, *, reopen: bool = False, expect: int | None = None, key: str | None = None
    ) -> Status:
        """As `Game.promote`. Gives the status of `main`."""
        return self._answer(
            self._branch.promote(reopen, self._host_terms(expect, key, "promote a branch"))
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
        terms = self._host_terms(expect, key, "add time")
        return self._answer(self._branch.add_time(seconds, seat, terms))
