"""Reading a game's names, tags and notes, never without checking them."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ludolog.errors import CorruptLog
from ludolog.history.log import Log
from ludolog.names import MAIN, composed
from ludolog.projections.models import Note
from ludolog.storage.backend import Backend
from ludolog.storage.rows import (
    BRANCH_NAME,
    NAME,
    NOTE,
    OPENED,
    PLAYER,
    PLAYER_ID,
    ROOT,
    TAG,
    Entry,
    Row,
    digest,
)


class Header(NamedTuple):
    """The metadata of the game as a whole."""

    name: str
    players: tuple[str, ...]
    tags: Mapping[str, str]
    player_ids: tuple[str | None, ...]


def _entries(log: Log, kinds: Collection[str], key: str | None = None) -> list[Entry]:
    found = log.backend.metadata(log.game, kinds, key)
    for entry in found:
        is_wanted = entry.game == log.game and entry.kind in kinds and key in (None, entry.key)
        if not (entry.is_intact and is_wanted):
            raise log.damaged(None)
    return found


def by_key(log: Log, kind: str) -> dict[str, str]:
    return {entry.key: entry.value for entry in _entries(log, [kind])}


def by_number(log: Log, kind: str) -> dict[int, str]:
    """The entries of a kind whose keys are seats or ids, in rising order."""
    return dict(sorted((int(entry.key), entry.value) for entry in _entries(log, [kind])))


def header(log: Log, seats: int) -> Header:
    found = {(e.kind, e.key): e.value for e in _entries(log, (NAME, PLAYER, PLAYER_ID, TAG))}
    try:
        name, players = found[NAME, ""], tuple(found[PLAYER, str(n)] for n in range(seats))
    except KeyError:
        raise log.damaged(None) from None
    tags = {key: value for (kind, key), value in sorted(found.items()) if kind == TAG}
    return Header(name, players, tags, tuple(found.get((PLAYER_ID, str(n))) for n in range(seats)))


def was_opened(log: Log) -> bool:
    """Has a seat or a spectator looked into the game since it ended?"""
    return bool(log.backend.metadata(log.game, [OPENED]))


def branch_name(log: Log, branch: int) -> str | None:
    """None once the branch is deleted."""
    if branch == ROOT:
        return MAIN
    return next((entry.value for entry in _entries(log, [BRANCH_NAME], str(branch))), None)


def branch_names(log: Log) -> dict[int, str]:
    """By id, oldest first."""
    return {ROOT: MAIN, **by_number(log, BRANCH_NAME)}


def notes(log: Log, tip: Row | None) -> list[Note]:
    """Those on the line that leads to an event, in its order, or else all."""
    found = by_number(log, NOTE).items()
    return [
        Note(event=event, ply=log.row(event).ply, text=text)
        for event, text in found
        if tip is None or log.is_on_line(tip, event)
    ]


def former(name: str, kind: str) -> str:
    """What stands for an erased name of a game or a branch, so that a retry can still find it."""
    return f"{kind}/{digest(composed(name)).hex()}"


def find(backend: Backend, kind: str, text: str, game: int | None = None) -> Entry | None:
    """The entry with exactly this text, or else the oldest that is the same in NFC."""
    found = backend.find(kind, composed(text), game)
    for entry in found:
        is_wanted = entry.kind == kind and game in (None, entry.game)
        if not (entry.is_intact and is_wanted and composed(entry.value) == composed(text)):
            raise CorruptLog("The store's index of names is damaged. Run 'ludolog verify'.")
    return min(found, key=lambda e: (e.value != text, e.game, len(e.key), e.key), default=None)
