"""What the people at a game are shown, and whose eyes it is for."""

from collections.abc import Iterable, Mapping, Sequence

from ludolog import DEALER, Event, Game, Position, Seat
from ludolog.cli.output import Part, columns, print_lines, print_wrapped, say
from ludolog.cli.play.keyboard import Keyboard
from ludolog.cli.play.menu import Menu
from ludolog.cli.points import GamePoint
from ludolog.cli.wording import (
    happened,
    label_of,
    labelled,
    note_lines,
    print_score_sheet,
    reminders,
    standing,
    who,
)


class Screen:
    def __init__(self, keyboard: Keyboard, people: Sequence[int]) -> None:
        self._keyboard, self._people = keyboard, people
        #: The seat of the person who is looking, or None while anyone may be.
        self.viewer = people[0] if len(people) == 1 else None
        self._holds_secrets = False

    def needs_privacy(self, position: Position, coming: int) -> bool:
        """Must one person leave before the next looks? Not if neither has anything to hide."""
        return self._keyboard.is_live and (self._holds_secrets or _has_secrets(position, coming))

    def hide(self) -> None:
        if len(self._people) > 1:
            if self._holds_secrets:
                self._keyboard.clear()
            self.viewer, self._holds_secrets = None, False

    def reader(self, game: Game) -> Seat:
        return game.spectator() if self.viewer is None else game.seat(self.viewer)

    def print_log(self, game: Game) -> None:
        reader = self.reader(game)
        if not (events := reader.events(labels=True)):
            say("Nothing has been played or dealt yet.")
        notes = {note.event: note.text for note in reader.notes()} if reader.is_open else {}
        print_runs(events, game.players, notes)

    def draw(self, game: Game, position: Position, menu: Menu) -> None:
        """The table, the news and the question, in that order since a table may fill the screen."""
        self._holds_secrets |= _has_secrets(position, self.viewer)
        say()
        print_lines(position.sheet(self.viewer).spans())
        say()
        self._news(game)
        if position.is_over:
            print_score_sheet(position.score_sheet(self.viewer))
        print_lines(reminders(self.reader(game).status(), position.sides))
        say(
            (f"{GamePoint(game.name, game.branch_name, position.ply)}  ", "dim"),
            *standing(position),
        )
        if position.draw is not None:
            say("To deal: ", (position.dealing(self.viewer) or "", "bold"))
            say(("Type the piece's name, or those of several. 'moves' lists the pile.", "dim"))
        elif not position.is_over:
            menu.print_folded()

    def _news(self, game: Game) -> None:
        reader = self.reader(game)
        events = reader.events()
        own = self._people if self.viewer is None else [self.viewer]
        last = max((at for at, event in enumerate(events) if event.seat in own), default=-1)
        recent = labelled(reader, [one for one in events[max(last, 0) :] if one.ply and own])
        print_lines(happened(recent.pop(0)) if last >= 0 else ())
        if recent:
            mover = "your" if self.viewer is not None else "the"
            say((f"Since {mover} last move:" if last >= 0 else "So far:", "dim"))
            print_runs(recent, game.players)
            say()


def _has_secrets(position: Position, seat: int | None) -> bool:
    if (draw := position.draw) is not None and draw.seen_by is not None:
        return True
    if position.view(seat) != position.view():
        return True
    return seat is not None and any(map(position.rules.redact, position.legal_moves(seat)))


def print_runs(
    events: Iterable[Event], names: Sequence[str], notes: Mapping[int, str] | None = None
) -> None:
    """Each run of one player's moves, with its first ply and its deals. A label takes a line."""
    notes = notes or {}
    runs: list[list[Event]] = []
    for event in events:
        is_closed = not runs or runs[-1][-1].id in notes or runs[-1][-1].happenings
        if is_closed or event.seat not in (DEALER, runs[-1][0].seat):
            runs.append([])
        runs[-1].append(event)
    for run in runs:
        mover = who(run[0].seat, names)
        lead: list[Part] = [(f"{run[0].ply:>4}  ", "dim"), mover, ": "]
        lines = [label_of(event) or event.text for event in run]
        for line in lines if any(map(label_of, run)) else ["; ".join(lines)]:
            print_wrapped(line, *lead)
            lead = [" " * (columns(mover[0]) + 8)]
        print_lines(happened(run[-1], indent=6))
        print_lines(note_lines(notes.get(run[-1].id, ""), indent=6))
