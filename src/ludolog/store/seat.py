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
from ludolog.history import commands, damage, metadata, takebacks, undoing
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.projections.diff import Diff, diff
from ludolog.projections.endings import after_resignation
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

    def _require_open(self, latest: Latest, doing: str) -> Latest:
        if not self._is_open(latest):
            raise Forbidden(f"Until the game is over, only the host may {doing}.")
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

    @property
    def _acts(self) -> bool:
        return self._grant is None or (
            self.number is not None and self.number == self._grant.viewer.seat
        )

    def _terms(self, expect: int | None, key: str | None, refusal: Exception) -> Terms:
        """`refusal` is for a spectator."""
        if self._grant is not None:
            seat = self._grant.viewer.seat
            if seat is None:
                raise refusal
            if seat != self.number:
                raise Forbidden(f"You play seat {seat}.", code="not-your-seat")
            if self._grant != (self._branch.id, self._viewer):
                latest = self._latest()
                if self._grant.branch != self._branch.id and _shows_the_future(
                    latest, self._branch.id
                ):
                    message = "The game ended early, and this branch deals what it would have."
                    raise Forbidden(f"{message} Start a branch of your own.")
        return Terms(self.number, expect, key)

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
            place = place._replace(id=latest.branch_called(branch))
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
        return viewing.status(latest, point, self._viewer, acts=self._acts, labels=labels)

    def _after_write(self, key: str) -> tuple[Latest, Point]:
        writers = [self.number] if self._acts else []
        writers = [None, *writers] if self._grant is None else writers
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
        if not self._acts:
            return UndoRefused("A spectator cannot undo.", code="spectator")
        try:
            undoing.undo_target(latest, latest.head(self._branch.id), self.number)
        except UndoRefused as refusal:
            return refusal
        return None

    @_hiding_location
    def diff(self, before: int, after: int | None = None, *, by_alias: bool | None = None) -> Diff:
        """How this seat's view changed from one ply to another, or to now."""
        old, new = self._position(before), self._position(after)
        return diff(old, new, self.number, reveal=self._viewer.everything, by_alias=by_alias)

    @_hiding_location
    def changes(self, since: int = 0, *, limit: int | None = None) -> list[Change]:
        """The commands on this branch that end after a revision."""
        return self._branch.changes(self._latest(), self._viewer, since, limit)

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """As `Game.subscribe`, with each change as this seat may know it."""

        def while_admitted(change: Change) -> None:
            with suppress(NotFound):  # the news of a deletion is nobody's secret
                try:
                    self._latest()
                except Forbidden:
                    return
            subscriber(change)

        is_own = self._grant in (None, (self._branch.id, self._viewer))
        return self._branch.subscribe(self._viewer, subscriber if is_own else while_admitted)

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
        point = written.latest.point(written.head)
        return viewing.status(written.latest, point, self._viewer, acts=True, labels=False)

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
    ) -> Status:
        """Take back this seat's own last moves: never across a draw, a secret or the game's end."""
        terms = self._terms(expect, key, UndoRefused("A spectator cannot undo.", code="spectator"))
        return self._answer(self._branch.travel("undo", steps, to, terms))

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
        terms = self._terms(expect, key, UndoRefused("A spectator cannot redo.", code="spectator"))
        return self._answer(self._branch.travel("redo", steps, to, terms))

    def _seat_terms(self, expect: int | None, key: str | None, doing: str) -> tuple[int, Terms]:
        terms = self._terms(
            expect, key, Forbidden(f"A spectator cannot {doing}.", code="spectator")
        )
        if self.number is None:
            raise BadOptions(f"Say which seat is to {doing}.", code="seat-needed")
        return self.number, terms

    @_hiding_location
    def resign(self, *, expect: int | None = None, key: str | None = None) -> Status:
        """End the game, on anyone's turn: the other side wins. It takes at most two sides."""
        (seat, terms), branch = self._seat_terms(expect, key, "resign"), self._branch

        def work(transaction: Transaction) -> None:
            final = after_resignation(transaction.position(branch.id), seat)
            commands.end(transaction, branch.id, final)

        return self._answer(branch.write(terms, ("!", "resign"), work))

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
            self._require_open(latest, "branch")
            # The host may yet undo the ending, and then the future must still be unknown.
            return self._grant is not None and latest.head(ROOT).ending is not None

        terms = Terms(None if self._grant is None else self._grant.viewer.seat, expect, key)
        made = self._branch.branch(name, at, event, reshuffle, dealer, terms, must_reshuffle)
        self._admitted(made.latest, "branch")
        return self._answer(made)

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
        expect: int | None = None,
        key: str | None = None,
    ) -> Status:
        """As `Game.amend`."""
        terms = self._host_terms(expect, key, "correct the game")
        return self._answer(self._branch.amend(moves, ply, event, count, redeal, terms))

    def promote(self, *, expect: int | None = None, key: str | None = None) -> Status:
        """As `Game.promote`. Gives the status of `main`."""
        return self._answer(self._branch.promote(self._host_terms(expect, key, "promote a branch")))
