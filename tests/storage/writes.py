"""Writes for the contract suite. They follow no game's rules, which a backend never asks about."""

import threading
from concurrent.futures import ThreadPoolExecutor

from ludolog.storage.backend import Write
from ludolog.storage.rows import (
    AUTO,
    CREATE,
    DELETE,
    MOVE,
    NAME,
    NO_TAIL,
    PLAYER,
    ROOT,
    RULES,
    Entry,
    FeedRow,
    HeadRow,
    ResultRow,
    Row,
    SnapshotRow,
    Tail,
    digest,
    feed_tag,
)


def entries(game, texts):
    return {
        place: None if text is None else Entry.of(game, *place, text)
        for place, text in texts.items()
    }


def adding(
    game,
    tail,
    count=1,
    *,
    kind=MOVE,
    branch=ROOT,
    key=None,
    to_act="0",
    time=1000,
    deadline=None,
    text=b"",
):
    """One command of some rows, with its head and its entry in the feed."""
    rows, previous = [], tail.checksum
    for number in range(tail.id + 1, tail.id + 1 + count):
        receipt = (None, None) if rows or key is None else (key, b"\0request")
        own = AUTO if rows and kind != DELETE else kind
        columns = (game, number, branch, own, number - 1, 0, 0, 0, 0, text, time, None, *receipt)
        previous = digest((previous, columns))
        rows.append(Row(*columns, previous))
    last = rows[-1].id
    write = Write(game, tail, rows, [FeedRow(game, last, to_act, feed_tag(previous, to_act))])
    if kind != DELETE:
        write.heads = {branch: HeadRow.of(game, branch, last, branch, to_act, time, deadline, None)}
    return write


def creation(game, name=None, players=("Ann", "Bo"), rules=("1", "rune"), texts=None, **row):
    write = adding(game, NO_TAIL, kind=CREATE, **row)
    seats = {(PLAYER, str(seat)): player for seat, player in enumerate(players)}
    header = {(NAME, ""): name or f"game-{game}", (RULES, rules[0]): rules[1]}
    write.metadata = entries(game, header | seats | (texts or {}))
    write.results = {ROOT: []}
    return write


def tail_of(write):
    last = write.rows[-1]
    return Tail(last.id, last.checksum, last.kind)


def create(backend, name=None, **details):
    (game,) = backend.new_ids(1)
    assert backend.append([creation(game, name, **details)])
    return game


def add(backend, game, count=1, *, texts=None, results=None, **row):
    write = adding(game, backend.tail(game), count, **row)
    write.metadata, write.results = entries(game, texts or {}), results or {}
    assert backend.append([write])
    return write


def result(game, branch=ROOT, seat=0, score=7):
    columns = ("friday", "main", seat, "Ann", score, 1, "rune", 1, 2, "{}", 9, "finished", 2**41)
    return ResultRow(*columns, game, branch, None, 0, 1, b"").sealed()


def snapshot(game, event, code=b"code", state=b"\0state\xff"):
    return SnapshotRow(game, event, code, state, b"seal")


def whole_feed(backend):
    return [(row.game, row.revision) for _, row in backend.feed(1, 100_000)]


def together(*calls):
    """Starts the calls at the same moment, and gives their results."""
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        return call()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
