"""What ludolog tells its callers. Each is a pydantic model, ready to be sent as JSON."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, computed_field

from ludolog.events.moves import Actor, Move
from ludolog.rules.hooks import Happening, ScoreColumn


class Model(BaseModel):
    # Built on first use, which keeps the command line's start short.
    model_config = ConfigDict(frozen=True, defer_build=True)


class LegalMove(Model):
    """A move as text and as JSON. `play` takes either, or this whole."""

    text: str
    move: dict[str, Any]
    label: str | None = Field(default=None, description="In the players' words, if asked for.")

    def __str__(self) -> str:
        return self.text


def legal_move(move: Move, label: str | None = None) -> LegalMove:
    return LegalMove(text=str(move), move=move.to_json(), label=label)


class Ending(Model):
    """Why a game ended before its rules ended it."""

    reason: str = Field(description="`resigned`, `timeout`, or the host's word.")
    seat: int | None = Field(description="The seat that resigned or ran out of time.")


class Forfeit(Model):
    """A seat that is out. `str(forfeit)` is its line in a record."""

    seat: int
    reason: str = Field(description="`resigned` or `timeout`.")

    def __str__(self) -> str:
        return f"! {self.reason} {self.seat}"


class Clock(Model):
    """One seat's time."""

    left: float = Field(description="In seconds, as of the last write.")
    deadline: datetime | None = Field(description="Null while this clock stands.")


class Takeback(Model):
    """A request to go back to an earlier ply, which waits for the other seats' consent."""

    id: int = Field(description="Pass it with the answer.")
    seat: int = Field(description="Who asked.")
    to: int = Field(description="The ply to go back to.")
    waiting: tuple[int, ...] = Field(description="The seats that have yet to consent.")
    reveals: bool = Field(description="Whether it crosses a deal or a revealed secret.")


class Status(Model):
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
    event: int = Field(description="The id of the last event that leads here.")
    can_undo: bool = Field(description="May the asker undo the latest step now?")
    can_redo: bool = Field(description="May the asker redo a step now?")
    ending: Ending | None
    forfeits: list[Forfeit] = Field(description="The seats that are out, in the order of leaving.")
    clocks: list[Clock] | None = Field(description="By seat, on `main` of a game with a clock.")
    reopened: bool = Field(description="Was it put back in play after someone looked into it?")
    takeback: Takeback | None = Field(description="The request that is open now.")
    score_sheet: list[ScoreColumn] | None = Field(description="Only with labels.")
    dealing: str | None = Field(
        description="What a waiting draw deals, and to whom. Only with labels."
    )


class Event(Model):
    """A move or a deal. `str(event)` is its notation."""

    id: int = Field(description="Permanent within the game.")
    ply: int = Field(description="The number of this move, or of the move that a deal follows.")
    seat: Actor
    text: str = Field(description="The notation, with `?` for what the reader may not know.")
    move: dict[str, Any] | None = Field(description="The JSON form, or null if it is secret.")
    pile: str | None = Field(description="The pile that a deal came from.")
    time: datetime = Field(description="When it was first played.")
    origin: int = Field(description="The id that it had then. It outlasts an amendment.")
    label: str | None = Field(description="In the players' words, if asked for.")
    happenings: list[Happening] | None = Field(description="What it caused. Only with labels.")

    def __str__(self) -> str:
        return self.text


class Note(Model):
    """The host's note on a move, a deal or the opening."""

    event: int = Field(description="The event's id. The opening's is 1.")
    ply: int
    text: str


ChangeKind = Literal[
    "create", "branch", "move", "deal", "undo", "redo", "amend", "promote", "forfeit", "end",
    "time", "takeback", "metadata", "delete",
]  # fmt: skip


class Change(Model):
    """One command on a branch. To follow it, drop the events above `base`, then append `events`."""

    revision: int = Field(description="The branch's revision after this command.")
    kind: ChangeKind
    seat: int | None = Field(description="The seat that acted. Null for the host.")
    ply: int = Field(description="The branch's ply after this command.")
    base: int = Field(description="The id of the last event that stays.")
    events: list[Event] = Field(description="The moves and deals that follow `base` now.")
    time: datetime
    game: str | None = Field(description="Its name now. Null once it is deleted.")
    game_id: int
    branch: str | None = Field(description="Its name now. Null once it is deleted.")
    head: int | None = Field(description="The id of the branch's last event.")
    to_act: tuple[Actor, ...] | None = Field(description="Straight after it.")
    is_over: bool | None = Field(description="Straight after it.")
    left_behind: list[str] = Field(
        description="For the host: the other branches that still hold what an amendment corrected."
    )
    cursor: str | None = Field(description="Only in the feed: pass it as `after`.")


class GameInfo(Model):
    """A stored game and its main branch. If it is damaged, only `id` and `name` are sure."""

    name: str
    rules: str | None = None
    version: int | None = None
    players: list[str] = []
    player_ids: list[str | None] = []
    ply: int | None = None
    is_over: bool = False
    branches: int = 1
    created: datetime | None = None
    damaged: bool = False
    id: int = Field(description="Permanent, and never used again.")
    to_act: tuple[Actor, ...] | None = None
    revision: int | None = None
    updated: datetime | None = Field(
        default=None, description="The time of its last write of play."
    )
    tags: dict[str, str] = {}
    ending: Ending | None = Field(default=None, description="Why it ended early, if it did.")
    winners: tuple[int, ...] = ()
    takeback: Takeback | None = Field(default=None, description="The request that is open now.")
    clock: str | None = Field(default=None, description="Its time control, such as `10m+5s`.")
    deadline: datetime | None = Field(default=None, description="When the first clock runs out.")

    def __str__(self) -> str:
        return self.name


class BranchInfo(Model):
    id: int = Field(description="Permanent within the game.")
    name: str
    ply: int
    revision: int
    event: int = Field(description="The id of the event at its head.")
    dealer: Literal["auto", "manual"]
    owner: int | None = Field(description="The seat that made it. Null for the host.")

    def __str__(self) -> str:
        return self.name


class Line(Model):
    """One line of a game's tree: a run of events that leaves an earlier line."""

    kind: Literal["branch", "undone", "abandoned"] = Field(
        description="A named branch, a line that redo can restore, or one that it cannot."
    )
    branch: str = Field(
        description="The branch's name, or that of the branch it was played on (`main` if deleted)."
    )
    parent: int | None = Field(description="The index of the line that it leaves.")
    fork_event: int = Field(description="The last event that it shares with that line.")
    fork_ply: int
    event: int = Field(description="Its last event.")
    ply: int
    first: str | None = Field(description="The notation of its first event, if it has any.")


class Result(Model):
    """One seat's outcome on a finished branch: a row of the `results` table."""

    game: str
    game_id: int
    branch: str
    seat: int
    player: str
    player_id: str | None
    score: int
    won: bool
    forfeited: bool
    place: int = Field(description="1 for a winner. Equals share one, and forfeits come last.")
    rules: str
    version: int
    players: int
    options: dict[str, Any]
    plies: int
    reason: str = Field(description="`finished`, or the ending's.")
    ended: datetime


class Finding(Model):
    """Something that `verify` noticed."""

    game: str | None = Field(description="Null when it concerns the whole file.")
    event: int | None = None
    code: str
    message: str


class Verification(Model):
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


class Recovery(Model):
    """What `restore` or `salvage` made."""

    games: int
    events: int
    lost: list[Finding] = Field(default=[], description="What `salvage` could not save.")
    kept: str | None = Field(default=None, description="The file with what `restore` replaced.")
