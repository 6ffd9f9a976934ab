"""Reaching the sound past of a damaged game. Ordinary reads come here only after they fail."""

from contextlib import suppress

from ludolog.errors import CorruptLog
from ludolog.history import heads
from ludolog.history.heads import Head
from ludolog.history.history import Latest, Point
from ludolog.history.log import Log
from ludolog.storage.rows import MOVE, ROOT, Row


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
        sure = _last_sure_ply(log, head, latest.tail.id)
    if event is not None:
        return latest.point(head, ply, event)
    if type(ply) is not int or not 0 <= ply <= sure:
        raise error
    try:
        row = log.at_ply(log.row(head.event), ply)
    except CorruptLog as on_the_way:
        sound = _parent_of_damaged(log, on_the_way)
        if ply > sound.ply:
            raise
        row = log.at_ply(sound, ply)
    point = Point(head, row)
    if latest.position(point).draw is not None:
        raise error  # the damaged event was one of this ply's deals
    return point


def _claims(log: Log, first: int, last: int) -> list[Row]:
    """Rows as they stand, unchecked."""
    return [Row._make(columns) for columns in log.backend.rows(log.game, first, last)]


def _last_sure_ply(log: Log, sound: Head, tail: int) -> int:
    """How much of a branch's line, as of its last sound row, the damaged ones seem to keep."""
    later = _claims(log, sound.last.id + 1, tail)
    own = (row for row in later if row.branch == sound.branch and type(row.ply) is int)
    return min([sound.last.ply, *(row.ply - (row.kind == MOVE) for row in own)])


def _parent_of_damaged(log: Log, error: CorruptLog) -> Row:
    """The event that a damaged move or deal followed. Raises the error if it cannot be told."""
    bad, reached = error.event or 0, 0
    tips: dict[int, int] = {}
    with suppress(CorruptLog):
        for row in log.rows(ROOT, bad):
            tips[row.branch], reached = row.head, row.id
    claims = _claims(log, bad, bad)
    # A bad checksum fails the next row too, whose parent may be the one that is really hurt.
    if reached == bad - 2 and claims and claims[0].parent == bad - 1:
        bad -= 1
        claims = _claims(log, bad, bad)
    if reached == bad - 1 and len(tips) == 1:
        return log.row(tips[ROOT])
    # Otherwise the row's own word counts, if the sound rows before it say the same.
    if bad - 2 <= reached < bad and claims and tips.get(claims[0].branch) == claims[0].parent:
        return log.row(claims[0].parent)
    raise error
