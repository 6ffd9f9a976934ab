"""One branch of one stored game: the reads and writes that Game and Seat share."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import NamedTuple

from ludolog.errors import BadOptions, Conflict, LudologError, quote
from ludolog.events.moves import DEALER, Actor
from ludolog.events.notation import MoveLike, notation_for
from ludolog.history import commands, heads, log, metadata_commands, payloads, recovery
from ludolog.history.heads import Head
from ludolog.history.history import Latest, Point
from ludolog.history.transaction import Transaction
from ludolog.names import MAIN, check_name
from ludolog.projections.models import Change, LegalMove
from ludolog.projections.position import Position
from ludolog.projections.setup import check_seat, is_manual, player_name
from ludolog.projections.typed_deals import typed_deals
from ludolog.records.texts import read_tags
from ludolog.rules.protocol import Viewer
from ludolog.storage.backend import check_writable
from ludolog.storage.rows import ROOT, Row
from ludolog.store import keys, viewing
from ludolog.store.catalogue import Catalogue
from ludolog.store.subscriptions import Subscriber, Subscription


class Terms(NamedTuple):
    """Who makes a write (None is the host), on which revision, and under which key."""

    seat: Actor | None
    expect: int | None
    key: str | None
    #: Whether the key belongs to the store, as for a renaming, and not to someone in the game.
    of_store: bool = False


class Outcome(NamedTuple):
    """A branch straight after a write. For a repeated key, that is after the first one."""

    latest: Latest
    head: Head

    @property
    def position(self) -> Position:
        return self.latest.position_at(self.head)


class Branch(NamedTuple):
    catalogue: Catalogue
    game: int
    id: int

    # Reading

    def latest(self) -> Latest:
        return self.catalogue.history(self.game).latest()

    def locate(self, ply: object = None, event: object = None) -> tuple[Latest, Point]:
        latest = self.latest()
        return latest, recovery.locate(latest, self.id, ply, event)

    def changes(
        self, latest: Latest, viewer: Viewer, since: int, limit: int | None
    ) -> list[Change]:
        if type(since) is not int or since < 0:
            message = f"since is a revision number, not {quote(since)}."
            raise BadOptions(message, code="bad-revision")
        limit, last = check_limit(limit), latest.head(self.id).last.id
        if since >= last:
            return []
        first = latest.log.command_start(max(since + 1, self.id))
        own = (row for row in latest.log.rows(first, last) if row.branch == self.id)
        return list(viewing.changes(latest, islice(log.commands(own), limit), viewer))

    def subscribe(self, viewer: Viewer, subscriber: Subscriber) -> Callable[[], None]:
        subscription = Subscription(self.id, viewer, subscriber)
        return self.catalogue.subscriptions.add(self.game, subscription)

    # Every write goes through here

    def write(
        self, terms: Terms, command: tuple[object, ...], work: Callable[[Transaction], object]
    ) -> Outcome:
        """Work a command out, and append it if the game is still as it was. If not, start again.

        `command` is what a repeat of the key must match.
        """
        catalogue = self.catalogue
        history, backend = catalogue.history(self.game), catalogue.backend
        receipt = None if terms.key is None else self._receipt(terms, self._key_name, command)
        check_writable(backend)
        attempts = None
        with history.writing:
            # Assuming that nobody else has written saves a read. The append finds out.
            latest = history.seen or history.latest()
            while True:
                if receipt and (first := keys.first_use(backend, receipt[0])):
                    return self._first_outcome(first, terms, command)
                transaction = Transaction(latest)
                try:
                    if terms.expect is not None:
                        check_revision(latest, self.id, terms.expect)
                    work(transaction)
                    written = transaction.finish(self.game, receipt)
                except Exception:  # any failure may come of the game having moved on
                    if history.latest().tail == latest.tail:
                        raise
                else:
                    if backend.append([written]):
                        break
                next(attempts := attempts or catalogue.attempts())
                latest = history.latest()
            latest = transaction.committed()
            outcome = Outcome(latest, transaction.head(transaction.rows[-1].branch))
            listeners = catalogue.subscriptions.of(self.game)
            for branch, viewer, subscriber in listeners:
                own = log.commands(row for row in transaction.rows if row.branch == branch)
                news = [(subscriber, change) for change in viewing.changes(latest, own, viewer)]
                catalogue.subscriptions.post(news)
        if listeners:
            catalogue.subscriptions.deliver()
        return outcome

    @property
    def _key_name(self) -> str:
        return MAIN if self.id == ROOT else f"#{self.id}"

    def _receipt(
        self, terms: Terms, name: str, command: tuple[object, ...]
    ) -> tuple[str, bytes] | None:
        owner = f"{self.game}:{'host' if terms.seat in (None, DEALER) else terms.seat}"
        return keys.receipt(terms.key, keys.STORE if terms.of_store else owner, name, *command)

    def keyed_row(self, seat: int | None, key: str | None) -> Row | None:
        """The row, on any branch of the game, that has a key of this seat's or of the host's."""
        receipt = self._receipt(Terms(seat, None, key), "", ())
        return receipt and keys.first_use(self.catalogue.backend, receipt[0])

    def _first_outcome(self, first: Row, terms: Terms, command: tuple[object, ...]) -> Outcome:
        latest, used = self.latest(), (first.key, first.request)
        # Format 1 knew a branch by its name.
        if used != self._receipt(terms, self._key_name, command) and used != self._receipt(
            terms, latest.branch_name(self.id), command
        ):
            raise keys.reused(str(first.key))
        return self.outcome_of(first)

    def outcome_of(self, first: Row) -> Outcome:
        """Where the write with a keyed row left its branch."""
        latest = self.latest()
        last = next(log.commands(latest.log.rows(first.id, latest.tail.id)))[-1]
        dealing = last.branch if heads.is_deletion(last) else latest.head(last.branch).dealing
        return Outcome(latest, heads.as_of(latest.log, last, dealing))

    # The writes that a seat and the host both make

    def play(self, move: MoveLike | LegalMove, terms: Terms) -> Outcome:
        given, seat = move.text if isinstance(move, LegalMove) else move, terms.seat
        command = () if terms.key is None else (self._read_move(given, seat),)
        try:
            return self.write(terms, command, lambda t: commands.play(t, self.id, given, seat))
        except LudologError:
            self._read_move(given, seat)  # a malformed move or seat is named before other faults
            raise

    def _read_move(self, move: MoveLike, seat: Actor | None) -> str:
        """The text that a retry must match. Raises BadNotation, or NotFound for the seat."""
        history = self.catalogue.history(self.game)
        if seat is not None and seat != DEALER:
            check_seat(seat, history.creation.seats)
        if deals := typed_deals(move):
            return f"deal {deals}".lower()
        notation = notation_for(history.rules.move_types)
        return notation.key_text(notation.read(move))

    def undo(self, steps: int, to: int | None, terms: Terms) -> Outcome:
        if commands.check_steps(steps) != 1 and to is not None:
            raise BadOptions("Give a number of steps or a ply to go back to, not both.")
        seat = _seat_of(terms)

        def work(transaction: Transaction) -> None:
            head = transaction.head(self.id)
            target = commands.undo_target(transaction.latest, head, seat, steps, to)
            commands.undo(transaction, self.id, target, seat)

        command = ("undo", steps, "steps") if to is None else ("undo", "to", quote(to))
        return self.write(terms, command, work)

    def redo(self, steps: int, terms: Terms) -> Outcome:
        command, seat = ("redo", commands.check_steps(steps), "steps"), _seat_of(terms)
        return self.write(terms, command, lambda t: commands.redo(t, self.id, steps, seat))

    def branch(
        self,
        name: str,
        at: int | None,
        event: int | None,
        reshuffle: bool,
        dealer: str | None,
        terms: Terms,
        must_reshuffle: Callable[[Latest], bool] = lambda _: False,
    ) -> Outcome:
        check_name(name, "branch")
        if dealer is None:
            latest, opening = self.locate(event=ROOT)
            manual, _ = payloads.read_dealing(latest.log.row(opening.head.dealing))
        else:
            manual = is_manual(dealer)

        def work(transaction: Transaction) -> None:
            anew = must_reshuffle(transaction.latest) or reshuffle
            point = recovery.locate(transaction.latest, self.id, at, event)
            commands.branch(transaction, name, point, reshuffle=anew, manual=manual)

        command = ("branch", name, quote(at), quote(event), bool(reshuffle), manual)
        return self.write(terms, command, work)

    def update(
        self,
        name: str | None,
        players: object,
        tags: object,
        terms: Terms,
        command: tuple[object, ...] = (),
    ) -> None:
        """Change the game's own metadata. It needs no rules."""
        seats = self.catalogue.history(self.game).creation.seats
        if name is not None:
            check_name(name, "game")
        if not isinstance(players, Mapping | None):
            message = f"Players map seats to names; this is {quote(players)}."
            raise BadOptions(message, code="bad-players")
        seated = {check_seat(n, seats): player_name(one) for n, one in (players or {}).items()}
        tagged = read_tags({} if tags is None else tags)

        def work(transaction: Transaction) -> None:
            if name not in (None, transaction.latest.header.name):
                self.catalogue.check_name(str(name), self.game)
            transaction.head(self.id)  # a deleted branch's handle does nothing
            metadata_commands.update(transaction, name, seated, tagged)

        command = command or ("update", name, sorted(seated.items()), sorted(tagged.items()))
        self.write(terms, command, work)


def check_limit(limit: object) -> int | None:
    if limit is not None and (type(limit) is not int or not 1 <= limit < 2**31):
        message = f"A limit is a whole number from 1 up, not {quote(limit)}."
        raise BadOptions(message, code="bad-limit")
    return limit


def _seat_of(terms: Terms) -> int | None:
    return terms.seat if isinstance(terms.seat, int) else None


def check_revision(latest: Latest, branch: int, expect: object) -> None:
    """Any revision of the branch from its last write of play onward will do."""
    if type(expect) is not int:
        raise BadOptions(f"expect is a revision number, not {quote(expect)}.", code="bad-revision")
    head = latest.head(branch)
    if not (head.played.id <= expect <= head.last.id and latest.log.row(expect).branch == branch):
        raise Conflict(
            f"The game has moved on: it is at revision {head.last.id}, not {quote(expect)}. "
            "Look at it again before you act.",
            code="stale-revision",
        )
