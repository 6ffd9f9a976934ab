"""The changes of all games, in the order of the backend's feed."""

import logging
import re
import time

from ludolog.errors import BadOptions, Conflict, CorruptLog, NotFound, quote
from ludolog.history import log
from ludolog.projections.models import Change
from ludolog.storage.backend import Backend
from ludolog.storage.rows import CONTINUING, DELETE, FeedRow, Row, feed_tag, read_actors
from ludolog.store import viewing
from ludolog.store.catalogue import Catalogue

Numbered = tuple[int, FeedRow]


def cursor_of(entry: Numbered) -> str:
    return f"{entry[0]}-{entry[1].tag:x}"


def entries_after(backend: Backend, cursor: object, limit: int) -> list[Numbered]:
    """Raises BadOptions, or Conflict if the feed does not have the cursor, or has it no longer."""
    if cursor is None:
        return backend.feed(1, limit)
    match = isinstance(cursor, str) and re.fullmatch("([0-9]{1,18})-[0-9a-f]{1,8}", cursor)
    if not match:
        message = f"{quote(cursor)} is not a cursor. Pass the `cursor` of a change from the feed."
        raise BadOptions(message, code="bad-cursor")
    entries = backend.feed(int(match[1]), limit + 1)
    if not entries or cursor_of(entries[0]) != cursor:
        raise Conflict(
            "This cursor is from another store, or from changes that a restore or a failover has "
            "taken away. Read the feed again from its start.",
            code="unknown-cursor",
        )
    return entries[1:]


def read(
    catalogue: Catalogue, after: str | None, limit: int, wait: float
) -> tuple[list[Change], str | None]:
    """The next changes, and the cursor of the last entry that was read for them."""
    deadline, changes = time.monotonic() + wait, list[Change]()
    while len(changes) < limit:
        wanted = limit - len(changes)
        entries = entries_after(catalogue.backend, after, wanted)
        if entries:
            changes += _changes(catalogue, entries)
            after = cursor_of(entries[-1])
        if len(entries) < wanted:
            if changes or (left := deadline - time.monotonic()) <= 0:
                break
            catalogue.backend.wait(left)
    return changes, after


def _changes(catalogue: Catalogue, entries: list[Numbered]) -> list[Change]:
    by_game: dict[int, list[Numbered]] = {}
    for entry in entries:
        if all(type(number) is int for number in (entry[1].game, entry[1].revision, entry[1].tag)):
            by_game.setdefault(entry[1].game, []).append(entry)
    found = (pair for game, own in by_game.items() for pair in _of_game(catalogue, game, own))
    return [change for _, change in sorted(found, key=lambda pair: pair[0])]


def _of_game(catalogue: Catalogue, game: int, entries: list[Numbered]) -> list[tuple[int, Change]]:
    """A deleted game gives only its deletion. A damaged command holds up no other."""
    try:
        latest = catalogue.latest(game)
        first = latest.log.command_start(entries[0][1].revision)
        last = min(entries[-1][1].revision, latest.tail.id)
        commands = {rows[-1].id: rows for rows in log.commands(latest.log.sound_rows(first, last))}
        told = []
        for entry in entries:
            rows, to_act = commands.get(entry[1].revision, []), entry[1].to_act
            if not _is_whole(rows, entry[1]):
                raise latest.log.damaged(entry[1].revision)
            actors = None if to_act is None else read_actors(to_act)
            change = viewing.change(latest, rows, viewing.HOST, actors, cursor_of(entry))
            told.append((entry[0], change))
    except NotFound:
        number, revision = entries[-1][0], entries[-1][1].revision
        row = catalogue.history(game).log.intact(revision, revision).get(revision)
        if row is None or row.kind != DELETE:
            return []
        return [(number, viewing.deletion(row, cursor_of(entries[-1])))]
    except CorruptLog as error:
        if len(entries) > 1:
            return [pair for entry in entries for pair in _of_game(catalogue, game, [entry])]
        logging.getLogger("ludolog").warning("The feed passes over a command. %s", error.message)
        return []
    return told


def _is_whole(rows: list[Row], entry: FeedRow) -> bool:
    return (
        bool(rows)
        and rows[0].kind not in CONTINUING
        and rows[-1].id - rows[0].id == len(rows) - 1
        and feed_tag(rows[-1].checksum, entry.to_act) == entry.tag
    )
