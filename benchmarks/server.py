"""The HTTP service: under load, beside a heavy read, at its start, and the CPU of one move.

    python -m benchmarks.server [load] [heavy_read] [start] [move_cost]

load        Many games at once through `ludolog serve`, with every seat's stream open. Each driver
            fetches the awaited seat's status and posts a random move; one post in ten is sent twice
            with the same key. It runs flat out, and then at about a move a second in each game.
            The log and every stream must hold exactly the moves that were acknowledged.
heavy_read  Moves in one game, while 40 spectators' streams each fetch 10,000 moves of another. It
            runs on SQLite, and on a PostgreSQL cluster that it starts in a temporary folder.
start       The first second of a server, at 100,000 games against 1,000. Every game has a bot, and
            all but 200 are finished.
move_cost   A seat's move in Arnak, called in process, against a route that does nothing.
"""

import argparse
import asyncio
import json
import os
import random
import re
import secrets
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

from fastapi import FastAPI

import ludolog
from benchmarks.measuring import Comparison, interleave
from ludolog.server import create_app
from ludolog.server.bodies import NewMove
from ludolog.store.seating import Seating, entries
from tests.cluster import Cluster, what_is_missing
from tests.toys import Counting

TOKEN = secrets.token_urlsafe()


class Connection:
    """Just enough HTTP. A full client would cost more than the server that it measures."""

    async def open(self, port):
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    def close(self):
        self._writer.close()

    async def _send(self, method, path, token, body=None, key=None):
        content = b"" if body is None else json.dumps(body).encode()
        lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1"]
        lines += [f"Authorization: Bearer {token}"] if token else []
        lines += ["Content-Type: application/json", f"Content-Length: {len(content)}"]
        lines += [f"Idempotency-Key: {key}"] if key else []
        self._writer.write("\r\n".join([*lines, "", ""]).encode() + content)
        head = await self._reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 20"):
            raise RuntimeError(f"{method} {path}: {head.splitlines()[0].decode()}")
        return head

    async def ask(self, *request):
        head = await self._send(*request)
        length = int(re.search(rb"content-length: (\d+)", head)[1])
        return json.loads(await self._reader.readexactly(length))

    async def subscribe(self, path, token):
        await self._send("GET", path, token)

    async def skip_to(self, revision):
        """Read a stream up to a revision, at little cost."""
        while size := int(await self._reader.readline(), 16):
            if b"id: %d\n" % revision in await self._reader.readexactly(size + 2):
                return
        raise RuntimeError("The stream ended early.")

    async def revisions(self):
        while size := int(await self._reader.readline(), 16):
            chunk = await self._reader.readexactly(size + 2)
            for revision in re.findall(rb"^id: (\d+)$", chunk, re.MULTILINE):
                yield int(revision)


@dataclass
class GameClients:
    """What one game's clients saw."""

    name: str
    tokens: list[str]
    #: The revision, text, time of sending and time of the answer, of each acknowledged move.
    moves: list[tuple[int, str, float, float]] = field(default_factory=list)
    #: For each seat's stream, each revision with the time that it came.
    heard: list[list[tuple[int, float]]] = field(default_factory=list)
    changed_retries: int = 0


async def listen(connection, heard):
    with closing(connection):
        async for revision in connection.revisions():
            heard.append((revision, time.perf_counter()))


async def drive(port, clients, moves, pace):
    chance, path = random.Random(clients.name), f"/games/{clients.name}"
    with closing(await Connection().open(port)) as connection:
        status = await connection.ask("GET", path, clients.tokens[0])
        while len(clients.moves) < moves and not status["is_over"]:
            await asyncio.sleep(chance.uniform(0, 2 * pace))
            token = clients.tokens[status["to_act"][0]]
            if not status["moves"]:
                status = await connection.ask("GET", path, token)
            text = chance.choice(status["moves"])["text"]
            body = {"move": text, "expect": status["revision"]}
            request = "POST", f"{path}/moves", token, body, f"move-{len(clients.moves)}"
            sent = time.perf_counter()
            status = await connection.ask(*request)
            clients.moves.append((status["revision"], text, sent, time.perf_counter()))
            if chance.random() < 0.1:
                clients.changed_retries += await connection.ask(*request) != status


async def play(port, token, given, label, pace):
    """The games, and the seconds that their moves took."""
    games, listeners = [], []
    with closing(await Connection().open(port)) as host:
        for number in range(given.games):
            body = {"rules": given.rules, "name": f"{label}-{number}", "seed": number}
            made = await host.ask("POST", "/games", token, body)
            clients = GameClients(made["name"], made["tokens"])
            games.append(clients)
            for seat_token in clients.tokens:
                stream = await Connection().open(port)
                await stream.subscribe(f"/games/{clients.name}/stream", seat_token)
                clients.heard.append([])
                listeners.append(asyncio.create_task(listen(stream, clients.heard[-1])))
    began = time.perf_counter()
    moves = min(given.moves, 10) if pace else given.moves
    await asyncio.gather(*(drive(port, clients, moves, pace) for clients in games))
    seconds = time.perf_counter() - began
    for _ in range(50):  # wait for the last messages, and a little for any that should never come
        caught_up = all(len(one) > len(clients.moves) for clients in games for one in clients.heard)
        await asyncio.sleep(0.2)
        if caught_up:
            break
    for listener in listeners:
        listener.cancel()
    await asyncio.gather(*listeners, return_exceptions=True)
    return games, seconds


@contextmanager
def server(path, *options):
    command = [sys.executable, "-m", "ludolog", "serve", "--port", "0", "--db", str(path), *options]
    environment = {**os.environ, "LUDOLOG_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
            process.send_signal(signal.SIGINT)
            process.wait(10)
        finally:
            process.kill()


def faults(store, games):
    """How many logs, streams and retries differ from what was acknowledged."""
    found = 0
    for clients in games:
        created, *logged = store.game(clients.name).changes()
        acknowledged = [move[:2] for move in clients.moves]
        found += [(one.revision, *map(str, one.events[:1])) for one in logged] != acknowledged
        revisions = [created.revision, *(revision for revision, _ in acknowledged)]
        found += sum([revision for revision, _ in heard] != revisions for heard in clients.heard)
        found += clients.changed_retries
    return found


def without_http(path, rules, games):
    """Moves a second when the same moves go through Seat in this process, one at a time."""
    with ludolog.open(path) as store:
        twins = [store.create(rules, seed=number) for number in range(len(games))]
        began = time.perf_counter()
        for game, clients in zip(twins, games, strict=True):
            for _, text, _, _ in clients.moves:
                game.seat(game.position.to_act[0]).play(text).model_dump_json()
        return sum(len(clients.moves) for clients in games) / (time.perf_counter() - began)


def percentiles(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"{1000 * cuts[49]:,.1f} / {1000 * cuts[98]:,.1f}"


def report(label, games, seconds, wrong):
    answers = [answered - sent for clients in games for _, _, sent, answered in clients.moves]
    deliveries = [
        came - move[2]
        for clients in games
        for heard in clients.heard
        for move, (_, came) in zip(clients.moves, heard[1:], strict=False)
    ]
    streams, rate = sum(len(clients.heard) for clients in games), len(answers) / seconds
    cells = [label, len(games), streams, f"{len(answers):,}", f"{rate:,.0f}"]
    print("|", " | ".join(map(str, [*cells, *map(percentiles, (answers, deliveries)), wrong])), "|")
    return rate


def load(given):
    runs = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "served.db")
        with server(path) as port:
            for label, pace in ("flat-out", 0), ("paced", 1):
                run = play(port, TOKEN, given, label, pace)
                runs[label] = asyncio.run(asyncio.wait_for(run, given.seconds))
        with ludolog.open(path) as store:
            wrong = {label: faults(store, games) for label, (games, _) in runs.items()}
            sound = store.verify().ok
        direct = without_http(Path(folder, "direct.db"), given.rules, runs["flat-out"][0])
    print(
        "| Run | Games | Streams | Moves | Moves/s | Answer, ms: p50 / p99 "
        "| On the stream, ms: p50 / p99 | Lost or doubled |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    )
    rates = [report(label, *run, wrong[label]) for label, run in runs.items()]
    print(f"\nThrough Seat with no HTTP: {direct:,.0f} moves/s; served, {rates[0] / direct:.2f}x.")
    print("The store verifies." if sound else "The store does NOT verify.")
    return sound and not any(wrong.values())


async def moves_beside_backlogs(port, starts, last_revision):
    """The seconds that each move took, for as long as any spectator was still catching up."""

    async def catch_up(since):
        with closing(await Connection().open(port)) as stream:
            await stream.subscribe(f"/games/long/stream?since={since}", watching)
            await stream.skip_to(last_revision)

    with closing(await Connection().open(port)) as host:
        watching = (await host.ask("GET", "/games/long/table", TOKEN))["spectator_token"]
        name = (await host.ask("POST", "/games", TOKEN, {"rules": "counting"}))["name"]
        backlogs, answers = asyncio.gather(*map(catch_up, starts)), []
        while not backlogs.done() or len(answers) < 100:
            sent = time.perf_counter()
            await host.ask("POST", f"/games/{name}/moves", TOKEN, {"move": "add 1"})
            answers.append(time.perf_counter() - sent)
            await asyncio.sleep(0.01)
        await backlogs
    return answers


def heavy_read_on(backend, db):
    with ludolog.open(db, rules=[Counting], synchronous="normal") as store:
        game = store.create("counting", "long")
        for _ in range(10_000):
            game.play("add 1")
        last = game.revision
    # Streams that start at different revisions can share none of their work.
    crowds = {
        "None": [],
        "40, from the start": [0] * 40,
        "40, each from another of the first moves": range(40),
    }
    with server(db, "--rules", "tests.toys:Counting") as port:
        for spectators, starts in crowds.items():
            began = time.perf_counter()
            answers = asyncio.run(moves_beside_backlogs(port, starts, last))
            figures = f"{len(answers)} | {percentiles(answers)} | {time.perf_counter() - began:.1f}"
            print(f"| {backend} | {spectators} | {figures} |", flush=True)


def heavy_read(given):
    print("| Store | Spectators | Moves elsewhere | ms: p50 / p99 | Seconds |")
    print("|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        heavy_read_on("SQLite", Path(folder, "served.db"))
    if missing := what_is_missing():
        print(f"\nPostgreSQL is left out: {missing}.")
    else:
        with Cluster(durable=True) as cluster:
            heavy_read_on("PostgreSQL", cluster.database())
    print("\nThe target for p99 is 100 ms at most.")
    return True


async def call(app, method, path, token=None, body=b""):
    """One request, with no socket and no client. Gives the answer's body."""
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    headers += [(b"authorization", f"Bearer {token}".encode())] if token else []
    scope = {
        "type": "http",
        "method": method,
        "path": path,
        "query_string": b"",
        "headers": headers,
    }
    sent = []

    async def receive():
        return {"type": "http.request", "body": body}

    async def send(message):
        sent.append(message)

    await app(scope, receive, send)
    if sent[0]["status"] >= 300:
        raise RuntimeError(f"{method} {path}: {sent[1]['body']}")
    return sent[1]["body"]


def start(given):
    from benchmarks.club import build_club
    from benchmarks.toy import Toy

    def club_with_bots(folder, games):
        path = build_club(Path(folder, f"{games}.db"), games)
        with ludolog.open(path, rules=[Toy], synchronous="normal") as store:
            seating = Seating(store)
            for game in store.games():
                seating.write(game.id, entries(bots={(1, None): "random"}))
        return path

    def starting(path):
        def run():
            began = time.process_time()
            with ludolog.open(path, rules=[Toy]) as store:
                app = create_app(store, token=TOKEN)
                asyncio.run(call(app, "GET", "/health"))
                time.sleep(1)  # what its threads do next counts too
                app.state.service.stop()
            return 1000 * (time.process_time() - began)

        return run

    with tempfile.TemporaryDirectory() as folder:
        paths = [club_with_bots(folder, games) for games in (100_000, 1_000)]
        figures = interleave(given.rounds, *map(starting, paths))
    print(Comparison.HEADING)
    print(Comparison("Start, at 100,000 games against 1,000", "CPU ms", *figures, at_most=1.5))
    return True


def arnak_moves(seed):
    """Each seat and move of one random game."""
    position, chance = ludolog.start("arnak", 2, seed=seed), random.Random(seed)
    while not position.is_over:
        seat, move = position.to_act[0], chance.choice(position.legal_moves())
        yield seat, str(move)
        position = position.play(move)


def move_cost(given):
    idle, seeds = FastAPI(), count()

    def new_scripts():
        # A game that came round again would find parts of its views remembered.
        return {seed: list(arnak_moves(seed)) for seed in islice(seeds, 4)}

    @idle.post("/games/{name}/moves")
    def do_nothing(name: str, body: NewMove) -> None:
        pass

    async def microseconds(app):
        requests = []
        for seed, moves in new_scripts().items():
            body = json.dumps({"rules": "arnak", "players": 2, "seed": seed}).encode()
            made = json.loads(await call(service, "POST", "/games", TOKEN, body))
            path, tokens = f"/games/{made['name']}/moves", made["tokens"]
            requests += [
                (path, tokens[seat], json.dumps({"move": m}).encode()) for seat, m in moves
            ]
        began = time.process_time()
        for request in requests:
            await call(app, "POST", *request)
        return 1e6 * (time.process_time() - began) / len(requests)

    def through_seat():
        scripts = new_scripts()
        games = {seed: store.create("arnak", players=2, seed=seed) for seed in scripts}
        began = time.process_time()
        for seed, moves in scripts.items():
            for seat, move in moves:
                games[seed].seat(seat).play(move).model_dump_json()
        return 1e6 * (time.process_time() - began) / sum(map(len, scripts.values()))

    with tempfile.TemporaryDirectory() as folder, ludolog.open(Path(folder, "a.db")) as store:
        service = create_app(store, token=TOKEN)
        sides = [lambda app=app: asyncio.run(microseconds(app)) for app in (service, idle)]
        served, nothing, direct = interleave(given.rounds, *sides, through_seat)
    print(Comparison.HEADING)
    print(Comparison("A seat's move in Arnak", "CPU µs", served, nothing, at_most=4.5))
    print(f"\nOf that, `Seat.play` and its JSON take {statistics.median(direct):,.0f} µs.")
    return True


def main(arguments=None):
    parts = {part.__name__: part for part in (load, heavy_read, start, move_cost)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--rounds", type=int, default=9, help="for start and move_cost")
    parser.add_argument("--games", type=int, default=100, help="for load")
    parser.add_argument("--moves", type=int, default=30, help="for load: the most in each game")
    parser.add_argument("--rules", default="rune", help="for load")
    parser.add_argument("--seconds", type=float, default=120, help="for load: when to give up")
    given = parser.parse_args(arguments)
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    passed = True
    for name in given.parts or parts:
        print(f"\n## {name}\n")
        passed &= parts[name](given)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
