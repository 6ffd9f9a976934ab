"""A game's events as limbs: its named branches, then the lines that were undone."""

from ludolog.events.values import frozen
from ludolog.rules.protocol import Viewer
from ludolog.store import heads, payloads, telling
from ludolog.store.history import History
from ludolog.store.log import PLAYED, ROOT, Row
from ludolog.store.reports import Line


@frozen
class Limb:
    #: The id of the branch that it is, or that it was played on.
    branch: int
    named: bool
    #: The index of the limb that it leaves, and the last event that they share.
    parent: int | None
    fork: Row
    rows: tuple[Row, ...]

    @property
    def tip(self) -> Row:
        return self.rows[-1] if self.rows else self.fork


def limbs(history: History, last_rows: dict[int, Row]) -> list[Limb]:
    """Each event goes to the first limb that leads through it."""
    log = history.log
    newest = max(last.id for last in last_rows.values())
    played = {row.id: row for row in log.rows(ROOT, newest) if row.kind in PLAYED}
    owners: dict[int, int] = {ROOT: 0}
    found: list[Limb] = []

    def claim(branch: int, named: bool, row: Row) -> None:
        rows = []
        while row.id not in owners:
            owners[row.id] = len(found)
            rows.append(row)
            row = played[row.parent]
        found.append(Limb(branch, named, owners[row.id] if found else None, row, (*rows[::-1],)))

    for branch, last in last_rows.items():
        claim(branch, True, played[last.head])
    for row in reversed(played.values()):
        if row.id not in owners:
            claim(row.branch, False, row)
    return found


def lines(history: History, viewer: Viewer) -> list[Line]:
    last_rows = heads.last_rows(history.log)
    redoable = {_redo_tip(history, last) for last in last_rows.values()}
    return [
        Line(
            kind="branch" if limb.named else "undone" if limb.tip.id in redoable else "abandoned",
            branch=history.branch(limb.branch).name,
            parent=limb.parent,
            fork_event=limb.fork.id,
            fork_ply=limb.fork.ply,
            event=limb.tip.id,
            ply=limb.tip.ply,
            first=telling.event(history, limb.rows[0], viewer).text if limb.rows else None,
        )
        for limb in limbs(history, last_rows)
    ]


def _redo_tip(history: History, last: Row) -> int | None:
    """The furthest event that redo can reach on a branch."""
    tip, top = None, payloads.pending_undo(history.log, last)
    while top is not None:
        tip, top = payloads.read_undo(history.log, history.log.row(top))
    return tip
