"""Whether the revision that someone was looking at is still good to act on."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from ludolog.errors import BadOptions, Conflict, UndoRefused, quote
from ludolog.history import log, payloads, undoing
from ludolog.history.heads import NOT_PLAY, Head
from ludolog.history.latest import Latest, Point
from ludolog.projections.setup import plain_int
from ludolog.storage.rows import DEAL, FORFEIT, MOVE, REDO, UNDO, Row


def is_same_question(latest: Latest, head: Head, seat: int, revision: int) -> bool:
    """Has the seat been awaited ever since, with the same legal moves, while only rivals acted?"""
    asked = latest.position(Point(head, latest.log.row(latest.log.row(revision).head)))
    if not (moves := asked.legal_moves(seat)):
        return False
    for command in _play_since(latest, head, revision):
        if command[0].kind != DEAL and not _is_by_rival(command[0], seat):
            return False
        position = latest.position(Point(head, latest.log.row(command[-1].head)))
        if position.draw is None and position.legal_moves(seat) != moves:
            return False
    return True


def can_still_undo(latest: Latest, head: Head, seat: int, revision: int) -> bool:
    """Would an undo take back the same move as it would have then?"""
    if all(_is_by_rival(command[0], seat) for command in _play_since(latest, head, revision)):
        with suppress(UndoRefused):
            return bool(undoing.undo_target(latest, head, seat))
    return False


def check(
    latest: Latest,
    branch: int,
    expect: object,
    seat: object = None,
    is_still_good: Callable[[Latest, Head, int, int], bool] = is_same_question,
) -> None:
    """Any revision of the branch from its last write of play onward will do. Raises Conflict.

    For a seat, so will an earlier one that `is_still_good`.
    """
    if type(expect := plain_int(expect)) is not int:
        raise BadOptions(f"expect is a revision number, not {quote(expect)}.", code="bad-revision")
    head = latest.head(branch)
    if branch <= expect <= head.last.id and latest.log.row(expect).branch == branch:
        if expect >= head.played.id:
            return
        if isinstance(seat, int) and is_still_good(latest, head, seat, expect):
            return
    raise Conflict("The game has moved on. Look at it again before you act.", code="stale-revision")


def _play_since(latest: Latest, head: Head, revision: int) -> Iterator[list[Row]]:
    rows = latest.log.rows(revision + 1, head.last.id)
    return log.commands(r for r in rows if r.branch == head.branch and r.kind not in NOT_PLAY)


def _is_by_rival(first: Row, seat: int) -> bool:
    if first.kind not in (MOVE, UNDO, REDO, FORFEIT) or first.seat in (None, seat):
        return False
    return first.kind != UNDO or "agreed" not in payloads.read(first)
