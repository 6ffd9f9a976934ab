"""One branch of one stored game: the reads and writes that Game and Seat share."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from ludolog.errors import BadOptions, LudologError, NotFound, quote
from ludolog.events.moves import DEALER, Actor, Move
from ludolog.events.notation import MoveLike, notation_for
from ludolog.history import (
    commands,
    damage,
    editing,
    expecting,
    heads,
    log,
    metadata,
    payloads,
    reopening,
    undoing,
)
from ludolog.history.heads import Head
from ludolog.history.latest import Latest, Point
from ludolog.history.transaction import Receipt, Transaction
from ludolog.names import MAIN, check_name
from ludolog.projections.clocks import LONGEST, bad_clock
from ludolog.projections.endings import RESIGNED, after_ruling
from ludolog.projections.models import Change, LegalMove
from ludolog.projections.position import Position
from ludolog.projections.setup import check_seat, is_manual, plain_int, player_name
from ludolog.projections.typed_deals import typed_deals
from ludolog.records.texts import read_tags
from ludolog.rules.protocol import Viewer
from ludolog.storage.backend import Write, check_writable
from ludolog.storage.rows import OPENED, ROOT, Entry, Row, read_actors
from ludolog.store import keys, viewing
from ludolog.store.catalogue import Catalogue
from ludolog.store.keys import spelled
from ludolog.store.subscriptions import Subscriber, Subscription

_MOST_NEW_MOVES = 1000


class Terms(NamedTuple):
    """Who makes a write (None is the host), on which revision, and under which key."""

    seat: Actor | None
    expect: int | None
    key: str | None
    #: Whether the key belongs to the store, as for a renaming, and not to someone in the game.
    of_store: bool = False
    #: The seat whose key it is, if it acts for another on a branch of its own.
    by: int | None = None


class Written(NamedTuple):
    """What a write did, and where it left its branch. A repeated key gives the first write's."""

    latest: Latest
    head: Head
    rows: list[Row]

    @property
    def position(self) -> Position:
        return self.latest.position_at(self.head)

    def change(self, viewer: Viewer, labels: bool = False) -> Change:
        to_act = self.head.to_act
        actors = None if to_act is None else read_actors(to_act)
        return viewing.change(self.latest, self.rows, viewer, actors, labels=labels)


class Branch(NamedTuple):
    catalogue: Catalogue
    game: int
    id: int
    #: The game's and the branch's `History.birth`. Ids alone may come to mean others.
    births: tuple[bytes | None, bytes | None]

    @classmethod
    def of(cls, catalogue: Catalogue, latest: Latest, branch: int = ROOT) -> "Branch":
        births = latest.history.birth(ROOT), latest.history.birth(branch)
        return cls(catalogue, latest.log.game, branch, births)

    # Reading

    def latest(self) -> Latest:
        latest = self.catalogue.latest(self.game)
        if latest.history.birth(self.id) != self.births[1]:
            lost = "branch" if latest.history.birth(ROOT) == self.births[0] else "game"
            raise NotFound(f"This {lost} is no longer in the store.", code=f"no-such-{lost}")
        return latest

    def locate(self, ply: object = None, event: object = None) -> tuple[Latest, Point]:
        latest = self.latest()
        return latest, damage.locate(latest, self.id, ply, event)

    def changes(
        self, latest: Latest, viewer: Viewer, since: int, limit: int | None, labels: bool
    ) -> list[Change]:
        if type(since := plain_int(since)) is not int or since < 0:
            message = f"since is a revision number, not {quote(since)}."
            raise BadOptions(message, code="bad-revision")
        limit, last = check_limit(limit), latest.head(self.id).last.id
        latest.setup(latest.head(self.id))
        if since >= last:
            return []
        first = latest.log.command_start(max(since + 1, self.id))
        own = (row for row in latest.log.rows(first, last) if row.branch == self.id)
        return list(
            viewing.changes(latest, islice(log.commands(own), limit), viewer, labels=labels)
        )

    def subscribe(self, viewer: Viewer, subscriber: Subscriber, labels: bool) -> Callable[[], None]:
        subscription = Subscription(self.births[1], viewer, bool(labels), subscriber)
        return self.catalogue.subscriptions.add(self.births[0], subscription)

    # Every write goes through here

    def write(
        self,
        terms: Terms,
        command: tuple[object, ...],
        work: Callable[[Transaction], object],
        variant: tuple[object, ...] | None = None,
        is_still_good: Callable[..., bool] | None = None,
    ) -> Written:
        """Work a command out, and append it if the game is still as it was. If not, start again.

        A repeat of the key must match `command`, or else `variant`. `is_still_good` may accept an
        `expect` from before a rival's move.
        """
        catalogue = self.catalogue
        history, backend = catalogue.history(self.game), catalogue.backend
        receipt = None if terms.key is None else self._receipt(terms, command)
        check_writable(backend)
        attempts = None
        with history.writing:
            # Assuming that nobody else has written saves a read. The append finds out.
            is_known = history.seen and history.birth(self.id) == self.births[1]
            latest = (is_known and history.seen) or self.latest()
            while True:
                if receipt and (first := keys.first_use(backend, receipt[0])):
                    return self._repeated(first, terms, (command, variant or command))
                transaction = Transaction(latest)
                try:
                    if terms.expect is not None:
                        latest.check_revision(self.id, terms.expect, is_still_good)
                    work(transaction)
                    write = transaction.finish(self.game, receipt)
                except Exception:  # any failure may come of the game having moved on
                    if self.latest().tail == latest.tail:
                        raise
                else:
                    if backend.append([write]):
                        break
                next(attempts := attempts or catalogue.attempts())
                latest = self.latest()
            latest, listeners = transaction.committed(), catalogue.subscriptions.of(self.births[0])
            for rows in log.commands(transaction.rows):
                written = Written(latest, transaction.head(rows[0].branch), rows)
                for birth, viewer, labels, subscriber in listeners:
                    if birth == latest.history.birth(rows[0].branch):
                        catalogue.subscriptions.post(subscriber, written.change(viewer, labels))
        if listeners:
            catalogue.subscriptions.deliver()
        return written

    def _receipt(self, terms: Terms, command: tuple[object, ...], name: str = "") -> Receipt | None:
        if terms.by is not None and terms.by != terms.seat:
            terms, command = terms._replace(seat=terms.by), (*command, terms.seat)
        owner = keys.STORE if terms.of_store else keys.owner(self.game, terms.seat)
        name = name or (MAIN if self.id == ROOT else f"#{self.id}")
        return keys.receipt(terms.key, owner, name, *command)

    def _repeated(self, first: Row, terms: Terms, forms: Iterable[tuple[object, ...]]) -> Written:
        # A key from format 1 has the branch's name in its digest, and a later one its id.
        names = "", self.latest().known_branch_name(self.id) or ""
        receipts = [self._receipt(terms, form, name) for form in forms for name in names]
        if (first.key, first.request) not in receipts:
            raise keys.reused(str(first.key))
        return self.written_at(first)

    def written_at(self, first: Row) -> Written:
        """What the write with a keyed row did."""
        latest = self.latest()
        rows = next(log.commands(latest.log.rows(first.id, latest.tail.id)))
        dealer = first.branch if heads.is_deletion(first) else latest.head(first.branch).dealer
        return Written(latest, heads.as_of(latest.log, rows[-1], dealer), rows)

    # Playing

    def play(self, move: MoveLike | LegalMove, terms: Terms) -> Written:
        given, seat = move.text if isinstance(move, LegalMove) else move, terms.seat
        command = () if terms.key is None else (self._read_move(given, seat),)
        try:
            work = partial(commands.play, branch=self.id, move=given, seat=seat)
            return self.write(
                terms, command, work, None, _for_seat(expecting.is_same_question, terms)
            )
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

    def travel(
        self, verb: str, steps: int, to: int | None, terms: Terms, reopen: bool = False
    ) -> Written:
        """Undo or redo."""
        steps, to = plain_int(steps), plain_int(to)
        if type(steps) is not int or not 1 <= steps < 2**63:
            message = f"Steps are a whole number from 1 up, not {quote(steps)}."
            raise BadOptions(message, code="bad-steps")
        if steps != 1 and to is not None:
            raise BadOptions(f"Give a number of steps or a ply to {verb} to, not both.")
        seat = terms.seat if isinstance(terms.seat, int) else None

        def work(transaction: Transaction) -> None:
            asked = transaction.latest, transaction.head(self.id), seat, steps, to
            if verb == "undo":
                undoing.undo(transaction, self.id, undoing.undo_target(*asked), seat)
                reopening.guard(transaction, reopen)
            else:
                undoing.redo(transaction, self.id, undoing.redo_target(*asked), seat)

        command = (verb, steps, "steps") if to is None else (verb, "to", spelled(to))
        is_still_good = _for_seat(expecting.can_still_undo, terms) if verb == "undo" else None
        return self.write(terms, command, work, None, is_still_good)

    def resign(self, seat: int, terms: Terms) -> Written:
        work = partial(commands.forfeit, branch=self.id, seat=seat, reason=RESIGNED)
        is_still_good = _for_seat(expecting.is_same_question, terms)
        return self.write(terms, ("!", "resign"), work, None, is_still_good)

    def add_time(self, seconds: Any, seat: int | None, terms: Terms) -> Written:
        is_number = isinstance(seconds, Real) and not isinstance(seconds, bool)
        if not (is_number and 0.001 <= seconds <= LONGEST / 1000):
            raise bad_clock(f"Add from 0.001 seconds to 1,000 days, not {quote(seconds)}.")
        count, time = self.latest().history.creation.seats, round(1000 * float(seconds))
        seats = list(range(count)) if seat is None else [check_seat(seat, count)]
        work = partial(commands.add_time, milliseconds=time, seats=seats)
        return self.write(terms, ("time", time, seats), work)

    def end(self, winners: Sequence[int], reason: str, terms: Terms) -> Written:
        def work(transaction: Transaction) -> None:
            final = after_ruling(transaction.position(self.id), winners, reason)
            commands.end(transaction, self.id, final)

        seats = list(map(spelled, winners)) if isinstance(winners, Collection) else None
        return self.write(terms, ("!", spelled(reason), seats), work)

    # Correcting

    def amend(
        self, moves: Any, ply: Any, event: Any, count: Any, redeal: bool, reopen: bool, terms: Terms
    ) -> Written:
        listed = [moves] if isinstance(moves, str | Move | LegalMove | Mapping) else moves
        ply, event, count = map(plain_int, (ply, event, count))
        if not isinstance(listed, list | tuple) or len(listed) > _MOST_NEW_MOVES:
            message = f"Give a list of at most {_MOST_NEW_MOVES:,} moves, not {quote(moves)}."
            raise BadOptions(message)
        if type(count) is not int or not 0 <= count < 2**63 or not (count or listed):
            message = "count is how many steps to replace, or 0 to insert moves"
            raise BadOptions(f"{message}: not {quote(count)}.", code="bad-steps")
        given = list(map(_with_seat, listed))
        read = notation_for(self.catalogue.history(self.game).rules.move_types).read
        texts = [(seat, typed_deals(move) or str(read(move))) for seat, move in given]

        def work(transaction: Transaction) -> None:
            editing.amend(
                transaction, self.id, given, ply, event, count, redeal=redeal, reopen=reopen
            )
            reopening.guard(transaction, reopen)

        command = ("amend", spelled(ply), spelled(event), count, bool(redeal), *texts)
        return self.write(terms, command, work)

    def promote(self, reopen: bool, terms: Terms) -> Written:
        def work(transaction: Transaction) -> None:
            editing.promote(transaction, self.id)
            reopening.guard(transaction, reopen)

        return self.write(terms, ("promote",), work)

    def mark_open(self, latest: Latest) -> bool:
        """Note that someone looks into the finished game. False if it has changed meanwhile."""
        backend = self.catalogue.backend
        if not (latest.is_marked_open or backend.readonly or metadata.was_opened(latest.log)):
            entries = {(OPENED, ""): Entry.of(self.game, OPENED, "", "yes")}
            if not backend.append([Write(self.game, latest.tail, metadata=entries)]):
                return False
        latest.is_marked_open = True
        return True

    # Branches and metadata

    def branch(
        self,
        name: str,
        at: int | None,
        event: int | None,
        reshuffle: bool,
        dealer: str | None,
        terms: Terms,
        must_reshuffle: Callable[[Latest], bool] = lambda _: False,
    ) -> Written:
        check_name(name, "branch")
        owner = terms.seat if isinstance(terms.seat, int) else None
        if dealer is None:
            latest, opening = self.locate(event=ROOT)
            manual, _ = payloads.read_dealer(latest.log.row(opening.head.dealer))
        else:
            manual = is_manual(dealer)

        def work(transaction: Transaction) -> None:
            anew = must_reshuffle(transaction.latest) or reshuffle
            point = damage.locate(transaction.latest, self.id, at, event)
            commands.branch(transaction, name, point, reshuffle=anew, manual=manual, owner=owner)

        # If no dealer is named, a promotion may have changed it since the key's first use.
        command = ("branch", name, spelled(at), spelled(event), bool(reshuffle))
        variant = (*command, not manual) if dealer is None else None
        return self.write(terms, (*command, manual), work, variant)

    def rename(self, name: str | None, terms: Terms) -> Written:
        """With no name, delete this branch."""
        work = partial(commands.rename_branch, branch=self.id, name=name)
        return self.write(terms, ("delete",) if name is None else ("rename", name), work)

    def update(
        self,
        name: str | None,
        players: object,
        tags: object,
        terms: Terms,
        command: tuple[object, ...] = (),
        player_ids: object = None,
        seating: Mapping[tuple[str, str], str | None] | None = None,
    ) -> None:
        """Change the game's own metadata, and the server's `seating`. It needs no rules."""
        seats = self.catalogue.history(self.game).creation.seats
        if name is not None:
            check_name(name, "game")
        if not (isinstance(players, Mapping | None) and isinstance(player_ids, Mapping | None)):
            message = "players and player_ids each map seats to texts."
            raise BadOptions(message, code="bad-players")
        seated = {check_seat(n, seats): player_name(one) for n, one in (players or {}).items()}
        ids = {check_seat(n, seats): one for n, one in (player_ids or {}).items()}
        tagged = read_tags({} if tags is None else tags)

        def work(transaction: Transaction) -> None:
            if name not in (None, transaction.latest.header.name):
                self.catalogue.check_name(str(name), self.game)
            transaction.head(self.id)  # a deleted branch's handle does nothing
            transaction.metadata.update(seating or {})
            commands.update(transaction, name, seated, ids, tagged)

        command = command or ("update", name, sorted(seated.items()), sorted(tagged.items()))
        given = [(seat, one) for seat, one in sorted(ids.items()) if one is not None]
        self.write(terms, (*command, given) if given else command, work)


def _for_seat(test: Callable[..., bool], terms: Terms) -> Callable[..., bool] | None:
    return partial(test, seat=terms.seat) if isinstance(terms.seat, int) else None


def check_limit(limit: Any) -> int | None:
    limit = plain_int(limit)
    if limit is not None and (type(limit) is not int or not 1 <= limit < 2**31):
        message = f"A limit is a whole number from 1 up, not {quote(limit)}."
        raise BadOptions(message, code="bad-limit")
    return limit


def _with_seat(move: MoveLike | LegalMove) -> tuple[int | None, MoveLike]:
    if isinstance(move, str) and (match := re.fullmatch("([0-9]{1,3}): (.*)", move)):
        return int(match[1]), match[2]
    return None, move.text if isinstance(move, LegalMove) else move
