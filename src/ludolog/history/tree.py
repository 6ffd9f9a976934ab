"""A game's events as runs: its named branches, then the lines that were undone."""

from ludolog.events.values import frozen
from ludolog.history import metadata, payloads
from ludolog.history.heads import Head
from ludolog.history.latest import Latest
from ludolog.history.log import Log
from ludolog.storage.rows import EVENTS, ROOT, Row


@frozen
class Run:
    """Events that follow one another, and that no earlier run has."""

    #: The id of the branch that it is, or that it was played on.
    branch: int
    is_named: bool
    #: The index of the run that it leaves, and the last event that they share.
    parent: int | None
    fork: Row
    rows: tuple[Row, ...]

    @property
    def tip(self) -> Row:
        return self.rows[-1] if self.rows else self.fork


def named_heads(latest: Latest) -> dict[str, Head]:
    """Every branch, oldest first."""
    log, names = latest.log, metadata.branch_names(latest.log)
    if len(names.keys() - latest.heads.keys()) > 2:
        log = Log(log.backend.read_ahead([log.game], every_branch=True), log.game)
    return {name: latest.head(n, log) for n, name in names.items()}


def runs(latest: Latest, heads: list[Head]) -> list[Run]:
    """Each event goes to the first run that leads through it."""
    newest = max(latest.tail.id, *(head.last.id for head in heads))
    events = {row.id: row for row in latest.log.rows(ROOT, newest) if row.kind in EVENTS}
    owners: dict[int, int] = {ROOT: 0}
    found: list[Run] = []

    def claim(branch: int, is_named: bool, row: Row) -> None:
        rows = []
        while row.id not in owners:
            owners[row.id] = len(found)
            rows.append(row)
            row = events[row.parent]
        found.append(Run(branch, is_named, owners[row.id] if found else None, row, (*rows[::-1],)))

    for head in heads:
        claim(head.branch, True, events[head.event])
    for row in reversed(events.values()):
        if row.id not in owners:
            claim(row.branch, False, row)
    return found


def redo_tip(latest: Latest, head: Head) -> int | None:
    """The furthest event that redo can reach on a branch."""
    tip, top = None, head.undone
    while top is not None:
        said = payloads.read(latest.log.row(top))
        tip, top = said["left"], said.get("below")
    return tip
