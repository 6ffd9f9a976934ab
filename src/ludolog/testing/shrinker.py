"""Makes a failing game short, while it still fails in the same way.

Deleting moves from a game makes later ones illegal, so a candidate is replayed leniently: illegal
moves are passed over. Where deletion is stuck, the game is grown again from an earlier point,
with a liking for the events that came just before the failure.

Effort is counted in events and not in seconds, so that every machine gives the same record.
"""

import dataclasses
from bisect import bisect_left
from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from ludolog.events.moves import Dealt, Move, Played
from ludolog.projections.piles import Draw
from ludolog.projections.table import Table
from ludolog.testing import conduct
from ludolog.testing.referee import Finding, Referee
from ludolog.testing.setups import changed_options
from ludolog.testing.trail import Event, Trail
from ludolog.testing.watchdog import PATIENCE

T = TypeVar("T", bound=Move | str)

_EFFORT = 120_000
_REGROWTHS = 60
#: A check that costs more than this many events looks only at the end of a candidate.
_CHEAP = 5
_COST_OF_A_HANG = 6_000
_SHORT_PATIENCE = 0.1


def shrink(finding: Finding, referee: Referee, tables: Sequence[Table]) -> Finding:
    """The shortest like finding that a fixed effort turns up, in any of the set-ups."""
    if finding.check == "endless":
        return _point_of_no_return(finding, referee)
    shrinker = Shrinker(finding, referee)
    if finding.check == "hang":
        referee.watchdog.patience = _SHORT_PATIENCE
    shrinker.run(tables)
    referee.watchdog.patience = PATIENCE
    if shrinker.best is finding:
        return finding
    # Candidates shared their earlier positions, which faulty rules may have spoiled.
    return shrinker.replay(Trail(shrinker.best.trail.table), shrinker.best.events) or finding


def _point_of_no_return(finding: Finding, referee: Referee) -> Finding:
    """Cut an endless game at the first position from which random play does not end either."""
    trail = finding.trail

    def is_lost(length: int) -> bool:
        start = trail.cut(length)
        found = referee.attempt(start, lambda: referee.play_out(start))
        return found is not None and found.check == finding.check

    length = bisect_left(range(len(trail.events)), True, key=is_lost)
    message = f"Random play from here is not over after {conduct.MAX_EVENTS:,} events."
    return dataclasses.replace(finding, trail=trail.cut(length), message=message)


class Shrinker:
    def __init__(self, finding: Finding, referee: Referee) -> None:
        self.best = self._first = finding
        self._referee = referee
        self._effort = _EFFORT
        self._random = Random(0)

    def run(self, tables: Sequence[Table]) -> None:
        table = self.best.trail.table
        earliest = self.replay(Trail(table), self.best.events, watchful=True)
        if earliest is None:
            return
        self.best = earliest
        while self._effort > 0:
            before = self.best
            self._regrow(tables)
            self._delete_runs()
            if self.best is before:
                break

    def _delete_runs(self) -> None:
        """Try without each run of moves, long runs first. A move's deals go with it."""
        size = len(self._moves()) // 2
        while size and self._effort > 0:
            moves = self._moves()
            last = len(moves) - 1
            while last >= size and self._effort > 0:
                start, events = moves[last - size], self.best.events
                if self._take(self.replay(self._from(start), events[moves[last] :])):
                    moves = self._moves()
                    last = min(last - size, len(moves) - 1)
                else:
                    last -= max(1, size // 2)
            size = size // 2 if size > 4 else size - 1

    def _moves(self) -> list[int]:
        return [index for index, event in enumerate(self.best.events) if isinstance(event, Played)]

    def _from(self, length: int) -> Trail:
        trail = self.best.trail
        if self.best.check != "mutation":
            return trail.cut(length)
        fresh = Trail(trail.table)
        self._attempt(fresh, lambda: self._follow(fresh, trail.events[:length], watchful=False))
        return fresh

    def _regrow(self, tables: Sequence[Table]) -> None:
        random, stop = self._random, self._effort * 3 // 4
        for _ in range(_REGROWTHS):
            if self._effort <= stop:
                break
            best = self.best.trail
            if random.random() < 0.5:
                trail = self._from(random.randint(0, len(best.events)))
            else:
                plainer = [table for table in tables if _bulk(table) < _bulk(best.table)]
                trail = Trail(random.choice([best.table, *plainer[:2]]))
            self._take(self._attempt(trail, lambda: self._grow(trail)))  # noqa: B023

    def _grow(self, trail: Trail) -> None:
        random, events = self._random, self.best.events
        lateness: dict[Move | str, int] = {}
        for index, event in enumerate(events):
            if isinstance(event, Played):
                lateness[event.move] = index
            lateness.update(dict.fromkeys(str(event).split()[1:], index))
        loyalty = random.choice((0.5, 0.9, 1))
        self._look(trail)
        while len(trail.events) < len(events) and not trail.position.is_over and self._effort > 0:
            loyal = random.random() < loyalty
            awaited = trail.position._await()
            if isinstance(awaited, Draw):
                self._push(trail, awaited.answer(self._pick(awaited.pile.pieces, lateness, loyal)))
            else:
                seat = random.choice(awaited)
                moves = trail.position.legal_moves(seat)
                self._effort -= 2
                self._push(trail, Played(seat, self._pick(moves, lateness, loyal)))
            self._look(trail)

    def _pick(self, choices: Sequence[T], lateness: dict[Move | str, int], loyal: bool) -> T:
        known = [choice for choice in choices if choice in lateness] if loyal else []
        return max(known, key=lateness.__getitem__) if known else self._random.choice(choices)

    def _take(self, found: Finding | None) -> bool:
        if found is None or _size(found) >= _size(self.best):
            return False
        self.best = found
        return True

    def replay(self, trail: Trail, events: list[Event], watchful: bool = False) -> Finding | None:
        """Go on with those of the events that are legal. Does the same fault appear?"""
        watchful = watchful or self._first.cost <= _CHEAP

        def play() -> None:
            self._follow(trail, events, watchful)
            if not watchful:
                self._look(trail)

        return self._attempt(trail, play)

    def _attempt(self, trail: Trail, play: Callable[[], None]) -> Finding | None:
        found = self._referee.attempt(trail, play)
        if found is not None and found.check == "hang":
            self._effort -= _COST_OF_A_HANG
        first = self._first
        return found if found and (found.check, found.place) == (first.check, first.place) else None

    def _follow(self, trail: Trail, events: Sequence[Event], watchful: bool) -> None:
        if watchful:
            self._look(trail)
        for event in events:
            if trail.position.is_over:
                break
            # A draw that the events do not expect gets any piece.
            while isinstance(event, Played) and isinstance(draw := trail.position._await(), Draw):
                if self._effort < -_EFFORT:
                    return
                self._push(trail, draw.answer(draw.pile.pieces[0]))
                if watchful:
                    self._look(trail)
            if (fitted := self._fitted(trail, event)) is not None:
                self._push(trail, fitted)
                # Past its effort, a costly check waits for the end of the game that failed.
                if watchful and (self._effort > _EFFORT // 2 or self._first.cost <= _CHEAP):
                    self._look(trail)
        if watchful:
            self._look(trail)

    def _fitted(self, trail: Trail, event: Event) -> Event | None:
        """The event as it can be played here, perhaps by another seat or from another pile."""
        awaited = trail.position._await()
        if isinstance(event, Dealt):
            if isinstance(awaited, Draw) and event.piece in awaited.pile.pieces:
                return awaited.answer(event.piece)
            return None
        if not trail.seats:
            return None
        seat = event.seat if event.seat in trail.seats else trail.seats[0]
        refusal = trail.rules.why_illegal(trail.position.state, seat, event.move)
        return None if refusal else Played(seat, event.move)

    def _push(self, trail: Trail, event: Event) -> None:
        self._effort -= 1
        self._referee.watchdog.beats += 1
        trail.push(event)
        if self._first.check == "mutation":
            self._referee.run(conduct.last_state_is_unchanged, trail)

    def _look(self, trail: Trail) -> None:
        first = self._first
        if first.again is not None:
            self._effort -= first.cost
            self._referee.run(first.again, trail, first.cost)


def _bulk(table: Table) -> tuple[int, int]:
    return len(table.players), len(changed_options(table))


def _size(finding: Finding) -> tuple[int, tuple[int, int]]:
    return len(finding.events), _bulk(finding.trail.table)
