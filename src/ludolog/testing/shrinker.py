"""Makes a failing game short, while it still fails in the same way.

Deleting events from a game makes later ones illegal, so what is left is played as a Script. Where
deletion is stuck, the game is grown again from an earlier point, preferring the events that
came just before the failure.

Effort is counted in events, so that every machine gives the same record. Only rules too slow to
spend that effort in `SECONDS` are stopped by the clock.
"""

import dataclasses
import time
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from random import Random
from typing import TypeVar

from ludolog.events.moves import Dealt, Move, Played, form_of
from ludolog.projections.position import Position, awaited_by
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Draw
from ludolog.testing.checker import Checker, Counterexample, OutOfTime
from ludolog.testing.checks import protocol
from ludolog.testing.setups import changed_options
from ludolog.testing.trace import MoveOrDeal, Trace

T = TypeVar("T", bound=Move | str)
Choice = TypeVar("Choice", bound=tuple[object, Move | str])

SECONDS = 20.0
_EFFORT = 120_000
_REGROWTHS = 100
_STALE_ROUNDS = 4
_SETUPS_TRIED = 4
#: A check that costs more than this many events looks only at the end of a candidate.
_CHEAP = 5
_COST_OF_A_HANG = 6_000
_SHORT_TIME_LIMIT = 0.1


def shrink(example: Counterexample, checker: Checker, setups: Sequence[Setup]) -> Counterexample:
    """The shortest game with the same fault that a fixed effort finds, in any of the set-ups."""
    checker.deadline = deadline = time.time() + SECONDS
    example = checker.root_cause(example)
    if example.check == "endless":
        return _point_of_no_return(example, checker)
    shrinker, time_limit = Shrinker(example, checker), checker.watchdog.time_limit
    if example.check == "hang":
        checker.watchdog.time_limit = _SHORT_TIME_LIMIT
    with suppress(OutOfTime):
        shrinker.run(setups)
    checker.deadline, checker.watchdog.time_limit = deadline, time_limit
    if shrinker.best is not example:
        # Candidates shared their earlier positions, which faulty rules may have spoiled.
        with suppress(OutOfTime):
            best = shrinker.best
            return shrinker.replay(Trace(best.trace.setup), best.events) or example
    return example


def _point_of_no_return(example: Counterexample, checker: Checker) -> Counterexample:
    """Cut an endless game at the first position from which random play does not end either."""
    trace, shortest = example.trace, example

    def is_lost(length: int) -> bool:
        nonlocal shortest
        start = trace.cut(length)
        found = checker.attempt(start, lambda: checker.play_out(start))
        if found is None or found.check != example.check:
            return False
        message = f"Random play from here is not over after {protocol.MAX_EVENTS:,} events."
        shortest = dataclasses.replace(example, trace=trace.cut(length), message=message)
        return True

    with suppress(OutOfTime):
        bisect_left(range(len(trace.events)), True, key=is_lost)
    return shortest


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

    def _take(self, choices: Iterable[Choice]) -> Choice | None:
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


class Shrinker:
    def __init__(self, example: Counterexample, checker: Checker) -> None:
        self.best = self._first = example
        self._checker = checker
        self._effort = _EFFORT
        self._random = Random(0)

    def run(self, setups: Sequence[Setup]) -> None:
        began = time.time()
        if self.replay(Trace(self.best.trace.setup), self.best.events) is None:
            return
        # Leave time to play the result once more.
        self._checker.deadline -= 2 * (time.time() - began) + SECONDS / 10
        if self._first.cost > _CHEAP:
            self._cut_at_first_sign()
        stale = 0
        while self._effort > 0 and stale < _STALE_ROUNDS:
            before = self.best
            if not stale:
                self._simplify_set_up(setups)
                self._delete_by_seat()
                self._delete_runs()
            self._regrow(setups)
            stale = stale + 1 if self.best is before else 0

    def _cut_at_first_sign(self) -> None:
        """A sampled check may have passed over earlier positions with the same fault."""
        for length in range(len(self.best.events)):
            if self._effort < _EFFORT * 3 // 4 or self._try(length, []):
                break

    def _simplify_set_up(self, setups: Sequence[Setup]) -> None:
        """Try plainer set-ups, with the seat that moved last as seat 0."""
        events, count = self.best.events, len(self.best.trace.setup.players)
        mover = next((event.seat for event in reversed(events) if isinstance(event, Played)), 0)
        turned = [_reseated(event, lambda seat: (seat - mover) % count) for event in events]
        plainer = [
            setup for setup in setups if _complexity(setup) < _complexity(self.best.trace.setup)
        ]
        for setup in sorted(plainer, key=_complexity)[:_SETUPS_TRIED]:
            if any(self._take(self.replay(Trace(setup), script)) for script in (events, turned)):
                break

    def _delete_by_seat(self) -> None:
        """Try without each seat's moves: all of them, then kind by kind."""
        moves = [event for event in self.best.events if isinstance(event, Played)]
        kinds = dict.fromkeys(type(event.move) for event in moves)
        seats = dict.fromkeys(event.seat for event in moves)
        for seat, kind in [*product(seats, [Move]), *product(seats, kinds)]:
            events, last = self.best.events[:-1], self.best.events[-1:]
            kept = [
                event
                for event in events
                if isinstance(event, Dealt)
                or event.seat != seat
                or not isinstance(event.move, kind)
            ]
            if self._effort > 0 and len(kept) < len(events):
                self._try(0, kept + last)

    def _delete_runs(self) -> None:
        """Try without each run of events, long runs first."""
        size = len(self.best.events) // 2
        while size and self._effort > 0:
            end = len(self.best.events)
            while end >= size and self._effort > 0:
                if self._try(end - size, self.best.events[end:]):
                    end = min(end - size, len(self.best.events))
                else:
                    end -= max(1, size // 2)
            size = size // 2 if size > 4 else size - 1

    def _regrow(self, setups: Sequence[Setup]) -> None:
        random, stop = self._random, self._effort * 3 // 4
        for _ in range(_REGROWTHS):
            if self._effort <= stop:
                break
            best = self.best.trace
            if random.random() < 0.5:
                trace = self._from(random.randint(0, len(best.events)))
            else:
                others = [one for one in setups if len(one.players) <= len(best.setup.players)]
                trace = Trace(random.choice([best.setup, random.choice(others)]))
            self._take(self._attempt(trace, partial(self._grow, trace)))

    def _grow(self, trace: Trace) -> None:
        random, events = self._random, self.best.events
        last_index: dict[Move | str, int] = {}
        for index, event in enumerate(events):
            if isinstance(event, Played):
                last_index[event.move] = index
            last_index.update(dict.fromkeys(str(event).split()[1:], index))
        reuse_share = random.choice((0.5, 0.9, 1))

        def pick(choices: Sequence[T]) -> T:
            reuse = random.random() < reuse_share
            known = [choice for choice in choices if choice in last_index] if reuse else []
            return max(known, key=last_index.__getitem__) if known else random.choice(choices)

        self._recheck(trace)
        while self._may_go_on(trace) and self._effort > 0:
            awaited = awaited_by(trace.position)
            if isinstance(awaited, Draw):
                self._push(trace, awaited.answer(pick(awaited.pile.pieces)))
            else:
                seat = random.choice(awaited)
                self._push(trace, Played(seat, pick(trace.position.legal_moves(seat))))
            self._recheck(trace)

    def _try(self, length: int, rest: Sequence[MoveOrDeal]) -> bool:
        return self._take(self.replay(self._from(length), rest))

    def _take(self, found: Counterexample | None) -> bool:
        if found is None or _size(found) >= _size(self.best):
            return False
        self.best = found
        return True

    def _from(self, length: int) -> Trace:
        trace = self.best.trace
        if self.best.check != "mutation":
            return trace.cut(length)
        fresh = Trace(trace.setup)

        def catch_up() -> None:
            for event in trace.events[:length]:
                self._push(fresh, event)

        self._attempt(fresh, catch_up)
        return fresh

    def replay(self, trace: Trace, events: Sequence[MoveOrDeal]) -> Counterexample | None:
        """Go on with the events, as far as they fit. Does the same fault appear?"""
        return self._attempt(trace, partial(self._follow, trace, Script(events)))

    def _follow(self, trace: Trace, script: Script) -> None:
        while self._may_go_on(trace):
            if self._first.cost <= _CHEAP:
                self._recheck(trace)
            elif script.finished:
                break
            self._push(trace, script.next_event(trace.position))
        self._recheck(trace)

    def _may_go_on(self, trace: Trace) -> bool:
        return len(trace.events) < len(self.best.events) and not trace.position.is_over

    def _attempt(self, trace: Trace, play: Callable[[], None]) -> Counterexample | None:
        found = self._checker.attempt(trace, play)
        if found is not None and found.check == "hang":
            self._effort -= _COST_OF_A_HANG
        first = self._first
        return found if found and (found.check, found.place) == (first.check, first.place) else None

    def _push(self, trace: Trace, event: MoveOrDeal) -> None:
        self._effort -= 1
        self._checker.tick()
        trace.push(event)
        if self._first.check == "mutation":
            self._checker.run(protocol.last_state_is_unchanged, trace)

    def _recheck(self, trace: Trace) -> None:
        first = self._first
        if first.recheck is not None:
            self._effort -= first.cost
            self._checker.run(first.recheck, trace, first.cost)


def _reseated(event: MoveOrDeal, moved: Callable[[int], int]) -> MoveOrDeal:
    if isinstance(event, Played):
        return Played(moved(event.seat), event.move)
    seen_by = event.seen_by and tuple(sorted(map(moved, event.seen_by)))
    return Dealt(event.pile, event.piece, seen_by)


def _complexity(setup: Setup) -> tuple[int, int]:
    return len(setup.players), len(changed_options(setup))


def _size(example: Counterexample) -> tuple[int, tuple[int, int], int]:
    """Between games of one length, prefer shorter moves: they are easier to delete later."""
    words = sum(str(event).count(" ") for event in example.events)
    return len(example.events), _complexity(example.trace.setup), words
