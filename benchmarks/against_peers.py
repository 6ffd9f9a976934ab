"""ludolog beside `eventsourcing`, `catanatron` and an empty Typer command."""

import compileall
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random

import catanatron
from eventsourcing.application import Application

import ludolog
from benchmarks.measuring import Comparison, interleave, seconds
from benchmarks.toy import Toy, ToyAggregate, amount

WRITES = 200
REPLAYED = 5_000


def peer_application(path):
    app = Application(
        env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    )
    with app.recorder.datastore.get_connection(commit=False) as connection:
        cursor = connection.cursor()
        for pragma, wanted in (("journal_mode", "wal"), ("synchronous", 2)):
            cursor.execute(f"PRAGMA {pragma}")
            assert cursor.fetchone()[0] == wanted, "the peer must run with WAL and FULL too"
    return closing(app)


def peer_writes(app, aggregate, numbers):
    for n in numbers:
        aggregate.add(amount(n))
        app.save(aggregate)


def random_game(rules, players, seed, **options):
    """The text of each move of one uniformly random game."""
    position, random = ludolog.start(rules, players, seed=seed, options=options), Random(seed)
    while not position.is_over:
        move = random.choice(position.legal_moves())
        position = position.play(move)
        yield str(move)


def durable_play(folder, rounds):
    with (
        ludolog.open(folder / "writes.db", rules=[Toy()]) as store,
        peer_application(folder / "peer-writes.db") as app,
    ):
        toy, aggregate, seeds = store.create("toy"), ToyAggregate(), count()
        ours_next, theirs_next = count(), count()

        def rate(game, moves):
            return len(moves) / seconds(lambda: [game.play(move) for move in moves])

        def tikal():
            seed = next(seeds)
            return rate(
                store.create("tikal", players=3, seed=seed), [*random_game("tikal", 3, seed)]
            )

        ours, real, theirs = interleave(
            rounds,
            lambda: rate(toy, [f"add {amount(n)}" for n in islice(ours_next, WRITES)]),
            tikal,
            lambda: (
                WRITES / seconds(lambda: peer_writes(app, aggregate, islice(theirs_next, WRITES)))
            ),
        )
    yield Comparison("Durable play, toy game", "moves/s", ours, theirs, at_least=1.3)
    yield Comparison("Durable play, Tikal", "moves/s", real, theirs, at_least=1.2)


def replay_and_size(folder, rounds):
    """A move that was decoded once is remembered, so replay depends on how often moves repeat."""
    drawn = Random(1).choices(range(1, 2_201), k=REPLAYED)
    *rates, sizes = replay(folder / "drawn", rounds, drawn)
    yield Comparison("Replay, 5,000 moves drawn from 2,200", "events/s", *rates, at_least=4.5)
    yield Comparison("File size, toy game", "bytes/event", *sizes, at_most=0.4)
    *rates, _ = replay(folder / "distinct", rounds, range(1, REPLAYED + 1))
    yield Comparison("Replay, 5,000 moves that never repeat", "events/s", *rates)


def replay(folder, rounds, amounts):
    """Each side's rates from opening its file to the last state, and its bytes an event."""
    folder.mkdir()
    ours, theirs, aggregate = folder / "ours.db", folder / "peer.db", ToyAggregate()
    with ludolog.open(ours, rules=[Toy()]) as store:
        moves = (f"add {n}" for n in amounts)
        store.import_record("\n".join(["rules: toy", "players: 2", *moves]), "g")
    with peer_application(theirs) as app:
        for n in amounts:
            aggregate.add(n)
        app.save(aggregate)

    def our_replay():
        with ludolog.open(ours, rules=[Toy()]) as store:
            for position in store.game("g").replay():  # noqa: B007
                pass
        assert position.state.total == sum(amounts)

    def their_replay():
        with peer_application(theirs) as app:
            assert app.repository.get(aggregate.id).total == sum(amounts)

    sides = [lambda work=work: REPLAYED / seconds(work) for work in (our_replay, their_replay)]
    sizes = [[path.stat().st_size / REPLAYED] for path in (ours, theirs)]
    return *interleave(rounds, *sides), sizes


def random_play(folder, rounds):
    """Each side picks uniformly among its legal moves, with as many players as the other."""
    random = Random(1)

    def rate(play_one_game, *setup):
        moves, began = 0, time.process_time()
        while (spent := time.process_time() - began) < 0.25:
            moves += play_one_game(*setup)
        return moves / spent

    def ours(rules, players):
        position = ludolog.start(rules, players, seed=random.getrandbits(64))
        while not position.is_over:
            position = position.play(random.choice(position.legal_moves()))
        return position.ply

    def catan(players):
        seated = [catanatron.RandomPlayer(colour) for colour in list(catanatron.Color)[:players]]
        game = catanatron.Game(seated, seed=random.getrandbits(30))
        game.play()  # its own loop, which changes one state in place
        return len(game.state.actions)

    for players, least in ((2, (1.0, 1.5, 1.5)), (4, (1.5, 2.5, 2.5))):
        targets = dict(zip(("rune", "tikal", "arnak"), least, strict=True))
        sides = [partial(rate, ours, rules, players) for rules in targets]
        *rates, theirs = interleave(rounds, *sides, partial(rate, catan, players))
        for (rules, target), own in zip(targets.items(), rates, strict=True):
            work = f"Random play, {rules.title()}, {players} players"
            yield Comparison(work, "moves/s", own, theirs, at_least=target)


EMPTY_COMMAND = """
import typer

app = typer.Typer()

@app.command()
def nothing():
    pass

app()
"""


def start_up(folder, rounds):
    path = folder / "club.db"
    with ludolog.open(path, synchronous="normal") as store:
        for seed in range(1000):
            rules = "arnak" if seed % 10 == 9 else "rune"
            header = [f"rules: {rules}", "players: 4", f"seed: {seed}"]
            store.import_record("\n".join([*header, *random_game(rules, 4, seed)]), f"g{seed}")
    (empty := folder / "empty.py").write_text(EMPTY_COMMAND)
    compileall.compile_dir(Path(ludolog.__file__).parent, quiet=1)

    def run(*arguments):
        command = [sys.executable, *map(str, arguments)]
        return 1000 * seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    times = interleave(
        2 * rounds, lambda: run("-m", "ludolog", "show", "g499", "--db", path), lambda: run(empty)
    )
    yield Comparison("`ludolog show`, finished Arnak, 1,000 games", "ms", *times, at_most=1.6)
