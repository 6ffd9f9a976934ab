"""Win rates and scores over many finished games, by player and by seat."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

_Z_95 = statistics.NormalDist().inv_cdf(0.975)


class FinalScores(NamedTuple):
    """How one game ended."""

    players: Sequence[str]
    scores: Sequence[int]
    winners: Sequence[int]
    plies: int


class Spread(BaseModel):
    mean: float
    stdev: float
    min: int
    median: float
    max: int
    #: How often each value came up.
    counts: dict[int, int]

    @classmethod
    def of(cls, counts: Counter[int]) -> "Spread":
        values = sorted(counts.elements())
        return cls(
            mean=statistics.fmean(values),
            stdev=statistics.stdev(values) if len(values) > 1 else 0,
            min=values[0],
            median=statistics.median(values),
            max=values[-1],
            counts=dict(sorted(counts.items())),
        )


class Standing(BaseModel):
    """One player's or one seat's results. The winners of a game split its one win."""

    name: str
    games: int
    wins: float
    win_rate: float
    #: The 95% confidence interval of the win rate.
    interval: tuple[float, float]
    scores: Spread


class Summary(BaseModel):
    games: int
    plies: Spread
    by_player: list[Standing]
    by_seat: list[Standing]


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which holds up for few games and for rates near 0 or 1."""
    square = _Z_95**2
    centre = (wins + square / 2) / (games + square)
    reach = _Z_95 * math.sqrt(max(0, wins * (1 - wins / games)) + square / 4) / (games + square)
    return (centre - reach if wins else 0.0), (centre + reach if wins < games else 1.0)


class _Totals:
    def __init__(self) -> None:
        self._games, self._wins = 0, 0.0
        self._scores: Counter[int] = Counter()

    def add(self, final: FinalScores, seats: list[int]) -> None:
        # A player in several seats has still played one game: its seats' luck is not independent.
        self._games += 1
        self._wins += sum(seat in final.winners for seat in seats) / (len(final.winners) or 1)
        self._scores.update(final.scores[seat] for seat in seats)

    def standing(self, name: str) -> Standing:
        games, wins = self._games, round(self._wins, 6)
        return Standing(
            name=name,
            games=games,
            wins=wins,
            win_rate=wins / games,
            interval=wilson(wins, games),
            scores=Spread.of(self._scores),
        )


class Tally:
    def __init__(self) -> None:
        self._plies: Counter[int] = Counter()
        self._players: defaultdict[str, _Totals] = defaultdict(_Totals)
        self._seats: defaultdict[int, _Totals] = defaultdict(_Totals)

    def add(self, final: FinalScores) -> None:
        self._plies[final.plies] += 1
        held: defaultdict[str, list[int]] = defaultdict(list)
        for seat, name in enumerate(final.players):
            self._seats[seat].add(final, [seat])
            held[name].append(seat)
        for name, seats in held.items():
            self._players[name].add(final, seats)

    def summary(self) -> Summary:
        """Of at least one game. The players come best first."""
        players = [totals.standing(name) for name, totals in self._players.items()]
        return Summary(
            games=self._plies.total(),
            plies=Spread.of(self._plies),
            by_player=sorted(players, key=lambda one: (-one.win_rate, -one.scores.mean, one.name)),
            by_seat=[totals.standing(str(seat)) for seat, totals in self._seats.items()],
        )
