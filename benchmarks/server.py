"""Many games at once through `ludolog serve` on loopback, with every seat's stream open.

    python -m benchmarks.server [--games 100] [--moves 30] [--rules rune] [--seconds 120]

Each game's driver fetches the awaited seat's status and posts a random legal move; one post in ten
is sent twice with the same key. It runs twice: flat out, and with each game making about a move a
second. Afterwards the log and every stream must hold exactly the moves that were acknowledged.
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
from pathlib import Path

import ludolog


class Connection:
    """Just enough HTTP. A full client would cost more than the server that it measures."""

    async def open(self, port):
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    def close(self):
        self._writer.close()

    async def _send(self, method, path, token, body=None, key=None):
        content = b"" if body is None else json.dumps(body).encode()
        lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {token}"]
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

    async def revisions(self):
        while size := int(await self._reader.readline(), 16):
            chunk = await self._reader.readexactly(size + 2)
            for revision in re.findall(rb"^id: (\d+)$", chunk, re.MULTILINE):
                yield int(revision)


@dataclass
class Table:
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


async def drive(port, table, moves, pace):
    chance, path = random.Random(table.name), f"/games/{table.name}"
    with closing(await Connection().open(port)) as connection:
        status = await connection.ask("GET", path, table.tokens[0])
        while len(table.moves) < moves and not status["is_over"]:
            await asyncio.sleep(chance.uniform(0, 2 * pace))
            token = table.tokens[status["to_act"][0]]
            if not status["moves"]:
                status = await connection.ask("GET", path, token)
            text = chance.choice(status["moves"])["text"]
            body = {"move": text, "expect": status["revision"]}
            request = "POST", f"{path}/moves", token, body, f"move-{len(table.moves)}"
            sent = time.perf_counter()
            status = await connection.ask(*request)
            table.moves.append((status["revision"], text, sent, time.perf_counter()))
            if chance.random() < 0.1:
                table.changed_retries += await connection.ask(*request) != status


async def play(port, token, given, label, pace):
    """The tables, and the seconds that their moves took."""
    tables, listeners = [], []
    with closing(await Connection().open(port)) as host:
        for number in range(given.games):
            body = {"rules": given.rules, "name": f"{label}-{number}", "seed": number}
            table = Table(**await host.ask("POST", "/games", token, body))
            tables.append(table)
            for seat_token in table.tokens:
                stream = await Connection().open(port)
                await stream.subscribe(f"/games/{table.name}/stream", seat_token)
                table.heard.append([])
                listeners.append(asyncio.create_task(listen(stream, table.heard[-1])))
    began = time.perf_counter()
    moves = min(given.moves, 10) if pace else given.moves
    await asyncio.gather(*(drive(port, table, moves, pace) for table in tables))
    seconds = time.perf_counter() - began
    for _ in range(50):  # wait for the last messages, and a little for any that should never come
        caught_up = all(len(one) > len(table.moves) for table in tables for one in table.heard)
        await asyncio.sleep(0.2)
        if caught_up:
            break
    for listener in listeners:
        listener.cancel()
    await asyncio.gather(*listeners, return_exceptions=True)
    return tables, seconds


@contextmanager
def server(path, token):
    command = [sys.executable, "-m", "ludolog", "serve", "--port", "0", "--db", str(path)]
    environment = {**os.environ, "LUDOLOG_TOKEN": token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1])
            process.send_signal(signal.SIGINT)
            process.wait(10)
        finally:
            process.kill()


def faults(store, tables):
    """How many logs, streams and retries differ from what was acknowledged."""
    found = 0
    for table in tables:
        created, *logged = store.game(table.name).changes()
        acknowledged = [move[:2] for move in table.moves]
        found += [(one.revision, *map(str, one.events[:1])) for one in logged] != acknowledged
        revisions = [created.revision, *(revision for revision, _ in acknowledged)]
        found += sum([revision for revision, _ in heard] != revisions for heard in table.heard)
        found += table.changed_retries
    return found


def without_http(path, rules, tables):
    """Moves a second when the same moves go through Seat in this process, one at a time."""
    with ludolog.open(path) as store:
        games = [store.create(rules, seed=number) for number in range(len(tables))]
        began = time.perf_counter()
        for game, table in zip(games, tables, strict=True):
            for _, text, _, _ in table.moves:
                game.seat(game.position.to_act[0]).play(text).model_dump_json()
        return sum(len(table.moves) for table in tables) / (time.perf_counter() - began)


def percentiles(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"{1000 * cuts[49]:,.1f} / {1000 * cuts[98]:,.1f}"


def report(label, tables, seconds, wrong):
    answers = [answered - sent for table in tables for _, _, sent, answered in table.moves]
    deliveries = [
        came - move[2]
        for table in tables
        for heard in table.heard
        for move, (_, came) in zip(table.moves, heard[1:], strict=False)
    ]
    streams, rate = sum(len(table.heard) for table in tables), len(answers) / seconds
    cells = [label, len(tables), streams, f"{len(answers):,}", f"{rate:,.0f}"]
    print("|", " | ".join(map(str, [*cells, *map(percentiles, (answers, deliveries)), wrong])), "|")
    return rate


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--moves", type=int, default=30, help="at most this many in each game")
    parser.add_argument("--rules", default="rune")
    parser.add_argument("--seconds", type=float, default=120, help="give up on a run after this")
    given = parser.parse_args(arguments)
    token, runs = secrets.token_urlsafe(), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "served.db")
        with server(path, token) as port:
            for label, pace in ("flat-out", 0), ("paced", 1):
                run = play(port, token, given, label, pace)
                runs[label] = asyncio.run(asyncio.wait_for(run, given.seconds))
        with ludolog.open(path) as store:
            wrong = {label: faults(store, tables) for label, (tables, _) in runs.items()}
            sound = store.verify().ok
        direct = without_http(Path(folder, "direct.db"), given.rules, runs["flat-out"][0])
    print(
        "| Run | Games | Streams | Moves | Moves/s | Answer, ms: p50 / p99 "
        "| On the stream, ms: p50 / p99 | Lost or doubled |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    )
    rates = [report(label, *run, wrong[label]) for label, run in runs.items()]
    print(f"\nThrough Seat with no HTTP: {direct:,.0f} moves/s; served, {rates[0] / direct:.2f}x.")
    print("The store verifies." if sound else "The store does NOT verify.")
    return 0 if sound and not any(wrong.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
