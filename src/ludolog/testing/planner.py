"""Chooses where each game begins and how it is played, from what earlier games reached.

The shares in this module were chosen by how soon the built-in games' landmarks are reached.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ludolog.projections.setup import Setup
from ludolog.testing.trace import Feature, MoveOrDeal

#: How many moves to try before choosing one, and the share of uniform moves.
_QUICK_STYLES = ((1, 1.0), (1, 0.3), (1, 0.1), (1, 0.02))
_LOOKAHEAD_STYLES = ((24, 0.02), (48, 0.0), (48, 0.0))
#: Most bugs are shallow. Until they have had this long to show, games are quick and start afresh.
_EARLY_EVENTS, _EARLY_GAMES = 2_000, 48
#: How many moves may be tried ahead for each event played.
_TRIES_AN_EVENT = 4.0
#: That allowance grows from nothing over this many events.
_RAMP_EVENTS = 4_000
_MOST_LOOKAHEAD_SHARE = 0.8
#: The share of games that go on from a rare position, and of those that keep the earlier style.
_RESUMED_SHARE, _SAME_STYLE_SHARE = 0.7, 0.5
#: The share of those games that go on from a landmark. The rest may also go on from a rare move.
_LANDMARK_SHARE = 0.5


@dataclass(frozen=True)
class Style:
    """How one game chooses its moves."""

    #: For each of the rules' `move_types`.
    weights: tuple[float, ...]
    lookahead: int
    uniform_share: float
    #: In points: what something that has never been reached is worth to the lookahead.
    novelty: float


@dataclass(frozen=True)
class StartingPoint:
    """Where a game begins: a set-up, and perhaps the events that led to a rare position."""

    setup: int
    style: Style
    events: tuple[MoveOrDeal, ...] = ()
    is_new_setup: bool = False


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
    #: The moves that its lookahead tried.
    tries: int = 0

    @property
    def new_events(self) -> int:
        """Those that it played itself, after its starting point."""
        return max(0, len(self.events) - len(self.start.events))


class Planner:
    def __init__(self, setups: Sequence[Setup], seed: int, *, resumes: bool) -> None:
        self._setups, self._resumes, self._random = setups, resumes, Random(seed)
        #: By feature: the share of its game that the best route there left, its length, its game.
        self._routes: dict[Feature, tuple[float, int, GameResult]] = {}
        #: How many games have reached each feature, or gone on from it.
        self._visits: Counter[Feature] = Counter()
        #: The moves tried and the events played in games that looked ahead. They begin as a guess.
        self._tries, self._lookahead_events = 100, 10

    def learn(self, game: GameResult) -> bool:
        """Take note of a game, and say whether it was the first to reach some feature."""
        if game.tries:
            self._tries += game.tries
            self._lookahead_events += game.new_events
        known = len(self._visits)
        self._visits.update(game.arrivals.keys())
        for feature, length in game.arrivals.items():
            left = 1 - length / len(game.events)
            if left > self._routes.get(feature, (0,))[0]:
                self._routes[feature] = left, length, game
        return len(self._visits) > known

    def plan(self, number: int, events_so_far: int) -> StartingPoint:
        """The start of the game with that number, from 0. The first ones try each set-up."""
        setups, random = self._setups, self._random
        is_early = events_so_far < _EARLY_EVENTS and number < _EARLY_GAMES
        style = self._style(0 if is_early else self._lookahead_share(events_so_far))
        if number < len(setups):
            return StartingPoint(number, style, is_new_setup=True)
        if is_early:
            # Preferring what has been played least would miss common pairs, such as two like cards.
            style = replace(style, uniform_share=1.0) if random.random() < 0.5 else style
        elif self._resumes and self._routes and random.random() < _RESUMED_SHARE:
            return self._from_a_rare_position(style)
        count = random.choice(sorted({len(setup.players) for setup in setups}))
        alike = [index for index, setup in enumerate(setups) if len(setup.players) == count]
        return StartingPoint(random.choice(alike), style)

    def _lookahead_share(self, events_so_far: int) -> float:
        allowed = _TRIES_AN_EVENT * min(1, events_so_far / _RAMP_EVENTS)
        return min(_MOST_LOOKAHEAD_SHARE, allowed * self._lookahead_events / self._tries)

    def _style(self, lookahead_share: float) -> Style:
        random, move_types = self._random, self._setups[0].rules.move_types
        spread = random.choice((0, 1, 2, 3))
        weights = tuple(random.lognormvariate(0, spread) for _ in move_types)
        styles = _LOOKAHEAD_STYLES if random.random() < lookahead_share else _QUICK_STYLES
        return Style(weights, *random.choice(styles), random.choice((1, 3, 10, 30, 100)))

    def _from_a_rare_position(self, style: Style) -> StartingPoint:
        random, features = self._random, list(self._routes)
        if random.random() < _LANDMARK_SHARE:
            features = [one for one in features if one[0] == "landmarks"] or features
        (feature,) = random.choices(features, [self._visits[one] ** -2 for one in features])
        self._visits[feature] += 1
        _, length, game = self._routes[feature]
        # Starting earlier, most often by a little, tries other ways through the rare position too.
        length -= int(length * random.random() ** 4)
        # The style that got this far is likely to get further.
        style = game.start.style if random.random() < _SAME_STYLE_SHARE else style
        return StartingPoint(game.start.setup, style, game.events[:length])
