"""One moment of a game, drawn for one reader."""

from datetime import datetime

from pydantic import BaseModel, Field

from ludolog import Clock, Ending, Forfeit, Position, Takeback, diff
from ludolog.events.moves import Actor
from ludolog.page.choices import Choice, choices
from ludolog.page.reader import Reader
from ludolog.rules import ScoreColumn


class Frame(BaseModel):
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
    dealing: str | None = Field(description="What a waiting draw deals, and to whom.")
    score_sheet: list[ScoreColumn]
    ending: Ending | None = None
    takeback: Takeback | None = Field(default=None, description="The request that is open now.")
    forfeits: list[Forfeit]
    clocks: list[Clock] | None = Field(default=None, description="Only at the head of `main`.")
    reopened: bool = False
    now: datetime | None = Field(default=None, description="The time that the clocks go by.")


def frame(reader: Reader, at: int | None = None, event: int | None = None) -> Frame:
    """The head of a branch, with the reader's moves (and the host's deals), or a past point."""
    status = reader.seat.status(at, event=event)
    position = reader.game.at(event=status.event)
    drawn = draw(
        reader, reader.before(status.ply, status.event), position, status.event, status.revision
    )
    is_head = at is None and event is None
    offered = choices(reader, position, status.view) if is_head and not status.is_over else []
    clocks = status.clocks if is_head else None
    # An ending belongs to the branch, and the position at an event never has one.
    copied = "to_act", "is_over", "winners", "ending", "takeback", "forfeits", "reopened"
    outcome = {name: getattr(status, name) for name in copied}
    if status.ending:
        outcome["svg"] = reader.seat.svg()
    return drawn.model_copy(update={**outcome, "choices": offered, "clocks": clocks})


def draw(
    reader: Reader, before: Position | None, position: Position, event: int, revision: int
) -> Frame:
    """The position at an event, with nothing to choose."""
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
        choices=[],
        forfeits=list(position.forfeits),
        dealing=position.dealing(seat, reveal=reveal),
        score_sheet=position.score_sheet(seat, reveal=reveal),
    )
