"""How strong the bots are: `python -m benchmarks.bots [WORD ...]`.

The words pick the rows whose titles have them all. Each bot has every seat in turn, on the same
deals. Budgets are in iterations, so the results are the same anywhere; in a match of two searches
they are set so that today's takes no more CPU than release 2's. Intervals are at 95%.
"""

import argparse
import gc
import math
import time
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import ludolog
from benchmarks import release_2
from ludolog import bots
from ludolog.bots.searching import DEFAULT_ITERATIONS
from ludolog.bots.tally import wilson

SEED = 3_000_000
MOST_SECONDS = 1.0


class Player:
    """`greedy`, or `search` if it is given iterations."""

    def __init__(self, iterations=None, *, old=False):
        self.bots, self.old = release_2.module("bots") if old else bots, old
        self.bot = self.bots.Search(iterations=iterations) if iterations else self.bots.greedy
        self.name = ("release 2's " if old else "") + (
            f"search {iterations}" if iterations else "greedy"
        )
        self.seconds, self.scores, self.wins = [], [], []

    def choose(self, position, seat, seed):
        began = time.process_time()
        move = self.bots.choose(self.bot, position, seat, seed=seed)
        self.seconds.append(time.process_time() - began)
        return str(move)


class Row(NamedTuple):
    game: str
    players: int
    options: dict
    games: int
    #: Iterations, or None for `greedy`. With one budget, today's bot has every seat. With two,
    #: it meets release 2's. Then with one seat they each play the same deals alone.
    budgets: tuple

    @property
    def title(self):
        options = [name if name == "cards" else f"{name}={v}" for name, v in self.options.items()]
        kind = "search" if self.budgets[0] else "greedy"
        against = "old" if len(self.budgets) == 2 else "self"
        return " ".join([self.game, f"{self.players}p", *options, kind, against])


def own_cards():
    """Unlike the stand-in cards, and unlike those of the training: each colour is as common."""
    random = Random(SEED)
    return ["/".join("".join(random.choices("BGR", k=3)) for _ in "12") for _ in range(17)]


GREEDY = None, None
ROWS = [
    Row("arnak", 2, {}, 60, (None,)),
    Row("arnak", 2, {}, 16, (DEFAULT_ITERATIONS,)),
    Row("arnak", 1, {"difficulty": 3}, 16, (40,)),
    Row("arnak", 1, {"difficulty": 5}, 16, (40,)),
    Row("arnak", 2, {}, 14, (14, 30)),
    Row("tikal", 2, {}, 24, (11, 18)),
    Row("rune", 2, {}, 200, (40, 48)),
    Row("arnak", 2, {"side": "snake"}, 16, GREEDY),
    Row("arnak", 4, {}, 16, GREEDY),
    Row("arnak", 1, {"difficulty": 3}, 30, GREEDY),
    Row("tikal", 2, {"mode": "auction"}, 16, GREEDY),
    Row("tikal", 4, {}, 16, GREEDY),
    Row("rune", 1, {}, 200, GREEDY),
    Row("rune", 4, {}, 200, GREEDY),
    Row("rune", 2, {"grand_master": True}, 200, GREEDY),
    Row("rune", 2, {"cards": own_cards()}, 600, GREEDY),
]


def play(row, seated, seed):
    """One game, kept in step in both releases."""
    positions = {False: ludolog.start(row.game, row.players, seed=seed, options=row.options)}
    if any(player.old for player in seated):
        positions[True] = release_2.start(row.game, row.players, seed, row.options)
    while not positions[False].is_over:
        (seat,) = positions[False].to_act
        move = seated[seat].choose(positions[seated[seat].old], seat, seed)
        positions = {old: position.play(move) for old, position in positions.items()}
    scores, winners = positions[False].scores, positions[False].winners
    for player in dict.fromkeys(seated):
        seats = [seat for seat, one in enumerate(seated) if one is player]
        player.scores.append(fmean(scores[seat] for seat in seats))
        player.wins.append(sum(seat in winners for seat in seats) / max(1, len(winners)))


def mean_of(values):
    return f"{fmean(values):.1f} ± {1.96 * stdev(values) / math.sqrt(len(values)):.1f}"


def share_of(wins):
    low, high = wilson(sum(wins), len(wins))
    return f"{fmean(wins):.0%} ({low * 100:.0f}-{high:.0%})"


def measure(row, seed):
    players = [Player(budget, old=bool(place)) for place, budget in enumerate(row.budgets)]
    each = len(players)
    for number in range(row.games * (each if row.players == 1 else 1)):
        seated = [players[(number + seat) % each] for seat in range(row.players)]
        play(row, seated, seed + number // each)
    has_wins = each == 2 if row.players > 1 else row.game == "arnak"
    cells = [
        " against ".join(player.name for player in players),
        str(row.games),
        "; ".join(share_of(one.wins) for one in players[: 1 + (row.players == 1)] if has_wins),
        "; ".join(mean_of(player.scores) for player in players),
        "; ".join(f"{1000 * fmean(player.seconds):.1f}" for player in players),
    ]
    print(f"| {row.title} | {' | '.join(cells)} |", flush=True)


def slowest_move(game, seed):
    """The CPU seconds of `search` at its default budget, at ten points of a game for four."""
    position, line = ludolog.start(game, 4, seed=seed), []
    while not position.is_over:
        line.append(position)
        position = position.play(bots.choose("greedy", position, seed=seed))
    player = Player(DEFAULT_ITERATIONS)
    for tenth in range(10):
        player.choose(line[(2 * tenth + 1) * len(line) // 20], None, seed)
    return max(player.seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="such as: arnak search. Or only: time")
    parser.add_argument("--games", type=int, help="one length for every row")
    parser.add_argument("--iterations", type=int, nargs=2, help="today's and release 2's")
    parser.add_argument("--seed", type=int, default=SEED)
    asked = parser.parse_args()
    if asked.words == ["time"]:
        slowest = {game: slowest_move(game, asked.seed) for game in ("arnak", "rune", "tikal")}
        print("; ".join(f"{game} {seconds:.2f} s" for game, seconds in slowest.items()))
        raise SystemExit(max(slowest.values()) > MOST_SECONDS)
    rows = [row for row in ROWS if set(asked.words) <= set(row.title.split())]
    if not rows:
        parser.error("no row has those words: " + "; ".join(row.title for row in ROWS))
    gc.set_threshold(100_000)  # or one bot would pay for collecting the other's garbage
    print("| Row | Bots | Games | Wins | Mean scores | CPU ms a move |\n" + "|---" * 6 + "|")
    for row in rows:
        budgets = asked.iterations if asked.iterations and row.budgets[0] else row.budgets
        row = row._replace(games=asked.games or row.games, budgets=budgets[: len(row.budgets)])
        measure(row, asked.seed)
    print(f"\n{time.process_time():.0f} CPU seconds.")


if __name__ == "__main__":
    main()
