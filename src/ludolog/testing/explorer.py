"""Plays games in ways that reach what uniform random play seldom does."""

import math
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from random import Random

from ludolog.errors import BadOptions, quote
from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.values import replace
from ludolog.projections.position import Position, awaited_by
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Dealer, Draw
from ludolog.testing.checker import Checker, Counterexample, OutOfTime
from ludolog.testing.checks.protocol import MAX_EVENTS
from ludolog.testing.planner import GameResult, StartingPoint, words_of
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
#: In points: what it is worth to reach a landmark that shares one word with the goal.
_GOAL_BONUS = 3.0
#: How often a move or deal that names an unreached landmark is looked for, and among how many.
_WANTED_SHARE, _WANTED_TRIED = 0.5, 30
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
        #: Words that are in the names of unreached landmarks and no others, such as a card's id.
        #: Moves and deals that hold one are likely to lead there.
        self._wanted: set[str] = set()
        known: set[str] = set()
        for name in setup.rules.landmarks():
            (known if seen["landmarks", name] else self._wanted).update(words_of(name))
        self._wanted -= known

    def play(self, policy: Policy | None, thoroughly: bool) -> Counterexample | None:
        """Play to the end, to a fault, or to the checker's deadline."""
        trace, example = self._trace, None
        with suppress(OutOfTime):
            example = self._checker.attempt(trace, lambda: self._play(policy, thoroughly))
        if self._misuse is not None:
            raise self._misuse
        self.result.events, self.result.reached = tuple(trace.events), trace.reached
        self._seen.update(trace.reached)
        return example

    def _play(self, policy: Policy | None, thoroughly: bool) -> None:
        trace, checker = self._trace, self._checker
        for event in self.result.start.events:
            checker.tick()
            trace.push(event)
        checker.check_always(trace)
        self._sample_checks([("setups", name_of(trace.setup))])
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
        """Keep track of the last event, and give the features that it reached."""
        trace = self._trace
        if isinstance(draw := awaited_by(trace.positions[-2]), Draw):
            self.result.pieces.update(draw.pile.pieces)
        features = [("landmarks", name) for name in self._landmarks()]
        if isinstance(event, Played):
            features.append(("moves", event.move.kind))
        for feature in features:
            self.result.arrivals.setdefault(feature, len(trace.events))
            if not self._count(feature):
                self._wanted -= words_of(feature[1])
        trace.reached[_detail(event)] += 1
        if isinstance(event, Dealt):
            features.append(("totals", "public deals" if event.seen_by is None else "secret deals"))
        return [*features, ("totals", "endings")] if trace.position.is_over else features

    def _note_kind(self, event: MoveOrDeal) -> bool:
        """Count the last event's kind, and say whether it is rare."""
        moves = (one.move for one in reversed(self._trace.events) if isinstance(one, Played))
        name = next((move.kind for move in moves), "")
        # A deal's kind is the move that led to it, with its pile. `deck-1` is like `deck-2`.
        if isinstance(event, Dealt):
            name += f" {_NUMBERS.sub('', event.pile)}"
        self._trace.reached["kinds", name] += 1
        few = _FIRST_OF_A_KIND + _RARE_KIND_SHARE * self._count(_EVENTS)
        return self._count(("kinds", name)) <= few

    def _sample_checks(self, features: list[Feature], *, is_rare_kind: bool = False) -> None:
        """Costly checks run oftenest early in a campaign, and where play has seldom been."""
        events = self._count(_EVENTS)
        is_first = events < _FIRST_EVENTS and len(self._trace.events) < _SHORT_GAME
        young = _FIRST_BOOST if is_first else 2000 / (400 + events)
        # A game may have hundreds of landmarks, so each of those is rare for less long.
        counts = [(group, 1 + self._count((group, name))) for group, name in features]
        rare = max(12 / n**2 if group == "landmarks" else 20 / n for group, n in counts)
        # What follows a rare event, such as the deals that it causes, is rare too.
        self._rarity = max(rare, 0.6 * self._rarity)
        for feature in (_EVENTS, *features):
            self._trace.reached[feature] += 1
        boost = max(young, self._rarity, 0.25)
        self._checker.check_sometimes(self._trace, self._checking, boost, is_rare_kind=is_rare_kind)

    def _landmarks(self) -> list[str]:
        trace = self._trace
        before, after = trace.positions[-2:]
        return sorted(trace.rules.landmarks_reached(before.state, trace.events[-1], after.state))

    def _count(self, feature: Feature) -> int:
        return self._seen.get(feature, 0) + self._trace.reached.get(feature, 0)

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
        trace, random = self._trace, self._random
        position = trace.position
        if random.random() < self._style.uniform_share or len(trace.events) > _STEERED_EVENTS:
            return random_event(position, random)
        awaited = awaited_by(position)
        if isinstance(awaited, Draw):
            pieces = awaited.pile.pieces
            if random.random() < _WANTED_SHARE:
                pieces = tuple(one for one in pieces if one.lower() in self._wanted) or pieces
            pieces = tuple(random.choices(pieces, k=2))
            return min(map(awaited.answer, pieces), key=self._times_played)
        seat = random.choice(awaited)
        moves = position.legal_moves(seat)
        if len(moves) == 1:
            return Played(seat, moves[0])
        if self._wanted and random.random() < _WANTED_SHARE:
            some = random.sample(moves, min(len(moves), _WANTED_TRIED))
            if wanted := [move for move in some if self._is_wanted(move)]:
                return Played(seat, wanted[0])
        by_kind: dict[type[Move], list[Move]] = {}
        for move in moves:
            by_kind.setdefault(type(move), []).append(move)
        weights = [self._weights.get(kind, 1) for kind in by_kind]
        kinds = random.choices(list(by_kind.values()), weights, k=self._style.lookahead)
        if self._style.lookahead == 1:
            pair = [Played(seat, move) for move in random.choices(kinds[0], k=2)]
            return min(pair, key=self._times_played)
        if len(moves) > self._style.lookahead:
            moves = list(dict.fromkeys(map(random.choice, kinds)))
        random.shuffle(moves)
        return max((Played(seat, move) for move in moves), key=self._move_value)

    def _is_wanted(self, move: Move) -> bool:
        return not self._wanted.isdisjoint(str(move).lower().split()[1:])

    def _times_played(self, event: MoveOrDeal) -> int:
        return self._count(_detail(event))

    def _move_value(self, event: Played) -> float:
        """How good the position after a move is for its player, how new, and how near the goal."""
        trace = self._trace
        self._checker.tick()
        self.result.tries += 1
        trace.push(event)
        landmarks, style = self._landmarks(), self._style
        # Squared, or the many common landmarks would together outweigh good play.
        new = sum(1 / (1 + self._count(("landmarks", name))) ** 2 for name in landmarks)
        near = sum(len(self.result.start.goal & words_of(name)) ** 2 for name in landmarks)
        worth = trace.rules.evaluate(trace.position.state, event.seat)
        trace.pop()
        return worth + style.landmark_bonus * float(new) + _GOAL_BONUS * near


def _detail(event: MoveOrDeal) -> Feature:
    return ("pieces", event.piece) if isinstance(event, Dealt) else ("texts", str(event))
