"""Makes a failing game short, while it still fails in the same way.

Deleting events from a game makes later ones illegal, so what is left is played as a Script. Where
deletion is stuck, the game is grown again from an earlier point, with a liking for the events that
came just before the failure.

Effort is counted in events and not in seconds, so that every machine gives the same record.
"""

import dataclasses
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from random import Random
from typing import TypeVar

from ludolog.events.moves import Dealt, Move, Played
from ludolog.projections.position import awaited_by
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Draw
from ludolog.testing import conduct
from ludolog.testing.referee import Finding, Referee
from ludolog.testing.script import Script
from ludolog.testing.setups import changed_options
from ludolog.testing.trail import Event, Trail

T = TypeVar("T", bound=Move | str)

_EFFORT = 120_000
_REGROWTHS = 100
_STALE_ROUNDS = 4
_TABLES_TRIED = 4
#: A check that costs more than this many events looks only at the end of a candidate.
_CHEAP = 5
_COST_OF_A_HANG = 6_000
_SHORT_PATIENCE = 0.1


def shrink(finding: Finding, referee: Referee, tables: Sequence[Setup]) -> Finding:
    """The shortest like finding that a fixed effort turns up, in any of the set-ups."""
    if finding.check == "endless":
        return _point_of_no_return(finding, referee)
    shrinker, patience = Shrinker(finding, referee), referee.watchdog.patience
    if finding.check == "hang":
        referee.watchdog.patience = _SHORT_PATIENCE
    shrinker.run(tables)
    referee.watchdog.patience = patience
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

    def run(self, tables: Sequence[Setup]) -> None:
        if self.replay(Trail(self.best.trail.table), self.best.events) is None:
            return
        if self._first.cost > _CHEAP:
            self._cut_at_first_sign()
        stale = 0
        while self._effort > 0 and stale < _STALE_ROUNDS:
            before = self.best
            if not stale:
                self._simplify_set_up(tables)
                self._delete_habits()
                self._delete_runs()
            self._regrow(tables)
            stale = stale + 1 if self.best is before else 0

    def _cut_at_first_sign(self) -> None:
        """A sampled check may have passed over earlier positions with the same fault."""
        for length in range(len(self.best.events)):
            if self._effort < _EFFORT * 3 // 4 or self._try(length, []):
                break

    def _simplify_set_up(self, tables: Sequence[Setup]) -> None:
        """Try plainer set-ups, with the seat that moved last as seat 0."""
        events, count = self.best.events, len(self.best.trail.table.players)
        hero = next((event.seat for event in reversed(events) if isinstance(event, Played)), 0)
        turned = [_reseated(event, lambda seat: (seat - hero) % count) for event in events]
        plainer = [table for table in tables if _bulk(table) < _bulk(self.best.trail.table)]
        for table in sorted(plainer, key=_bulk)[:_TABLES_TRIED]:
            if any(self._take(self.replay(Trail(table), script)) for script in (events, turned)):
                break

    def _delete_habits(self) -> None:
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

    def _regrow(self, tables: Sequence[Setup]) -> None:
        random, stop = self._random, self._effort * 3 // 4
        for _ in range(_REGROWTHS):
            if self._effort <= stop:
                break
            best = self.best.trail
            if random.random() < 0.5:
                trail = self._from(random.randint(0, len(best.events)))
            else:
                others = [one for one in tables if len(one.players) <= len(best.table.players)]
                trail = Trail(random.choice([best.table, random.choice(others)]))
            self._take(self._attempt(trail, partial(self._grow, trail)))

    def _grow(self, trail: Trail) -> None:
        random, events = self._random, self.best.events
        lateness: dict[Move | str, int] = {}
        for index, event in enumerate(events):
            if isinstance(event, Played):
                lateness[event.move] = index
            lateness.update(dict.fromkeys(str(event).split()[1:], index))
        loyalty = random.choice((0.5, 0.9, 1))

        def pick(choices: Sequence[T]) -> T:
            loyal = random.random() < loyalty
            known = [choice for choice in choices if choice in lateness] if loyal else []
            return max(known, key=lateness.__getitem__) if known else random.choice(choices)

        self._look(trail)
        while self._may_go_on(trail) and self._effort > 0:
            awaited = awaited_by(trail.position)
            if isinstance(awaited, Draw):
                self._push(trail, awaited.answer(pick(awaited.pile.pieces)))
            else:
                seat = random.choice(awaited)
                self._push(trail, Played(seat, pick(trail.position.legal_moves(seat))))
            self._look(trail)

    def _try(self, length: int, rest: Sequence[Event]) -> bool:
        return self._take(self.replay(self._from(length), rest))

    def _take(self, found: Finding | None) -> bool:
        if found is None or _size(found) >= _size(self.best):
            return False
        self.best = found
        return True

    def _from(self, length: int) -> Trail:
        trail = self.best.trail
        if self.best.check != "mutation":
            return trail.cut(length)
        fresh = Trail(trail.table)

        def catch_up() -> None:
            for event in trail.events[:length]:
                self._push(fresh, event)

        self._attempt(fresh, catch_up)
        return fresh

    def replay(self, trail: Trail, events: Sequence[Event]) -> Finding | None:
        """Go on with the events, as far as they fit. Does the same fault appear?"""
        return self._attempt(trail, partial(self._follow, trail, Script(events)))

    def _follow(self, trail: Trail, script: Script) -> None:
        while self._may_go_on(trail):
            if self._first.cost <= _CHEAP:
                self._look(trail)
            elif script.finished:
                break
            self._push(trail, script.next_event(trail.position))
        self._look(trail)

    def _may_go_on(self, trail: Trail) -> bool:
        return len(trail.events) < len(self.best.events) and not trail.position.is_over

    def _attempt(self, trail: Trail, play: Callable[[], None]) -> Finding | None:
        found = self._referee.attempt(trail, play)
        if found is not None and found.check == "hang":
            self._effort -= _COST_OF_A_HANG
        first = self._first
        return found if found and (found.check, found.place) == (first.check, first.place) else None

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


def _reseated(event: Event, moved: Callable[[int], int]) -> Event:
    if isinstance(event, Played):
        return Played(moved(event.seat), event.move)
    seen_by = event.seen_by and tuple(sorted(map(moved, event.seen_by)))
    return Dealt(event.pile, event.piece, seen_by)


def _bulk(table: Setup) -> tuple[int, int]:
    return len(table.players), len(changed_options(table))


def _size(finding: Finding) -> tuple[int, tuple[int, int], int]:
    """Of two games of one length, the one with plainer moves is nearer to losing some."""
    words = sum(str(event).count(" ") for event in finding.events)
    return len(finding.events), _bulk(finding.trail.table), words
