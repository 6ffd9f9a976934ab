"""A plain model of a store: lists and dictionaries, with positions from the rules alone."""

from dataclasses import dataclass, field

import ludolog
from tests.toys import Secrets

SEED = 3


@dataclass(eq=False)
class Step:
    """A move and the position that it leads to, or the opening. Branches share their past ones."""

    position: ludolog.Position
    seat: int | None = None
    move: str | None = None
    note: str | None = None

    def then(self, seat, move):
        return Step(self.position.play(move, seat), seat, move)


@dataclass(frozen=True)
class End:
    reason: str
    seat: int | None
    winners: tuple


@dataclass(eq=False)
class Branch:
    #: Steps, and perhaps an End.
    line: list
    undone: list = field(default_factory=list)
    #: The seat that asked, and the ply.
    takeback: tuple | None = None
    #: The seats that may not ask again, until a rival moves or there are more steps than this.
    asked: set = field(default_factory=set)
    asked_at: int = 0

    @property
    def end(self):
        return self.line[-1] if isinstance(self.line[-1], End) else None

    @property
    def steps(self):
        return self.line[:-1] if self.end else self.line

    @property
    def to_act(self):
        return () if self.end else self.line[-1].position.to_act

    @property
    def winners(self):
        return self.end.winners if self.end else self.line[-1].position.winners

    def write(self, line, undone=()):
        self.line, self.undone, self.takeback = line, list(undone), None

    def go_back(self, length):
        self.write(self.line[:length], self.line[length:] + self.undone)


@dataclass
class Game:
    id: int
    name: str
    players: list
    tags: dict = field(default_factory=dict)
    branches: dict = field(
        default_factory=lambda: {"main": Branch([Step(ludolog.start(Secrets(), seed=SEED))])}
    )

    @property
    def main(self):
        return self.branches["main"]
