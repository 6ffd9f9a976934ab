"""The log as one viewer may read it. Every secret that leaves a store passes through here."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from ludolog.events.moves import DEALER, Deal, Dealt, Move
from ludolog.projections.position import Position
from ludolog.rules.protocol import Viewer
from ludolog.store.history import History
from ludolog.store.log import AUTO, DEAL, MOVE, ROOT, Row
from ludolog.store.reports import Change, Event, LegalMove, Status

HOST = Viewer(everything=True)


def moment(row: Row) -> datetime:
    return datetime.fromtimestamp(row.time / 1000, UTC)


def legal_move(move: Move) -> LegalMove:
    return LegalMove(text=str(move), move=move.to_json())


def status(game: str, branch: str, revision: int, position: Position, viewer: Viewer) -> Status:
    view = position.view(viewer.seat, reveal=viewer.everything)
    moves = [] if viewer.seat is None else position.legal_moves(viewer.seat)
    return Status(
        game=game,
        branch=branch,
        rules=position.rules.name,
        players=list(position.players),
        ply=position.ply,
        revision=revision,
        to_act=position.to_act,
        is_over=position.is_over,
        scores=position.scores,
        winners=position.winners,
        view=view,
        moves=[legal_move(move) for move in moves],
    )


def event(history: History, row: Row, viewer: Viewer) -> Event:
    told = history.event(row)
    if isinstance(told, Dealt):
        seen = told.seen_by is None or viewer.everything or viewer.seat in told.seen_by
        text, move = (str(told), Deal(told.piece).to_json()) if seen else ("deal ?", None)
        return Event(id=row.id, ply=row.ply, seat=DEALER, text=text, move=move, pile=told.pile)
    secret = None if viewer.sees(told.seat) else history.table.rules.redact(told.move)
    text, move = (str(told), told.move.to_json()) if secret is None else (secret, None)
    return Event(id=row.id, ply=row.ply, seat=told.seat, text=text, move=move, pile=None)


def events(history: History, upto: Row, viewer: Viewer) -> list[Event]:
    log = history.log
    return [event(history, row, viewer) for row in log.line(log.row(ROOT), upto)]


def commands(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """A branch's rows by command: each is one row, and the automatic deals that it caused."""
    command: list[Row] = []
    for row in rows:
        if row.kind != AUTO:
            if command:
                yield command
            command = [row]
        elif command:
            command.append(row)
    if command:
        yield command


def change(history: History, command: list[Row], viewer: Viewer) -> Change:
    first, last = command[0], command[-1]
    return Change(
        revision=last.id,
        kind=first.kind,  # type: ignore[arg-type]
        seat=first.seat,
        ply=last.ply,
        events=[event(history, row, viewer) for row in command if row.kind in (MOVE, DEAL, AUTO)],
        time=moment(first),
    )
