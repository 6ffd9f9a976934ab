"""Chooses where each game begins and how it is played, from what earlier games reached.

The shares in this module were chosen by how soon the built-in games' landmarks are reached.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random

from ludolog.projections.setup import Setup
from ludolog.testing.trace import Feature, MoveOrDeal

#: How many moves to look at before choosing one, and the share of uniform moves.
_QUICK_STYLES = ((1, 1.0), (1, 0.3), (1, 0.1), (1, 0.02))
_LOOKAHEAD_STYLES = ((24, 0.02), (48, 0.0), (48, 0.0))
#: Most bugs are shallow. Until they have had this long to show, games are quick and start afresh.
_EARLY_EVENTS, _EARLY_GAMES = 2_000, 48
#: How many moves may be tried ahead for each event played: while a landmark is unreached, and
#: after. Where there are many moves to try, few games look ahead, and quick games keep most time.
_TRIES_AN_EVENT, _LATER_TRIES_AN_EVENT = 4.0, 1.0
#: That allowance grows from nothing over this many events.
_RAMP_EVENTS = 4_000
#: A landmark that is still unreached after this many events is taken to be out of reach.
_SEARCH_EVENTS = 100_000
_MOST_LOOKAHEAD_SHARE = 0.8
#: The share of games that go on from a rare position: while a landmark is unreached, and after.
_RESUMED_SHARE, _LATER_RESUMED_SHARE = 0.85, 0.5
#: Of those games, the share that aim at an unreached landmark, and that keep the earlier style.
_GOAL_SHARE, _SAME_STYLE_SHARE = 0.85, 0.5
#: Each word that a feature shares with the goal makes it this many times as likely a start.
_SHARED_WORD_FACTOR = 3


@dataclass(frozen=True)
class Style:
    """How one game chooses its moves."""

    #: For each of the rules' `move_types`.
    weights: tuple[float, ...]
    lookahead: int
    uniform_share: float
    #: In points: what a landmark that has never been reached is worth to the lookahead.
    landmark_bonus: int


@dataclass(frozen=True)
class StartingPoint:
    """Where a game begins: a set-up, and perhaps the events that led to a rare position."""

    setup: int
    style: Style
    events: tuple[MoveOrDeal, ...] = ()
    #: The words of an unreached landmark. The lookahead favours landmarks that share them.
    goal: frozenset[str] = frozenset()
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


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


class Planner:
    def __init__(self, setups: Sequence[Setup], seed: int, *, resumes: bool) -> None:
        self._setups, self._resumes, self._random = setups, resumes, Random(seed)
        self._unreached = dict.fromkeys(setups[0].rules.landmarks())
        #: By feature and number of players: the route that left the largest share of its game.
        self._routes: dict[Feature, dict[int, tuple[float, StartingPoint]]] = {}
        #: How many games have reached each feature, or gone on from it.
        self._visits: Counter[Feature] = Counter()
        #: The moves tried and the events played in games that looked ahead. They begin as a guess.
        self._tries, self._lookahead_events = 100, 10

    def learn(self, game: GameResult) -> bool:
        """Take note of a game, and say whether it was the first to reach some feature."""
        start, events, arrivals = game.start, game.events, game.arrivals
        if game.tries:
            self._tries += game.tries
            self._lookahead_events += game.new_events
        is_novel = any(feature not in self._visits for feature in arrivals)
        players = len(self._setups[start.setup].players)
        for feature, length in arrivals.items():
            self._visits[feature] += 1
            if feature[0] == "landmarks":
                self._unreached.pop(feature[1], None)
            left = 1 - length / len(events)
            routes = self._routes.get(feature, {})
            if left > (routes[players][0] if players in routes else 0):
                route = replace(start, events=events[:length])
                self._routes[feature] = routes | {players: (left, route)}
        return is_novel

    def plan(self, number: int, events_so_far: int) -> StartingPoint:
        """The start of the game with that number, from 0. The first ones try each set-up."""
        setups, random = self._setups, self._random
        is_early = events_so_far < _EARLY_EVENTS and number < _EARLY_GAMES
        style = self._style(0 if is_early else self._lookahead_share(events_so_far))
        if number < len(setups):
            return StartingPoint(number, style, is_new_setup=True)
        resumed_share = _RESUMED_SHARE if self._unreached else _LATER_RESUMED_SHARE
        if is_early:
            # Preferring what has been played least would miss common pairs, such as two like cards.
            style = replace(style, uniform_share=1.0) if random.random() < 0.5 else style
        elif self._resumes and self._routes and random.random() < resumed_share:
            return self._from_a_rare_position(style)
        count = random.choice(sorted({len(setup.players) for setup in setups}))
        alike = [index for index, setup in enumerate(setups) if len(setup.players) == count]
        return StartingPoint(random.choice(alike), style)

    def _lookahead_share(self, events_so_far: int) -> float:
        is_searching = self._unreached and events_so_far < _SEARCH_EVENTS
        allowed = _TRIES_AN_EVENT if is_searching else _LATER_TRIES_AN_EVENT
        allowed *= min(1, events_so_far / _RAMP_EVENTS)
        return min(_MOST_LOOKAHEAD_SHARE, allowed * self._lookahead_events / self._tries)

    def _style(self, lookahead_share: float) -> Style:
        random, move_types = self._random, self._setups[0].rules.move_types
        spread = random.choice((0, 1, 2, 3))
        weights = tuple(random.lognormvariate(0, spread) for _ in move_types)
        styles = _LOOKAHEAD_STYLES if random.random() < lookahead_share else _QUICK_STYLES
        return Style(weights, *random.choice(styles), random.choice((3, 10, 30, 100)))

    def _from_a_rare_position(self, style: Style) -> StartingPoint:
        random, goal = self._random, frozenset[str]()
        weights: dict[Feature, float] = {one: self._visits[one] ** -2 for one in self._routes}
        if self._unreached and random.random() < _GOAL_SHARE:
            # "notebook on row 5" is a good place to start for "notebook on row 6".
            goal = words_of(random.choice(list(self._unreached)))
            weights = {
                one: weight * _SHARED_WORD_FACTOR**shared
                for one, weight in weights.items()
                if (shared := len(goal & words_of(one[1])))
            } or weights
        (feature,) = random.choices(list(weights), list(weights.values()))
        self._visits[feature] += 1
        _, route = random.choice(list(self._routes[feature].values()))
        # Starting earlier, most often by a little, tries other ways through the rare position too.
        length = len(route.events) - int(len(route.events) * random.random() ** 4)
        # The style that got this far is likely to get further.
        style = route.style if random.random() < _SAME_STYLE_SHARE else style
        return StartingPoint(route.setup, style, route.events[:length], goal)
