"""Lists of games and results. Each game that the index finds is checked against its own rows."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any

from ludolog.errors import BadOptions, CorruptLog, LudologError, NotFound, UnknownRules, quote
from ludolog.history import caches, metadata
from ludolog.history.history import History
from ludolog.history.latest import ending_in
from ludolog.names import composed
from ludolog.projections.models import GameInfo, Result
from ludolog.rules.registry import find_rules
from ludolog.storage.backend import EVERY_GAME, GameFilter, game_ids
from ludolog.storage.rows import ROOT, read_actors
from ludolog.store.catalogue import Catalogue
from ludolog.store.viewing import moment

_LONGEST_TEXT = 10_000
_MOST_TAGS = 64
_BATCH = 500


def read_filter(
    catalogue: Catalogue,
    player: object = None,
    awaiting: object = None,
    over: object = None,
    rules: object = None,
    tags: object = None,
    updated_before: object = None,
) -> GameFilter:
    """A filter from a caller's arguments. Raises BadOptions."""
    if over is not None and type(over) is not bool:
        raise _bad(f"over is true or false, not {quote(over)}.")
    if tags is not None and not (isinstance(tags, Mapping) and len(tags) <= _MOST_TAGS):
        raise _bad(f"tags is a mapping of at most {_MOST_TAGS} names to values.")
    if updated_before is not None and not isinstance(updated_before, datetime):
        raise _bad(f"updated_before is a datetime, not {quote(updated_before)}.")
    name, _, version = (_text(rules, "rules") if rules is not None else "").partition("@")
    if version and not (version.isascii() and version.isdigit() and len(version) < 10):
        raise _bad(f"Rules are written NAME or NAME@VERSION, not {quote(rules)}.")
    with suppress(UnknownRules):  # an alias, or another letter case
        name = name and find_rules(name, None, catalogue.rules.own).name
    try:
        before = None if updated_before is None else int(updated_before.timestamp() * 1000)
    except (ValueError, OverflowError, OSError):
        raise _bad("updated_before is too far from today.") from None
    return GameFilter(
        player=None if player is None else _text(player, "player"),
        awaiting=None if awaiting is None else _text(awaiting, "awaiting"),
        over=over,
        rules=None if rules is None else name,
        version=int(version) if version else None,
        tags={_text(k, "A tag"): _text(v, "A tag") for k, v in (tags or {}).items()},
        updated_before=before,
    )


def _bad(message: str) -> BadOptions:
    return BadOptions(message, code="bad-filter")


def _text(value: object, what: str) -> str:
    if not isinstance(value, str) or len(value) > _LONGEST_TEXT:
        raise _bad(f"{what} is a short text, not {quote(value)}.")
    if any(one == "\0" or "\ud800" <= one <= "\udfff" for one in value):
        raise _bad(f"{what} holds a character that no name can: {quote(value)}.")
    return composed(value)


def games(
    catalogue: Catalogue, only: GameFilter, ids: Iterator[int], named: object, limit: int | None
) -> Iterator[GameInfo]:
    """`limit` is how many the caller means to take."""
    part = "" if named is None else _text(named, "named").casefold()
    batch = _BATCH if part else min(limit or _BATCH, _BATCH)
    for history in _histories(catalogue, ids, batch):
        if part and part not in composed(history.log.name).casefold():
            continue
        with suppress(NotFound):  # deleted meanwhile
            info = _describe(history)
            if info.damaged or _matches(info, only):
                yield info


def _histories(catalogue: Catalogue, ids: Iterator[int], batch: int) -> Iterator[History]:
    while some := list(islice(ids, batch)):
        backend = catalogue.backend.read_ahead(some)
        yield from (catalogue.read_afresh(game, backend) for game in some)


def _describe(history: History) -> GameInfo:
    log = history.log
    known: dict[str, Any] = {"id": log.game}
    try:
        latest, made = history.latest(), history.creation
        known.update(rules=made.rules, version=made.version, created=moment(log.row(ROOT).time))
        known.update(latest.header._asdict(), branches=len(metadata.branch_names(log)))
        if latest.head(ROOT).to_act is None:
            with suppress(LudologError):  # its rules may have been installed since
                caches.fill(latest)
        head = latest.head(ROOT)
        known.update(ply=head.last.ply, revision=head.last.id, updated=moment(head.played.time))
        if head.to_act is not None:
            known.update(to_act=read_actors(head.to_act), is_over=not head.to_act)
        if head.ending is not None:
            known.update(ending=ending_in(log.row(head.ending)))
        if head.to_act == "":
            rows = (row for row in log.backend.results(log.game) if row.is_intact)
            known.update(
                winners=sorted(row.seat for row in rows if row.branch_id == ROOT and row.won)
            )
        deadline = head.stored().deadline if made.clock else None
        known.update(takeback=head.facts.get("takeback"), clock=made.clock and made.clock.text)
        known.update(deadline=None if deadline is None else moment(deadline))
    except CorruptLog:
        known.update(damaged=True, name=log.name)
    return GameInfo(**known)


def _matches(info: GameInfo, only: GameFilter) -> bool:
    players = [
        composed(one or name) for one, name in zip(info.player_ids, info.players, strict=True)
    ]
    awaited = [players[seat] for seat in info.to_act or () if isinstance(seat, int)]
    assert info.updated is not None
    return (
        only.player in (None, *players)
        and only.awaiting in (None, *awaited)
        and only.over in (None, info.is_over)
        and only.rules in (None, info.rules)
        and only.version in (None, info.version)
        and all(n in info.tags and composed(info.tags[n]) == v for n, v in only.tags.items())
        and (
            only.updated_before is None
            or round(info.updated.timestamp() * 1000) < only.updated_before
        )
    )


def results(catalogue: Catalogue, only: GameFilter, game: object, branches: bool) -> list[Result]:
    backend = catalogue.backend
    if game is not None and (type(game) is not int or not 0 < game < 2**62):
        raise _bad(f"game is a game's id, not {quote(game)}.")
    if game is not None or only == EVERY_GAME:
        rows = backend.results(game)
    else:
        rows = [row for one in game_ids(backend, only) for row in backend.results(one)]
    if not all(row.is_intact for row in rows):
        message = "The results table is damaged. Verify the store, and rebuild its caches."
        raise CorruptLog(message, code="bad-cache")
    return [
        Result.model_validate(
            row._asdict() | {"options": json.loads(row.options), "ended": moment(row.ended)}
        )
        for row in sorted(set(rows), key=lambda row: row[:3])
        if (branches or row.branch_id == ROOT)
        and only.player in (None, composed(row.player_id or row.player))
        and only.rules in (None, row.rules)
    ]
