"""`simulate`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from random import SystemRandom
from typing import Annotated

import typer

from ludolog import Game, LudologError
from ludolog.cli.bots import Iterations, Seconds, bot_name, load_bot
from ludolog.cli.options import (
    Database,
    GameOptions,
    Printing,
    RulesName,
    Scheduler,
    Workers,
    parse_options,
)
from ludolog.cli.output import count, print_json, progress, say
from ludolog.cli.plugins import load_rules
from ludolog.cli.standings import print_summary
from ludolog.cli.urls import shown


def simulate(
    given: Printing,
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
    workers: Workers = 1,
    scheduler: Scheduler = None,
    keep: Annotated[bool, typer.Option("--store", help="Keep the games in the database.")] = False,
) -> None:
    """Play many games between bots, with seats rotated, and report who wins."""
    from ludolog.bots import Search
    from ludolog.bots import simulate as play_games
    from ludolog.workers import open_executor

    rules, search = (
        load_rules(rules_name, given.own),
        Search(iterations=iterations, seconds=seconds),
    )
    named = [(bot_name(text), load_bot(text, search)) for text in bots.split(",")]
    options = parse_options(rules, option)
    seed = SystemRandom().randrange(10**9) if seed is None else seed
    with ExitStack() as stack:
        if workers > 1 or scheduler is not None:
            stack.enter_context(_crashes_elsewhere(seed))
        executor = stack.enter_context(open_executor(workers, scheduler))
        store = _LateStore(stack, given.with_rules(rules_name)) if keep else None
        report = stack.enter_context(progress(f"Playing {rules.name}"))
        done = play_games(
            rules,
            named,
            games=games,
            seed=seed,
            players=players,
            options=options,
            store=store,
            executor=executor,
            progress=report,
        )
    if given.as_json:
        print_json(done)
        return
    stored = done.stored
    print_summary(done.model_dump(), "Bot", done.by_bot, done.by_seat)
    say()
    same = "deals" if seconds else "games"
    say((f"For the same {same} again: --seed {seed}", "dim"))
    if stored:
        span = " to ".join(dict.fromkeys([stored[0], stored[-1]]))
        say(f"Stored {count(len(stored), 'game')} in {shown(given.db)}: {span}.")


class _LateStore:
    """Opens the database for the first game, so that a refused request makes no file."""

    def __init__(self, stack: ExitStack, given: Database) -> None:
        self._open = cache(lambda: stack.enter_context(given.open(create=True)))

    def import_record(self, text: str) -> Game:
        return self._open().import_record(text)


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
