"""Cutting a file of several records into its records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches

from ludolog.errors import BadRecord, LudologError, at_line
from ludolog.events.moves import verb_of
from ludolog.events.notation import notation_for
from ludolog.records import reader
from ludolog.records.reader import Typed
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules

MAX_RECORDS = 10_000

_ONCE = ("format", "rules", "players")


def split(lines: list[Typed], own: tuple[AnyRules, ...]) -> list[list[Typed]]:
    """A record ends where the next one's title or header begins."""
    starts = [0, *_starts(lines, own)]
    if len(starts) > MAX_RECORDS:
        refusal = BadRecord(f"A file holds at most {MAX_RECORDS:,} records.", code="limit")
        raise at_line(refusal, lines[starts[MAX_RECORDS]].line)
    return [lines[a:b] for a, b in zip(starts, [*starts[1:], len(lines)], strict=True)]


def _starts(lines: list[Typed], own: tuple[AnyRules, ...]) -> Iterator[int]:
    header: dict[str, str] = {}
    for index, (_, text) in enumerate(lines):
        if (key := _key(text)) not in _ONCE:
            continue
        if key in header and {"rules", "players"} <= header.keys():
            has_format = key != "format" and _key(lines[index - 1].text) == "format"
            yield _title_start(lines, index - has_format, header, own)
            header = {"format": ""} if has_format else {}
        header[key] = re.split("[:=]", reader.title_parts(text)[0], maxsplit=1)[-1].strip()


def _key(text: str) -> str:
    return reader.title_parts(text[:40])[1]


def _title_start(
    lines: list[Typed], end: int, header: dict[str, str], own: tuple[AnyRules, ...]
) -> int:
    """Where the lines above a header stop looking like the play of the record before."""
    verbs, players = ["deal", "branch", "option", "tag"], []
    with suppress(LudologError):  # reading that record will say what is wrong
        rules = find_rules(*reader.read_rules_line(header["rules"]), own)
        notation = notation_for(rules.move_types)
        verbs += filter(None, map(verb_of, rules.move_types))
        named = reader.read_players_line(header["players"])
        players = [name.casefold() for name in named] if isinstance(named, list) else []

        def is_play(typed: str) -> bool:
            code, key = reader.title_parts(typed)
            actor, move = reader.split_event(code)
            if actor is None and code.startswith('"'):  # a title, even if any text is a move
                return False
            if key in reader.KEYS or code.startswith("!") or (actor or "").casefold() in players:
                return True
            if re.fullmatch("(seat ?)?[0-9]", actor or "", re.IGNORECASE) and move[:1].isalpha():
                return True
            with suppress(LudologError):
                return notation.parse(move) is not None
            firsts = {code.lower().partition(" ")[0], move.lower().partition(" ")[0]}
            # A mistyped last move must be refused, and not become the next record's title.
            return any(get_close_matches(first, verbs, cutoff=0.75) for first in firsts)

        start = end
        while not is_play(lines[start - 1].text):
            start -= 1
        # Comments, and a header's tags, stay with the line that they follow without a gap.
        above = lines[start - 1].text
        in_header = _key(above) in reader.KEYS or above.lower().startswith(("option ", "tag "))
        while start < end and lines[start].line == lines[start - 1].line + 1:
            code, key = reader.title_parts(lines[start].text)
            if code and not (in_header and key):
                break
            start += 1
        return start
    return end
