"""`simulate`, and how the command line names a bot."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from random import Random, SystemRandom
from typing import TYPE_CHECKING, Annotated

import typer

from ludolog import BadOptions, LudologError, Position, UnknownRules
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    GameOptions,
    Json,
    OwnRules,
    RulesName,
    open_store,
    parse_options,
)
from ludolog.cli.output import count, print_json, progress, say
from ludolog.cli.plugins import load_object, load_rules
from ludolog.cli.stats import print_summary, set_up_of
from ludolog.errors import quote
from ludolog.events.notation import MoveLike
from ludolog.projections.setup import MAX_NAME_LENGTH, read_setup

if TYPE_CHECKING:
    from ludolog.bots import Bot, Search

Iterations = Annotated[
    int | None, typer.Option(metavar="N", help="The search bot's budget for a move, in iterations.")
]
Seconds = Annotated[
    float | None, typer.Option(metavar="S", help="The search bot's budget for a move, in seconds.")
]


def simulate(
    rules_name: RulesName,
    games: Annotated[int, typer.Option(metavar="N", help="How many games to play.")] = 100,
    bots: Annotated[
        str,
        typer.Option(
            metavar="A,B",
            help="Each is random, greedy, search or module:object. They fill the seats in turn.",
        ),
    ] = "random",
    players: Annotated[
        int | None,
        typer.Option(metavar="N", help="The number of seats. By default, one for each bot."),
    ] = None,
    option: GameOptions = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fixes every game. By default, a new one that is printed."),
    ] = None,
    iterations: Iterations = None,
    seconds: Seconds = None,
    workers: Annotated[int, typer.Option(metavar="N", help="Processes that play at once.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    keep: Annotated[bool, typer.Option("--store", help="Keep the games in the database.")] = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Play many games between bots, with seats rotated, and report who wins."""
    from ludolog.bots import Search
    from ludolog.bots.matches import Entrant, Match
    from ludolog.bots.tally import Tally
    from ludolog.workers import open_executor

    rules, search = load_rules(rules_name, own), Search(iterations=iterations, seconds=seconds)
    entrants = [Entrant(bot_name(text), load_bot(text, search)) for text in bots.split(",")]
    if players is None and len(entrants) > 1:
        players = min((n for n in rules.player_counts if n >= len(entrants)), default=len(entrants))
    seed = SystemRandom().randrange(10**9) if seed is None else seed
    table = read_setup(rules, players, seed, parse_options(rules, option))
    match, tally, stored = Match(table, entrants, games, keep), Tally(), []
    with ExitStack() as stack:
        if workers > 1 or scheduler is not None:
            stack.enter_context(_crashes_elsewhere(seed))
        executor = stack.enter_context(open_executor(workers, scheduler))
        if keep:
            store = stack.enter_context(
                open_store(db, with_own_rules(own, rules_name), create=True)
            )
        report = stack.enter_context(progress(f"Playing {rules.name}"))
        report(0, games)
        for done, (outcome, record) in enumerate(match.run(executor), 1):
            tally.add(outcome)
            if record is not None:
                stored.append(store.import_record(record).name)
            report(done, games)

    options = table.options.model_dump(mode="json")
    set_up = set_up_of(rules.name, rules.version, len(table.players), options)
    if as_json:
        fields = tally.summary().model_dump()
        by_bot = fields.pop("by_player")
        print_json(set_up | {"seed": seed, "by_bot": by_bot} | fields | {"stored": stored})
        return
    print_summary(set_up, tally.summary(), "Bot")
    say()
    same = "deals" if seconds else "games"
    say((f"For the same {same} again: --seed {seed}", "dim"))
    if stored:
        span = " to ".join(dict.fromkeys([stored[0], stored[-1]]))
        say(f"Stored {count(len(stored), 'game')} in {db}: {span}.")


@contextmanager
def _crashes_elsewhere(seed: int) -> Iterator[None]:
    """An error from another process arrives without the place where it was raised."""
    try:
        yield
    except LudologError:
        raise
    except Exception as error:
        message = (
            f"A worker failed with {type(error).__name__}: {str(error)[:500]}\n"
            f"To see where, play the same games here, with --seed {seed} and one worker."
        )
        raise LudologError(message, code="crash") from error


def with_own_rules(own: list[str] | None, rules_name: str) -> list[str]:
    """What `--rules` must name for a store to read games of these rules."""
    return [*(own or ()), *([rules_name] if ":" in rules_name else ())]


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
