"""The table as a command prints it, with what the command has just done to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ludolog import Change, Event, Game, Status
from ludolog.cli.options import Looking, Playing
from ludolog.cli.output import Parts, print_json, print_lines, say
from ludolog.cli.points import OPENING, GamePoint
from ludolog.cli.wording import print_score_sheet, reminders, standing

REPEATED = "This key has been used before: nothing was changed, and this is the first answer."


def print_status(
    given: Looking, game: Game, status: Status, *news: Parts, event: int | None = None
) -> None:
    """The table, and under it the news and where the game stands."""
    if given.as_json:
        print_json(status)
        return
    # An ending belongs to a branch's head, and the position at an event never has one.
    position = game.position if status.ending else game.at(event=status.event)
    print_lines(position.sheet(given.seat, reveal=given.reveal).spans())
    say()
    if status.is_over or status.score_sheet:
        print_score_sheet(position.score_sheet(given.seat, reveal=given.reveal))
    print_lines(news)
    if dealing := position.dealing(given.seat, reveal=given.reveal):
        say("To deal: ", (dealing, "bold"))
    print_lines(reminders(status, position.sides))
    place = GamePoint(status.game, status.branch, status.ply, event)
    say((str(place), "bold"), (f" (revision {status.revision})  ", "dim"), *standing(position))


class Write:
    """A command's one write to a branch. It hears from the store what the write did."""

    def __init__(self, given: Playing, game: Game) -> None:
        self._given, self.game, self.seat = given, game, given.seat_in(game)
        (latest,) = self.seat.changes(game.revision - 1, limit=1)
        #: The id of the branch's last event before the write, and whether the game was over.
        self.old_head, self.was_over = latest.head or OPENING, latest.is_over
        #: None until the write is made, and if its key has been used before.
        self.change: Change | None = None
        self.seat.subscribe(partial(setattr, self, "change"), labels=not given.as_json)

    def crossed(self) -> list[Event]:
        """The events that the write took off the line, or else those that it added."""
        if self.change is None:
            return []
        base, added = self.change.base, self.change.events
        kept = {event.origin for event in added}
        old = self.seat.events(event=self.old_head) if base < self.old_head else []
        return [event for event in old if event.id > base and event.origin not in kept] or added

    def report(self, status: Status, *news: Parts) -> None:
        print_status(self._given, self.game, status, *(news if self.change else [[REPEATED]]))


@contextmanager
def writing(given: Playing, point: GamePoint) -> Iterator[Write]:
    with given.game(point, given.key) as game:
        yield Write(given, game)
