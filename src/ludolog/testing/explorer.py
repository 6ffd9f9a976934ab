"""Plays games in ways that reach what uniform random play seldom does."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from random import Random

from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Dealt, Move, Played, form_of
from ludolog.events.values import replace
from ludolog.projections.position import Position, awaited_by
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Dealer, Draw
from ludolog.testing.checker import Checker, Counterexample, OutOfTime
from ludolog.testing.checks.protocol import MAX_EVENTS
from ludolog.testing.planner import GameResult, StartingPoint
from ludolog.testing.setups import name_of
from ludolog.testing.trace import Feature, MoveOrDeal, Trace, random_event

#: Chooses one of the legal moves, in place of the fuzzer's own steering.
Policy = Callable[[Position, list[Move], Random], Move]

#: A campaign begins with events that get all the cheaper checks, so that none of a short game's
#: common states goes unchecked. A long game has no common states, and gets this only as it opens.
_FIRST_EVENTS, _FIRST_BOOST, _SHORT_GAME = 200, 50, 30
#: The checks of the last event run on the first events of each kind, and on all of a kind that
#: makes up less than this share of them.
_FIRST_OF_A_KIND, _RARE_KIND_SHARE = 8, 0.001
#: The share of events that are also stored and replayed.
_STORED_SHARE = 0.1
#: The share of games that are played again from some point, with seats that leave.
_FORFEIT_SHARE = 0.2
#: A deal is the least used of this many pieces: one of the two numbers.
_PIECES_WEIGHED = (2, 12)
#: How often a seldom played move is looked for, and among how many.
_CURIOUS_SHARE, _MOVES_WEIGHED = 0.6, 24
#: A move is seldom played below this count, plus this share of all events.
_SELDOM, _SELDOM_SHARE = 2, 0.0001
_EVENTS = ("totals", "events")
_NUMBERS = re.compile("[0-9]+")
#: Skewed weights could put off the end of a game for ever, so long games go on uniformly.
_STEERED_EVENTS = MAX_EVENTS // 4


class Explorer:
    """Plays one game from a StartingPoint, and has the checker look at it as it goes."""

    def __init__(
        self,
        setup: Setup,
        start: StartingPoint,
        seen: Counter[Feature],
        checker: Checker,
        seed: str,
    ) -> None:
        self._random = random = Random(seed)
        self._checking = Random(f"{seed} checks")
        self._seen = seen
        self._checker = checker
        self._trace = Trace(replace(setup, dealer=Dealer(random.getrandbits(128))))
        self._rarity = 0.0
        self.result = GameResult(start)
        #: The caller's mistake, which must not be reported as a bug in the rules.
        self._misuse: BadOptions | None = None
        self._style = start.style
        self._weights = dict(zip(setup.rules.move_types, start.style.weights, strict=True))

    def play(self, policy: Policy | None, thoroughly: bool) -> Counterexample | None:
        """Play to the end, to a fault, or to the checker's deadline."""
        trace, example = self._trace, None
        with suppress(OutOfTime):
            example = self._checker.attempt(trace, lambda: self._play(policy, thoroughly))
            is_due = self.result.start.is_new_setup or self._checking.random() < _FORFEIT_SHARE
            if example is None and is_due:
                example = self._checker.try_forfeits(trace, self._checking)
        if self._misuse is not None:
            raise self._misuse
        self.result.events, self.result.reached = tuple(trace.events), trace.reached
        return example

    def _play(self, policy: Policy | None, thoroughly: bool) -> None:
        trace, checker = self._trace, self._checker
        checker.replay(trace, self.result.start.events)
        self._count(setup := ("setups", name_of(trace.setup)))
        self._sample_checks([setup])
        while not trace.position.is_over and len(trace.events) < MAX_EVENTS:
            event = self._choose() if policy is None else self._ask(policy)
            checker.play(trace, event)
            is_rare_kind = self._note_kind(event)
            self._sample_checks(self._note(event), is_rare_kind=is_rare_kind)
        checker.check_whole_game(trace)
        if self.result.start.is_new_setup:
            checker.check_setup(trace)
        new_share = 1 - len(self.result.start.events) / max(1, len(trace.events))
        if thoroughly or self._checking.random() < _STORED_SHARE * new_share:
            checker.check_stored_game(trace)
        if thoroughly:
            checker.check_sometimes(trace, self._checking, math.inf)

    def _note(self, event: MoveOrDeal) -> list[Feature]:
        """Count what the last event reached, and give the part that draws the costly checks."""
        trace, features = self._trace, self._features()
        if isinstance(event, Played):
            features.append(("moves", event.move.kind))
            for _, value in _values(event.move):
                self._count(("named", value))
        else:
            self._count(("pieces", event.piece))
            if isinstance(draw := awaited_by(trace.positions[-2]), Draw):
                self.result.pieces.update(draw.pile.pieces)
        for feature in features:
            self._count(feature)
            self.result.arrivals.setdefault(feature, len(trace.events))
        totals: list[Feature] = [("totals", "endings")] * trace.position.is_over
        if isinstance(event, Dealt):
            totals.append(("totals", "public deals" if event.seen_by is None else "secret deals"))
        for feature in totals:
            self._count(feature)
        return [*totals, *(one for one in features if one[0] in ("landmarks", "moves"))]

    def _note_kind(self, event: MoveOrDeal) -> bool:
        """Count the last event's kind, and say whether it is rare."""
        moves = (one.move for one in reversed(self._trace.events) if isinstance(one, Played))
        name = next((move.kind for move in moves), "")
        # A deal's kind is the move that led to it, with its pile. `deck-1` is like `deck-2`.
        if isinstance(event, Dealt):
            name += f" {_NUMBERS.sub('', event.pile)}"
        few = _FIRST_OF_A_KIND + _RARE_KIND_SHARE * self._seen[_EVENTS]
        return self._count(("kinds", name)) <= few

    def _sample_checks(self, features: list[Feature], *, is_rare_kind: bool = False) -> None:
        """Costly checks run oftenest early in a campaign, and where play has seldom been."""
        events = self._count(_EVENTS)
        is_first = events < _FIRST_EVENTS and len(self._trace.events) < _SHORT_GAME
        young = _FIRST_BOOST if is_first else 2000 / (400 + events)
        # A game may have hundreds of landmarks, so each of those is rare for less long.
        counts = [(one[0], self._seen[one]) for one in features]
        rare = max(6 / n**2 if group == "landmarks" else 12 / n for group, n in counts)
        # What follows a rare event, such as the deals that it causes, is rare too.
        self._rarity = max(rare, 0.6 * self._rarity)
        boost = max(young, self._rarity, 0.25)
        self._checker.check_sometimes(self._trace, self._checking, boost, is_rare_kind=is_rare_kind)

    def _features(self) -> list[Feature]:
        """The last event's landmarks, and the values in its move."""
        trace = self._trace
        before, event, after = trace.positions[-2], trace.events[-1], trace.position
        landmarks = sorted(trace.rules.landmarks_reached(before.state, event, after.state))
        values = _values(event.move) if isinstance(event, Played) else ()
        return [*(("landmarks", name) for name in landmarks), *values]

    def _count(self, feature: Feature) -> int:
        """Count it once more, and give its count in the whole campaign."""
        self._trace.reached[feature] += 1
        self._seen[feature] += 1
        return self._seen[feature]

    def _ask(self, policy: Policy) -> MoveOrDeal:
        position, random = self._trace.position, self._random
        if not self._trace.seats:
            return random_event(position, random)
        seat = random.choice(self._trace.seats)
        with self._checker.watchdog.armed(False):
            move = policy(position, position.legal_moves(seat), random)
        if move not in position.legal_moves(seat):
            told = f"'{move}'" if isinstance(move, Move) else quote(move)
            message = f"The policy chose {told}, which is not one of the legal Move objects."
            self._misuse = BadOptions(message)
            raise self._misuse
        return Played(seat, move)

    def _choose(self) -> MoveOrDeal:
        trace, random, style = self._trace, self._random, self._style
        position = trace.position
        if random.random() < style.uniform_share or len(trace.events) > _STEERED_EVENTS:
            return random_event(position, random)
        awaited = awaited_by(position)
        if isinstance(awaited, Draw):
            pieces = random.choices(awaited.pile.pieces, k=random.choice(_PIECES_WEIGHED))
            return awaited.answer(min(pieces, key=self._use_of_piece))
        seat = random.choice(awaited)
        moves = position.legal_moves(seat)
        if len(moves) == 1:
            return Played(seat, moves[0])
        if random.random() < _CURIOUS_SHARE:
            some = random.choices(moves, k=min(2 * len(moves), _MOVES_WEIGHED))
            rarest = min(some, key=self._use_of_move)
            if self._use_of_move(rarest) < _SELDOM + _SELDOM_SHARE * self._seen[_EVENTS]:
                return Played(seat, rarest)
        by_kind: dict[type[Move], list[Move]] = {}
        for kind, run in groupby(moves, type):
            by_kind.setdefault(kind, []).extend(run)
        # Halfway between equal chances for each kind, and for each move.
        weights = [self._weights.get(kind, 1) * len(by_kind[kind]) ** 0.5 for kind in by_kind]
        kinds = random.choices(list(by_kind.values()), weights, k=style.lookahead)
        if style.lookahead == 1:
            return Played(seat, min(random.choices(kinds[0], k=2), key=self._use_of_move))
        if len(moves) > style.lookahead:
            moves = list(dict.fromkeys(map(random.choice, kinds)))
        random.shuffle(moves)
        return max((Played(seat, move) for move in moves), key=self._worth)

    def _use_of_piece(self, piece: str) -> tuple[int, int]:
        """How often moves have named it, and how often it has been dealt."""
        return self._seen.get(("named", piece.lower()), 0), self._seen.get(("pieces", piece), 0)

    def _use_of_move(self, move: Move) -> int:
        """How often a move of this kind has been played with the rarest of these values."""
        return min([self._seen.get(part, 0) for part in _values(move)])

    def _worth(self, event: Played) -> float:
        """How good the position after a move is for its player, and how new."""
        trace = self._trace
        self._checker.tick()
        self.result.tries += 1
        trace.push(event)
        # Squared, or the many common features would together outweigh good play.
        new = sum([1 / (1 + self._seen.get(one, 0)) ** 2 for one in self._features()])
        worth = trace.rules.evaluate(trace.position.state, event.seat)
        trace.truncate(len(trace.events) - 1)
        return worth + self._style.novelty * float(new)


@lru_cache(maxsize=2**15)
def _values(move: Move) -> list[Feature]:
    """Each field's value, as a feature of that field: `("buy 0", "tent")`."""
    values = form_of(type(move)).values(move) or [""]
    return [(f"{move.kind} {index}", str(value).lower()) for index, value in enumerate(values)]
