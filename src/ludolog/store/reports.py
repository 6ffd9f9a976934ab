"""What a store tells its callers. Each is a pydantic model, ready to be sent as JSON."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from ludolog.events.moves import Actor


class Report(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class LegalMove(Report):
    """A move as text and as JSON. `play` takes either, or this whole."""

    text: str
    move: dict[str, Any]

    def __str__(self) -> str:
        return self.text


class Status(Report):
    """A position as one seat, or a spectator, may know it."""

    game: str
    branch: str
    rules: str
    players: list[str]
    ply: int
    revision: int = Field(description="The branch's revision now. Pass it as `expect`.")
    to_act: tuple[Actor, ...]
    is_over: bool
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    view: Any = Field(description="The game's own view model.")
    moves: list[LegalMove] = Field(description="This seat's legal moves. A spectator has none.")


class Event(Report):
    """A move or a deal. `str(event)` is its notation."""

    id: int = Field(description="Permanent within the game.")
    ply: int = Field(description="The number of this move, or of the move that a deal follows.")
    seat: Actor
    text: str = Field(description="The notation, with `?` for what the reader may not know.")
    move: dict[str, Any] | None = Field(description="The JSON form, or null if it is secret.")
    pile: str | None = Field(description="The pile that a deal came from.")

    def __str__(self) -> str:
        return self.text


class Change(Report):
    """One command on a branch."""

    revision: int = Field(description="The branch's revision after this command.")
    kind: Literal["create", "branch", "move", "deal", "undo", "redo"]
    seat: int | None = Field(description="Who moved, or undid or redid in fair play.")
    ply: int = Field(description="The branch's ply after this command.")
    events: list[Event] = Field(description="The moves and deals that it added to the log.")
    time: datetime


class GameInfo(Report):
    """A stored game and its main branch. All but `name` may be unknown if it is damaged."""

    name: str
    rules: str | None = None
    version: int | None = None
    players: list[str] = []
    ply: int | None = None
    is_over: bool = False
    branches: int = 1
    created: datetime | None = None
    damaged: bool = False

    def __str__(self) -> str:
        return self.name


class BranchInfo(Report):
    name: str
    ply: int
    revision: int
    event: int = Field(description="The id of the event at its head.")
    dealer: Literal["auto", "manual"]

    def __str__(self) -> str:
        return self.name


class Line(Report):
    """One limb of a game's tree: a run of events that leaves an earlier limb."""

    kind: Literal["branch", "undone", "abandoned"] = Field(
        description="A named branch, a line that redo can restore, or one that it cannot."
    )
    branch: str = Field(description="The branch's name, or that of the branch it was played on.")
    parent: int | None = Field(description="The index of the limb that it leaves.")
    fork_event: int = Field(description="The last event that it shares with that limb.")
    fork_ply: int
    event: int = Field(description="Its last event.")
    ply: int
    first: str | None = Field(description="The notation of its first event, if it has any.")


class Result(Report):
    """One seat's outcome on a finished branch: a row of the `results` table."""

    game: str
    branch: str
    seat: int
    player: str
    score: int
    won: bool
    rules: str
    version: int
    players: int
    options: dict[str, Any]
    plies: int


class Finding(Report):
    """Something that `verify` noticed."""

    game: str | None = Field(description="Null when it concerns the whole file.")
    event: int | None = None
    code: str
    message: str


class Verification(Report):
    """What `verify` found. `problems` has the first bad event of each game, and bad caches."""

    sqlite_version: str
    games: int
    events: int
    problems: list[Finding]
    notes: list[Finding] = Field(description="Games that could not be replayed, and repairs.")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ok(self) -> bool:
        return not self.problems

    def __bool__(self) -> bool:
        return self.ok
