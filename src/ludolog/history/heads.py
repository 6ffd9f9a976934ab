"""Where each branch stands.

The `heads` table only says where to look: the log has the last word. A sealed entry that points
past the log shows that the log's end has been lost.
"""

from typing import Any, NamedTuple

from ludolog.errors import CorruptLog, NotFound
from ludolog.history import payloads
from ludolog.history.log import Log
from ludolog.storage.rows import END, METADATA, REDO, TAKEBACK, UNDO, HeadRow, Row

#: The kinds of row that are no write of play.
NOT_PLAY = (METADATA, TAKEBACK)


class Head(NamedTuple):
    """A branch as of one of its rows."""

    #: That row. Its id is the revision.
    last: Row
    #: The last row of the last write of play.
    played: Row
    #: The id of the row that gives its dealer: its own first, unless it has traded with another.
    dealing: int
    #: Who is to act, as the index has it, if that is known.
    to_act: str | None = None

    @property
    def branch(self) -> int:
        return self.last.branch

    @property
    def event(self) -> int:
        """The id of the last event on its line."""
        return self.last.head

    @property
    def ending(self) -> int | None:
        """The id of the row that ended it early."""
        played = self.played
        if played.kind == END:
            return played.id
        return payloads.read(played).get("ending") if played.kind == REDO else None

    @property
    def undone(self) -> int | None:
        """The id of the undo that a redo would take back."""
        played = self.played
        if played.kind == UNDO:
            return None if "dealing" in payloads.read(played) else played.id
        return payloads.read(played).get("top") if played.kind == REDO else None

    @property
    def requests(self) -> dict[str, Any]:
        """The open `takeback`, and the seats that have `asked` since the line last changed."""
        found = payloads.read(self.last) if self.last.kind in NOT_PLAY else {}
        return {name: found.get(name) for name in ("takeback", "asked")}

    def stored(self) -> HeadRow:
        last = self.last
        return HeadRow.of(
            last.game, last.branch, last.id, self.dealing, self.to_act, self.played.time, None, None
        )


def as_of(log: Log, last: Row, dealing: int, to_act: str | None = None) -> Head:
    played = log.row(payloads.read(last)["played"]) if last.kind in NOT_PLAY else last
    return Head(last, played, dealing, to_act)


def is_deletion(row: Row) -> bool:
    """Is this the last row of a branch that has been deleted?"""
    return row.kind == METADATA and "deleted" in payloads.read(row)


def dealing_after(row: Row, dealing: int) -> int:
    return payloads.read(row).get("dealing", dealing) if row.kind == UNDO else dealing


def load(log: Log, branch: int, tail: int) -> Head:
    """A branch's head as of the game's tail, or later. Raises NotFound if it is deleted."""
    for entry in log.backend.heads(log.game, branch):
        if entry.is_intact and entry[:2] == (log.game, branch) and _is_newest(log, entry, tail):
            last = log.row(entry.last)
            # Its row may have been lost, and the id then given to another branch's.
            if last.branch != branch or tail < last.id > log.tail().id:
                raise log.damaged(last.id)
            return as_of(log, last, entry.dealer, entry.to_act)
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
    last, dealing = log.row(branch), branch
    for row in log.sound_rows(branch, tail):
        if row.branch == branch:
            last, dealing = row, dealing_after(row, dealing)
    return as_of(log, last, dealing)
