"""Does `analyse` find a planted mistake? `python -m benchmarks.analysis [GAME ...]`.

Two `greedy` bots play, but one move of the second half, picked at random, is replaced by a random
one, and the bot finishes that decision as well as it can. The plant stands if the decision then
throws away 8 points or more. Another bot than the analyser's judges that: release 2's `greedy`
plays the game to its end after each of the two decisions, under the same deals, and the final
scores are compared. A few such pairs screen a plant, and further pairs alone give its loss.

`analyse` then judges both seats' decisions. It has found the plant if the decision that holds it
is among the three costliest; a tie counts against it. The bots' own mistakes stay in the game.
"""

import argparse
import gc
import sys
import time
from functools import reduce
from random import Random
from statistics import fmean

import ludolog
from benchmarks import release_2
from benchmarks.bots import SEED, share_of
from ludolog import bots
from ludolog.bots.playouts import ends_decision
from ludolog.projections.position import advance
from ludolog.rules import Played

GAMES = {"rune": 20, "arnak": 12, "tikal": 16}
LEAST_LOSS, SCREENING_PAIRS, MEASURING_PAIRS = 8, 4, 12
TRIES_IN_A_GAME = 60
TOP, LEAST_SHARE_FOUND = 3, 0.8


def play_on(greedy, position, random):
    """Each position and the move that the bot makes there, and then the final position."""
    line = []
    while not position.is_over:
        moves = position.legal_moves()
        move = greedy(position, position.to_act[0], random) if len(moves) > 1 else moves[0]
        line.append((position, move))
        position = position.play(move)
    return line, position


def decision(position, move, random):
    """A move, and those with which `greedy` follows it until its turn ends or it learns something.

    Left to the judge, these would be worse, and its loss would not be that of the stored game.
    """
    seat, moves = position.to_act[0], [move]
    while True:
        event = Played(seat, moves[-1])
        before, position = position, advance(position, event)
        if ends_decision(before, event, position, len(moves)):
            return moves
        moves.append(bots.greedy(position, seat, random))


def after(position, moves):
    return reduce(lambda position, move: position.play(str(move)), moves, position)


def final_loss(position, good, bad, random):
    """How much smaller the mover's final lead is after the bad moves, in one pair of games."""
    seat, seed = position.to_act[0], random.getrandbits(64)
    world, judge = position.resample(seat, seed), release_2.module("bots").greedy
    ends = [play_on(judge, after(world, moves), Random(seed))[1].scores for moves in (good, bad)]
    leads = [scores[seat] - scores[1 - seat] for scores in ends]
    return leads[0] - leads[1]


def measured_loss(position, good, bad, random):
    """The mean loss, or 0 if the decision does not pass the screening."""
    screening = []
    for _ in range(SCREENING_PAIRS):
        screening.append(final_loss(position, good, bad, random))
        if fmean(screening) < LEAST_LOSS:
            return 0
    return fmean(final_loss(position, good, bad, random) for _ in range(MEASURING_PAIRS))


def plant(store, rules, name, random):
    """Store a game with one planted move. Gives its number, its loss and how late it is."""
    while True:
        seed = random.getrandbits(64)
        line, _ = play_on(bots.greedy, ludolog.start(rules, 2, seed=seed), random)
        judges = [release_2.start(rules, 2, seed)]
        for _, move in line:
            judges.append(judges[-1].play(str(move)))
        late = line[len(line) // 2 :]
        choices = [(position, move) for position, move in late if len(position.legal_moves()) > 1]
        for position, chosen in random.choices(choices, k=TRIES_IN_A_GAME):
            other = random.choice([move for move in position.legal_moves() if move != chosen])
            good, bad = (decision(position, move, random) for move in (chosen, other))
            if (loss := measured_loss(judges[position.ply], good, bad, random)) >= LEAST_LOSS:
                rest, _ = play_on(bots.greedy, after(position, bad), random)
                game = store.create(rules, name, players=2, seed=seed)
                before = [move for _, move in line[: position.ply]]
                for move in [*before, *bad, *(move for _, move in rest)]:
                    game.play(move)
                return position.ply + 1, loss, position.ply / len(line)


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
            ply, loss, late = plant(store, rules, name, Random(f"{seed} {rules} {number}"))
            began = time.process_time()
            decisions = bots.analyse(store.game(name), iterations=iterations)
            seconds = time.process_time() - began
            rows.append((*place_of(decisions, ply), loss, late, len(decisions), seconds))
    places, estimates, losses, lates, lengths, seconds = zip(*rows, strict=True)
    found = sum(place <= TOP for place in places)
    print(
        f"| {rules} | {games} | {found}: {share_of([place <= TOP for place in places])} "
        f"| {places.count(1)} | {min(lates):.0%} to {max(lates):.0%} "
        f"| {sum(min(1, TOP / length) for length in lengths):.1f} | {fmean(lengths):.0f} "
        f"| {fmean(losses):.1f} | {fmean(estimates):.1f} | {fmean(seconds):.1f} |",
        flush=True,
    )
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", help=f"any of {', '.join(GAMES)}; all by default")
    parser.add_argument("--iterations", type=int, help="the budget for each decision")
    parser.add_argument("--games", type=int, help="how many of each")
    parser.add_argument("--seed", type=int, default=SEED)
    asked = parser.parse_args()
    if unknown := set(asked.rules) - set(GAMES):
        parser.error(f"no such game: {', '.join(sorted(unknown))}")
    print(
        "| Game | Games | In the top three | First | Planted at | Top three by chance "
        "| Decisions a game | Mean loss | Mean estimate | CPU s a game |\n" + "|---" * 10 + "|"
    )
    gc.set_threshold(100_000)
    games = {rules: asked.games or GAMES[rules] for rules in asked.rules or GAMES}
    found = sum(measure(rules, n, asked.seed, asked.iterations) for rules, n in games.items())
    met = found >= LEAST_SHARE_FOUND * sum(games.values())
    print(
        f"\nFound {found} of {sum(games.values())}, in {time.process_time():.0f} CPU seconds "
        f"with the planting. Target {'met' if met else 'missed'}."
    )
    sys.exit(not met)


if __name__ == "__main__":
    main()
