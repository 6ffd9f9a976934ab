"""One moment of a game, drawn for one viewer."""

from pydantic import Field

from ludolog.events.moves import DEALER, Actor
from ludolog.page.plies import before_ply
from ludolog.projections.diff import diff
from ludolog.projections.position import Position, awaited_by
from ludolog.rules.piles import Draw
from ludolog.rules.protocol import Viewer
from ludolog.store.game import Game
from ludolog.store.history import History
from ludolog.store.reports import Report


class Choice(Report):
    """A legal move, and how to pick it on the drawing."""

    text: str
    spots: list[str] = Field(description="The `data-spot`s that a player clicks, in order.")
    preview: str | None = Field(description="An SVG group to lay over the drawing.")


class Frame(Report):
    """A position, drawn for one viewer."""

    ply: int
    event: int = Field(description="The id of the last event that leads here.")
    revision: int = Field(description="The branch's revision now. Pass it as `expect`.")
    svg: str
    scores: tuple[int, ...]
    to_act: tuple[Actor, ...]
    is_over: bool
    winners: tuple[int, ...]
    changes: list[str] = Field(description="What the last move and its deals changed.")
    pile: str | None = Field(description="The pile that a waiting draw is from.")
    choices: list[Choice] = Field(description="The viewer's legal moves. The past has none.")


def frame(
    game: Game,
    viewer: Viewer,
    at: int | None = None,
    event: int | None = None,
    *,
    dealer: bool = False,
) -> Frame:
    """The head of a branch, with the viewer's moves (and a `dealer`'s deals), or a past point."""
    branch = game._branch

    def read(history: History) -> tuple[int, int, Position | None, Position]:
        last = history.last(branch.id)
        row = history.log.row(last.head) if is_head else history.point(branch, at, event)
        earlier = before_ply(history.log, row)
        before = None if earlier is None else history.position(branch, earlier)
        return last.id, row.id, before, history.position(branch, row)

    is_head = at is None and event is None
    revision, reached, before, position = game._read(read)
    choices = _choices(position, viewer, dealer) if is_head else []
    return draw(before, position, viewer, reached, revision, choices)


def draw(
    before: Position | None,
    position: Position,
    viewer: Viewer,
    event: int,
    revision: int,
    choices: list[Choice],
) -> Frame:
    seat, reveal = viewer.seat, viewer.everything
    awaited = awaited_by(position)
    return Frame(
        ply=position.ply,
        event=event,
        revision=revision,
        svg=position.svg(seat, reveal=reveal),
        scores=position.scores,
        to_act=position.to_act,
        is_over=position.is_over,
        winners=position.winners,
        changes=list(diff(before, position, seat, reveal=reveal).sentences) if before else [],
        pile=awaited.pile.name if isinstance(awaited, Draw) else None,
        choices=choices,
    )


def _choices(position: Position, viewer: Viewer, dealer: bool) -> list[Choice]:
    if dealer and (deals := position.legal_moves(DEALER)):
        return [Choice(text=str(deal), spots=[], preview=None) for deal in deals]
    if viewer.seat is None:
        return []
    rules, view = position.rules, position.view(viewer.seat, reveal=viewer.everything)
    return [
        Choice(
            text=str(move),
            spots=list(rules.spots(view, move)),
            preview=None if (preview := rules.preview(view, move)) is None else str(preview),
        )
        for move in position.legal_moves(viewer.seat)
    ]
