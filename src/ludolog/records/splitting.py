"""Cutting a file into its records, by its dividers, headers and blank lines.

What a line says never makes it a title. It can only stop it from being one.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from ludolog.errors import BadRecord, LudologError, at_line, quote
from ludolog.events.moves import Move, verb_of
from ludolog.events.notation import notation_for
from ludolog.events.text import tidy
from ludolog.names import is_name
from ludolog.records import endings, reader
from ludolog.records.reader import Typed
from ludolog.records.texts import MAX_TITLE_LINES, TITLE
from ludolog.rules.protocol import AnyRules
from ludolog.rules.registry import find_rules

MAX_RECORDS = 10_000

_ONCE = ("format", "rules", "players")
_BRANCH = re.compile(r"branch \S+ from ", re.IGNORECASE)
_EXPLICIT = re.compile(r"(option|tag)\s+[^\s:=]+\s*[:=]", re.IGNORECASE)


def split(lines: list[Typed], own: tuple[AnyRules, ...]) -> list[list[Typed]]:
    """The lines of each record. Raises BadRecord where the file could be cut in two ways."""
    headers = list(_headers(lines))
    lines, starts = list(lines), [0]
    for header, following in pairwise(headers):
        earlier = _Earlier(lines, header, own)
        # Formats 1 and 2 were written with a blank line under the title.
        is_spaced = reader.is_early_format(lines[following[0]].text) or (
            starts[-1] < header[0] and _is_spaced_title(lines, header[0])
        )
        starts.append(_start(lines, header[-1] + 1, following[0], earlier, is_spaced))
        _mark_would_be_title(lines, header[-1] + 1, starts[-1], earlier)
    return [lines[start:end] for start, end in pairwise([*starts, len(lines)])]


def _headers(lines: list[Typed]) -> Iterator[list[int]]:
    """For each record, the indexes of its `format:`, `rules:` and `players:` lines."""
    header: dict[str, int] = {}
    count, is_divided = 1, False
    for index, line in enumerate(lines):
        is_whole = "rules" in header and "players" in header
        is_divided = is_whole and (is_divided or reader.is_divider(line.text))
        if (key := _key(line)) not in _ONCE:
            continue
        if is_whole and (key in header or is_divided or _leads_a_header(lines, index)):
            yield sorted(header.values())
            header, count, is_divided = {}, count + 1, False
            if count > MAX_RECORDS:
                refusal = BadRecord(f"A file holds at most {MAX_RECORDS:,} records.", code="limit")
                raise at_line(refusal, line.line)
        header[key] = index
    yield sorted(header.values())


def _leads_a_header(lines: list[Typed], index: int) -> bool:
    """A `format:` line may also come last in a header that had none."""
    below = lines[index + 1 : index + MAX_TITLE_LINES + 2]
    keys = (_key(line) for line in below if not line.text.startswith(f"tag {TITLE}:"))
    return next((key for key in keys if key != TITLE), "") in _ONCE


def _key(line: Typed) -> str:
    return reader.title_parts(line.text[:40])[1]


def _touches(lines: list[Typed], index: int) -> bool:
    """Is there no blank line above this one?"""
    return lines[index - 1].line + 1 == lines[index].line


def _is_spaced_title(lines: list[Typed], header: int) -> bool:
    above = lines[header - 1]
    return not (_touches(lines, header) or reader.is_divider(above.text)) and _is_prose(above)


def _is_setting(line: Typed) -> bool:
    return _key(line) in reader.KEYS or bool(_EXPLICIT.match(line.text))


def _is_prose(line: Typed) -> bool:
    """Neither a comment nor a setting."""
    return bool(reader.title_parts(line.text)[0]) and not _is_setting(line)


def _start(lines: list[Typed], body: int, header: int, earlier: "_Earlier", is_spaced: bool) -> int:
    """Where a record begins, between the header before it and its own."""
    for index in range(body, header):
        if reader.is_divider(lines[index].text):
            _refuse_play(lines[index + 1 : header], earlier)
            return index + 1
    first = header - 1
    while first >= body and _touches(lines, first):
        first -= 1
    block = lines[first:header]
    if first < body or any(_BRANCH.match(reader.title_parts(one.text)[0]) for one in block):
        return header
    has_play = any(_is_prose(one) and not earlier.may_be_tag(one) for one in lines[body:first])
    if not _touches(lines, header):
        is_title = all(_is_prose(one) and not earlier.may_be_play(one) for one in block)
        return first if is_spaced and has_play and is_title else header
    if has_play or all(_is_setting(one) or _key(one) == TITLE for one in block):
        _refuse_play(block, earlier)
        return first
    if all(map(earlier.may_be_tag, block)):
        raise _two_ways(block[0])
    return header


def _refuse_play(title: list[Typed], earlier: "_Earlier") -> None:
    for line in title[:MAX_TITLE_LINES]:
        if earlier.may_be_play(line):
            raise _two_ways(line)


def _two_ways(line: Typed) -> LudologError:
    message = (
        f"{quote(line.text)} may belong to the record above or be the title of the one below. "
        "Move it up to the lines above it, or write 'title: ' before it."
    )
    return at_line(BadRecord(message), line.line)


def _mark_would_be_title(lines: list[Typed], body: int, end: int, earlier: "_Earlier") -> None:
    for index in reversed(range(max(body, end - MAX_TITLE_LINES), end)):
        if earlier.is_move(reader.split_event(reader.title_parts(lines[index].text)[0])[1]):
            break
        lines[index] = lines[index]._replace(above_header=True)


class _Earlier:
    """What the header of the record before tells of its lines."""

    def __init__(self, lines: list[Typed], header: list[int], own: tuple[AnyRules, ...]) -> None:
        values = {_key(lines[n]): reader.setting_value(lines[n].text) for n in header}
        self._players = reader.names_in(values["players"])
        self._types: tuple[type[Move], ...] = ()
        with suppress(LudologError):  # reading that record will say what is wrong
            self._types = find_rules(*reader.read_rules_line(values["rules"]), own).move_types

    def is_move(self, text: str) -> bool:
        with suppress(LudologError):
            return notation_for(self._types).parse(text) is not None
        return False

    def may_be_tag(self, line: Typed) -> bool:
        word, colon, _ = line.text.partition(":")
        return (
            bool(colon) and is_name(word.strip()) and not reader.is_actor(tidy(word), self._players)
        )

    def may_be_play(self, line: Typed) -> bool:
        """Is it a move, a deal or an ending, or does it begin like one?"""
        code, key = reader.title_parts(line.text)
        actor, move = reader.split_event(code)
        if actor is not None:
            is_slip = self.is_move(move) and reader.near_miss(actor.casefold(), self._players)
            if reader.is_actor(actor, self._players) or is_slip:
                return True
        if key == TITLE or not _is_prose(line) or (code.startswith('"') and move == code):
            return False
        if re.match(r"!|[0-9]+[.)]+ ", code) or _BRANCH.match(code) or endings.is_score(code):
            return True
        word = code.partition(" ")[0]
        has_verb = word.lower() in ("deal", *map(verb_of, self._types))
        is_typed_so = word.islower() or bool(re.search("[0-9]", code))  # not "End of season"
        return actor is None and (self.is_move(move) or (has_verb and is_typed_so))
