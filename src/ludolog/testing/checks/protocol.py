"""What the Rules protocol asks of any game: states never change, play goes on, and it ends."""

import math
from collections import Counter
from random import Random
from xml.etree import ElementTree

from ludolog.events.moves import Dealt, Played
from ludolog.projections import drawing
from ludolog.projections.position import awaited_by
from ludolog.records.writer import event_line
from ludolog.rules.piles import Die, Draw
from ludolog.testing.trace import CheckFailed, Trace

#: A game that is longer than this is taken to be endless.
MAX_EVENTS = 10_000
_MOVES_DRAWN = 4


def last_state_is_unchanged(trace: Trace) -> None:
    index = len(trace.events)
    try:
        trace.hashes[index] = hash(trace.position.state)
    except TypeError as error:
        raise CheckFailed("mutable-state", f"The state holds a mutable value ({error}).") from None
    if index - 1 in trace.hashes and trace.hashes[index - 1] != hash(trace.positions[-2].state):
        message = f"The state before '{event_line(trace.events[-1])}' was changed in place."
        raise CheckFailed("mutation", message)


def no_earlier_state_has_changed(trace: Trace) -> None:
    for index, remembered in trace.hashes.items():
        if hash(trace.positions[index].state) != remembered:
            raise CheckFailed(
                "mutation", f"The state after {index} events was later changed in place."
            )


def play_can_go_on(trace: Trace) -> None:
    position = trace.position
    awaited, seats = awaited_by(position), range(len(position.players))
    if isinstance(awaited, Draw):
        if not awaited.pile.pieces:
            raise CheckFailed("dead-end", f"A draw waits on the empty pile '{awaited.pile.name}'.")
        return
    if not isinstance(awaited, tuple) or not all(seat in seats for seat in awaited):
        raise CheckFailed(
            "bad-seats", f"`awaited` gave {awaited!r}, not a Draw or a tuple of seats."
        )
    for seat in awaited:
        if not position.legal_moves(seat):
            raise CheckFailed("dead-end", f"Seat {seat} is awaited, but has no legal move.")


def results_are_well_formed(trace: Trace, random: Random) -> None:
    position = trace.position
    seats, scores = range(len(position.players)), position.scores
    if len(scores) != len(seats) or not all(isinstance(score, int) for score in scores):
        raise CheckFailed(
            "bad-result", f"The scores {scores} are not a whole number for each seat."
        )
    if not all(seat in seats for seat in position.winners):
        raise CheckFailed("bad-result", f"The winners {position.winners} are not all seats.")
    if math.isnan(trace.rules.evaluate(position.state, random.choice(seats))):
        raise CheckFailed("bad-result", "`evaluate` gave NaN.")


def piles_never_grow(trace: Trace) -> None:
    """The dealer's choice depends on a pile's name and size, so a refilled pile would repeat."""
    left: dict[str, Counter[str]] = {}
    rolled: set[tuple[str, int]] = set()
    for position, event in zip(trace.positions, trace.events, strict=False):
        if position.draw and isinstance(die := position.draw.pile, Die):
            if len(die.faces) > 1 and (die.name, die.rolls) in rolled:
                message = (
                    f"The die '{die.name}' is rolled twice with the same count of rolls, so it "
                    "shows the same face. Keep it in the state, and put `die.rolled()` there "
                    "after each roll."
                )
                raise CheckFailed("pile-grew", message)
            if len(die.faces) > 1:
                rolled.add((die.name, die.rolls))
        elif isinstance(event, Dealt) and isinstance(draw := awaited_by(position), Draw):
            pieces = Counter(draw.pile.pieces)
            if len(pieces) > 1 and (gained := pieces - left.get(event.pile, pieces)):
                message = (
                    f"The pile '{event.pile}' has gained {next(iter(gained))}. "
                    "Take dealt pieces out of a pile, and give each shuffle a name of its own. "
                    "For dice and anything else that is put back, use a `Die`: a pile of one name "
                    "and size always gives the same piece."
                )
                raise CheckFailed("pile-grew", message)
            left[event.pile] = pieces - Counter([event.piece])


def position_can_be_drawn(trace: Trace, random: Random) -> None:
    position, rules = trace.position, trace.rules
    seat = random.choice([*trace.seats, *trace.seats, None])
    reveal = seat is None and random.random() < 0.5
    view = position.view(seat, reveal=reveal)
    str(drawing.sheet(rules, view, position.players))
    page = ElementTree.fromstring(str(drawing.svg(rules, view, position.players)))
    if seat is None:
        return
    drawn = {element.get("data-spot") for element in page.iter()}
    moves = position.legal_moves(seat)
    for move in moves:
        for spot in rules.spots(view, move):
            if spot not in drawn:
                raise CheckFailed(
                    "missing-spot", f"'{move}' needs the spot '{spot}', which is not drawn."
                )
    for move in random.choices(moves, k=_MOVES_DRAWN):
        str(rules.preview(view, move))


def game_has_ended(trace: Trace) -> None:
    if not trace.position.is_over:
        raise CheckFailed("endless", f"The game is not over after {MAX_EVENTS:,} events.")


def steering_aids_work(trace: Trace) -> None:
    """Make the calls that the explorer makes of its own accord, to find a crash in one again."""
    if trace.events:
        before, event, after = trace.positions[-2].state, trace.events[-1], trace.position.state
        list(trace.rules.landmarks_reached(before, event, after))
        if isinstance(event, Played):
            trace.rules.evaluate(after, event.seat)
