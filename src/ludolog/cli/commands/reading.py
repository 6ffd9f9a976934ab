"""`show`, `log` and `diff`."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import typer

import ludolog
from ludolog import Change, Event
from ludolog.cli import files
from ludolog.cli.failures import WrongUsage
from ludolog.cli.options import Labelled, Looking
from ludolog.cli.output import (
    Part,
    print_json,
    print_lines,
    print_table,
    print_wrapped,
    say,
    table_lines,
    unstyled,
)
from ludolog.cli.points import OPENING, PointText, parse_point
from ludolog.cli.reporting import print_status
from ludolog.cli.wording import (
    ended,
    happened,
    label_of,
    labelled,
    note_lines,
    notes_for,
    reminders,
    told,
    who,
)


def show(
    given: Looking,
    point: PointText,
    svg: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write the table as an SVG picture; - prints it."),
    ] = None,
    labels: Annotated[
        bool, typer.Option("--labels", help="Add the score sheet, and with --json the labels.")
    ] = False,
) -> None:
    """Draw the table at any point of a game."""
    where = parse_point(point)
    with given.game(where) as game:
        reader = given.seat_in(game)
        status = reader.status(where.ply, event=where.event, labels=labels)
        if svg is None:
            print_status(given, game, status, event=where.event)
            return
        picture = reader.svg(where.ply, event=where.event)
    files.save(svg, f"{picture}\n", as_json=given.as_json)
    if given.as_json:
        print_json(status)


def log(
    given: Looking,
    point: PointText,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the last N entries.")
    ] = None,
    changes: Annotated[
        bool,
        typer.Option("--changes", help="Every command on the branch instead, undos included."),
    ] = False,
    labels: Labelled = False,
) -> None:
    """List the moves and deals that lead to a point, with their notes.

    What the reader may not know reads like 'deal ?'. With --seat there are no notes until the
    game is over.
    """
    where = parse_point(point)
    if changes and where != where.head:
        raise WrongUsage(f"--changes lists a whole branch: write {where.head}, not {where}.")
    tail = slice(-(last or 0), None)
    with given.game(where) as game:
        reader = given.seat_in(game)
        if changes:
            commands = reader.changes(labels=labels)[tail]
            print_json(commands) if given.as_json else _print_changes(commands, game.players)
            return
        events = reader.events(where.ply, event=where.event)[tail]
        if labels or not given.as_json:
            events = labelled(reader, events)
        if given.as_json:
            print_json(events)
            return
        notes = notes_for(
            game, events[-1].id if events else OPENING, given.seat, reveal=given.reveal
        )
        if last is None:
            print_lines(note_lines(notes.get(OPENING, "")))
        _print_events(events, game.players, notes)
        status = reader.status(where.ply, event=where.event)
        print_lines(reminders(status, where.position(game).sides))
    if status.ending is not None:
        say("The game is over: ", *ended(status.ending, status.players), ".")


def _print_events(events: Sequence[Event], names: Sequence[str], notes: Mapping[int, str]) -> None:
    def row(event: Event) -> list[Part]:
        style = "" if event.pile is None else "dim"
        return [
            (f"e{event.id}", "dim"),
            str(event.ply) if event.pile is None else "",
            who(event.seat, names),
            (event.text, style),
            (label_of(event), style),
        ]

    if not events:
        say("Nothing has been played or dealt yet.")
        return
    header = "Event", "Ply", "Who", "Move", "In words" if any(map(label_of, events)) else ""
    titles, *lines = table_lines(header, map(row, events), right="Event Ply")
    say(*titles)
    for event, line in zip(events, lines, strict=True):
        say(*line)
        print_lines(happened(event, indent=12))
        print_lines(note_lines(notes.get(event.id, ""), indent=12))


def _print_changes(changes: Sequence[Change], names: Sequence[str]) -> None:
    def row(change: Change) -> list[Part]:
        return [
            str(change.revision),
            (f"{change.time.astimezone():%Y-%m-%d %H:%M:%S}", "dim"),
            change.kind,
            str(change.ply),
            "" if change.seat is None else who(change.seat, names),
            unstyled(told(change.events)),
        ]

    header = "Revision", "Time", "Command", "Ply", "Who", "Events"
    print_table(header, map(row, changes), right="Revision Ply")


def diff(
    given: Looking,
    before: Annotated[str, typer.Argument(metavar="FROM", help="The point to compare from.")],
    after: Annotated[
        str, typer.Argument(metavar="TO", help="The point to compare it with, on any branch.")
    ],
) -> None:
    """Say how two points differ.

    With --json it is a JSON Patch (RFC 6902) from the first point's view to the second's.
    """
    points = parse_point(before), parse_point(after)
    with given.open() as store:
        old, new = (point.position(store.game(point.game, point.branch)) for point in points)
    changes = ludolog.diff(
        old, new, given.seat, reveal=given.reveal, by_alias=given.as_json or None
    )
    if given.as_json:
        print_json(list(changes))
    elif changes.sentences:
        print_sentences(changes.sentences)
    else:
        say("There is no difference to be seen.")


def print_sentences(sentences: Sequence[str]) -> None:
    for sentence in sentences:
        print_wrapped(sentence, ("- ", "dim"))
