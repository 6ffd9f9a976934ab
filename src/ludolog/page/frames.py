"""One moment of a game, drawn for one reader."""

from pydantic import BaseModel, Field

from ludolog import DEALER, Ending, Position, Status, Takeback, diff
from ludolog.events.moves import Actor
from ludolog.page.reader import Reader
from ludolog.rules import Labels, ScoreColumn, Svg, View


class Choice(BaseModel):
    """A legal move, and how to pick it on the drawing."""

    text: str
    spots: list[str] = Field(description="The `data-spot`s that a player clicks, in order.")
    preview: str | None = Field(description="An SVG group to lay over the drawing.")
    label: str = Field(description="In the players' words, with what it costs and gives.")
    picture: str | None = Field(description="For a deal, an SVG document of the piece.")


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


def frame(reader: Reader, at: int | None = None, event: int | None = None) -> Frame:
    """The head of a branch, with the reader's moves (and the host's deals), or a past point."""
    status = reader.seat.status(at, event=event)
    position = reader.game.at(event=status.event)
    drawn = draw(
        reader, reader.before(status.ply, status.event), position, status.event, status.revision
    )
    is_head = at is None and event is None
    choices = _choices(reader, status, position) if is_head and not status.is_over else []
    # An ending belongs to the branch, and the position at an event never has one.
    outcome = {name: getattr(status, name) for name in ("to_act", "is_over", "winners", "ending")}
    if status.ending:
        outcome["svg"] = reader.seat.svg()
    return drawn.model_copy(update={**outcome, "choices": choices, "takeback": status.takeback})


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
        dealing=position.dealing(seat, reveal=reveal),
        score_sheet=position.score_sheet(seat, reveal=reveal),
    )


def _choices(reader: Reader, status: Status, position: Position) -> list[Choice]:
    seat, rules, view = reader.seat.number, position.rules, status.view
    if position.draw and reader.is_host:
        return _deals(position, position.draw.pile.name)
    if seat is None:
        return []
    return [
        Choice(
            text=str(move),
            spots=list(rules.spots(view, move)),
            preview=_text(rules.preview(view, move)),
            label=listed.label or listed.text,
            picture=None,
        )
        for move, listed in zip(
            position.legal_moves(seat), position.labelled_moves(seat), strict=True
        )
    ]


def _deals(position: Position, pile: str) -> list[Choice]:
    hooks = position.rules if isinstance(position.rules, Labels) else Labels[View]()
    return [
        Choice(
            text=deal.text,
            spots=[],
            preview=None,
            label=deal.label or deal.text,
            picture=_text(hooks.draw_piece(position.options, pile, deal.move["piece"])),
        )
        for deal in position.labelled_moves(DEALER)
    ]


def _text(svg: Svg | None) -> str | None:
    return None if svg is None else str(svg)
