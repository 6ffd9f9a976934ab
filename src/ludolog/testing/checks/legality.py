"""The list of legal moves and the refusals must agree, on listed moves and on near misses."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from ludolog.events.fields import Choice, Field, Number, Pair
from ludolog.events.moves import Dealt, Move, Played, form_of
from ludolog.testing.trace import CheckFailed, Trace

_LISTED_TRIED = 8
_MISSES_TRIED = 20
_EVENTS_LATELY = 6
_WILD_NUMBERS = (-1, 0, 99, -99, 10**15 - 1, 1 - 10**15)


def move_is_accepted_if_listed(move: Move, trace: Trace) -> None:
    for seat in trace.seats:
        moves = trace.position.legal_moves(seat)
        _agree(trace, seat, move, id(move) in map(id, moves) or move in moves)


def list_and_refusals_agree(trace: Trace, random: Random) -> None:
    for seat in trace.seats:
        moves = trace.position.legal_moves(seat)
        listed = set(moves)
        if len(listed) < len(moves):
            twice = next(move for move in moves if moves.count(move) > 1)
            raise CheckFailed("duplicate-move", f"'{twice}' is listed twice for seat {seat}.")
        some = random.sample(moves, min(len(moves), _LISTED_TRIED))
        for move in (*some, *near_misses(trace, moves, random)):
            _agree(trace, seat, move, move in listed)


def _agree(trace: Trace, seat: int, move: Move, listed: bool) -> None:
    try:
        refusal = trace.rules.why_illegal(trace.position.state, seat, move)
    except Exception as error:
        error.add_note(f"Seat {seat} tried '{move}'.")
        raise
    if refusal is None and listed:
        return
    if refusal is None:
        check, told = "unlisted-move-accepted", "is accepted, but is not listed."
    elif listed:
        check, told = "listed-move-refused", f"is listed, but is refused: {refusal.message}"
    elif trace.rules.refusal_codes and refusal.code not in trace.rules.refusal_codes:
        check, told = "undeclared-refusal", f"is refused as '{refusal.code}', not in refusal_codes."
    else:
        trace.reached["refusals", refusal.code] += 1
        return
    recheck = partial(move_is_accepted_if_listed, move)
    raise CheckFailed(check, f"Seat {seat}'s move '{move}' {told}", recheck)


def near_misses(trace: Trace, listed: Sequence[Move], random: Random) -> list[Move]:
    """Well-formed moves close to legal ones: altered, out of date, or of another kind."""
    misses = _listed_lately(trace, random)
    for _ in range(_MISSES_TRIED):
        past = random.choice(trace.events) if trace.events else None
        roll = random.random()
        if roll < 0.25 and isinstance(past, Played):
            misses.append(past.move if roll < 0.15 else _altered(past.move, trace, random))
        elif roll < 0.5:
            misses.append(_crossed(random.choice(listed), random.choice(listed), random))
        elif roll < 0.8:
            misses.append(_altered(random.choice(listed), trace, random))
        else:
            form = form_of(random.choice(trace.rules.move_types))
            values = [_any_value(field, trace, random) for field in form.fields.values()]
            if None not in values:
                misses.append(form.build(values))
    return misses


def _listed_lately(trace: Trace, random: Random) -> list[Move]:
    """Some moves that were on offer a few events ago, to any seat."""
    earlier = random.choice(trace.positions[-_EVENTS_LATELY:-1] or trace.positions)
    seats = [seat for seat in earlier.to_act if isinstance(seat, int)]
    moves = earlier.legal_moves(random.choice(seats)) if seats else []
    return random.sample(moves, min(len(moves), _LISTED_TRIED))


def _crossed(move: Move, other: Move, random: Random) -> Move:
    """A move with some fields from another of its kind."""
    if type(move) is not type(other):
        return move
    form = form_of(type(move))
    return form.build(
        list(map(random.choice, zip(form.values(move), form.values(other), strict=True)))
    )


def _altered(move: Move, trace: Trace, random: Random) -> Move:
    """The move with one field changed."""
    form = form_of(type(move))
    if not form.fields:
        return move
    values = form.values(move)
    index = random.randrange(len(values))
    field, old = list(form.fields.values())[index], values[index]
    new = _any_value(field, trace, random)
    if isinstance(field, Number) and random.random() < 0.7:
        new = old + random.choice((-1, 1))
    elif isinstance(field, Pair) and random.random() < 0.7:
        new = old[0] + random.randint(-1, 1), old[1] + random.randint(-1, 1)
    values[index] = new if field.accepts(new) else old
    return form.build(values)


def _any_value(field: Field, trace: Trace, random: Random) -> Any:
    """A value that the field accepts, or None if none is known."""
    if isinstance(field, Choice):
        return random.choice(field.choices)
    if isinstance(field, Number):
        return _any_number(random)
    if isinstance(field, Pair):
        return _any_number(random), _any_number(random)
    words: list[Any] = ["nothing"]
    for event in random.choices(trace.events, k=4) if trace.events else ():
        if isinstance(event, Dealt):
            words += [event.piece, event.piece.lower()]
        else:
            words.extend(form_of(type(event.move)).values(event.move))
    return random.choice([word for word in words if field.accepts(word)] or [None])


def _any_number(random: Random) -> int:
    return random.choice(_WILD_NUMBERS) if random.random() < 0.15 else random.randrange(9)
