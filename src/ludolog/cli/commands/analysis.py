"""`hint` and `analyse`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ludolog import Game
from ludolog.cli.bots import ESTIMATES, print_ranking, ranking
from ludolog.cli.options import Printing, Scheduler, Workers
from ludolog.cli.output import count, print_json, print_wrapped, progress, say
from ludolog.cli.points import GamePoint, HeadText, PointText, parse_name, parse_point
from ludolog.cli.wording import who

if TYPE_CHECKING:
    from ludolog.bots import Decision

#: Begins each line that --save writes, so that the next analysis can replace it.
_MARK = "Analysis: "
#: A smaller loss is within the noise of the estimates.
_LEAST_LOSS = 0.5

BotSeed = Annotated[
    int, typer.Option(metavar="N", help="Fixes the bot's guesses at what is hidden.")
]
Budget = Annotated[
    int | None,
    typer.Option(metavar="N", help="The bot's budget for a decision. More is slower and surer."),
]
Top = Annotated[int, typer.Option(metavar="N", min=1, help="How many to list.")]


def hint(
    given: Printing,
    point: PointText,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Whose moves. By default, the awaited seat's.")
    ] = None,
    top: Top = 5,
    seed: BotSeed = 0,
    iterations: Budget = None,
) -> None:
    """Rank the moves at any point, from what the seat knew there.

    The points are a bot's estimates. The list may show what the seat holds. With --json it is
    every legal move, best first, as {text, move, label, points}.
    """
    where = parse_point(point)
    with given.game(where) as game:
        position = where.position(game)
    ranked = ranking(position, seat, seed=seed, iterations=iterations)
    if given.as_json:
        print_json([move.model_dump() | {"points": points} for move, points in ranked])
    else:
        mover = who(position.to_act[0] if seat is None else seat, position.players)
        say(f"The best of {count(len(ranked), 'move')} for ", mover, ":")
        print_ranking(ranked[:top])


def analyse(
    given: Printing,
    name: HeadText,
    seat: Annotated[
        int | None, typer.Option(metavar="N", help="Only this seat's decisions.")
    ] = None,
    top: Top = 5,
    save: Annotated[
        bool, typer.Option("--save", help="Add the listed decisions to the game's notes.")
    ] = False,
    seed: BotSeed = 0,
    iterations: Budget = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """List the costliest decisions of a game, each with a better move.

    A decision is a seat's turn, up to any draw, and is judged by what that seat knew then. The
    points are a bot's estimates. The moves may show what a seat held. With --json it is every
    Decision, in order of play.
    """
    from ludolog import bots
    from ludolog.workers import open_executor

    game_name, branch = parse_name(name)
    where = GamePoint(game_name) if branch is None else GamePoint(game_name, branch)
    with given.game(where) as game:
        with open_executor(workers, scheduler) as executor, progress("Analysing") as report:
            decisions = bots.analyse(
                game,
                seat=seat,
                seed=seed,
                iterations=iterations,
                executor=executor,
                progress=report,
            )
        by_loss = sorted(decisions, key=lambda one: -one.points_lost)
        costliest = [one for one in by_loss[:top] if one.points_lost >= _LEAST_LOSS]
        if save:
            _save(game, decisions, costliest)
        if given.as_json:
            print_json(decisions)
            return
        _print_decisions(game, costliest, len(decisions))
    if costliest:
        before = where._replace(ply=costliest[0].ply - 1)
        branch = given.command("branch", before, "NAME")
        say((f"To try the better move: {branch}", "dim"))
    if costliest and save:
        notes = given.command("note", where)
        say(f"Saved {count(len(costliest), 'note')}. To read them: {notes}")


def _print_decisions(game: Game, costliest: Sequence["Decision"], total: int) -> None:
    if not costliest:
        judged = f"The bot found nothing better in {count(total, 'decision')}."
        say(judged if total else "There is no decision to judge.")
        return
    say((f"The costliest of {count(total, 'decision')}", "bold"))
    for decision in costliest:
        say()
        lost = f" lost about {decision.points_lost:.1f} points"
        say((f"Move {decision.ply}: ", "bold"), who(decision.seat, game.players), lost)
        _print_moves("Played", decision.played, decision.played_labels)
        _print_moves("Better", decision.best, decision.best_labels)
    say()
    say((ESTIMATES, "dim"))


def _print_moves(title: str, texts: Sequence[str], labels: Sequence[str]) -> None:
    for text, label in zip(texts, labels, strict=True):
        words = text if label.casefold() == text.casefold() else f"{label}  [{text}]"
        print_wrapped(words, (f"  {title:<6}  ", "dim"))
        title = ""


def _save(game: Game, decisions: Sequence["Decision"], costliest: Sequence["Decision"]) -> None:
    """What a person wrote is kept, and what an earlier analysis wrote is replaced."""
    notes = {note.event: note.text for note in game.notes()}
    for decision in decisions:
        old = notes.get(decision.event, "")
        lines = [line for line in old.split("\n") if old and not line.startswith(_MARK)]
        if decision in costliest:
            better, lost = "; ".join(decision.best), f"{decision.points_lost:.1f}"
            lines.append(f"{_MARK}a bot estimates that '{better}' was {lost} points better.")
        if (new := "\n".join(lines)) != old:
            game.set_note(new or None, event=decision.event)
