"""ludolog beside `eventsourcing`, `catanatron` and an empty Typer command."""

import compileall
import subprocess
import sys
import time
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

import catanatron
from eventsourcing.application import Application

import ludolog
from benchmarks.measuring import Comparison, interleave, seconds
from benchmarks.toy import Toy, ToyAggregate, record

WRITES = 200
REPLAYED = 10_000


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


def peer_writes(app, aggregate, writes):
    for n in range(writes):
        aggregate.add(1 + n % 3)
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

        def rate(game, moves):
            return len(moves) / seconds(lambda: [game.play(move) for move in moves])

        def tikal():
            seed = next(seeds)
            return rate(
                store.create("tikal", players=3, seed=seed), [*random_game("tikal", 3, seed)]
            )

        ours, real, theirs = interleave(
            rounds,
            lambda: rate(toy, [f"add {1 + n % 3}" for n in range(WRITES)]),
            tikal,
            lambda: WRITES / seconds(lambda: peer_writes(app, aggregate, WRITES)),
        )
    yield Comparison("Durable play, toy game", "moves/s", ours, theirs, at_least=1.3)
    yield Comparison("Durable play, Tikal", "moves/s", real, theirs, at_least=1.0)


def replay_and_size(folder, rounds):
    ours, theirs, aggregate = folder / "replay.db", folder / "peer-replay.db", ToyAggregate()
    with ludolog.open(ours, rules=[Toy()]) as store:
        store.import_record(record(REPLAYED), "g")
    with peer_application(theirs) as app:
        for n in range(REPLAYED):
            aggregate.add(1 + n % 3)
        app.save(aggregate)
    sizes = [[path.stat().st_size / REPLAYED] for path in (ours, theirs)]

    def replay(game):
        for position in game.replay():  # noqa: B007
            pass
        assert position.state.total == aggregate.total

    def our_rate():
        with ludolog.open(ours, rules=[Toy()]) as store:
            return REPLAYED / seconds(lambda: replay(store.game("g")))

    def their_rate():
        with peer_application(theirs) as app:
            return REPLAYED / seconds(lambda: app.repository.get(aggregate.id))

    rates = interleave(rounds, our_rate, their_rate)
    yield Comparison("Replay from the log, toy game", "events/s", *rates, at_least=5)
    yield Comparison("File size, toy game", "bytes/event", *sizes, at_most=0.5)


def random_play(folder, rounds):
    random = Random(1)

    def rate(play_one_game):
        moves, began = 0, time.process_time()
        while (spent := time.process_time() - began) < 0.25:
            moves += play_one_game()
        return moves / spent

    def ours(rules):
        position = ludolog.start(rules, 2, seed=random.getrandbits(64))
        while not position.is_over:
            position = position.play(random.choice(position.legal_moves()))
        return position.ply

    def catan():
        players = [catanatron.RandomPlayer(colour) for colour in list(catanatron.Color)[:2]]
        game, moves = catanatron.Game(players, seed=random.getrandbits(30)), 0
        while game.winning_color() is None and game.state.num_turns < 1000:
            game = game.copy()
            game.execute(random.choice(game.state.playable_actions))
            moves += 1
        return moves

    games = ("rune", "tikal", "arnak")
    sides = [lambda rules=rules: rate(lambda: ours(rules)) for rules in games]
    *rates, theirs = interleave(rounds, *sides, lambda: rate(catan))
    for rules, own in zip(games, rates, strict=True):
        yield Comparison(f"Random play, {rules.title()}", "moves/s", own, theirs, at_least=1.0)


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
