"""`replay`."""

import sys
import time
from typing import Annotated

import typer

from ludolog.cli import files
from ludolog.cli.commands.replay_plies import Replay, ShownPly
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import (
    DEFAULT_DB,
    Db,
    Json,
    Labelled,
    OwnRules,
    Reveal,
    SeatNumber,
    command_line,
    open_store,
)
from ludolog.cli.output import flush, is_terminal, print_json, say
from ludolog.cli.points import Point, PointText, parse_point
from ludolog.rules.protocol import Viewer

_SLOWEST, _FASTEST = 0.01, 1000


def replay(
    point: PointText,
    start: Annotated[
        int | None, typer.Option("--from", metavar="PLY", help="The first ply. By default, 0.")
    ] = None,
    stop: Annotated[
        int | None,
        typer.Option("--to", metavar="PLY", help="The last ply. By default, the point's."),
    ] = None,
    speed: Annotated[
        float | None,
        typer.Option(metavar="N", help="On a terminal, play by itself at N moves a second."),
    ] = None,
    html: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Write a page that works offline and holds only what the reader may see.",
        ),
    ] = None,
    seat: SeatNumber = None,
    reveal: Reveal = False,
    labels: Labelled = False,
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Step through a game, up to a point, with its notes.

    On a terminal, Left and Right step, Home and End jump, Up and Down scroll, Space plays or
    pauses, and Q quits. In a pipe it prints every ply. With --json it is a list of Status.
    """
    where = parse_point(point)
    if speed is not None and not _SLOWEST <= speed <= _FASTEST:
        raise WrongUsage(f"--speed is from {_SLOWEST} to {_FASTEST} moves a second, not {speed}.")
    if start is not None and stop is not None and start > stop:
        raise WrongUsage(f"--from {start} comes after --to {stop}.")
    if html is not None and (start is not None or speed is not None):
        raise WrongUsage("A page has its own timeline, so --html takes no --from or --speed.")
    with open_store(db, own) as store:
        game = where.open(store)
        replayed = Replay(game, where, start, stop, seat=seat, reveal=reveal)
        if html is None:
            if as_json:
                print_json(replayed.statuses(labels=labels))
            elif (left_at := _screen(replayed, speed)) is not None:
                branch = command_line("branch", left_at, "NAME", db=db, own=own)
                say((f"To play on from here: {branch}", "dim"))
            return
        from ludolog.page import replay_html

        end = where if stop is None else replayed.end
        page = replay_html(game, Viewer(seat, reveal), end.ply, end.event)
    files.save(html, page, as_json=as_json)
    if as_json:
        print_json({"file": html})


def _screen(replayed: Replay, speed: float | None) -> Point | None:
    """Gives the point at which a person stopped stepping, if one did."""
    if sys.stdin.isatty() and is_terminal(sys.stdout):
        from ludolog.cli.commands.replay_screen import ReplayScreen

        shown = ReplayScreen(replayed, speed).run()
        _print_ply(replayed, shown)
        return shown.point
    _print_plies(replayed, 1 / speed if speed and is_terminal(sys.stdout) else 0)
    return None


def _print_plies(replayed: Replay, pause: float) -> None:
    for number, shown in enumerate(replayed.plies()):
        if number:
            say()
            flush()
            time.sleep(pause)
        _print_ply(replayed, shown)


def _print_ply(replayed: Replay, shown: ShownPly) -> None:
    for line in *replayed.caption(shown), *replayed.table(shown):
        say(*line)
