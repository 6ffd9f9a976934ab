"""The table as a command prints it, with what the command has just done to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from ludolog import Change, Event, Game, Status
from ludolog.cli.options import Looking, Playing
from ludolog.cli.output import Parts, print_json, print_sheet, say
from ludolog.cli.points import GamePoint
from ludolog.cli.wording import print_score_sheet, requested, standing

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
    print_sheet(position.sheet(given.seat, reveal=given.reveal))
    say()
    if status.is_over or status.score_sheet:
        print_score_sheet(position.score_sheet(given.seat, reveal=given.reveal))
    for line in news:
        say(*line)
    if dealing := position.dealing(given.seat, reveal=given.reveal):
        say("To deal: ", (dealing, "bold"))
    if status.takeback is not None:
        say(*requested(status.takeback, status.players))
    place = GamePoint(status.game, status.branch, status.ply, event)
    say((str(place), "bold"), (f" (revision {status.revision})  ", "dim"), *standing(position))


class Write:
    """A command's one write to a branch. It hears from the store what the write did."""

    def __init__(self, given: Playing, game: Game) -> None:
        self._given, self.game, self.seat = given, game, given.seat_in(game)
        #: The id of the branch's last event before the write.
        self.old_head = self.seat.changes(game.revision - 1)[0].head or 0
        self._changes: list[Change] = []
        self.seat.subscribe(self._changes.append)

    @property
    def added(self) -> list[Event]:
        return [event for change in self._changes for event in change.events]

    def crossed(self, status: Status) -> list[Event]:
        """The events between the old head and the new one."""
        earlier, later = sorted([self.old_head, status.event])
        return [event for event in self.seat.events(event=later) if event.id > earlier]

    def report(self, status: Status, *news: Parts) -> None:
        print_status(self._given, self.game, status, *(news if self._changes else [[REPEATED]]))


@contextmanager
def writing(given: Playing, point: GamePoint) -> Iterator[Write]:
    with given.game(point, given.key) as game:
        yield Write(given, game)
