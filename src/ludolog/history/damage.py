"""Reading a damaged game as far as it is sound. Ordinary reads come here only after they fail."""

from collections.abc import Iterator
from contextlib import suppress

from ludolog.errors import CorruptLog, NotFound
from ludolog.history import heads
from ludolog.history.latest import Latest, Point
from ludolog.history.log import Log
from ludolog.projections.position import Position
from ludolog.projections.setup import plain_int
from ludolog.storage.rows import EVENTS, ROOT, Row


def locate(latest: Latest, branch: int, ply: object = None, event: object = None) -> Point:
    """A point of a branch, as `Latest.point` gives it, even if later rows are damaged."""
    try:
        return latest.point(latest.head(branch), ply, event)
    except CorruptLog as error:
        return _before_damage(latest, branch, ply, event, error)


def replay(latest: Latest, branch: int, start: int, stop: int | None) -> Iterator[Position]:
    """The positions of a branch from a ply on. It raises CorruptLog only on reaching the damage."""
    positions = None
    with suppress(CorruptLog):  # not in the generator, so that a bad ply is refused at once
        positions = latest.replay(latest.point(latest.head(branch)), start, stop)
    return _replay(latest, branch, positions, start, stop)


def _replay(
    latest: Latest, branch: int, positions: Iterator[Position] | None, ply: int, stop: int | None
) -> Iterator[Position]:
    if positions is not None:
        with suppress(CorruptLog):
            for position in positions:
                yield position
                ply += 1
            return
    while stop is None or ply <= stop:
        try:
            yield latest.position(locate(latest, branch, ply))
        except NotFound:  # a snapshot has carried the line past its damage, to its end
            return
        ply += 1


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
    if type(ply := plain_int(ply)) is not int or not 0 <= ply <= sure:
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
    reached, tips = 0, dict[int, int]()
    for row in log.sound_prefix(bad):
        tips[row.branch], reached = row.head, row.id
    claims = log.claims(bad, bad)
    # A bad checksum fails the next row too, whose parent may be the one that is really hurt.
    if reached == bad - 2 and claims and claims[0].parent == bad - 1:
        bad -= 1
        claims = log.claims(bad, bad)
    if reached == bad - 1 and len(tips) == 1:
        return log.row(tips[ROOT])
    # Otherwise believe the damaged row's `parent`, if its branch's sound rows ended there.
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
    for row in log.sound_prefix(bad):
        reached = row.id
        if row.kind in EVENTS:
            by_depth[row.depth] = None if row.depth in by_depth else row
    lowest = None
    while tip > bad and (later := log.intact(tip, tip).get(tip)) and later.parent < tip:
        lowest, tip = later, later.parent
    if lowest is None or lowest.parent <= reached:
        return None
    depth = lowest.depth - 1 - (lowest.parent - reached)
    return next(filter(None, map(by_depth.get, range(depth, -1, -1))), by_depth.get(0))
