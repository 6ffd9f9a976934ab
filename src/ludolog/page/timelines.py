"""A line of play as one reader may know it: its events and its scores, ply by ply."""

from pydantic import BaseModel, Field

from ludolog import Ending, Event, Line, Note
from ludolog.events.moves import Actor
from ludolog.page.reader import OPENING, Ply, Reader


class Step(BaseModel):
    """One ply: a move and the deals that follow it. Ply 0 has the opening deals."""

    ply: int
    event: int = Field(description="The id of its last event.")
    events: list[Event]
    scores: tuple[int, ...]
    rivals: dict[str, int] = Field(description="The score of each rival whom the rules play.")


class Timeline(BaseModel):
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
    undo_refusal: str | None = Field(description="Why `can_undo` is false.")
    sides: list[tuple[int, ...]] = Field(description="The seats that win and lose together.")
    caption: str | None = Field(description="The game's `title` tag.")
    notes: list[Note] = Field(description="Those on this line. None until the game is open.")
    is_over: bool = Field(description="At the end of this line, as are `winners` and `ending`.")
    winners: tuple[int, ...]
    ending: Ending | None


class ScoredLine(Line):
    """A line of the game's tree, with how the game stands at its end."""

    label: str | None = Field(description="Its first event, in the players' words.")
    scores: tuple[int, ...]
    to_act: tuple[Actor, ...]
    is_over: bool
    winners: tuple[int, ...]
    ending: Ending | None


def timeline(reader: Reader, event: int | None = None, after: int | None = None) -> Timeline:
    """The line to a branch's head or to any event. If `after` ends a ply of it, the rest alone."""
    game, seat = reader.game, reader.seat
    status = seat.status(event=event)
    start = 0
    if after is not None:
        ends = {0: OPENING} | {one.ply: one.id for one in seat.events(event=status.event)}
        start = next((ply + 1 for ply, end in ends.items() if end == after), 0)
    plies = reader.plies(start, status.event) if start <= status.ply else ()
    # Whoever's eyes the host looks through, it is not held to fair undo.
    rights = game.view_as() if reader.is_host else seat
    no_undo = rights.why_no_undo()
    return Timeline(
        game=status.game,
        branch=status.branch,
        title=game.rules.title or game.rules.name,
        players=status.players,
        revision=status.revision,
        seat=seat.number,
        reveal=reader.reveal,
        can_undo=no_undo is None,
        can_redo=rights.status().can_redo if reader.is_host else status.can_redo,
        steps=[step(reader, ply) for ply in plies],
        undo_refusal=None if no_undo is None else no_undo.message,
        sides=game.at(event=status.event).sides,
        caption=seat.tags.get("title"),
        # A seat that reads the notes has looked into the game, so it asks only if there are any.
        notes=seat.notes(event=status.event)
        if seat.is_open and game.notes(event=status.event)
        else [],
        is_over=status.is_over,
        winners=status.winners,
        ending=status.ending,
    )


def step(reader: Reader, ply: Ply) -> Step:
    position = ply.position
    sheet = position.score_sheet(reader.seat.number, reveal=reader.reveal)
    return Step(
        ply=position.ply,
        event=ply.last_event,
        events=ply.events,
        scores=position.scores,
        rivals={column.name: column.total for column in sheet if column.seat is None},
    )


def scored_lines(reader: Reader) -> list[ScoredLine]:
    """The game's tree. Raises Forbidden until the game is open."""
    return [_scored(reader, line) for line in reader.seat.tree()]


def _scored(reader: Reader, line: Line) -> ScoredLine:
    seat = reader.seat
    if line.kind == "branch":  # by its name, since only a branch can have an ending
        end = seat.view_as(seat.number, branch=line.branch).status()
    else:
        end = seat.status(event=line.event)
    events = seat.events(event=line.event, start=line.fork_ply)
    first = next((one for one in events if one.id > line.fork_event), None)
    labelled = seat.events(event=first.id, start=first.ply, labels=True) if first else []
    return ScoredLine(
        **dict(line),
        label=labelled[-1].label if labelled else None,
        scores=end.scores,
        to_act=end.to_act,
        is_over=end.is_over,
        winners=end.winners,
        ending=end.ending,
    )
