"""Other rules, such as a copy from before a refactoring, must play the same game."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ludolog.errors import BadOptions
from ludolog.events.codec import encode_event
from ludolog.events.moves import Move, Played
from ludolog.projections.position import Position, advance, awaited_by, setup_of
from ludolog.projections.setup import Setup, read_setup
from ludolog.rules.piles import Die, Draw, called, odds
from ludolog.rules.protocol import AnyRules, Viewer
from ludolog.testing.diagnosis import what_raised
from ludolog.testing.setups import changed_options
from ludolog.testing.trace import CheckFailed, Trace, plain_data, viewers, who

T = TypeVar("T")

_MOVES_NAMED = 4
#: Writing out each listed move would cost more than playing the game.
_text = lru_cache(maxsize=2**15)(str)


def set_up_like(setup: Setup, rules: AnyRules) -> Setup:
    """The same players and options under other rules. Raises BadOptions."""
    return read_setup(rules, setup.players, 0, changed_options(setup))


def accepts(rules: AnyRules, setup: Setup) -> bool:
    try:
        set_up_like(setup, rules).opening_state()
    except BadOptions:
        return False
    except Exception:  # The game that is played in this set-up reports the crash.
        pass
    return True


class Comparison:
    """Plays a trace's events under the other rules too, and keeps those positions in the trace."""

    def __init__(self, other: AnyRules) -> None:
        self._other = other

    def play_is_the_same(self, trace: Trace) -> None:
        for index in range(len(trace.others), len(trace.positions)):
            try:
                other = _of_other(self._next_position, trace)
                _compare(trace.positions[index], other)
            except CheckFailed:
                trace.truncate(index)
                raise
            trace.others.append(other)

    def catch_up(self, trace: Trace) -> None:
        """Play events that have been compared in an earlier game."""
        while len(trace.others) < len(trace.events):
            trace.others.append(_of_other(self._next_position, trace))

    def _next_position(self, trace: Trace) -> Position:
        if not trace.others:
            setup = set_up_like(trace.setup, self._other)
            return Position(setup, setup.opening_state(), 0)
        before, event = trace.others[-1], trace.events[len(trace.others) - 1]
        if isinstance(event, Played):
            text = _text(event.move)
            theirs = Played(event.seat, setup_of(before).notation.parse(text))
            is_same_version = _identity(trace.rules) == _identity(self._other)
            if is_same_version and encode_event(theirs) != encode_event(event):
                raise _differs(
                    f"'{text}' is stored as {event.move.to_json()} here, and as "
                    f"{theirs.move.to_json()} in the other rules."
                )
            event = theirs
        return advance(before, event)

    def a_view_is_the_same(self, trace: Trace, random: Random) -> None:
        self._views_are_the_same(trace, [random.choice(viewers(trace))])

    def all_views_are_the_same(self, trace: Trace) -> None:
        self._views_are_the_same(trace, viewers(trace))

    def _views_are_the_same(self, trace: Trace, readers: Sequence[Viewer]) -> None:
        self.play_is_the_same(trace)
        for viewer in readers:
            ours = trace.rules.view(trace.position.state, viewer)
            theirs = _of_other(self._other.view, trace.others[-1].state, viewer)
            if _json(ours) != _json(theirs):
                whose = "the host" if viewer.everything else who(viewer.seat)
                for path, here, there in _differences("", ours, theirs):
                    _require_same(f"In the view of {whose}, {path} is", here, there)


def _identity(rules: AnyRules) -> tuple[str, int]:
    return rules.name, rules.version


def _differs(message: str) -> CheckFailed:
    return CheckFailed("differs", message)


def _of_other(ask: Callable[..., T], *arguments: object) -> T:
    try:
        return ask(*arguments)
    except CheckFailed:
        raise
    except Exception as error:
        raise _differs(f"Only the other rules crash here. {what_raised(error)}") from None


def _require_same(what: str, here: object, there: object) -> None:
    if here != there:
        raise _differs(f"{what} {here} here, and {there} in the other rules.")


def _compare(ours: Position, theirs: Position) -> None:
    awaited, other = awaited_by(ours), _of_other(awaited_by, theirs)
    if awaited != other:
        _require_same("The game is", _waiting(awaited), _of_other(_waiting, other))
    if not isinstance(awaited, Draw):
        for seat in awaited:
            _compare_moves(seat, ours.legal_moves(seat), _of_other(theirs.legal_moves, seat))
    _require_same("The scores are", ours.scores, _of_other(lambda: theirs.scores))
    if not awaited:
        _require_same(
            "The winners are", sorted(ours.winners), _of_other(lambda: sorted(theirs.winners))
        )


def _waiting(awaited: tuple[int, ...] | Draw) -> str:
    """All that decides who acts, or what the dealer deals and to whom."""
    if not isinstance(awaited, Draw):
        return f"waiting for {_seats(awaited)}" if awaited else "over"
    pile = awaited.pile
    if isinstance(pile, Die):
        faces = ", ".join(f"{face} at {share}" for face, share in odds(pile).items())
        holds = f"roll {pile.rolls + 1}; {faces}"
    else:
        holds = " ".join(sorted(pile.pieces))
    seen_by = "everyone" if awaited.seen_by is None else _seats(awaited.seen_by)
    return f"drawing from {called(pile)} ({holds}) for {seen_by}"


def _seats(seats: Sequence[int]) -> str:
    return " and ".join(map(who, sorted(seats))) or "nobody"


def _compare_moves(seat: int, ours: list[Move], theirs: list[Move]) -> None:
    """Their order is no part of a stored game."""
    if ours == theirs:
        return
    here, there = set(map(_text, ours)), _of_other(lambda: set(map(_text, theirs)))
    for only, where in ((here - there, "here"), (there - here, "in the other rules")):
        if only:
            named = [f"'{text}'" for text in sorted(only)[:_MOVES_NAMED]]
            more = f" and {len(only) - len(named)} more" * (len(only) > len(named))
            raise _differs(f"Seat {seat} may play {', '.join(named)}{more} only {where}.")


def _json(view: BaseModel) -> str:
    return view.model_dump_json(warnings=False)


def _differences(path: str, ours: Any, theirs: Any) -> Iterator[tuple[str, str, str]]:
    """Where two views differ, without the fields that only one of them has."""
    fields, other_fields = _fields(ours), _fields(theirs)
    if fields and other_fields:
        parts = {key: (fields[key], other_fields[key]) for key in fields if key in other_fields}
    elif isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        parts = {key: (ours[key], theirs[key]) for key in ours}
    elif _is_list(ours) and _is_list(theirs) and len(ours) == len(theirs):
        parts = {str(index): pair for index, pair in enumerate(zip(ours, theirs, strict=True))}
    else:
        yield path, _shown(ours), _shown(theirs)
        return
    for key, pair in parts.items():
        yield from _differences(f"{path}/{key}", *pair)


def _fields(value: object) -> dict[str, Any]:
    if isinstance(value, BaseModel):
        names = [*type(value).model_fields, *type(value).model_computed_fields]
    else:
        names = list(getattr(value, "__dataclass_fields__", ()))
    return {name: getattr(value, name) for name in names}


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _shown(value: object) -> str:
    data = plain_data(value) if isinstance(value, set | frozenset) else value
    sent = to_jsonable_python(data, bytes_mode="hex", fallback=plain_data)
    return json.dumps(sent, ensure_ascii=False, sort_keys=True)
