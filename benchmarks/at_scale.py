"""ludolog on long and deeply branched games, beside itself on a short one."""

import tracemalloc
from collections import deque
from functools import partial
from itertools import count
from random import Random
from statistics import mean

import ludolog
from benchmarks.measuring import Comparison, interleave, seconds
from benchmarks.toy import Toy, record

TRIES = 10


def stored(folder, moves, nested_branches=0):
    path = folder / f"{moves}-{nested_branches}.db"
    if not path.exists():
        with ludolog.open(path, rules=[Toy()]) as store:
            store.import_record(record(moves, nested_branches), "g")
    return path


def time_travel(folder, rounds):
    """Each try opens the file anew, so nothing is remembered from the one before."""
    random, names = Random(1), (f"side-{n}" for n in count())
    games = [
        (stored(folder, 1_000), "main", 1_000),
        (stored(folder, 100_000), "main", 100_000),
        (stored(folder, 1_000, 2_000), "b2000", 3_000),
    ]

    def open_it(path, branch, plies):
        stores = []

        def work():
            stores.append(ludolog.open(path, rules=[Toy()]))
            assert stores[0].game("g", branch).position.ply == plies

        spent = seconds(work)
        stores[0].close()
        return spent

    def on_a_fresh_handle(act, path, branch, plies):
        with ludolog.open(path, rules=[Toy()]) as store:
            # The first write after opening also creates the write-ahead file.
            if act is not seek:
                store.create("toy")
            return act(store.game("g", branch), random.randrange(plies))

    def seek(game, ply):
        return seconds(lambda: game.at(ply))

    def undo(game, ply):
        spent = seconds(game.undo)
        game.redo()
        return spent

    def branch(game, ply):
        return seconds(lambda: game.branch(next(names), at=ply))

    acts = {act.__name__.title(): partial(on_a_fresh_handle, act) for act in (seek, undo, branch)}
    for name, act in {"Open": open_it, **acts}.items():
        sides = [
            partial(lambda a, g: 1e6 * mean(a(*g) for _ in range(TRIES)), act, g) for g in games
        ]
        short, long, nested = interleave(2 * rounds, *sides)
        yield Comparison(f"{name} at 100,000 events", "µs", long, short, at_most=1.5)
        yield Comparison(f"{name} under 2,000 nested branches", "µs", nested, short, at_most=1.5)


def idle_branch(folder, rounds):
    """`main` has ten moves, and another branch has gone on from there."""

    def built(moves):
        with ludolog.open(path := folder / f"idle-{moves}.db", rules=[Toy()]) as store:
            store.import_record(record(10) + "\nbranch busy from main" + "\nadd 1" * moves, "g")
            store.game("g", "busy").play("add 1")
        return path

    def on_a_new_store(work, path):
        with ludolog.open(path, rules=[Toy()]) as store:
            return 1e6 * seconds(lambda: work(store.game("g")))

    paths = built(100_000), built(1_000)
    works = {
        "Open an idle `main`": lambda game: game.position,
        "`branches()`": ludolog.Game.branches,
    }
    for name, work in works.items():
        times = interleave(TRIES * rounds, *(partial(on_a_new_store, work, path) for path in paths))
        yield Comparison(
            f"{name} beside 100,000 events of another branch", "µs", *times, at_most=1.5
        )


def memory(folder, rounds):
    def peak(work, moves):
        with ludolog.open(stored(folder, moves), rules=[Toy()]) as store:
            tracemalloc.start()
            work(store)
            _, highest = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        return highest / 1024

    works = {
        "replay": lambda store: deque(store.game("g").replay(), maxlen=0),
        "verify": lambda store: store.verify(),
    }
    for name, work in works.items():
        peaks = interleave(1, partial(peak, work, 100_000), partial(peak, work, 10_000))
        yield Comparison(f"Peak memory of {name} at 100,000 events", "KiB", *peaks, at_most=1.5)
