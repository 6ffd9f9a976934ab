"""A line of play as one reader may know it: its events and its scores, ply by ply."""

from pydantic import Field

from ludolog import Event, Position
from ludolog.page.reader import Reader
from ludolog.projections.models import Model

#: The id of a game's creation, which stands for a line with no event yet.
OPENING = 1


class Step(Model):
    """One ply: a move and the deals that follow it. Ply 0 has the opening deals."""

    ply: int
    event: int = Field(description="The id of its last event.")
    events: list[Event]
    scores: tuple[int, ...]


class Timeline(Model):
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


def timeline(reader: Reader, event: int | None = None) -> Timeline:
    """The line to a branch's head, or to any event."""
    game, status = reader.game, reader.seat.status(event=event)
    # Whoever's eyes the host looks through, it is not held to fair undo.
    rights = game.view_as().status() if reader.is_host else status
    plies = zip(reader.events_by_ply(status.event), game.replay(event=status.event), strict=True)
    return Timeline(
        game=status.game,
        branch=status.branch,
        title=game.rules.title or game.rules.name,
        players=status.players,
        revision=status.revision,
        seat=reader.seat.number,
        reveal=reader.reveal,
        can_undo=rights.can_undo,
        can_redo=rights.can_redo,
        steps=[step(*ply) for ply in plies],
    )


def last_event(ply: list[Event]) -> int:
    return ply[-1].id if ply else OPENING


def step(events: list[Event], position: Position) -> Step:
    return Step(ply=position.ply, event=last_event(events), events=events, scores=position.scores)
