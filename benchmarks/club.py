"""Finding and following games in a club of 100,000, beside one of 1,000."""

import multiprocessing
import time
from functools import partial
from random import Random
from statistics import median

import ludolog
from benchmarks.measuring import Comparison, interleave, seconds
from benchmarks.toy import Toy

MEMBERS = 20
UNFINISHED = 200
PAGE = 50


def build_club(path, games):
    """Toy games among 20 members, of which 200, spread through the list, are unfinished."""

    def record(number):
        players = f"M{number % MEMBERS}, M{(number // MEMBERS + number + 1) % MEMBERS}x"
        unfinished = number // MEMBERS % (games // UNFINISHED) == 0
        return f"rules: toy\nplayers: {players}\nadd 1\nadd 2\n" + (
            "" if unfinished else "! resigned 0\n"
        )

    with ludolog.open(path, rules=[Toy()], synchronous="normal") as store:
        for first in range(0, games, 1000):
            store.import_records("".join(map(record, range(first, first + 1000))))
    return path


def finding_games(folder, rounds):
    random, sizes = Random(1), (100_000, 1_000)
    stores = [ludolog.open(build_club(folder / f"{n}.db", n), rules=[Toy()]) for n in sizes]

    def awaited(store, games):
        assert len(store.games(awaiting=f"M{random.randrange(MEMBERS)}")) == UNFINISHED // MEMBERS

    def page(store, games):
        assert len(store.games(after=random.randrange(games - PAGE), limit=PAGE)) == PAGE

    cursors = {store: store.cursor for store in stores}

    def idle_poll(store, games):
        assert store.changes(cursors[store]) == []

    def mean_time(work, store, games):
        return 1e6 * seconds(lambda: [work(store, games) for _ in range(20)]) / 20

    works = {
        "A player's awaited games": awaited,
        "A page of the list": page,
        "An idle poll of the feed": idle_poll,
    }
    for name, work in works.items():
        sides = [partial(mean_time, work, *side) for side in zip(stores, sizes, strict=True)]
        yield Comparison(f"{name}, 100,000 games", "µs", *interleave(rounds, *sides), at_most=1.5)
    for store in stores:
        store.close()


def move_now_and_then(path, moves, times):
    random = Random(2)
    with ludolog.open(path, rules=[Toy()]) as store:
        for _ in range(moves):
            time.sleep(0.05 + random.random() / 20)
            times.put(time.time())
            store.game("g").play("add 1")


def hearing(folder, rounds):
    """From the start of another process's move until a waiting reader has it: the slowest."""
    context, moves = multiprocessing.get_context("spawn"), 4 * rounds
    with ludolog.open(path := folder / "hearing.db", rules=[Toy()]) as store:
        store.create("toy", "g")
        cursor, times, delays = store.cursor, context.Queue(), []
        (mover := context.Process(target=move_now_and_then, args=(path, moves, times))).start()
        for _ in range(moves):
            (change,) = store.changes(cursor, limit=1, wait=60)
            heard, cursor = time.time(), change.cursor
            delays.append(1000 * (heard - times.get()))
        mover.join()
    work = f"A waiting reader hears of a move (slowest; median {median(delays):.0f}), beside 100 ms"
    yield Comparison(work, "ms", [max(delays)], [100], at_most=1.0)
