"""Reading the text of a record, as people type it. The rules are not needed for this."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from ludolog.errors import BadRecord, LudologError, at_line, quote, suggest
from ludolog.events.text import check_size, decode, numbered_lines, tidy
from ludolog.names import is_name
from ludolog.records import columns, endings
from ludolog.records.endings import TypedEnding
from ludolog.records.texts import MAX_TITLE_LINES, made_safe
from ludolog.records.writer import JOINING_WORD, NEEDS_QUOTES, NEWEST_FORMAT

MAX_EVENTS = 500_000
MAX_BRANCHES = 10_000

GAME_KEYS = ("format", "rules", "players", "dealer", "seed")
_BRANCH_KEYS = ("dealer", "seed", "reshuffle")
KEYS = (*GAME_KEYS, "reshuffle")

_SEVERAL = " A file of several records is imported without a name, or by import_records."

_STRING = r'"(?:[^"\\]|\\.)*"'
_BEFORE_COMMENT = re.compile(rf'(?:{_STRING}|[^#"])*+(?:"[^#]*)?')
# Look-alikes of the two marks that decide where a comment begins.
_MARKS = str.maketrans("\u201c\u201d\u201e\u00ab\u00bb\uff02\uff03\ufe5f", 6 * '"' + "##")
_SETTING = re.compile(r"(option )?([\w-]+) ?[:=] ?(.*)", re.IGNORECASE)
# In a tag, `Room #2` is text: only a # that stands alone begins a comment.
_TAG = re.compile(
    rf"(tag\s+)?([^\s:#]+)\s*:\s*({_STRING}\s*|.*?)(?:(?<=\s)#(?:\s(.*))?)?", re.IGNORECASE
)
_BRANCH = re.compile(
    r"branch (\S+) from (?:\S*:)?([^\s@:]+)(?: ?@ ?([0-9]{1,9})(?: ?\+ ?([0-9]{1,9}))?)?",
    re.IGNORECASE,
)
_DIVIDER = re.compile(r"(?:[-=_*\u2013\u2014]\s*){3,}+|[\u2013\u2014]-?")
_EARLY_FORMAT = re.compile(r"format\s*:\s*[12]", re.IGNORECASE)
_MOVE_NUMBER = re.compile(r"\(?[0-9]+(?: ?[.)]+ ?| ?: ?(?=[0-9]+ ?:)| (?!:))")
_QUOTED_MOVE = re.compile(rf'(?:((?:{_STRING}|[^":])*+): ?)?({_STRING})')
_PLAYER = re.compile(rf' ?(?:({_STRING}) ?|([^,;"]+))(?:[,;]|$)')


class Typed(NamedTuple):
    """A piece of text and the number of its line."""

    line: int
    text: str
    #: It ends its record's play, but may have been meant as the next one's title.
    above_header: bool = False


@dataclass(slots=True)
class PlayLine:
    """A move or deal with whoever is written before it, or an ending; a comment; or both."""

    line: int
    actor: str | None
    text: str
    comment: str | None = None
    #: The text with the number that stands before it, which in some games is part of a move.
    numbered: str | None = None
    #: Its name and value, if it may be a tag. Only the rules and the players can tell.
    tag: tuple[str, str] | None = None
    #: Its comment, if it is a tag.
    tag_comment: str | None = None
    ending: TypedEnding | None = None

    @property
    def is_comment(self) -> bool:
        return not (self.text or self.actor or self.tag or self.ending)

    def leave_comment(self) -> None:
        """Keep only its comment, now that it has been taken as a tag."""
        self.actor, self.text, self.tag, self.comment = None, "", None, self.tag_comment


class Origin(NamedTuple):
    """Where a branch begins: after `ply` moves and `deals` deals. None stands for all of them."""

    branch: str
    ply: int | None
    deals: int | None


@dataclass
class Section:
    """The main line, or one branch."""

    line: int
    name: str
    origin: Origin | None = None
    settings: dict[str, Typed] = field(default_factory=dict)
    entries: list[PlayLine] = field(default_factory=list)
    #: The line of its first entry that cannot be a tag.
    first_event: int | None = None


@dataclass
class Record:
    title: list[Typed] = field(default_factory=list)
    options: dict[str, Typed] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=lambda: [Section(1, "main")])
    #: The line, name and value of each `tag NAME: VALUE`.
    tags: list[tuple[int, str, str]] = field(default_factory=list)
    #: The players' names, as `is_actor` compares them.
    names: list[str] = field(default_factory=list)
    #: The line of the divider that ended it.
    divider: int | None = None
    events: int = 0
    size: int = 0

    @property
    def header(self) -> dict[str, Typed]:
        return self.sections[0].settings


def lines_of(text: str | bytes) -> list[Typed]:
    """The lines that are not blank, as typed."""
    if not isinstance(text, str | bytes):
        raise BadRecord(f"A record is text or the bytes of a file, not {quote(text)}.")
    if isinstance(text, str):
        check_size(len(text))
        check_size(len(text.encode(errors="replace")))
    numbered = dict(numbered_lines(decode(text) if isinstance(text, bytes) else text))
    lines = list(numbered.values())
    # Formats 1 and 2 put some titles in quotes.
    top = lines[: MAX_TITLE_LINES + 1]
    first = next((n for n, line in enumerate(top) if is_early_format(line)), 0)
    cells = zip(numbered, columns.without_quotes(lines, first), strict=True)
    return [Typed(number, cell) for number, cell in cells if cell]


def is_divider(typed: str) -> bool:
    return _DIVIDER.fullmatch(typed) is not None


def is_early_format(typed: str) -> bool:
    return _EARLY_FORMAT.fullmatch(typed) is not None


def read_record(lines: list[Typed]) -> Record:
    """Split a record into its header and sections. Raises BadRecord."""
    record = Record()
    for number, line, _ in lines:
        try:
            _read_line(record, number, line)
        except LudologError as error:
            raise at_line(error, number) from None
    for key, example in (("rules", "NAME"), ("players", "Red, Black")):
        if key not in record.header:
            words = [(line, title_parts(text)[1]) for line, text, _ in record.title]
            words += [
                (one.line, one.tag[0].lower()) for one in record.sections[0].entries if one.tag
            ]
            for number, word in words:
                if near_miss(word, [key]):
                    raise at_line(misspelt(word, key), number)
            message = f"The record's header has no '{key}:' line, such as '{key}: {example}'."
            raise at_line(BadRecord(message), lines[0].line) if lines else BadRecord(message)
    return record


def _split_comment(typed: str) -> tuple[str, str | None]:
    """A line's text before any comment, and the comment as it was typed."""
    marked = typed if typed.isascii() else typed.translate(_MARKS)
    before = _BEFORE_COMMENT.match(marked) if "#" in marked else None
    if before is None or before.end() == len(typed):
        return typed, None
    return typed[: before.end()], _comment(typed[before.end() + 1 :])


def _comment(text: str) -> str:
    return made_safe(text[1:] if text[:1].isspace() else text)


def title_parts(typed: str) -> tuple[str, str]:
    """A line tidied and without its comment, and the key that it begins with, if any."""
    line = tidy(_split_comment(typed)[0])
    setting = _SETTING.fullmatch(line)
    return line, setting[2].lower() if setting else ""


def setting_value(typed: str) -> str:
    return re.split("[:=]", title_parts(typed)[0], maxsplit=1)[-1].strip()


def _read_line(record: Record, number: int, typed: str) -> None:
    code, comment = _split_comment(typed)
    line, section = tidy(code), record.sections[-1]
    record.size += len(line)
    check_size(record.size)  # tidying makes some characters 18 times as long
    setting = _SETTING.fullmatch(line)
    key = setting[2].lower() if setting else ""
    entry = PlayLine(number, None, "", comment)
    if not line:
        pass
    elif is_divider(typed) and "rules" in record.header and "players" in record.header:
        record.divider = record.divider or number
    elif record.divider:
        raise BadRecord(
            f"The divider at line {record.divider} ended the record, so this line has no place."
            + (_SEVERAL if key in ("format", "rules") else "")
        )
    elif setting and (setting[1] or key in KEYS):
        if key == "players" and not setting[1]:
            _check_players(setting[3], tidy(typed)[len(line) - 1 :], typed)
            record.names = names_in(setting[3])
        _read_setting(record, bool(setting[1]), key, Typed(number, setting[3]))
    elif not (record.header or record.options):
        record.title.append(Typed(number, typed))
        entry.comment = None  # it is part of the title
        if len(record.title) > MAX_TITLE_LINES:
            raise BadRecord("This is not a record: it does not begin with a 'rules:' line.")
    elif line.lower().partition(" ")[0] == "branch":
        record.sections.append(section := _read_branch(number, line, code))
        if len(record.sections) > MAX_BRANCHES + 1:
            raise BadRecord(f"A record holds at most {MAX_BRANCHES:,} branches.", code="limit")
    elif line.startswith("!") and not _names_a_player(record, line):
        is_format_2 = "format" in record.header and record.header["format"].text == "2"
        entry.ending = endings.read(line, record.names, is_format_2=is_format_2)
        section.first_event = section.first_event or number
    else:
        _read_event(record, entry, line, typed)
    if entry.comment is not None or not entry.is_comment:
        section.entries.append(entry)


def _read_event(record: Record, entry: PlayLine, line: str, typed: str) -> None:
    section = record.sections[-1]
    entry.actor, entry.text = split_event(line)
    if not (entry.actor or entry.text):
        raise BadRecord(f"There is no move after {quote(line)}.")
    if entry.actor is None and re.match("[0-9]+ [^.)]", line):
        entry.numbered = line
    in_header = not (section.origin or section.first_event)
    tag = _TAG.fullmatch(typed.replace("\uff1a", ":", ":" not in typed)) if in_header else None
    if tag and tag[1]:
        is_tag = tag[3].startswith('"') or not _names_a_player(record, line)
    else:
        is_tag = tag is not None and not tag[2].isdigit()
    if tag and is_tag and is_name(tag[2]):
        value = tag[3]
        with suppress(ValueError):
            value = json.loads(value) if value.startswith('"') else value
        entry.tag, entry.tag_comment = (tag[2], value), tag[4] and _comment(f" {tag[4]}")
        if tag[1]:
            record.tags.append((entry.line, *entry.tag))
            entry.leave_comment()
    else:
        section.first_event = section.first_event or entry.line
    record.events += 1
    check_events(record.events)


def check_events(count: int) -> None:
    if count > MAX_EVENTS:
        raise BadRecord(f"A record holds at most {MAX_EVENTS:,} events.", code="limit")


def _names_a_player(record: Record, line: str) -> bool:
    """A player may be called `Tag Li` or `!x`."""
    return is_actor(split_event(line)[0] or "", record.names)


def names_in(players: str) -> list[str]:
    """The names on a `players:` line, for `is_actor`. Checking the record reports a bad line."""
    with suppress(BadRecord):
        if isinstance(names := read_players_line(players), list):
            return [tidy(name).casefold() for name in names]
    return []


def is_actor(word: str, names: list[str]) -> bool:
    """Is this a seat's number or a player's name?"""
    word = word.strip().casefold()
    return bool(re.fullmatch("(seat ?)?[0-9]+", word)) or word in names or word.strip('"') in names


def split_event(line: str) -> tuple[str | None, str]:
    """Who is written before a move, if anyone, and the move without its number."""
    if numbered := _MOVE_NUMBER.match(line):
        line = line[numbered.end() :]
    if line.endswith('"') and (quoted := _QUOTED_MOVE.fullmatch(line)):
        with suppress(ValueError):
            if NEEDS_QUOTES.search(move := json.loads(quoted[2])):
                return quoted[1] and quoted[1].strip(), move
    actor, colon, move = line.rpartition(":")
    return actor.strip() if colon else None, move.strip()


def _check_players(names: str, ending: str, typed: str) -> None:
    """Refuse a line that might be read as fewer players than were meant."""
    if re.search(r"\S#|#[0-9]|#\S.*,|^, #", ending):
        raise BadRecord("A # begins a comment. Put a name that holds one in double quotes.")
    bare = re.sub(_STRING, ",", names)
    tabbed = not re.search("[,;]", bare) and " " in bare and re.search(r"\w\t+\w", typed)
    if tabbed or JOINING_WORD.search(bare):
        raise BadRecord(
            "Is that one player or two? Put commas between players, or one name in double quotes."
        )


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is probably a slip for."""
    for one in known:
        if abs(len(word) - len(one)) <= 1 and SequenceMatcher(None, word, one).ratio() >= 0.75:
            return one
    return None


def misspelt(word: str, key: str) -> BadRecord:
    return BadRecord(f"{quote(word)} is not a header key. Did you mean '{key}'?")


def too_late(key: str, first_event: int) -> BadRecord:
    where = f"which begin at line {first_event}"
    return BadRecord(f"{quote(key + ':')} must come before the moves and deals, {where}.")


def _read_setting(record: Record, is_option: bool, key: str, value: Typed) -> None:
    section = record.sections[-1]
    label = quote(f"option {key}:" if is_option else f"{key}:")
    if key in ("format", "rules") and not is_option and key in record.header:
        raise BadRecord(f"{label} was already given at line {record.header[key].line}.{_SEVERAL}")
    if section.first_event:
        raise too_late(f"option {key}" if is_option else key, section.first_event)
    if section.origin and (is_option or key not in _BRANCH_KEYS):
        raise BadRecord(f"{label} belongs to the whole game, in the header at the top.")
    if not section.origin and not is_option and key not in GAME_KEYS:
        raise BadRecord(f"{label} belongs under a 'branch' line.")
    settings = record.options if is_option else section.settings
    if key in settings:
        raise BadRecord(f"{label} was already given at line {settings[key].line}.")
    if (
        not is_option
        and key == "format"
        and value.text not in map(str, range(1, NEWEST_FORMAT + 1))
    ):
        raise BadRecord(
            f"This record is in format {quote(value.text)}, and this ludolog reads up to format "
            f"{NEWEST_FORMAT}. A newer ludolog may read it.",
            code="newer-format",
        )
    settings[key] = value


def _read_branch(number: int, line: str, typed: str) -> Section:
    match = _BRANCH.fullmatch(line)
    if match is None:
        raise BadRecord("A branch is written 'branch NAME from BRANCH@PLY'.")
    ply, deals = (None if digits is None else int(digits) for digits in match.group(3, 4))
    # Tidying would change names such as x², so they are taken as typed.
    exact = _BRANCH.fullmatch(" ".join(typed.split())) or match
    name, source = (exact[n] if is_name(exact[n]) else match[n] for n in (1, 2))
    return Section(number, name, Origin(source, ply, deals))


def read_rules_line(text: str) -> tuple[str, int | None]:
    """The name and version in `rules: rune 1`."""
    match = re.fullmatch(r'"?([^\s"]+)"?(?: v?([0-9]{1,9}))?', text, re.IGNORECASE)
    if match is None:
        raise BadRecord(f"Write 'rules: NAME' or 'rules: NAME VERSION', not {quote(text)}.")
    return match[1], None if match[2] is None else int(match[2])


def read_players_line(text: str) -> int | list[str]:
    """The number or the names in `players: Red, "Black, Jr."`."""
    if re.fullmatch("[0-9]{1,9}", text):
        return int(text)
    if re.fullmatch(rf'\[(?:{_STRING}|[^"\[\]])*+\]', text):
        text = text[1:-1].strip()
    names: list[str] = []
    index = 0
    while index < len(text) or not names:
        match = _PLAYER.match(text, index)
        try:
            if match is not None:
                names.append(json.loads(match[1]) if match[1] else match[2].strip())
        except ValueError:
            match = None
        if match is None:
            raise BadRecord(
                "Players are a number, or names with commas between. Write a name that holds "
                'a comma, # or quote as JSON: "Jo \\"Ace\\" Li, Jr."'
            )
        index = match.end()
    return names


def read_seed_line(text: str) -> int:
    if not re.fullmatch("[0-9]{1,50}", digits := text.strip('"')):
        raise BadRecord(f"A seed is a whole number in plain digits, not {quote(text)}.")
    return int(digits)


def unknown_actor(actor: str, players: tuple[str, ...]) -> BadRecord:
    hint = suggest(actor, (*players, *KEYS))
    return BadRecord(f"{quote(actor)} is not a seat number, a player or a header key.{hint}")
