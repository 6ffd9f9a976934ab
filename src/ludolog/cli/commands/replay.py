"""`replay`."""

import sys
import time
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import typer

from ludolog import Game, NotFound
from ludolog.cli import files
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Labelled, Looking
from ludolog.cli.output import Parts, flush, is_terminal, print_json, print_lines, say
from ludolog.cli.points import OPENING, GamePoint, PointText, parse_point
from ludolog.cli.wording import in_words, note_lines, notes_for, standing, told
from ludolog.page import Ply, Reader, replay_html
from ludolog.rules import Viewer

_SLOWEST, _FASTEST = 0.01, 1000


def replay(
    given: Looking,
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
    labels: Labelled = False,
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
    with given.game(where) as game:
        replayed = _Replay(given, game, where, start, stop)
        if html is None:
            if given.as_json:
                points = map(replayed.point_at, replayed.plies())
                status = given.seat_in(game).status
                print_json([status(one.ply, event=one.event, labels=labels) for one in points])
            elif sys.stdin.isatty() and is_terminal(sys.stdout):
                branch = given.command("branch", replayed.step_through(speed), "NAME")
                say((f"To play on from here: {branch}", "dim"))
            else:
                replayed.print_all(1 / speed if speed and is_terminal(sys.stdout) else 0)
            return
        if stop is not None:
            *_, last = replayed.plies()
            where = replayed.point_at(last)
        page = replay_html(game, Viewer(given.seat, given.reveal), where.ply, where.event)
    files.save(html, page, as_json=given.as_json)
    if given.as_json:
        print_json({"file": html})


class _Replay:
    """The plies from `start` to `stop` on the line that leads to a point."""

    def __init__(
        self, given: Looking, game: Game, point: GamePoint, start: int | None, stop: int | None
    ) -> None:
        self._given, self._point = given, point
        self._reader = Reader(game, given.seat_in(game), given.reveal, is_host=True)
        self._end = end = self._reader.seat.status(point.ply, event=point.event)
        for ply in start, stop:
            if ply is not None and not 0 <= ply <= end.ply:
                message = f"There is no ply {ply}: {point} runs from 0 to {end.ply}."
                raise NotFound(message, code="no-such-ply")
        self._start, self._stop = start or 0, end.ply if stop is None else stop
        self._notes = notes_for(game, end.event, given.seat, reveal=given.reveal)

    def plies(self) -> Iterator[Ply]:
        plies = self._reader.plies(self._start, self._end.event)
        for ply in islice(plies, self._stop - self._start + 1):
            is_ended = self._end.ending and ply.last_event == self._end.event
            yield ply._replace(position=self._reader.game.position) if is_ended else ply

    def point_at(self, ply: Ply) -> GamePoint:
        # A ply's number would name another position where the line is not the branch's own.
        if self._point.event is not None:
            return self._point._replace(event=ply.last_event)
        return self._point._replace(ply=ply.position.ply)

    def step_through(self, speed: float | None) -> GamePoint:
        """Gives the point at which the person stopped."""
        from ludolog.cli.commands.replay_screen import ReplayScreen

        plies = list(self.plies())
        last = plies[ReplayScreen(len(plies), lambda at: self._draw(plies[at]), speed).run()]
        self._print(last)
        return self.point_at(last)

    def print_all(self, pause: float) -> None:
        for number, ply in enumerate(self.plies()):
            if number:
                say()
                flush()
                time.sleep(pause)
            self._print(ply)

    def _print(self, ply: Ply) -> None:
        for lines in self._draw(ply):
            print_lines(lines)

    def _draw(self, ply: Ply) -> tuple[list[Parts], list[Parts]]:
        """The caption, with what was played and its notes, and the table."""
        position, names = ply.position, ply.position.players
        what = told(ply.events, names) if position.ply else ["The opening."]
        ending = ["  ", *standing(position)] if position.is_over else []
        noted = [*([] if position.ply else [OPENING]), *(event.id for event in ply.events)]
        caption: list[Parts] = [
            [(f" Ply {position.ply} of {self._stop} ", "bold reverse"), " ", *what, *ending],
            *in_words(ply.events if position.ply else [], names),
            *(line for event in noted for line in note_lines(self._notes.get(event, ""))),
        ]
        return caption, [*position.sheet(self._given.seat, reveal=self._given.reveal).spans()]
