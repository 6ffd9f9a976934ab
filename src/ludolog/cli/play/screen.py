"""What the people at a game are shown, and whose eyes it is for."""

from collections.abc import Iterable, Sequence

from ludolog import DEALER, Event, Game, Position
from ludolog.cli.output import print_sheet, print_wrapped, say
from ludolog.cli.play.keyboard import Keyboard
from ludolog.cli.play.menu import Menu
from ludolog.cli.points import Point
from ludolog.cli.wording import listed, standing, who
from ludolog.projections import drawing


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

    def events(self, game: Game) -> list[Event]:
        return (game.spectator() if self.viewer is None else game.seat(self.viewer)).events()

    def draw(self, game: Game, position: Position, menu: Menu) -> None:
        """The table, the news and the question, in that order since a table may fill the screen."""
        self._holds_secrets |= _has_secrets(position, self.viewer)
        say()
        print_sheet(drawing.sheet(position.rules, position.view(self.viewer), position.players))
        say()
        self._news(game)
        say((f"{Point(game.name, game.branch_name, position.ply)}  ", "dim"), *standing(position))
        if (draw := position.draw) is not None:
            eyes = [" for ", *listed(draw.seen_by, game.players)] if draw.seen_by else []
            say("Type the piece that is drawn", *eyes, f" from the pile '{draw.pile.name}'.")
        elif not position.is_over:
            menu.print_folded()

    def _news(self, game: Game) -> None:
        events = self.events(game)
        own = self._people if self.viewer is None else [self.viewer]
        last = max((at for at, event in enumerate(events) if event.seat in own), default=-1)
        if own and (news := [event for event in events[last + 1 :] if event.ply]):
            mover = "your" if self.viewer is not None else "the"
            say((f"Since {mover} last move:" if last >= 0 else "So far:", "dim"))
            print_runs(news, game.players)
            say()


def _has_secrets(position: Position, seat: int | None) -> bool:
    if (draw := position.draw) is not None and draw.seen_by is not None:
        return True
    if position.view(seat) != position.view():
        return True
    return seat is not None and any(map(position.rules.redact, position.legal_moves(seat)))


def print_runs(events: Iterable[Event], names: Sequence[str]) -> None:
    """A line for each run of one player's moves, with its first ply and its deals."""
    runs: list[list[Event]] = []
    for event in events:
        if not runs or event.seat not in (DEALER, runs[-1][0].seat):
            runs.append([])
        runs[-1].append(event)
    for run in runs:
        lead = (f"{run[0].ply:>4}  ", "dim"), who(run[0].seat, names), ": "
        print_wrapped("; ".join(map(str, run)), *lead)
