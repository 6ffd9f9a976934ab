"""A follower that knows only the one rule: drop the events above `base`, then append `events`."""


class Follower:
    def __init__(self):
        self.line, self.revision = [], 0

    def take(self, change):
        assert change.revision > self.revision
        self.line = [event for event in self.line if event.id <= change.base] + change.events
        self.revision = change.revision

    def catch_up(self, handle):
        """Gives the line, after reading what a Game or a Seat has to tell."""
        for change in handle.changes(self.revision):
            self.take(change)
        return self.line
