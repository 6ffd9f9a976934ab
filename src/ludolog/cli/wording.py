"""Positions, events and players in words, as every command prints them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from math import ceil

from ludolog import DEALER, Ending, Event, Game, LegalMove, Position, Seat, Status, Takeback
from ludolog.cli.output import Part, Parts, columns, print_table, say, wrapped
from ludolog.events.moves import Actor
from ludolog.rules import ScoreColumn, Span, seat_style

_EVENTS_TOLD = 8


def print_score_sheet(sheet: Sequence[ScoreColumn]) -> None:
    """The points by category, and a blank line. Nothing if the game has only totals."""
    categories = list(dict.fromkeys(name for column in sheet for name in column.points))
    if len(categories) < 2:
        return
    rows: list[list[Part]] = [
        [name, *(str(column.points.get(name, "")) for column in sheet)] for name in categories
    ]
    rows.append([(text, "bold") for text in ("Total", *(str(one.total) for one in sheet))])
    names = [column.name for column in sheet]
    print_table(["Points", *names], rows, right=range(1, len(names) + 1))
    say()


def labelled(reader: Seat, events: Sequence[Event]) -> list[Event]:
    """A run of events again, with labels. Labels need a replay, so ask only for those shown."""
    if not events:
        return []
    return reader.events(event=events[-1].id, start=events[0].ply, labels=True)[-len(events) :]


def label_of(item: Event | LegalMove) -> str:
    """A move or deal in words, or nothing if they would only repeat its notation."""
    label, text = item.label or "", item.text.casefold()
    return "" if label.casefold() in (text, text.removeprefix("deal ")) else label


def in_words(events: Sequence[Event], names: Sequence[str]) -> list[Parts]:
    """The labels of the first few events, and what all of them caused, in lines that fit."""
    lines: list[Parts] = []
    for number, event in enumerate(events):
        mover = who(event.seat, names)
        lead: list[Part] = [] if event.seat == DEALER else [mover, ": "]
        indent = columns(mover[0]) + 2 if lead else 0
        label = label_of(event) if number < _EVENTS_TOLD else ""
        for part in wrapped(label, indent) if label else ():
            lines.append([*lead, (part, "dim" if event.seat == DEALER else "")])
            lead = [" " * indent]
        lines += happened(event)
    return lines


def happened(event: Event, indent: int = 0) -> list[Parts]:
    """What a labelled event caused."""
    return [
        [" " * indent, ("  " if number else "* ", "bold"), (line, "bold")]
        for happening in event.happenings or ()
        for number, line in enumerate(wrapped(happening.text, indent + 2))
    ]


def notes_for(game: Game, event: int, seat: int | None, *, reveal: bool) -> dict[int, str]:
    """By event, the notes up to one. They may give away a hand, so a seat waits for the end."""
    if seat is None or reveal or game.seat(seat).is_open:
        return {note.event: note.text for note in game.notes(event=event)}
    return {}


def note_lines(text: str, indent: int = 0) -> list[Parts]:
    """Every line is marked, so that a note cannot pass for the command's own output."""
    parts = [part for line in text.splitlines() for part in wrapped(line, indent + 2)]
    return [[" " * indent, (f"# {part}".rstrip(), "yellow")] for part in parts]


def with_id(name: str, player_id: str | None) -> str:
    return name if player_id in (None, name) else f"{name} ({player_id})"


def told(events: Sequence[Event], names: Sequence[str] = ()) -> list[Part]:
    """A few moves and deals on one line: `Ann: draw; deal ?`, or with no names `draw; deal ?`."""
    parts: list[Part] = []
    for event in events[:_EVENTS_TOLD]:
        mover: list[Part] = [who(event.seat, names), ": "] if names and event.seat != DEALER else []
        parts += ["; " if parts else "", *mover, event.text]
    if len(events) > _EVENTS_TOLD:
        parts.append(f"; and {len(events) - _EVENTS_TOLD:,} more")
    return parts


def who(actor: Actor, names: Sequence[str]) -> Span:
    """A player's name in the seat's colour, or the dealer."""
    return (names[actor], seat_style(actor)) if isinstance(actor, int) else (actor, "dim")


def listed(actors: Sequence[Actor], names: Sequence[str]) -> list[Part]:
    parts: list[Part] = []
    for number, actor in enumerate(actors, 1):
        parts += ["" if number == 1 else " and " if number == len(actors) else ", "]
        parts += [who(actor, names)]
    return parts


def reminders(status: Status, sides: Iterable[Sequence[int]]) -> Iterator[Parts]:
    """What the table does not show: who is out, the clocks, and a request that waits."""
    names = status.players
    if status.reopened:
        yield [("This game was reopened after its secrets had been seen.", "yellow")]
    for side in sides:
        # A side's first forfeit is of the seat that left, and the rest are of its partners.
        out = [one for one in status.forfeits if one.seat in side]
        if out and not (status.ending and status.ending.seat in side):
            first, *partners = out
            others = [" with ", *listed([one.seat for one in partners], names)] if partners else []
            yield [who(first.seat, names), f"{left(first.reason)}, and is out", *others, "."]
    if status.clocks and not status.is_over:
        line: list[Part] = ["Clocks:"]
        for seat, clock in enumerate(status.clocks):
            running = clock.deadline and (time_until(clock.deadline, "running"), "bold")
            line += ["  ", who(seat, names), " ", running or _time_left(clock.left)]
        yield line
    if status.takeback is not None:
        yield _requested(status.takeback, names)


def time_until(deadline: datetime, word: str) -> str:
    seconds = (deadline - datetime.now(UTC)).total_seconds()
    return f"{_time_left(seconds)} {word}" if seconds > 0 else "out of time"


def _time_left(seconds: float) -> str:
    minutes, seconds = divmod(max(0, ceil(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 24:
        return f"{hours // 24}d {hours % 24}h"
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def left(reason: str) -> str:
    """Why a player forfeited, to follow the name."""
    return " ran out of time" if reason == "timeout" else " resigned"


def _requested(request: Takeback, names: Sequence[str]) -> list[Part]:
    reveals = ", across a draw or a revealed secret" if request.reveals else ""
    asks = f" asks to go back to ply {request.to}{reveals} (request {request.id}). Waiting for "
    return [who(request.seat, names), asks, *listed(request.waiting, names), "."]


def ended(ending: Ending, names: Sequence[str]) -> list[Part]:
    if ending.seat is None:
        return [f"ended by the host ({ending.reason})"]
    return [who(ending.seat, names), left(ending.reason)]


def standing(now: Position) -> list[Part]:
    """Who is to move, or how the game ended."""
    if not now.is_over:
        if not isinstance(now.to_act[0], int):
            return ["The dealer is to deal."]
        return [*listed(now.to_act, now.players), " to move."]
    over = ["Game over", *([", ", *ended(now.ending, now.players)] if now.ending else [])]
    winners_first = sorted(range(len(now.scores)), key=lambda seat: seat not in now.winners)
    points = [now.scores[seat] for seat in winners_first]
    scores = "-".join(f"({score})" if score < 0 else str(score) for score in points)
    if not now.winners:
        return [*over, f", with a score of {scores}."]
    winning = [side for side in now.sides if set(side) & set(now.winners)]
    if len(winning) == len(now.sides) > 1:
        return [*over, f": a draw, {scores}."]
    verb = "share the win" if len(winning) > 1 else "wins" if len(now.winners) == 1 else "win"
    return [*over, ": ", *listed(now.winners, now.players), f" {verb}, {scores}."]
