"""Reading the text of a record, as people type it. The rules are not needed for this."""

import json
import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from ludolog.errors import BadRecord, LudologError, at_line, quote, suggest
from ludolog.events.text import decode, numbered_lines, tidy
from ludolog.records.writer import JOINING_WORD, RECORD_FORMAT

MAX_EVENTS = 500_000
MAX_BRANCHES = 10_000
MAX_TITLE_LINES = 100

_GAME_KEYS = ("format", "rules", "players", "dealer", "seed")
_BRANCH_KEYS = ("dealer", "seed", "reshuffle")
_KEYS = (*_GAME_KEYS, "reshuffle")

_STRING = r'"(?:[^"\\]|\\.)*"'
_BEFORE_COMMENT = re.compile(rf'(?:{_STRING}|[^#"])*+(?:"[^#]*)?')
_SETTING = re.compile(r"(option )?([\w-]+) ?[:=] ?(.*)", re.IGNORECASE)
_BRANCH = re.compile(
    r"branch (\S+) from (?:\S*:)?([\w-]+)(?: ?@ ?([0-9]{1,9})(?: ?\+ ?([0-9]{1,9}))?)?",
    re.IGNORECASE,
)
_MOVE_NUMBER = re.compile(r"\(?[0-9]+(?: ?[.)]+ ?| ?: ?(?=[0-9]+ ?:)| (?!:))")
_PLAYER = re.compile(rf' ?(?:({_STRING}) ?|([^,;"]+))(?:[,;]|$)')


class Typed(NamedTuple):
    """A piece of text and the number of its line."""

    line: int
    text: str


class Entry(NamedTuple):
    """A move or deal, with the seat number or player's name written before it, if any."""

    line: int
    actor: str | None
    text: str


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
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Record:
    title: list[Typed] = field(default_factory=list)
    options: dict[str, Typed] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=lambda: [Section(1, "main")])
    events: int = 0

    @property
    def header(self) -> dict[str, Typed]:
        return self.sections[0].settings


def read_record(text: str | bytes) -> Record:
    """Split a record into its header and sections. Raises BadRecord."""
    if not isinstance(text, str | bytes):
        raise BadRecord(f"A record is text or the bytes of a file, not {quote(text)}.")
    record = Record()
    for number, line in numbered_lines(decode(text) if isinstance(text, bytes) else text):
        try:
            _read_line(record, number, line)
        except LudologError as error:
            raise at_line(error, number) from None
    for key, example in (("rules", "NAME"), ("players", "Red, Black")):
        if key not in record.header:
            raise BadRecord(
                f"The record's header has no '{key}:' line, such as '{key}: {example}'."
            )
    return record


def _read_line(record: Record, number: int, typed: str) -> None:
    whole = tidy(typed)
    before = _BEFORE_COMMENT.match(whole)
    line = before[0].rstrip() if before else whole
    if not line:
        return
    section = record.sections[-1]
    setting = _SETTING.fullmatch(line)
    key = setting[2].lower() if setting else ""
    if setting and (setting[1] or key in _KEYS):
        if key == "players" and not setting[1]:
            _check_players(setting[3], whole[len(line) - 1 :], typed)
        _read_setting(record, bool(setting[1]), key, Typed(number, setting[3]))
    elif not (record.header or record.options):
        _read_title(record, Typed(number, line), key)
    elif line.lower().partition(" ")[0] == "branch":
        record.sections.append(_read_branch(number, line))
        if len(record.sections) > MAX_BRANCHES + 1:
            raise BadRecord(f"A record holds at most {MAX_BRANCHES:,} branches.", code="limit")
    else:
        if numbered := _MOVE_NUMBER.match(line):
            line = line[numbered.end() :]
        actor, colon, move = line.rpartition(":")
        if line:
            section.entries.append(Entry(number, actor.strip() if colon else None, move.strip()))
        record.events += 1
        if record.events > MAX_EVENTS:
            raise BadRecord(f"A record holds at most {MAX_EVENTS:,} events.", code="limit")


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


def _read_title(record: Record, title: Typed, key: str) -> None:
    # A title may hold a colon, but a mistyped `seed:` must not be passed over in silence.
    for known in _GAME_KEYS:
        if abs(len(key) - len(known)) <= 1 and SequenceMatcher(None, key, known).ratio() >= 0.75:
            raise BadRecord(f"{quote(key)} is not a header key. Did you mean '{known}'?")
    record.title.append(title)
    if len(record.title) > MAX_TITLE_LINES:
        raise BadRecord("This is not a record: it does not begin with a 'rules:' line.")


def _read_setting(record: Record, is_option: bool, key: str, value: Typed) -> None:
    section = record.sections[-1]
    label = quote(f"option {key}:" if is_option else f"{key}:")
    if section.entries:
        first = section.entries[0].line
        raise BadRecord(
            f"{label} must come before the moves and deals, which begin at line {first}."
        )
    if section.origin and (is_option or key not in _BRANCH_KEYS):
        raise BadRecord(f"{label} belongs to the whole game, in the header at the top.")
    if not section.origin and not is_option and key not in _GAME_KEYS:
        raise BadRecord(f"{label} belongs under a 'branch' line.")
    settings = record.options if is_option else section.settings
    if key in settings:
        raise BadRecord(f"{label} was already given at line {settings[key].line}.")
    if not is_option and key == "format" and value.text != str(RECORD_FORMAT):
        raise BadRecord(
            f"This record is in format {quote(value.text)}, and this ludolog reads format "
            f"{RECORD_FORMAT}. A newer ludolog may read it.",
            code="newer-format",
        )
    settings[key] = value


def _read_branch(number: int, line: str) -> Section:
    match = _BRANCH.fullmatch(line)
    if match is None:
        raise BadRecord("A branch is written 'branch NAME from BRANCH@PLY'.")
    ply, deals = (None if digits is None else int(digits) for digits in match.group(3, 4))
    return Section(number, match[1], Origin(match[2], ply, deals))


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
    hint = suggest(actor, (*players, *_KEYS))
    return BadRecord(f"{quote(actor)} is not a seat number, a player or a header key.{hint}")
