"""What a campaign found and reached."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from pydantic import BaseModel, ConfigDict

GROUPS = {
    "setups": "set-ups",
    "moves": "move kinds",
    "pieces": "pieces",
    "refusals": "refusal codes",
    "landmarks": "landmarks",
    "lines": "lines",
}
_LINES_NAMED = 8


def by_file(lines: Iterable[str]) -> list[str]:
    """`game.py:12` and `game.py:40` as `game.py:12,40`, with a count in place of a long list."""
    entries = []
    for file, run in groupby(lines, lambda line: line.rpartition(":")[0]):
        numbers = [line.rpartition(":")[2] for line in run]
        more = f" and {len(numbers) - _LINES_NAMED} more" * (len(numbers) > _LINES_NAMED)
        entries.append(f"{file}:{','.join(numbers[:_LINES_NAMED])}{more}")
    return entries


class Failure(BaseModel):
    """A broken rule, and a short game that breaks it."""

    model_config = ConfigDict(frozen=True)

    #: The name of the invariant, or of one of the general checks, such as `leak`.
    check: str
    message: str
    #: A record that `import` accepts. The rule is broken in its last position.
    record: str
    #: The event that crashes or hangs the rules when it follows the record, if that is the fault.
    next_event: str | None
    traceback: str
    #: The last position as text, with its secrets, and what the last event changed.
    table: str
    #: Which game of the campaign failed, from 1.
    game: int
    events: int
    events_before_shrinking: int

    def __str__(self) -> str:
        return f"{self.check}: {self.message}\n{self.traceback}\n{self.record}\n{self.table}"


class Coverage(BaseModel):
    """How often each thing of one kind was reached, and which never were."""

    model_config = ConfigDict(frozen=True)

    reached: dict[str, int]
    never: list[str]


class Report(BaseModel):
    """`coverage` has the keys setups, moves, pieces, refusals, landmarks and lines."""

    model_config = ConfigDict(frozen=True)

    rules: str
    version: int
    seed: int
    games: int
    #: Moves and deals that were played and checked.
    steps: int
    #: The time spent on play and its checks, without the time spent on shrinking.
    seconds: float
    coverage: dict[str, Coverage]
    failure: Failure | None
    #: The checks that were left out, each with the reason.
    skipped: dict[str, str] = {}

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        verdict = "no failure" if self.failure is None else f"failed '{self.failure.check}'"
        played = f"{self.games:,} games, {self.steps:,} steps"
        yield f"{self.rules}: {played}, {verdict}, on version {self.version} of the rules"
        for group, coverage in self.coverage.items():
            if total := len(coverage.reached) + len(coverage.never):
                names = by_file(coverage.never) if group == "lines" else coverage.never
                never = f"; never: {', '.join(names)}" if names else ""
                yield f"{GROUPS[group]}: {len(coverage.reached)} of {total}{never}"
        for check, reason in self.skipped.items():
            yield f"skipped {check}: {reason}"


class RulesBroken(AssertionError):
    """Raised by `check_rules`. `record` is the shrunk game, and `failure` says the rest."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure
        self.record = failure.record
