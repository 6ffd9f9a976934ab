"""Writing the text of a record. `reader` reads it back."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ludolog.events.moves import Dealt, Played
from ludolog.events.text import MAX_LINE_LENGTH, tidy
from ludolog.projections.models import Forfeit

NEWEST_FORMAT = 3
_LONGEST_BESIDE = 200

#: Within a name that has no quotes, this might be meant to part two players.
JOINING_WORD = re.compile(r" (?:and|et|vs?\.?|versus|[/&+|-]) ", re.IGNORECASE)
#: A move that holds one of these is written as a JSON string, since records give them a meaning.
NEEDS_QUOTES = re.compile('[:#"]')
_PLAIN_NAME = re.compile(r"[^\W\d_][\w .'-]*")


def _json(value: Any) -> str:
    """JSON that the reader's tidying leaves as it is."""
    text = json.dumps(value, ensure_ascii=False)
    if tidy(text) == text and text.isprintable():
        return text
    return re.sub("(?<= ) ", r"\\u0020", json.dumps(value))


def _name(name: str, alone: bool) -> str:
    ambiguous = JOINING_WORD.search(name) or (alone and " " in name)
    plain = _PLAIN_NAME.fullmatch(name) and tidy(name) == name and not ambiguous
    return name if plain else _json(name)


def header_lines(
    rules: str,
    version: int,
    players: Sequence[str],
    options: Mapping[str, Any],
) -> Iterator[str]:
    yield f"format: {NEWEST_FORMAT}"
    yield f"rules: {rules} {version}"
    yield f"players: {', '.join(_name(name, len(players) == 1) for name in players)}"
    for name, value in options.items():
        yield f"option {name}: {_json(value)}"


def event_line(event: Played | Dealt | Forfeit) -> str:
    if not isinstance(event, Played):
        return str(event)
    text = str(event)
    return f"{event.seat}: {_json(text) if NEEDS_QUOTES.search(text) else text}"


def comment_lines(note: str | None) -> Iterator[str]:
    for line in note.split("\n") if note else ():
        yield f"# {line}" if 0 < len(line) <= MAX_LINE_LENGTH - 2 else f"#{line}"


def noted(line: str, note: str | None) -> list[str]:
    """An event's line, with a short note beside it or a longer one below."""
    comments = list(comment_lines(note))
    is_short = len(comments) == 1 and len(comments[0]) <= _LONGEST_BESIDE
    return [f"{line}  {comments[0]}"] if is_short else [line, *comments]


def write_record(
    rules: str,
    version: int,
    players: Sequence[str],
    options: Mapping[str, Any],
    events: Iterable[Played | Dealt],
    *,
    dealer: str = "auto",
    seed: int | None = None,
) -> str:
    """The record of one line of play that is kept in no store."""
    lines = list(header_lines(rules, version, players, options))
    if dealer != "auto":
        lines.append(f"dealer: {dealer}")
    if seed is not None:
        lines.append(f"seed: {seed}")
    return "\n".join([*lines, "", *map(event_line, events), ""])
