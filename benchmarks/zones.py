"""Random play of Haggle on zones, against the same game written by hand.

python -m benchmarks.zones
"""

import time
from functools import partial
from random import Random

import ludolog
from benchmarks.measuring import Comparison, interleave
from examples.haggle import by_hand, haggle

GAMES, ROUNDS = 100, 45


def microseconds_a_game(rules, players, rounds, random):
    """Both sides get equal generators, so they play the same games, and new ones each time."""
    began = time.process_time()
    for _ in range(GAMES):
        seed = random.getrandbits(64)
        position = ludolog.start(rules, players, seed=seed, options={"rounds": rounds})
        while seats := position.to_act:
            position = position.play(random.choice(position.legal_moves(seats[0])), seats[0])
    return (time.process_time() - began) * 1e6 / GAMES


def main():
    print(Comparison.HEADING)
    for players, rounds in ((2, 3), (3, 4)):
        sides = [
            partial(microseconds_a_game, module.Haggle(), players, rounds, Random(players))
            for module in (haggle, by_hand)
        ]
        work = f"Haggle for {players}, {rounds} rounds"
        print(Comparison(work, "CPU µs a game", *interleave(ROUNDS, *sides), at_most=2))


if __name__ == "__main__":
    main()
