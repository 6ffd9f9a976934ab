"""Plays a game's events again after some have been deleted, as far as they still fit."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ludolog.events.moves import Move, Played, form_of
from ludolog.projections.position import Position, awaited_by
from ludolog.rules.piles import Draw
from ludolog.testing.trace import MoveOrDeal

T = TypeVar("T", bound=tuple[object, Move | str])


class Script:
    """Whoever is awaited plays the earliest of their unused events that is legal.

    So a whole game plays again as it was. With events taken out, later ones are played sooner.
    A seat with no legal event left plays the move with the fewest fields, such as `pass`.
    """

    def __init__(self, events: Sequence[MoveOrDeal]) -> None:
        #: By seat, or by who sees a deal; then by move or piece: its places in the script.
        self._places: dict[object, dict[Move | str, deque[int]]] = defaultdict(dict)
        self._last = len(events) - 1
        #: Has the script's last event been played?
        self.finished = not events
        for place, event in enumerate(events):
            if isinstance(event, Played):
                self._places[event.seat].setdefault(event.move, deque()).append(place)
            else:
                self._places[event.seen_by].setdefault(event.piece, deque()).append(place)

    def next_event(self, position: Position) -> MoveOrDeal:
        awaited = awaited_by(position)
        if isinstance(awaited, Draw):
            pieces = awaited.pile.pieces
            piece = self._take([(awaited.seen_by, piece) for piece in pieces])
            return awaited.answer(pieces[0] if piece is None else piece[1])
        choices = [(seat, move) for seat in awaited for move in position.legal_moves(seat)]
        return Played(*self._take(choices) or min(reversed(choices), key=_fields))

    def _take(self, choices: Iterable[T]) -> T | None:
        scripted = [
            (places[0], places, choice)
            for choice in choices
            if (places := self._places[choice[0]].get(choice[1]))
        ]
        if not scripted:
            return None
        _, places, choice = min(scripted, key=lambda entry: entry[0])
        self.finished |= places.popleft() == self._last
        return choice


def _fields(choice: tuple[int, Move]) -> int:
    return len(form_of(type(choice[1])).fields)
