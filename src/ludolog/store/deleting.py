"""Deleting a game, which needs neither its rules nor a sound log."""

from ludolog.history import expecting, metadata
from ludolog.history.log import Log
from ludolog.history.transaction import Receipt
from ludolog.storage.backend import Backend, Write
from ludolog.storage.rows import DELETE, FORMER_NAME, NAME, ROOT, FeedRow, Row, digest, feed_tag
from ludolog.store import viewing
from ludolog.store.catalogue import Catalogue


def delete(catalogue: Catalogue, game: int, expect: int | None, receipt: Receipt | None) -> None:
    with catalogue.history(game).writing:
        for _ in catalogue.attempts():
            if catalogue.made_by(receipt):
                return
            latest = catalogue.latest(game)
            birth = latest.history.birth(ROOT)
            if expect is not None:
                expecting.check(latest, ROOT, expect)
            rows = _markers(latest.log, latest.tail.id, receipt, catalogue.now())
            entry = FeedRow(game, rows[-1].id, None, feed_tag(rows[-1].checksum, None))
            if catalogue.backend.append([Write(game, latest.tail, rows, [entry])]):
                break
        catalogue.forget(game)
        for listener in catalogue.subscriptions.of(birth):
            catalogue.subscriptions.post(listener.subscriber, viewing.deletion(rows[-1]))
    catalogue.subscriptions.deliver()


def _markers(log: Log, tail: int, receipt: Receipt | None, time: int) -> list[Row]:
    """The rows that stay. They keep the id taken, and stop a retry from acting on another game."""
    creation = log.intact(ROOT, ROOT).get(ROOT)
    kept = [(b"", creation.key, creation.request) if creation else (b"", None, None)]
    used = (row.key for row in log.sound_rows(ROOT + 1, tail) if row.key)
    if digests := b"".join(digest(key.partition("/")[2]) for key in used):
        entries = log.backend.metadata(log.game, [FORMER_NAME])
        names = {metadata.former(log.name, NAME), *(one.value for one in entries if one.is_intact)}
        kept += [(digests, name, None) for name in sorted(names) if name.startswith(NAME)]
    if receipt:
        kept.append((b"", *receipt))
    rows, previous = [], b""
    for row_id, (payload, *key) in enumerate(kept, tail + 1):
        columns = (log.game, row_id, ROOT, DELETE, 0, 0, 0, 0, None, payload, time, None, *key)
        previous = digest((previous, columns))
        rows.append(Row._make((*columns, previous)))
    return rows


def had_key(backend: Backend, name: str, key: str) -> bool:
    """Was this key used on a game that had this name, and has been deleted?"""
    for game, row_id in backend.keyed(metadata.former(name, NAME)):
        if digest(key) in Log(backend, game).row(row_id).payload:
            return True
    return False
