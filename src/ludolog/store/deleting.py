"""Deleting a game, which needs neither its rules nor a sound log."""

import time

from ludolog.history.transaction import Receipt
from ludolog.storage.backend import Write
from ludolog.storage.rows import DELETE, ROOT, FeedRow, Row, Tail, digest, feed_tag
from ludolog.store import viewing
from ludolog.store.branch import check_revision
from ludolog.store.catalogue import Catalogue


def delete(catalogue: Catalogue, game: int, expect: int | None, receipt: Receipt | None) -> None:
    history = catalogue.history(game)
    with history.writing:
        for _ in catalogue.attempts():
            if catalogue.made_by(receipt):
                return
            latest = history.latest()
            if expect is not None:
                check_revision(latest, ROOT, expect)
            creation = history.log.intact(ROOT, ROOT).get(ROOT)
            receipts = [(creation.key, creation.request) if creation else (None, None)]
            rows = _markers(game, latest.tail, [*receipts, *([receipt] if receipt else [])])
            entry = FeedRow(game, rows[-1].id, None, feed_tag(rows[-1].checksum, None))
            if catalogue.backend.append([Write(game, latest.tail, rows, [entry])]):
                break
        catalogue.forget(game)
        history.seen, change = None, viewing.deletion(rows[-1])
        listeners = catalogue.subscriptions.of(game)
        catalogue.subscriptions.post([(one.subscriber, change) for one in listeners])
    catalogue.subscriptions.deliver()


def _markers(game: int, tail: Tail, receipts: list[tuple[str | None, bytes | None]]) -> list[Row]:
    """The rows that stay. They keep the id taken, and the keys of the creation and the deletion."""
    rows, previous, now = [], b"", time.time_ns() // 1_000_000
    for row_id, receipt in enumerate(receipts, tail.id + 1):
        columns = (game, row_id, ROOT, DELETE, 0, 0, 0, 0, None, b"", now, None, *receipt)
        previous = digest((previous, columns))
        rows.append(Row._make((*columns, previous)))
    return rows
