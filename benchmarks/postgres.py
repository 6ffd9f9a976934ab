"""Durable moves a second on PostgreSQL, beside `eventsourcing` on the same cluster.

    python -m benchmarks.postgres

It starts a cluster of its own in a temporary folder, with PostgreSQL's default durability. Each
writer is a process that plays a game of its own.
"""

import argparse
import multiprocessing
import time
from contextlib import ExitStack, closing
from functools import partial

from eventsourcing.application import Application
from psycopg.conninfo import conninfo_to_dict

import ludolog
from benchmarks.measuring import Comparison, interleave
from benchmarks.toy import Toy, ToyAggregate
from tests.cluster import Cluster

TARGETS = {1: 1.5, 4: 2.0}
MOVES = 500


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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    rounds = parser.parse_args().rounds
    with Cluster(durable=True) as cluster:
        for setting in ("fsync", "synchronous_commit"):
            assert cluster.sql(None, f"SHOW {setting}") == [("on",)]
        print(Comparison.HEADING)
        for processes in TARGETS:
            print(compare(cluster.database(), processes, rounds), flush=True)


if __name__ == "__main__":
    main()
