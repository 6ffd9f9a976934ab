"""Happenings are made from states and not from views, so they could tell any secret."""

import json
from collections import Counter
from collections.abc import Iterator
from random import Random

from ludolog.events.moves import Dealt, Played
from ludolog.projections.position import Position, advance, awaited_by
from ludolog.records.writer import event_line
from ludolog.rules.hooks import Happening, Labels
from ludolog.rules.piles import Draw
from ludolog.testing.checks.leaks import difference, outsiders
from ludolog.testing.trace import CheckFailed, MoveOrDeal, Trace, plain_data, who

_TWINS_TRIED = 3


def _happenings(before: Position, event: MoveOrDeal, after: Position) -> list[Happening]:
    assert isinstance(before.rules, Labels)
    return list(before.rules.happenings(before.state, event, after.state, before.players))


def last_happenings(trace: Trace) -> list[Happening]:
    """The last event's happenings, which must be well formed."""
    if not trace.events:
        return []
    happenings = _happenings(trace.positions[-2], trace.events[-1], trace.position)
    for happening in happenings:
        if fault := _fault(happening, range(len(trace.setup.players))):
            raise CheckFailed("bad-happening", f"`happenings` gave {happening!r}{fault}")
    return happenings


def _fault(happening: object, seats: range) -> str | None:
    if not isinstance(happening, Happening):
        return ", not a Happening."
    if not all(isinstance(one, str) and one.strip() for one in (happening.kind, happening.text)):
        return ", which needs words for its kind and its text."
    seen_by = () if happening.seen_by is None else happening.seen_by
    if not isinstance(seen_by, tuple | list) or not all(seat in seats for seat in seen_by):
        return ", whose `seen_by` is not None or a tuple of seats."
    try:
        json.dumps(happening.data, allow_nan=False)
    except (TypeError, ValueError) as error:
        return f", whose data is not plain JSON: {error}"
    return None


def happenings_keep_secrets(trace: Trace, random: Random) -> None:
    real = last_happenings(trace)
    if trace.position.is_over or not real:
        return
    before, event, after = trace.positions[-2], trace.events[-1], trace.position
    reveals = isinstance(event, Played) and trace.rules.reveals(before.state, event)
    twins = [*_with_other_secrets(trace, random)]
    twins += [] if reveals else _with_another_event(trace, random)
    for viewer, change, start, other, end in twins:
        # A move that `reveals` may show a secret to the seats that its happening names.
        told, twins_told = (
            [one for one in happenings if _is_told(one, None if reveals else viewer)]
            for happenings in (real, _happenings(start, other, end))
        )
        if told != twins_told and not difference(after, end, viewer):
            message = (
                f"The happenings of '{event_line(event)}' tell {who(viewer)} a secret: "
                f"{_words(told)} becomes {_words(twins_told)} when {change}. Set their `seen_by`."
            )
            raise CheckFailed("leak", message)


def _words(happenings: list[Happening]) -> str:
    told = [f"{one.text!r}{'' if one.data is None else f' with {one.data}'}" for one in happenings]
    return " and ".join(told) or "nothing"


def _is_told(happening: Happening, viewer: int | None) -> bool:
    return happening.seen_by is None or viewer in happening.seen_by


#: Who cannot tell it from the real game, how it differs, and the twin's last step.
_Twin = tuple[int | None, str, Position, MoveOrDeal, Position]


def _with_another_event(trace: Trace, random: Random) -> Iterator[_Twin]:
    """Another private deal or secret move in place of the last."""
    before, event, redact = trace.positions[-2], trace.events[-1], trace.rules.redact
    others: list[MoveOrDeal] = []
    if isinstance(draw := awaited_by(before), Draw) and draw.seen_by is not None:
        others, insiders = list(map(draw.answer, draw.pile.pieces)), draw.seen_by
    elif isinstance(event, Played) and (shown := redact(event.move)) is not None:
        alike = [move for move in before.legal_moves(event.seat) if redact(move) == shown]
        others, insiders = [Played(event.seat, move) for move in alike], (event.seat,)
    if others := [other for other in others if other != event]:
        other = random.choice(others)
        change, end = f"it is replaced by '{event_line(other)}'", advance(before, other)
        for viewer in outsiders(trace, insiders):
            yield viewer, change, before, other, end


def _with_other_secrets(trace: Trace, random: Random) -> Iterator[_Twin]:
    """The same event among other secrets, unless it moves them: it may be turning them up."""
    before, event, after = trace.positions[-2], trace.events[-1], trace.position
    for seat in random.choices(range(len(trace.setup.players)), k=_TWINS_TRIED):
        twin = before.resample(seat, random.getrandbits(64))
        if twin != before and _can_happen(twin, event):
            end = advance(twin, event)
            if _secrets(before, twin) == _secrets(after, end):
                yield seat, f"what seat {seat} cannot know is resampled", twin, event, end


def _can_happen(position: Position, event: MoveOrDeal) -> bool:
    draw = awaited_by(position)
    if isinstance(event, Dealt):
        return isinstance(draw, Draw) and event in map(draw.answer, draw.pile.pieces)
    return event.move in position.legal_moves(event.seat)


def _secrets(real: Position, twin: Position) -> dict[str, object]:
    """For each place in the state where the two differ, the values that only one has there."""
    found: dict[str, object] = {}

    def walk(path: str, one: object, other: object) -> None:
        if one == other:
            return
        if not (isinstance(one, list) and isinstance(other, list)):
            found[path] = one, other
        elif len(one) == len(other) and any(isinstance(part, list) for part in one):
            for index, parts in enumerate(zip(one, other, strict=True)):
                walk(f"{path}/{index}", *parts)
        else:
            ours, theirs = Counter(map(repr, one)), Counter(map(repr, other))
            found[path] = ours - theirs, theirs - ours

    walk("", plain_data(real.state), plain_data(twin.state))
    return found
