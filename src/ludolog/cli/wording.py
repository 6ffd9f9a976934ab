"""Positions, events and players in words, as every command prints them."""

from collections.abc import Sequence

from ludolog import Change, Event, Game, Position, Seat, Status
from ludolog.cli.output import Part, print_json, print_sheet, say
from ludolog.cli.points import Point
from ludolog.events.moves import Actor
from ludolog.projections import drawing
from ludolog.rules.sheet import Span, seat_style

REPEATED = "This key has been used before: nothing was changed, and this is the first answer."
_EVENTS_TOLD = 8


def print_status(
    game: Game,
    status: Status,
    *,
    as_json: bool = False,
    news: Sequence[Part] = (),
    event: int | None = None,
) -> None:
    """The table, and under it what has just happened and where the game stands."""
    if as_json:
        print_json(status)
        return
    print_sheet(drawing.sheet(game.rules, status.view, status.players))
    say()
    if news:
        say(*news)
    place = Point(status.game, status.branch, status.ply, event)
    say((str(place), "bold"), (f" (revision {status.revision})  ", "dim"), *standing(status))


def change_at(reader: Seat, revision: int) -> Change:
    """The command that led to a revision."""
    return reader.changes(revision - 1, limit=1)[0]


def told(events: Sequence[Event], names: Sequence[str]) -> list[Part]:
    """A few moves and deals on one line: `Ann: draw; deal ?`."""
    parts: list[Part] = []
    for event in events[:_EVENTS_TOLD]:
        mover: list[Part] = [who(event.seat, names), ": "] if isinstance(event.seat, int) else []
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


def standing(now: Status | Position) -> list[Part]:
    """Who is to move, or how the game ended."""
    if not now.is_over:
        if not isinstance(now.to_act[0], int):
            return ["The dealer is to deal."]
        return [*listed(now.to_act, now.players), " to move."]
    winners_first = sorted(range(len(now.scores)), key=lambda seat: seat not in now.winners)
    points = [now.scores[seat] for seat in winners_first]
    scores = "-".join(f"({score})" if score < 0 else str(score) for score in points)
    if not now.winners:
        return [f"Game over, with a score of {scores}."]
    verb = "wins" if len(now.winners) == 1 else "share the win"
    return ["Game over: ", *listed(now.winners, now.players), f" {verb}, {scores}."]
