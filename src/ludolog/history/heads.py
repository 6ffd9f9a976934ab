"""Where each branch stands.

The `heads` table says which row is a branch's newest, and we check that answer against the log.
A sound entry that points past the log shows that the log's end has been lost.
"""

from typing import Any, NamedTuple

from ludolog.errors import CorruptLog, NotFound
from ludolog.history import payloads
from ludolog.history.log import Log
from ludolog.projections.clocks import Clocks
from ludolog.storage.rows import END, HEAD, METADATA, REDO, TAKEBACK, TIME, UNDO, HeadRow, Row

#: The kinds of row that leave the line of play as it is.
NOT_PLAY = (METADATA, TAKEBACK, TIME)
#: The kinds of row whose payload has the facts that outlast a command.
_STATING = (*NOT_PLAY, HEAD)
_FACTS = ("takeback", "asked", "asked_at", "clocks")


class Head(NamedTuple):
    """A branch as of one of its rows."""

    #: That row. Its id is the revision.
    last: Row
    #: The last row of the last write of play.
    played: Row
    #: The id of the row that gives its dealer.
    dealer: int
    #: Who is to act, as the index has it, if that is known.
    to_act: str | None = None
    witness: bytes | None = None

    @property
    def branch(self) -> int:
        return self.last.branch

    @property
    def event(self) -> int:
        """The id of the last event on its line."""
        return self.last.head

    def _said(self, name: str) -> Any:
        return payloads.read(self.played).get(name) if self.played.kind in (REDO, HEAD) else None

    @property
    def ending(self) -> int | None:
        """The id of the row that ended it early."""
        return self.played.id if self.played.kind == END else self._said("ending")

    @property
    def ended(self) -> int:
        """When it ended, if it is over. An amendment or a promotion leaves this as it was."""
        return self._said("ended") or self.played.time

    @property
    def undone(self) -> int | None:
        """The id of the undo that a redo would take back."""
        if self.played.kind == UNDO:  # in format 2, one that names a dealer began a promotion
            return None if "dealing" in payloads.read(self.played) else self.played.id
        top: int | None = self._said("top")
        return top

    @property
    def facts(self) -> dict[str, Any]:
        """The open `takeback`, who has `asked` for one and at which ply, and the `clocks`."""
        found = payloads.read(self.last) if self.last.kind in _STATING else {}
        return {name: found[name] for name in _FACTS if name in found}

    @property
    def clocks(self) -> Clocks | None:
        stored = self.facts.get("clocks") if self.last.kind in _STATING else None
        return Clocks(*stored) if stored else None

    def stored(self) -> HeadRow:
        last, clocks = self.last, self.clocks
        place = last.game, last.branch, last.id, self.dealer
        deadline = clocks and clocks.first_deadline
        return HeadRow.of(*place, self.to_act, self.played.time, deadline, self.witness)


def as_of(
    log: Log, last: Row, dealer: int, to_act: str | None = None, witness: bytes | None = None
) -> Head:
    played = log.row(payloads.read(last)["played"]) if last.kind in NOT_PLAY else last
    return Head(last, played, dealer, to_act, witness)


def is_deletion(row: Row) -> bool:
    """Is this the last row of a branch that has been deleted?"""
    return row.kind == METADATA and "deleted" in payloads.read(row)


def dealer_after(row: Row, dealer: int) -> int:
    return payloads.read(row).get("dealing", dealer) if row.kind in (UNDO, HEAD) else dealer


def load(log: Log, branch: int, tail: int) -> Head:
    """A branch's head as of the game's tail, or later. Raises NotFound if it is deleted."""
    for entry in log.backend.heads(log.game, branch):
        if entry.is_intact and entry[:2] == (log.game, branch) and _is_newest(log, entry, tail):
            last = log.row(entry.last)
            # Its row may have been lost, and the id then given to another branch's.
            if last.branch != branch or tail < last.id > log.tail().id:
                raise log.damaged(last.id)
            return as_of(log, last, entry.dealer, entry.to_act, entry.witness)
    head = search(log, branch, tail)
    for _ in log.rows(head.last.id, tail):
        pass  # a damaged row after it might be this branch's
    if is_deletion(head.last):
        raise NotFound("This branch has been deleted.", code="no-such-branch")
    return head


def _is_newest(log: Log, entry: HeadRow, tail: int) -> bool:
    try:
        return entry.last >= tail or not log.backend.newest(
            log.game, entry.branch, entry.last, tail
        )
    except CorruptLog:
        return False


def search(log: Log, branch: int, tail: int) -> Head:
    """The head by the sound rows of the log alone."""
    last, dealer = log.row(branch), branch
    for row in log.sound_rows(branch, tail):
        if row.branch == branch:
            last, dealer = row, dealer_after(row, dealer)
    return as_of(log, last, dealer)
