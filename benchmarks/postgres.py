"""PostgreSQL: durable play beside `eventsourcing`, and long reads beside SQLite.

    python -m benchmarks.postgres

It starts a cluster of its own in a temporary folder, with PostgreSQL's default durability. Each
writer is a process that plays a game of its own.
"""

import argparse
import multiprocessing
import os
import time
from contextlib import ExitStack, closing
from functools import partial
from random import Random
from statistics import median

from eventsourcing.application import Application
from psycopg.conninfo import conninfo_to_dict

import ludolog
from benchmarks.measuring import Comparison, interleave, seconds
from benchmarks.toy import Toy, ToyAggregate, record
from tests.cluster import Cluster

TARGETS = {1: 2.0, 4: 2.5}
MOVES = 200
GAMES, BRANCHES = 10_000, 500


def peer_application(url):
    given = conninfo_to_dict(url)
    env = {f"POSTGRES_{name.upper()}": value for name, value in given.items()}
    return closing(Application(env={"PERSISTENCE_MODULE": "eventsourcing.postgres", **env}))


def writer(url, orders):
    """Makes its moves through the library that each order names, and checks them at the end."""
    with ludolog.open(url, rules=[Toy()]) as store, peer_application(url) as app:
        game, aggregate = store.create("toy"), ToyAggregate()

        def peer(amount):
            aggregate.add(amount)
            app.save(aggregate)

        moves = {"ludolog": lambda amount: game.play(f"add {amount}"), "peer": peer}
        orders.send("ready")
        while side := orders.recv():
            for n in range(MOVES):
                moves[side](1 + n % 3)
            orders.send("done")
        with ludolog.open(url, rules=[Toy()]) as again:
            stored = again.game(game.name).position.state.total
        orders.send(stored == app.repository.get(aggregate.id).total)


def rate(writers, side):
    began = time.perf_counter()
    for orders in writers:
        orders.send(side)
    for orders in writers:
        orders.recv()
    return MOVES * len(writers) / (time.perf_counter() - began)


def compare(url, processes, rounds):
    context, writers = multiprocessing.get_context("spawn"), []
    with ExitStack() as running:
        for _ in range(processes):
            ours, theirs = context.Pipe()
            process = context.Process(target=writer, args=(url, theirs))
            process.start()
            theirs.close()
            running.callback(process.join)
            writers.append(running.enter_context(ours))
            ours.recv()
        rates = interleave(rounds, *(partial(rate, writers, side) for side in ("ludolog", "peer")))
        for orders in writers:
            orders.send(None)
            assert orders.recv(), "both sides must have stored the same moves"
    work = f"Durable play on PostgreSQL, {processes} {'process' if processes == 1 else 'processes'}"
    return Comparison(work, "moves/s", *rates, at_least=TARGETS[processes])


def long_reads(cluster, rounds):
    """The same store on both databases. Each try opens it anew, so nothing is remembered."""

    def games(store):
        assert len(store.games()) == GAMES

    def lines(store):
        assert len(store.game("tree").tree()) == BRANCHES + 1

    def milliseconds(work, location):
        with ludolog.open(location, rules=[Toy()]) as store:
            return 1000 * seconds(partial(work, store))

    file, url = cluster.folder / "club.db", cluster.url()
    with ludolog.open(file, rules=[Toy()], synchronous="normal") as store:
        store.import_record(record(100, BRANCHES), "tree")
        for number in range(1, GAMES):
            game = store.create("toy", players=[f"Player {number % 50}", "Bo"])
            game.play("add 1")
            if number % 2:
                game.seat(0).resign()
    ludolog.restore(file, url)
    for name, work in (
        (f"List {GAMES:,} games", games),
        (f"The lines of {BRANCHES} branches", lines),
    ):
        times = interleave(rounds, *(partial(milliseconds, work, place) for place in (url, file)))
        yield Comparison(f"{name} on PostgreSQL, beside SQLite", "ms", *times, at_most=2)


def mover(url, name, clock):
    with ludolog.open(url, rules=[Toy()]) as store:
        game, random = store.game(name), Random(1)
        while clock.recv():
            time.sleep(random.uniform(0, 0.05))
            game.play("add 1")
            clock.send(time.monotonic())


def feed_delays(url, moves):
    """Milliseconds from a move's return in one process to a waiting reader's in another."""
    context = multiprocessing.get_context("spawn")
    with ludolog.open(url, rules=[Toy()]) as store:
        ours, theirs = context.Pipe()
        process = context.Process(target=mover, args=(url, store.create("toy").name, theirs))
        process.start()
        cursor = store.cursor
        try:
            for _ in range(moves):
                ours.send(True)
                (change,) = store.changes(cursor, wait=60)
                heard, cursor = time.monotonic(), change.cursor
                yield 1000 * (heard - ours.recv())
        finally:
            ours.send(False)
            process.join()


def flush_time(cluster):
    """Both sides pay it once for each move, so a slow disk brings a lone writer's ratio near 1."""
    with (cluster.folder / "flushed").open("wb", buffering=0) as file:
        file.write(bytes(8192))

        def flush():
            os.pwrite(file.fileno(), os.urandom(8192), 0)
            os.fdatasync(file.fileno())

        return 1000 * median(seconds(flush) for _ in range(200))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    with Cluster(durable=True) as cluster:
        for setting in ("fsync", "synchronous_commit"):
            assert cluster.sql(None, f"SHOW {setting}") == [("on",)]
        print(Comparison.HEADING)
        for processes in TARGETS:
            print(compare(cluster.database(), processes, rounds), flush=True)
        for comparison in long_reads(cluster, max(1, rounds // 3)):
            print(comparison, flush=True)
        delays = sorted(feed_delays(cluster.database(), 10 * rounds))
        print(
            f"\nA waiting reader hears of another process's move in {median(delays):.0f} ms, and "
            f"at worst in {delays[-1]:.0f} ms (target 100)."
        )
        print(f"A flush of this disk takes {flush_time(cluster):.2f} ms.")


if __name__ == "__main__":
    main()
