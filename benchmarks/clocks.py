"""What clocks and the witness cost, in a large store beside a small one."""

from functools import partial
from random import Random
from unittest.mock import patch

import ludolog
from benchmarks.against_peers import random_game
from benchmarks.measuring import Comparison, interleave, seconds
from benchmarks.toy import Toy

SIZES = (100_000, 1_000)


def mean_time(work):
    return 1e6 * seconds(lambda: [work() for _ in range(20)]) / 20


def clocks(folder, rounds):
    """Each store has that many games with running clocks, and one of them has that many moves."""

    def built(size):
        with ludolog.open(path := folder / f"{size}.db", rules=[Toy()], synchronous="normal") as db:
            long = db.create("toy", "long", clock="30d+1s")
            for _ in range(size):
                db.create("toy", clock="30d")
                long.play("add 1")
        return path

    def on_a_new_store(path, work):
        with ludolog.open(path, rules=[Toy()]) as store:
            return work(store)

    works = {
        "`enforce_clocks()` with nothing due, 100,000 games": lambda s: mean_time(s.enforce_clocks),
        "The first `status()` of a clocked game, 100,000 events": lambda store: (
            1e6 * seconds(store.game("long").seat(0).status)
        ),
    }
    paths = list(map(built, SIZES))
    for name, work in works.items():
        sides = [partial(on_a_new_store, path, work) for path in paths]
        yield Comparison(name, "µs", *interleave(5 * rounds, *sides), at_most=1.5)


def witness(folder, rounds):
    """The same durable moves, with the witness and with it left empty."""
    with ludolog.open(folder / "witness.db") as store:

        def play(rules, seed, moves):
            game = store.create(rules, players=2, seed=seed)
            return 1e6 * seconds(lambda: [game.play(move) for move in moves]) / len(moves)

        def without(*game):
            with patch("ludolog.history.witness.of", lambda code, position: code):
                return play(*game)

        for rules in ("rune", "tikal", "arnak"):
            seed = Random(rules).randrange(10**6)
            game = rules, seed, [*random_game(rules, 2, seed)]
            times = interleave(rounds, partial(play, *game), partial(without, *game))
            yield Comparison(f"A durable move of {rules}, beside one with no witness", "µs", *times)
