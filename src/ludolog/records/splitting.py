"""Cutting a file of several records into its records."""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from itertools import pairwise

from ludolog.errors import BadRecord, LudologError, at_line
from ludolog.events.moves import verb_of
from ludolog.events.notation import notation_for
from ludolog.records import reader
from ludolog.records.reader import Typed
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules

MAX_RECORDS = 10_000

_NOT_A_TITLE = re.compile(r"!|branch \S+ from |(option|tag) \S+ ?[:=]", re.IGNORECASE)
_DIVIDER = re.compile(r"\s*[-=_*]{3,}\s*")
_ONCE = ("format", "rules", "players")


def split(lines: list[Typed], own: tuple[AnyRules, ...]) -> list[list[Typed]]:
    """A record ends where the next one's title or header begins."""
    starts = [0, *_starts(lines, own)]
    if len(starts) > MAX_RECORDS:
        refusal = BadRecord(f"A file holds at most {MAX_RECORDS:,} records.", code="limit")
        raise at_line(refusal, lines[starts[MAX_RECORDS]].line)
    first, *later = (lines[a:b] for a, b in pairwise([*starts, len(lines)]))
    return [first, *(part[1:] if _DIVIDER.fullmatch(part[0].text) else part for part in later)]


def _starts(lines: list[Typed], own: tuple[AnyRules, ...]) -> Iterator[int]:
    header: dict[str, str] = {}
    for index, (_, text) in enumerate(lines):
        if (key := _key(text)) not in _ONCE:
            continue
        if key in header and {"rules", "players"} <= header.keys():
            first = _header_start(lines, index)
            yield _title_start(lines, first, header, own)
            header = {_key(text): "" for _, text in lines[first:index]}
        header[key] = re.split("[:=]", reader.title_parts(text)[0], maxsplit=1)[-1].strip()


def _header_start(lines: list[Typed], index: int) -> int:
    """Settings just above a repeated key are the new record's, unless they touch the old header."""
    first = index
    while lines[first - 1].line == lines[first].line - 1:
        above = lines[first - 1].text
        if _key(above) in ("rules", "players") or above.lower().startswith("branch "):
            return index - (_key(lines[index - 1].text) == "format")
        if not (_key(above) in reader.KEYS or above.lower().startswith("option ")):
            break
        first -= 1
    return first


def _key(text: str) -> str:
    return reader.title_parts(text[:40])[1]


def _title_start(
    lines: list[Typed], end: int, header: dict[str, str], own: tuple[AnyRules, ...]
) -> int:
    """Where the lines above a header stop looking like the play of the record before."""
    with suppress(LudologError):  # reading that record will say what is wrong
        rules = find_rules(*reader.read_rules_line(header["rules"]), own)
        notation = notation_for(rules.move_types)
        verbs = ["deal", *filter(None, map(verb_of, rules.move_types))]

        def is_play(typed: str) -> bool:
            code, key = reader.title_parts(typed)
            actor, move = reader.split_event(code)
            if actor is None and code.startswith('"'):  # a title, even if any text is a move
                return False
            if key in reader.KEYS or _NOT_A_TITLE.match(code):
                return True
            with suppress(LudologError):
                return notation.parse(move) is not None
            # A mistyped last move must be refused, and not become the next record's title.
            # A title begins with a capital, as "End of season" does.
            first = move.partition(" ")[0]
            is_prose = actor is None and first.istitle() and not re.search(r"\d", move)
            cutoff = 0.6 if first.islower() and len(first) <= 4 else 0.75  # `bdi` for `bid`
            return not is_prose and bool(get_close_matches(first.lower(), verbs, cutoff=cutoff))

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
