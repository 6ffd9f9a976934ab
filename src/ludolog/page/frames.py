"""One moment of a game, drawn for one reader."""

from pydantic import Field

from ludolog import DEALER, Position, diff
from ludolog.events.moves import Actor
from ludolog.page.reader import Reader
from ludolog.projections.models import Model


class Choice(Model):
    """A legal move, and how to pick it on the drawing."""

    text: str
    spots: list[str] = Field(description="The `data-spot`s that a player clicks, in order.")
    preview: str | None = Field(description="An SVG group to lay over the drawing.")


class Frame(Model):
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


def frame(reader: Reader, at: int | None = None, event: int | None = None) -> Frame:
    """The head of a branch, with the reader's moves (and the host's deals), or a past point."""
    status = reader.seat.status(at, event=event)
    position = reader.game.at(event=status.event)
    choices = _choices(reader, position) if at is None and event is None else []
    before = reader.before(status.ply, status.event)
    return draw(reader, before, position, status.event, status.revision, choices)


def draw(
    reader: Reader,
    before: Position | None,
    position: Position,
    event: int,
    revision: int,
    choices: list[Choice],
) -> Frame:
    seat, reveal = reader.seat.number, reader.reveal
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
        pile=position.draw.pile.name if position.draw else None,
        choices=choices,
    )


def _choices(reader: Reader, position: Position) -> list[Choice]:
    seat = reader.seat.number
    if reader.is_host and (deals := position.legal_moves(DEALER)):
        return [Choice(text=str(deal), spots=[], preview=None) for deal in deals]
    if seat is None:
        return []
    rules, view = position.rules, position.view(seat, reveal=reader.reveal)
    return [
        Choice(
            text=str(move),
            spots=list(rules.spots(view, move)),
            preview=None if (preview := rules.preview(view, move)) is None else str(preview),
        )
        for move in position.legal_moves(seat)
    ]
