"""A line of play as one viewer may read it: its events and its scores, ply by ply."""

from collections.abc import Callable

from pydantic import Field

from ludolog.errors import UndoRefused
from ludolog.page.plies import plies
from ludolog.projections.position import Position
from ludolog.rules.protocol import Viewer
from ludolog.store import telling
from ludolog.store.commands import back_from, forward_from
from ludolog.store.game import Game
from ludolog.store.history import History
from ludolog.store.log import ROOT, Row
from ludolog.store.reports import Event, Report


class Step(Report):
    """One ply: a move and the deals that follow it. Ply 0 has the opening deals."""

    ply: int
    event: int = Field(description="The id of its last event.")
    events: list[Event]
    scores: tuple[int, ...]


class Timeline(Report):
    """A line of play from the start of the game."""

    game: str
    branch: str
    title: str = Field(description="The title of the rules.")
    players: list[str]
    revision: int = Field(description="The branch's revision now.")
    seat: int | None = Field(description="The seat whose eyes it is seen through.")
    reveal: bool = Field(description="Whether it shows every secret.")
    can_undo: bool = Field(description="Whether the caller may take back the branch's last step.")
    can_redo: bool
    steps: list[Step]


def timeline(
    game: Game, viewer: Viewer, event: int | None = None, *, host: bool = False
) -> Timeline:
    """The line to a branch's head or to any event. A `host` is not held to fair undo."""
    branch = game._branch

    def read(history: History) -> tuple[History, Row, Row, bool, bool]:
        last = history.last(branch.id)
        head = history.log.row(last.head)
        tip = head if event is None else history.point(branch, None, event)
        can_undo = _allowed(back_from, history, branch, head, seat=viewer.seat, host=host)
        can_redo = _allowed(forward_from, history, branch, last, seat=viewer.seat, host=host)
        return history, last, tip, can_undo, can_redo

    history, last, tip, can_undo, can_redo = game._read(read)
    return Timeline(
        game=game.name,
        branch=game.branch_name,
        title=game.rules.title or game.rules.name,
        players=list(game.players),
        revision=last.id,
        seat=viewer.seat,
        reveal=viewer.everything,
        can_undo=can_undo,
        can_redo=can_redo,
        steps=[step(history, *ply, viewer) for ply in plies(history, branch, None, tip)],
    )


def step(history: History, rows: list[Row], position: Position, viewer: Viewer) -> Step:
    events = [telling.event(history, row, viewer) for row in rows if row.id != ROOT]
    return Step(ply=position.ply, event=rows[-1].id, events=events, scores=position.scores)


def _allowed(travel: Callable[..., object], *start: object, seat: int | None, host: bool) -> bool:
    if seat is None and not host:
        return False
    try:
        travel(*start, 1, None if host else seat)
    except UndoRefused:
        return False
    return True
