"""What the Rules protocol promises of any game: pure, never stuck, and drawable to the end."""

import math
from collections import Counter
from random import Random
from xml.etree import ElementTree

from ludolog.events.moves import Dealt, Played
from ludolog.projections import drawing
from ludolog.projections.diff import diff
from ludolog.projections.position import awaited_by
from ludolog.records.writer import event_line
from ludolog.rules.piles import Draw
from ludolog.testing.trail import Fault, Trail

#: A game that is longer than this is taken to be endless.
MAX_EVENTS = 10_000
_MOVES_DRAWN = 4


def last_state_is_unchanged(trail: Trail) -> None:
    index = len(trail.events)
    try:
        trail.hashes[index] = hash(trail.position.state)
    except TypeError as error:
        raise Fault("mutable-state", f"The state holds a mutable value ({error}).") from None
    if index - 1 in trail.hashes and trail.hashes[index - 1] != hash(trail.positions[-2].state):
        message = f"The state before '{event_line(trail.events[-1])}' was changed in place."
        raise Fault("mutation", message)


def no_earlier_state_has_changed(trail: Trail) -> None:
    for index, remembered in trail.hashes.items():
        if hash(trail.positions[index].state) != remembered:
            raise Fault("mutation", f"The state after {index} events was later changed in place.")


def play_can_go_on(trail: Trail) -> None:
    position = trail.position
    awaited, seats = awaited_by(position), range(len(position.players))
    if isinstance(awaited, Draw):
        if not awaited.pile.pieces:
            raise Fault("dead-end", f"A draw waits on the empty pile '{awaited.pile.name}'.")
        return
    if not isinstance(awaited, tuple) or not all(seat in seats for seat in awaited):
        raise Fault("bad-seats", f"`awaited` gave {awaited!r}, not a Draw or a tuple of seats.")
    for seat in awaited:
        if not position.legal_moves(seat):
            raise Fault("dead-end", f"Seat {seat} is awaited, but has no legal move.")


def results_are_well_formed(trail: Trail, random: Random) -> None:
    position = trail.position
    seats, scores = range(len(position.players)), position.scores
    if len(scores) != len(seats) or not all(isinstance(score, int) for score in scores):
        raise Fault("bad-result", f"The scores {scores} are not a whole number for each seat.")
    if not all(seat in seats for seat in position.winners):
        raise Fault("bad-result", f"The winners {position.winners} are not all seats.")
    if math.isnan(trail.rules.evaluate(position.state, random.choice(seats))):
        raise Fault("bad-result", "`evaluate` gave NaN.")


def piles_never_grow(trail: Trail) -> None:
    """The dealer's choice depends on a pile's name and size, so a refilled pile would repeat."""
    left: dict[str, Counter[str]] = {}
    for position, event in zip(trail.positions, trail.events, strict=False):
        if isinstance(event, Dealt) and isinstance(draw := awaited_by(position), Draw):
            pieces = Counter(draw.pile.pieces)
            if len(pieces) > 1 and (gained := pieces - left.get(event.pile, pieces)):
                message = (
                    f"The pile '{event.pile}' has gained {next(iter(gained))}. "
                    "Take dealt pieces out of a pile, and give each shuffle a name of its own."
                )
                raise Fault("pile-grew", message)
            left[event.pile] = pieces - Counter([event.piece])


def table_can_be_drawn(trail: Trail, random: Random) -> None:
    position, rules = trail.position, trail.rules
    seat = random.choice([*trail.seats, *trail.seats, None])
    reveal = seat is None and random.random() < 0.5
    view = position.view(seat, reveal=reveal)
    str(drawing.sheet(rules, view, position.players))
    page = ElementTree.fromstring(str(drawing.svg(rules, view, position.players)))
    pair = [position, random.choice(trail.positions)]
    random.shuffle(pair)
    diff(pair[0], pair[1], seat, reveal=reveal)
    if seat is None:
        return
    drawn = {element.get("data-spot") for element in page.iter()}
    moves = position.legal_moves(seat)
    for move in moves:
        for spot in rules.spots(view, move):
            if spot not in drawn:
                raise Fault(
                    "missing-spot", f"'{move}' needs the spot '{spot}', which is not drawn."
                )
    for move in random.choices(moves, k=_MOVES_DRAWN):
        str(rules.preview(view, move))


def game_has_ended(trail: Trail) -> None:
    if not trail.position.is_over:
        raise Fault("endless", f"The game is not over after {MAX_EVENTS:,} events.")


def steering_aids_work(trail: Trail) -> None:
    """Make the calls that the explorer makes of its own accord, to find a crash in one again."""
    if trail.events:
        before, event, after = trail.positions[-2].state, trail.events[-1], trail.position.state
        list(trail.rules.landmarks_reached(before, event, after))
        if isinstance(event, Played):
            trail.rules.evaluate(after, event.seat)
