"""Plays games in ways that reach what uniform random play seldom does."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from ludolog.errors import BadOptions
from ludolog.events.moves import Dealt, Move, Played
from ludolog.events.values import replace
from ludolog.projections.position import Position, awaited_by
from ludolog.projections.setup import Setup
from ludolog.rules.piles import Dealer, Draw
from ludolog.testing.checker import Checker, Counterexample
from ludolog.testing.checks.protocol import MAX_EVENTS
from ludolog.testing.setups import name_of
from ludolog.testing.trace import Feature, MoveOrDeal, Trace, random_event

#: Chooses one of the legal moves, in place of the fuzzer's own steering.
Policy = Callable[[Position, list[Move], Random], Move]

#: Styles of play: how many moves to look at before choosing one, and the share of uniform moves.
_QUICK_STYLES = ((1, 1.0), (1, 0.3), (1, 0.1), (1, 0.02))
_LOOKAHEAD_STYLES = ((4, 0.05), (12, 0.02), (24, 0.0))
#: Looking ahead is slow, so once a campaign has had this many events to get deep, fewer games do.
_DEEPENING_EVENTS = 80_000
#: A campaign begins with events that get every check but the drawings, so that none of a small
#: game's common states goes unchecked.
_FIRST_EVENTS, _FIRST_BOOST = 200, 50
_EVENTS = ("totals", "events")
#: Skewed weights could put off the end of a game for ever, so long games go on uniformly.
_STEERED_EVENTS = MAX_EVENTS // 4


@dataclass(frozen=True)
class StartingPoint:
    """Where a game begins: a set-up, and perhaps the events that led to a rare position."""

    setup: int
    events: tuple[MoveOrDeal, ...] = ()


@dataclass
class GameResult:
    """What one game played and reached."""

    start: StartingPoint
    events: tuple[MoveOrDeal, ...] = ()
    reached: Counter[Feature] = field(default_factory=Counter)
    #: How many events it took to reach each feature.
    arrivals: dict[Feature, int] = field(default_factory=dict)
    #: Every piece in the piles that were drawn from.
    pieces: set[str] = field(default_factory=set)


class Explorer:
    """Plays one game, with its own random weights for the kinds of move and its own lookahead."""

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
        spread = random.choice((0, 1, 2, 3))
        self._weights = {
            move_type: random.lognormvariate(0, spread) for move_type in setup.rules.move_types
        }
        self._lookahead, self._uniform_share = random.choice(_QUICK_STYLES + _LOOKAHEAD_STYLES)
        if seen[_EVENTS] > _DEEPENING_EVENTS and random.random() < 0.75:
            self._lookahead, self._uniform_share = random.choice(_QUICK_STYLES)
        #: In points: what a landmark that has never been reached is worth to the lookahead.
        self._landmark_bonus = random.choice((3, 10, 100))

    def play(self, policy: Policy | None, thoroughly: bool) -> Counterexample | None:
        trace = self._trace
        example = self._checker.attempt(trace, lambda: self._play(policy, thoroughly))
        if self._misuse is not None:
            raise self._misuse
        self.result.events, self.result.reached = tuple(trace.events), trace.reached
        self._seen.update(trace.reached)
        return example

    def _play(self, policy: Policy | None, thoroughly: bool) -> None:
        trace, checker = self._trace, self._checker
        for event in self.result.start.events:
            checker.watchdog.calls += 1
            trace.push(event)
        checker.check_always(trace)
        self._sample_checks([("setups", name_of(trace.setup))])
        while not trace.position.is_over and len(trace.events) < MAX_EVENTS:
            event = self._choose() if policy is None else self._ask(policy)
            checker.play(trace, event)
            self._sample_checks(self._note(event))
        checker.check_whole_game(trace, self._checking, thoroughly)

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
        trace.reached[_detail(event)] += 1
        if isinstance(event, Dealt):
            features.append(("totals", "public deals" if event.seen_by is None else "secret deals"))
        return [*features, ("totals", "endings")] if trace.position.is_over else features

    def _sample_checks(self, features: list[Feature]) -> None:
        """Costly checks run oftenest early in a campaign, and where play has seldom been."""
        young, rare = (
            3000 / (600 + self._count(_EVENTS)),
            20 / (1 + min(map(self._count, features))),
        )
        if self._count(_EVENTS) < _FIRST_EVENTS:
            young = _FIRST_BOOST
        # What follows a rare event, such as the deals that it causes, is rare too.
        self._rarity = max(rare, 0.7 * self._rarity)
        for feature in (_EVENTS, *features):
            self._trace.reached[feature] += 1
        self._checker.check_sometimes(self._trace, self._checking, max(young, self._rarity, 0.25))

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
            self._misuse = BadOptions(f"The policy chose '{move}', which is not a legal move.")
            raise self._misuse
        return Played(seat, move)

    def _choose(self) -> MoveOrDeal:
        trace, random = self._trace, self._random
        position = trace.position
        if random.random() < self._uniform_share or len(trace.events) > _STEERED_EVENTS:
            return random_event(position, random)
        awaited = awaited_by(position)
        if isinstance(awaited, Draw):
            pieces = random.choices(awaited.pile.pieces, k=2)
            return min(map(awaited.answer, pieces), key=self._times_played)
        seat = random.choice(awaited)
        moves = position.legal_moves(seat)
        if len(moves) == 1:
            return Played(seat, moves[0])
        by_kind: dict[type[Move], list[Move]] = {}
        for move in moves:
            by_kind.setdefault(type(move), []).append(move)
        weights = [self._weights.get(kind, 1) for kind in by_kind]
        kinds = random.choices(list(by_kind.values()), weights, k=self._lookahead)
        if self._lookahead == 1:
            pair = [Played(seat, move) for move in random.choices(kinds[0], k=2)]
            return min(pair, key=self._times_played)
        if len(moves) > self._lookahead:
            moves = list(dict.fromkeys(map(random.choice, kinds)))
        random.shuffle(moves)
        return max((Played(seat, move) for move in moves), key=self._move_value)

    def _times_played(self, event: MoveOrDeal) -> int:
        return self._count(_detail(event))

    def _move_value(self, event: Played) -> float:
        """How good the position after a move is for its player, and how new."""
        trace = self._trace
        trace.push(event)
        new = sum(1 / (1 + self._count(("landmarks", name))) for name in self._landmarks())
        worth = trace.rules.evaluate(trace.position.state, event.seat)
        trace.pop()
        return worth + self._landmark_bonus * float(new)


def _detail(event: MoveOrDeal) -> Feature:
    return ("pieces", event.piece) if isinstance(event, Dealt) else ("texts", str(event))
