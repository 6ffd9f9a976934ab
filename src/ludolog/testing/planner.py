"""Chooses where each game begins and how it is played, from what earlier games reached.

The shares in this module were tuned on the planted bugs of benchmarks/planted_bugs.py.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

from ludolog.projections.setup import Setup
from ludolog.testing.trace import Feature, MoveOrDeal

#: How many moves to look at before choosing one, and the share of uniform moves.
_QUICK_STYLES = ((1, 1.0), (1, 0.3), (1, 0.1), (1, 0.02))
_LOOKAHEAD_STYLES = ((8, 0.03), (24, 0.0), (48, 0.0))
#: Most bugs are shallow. Until they have had this long to show, games are quick and start afresh.
_EARLY_EVENTS, _EARLY_GAMES = 2_000, 48
#: Then, up to so many events, this share of games looks ahead. It is slow, so at last few do.
_LOOKAHEAD_SHARES = ((10_000, 0.5), (80_000, 0.7), (math.inf, 0.1))
#: The share of games that go on from a rare position: while a landmark is unreached, and after.
_RESUMED_SHARE, _LATER_RESUMED_SHARE = 0.75, 0.5
#: Of those games, the share that aim at an unreached landmark, and that keep the earlier style.
_GOAL_SHARE, _SAME_STYLE_SHARE = 0.5, 0.5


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


def words_of(text: str) -> frozenset[str]:
    return frozenset(text.lower().split())


class Planner:
    def __init__(self, setups: Sequence[Setup], seed: int, *, resumes: bool) -> None:
        self._setups, self._resumes, self._random = setups, resumes, Random(seed)
        self._unreached = dict.fromkeys(setups[0].rules.landmarks())
        #: For each feature, the route there that left the largest share of its game still to play.
        self._routes: dict[Feature, tuple[float, StartingPoint]] = {}
        #: How many games have reached each feature, or gone on from it.
        self._visits: Counter[Feature] = Counter()

    def learn(
        self, start: StartingPoint, events: tuple[MoveOrDeal, ...], arrivals: Mapping[Feature, int]
    ) -> bool:
        """Take note of a game, and say whether it was the first to reach some feature."""
        is_novel = any(feature not in self._visits for feature in arrivals)
        for feature, length in arrivals.items():
            self._visits[feature] += 1
            if feature[0] == "landmarks":
                self._unreached.pop(feature[1], None)
            left = 1 - length / len(events)
            if left > (self._routes[feature][0] if feature in self._routes else 0):
                self._routes[feature] = left, replace(start, events=events[:length])
        return is_novel

    def plan(self, number: int, events_so_far: int) -> StartingPoint:
        """The start of the game with that number, from 0. The first ones try each set-up."""
        setups, random = self._setups, self._random
        is_early = events_so_far < _EARLY_EVENTS and number < _EARLY_GAMES
        lookahead_share = next(share for limit, share in _LOOKAHEAD_SHARES if events_so_far < limit)
        style = self._style(0 if is_early else lookahead_share)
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

    def _style(self, lookahead_share: float) -> Style:
        random, move_types = self._random, self._setups[0].rules.move_types
        spread = random.choice((0, 1, 2, 3))
        weights = tuple(random.lognormvariate(0, spread) for _ in move_types)
        styles = _LOOKAHEAD_STYLES if random.random() < lookahead_share else _QUICK_STYLES
        return Style(weights, *random.choice(styles), random.choice((1, 3, 10, 100)))

    def _from_a_rare_position(self, style: Style) -> StartingPoint:
        random, goal = self._random, frozenset[str]()
        weights: dict[Feature, float] = {one: self._visits[one] ** -2 for one in self._routes}
        if self._unreached and random.random() < _GOAL_SHARE:
            # "notebook on row 5" is a good place to start for "notebook on row 6".
            goal = words_of(random.choice(list(self._unreached)))
            shared = {one: len(goal & words_of(one[1])) for one in weights}
            most = max(shared.values())
            weights = {one: weight for one, weight in weights.items() if shared[one] == most}
        (feature,) = random.choices(list(weights), list(weights.values()))
        self._visits[feature] += 1
        _, route = self._routes[feature]
        # Starting a little earlier tries other ways through the rare position too.
        length = max(0, len(route.events) - random.choice((0, 0, 1, 4, 16, 64)))
        # The style that got this far is likely to get further.
        style = route.style if random.random() < _SAME_STYLE_SHARE else style
        return StartingPoint(route.setup, style, route.events[:length], goal)
