"""What requests send, and the answers that the store has no model for."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Expect = Annotated[
    int | None,
    Field(description="The revision that this was chosen on. If it is stale, the answer is 409."),
]
Reopen = Annotated[
    bool, Field(description="Go on although a seat or a spectator has seen the game's secrets.")
]
Public = Annotated[bool, Field(description="Whether anyone may watch, with no token.")]
SeatKey = Annotated[str, Field(pattern="^[0-9]{1,4}$")]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class NewGame(Body):
    rules: str = Field(examples=["rune"])
    name: str | None = Field(default=None, description="By default, one like `rune-3`.")
    players: int | list[str] | None = Field(default=None, description="How many, or their names.")
    seed: int | None = Field(default=None, description="Whoever knows it knows every deal to come.")
    options: dict[str, Any] | None = Field(
        default=None, description="`GET /rules` gives their schema."
    )
    dealer: Literal["auto", "manual"] = Field(
        default="auto", description="A manual dealer is the host."
    )
    tags: dict[str, str] | None = None
    shuffle_seats: bool = Field(default=False, description="Seat the players in a random order.")
    player_ids: list[str | None] | None = Field(
        default=None, description="Your own ids for the players. Only the host ever gets them."
    )
    clock: str | None = Field(default=None, examples=["10m+5s", "3d/turn"])
    public: Public = False


class GameUpdate(Body):
    name: str | None = None
    players: list[str] | dict[SeatKey, str] | None = Field(
        default=None, description="New names: in the order of the seats, or by seat."
    )
    player_ids: list[str | None] | dict[SeatKey, str | None] | None = Field(
        default=None, description="As `players`. Null erases an id."
    )
    public: Public | None = None
    tags: dict[str, str | None] | None = Field(
        default=None, description="Null removes a tag. Those that are left out stay."
    )
    expect: Expect = None


class Revision(Body):
    expect: Expect = None


class NewMove(Body):
    move: str | dict[str, Any] = Field(description="Its text, or its JSON form.")
    expect: Expect = None


class Travel(Body):
    steps: int = Field(default=1, ge=1)
    to: int | None = Field(default=None, description="The ply to go to, in place of `steps`.")
    expect: Expect = None


class Undo(Travel):
    reopen: Reopen = False


class Promotion(Revision):
    reopen: Reopen = False


class MoreTime(Body):
    seconds: float
    seat: int | None = Field(default=None, description="By default, every seat.")
    expect: Expect = None


class NewEnding(Body):
    winners: list[int] = []
    reason: str = Field(default="timeout", description="One word.")
    expect: Expect = None


class NewTakeback(Body):
    to: int | None = Field(
        default=None, description="A ply. By default, the one before the seat's own latest move."
    )
    expect: Expect = None


class TakebackAnswer(Body):
    request: int = Field(description="The `id` of the status's `takeback`.")
    accept: bool
    expect: Expect = None


class Amendment(Body):
    moves: list[str | dict[str, Any]] = Field(description="Moves or deals. An empty list removes.")
    ply: int | None = Field(default=None, description="The number of the first move to replace.")
    event: int | None = Field(default=None, description="The first event, in place of a ply.")
    count: int = Field(default=1, description="How many steps to replace. 0 inserts.")
    redeal: bool = Field(default=False, description="Deal again where later deals no longer fit.")
    reopen: Reopen = False
    expect: Expect = None


class NewNote(Body):
    text: str | None = Field(description="Null erases the note.")
    at: int | None = Field(default=None, description="A ply. By default, the head.")
    event: int | None = Field(default=None, description="An event, in place of a ply.")
    expect: Expect = None


class BranchUpdate(Body):
    name: str
    expect: Expect = None


class NewBranch(Body):
    name: str
    at: int | None = Field(default=None, description="The ply to start at. By default, the head.")
    event: int | None = Field(default=None, description="The event to start at, in place of a ply.")
    reshuffle: bool = Field(
        default=False, description="Draw other pieces than the source branch would."
    )
    expect: Expect = None


class NewBot(Body):
    bot: str = Field(description="One of the names that `GET /bots` gives.", examples=["greedy"])


class NewPlayer(Body):
    player: str = Field(description="The name of whoever takes the seat over.")
    player_id: str | None = None


class Health(BaseModel):
    status: Literal["ok"]


class RulesInfo(BaseModel):
    """A game that can be started."""

    name: str
    title: str
    version: int
    summary: str
    players: list[int] = Field(description="The numbers of players that it takes.")
    options: dict[str, Any] = Field(description="The JSON Schema of its options.")


class Identity(BaseModel):
    """Whose token it is."""

    role: Literal["host", "seat", "spectator"]
    game: str | None
    seat: int | None


class GameTokens(BaseModel):
    """A game's tokens. The server cannot show them again."""

    name: str
    tokens: list[str] = Field(description="One for each seat, in order.")
    players: list[str] = Field(description="In the order of the tokens.")


class SeatToken(BaseModel):
    """One seat's new token. The server cannot show it again."""

    name: str
    seat: int
    token: str


class SpectatorToken(BaseModel):
    name: str
    token: str


class TableInfo(BaseModel):
    """Who plays a game, and how it was set up."""

    name: str
    rules: str
    title: str
    players: list[str]
    options: dict[str, Any]
    bots: list[str | None] = Field(description="For each seat, the bot that plays it, if any.")
    open: bool = Field(description="Whether the caller may see other branches, reveal and export.")
    branches: int | None = Field(description="How many there are. Null unless it is `open`.")
    id: int = Field(description="Permanent, and never used again.")
    dealer: Literal["auto", "manual"]
    tags: dict[str, str] = Field(description="Only the host gets any but `title`.")
    spectator_token: str | None = Field(
        description="It lets someone watch. Null if the caller sent no token."
    )
    public: Public
    clock: str | None
    player_ids: list[str | None] | None = Field(description="Only the host gets them.")


class Difference(BaseModel):
    """How the caller's view changed."""

    patch: list[dict[str, Any]] = Field(description="A JSON Patch (RFC 6902).")
    sentences: list[str] = Field(description="The same in words.")


class Hint(BaseModel):
    """A legal move, with a bot's estimate of its worth."""

    text: str
    label: str
    points: float
