"""A point in a stored game: `GAME[:BRANCH][@PLY]`, or `@e57` for an event."""

import re
from typing import Annotated, NamedTuple

import typer

from ludolog import Game, Position
from ludolog.cli.failures import WrongUsage
from ludolog.errors import quote
from ludolog.names import MAIN, is_name

#: The id of the event that creates a game.
OPENING = 1

_POINT = re.compile(r"([^:@]+)(?::([^:@]+))?(?:@(?:(-?[0-9]{1,18})|[eE]([0-9]{1,18})))?")

PointText = Annotated[
    str,
    typer.Argument(metavar="POINT", help="GAME[:BRANCH][@PLY], or GAME@e57 for an event id."),
]
GameText = Annotated[str, typer.Argument(metavar="GAME", help="The game's name.")]
HeadText = Annotated[str, typer.Argument(metavar="GAME", help="GAME, or GAME:BRANCH.")]


class GamePoint(NamedTuple):
    game: str
    branch: str = MAIN
    ply: int | None = None
    event: int | None = None

    def __str__(self) -> str:
        branch = "" if self.branch == MAIN else f":{self.branch}"
        if self.event is not None:
            return f"{self.game}{branch}@e{self.event}"
        return f"{self.game}{branch}" + ("" if self.ply is None else f"@{self.ply}")

    @property
    def head(self) -> "GamePoint":
        """The latest position of the same branch."""
        return GamePoint(self.game, self.branch)

    def position(self, game: Game) -> Position:
        return game.at(self.ply, event=self.event)


def parse_point(text: str) -> GamePoint:
    match = _POINT.fullmatch(text.strip())
    if match is None or not all(is_name(name) for name in match.groups()[:2] if name):
        raise WrongUsage(
            f"{quote(text)} is not a point. Write GAME[:BRANCH][@PLY], or @e57 for an event id: "
            "friday, friday@12, friday:what-if, friday@e57.",
            code="bad-point",
        )
    game, branch, ply, event = match.groups()
    return GamePoint(game, branch or MAIN, int(ply) if ply else None, int(event) if event else None)


def parse_head(text: str) -> GamePoint:
    """A point for a command that plays, which it can do only at the end of a branch."""
    point = parse_point(text)
    if point != point.head:
        raise WrongUsage(
            f"The past cannot be changed, so write {point.head} here and not {point}. "
            f"To play on from that point, branch first: ludolog branch {point} NAME",
            code="bad-point",
        )
    return point


def parse_name(text: str) -> tuple[str, str | None]:
    """A game, and its branch if one is written: `friday:main` is a branch, and not the game."""
    point = parse_point(text)
    if point != point.head:
        message = f"This takes no ply or event: write {text.partition('@')[0]}."
        raise WrongUsage(message, code="bad-point")
    return point.game, point.branch if ":" in text else None


def parse_game(text: str) -> str:
    game, branch = parse_name(text)
    if branch is not None:
        raise WrongUsage(f"This belongs to the whole game: write {game}.", code="bad-point")
    return game


def move_at(game: Game, ply: int | None) -> int:
    """The event that a note on a ply is on: its move, and not the deals that follow it."""
    moves = [event.id for event in game.events(ply) if event.pile is None]
    return moves[-1] if moves else OPENING
