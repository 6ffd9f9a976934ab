"""Explains a failure to an author: which method is to blame, and how the table looks."""

import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import pydantic

from ludolog.errors import quote
from ludolog.projections.diff import diff
from ludolog.projections.position import Position
from ludolog.records.writer import event_line
from ludolog.rules.hooks import Happening, Labels
from ludolog.rules.piles import Draw
from ludolog.rules.protocol import Refusal, Viewer
from ludolog.rules.sheet import Sheet
from ludolog.rules.svg import Svg
from ludolog.testing.checks.legality import near_misses
from ludolog.testing.trace import Trace
from ludolog.testing.watchdog import Hang, Watchdog

_PACKAGE = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


def is_authors(filename: str) -> bool:
    """Is this file neither ludolog's, pydantic's nor Python's? A built-in game is an author's."""
    path = Path(filename)
    if path.is_relative_to(_PACKAGE):
        return path.is_relative_to(_PACKAGE / "games")
    if path.is_relative_to(Path(pydantic.__file__).parent) or filename.startswith("<frozen"):
        return False
    return "site-packages" in path.parts or not path.is_relative_to(_STANDARD_LIBRARY)


def authors_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The traceback from our call of the author's code inwards. Empty if none was running."""
    stack = traceback.extract_tb(error.__traceback__)
    # `frozen` and `replace` compile their functions from strings.
    starts = [is_authors(one.filename) and one.filename != "<string>" for one in stack]
    return stack[starts.index(True) :] if any(starts) else []


def what_raised(error: BaseException) -> str:
    told = " ".join("".join(traceback.format_exception_only(error)).split())
    if frames := authors_frames(error):
        return f"`{frames[0].name}` raised {told}"
    return f"ludolog cannot use what the rules gave it: {told}"


def wrong_answer(trace: Trace) -> tuple[str, str] | None:
    """A method whose answer here is of the wrong type, which crashes only later, and a message."""
    with suppress(Exception):
        for method, answer, is_right, wanted in _answers(trace):
            if not is_right:
                return method, f"`{method}` gave {quote(answer)}, not {wanted}."
    return None


def _answers(trace: Trace) -> Iterator[tuple[str, object, bool, str]]:
    rules, position = trace.rules, trace.position
    state, names, state_name = position.state, position.players, f"a {rules.state_type.__name__}"

    def ask(method: str, fits: Callable[[Any], bool], wanted: str, *arguments: object) -> Any:
        answer = getattr(rules, method)(*arguments)
        answer = list(answer) if isinstance(answer, Iterator) else answer
        return method, answer, fits(answer), wanted

    def one(*types: Any) -> Callable[[Any], bool]:
        return lambda answer: isinstance(answer, types)

    def many(*types: Any) -> Callable[[Any], bool]:
        return lambda answer: (
            isinstance(answer, Iterable) and all(isinstance(part, types) for part in answer)
        )

    none = type(None)
    yield "apply" if trace.events else "start", state, one(rules.state_type)(state), state_name
    if trace.pending is not None:
        yield ask("apply", one(rules.state_type), state_name, state, trace.pending)
    yield ask("awaited", one(tuple, Draw), "a tuple of seats or a Draw", state)
    for seat in trace.seats:
        yield ask("legal_moves", many(*rules.move_types), "a list of its move_types", state, seat)
        moves = position.legal_moves(seat)
        for move in moves and [*moves, *near_misses(trace, moves, Random(0))]:
            yield ask("why_illegal", one(Refusal, none), "a Refusal or None", state, seat, move)
            yield ask("redact", one(str, none), "text or None", move)
    yield ask("scores", many(int), "a whole number for each seat", state)
    if position.is_over:
        yield ask("winners", many(int), "a tuple of seats", state)
    for seat in range(len(names)):
        yield ask("view", one(rules.view_type), "the game's view_type", state, Viewer(seat))
        yield ask("resample", one(rules.state_type), state_name, state, seat, Random(0))
        yield ask("evaluate", one(int, float), "a number", state, seat)
        view = position.view(seat)
        yield ask("draw_text", one(Sheet, none), "a Sheet or None", view, names)
        yield ask("draw_svg", one(Svg, none), "an Svg or None", view, names)
        for move in position.legal_moves(seat)[:1]:
            yield ask("spots", many(str), "a list of names", view, move)
    if trace.events:
        step = trace.positions[-2].state, trace.events[-1], state
        yield ask("landmarks_reached", many(str), "a list of names", *step)
        if isinstance(rules, Labels):
            yield ask("happenings", many(Happening), "a list of Happenings", *step, names)


def table(trace: Trace) -> str:
    """The last position with its secrets, and what the last event changed.

    The rules are known to be broken, so whatever they cannot draw or describe is left out.
    """
    parts: list[str] = []
    with Watchdog() as watchdog, watchdog.armed(), suppress(Exception, Hang):
        if len(trace.positions) <= len(trace.events):  # it was played in another process
            events, trace = trace.events, Trace(trace.setup)
            for event in events:
                trace.push(event)
        parts.append(_drawn(trace.position))
        if trace.events:
            changes = diff(trace.positions[-2], trace.position, reveal=True).sentences or [
                "Nothing in view."
            ]
            lines = "".join(f"\n  {sentence}" for sentence in changes)
            parts.append(f"The last event, '{event_line(trace.events[-1])}', changed this:{lines}")
    return "\n\n".join(parts)


def _drawn(position: Position) -> str:
    try:
        return position.text(reveal=True)
    except Exception:
        return repr(position.state)
