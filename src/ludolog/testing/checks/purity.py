"""The rules must give the same answer whenever they are asked the same question."""

from collections.abc import Callable
from random import Random

from ludolog.records.writer import event_line
from ludolog.rules.protocol import Viewer
from ludolog.testing.trace import CheckFailed, Trace, plain_data

ADVICE = (
    "Rules must be pure: an answer may depend only on the method's arguments, and not on a "
    "counter, a cache, a clock or random numbers of their own."
)


def answers_repeat(trace: Trace, random: Random) -> None:
    rules, state = trace.rules, trace.position.state
    seat, seed = random.randrange(len(trace.setup.players)), random.getrandbits(64)
    _ask_twice("`awaited` gives another answer", lambda: rules.awaited(state))
    _ask_twice("`scores` gives other scores", lambda: tuple(rules.scores(state)))
    _ask_twice("`view` gives another view", lambda: rules.view(state, Viewer(seat)))
    _ask_twice("`resample` gives another state", lambda: rules.resample(state, seat, Random(seed)))
    if trace.seats:
        mover = random.choice(trace.seats)
        _ask_twice(
            "`legal_moves` lists other moves, or another order,",
            lambda: list(rules.legal_moves(state, mover)),
        )
    if trace.events:
        before, event = trace.positions[-2].state, trace.events[-1]
        _ask_twice(
            f"`apply` gives another state for '{event_line(event)}'",
            lambda: rules.apply(before, event),
        )


def _ask_twice(what: str, ask: Callable[[], object]) -> None:
    first, second = ask(), ask()
    # A view may hold a value that equals nothing, such as NaN.
    if first != second and plain_data(first) != plain_data(second):
        raise CheckFailed("nondeterminism", f"{what} when it is called a second time. {ADVICE}")
