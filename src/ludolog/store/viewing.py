"""A stored game as one viewer may read it. Every secret that leaves a store passes through here."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from ludolog.errors import BadOptions, CorruptLog, UndoRefused, UnknownRules, quote
from ludolog.events.moves import DEALER, Deal, Dealt
from ludolog.history import damage, heads, payloads, tree, undoing
from ludolog.history.heads import Head
from ludolog.history.history import History
from ludolog.history.latest import Latest, Point
from ludolog.history.log import Log
from ludolog.history.witness import RulesChanged
from ludolog.names import MAIN
from ludolog.projections import labels as words
from ludolog.projections.models import (
    BranchInfo,
    Change,
    Clock,
    Event,
    Forfeit,
    Line,
    Status,
    Takeback,
)
from ludolog.projections.position import Position
from ludolog.projections.setup import plain_int
from ludolog.rules.protocol import Viewer
from ludolog.storage.rows import (
    AMEND,
    BRANCH,
    CREATE,
    EVENTS,
    FOLLOW,
    FORFEITS,
    MOVES,
    PROMOTE,
    REDO,
    ROOT,
    Row,
)

HOST = Viewer(everything=True)
#: A clock can gain so much time that its deadline is later than any datetime.
_LAST_MILLISECOND = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp()) * 1000
_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)


def moment(milliseconds: int) -> datetime:
    # On Windows, `fromtimestamp` fails past the year 3000.
    return _EPOCH + _MILLISECOND * min(milliseconds, _LAST_MILLISECOND)


def status(
    latest: Latest, point: Point, viewer: Viewer, *, acts: bool, undoer: int | None, labels: bool
) -> Status:
    """`acts` is whether the asker may write. They undo as the seat `undoer`, or as the host."""
    position, head, seat = latest.position(point), point.head, viewer.seat
    view = position.view(seat, reveal=viewer.everything)
    request = head.facts.get("takeback")
    return Status(
        game=latest.header.name,
        branch=latest.branch_name(head.branch),
        rules=position.rules.name,
        players=list(position.players),
        ply=position.ply,
        revision=head.last.id,
        to_act=position.to_act,
        is_over=position.is_over,
        scores=position.scores,
        winners=position.winners,
        view=view,
        moves=[] if seat is None else words.legal_moves(position, seat, labels=labels, view=view),
        event=latest.log.shown(point.row.id) if position.forfeits else point.row.id,
        can_undo=acts and _can(undoing.undo_target, latest, head, undoer),
        can_redo=acts
        and head.undone is not None
        and _can(undoing.redo_target, latest, head, undoer),
        ending=position.ending,
        forfeits=position.forfeits,
        clocks=_clocks(head),
        reopened=latest.is_reopened(damage.locate(latest, ROOT, event=ROOT).head),
        takeback=request and Takeback(**request),
        score_sheet=words.score_sheet(position, view) if labels else None,
        dealing=words.dealing(position, view) if labels else None,
    )


def _clocks(head: Head) -> list[Clock] | None:
    if (stored := head.clocks) is None:
        return None
    clocks = stored.at(head.last.time)
    return [
        Clock(left=max(left, 0) / 1000, deadline=None if end is None else moment(end))
        for left, end in zip(
            clocks.left, map(clocks.deadline, range(len(clocks.left))), strict=True
        )
    ]


def _can(target: Any, latest: Latest, head: Head, seat: int | None) -> bool:
    try:
        target(latest, head, seat)
    except (UndoRefused, CorruptLog):
        return False
    return True


def event(
    history: History, row: Row, viewer: Viewer, around: tuple[Position, Position] | None = None
) -> Event:
    """With the positions before and after it, it has its label and its happenings."""
    told = history.event(row)
    assert not isinstance(told, Forfeit)
    fields: dict[str, Any] = {
        "id": row.id,
        "ply": row.ply,
        "time": moment(row.time),
        "origin": payloads.split_origin(row)[0],
        "label": around and words.event_label(around[0], told, viewer),
        "happenings": around and words.happenings(around[0], told, around[1], viewer),
    }
    if isinstance(told, Dealt):
        seen = words.is_seen(told, viewer)
        text, move = (str(told), Deal(told.piece).to_json()) if seen else ("deal ?", None)
        return Event(seat=DEALER, text=text, move=move, pile=told.pile, **fields)
    secret = None if viewer.sees(told.seat) else history.rules.redact(told.move)
    text, move = (str(told), told.move.to_json()) if secret is None else (secret, None)
    return Event(seat=told.seat, text=text, move=move, pile=None, **fields)


def events(latest: Latest, upto: Point, viewer: Viewer, start: int, *, labels: bool) -> list[Event]:
    log = latest.log
    if type(start := plain_int(start)) is not int or start < 0:
        raise BadOptions(f"start is a ply, not {quote(start)}.")
    latest.setup(upto.head)
    after = log.at_ply(upto.row, start - 1) if start else log.row(ROOT)
    return _told(latest, after.id, log.line(after, upto.row), viewer, labels)


def _told(
    latest: Latest, after: int, rows: Iterable[Row], viewer: Viewer, labels: bool
) -> list[Event]:
    """The moves and deals among the rows that follow an event."""
    history, told = latest.history, []
    if not labels:
        return [event(history, row, viewer) for row in rows if row.kind not in FORFEITS]
    before = history.position(history.setup(ROOT, latest.header.players), latest.log.row(after))
    for row, position in history.positions(before, rows):
        if row.kind not in FORFEITS:
            told.append(event(history, row, viewer, (before, position)))
        before, after = position, row.id
    history.remember(after, before)
    return told


def changes(
    latest: Latest, given: Iterable[list[Row]], viewer: Viewer, *, labels: bool
) -> Iterator[Change]:
    """Commands of one branch. Who is to act after each is worked out by the rules."""
    history, log = latest.history, latest.log
    setup = history.setup(ROOT, latest.header.players)
    at: tuple[int, Position] | None = None
    for command in given:
        first, last = command[0], command[-1]
        if at is not None and first.kind in EVENTS and first.parent == at[0]:
            *_, (_, position) = history.positions(at[1], (r for r in command if r.kind in EVENTS))
            at = last.head, position
        elif at is None or at[0] != last.head:
            at = last.head, history.position(setup, log.row(last.head))
        to_act = () if heads.as_of(log, last, ROOT).ending else at[1].to_act
        yield change(latest, command, viewer, to_act, labels=labels)


def _base(log: Log, first: Row) -> int:
    """The last event that a command leaves on its branch's line, from the command's first row."""
    if first.kind in (CREATE, BRANCH):  # a follower of a new branch has none of its line yet
        return ROOT
    if first.kind in (PROMOTE, FOLLOW):
        return int(payloads.read(first)["base" if first.kind == PROMOTE else "after"])
    if first.kind == REDO:
        return log.row(log.backend.newest(log.game, first.branch, 0, first.id - 1) or ROOT).head
    return first.parent


def change(
    latest: Latest,
    command: list[Row],
    viewer: Viewer,
    to_act: Any,
    cursor: str | None = None,
    labels: bool = False,
) -> Change:
    log, first, last = latest.log, command[0], command[-1]
    base = _base(log, first)
    rows = [*log.line(log.row(base), log.row(first.parent))] if base < first.parent else []
    rows += (row for row in command if row.kind in EVENTS and row.id != ROOT)
    kind: Any = first.kind
    if kind == FOLLOW:
        kind = "move" if rows[0].kind in MOVES else "deal"
    behind = payloads.read(first).get("behind", ()) if kind == AMEND and viewer == HOST else ()
    told = []
    with suppress(UnknownRules, RulesChanged):  # the feed still tells of such a game's commands
        told = _told(latest, base, rows, viewer, labels and bool(rows))
    base = log.shown(base)
    if rows:
        log.remember(rows[-1])  # it is the head, and the next change's base
    return Change(
        revision=last.id,
        kind=kind,
        seat=first.seat,
        ply=last.ply,
        base=base,
        events=told,
        time=moment(first.time),
        game=latest.header.name,
        game_id=log.game,
        branch=latest.known_branch_name(last.branch),
        head=log.shown(last.head),
        to_act=to_act,
        is_over=None if to_act is None else not to_act,
        left_behind=list(filter(None, map(latest.known_branch_name, behind))),
        cursor=cursor,
    )


def deletion(row: Row, cursor: str | None = None) -> Change:
    """All that is left of a deleted game."""
    known = {"revision": row.id, "time": moment(row.time), "game_id": row.game, "cursor": cursor}
    empty = {"kind": "delete", "ply": 0, "base": 0, "events": [], "left_behind": []}
    return Change.model_validate(dict.fromkeys(Change.model_fields) | empty | known)


def branches(latest: Latest) -> list[BranchInfo]:
    def describe(name: str, head: Head) -> BranchInfo:
        manual, _ = payloads.read_dealer(latest.log.row(head.dealer))
        return BranchInfo(
            id=head.branch,
            name=name,
            ply=head.last.ply,
            revision=head.last.id,
            event=latest.log.shown(head.event),
            owner=latest.log.row(head.branch).seat,
            dealer="manual" if manual else "auto",
        )

    return [describe(name, head) for name, head in tree.named_heads(latest).items()]


def _text(history: History, row: Row, viewer: Viewer) -> str:
    return str(history.event(row)) if row.kind in FORFEITS else event(history, row, viewer).text


def lines(latest: Latest, viewer: Viewer) -> list[Line]:
    named = tree.named_heads(latest)
    names = {head.branch: name for name, head in named.items()}
    redoable = {tree.redo_tip(latest, head) for head in named.values()}
    return [
        Line(
            kind="branch" if run.is_named else "undone" if run.tip.id in redoable else "abandoned",
            branch=names.get(run.branch, MAIN),
            parent=run.parent,
            fork_event=run.fork.id,
            fork_ply=run.fork.ply,
            event=run.tip.id,
            ply=run.tip.ply,
            first=_text(latest.history, run.rows[0], viewer) if run.rows else None,
        )
        for run in tree.runs(latest, list(named.values()))
    ]
