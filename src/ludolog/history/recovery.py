"""Reaching the sound past of a damaged game. Ordinary reads come here only after they fail."""

from contextlib import suppress

from ludolog.errors import CorruptLog
from ludolog.history import heads
from ludolog.history.history import Latest, Point
from ludolog.history.log import Log
from ludolog.storage.rows import EVENTS, ROOT, Row


def locate(latest: Latest, branch: int, ply: object = None, event: object = None) -> Point:
    """A point of a branch, as `Latest.point` gives it, even if later rows are damaged."""
    try:
        return latest.point(latest.head(branch), ply, event)
    except CorruptLog as error:
        return _before_damage(latest, branch, ply, event, error)


def _before_damage(
    latest: Latest, branch: int, ply: object, event: object, error: CorruptLog
) -> Point:
    log = latest.log
    try:
        head = latest.head(branch)
        sure = head.last.ply
    except CorruptLog:
        head = heads.search(log, branch, latest.tail.id)
        sure = log.plies_kept(head.last, latest.tail.id)
    if event is not None:
        return latest.point(head, ply, event)
    if type(ply) is not int or not 0 <= ply <= sure:
        raise error
    try:
        row = log.at_ply(log.row(head.event), ply)
    except CorruptLog as on_the_way:
        bad = on_the_way.event or 0
        sound = _parent_of_damaged(log, bad) or _before_gap(log, head.event, bad)
        if sound is None or ply > sound.ply:
            raise
        row = log.at_ply(sound, ply)
    point = Point(head, row)
    if latest.position(point).draw is not None:
        raise error  # the damaged event was one of this ply's deals
    return point


def _parent_of_damaged(log: Log, bad: int) -> Row | None:
    """The event that a damaged move or deal followed. None if it cannot be told."""
    reached = 0
    tips: dict[int, int] = {}
    with suppress(CorruptLog):
        for row in log.rows(ROOT, bad):
            tips[row.branch], reached = row.head, row.id
    claims = log.claims(bad, bad)
    # A bad checksum fails the next row too, whose parent may be the one that is really hurt.
    if reached == bad - 2 and claims and claims[0].parent == bad - 1:
        bad -= 1
        claims = log.claims(bad, bad)
    if reached == bad - 1 and len(tips) == 1:
        return log.row(tips[ROOT])
    # Otherwise the row's own word counts, if the sound rows before it say the same.
    if bad - 2 <= reached < bad and claims and tips.get(claims[0].branch) == claims[0].parent:
        return log.row(claims[0].parent)
    return None


def _before_gap(log: Log, tip: int, bad: int) -> Row | None:
    """An event that a line must pass through, if a run of rows is lost, as with a zeroed page.

    Each lost row added at most one event, so the line left the sound rows at a known depth or
    deeper. Where they have just one event of some smaller depth, that event is on the line.
    """
    by_depth: dict[int, Row | None] = {}
    reached = 0
    with suppress(CorruptLog):
        for row in log.rows(ROOT, bad):
            reached = row.id
            if row.kind in EVENTS:
                by_depth[row.depth] = None if row.depth in by_depth else row
    lowest = None
    with suppress(CorruptLog):
        while tip > bad:
            lowest = log.row(tip)
            tip = lowest.parent
    if lowest is None or lowest.parent <= reached:
        return None
    depth = lowest.depth - 1 - (lowest.parent - reached)
    return next(filter(None, map(by_depth.get, range(depth, -1, -1))), by_depth.get(0))
