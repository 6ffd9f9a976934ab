"""What requests send, and the answers that the store has no model for."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from ludolog.projections.models import Model

Expect = Annotated[
    int | None,
    Field(description="The revision that this was chosen on. If it is stale, the answer is 409."),
]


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


class NewMove(Body):
    move: str | dict[str, Any] = Field(description="Its text, or its JSON form.")
    expect: Expect = None


class Travel(Body):
    steps: int = Field(default=1, ge=1)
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


class RulesInfo(Model):
    """A game that can be started."""

    name: str
    title: str
    version: int
    summary: str
    players: list[int] = Field(description="The numbers of players that it takes.")
    options: dict[str, Any] = Field(description="The JSON Schema of its options.")


class Identity(Model):
    """Whose token it is."""

    role: Literal["host", "seat", "spectator"]
    game: str | None
    seat: int | None


class Seating(Model):
    """A game's tokens. The server cannot show them again."""

    name: str
    tokens: list[str] = Field(description="One for each seat, in order.")


class TableInfo(Model):
    """Who plays a game, and how it was set up."""

    name: str
    rules: str
    title: str
    players: list[str]
    options: dict[str, Any]
    bots: list[str | None] = Field(description="For each seat, the bot that plays it, if any.")
    open: bool = Field(description="Whether the caller may see other branches, reveal and export.")


class Difference(Model):
    """How the caller's view changed."""

    patch: list[dict[str, Any]] = Field(description="A JSON Patch (RFC 6902).")
    sentences: list[str] = Field(description="The same in words.")
