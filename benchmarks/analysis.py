"""Does `analyse` find a planted mistake? `python -m benchmarks.analysis [GAME ...]`.

Two `greedy` bots play, but one move, picked at random, is replaced by a random one. The plant
stands if it throws away 8 points or more. That is measured without the analyser and without its
estimates: the game is played to its end from both moves, under the same deals, and the final
scores are compared. A few such pairs screen a plant, and further pairs alone give its loss.

`analyse` then judges both seats' decisions. It has found the plant if the decision that holds it
is among the three costliest; a tie counts against it. The bots' own mistakes stay in the game.
"""

import argparse
import sys
import time
from random import Random
from statistics import fmean

import ludolog
from ludolog import bots

#: For each game: how many to play, and the last share of its moves in which to plant. The games
#: of Arnak and Tikal are long, and from an early move their final scores are too noisy to measure.
PLAN = {"rune": (20, 1.0), "arnak": (18, 0.35), "tikal": (12, 0.2)}
LEAST_LOSS, SCREENING_PAIRS, MEASURING_PAIRS = 8, 4, 12
TRIES_IN_A_GAME = 60
TOP, LEAST_SHARE_FOUND = 3, 0.8


def play_on(position, random):
    """Each position and the move that `greedy` makes there, and then the final position."""
    line = []
    while not position.is_over:
        move = bots.greedy(position, position.to_act[0], random)
        line.append((position, move))
        position = position.play(move)
    return line, position


def final_loss(position, good, bad, random):
    """How much smaller the mover's final lead is after the bad move, in one pair of games."""
    seat, seed = position.to_act[0], random.getrandbits(64)
    world = position.resample(seat, seed)
    ends = [play_on(world.play(move), Random(seed))[1].scores for move in (good, bad)]
    leads = [scores[seat] - scores[1 - seat] for scores in ends]
    return leads[0] - leads[1]


def measured_loss(position, good, bad, random):
    """The mean loss, or 0 if the move does not pass the screening."""
    screening = []
    for _ in range(SCREENING_PAIRS):
        screening.append(final_loss(position, good, bad, random))
        if fmean(screening) < LEAST_LOSS:
            return 0
    return fmean(final_loss(position, good, bad, random) for _ in range(MEASURING_PAIRS))


def plant(store, rules, name, random):
    """Store a game with one planted move. Gives that move's number and its loss."""
    while True:
        seed = random.getrandbits(64)
        line, _ = play_on(ludolog.start(rules, 2, seed=seed), random)
        late = line[-round(len(line) * PLAN[rules][1]) :]
        choices = [(position, move) for position, move in late if len(position.legal_moves()) > 1]
        for position, good in random.choices(choices, k=TRIES_IN_A_GAME):
            bad = random.choice([move for move in position.legal_moves() if move != good])
            if (loss := measured_loss(position, good, bad, random)) >= LEAST_LOSS:
                rest, _ = play_on(position.play(bad), random)
                game = store.create(rules, name, players=2, seed=seed)
                for _, move in [*line[: position.ply], (position, bad), *rest]:
                    game.play(move)
                return position.ply + 1, loss


def place_of(decisions, ply):
    """Where the decision that holds that move stands among them all, from 1, and its estimate."""
    (planted,) = [one for one in decisions if one.ply <= ply < one.ply + len(one.played)]
    return sum(one.points_lost >= planted.points_lost for one in decisions), planted.points_lost


def measure(rules, games, seed, iterations):
    """Print one row, and give the number of plants that were found."""
    rows = []
    with ludolog.open(":memory:") as store:
        for number in range(games):
            name = f"game-{number}"
            ply, loss = plant(store, rules, name, Random(f"{seed} {rules} {number}"))
            began = time.process_time()
            decisions = bots.analyse(store.game(name), iterations=iterations)
            seconds = time.process_time() - began
            rows.append((*place_of(decisions, ply), loss, len(decisions), seconds))
    places, estimates, losses, lengths, seconds = zip(*rows, strict=True)
    found = sum(place <= TOP for place in places)
    print(
        f"| {rules} | {games} | {found} | {places.count(1)} "
        f"| {sum(min(1, TOP / length) for length in lengths):.1f} | {fmean(lengths):.0f} "
        f"| {fmean(losses):.1f} | {fmean(estimates):.1f} | {fmean(seconds):.1f} |",
        flush=True,
    )
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", help=f"any of {', '.join(PLAN)}; all by default")
    parser.add_argument("--iterations", type=int, help="the budget for each decision")
    parser.add_argument("--games", type=int, help="how many of each")
    parser.add_argument("--seed", type=int, default=2024)
    asked = parser.parse_args()
    if unknown := set(asked.rules) - set(PLAN):
        parser.error(f"no such game: {', '.join(sorted(unknown))}")
    print(
        "| Game | Games | In the top three | First | Top three by chance | Decisions a game "
        "| Mean loss | Mean estimate | CPU s a game |\n" + "|---" * 9 + "|"
    )
    games = {rules: asked.games or PLAN[rules][0] for rules in asked.rules or PLAN}
    found = sum(measure(rules, n, asked.seed, asked.iterations) for rules, n in games.items())
    met = found >= LEAST_SHARE_FOUND * sum(games.values())
    print(
        f"\nFound {found} of {sum(games.values())}, in {time.process_time():.0f} CPU seconds "
        f"with the planting. Target {'met' if met else 'missed'}."
    )
    sys.exit(not met)


if __name__ == "__main__":
    main()
