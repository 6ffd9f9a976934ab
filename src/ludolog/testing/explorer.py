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
from ludolog.testing.conduct import MAX_EVENTS
from ludolog.testing.referee import Finding, Referee
from ludolog.testing.setups import name_of
from ludolog.testing.trail import Event, Feature, Trail, random_event

#: Chooses one of the legal moves, in place of the fuzzer's own steering.
Policy = Callable[[Position, list[Move], Random], Move]

#: Temperaments: how many moves to look at before choosing one, and the share of uniform moves.
_HASTY = ((1, 1.0), (1, 0.3), (1, 0.1), (1, 0.02))
_THOUGHTFUL = ((4, 0.05), (12, 0.02), (24, 0.0))
#: Looking ahead is slow, so once a campaign has had this many steps to get deep, fewer games do.
_DEEPENING_STEPS = 80_000
#: A campaign begins with steps that get every check but the drawings, so that none of a small
#: game's common states goes unchecked.
_FIRST_STEPS, _FIRST_BOOST = 200, 50
_STEP = ("totals", "steps")
#: Skewed weights could put off the end of a game for ever, so long games go on uniformly.
_STEERED_EVENTS = MAX_EVENTS // 4


@dataclass(frozen=True)
class Opening:
    """Where a game begins: a set-up, and perhaps the events that led to a rare position."""

    table: int
    events: tuple[Event, ...] = ()


@dataclass
class Outing:
    """What one game played and reached."""

    opening: Opening
    events: tuple[Event, ...] = ()
    reached: Counter[Feature] = field(default_factory=Counter)
    #: How many events it took to reach each feature.
    arrivals: dict[Feature, int] = field(default_factory=dict)
    #: Every piece in the piles that were drawn from.
    pieces: set[str] = field(default_factory=set)


class Explorer:
    """One game, with a temperament of its own: which kinds of move it likes, and how greedily."""

    def __init__(
        self, table: Setup, opening: Opening, seen: Counter[Feature], referee: Referee, seed: str
    ) -> None:
        self._random = random = Random(seed)
        self._checking = Random(f"{seed} checks")
        self._seen = seen
        self._referee = referee
        self._trail = Trail(replace(table, dealer=Dealer(random.getrandbits(128))))
        self._wonder = 0.0
        self.outing = Outing(opening)
        #: The caller's mistake, which is no finding about the rules.
        self._misuse: BadOptions | None = None
        spread = random.choice((0, 1, 2, 3))
        self._weights = {
            move_type: random.lognormvariate(0, spread) for move_type in table.rules.move_types
        }
        self._lookahead, self._uniform_share = random.choice(_HASTY + _THOUGHTFUL)
        if seen[_STEP] > _DEEPENING_STEPS and random.random() < 0.75:
            self._lookahead, self._uniform_share = random.choice(_HASTY)
        #: In points: what a landmark that has never been reached is worth to the lookahead.
        self._curiosity = random.choice((3, 10, 100))

    def play(self, policy: Policy | None, thoroughly: bool) -> Finding | None:
        trail = self._trail
        finding = self._referee.attempt(trail, lambda: self._play(policy, thoroughly))
        if self._misuse is not None:
            raise self._misuse
        self.outing.events, self.outing.reached = tuple(trail.events), trail.reached
        self._seen.update(trail.reached)
        return finding

    def _play(self, policy: Policy | None, thoroughly: bool) -> None:
        trail, referee = self._trail, self._referee
        for event in self.outing.opening.events:
            referee.watchdog.beats += 1
            trail.push(event)
        referee.check_always(trail)
        self._look_closer([("setups", name_of(trail.table))])
        while not trail.position.is_over and len(trail.events) < MAX_EVENTS:
            event = self._choose() if policy is None else self._ask(policy)
            referee.play(trail, event)
            self._look_closer(self._note(event))
        referee.check_whole_game(trail, self._checking, thoroughly)

    def _note(self, event: Event) -> list[Feature]:
        """Keep track of the last event, and give the features that it reached."""
        trail = self._trail
        if isinstance(draw := awaited_by(trail.positions[-2]), Draw):
            self.outing.pieces.update(draw.pile.pieces)
        features = [("landmarks", name) for name in self._landmarks()]
        if isinstance(event, Played):
            features.append(("moves", event.move.kind))
        for feature in features:
            self.outing.arrivals.setdefault(feature, len(trail.events))
        trail.reached[_detail(event)] += 1
        if isinstance(event, Dealt):
            features.append(("totals", "public deals" if event.seen_by is None else "secret deals"))
        return [*features, ("totals", "endings")] if trail.position.is_over else features

    def _look_closer(self, features: list[Feature]) -> None:
        """Costly checks run oftenest early in a campaign, and where play has seldom been."""
        young, rare = 3000 / (600 + self._count(_STEP)), 20 / (1 + min(map(self._count, features)))
        if self._count(_STEP) < _FIRST_STEPS:
            young = _FIRST_BOOST
        # What follows a rare event, such as the deals that it causes, is rare too.
        self._wonder = max(rare, 0.7 * self._wonder)
        for feature in (_STEP, *features):
            self._trail.reached[feature] += 1
        self._referee.check_sometimes(self._trail, self._checking, max(young, self._wonder, 0.25))

    def _landmarks(self) -> list[str]:
        trail = self._trail
        before, after = trail.positions[-2:]
        return sorted(trail.rules.landmarks_reached(before.state, trail.events[-1], after.state))

    def _count(self, feature: Feature) -> int:
        return self._seen.get(feature, 0) + self._trail.reached.get(feature, 0)

    def _ask(self, policy: Policy) -> Event:
        position, random = self._trail.position, self._random
        if not self._trail.seats:
            return random_event(position, random)
        seat = random.choice(self._trail.seats)
        with self._referee.watchdog.armed(False):
            move = policy(position, position.legal_moves(seat), random)
        if move not in position.legal_moves(seat):
            self._misuse = BadOptions(f"The policy chose '{move}', which is not a legal move.")
            raise self._misuse
        return Played(seat, move)

    def _choose(self) -> Event:
        trail, random = self._trail, self._random
        position = trail.position
        if random.random() < self._uniform_share or len(trail.events) > _STEERED_EVENTS:
            return random_event(position, random)
        awaited = awaited_by(position)
        if isinstance(awaited, Draw):
            pieces = random.choices(awaited.pile.pieces, k=2)
            return min(map(awaited.answer, pieces), key=self._familiarity)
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
            return min(pair, key=self._familiarity)
        if len(moves) > self._lookahead:
            moves = list(dict.fromkeys(map(random.choice, kinds)))
        random.shuffle(moves)
        return max((Played(seat, move) for move in moves), key=self._promise)

    def _familiarity(self, event: Event) -> int:
        return self._count(_detail(event))

    def _promise(self, event: Played) -> float:
        """How good the position after a move is for its player, and how new."""
        trail = self._trail
        trail.push(event)
        new = sum(1 / (1 + self._count(("landmarks", name))) for name in self._landmarks())
        worth = trail.rules.evaluate(trail.position.state, event.seat)
        trail.pop()
        return worth + self._curiosity * float(new)


def _detail(event: Event) -> Feature:
    return ("pieces", event.piece) if isinstance(event, Dealt) else ("texts", str(event))
