"""`fuzz`."""

import math
import secrets
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ludolog.cli import output
from ludolog.cli.failures import REFUSED
from ludolog.cli.files import STANDARD, save
from ludolog.cli.options import (
    GameOptions,
    Json,
    OwnRules,
    RulesName,
    Scheduler,
    Workers,
    parse_options,
)
from ludolog.cli.output import count, for_shell, say
from ludolog.cli.plugins import load_object, load_rules

if TYPE_CHECKING:
    from ludolog.testing import Failure, Report

_DEFAULT_SECONDS = 10
_SECONDS_BETWEEN_LINES = 5
_NEVER_SHOWN = 24
_RECORD_LINES_SHOWN = 40


def fuzz(
    rules_name: RulesName,
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="N", help="Stop after this long. By default 10, or longer to play each set-up."
        ),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Stop after this many games.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="With --games, repeats a run. By default, a new one."),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(metavar="N", help="Only this many players. By default, all counts."),
    ] = None,
    option: GameOptions = None,
    invariant: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODULE:FUNCTION",
            help="A function that takes a Position and raises AssertionError. Repeatable.",
        ),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="RULES", help="Other rules, such as an older copy, that must play the same."
        ),
    ] = None,
    skip: Annotated[
        list[str] | None,
        typer.Option(metavar="CHECK", help="Leave out a check or an invariant. Repeatable."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="For a failure's record. By default, RULES-failure.txt."),
    ] = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
    as_json: Json = False,
    own: OwnRules = None,
) -> None:
    """Hunt for bugs in a game's rules, and shrink the first to a short record.

    Every player count and option is tried, unless --players or --option is given. The exit status
    is 1 if a rule is broken.
    """
    from ludolog import testing
    from ludolog.workers import open_executor

    rules = load_rules(rules_name, own)
    options = parse_options(rules, option) if option else None
    invariants = _load_invariants(invariant or [])
    other = None if against is None else load_rules(against, own)
    if is_default_run := seconds is None and games is None:
        seconds = _DEFAULT_SECONDS
    with (
        _progress(games, seconds, as_json) as progress,
        open_executor(workers, scheduler) as executor,
    ):
        report = testing.fuzz(
            rules,
            games=games,
            seconds=seconds,
            seed=secrets.randbelow(10**6) if seed is None else seed,
            players=players,
            options=options,
            invariants=invariants,
            executor=None if workers == 1 and scheduler is None else executor,
            progress=progress,
            skip=skip or (),
            against=other,
            every_setup=is_default_run,
        )
    if as_json:
        output.print_json(report)
    elif out != STANDARD:
        _print_report(report)
    if report.failure is None:
        return
    out = out or f"{rules.name}-failure.txt"
    save(out, report.failure.record, as_json=as_json)
    if not as_json and out != STANDARD:
        sources = [rules_name] if ":" in rules_name else own or []
        flags = [word for one in sources for word in ("--rules", one)]
        say((f"To go there: ludolog import {for_shell(out, *flags)} --reveal", "dim"))
    raise typer.Exit(REFUSED)


def _load_invariants(targets: list[str]) -> dict[str, Any]:
    """By the function's name, or by `module:function` if two share one."""
    names = [target.rpartition(":")[2] for target in targets]
    return {
        name if names.count(name) == 1 else target: load_object(target)
        for name, target in zip(names, targets, strict=True)
    }


@contextmanager
def _progress(
    games: int | None, seconds: float | None, as_json: bool
) -> Iterator[Callable[["Report"], None]]:
    """A bar on a terminal, and elsewhere a line now and then. Ctrl-C reports what was reached."""
    latest: list[Report] = []
    lines = 0
    # A limit that makes no sense is refused by the campaign.
    total = round(seconds) if seconds and math.isfinite(seconds) else games

    def show(report: "Report") -> None:
        nonlocal lines
        latest[:] = [report]
        bar(report.games if seconds is None else int(report.seconds), total)
        due = int(report.seconds // _SECONDS_BETWEEN_LINES)
        if due > lines and not as_json and not output.is_terminal(sys.stderr):
            lines = due
            say(_effort(report), err=True)

    try:
        with output.progress("Fuzzing, seconds" if seconds else "Fuzzing, games") as bar:
            bar(0, total)
            yield show
    except KeyboardInterrupt:
        if latest and not as_json:
            _print_report(latest[0])
        raise


def _effort(report: "Report") -> str:
    played = f"{count(report.games, 'game')} and {count(report.steps, 'step')}"
    return f"{played} in {report.seconds:.1f} s"


def _print_report(report: "Report") -> None:
    from ludolog.testing.report import GROUPS, by_file

    version = f", on version {report.version} of the rules"
    say((f"{report.rules}, seed {report.seed}: ", "bold"), _effort(report), version)
    for check, reason in report.skipped.items():
        say((f"  Skipped {check}. ", "yellow"), (reason, "dim"))
    if report.failure is not None:
        _print_failure(report.failure)
        return
    for group, coverage in report.coverage.items():
        reached, never = len(coverage.reached), coverage.never
        if reached or never:
            tally = f"{reached} of {reached + len(never)}"
            say(f"  {GROUPS[group]:<15}", (tally, "yellow" if never else "green"))
        if group == "lines":
            for entry in by_file(never):
                say((f"    never: {entry}", "dim"))
        elif never:
            more = len(never) - _NEVER_SHOWN
            rest = f" and {more} more, which --json lists" if more > 0 else ""
            names = f"never: {', '.join(never[:_NEVER_SHOWN])}{rest}"
            for line in textwrap.wrap(names, 76, break_on_hyphens=False):
                say((f"    {line}", "dim"))
    say(("No failure.", "bold green"))


def _print_failure(failure: "Failure") -> None:
    say((f"Failed in game {failure.game}: {failure.check}", "bold red"))
    say(failure.message)
    if failure.traceback:
        say((failure.traceback.rstrip(), "dim"))
    say()
    say(f"Shrunk from {count(failure.events_before_shrinking, 'event')} to {failure.events:,}:")
    lines = [line for line in failure.record.splitlines() if not line.startswith("#")]
    if len(lines) > _RECORD_LINES_SHOWN:
        lines = ["...", *lines[-_RECORD_LINES_SHOWN:]]
    for line in lines:
        say(f"  {line}")
    if failure.next_event is not None:
        say(
            (f"  {failure.next_event}", "red"),
            ("   <- fails here, so it is not in the record", "dim"),
        )
    say()
    if failure.table:
        say(failure.table)
        say()
