"""How the command line names a bot, sets its budget and shows its hints."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import TYPE_CHECKING, Annotated

import typer

from ludolog import BadOptions, LegalMove, Position, UnknownRules
from ludolog.cli.output import columns, print_wrapped, say
from ludolog.cli.plugins import load_object
from ludolog.cli.wording import label_of
from ludolog.errors import quote
from ludolog.events.notation import MoveLike
from ludolog.names import MAX_NAME_LENGTH

if TYPE_CHECKING:
    from ludolog.bots import Bot, Search

ESTIMATES = "Points are a bot's estimates, from what the seat knew then. It can be wrong."

Iterations = Annotated[
    int | None, typer.Option(metavar="N", help="The search bot's budget for a move, in iterations.")
]
Seconds = Annotated[
    float | None, typer.Option(metavar="S", help="The search bot's budget for a move, in seconds.")
]


def bot_name(text: str) -> str:
    """The player's name under which a bot sits at a table."""
    return text.strip()[-MAX_NAME_LENGTH:] if ":" in text else text.strip().lower()


def load_bot(text: str, search: "Search") -> "Bot":
    """A built-in bot or a `module:object`. The name `search` stands for the one that is given."""
    from ludolog import bots

    text = text.strip()
    if ":" in text:
        _own_bot(text)
        return _OwnBot(text)
    bot = bots.named(text)
    return search if bot is bots.search else bot


@dataclass(frozen=True)
class _OwnBot:
    """Travels to a worker as its name, so that the bot itself need not be picklable."""

    target: str

    def __call__(self, position: Position, seat: int, random: Random) -> MoveLike:
        return _own_bot(self.target)(position, seat, random)


@cache
def _own_bot(target: str) -> "Bot":
    try:
        bot: Bot = load_object(target)
    except UnknownRules as error:
        raise BadOptions(error.message, code="unknown-bot") from error
    if not callable(bot) or isinstance(bot, type):
        message = f"{quote(target, 300)} is not a bot: a function of (position, seat, random)."
        raise BadOptions(message, code="unknown-bot")
    return bot


def ranking(
    position: Position, seat: int | None, *, seed: int, iterations: int | None
) -> list[tuple[LegalMove, float]]:
    from ludolog import bots

    ranked = bots.rank(position, seat, seed=seed, iterations=iterations)
    labelled = {move.text: move for move in position.labelled_moves(seat)}
    return [(labelled[str(move)], points) for move, points in ranked]


def print_ranking(ranked: Sequence[tuple[LegalMove, float]]) -> None:
    widest = max(columns(move.text) for move, _ in ranked)
    for move, points in ranked:
        gap = " " * (widest - columns(move.text) + 2)
        print_wrapped(label_of(move), (f"{points:+7.1f}  ", "cyan"), (move.text, "bold"), gap)
    say((ESTIMATES, "dim"))
