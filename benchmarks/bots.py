"""How `search` fares against `random` and `greedy`: `python -m benchmarks.bots [GAME ...]`.

Two players, with seats rotated. The budgets are in iterations, so the wins are the same anywhere.
"""

import argparse
import sys
import time

from ludolog import bots

#: For each game and rival: search's iterations, and the number of games.
PLAN = {
    "rune": {"random": (10, 100), "greedy": (120, 100)},
    "tikal": {"random": (3, 40), "greedy": (16, 40)},
    "arnak": {"random": (6, 40), "greedy": (40, 40)},
}
LEAST_WIN_RATE, MOST_SECONDS = 0.9, 1.0


class Timed:
    def __init__(self, bot):
        self.bot, self.seconds = bot, []

    def __call__(self, position, seat, random):
        began = time.process_time()
        move = self.bot(position, seat, random)
        self.seconds.append(time.process_time() - began)
        return move


def measure(game, rival, iterations, games, seed):
    """Print one row, and say whether it meets the targets."""
    search = Timed(bots.Search(iterations=iterations))
    played = bots.simulate(game, [("search", search), rival], games=games, seed=seed)
    standings = {one.name: one for one in played.by_bot}
    ours, theirs = standings["search"], standings[rival]
    low, high = ours.interval
    print(
        f"| {game} | {rival} | {iterations} | {games} | {ours.win_rate:.1%} "
        f"| {low * 100:.1f}-{high:.1%} | {ours.scores.mean:.1f} to {theirs.scores.mean:.1f} "
        f"| {sum(search.seconds) / len(search.seconds):.3f} | {max(search.seconds):.3f} |",
        flush=True,
    )
    strong = rival != "random" or ours.win_rate >= LEAST_WIN_RATE
    return strong and max(search.seconds) <= MOST_SECONDS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", help=f"any of {', '.join(PLAN)}; all by default")
    parser.add_argument("--iterations", type=int, help="one budget for every match")
    parser.add_argument("--games", type=int, help="one length for every match")
    parser.add_argument("--seed", type=int, default=2024)
    asked = parser.parse_args()
    if unknown := set(asked.rules) - set(PLAN):
        parser.error(f"no such game: {', '.join(sorted(unknown))}")
    print(
        "| Game | Rival | Iterations | Games | Wins | 95% interval | Mean scores "
        "| CPU s a move | Slowest |\n" + "|---" * 9 + "|"
    )
    met = [
        measure(game, rival, asked.iterations or iterations, asked.games or games, asked.seed)
        for game in asked.rules or PLAN
        for rival, (iterations, games) in PLAN[game].items()
    ]
    print(f"\n{time.process_time():.0f} CPU seconds. Targets {'met' if all(met) else 'missed'}.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
