"""One branch of one stored game: finding it again, and committing a command to it."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from ludolog.errors import BadOptions, NotFound, quote
from ludolog.events.moves import Actor
from ludolog.history import (
    damage,
    expecting,
    heads,
    log,
    metadata,
)
from ludolog.history.heads import Head
from ludolog.history.latest import Latest, Point
from ludolog.history.transaction import Receipt, Transaction
from ludolog.names import MAIN
from ludolog.projections.models import Change
from ludolog.projections.position import Position
from ludolog.projections.setup import plain_int
from ludolog.rules.protocol import Viewer
from ludolog.storage.backend import Write, check_writable
from ludolog.storage.rows import OPENED, ROOT, Entry, Row, read_actors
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
    #: The key that led here from a former name. A new write with it was meant for another place.
    retried_key: str | None = None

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
        is_still_good: Callable[..., bool] = expecting.is_same_question,
    ) -> Written:
        """Work a command out, and append it if the game is still as it was. If not, start again.

        A repeat of the key must match `command`, or else `variant`. `is_still_good` says whether a
        seat may still act on an `expect` from before a rival's move.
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
                if receipt and terms.key == self.retried_key:
                    raise keys.reused(receipt[0])
                transaction = Transaction(latest)
                try:
                    if terms.expect is not None:
                        expecting.check(latest, self.id, terms.expect, terms.seat, is_still_good)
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

    def mark_open(self, latest: Latest) -> bool:
        """Note that someone looks into the finished game. False if it has changed meanwhile."""
        backend = self.catalogue.backend
        if backend.readonly or metadata.was_opened(latest.log):
            return True
        entries = {(OPENED, ""): Entry.of(self.game, OPENED, "", "yes")}
        return backend.append([Write(self.game, latest.tail, metadata=entries)])


def check_limit(limit: Any) -> int | None:
    limit = plain_int(limit)
    if limit is not None and (type(limit) is not int or not 1 <= limit < 2**31):
        message = f"A limit is a whole number from 1 up, not {quote(limit)}."
        raise BadOptions(message, code="bad-limit")
    return limit
