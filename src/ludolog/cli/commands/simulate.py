"""`simulate`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from random import SystemRandom
from typing import TYPE_CHECKING, Annotated

import typer

from ludolog import LudologError
from ludolog.cli.bots import Iterations, Seconds, bot_name, load_bot
from ludolog.cli.commands.stats import print_summary, set_up_of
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
from ludolog.cli.plugins import load_rules, with_own_rules
from ludolog.cli.urls import shown
from ludolog.projections.setup import read_setup

if TYPE_CHECKING:
    pass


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
    setup = read_setup(rules, players, seed, parse_options(rules, option))
    match, tally, stored = Match(setup, entrants, games, keep), Tally(), []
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

    options = setup.options.model_dump(mode="json")
    set_up = set_up_of(rules.name, rules.version, len(setup.players), options)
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
        say(f"Stored {count(len(stored), 'game')} in {shown(db)}: {span}.")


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
