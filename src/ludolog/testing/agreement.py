"""The list of legal moves and the refusals must agree, on listed moves and on near misses."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from ludolog.events.fields import Choice, Field, Number, Pair
from ludolog.events.moves import Dealt, Move, Played, form_of
from ludolog.testing.trail import Fault, Trail

_LISTED_TRIED = 12
_MISSES_TRIED = 24
_WILD_NUMBERS = (-1, 0, 99, -99, 10**15 - 1, 1 - 10**15)


def move_is_accepted_if_listed(move: Move, trail: Trail) -> None:
    for seat in trail.seats:
        moves = trail.position.legal_moves(seat)
        _agree(trail, seat, move, id(move) in map(id, moves) or move in moves)


def list_and_refusals_agree(trail: Trail, random: Random) -> None:
    for seat in trail.seats:
        moves = trail.position.legal_moves(seat)
        listed = set(moves)
        if len(listed) < len(moves):
            twice = next(move for move in moves if moves.count(move) > 1)
            raise Fault("duplicate-move", f"'{twice}' is listed twice for seat {seat}.")
        some = random.sample(moves, min(len(moves), _LISTED_TRIED))
        for move in (*some, *near_misses(trail, moves, random)):
            _agree(trail, seat, move, move in listed)


def _agree(trail: Trail, seat: int, move: Move, listed: bool) -> None:
    try:
        refusal = trail.rules.why_illegal(trail.position.state, seat, move)
    except Exception as error:
        error.add_note(f"Seat {seat} tried '{move}'.")
        raise
    if refusal is None and listed:
        return
    if refusal is None:
        check, told = "unlisted-move-accepted", "is accepted, but is not listed."
    elif listed:
        check, told = "listed-move-refused", f"is listed, but is refused: {refusal.message}"
    elif trail.rules.refusal_codes and refusal.code not in trail.rules.refusal_codes:
        check, told = "undeclared-refusal", f"is refused as '{refusal.code}', not in refusal_codes."
    else:
        trail.reached["refusals", refusal.code] += 1
        return
    again = partial(move_is_accepted_if_listed, move)
    raise Fault(check, f"Seat {seat}'s move '{move}' {told}", again)


def near_misses(trail: Trail, listed: Sequence[Move], random: Random) -> list[Move]:
    """Well-formed moves close to legal ones: altered, out of date, or of another kind."""
    misses = []
    for _ in range(_MISSES_TRIED):
        past = random.choice(trail.events) if trail.events else None
        roll = random.random()
        if roll < 0.3 and isinstance(past, Played):
            misses.append(past.move if roll < 0.15 else _altered(past.move, trail, random))
        elif roll < 0.75:
            misses.append(_altered(random.choice(listed), trail, random))
        else:
            form = form_of(random.choice(trail.rules.move_types))
            values = [_any_value(field, trail, random) for field in form.fields.values()]
            misses.append(form.build(values))
    return misses


def _altered(move: Move, trail: Trail, random: Random) -> Move:
    """The move with one field changed."""
    form = form_of(type(move))
    if not form.fields:
        return move
    values = form.values(move)
    index = random.randrange(len(values))
    field, old = list(form.fields.values())[index], values[index]
    new = _any_value(field, trail, random)
    if isinstance(field, Number) and random.random() < 0.7:
        new = old + random.choice((-1, 1))
    elif isinstance(field, Pair) and random.random() < 0.7:
        new = old[0] + random.randint(-1, 1), old[1] + random.randint(-1, 1)
    values[index] = new if field.accepts(new) else old
    return form.build(values)


def _any_value(field: Field, trail: Trail, random: Random) -> Any:
    if isinstance(field, Choice):
        return random.choice(field.choices)
    if isinstance(field, Number):
        return _any_number(random)
    if isinstance(field, Pair):
        return _any_number(random), _any_number(random)
    words: list[Any] = ["nothing"]
    for event in random.choices(trail.events, k=4) if trail.events else ():
        if isinstance(event, Dealt):
            words.append(event.piece.lower())
        else:
            words.extend(form_of(type(event.move)).values(event.move))
    return random.choice([word for word in words if field.accepts(word)])


def _any_number(random: Random) -> int:
    return random.choice(_WILD_NUMBERS) if random.random() < 0.15 else random.randrange(9)
