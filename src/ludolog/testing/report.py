"""What a campaign found and reached."""

from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict

GROUPS = {
    "setups": "set-ups",
    "moves": "move kinds",
    "pieces": "pieces",
    "refusals": "refusal codes",
    "landmarks": "landmarks",
}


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
    #: Which game of the campaign failed, from 1.
    game: int
    events: int
    events_before_shrinking: int

    def __str__(self) -> str:
        return f"{self.check}: {self.message}\n{self.traceback}\n{self.record}"


class Coverage(BaseModel):
    """How often each thing of one kind was reached, and which never were."""

    model_config = ConfigDict(frozen=True)

    reached: dict[str, int]
    never: list[str]


class Report(BaseModel):
    """`coverage` has the keys setups, moves, pieces, refusals and landmarks."""

    model_config = ConfigDict(frozen=True)

    rules: str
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
        yield f"{self.rules}: {self.games:,} games, {self.steps:,} steps, {verdict}"
        for group, coverage in self.coverage.items():
            if total := len(coverage.reached) + len(coverage.never):
                never = f"; never: {', '.join(coverage.never)}" if coverage.never else ""
                yield f"{GROUPS[group]}: {len(coverage.reached)} of {total}{never}"
        for check, reason in self.skipped.items():
            yield f"skipped {check}: {reason}"


class RulesBroken(AssertionError):
    """Raised by `check_rules`. `record` is the shrunk game, and `failure` says the rest."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure
        self.record = failure.record
