"""`replay`."""

import sys
import time
from typing import Annotated

import typer

from ludolog.cli import files
from ludolog.cli.failures import WrongUsage
from ludolog.cli.film import Film, Frame
from ludolog.cli.options import DEFAULT_DB, Db, Json, OwnRules, Reveal, SeatNumber, open_store
from ludolog.cli.output import flush, is_terminal, print_json, say
from ludolog.cli.points import PointText, parse_point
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
    as_json: Json = False,
    db: Db = DEFAULT_DB,
    own: OwnRules = None,
) -> None:
    """Step through a game, up to a point.

    On a terminal, Left and Right step, Home and End jump, Up and Down scroll, Space plays or
    pauses, and Q quits. In a pipe it prints every frame. With --json it is a list of Status.
    """
    where, viewer = parse_point(point), Viewer(seat, reveal)
    if speed is not None and not _SLOWEST <= speed <= _FASTEST:
        raise WrongUsage(f"--speed is from {_SLOWEST} to {_FASTEST} moves a second, not {speed}.")
    if start is not None and stop is not None and start > stop:
        raise WrongUsage(f"--from {start} comes after --to {stop}.")
    if html is not None and (start is not None or speed is not None):
        raise WrongUsage("A page has its own timeline, so --html takes no --from or --speed.")
    with open_store(db, own) as store:
        game = where.open(store)
        if seat is not None:
            game.seat(seat)
        film = Film(game, where, viewer, start, stop)
        if html is None:
            _screen(film, speed, as_json=as_json)
            return
        from ludolog.page import replay_html

        end = where if stop is None else film.end
        page = replay_html(game, viewer, end.ply, end.event)
    files.save(html, page, as_json=as_json)
    if as_json:
        print_json({"file": html})


def _screen(film: Film, speed: float | None, *, as_json: bool) -> None:
    if as_json:
        print_json(film.statuses())
    elif is_terminal(sys.stdin) and is_terminal(sys.stdout):
        from ludolog.cli.projector import Projector

        frame = Projector(film, speed).run()
        _print_frame(film, frame)
        say((f"To play on from here: ludolog branch {frame.point} NAME", "dim"))
    else:
        _print_frames(film, 1 / speed if speed and is_terminal(sys.stdout) else 0)


def _print_frames(film: Film, pause: float) -> None:
    for number, frame in enumerate(film.frames()):
        if number:
            say()
            flush()
            time.sleep(pause)
        _print_frame(film, frame)


def _print_frame(film: Film, frame: Frame) -> None:
    for line in film.caption(frame), *film.picture(frame):
        say(*line)
