"""A record's title and tags: telling them from slips, and writing them so that they read back."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ludolog.errors import BadNotation, BadRecord, LudologError, at_line, quote
from ludolog.events.text import tidy
from ludolog.names import composed
from ludolog.projections.setup import Setup, options_data
from ludolog.records import reader, writer
from ludolog.records.reader import PlayLine, Record
from ludolog.records.texts import MAX_TAGS, TITLE, made_safe, read_tags

# A player called Kate or Dave must not make `date:` look like a slip.
_USUAL_TAGS = ("title", "date", "time", "place", "site", "event", "round", "league", "result")
_TITLE_KEY = re.compile(r"^title\s*:\s*", re.IGNORECASE)


# Reading


def take_tags(record: Record, setup: Setup) -> dict[str, str]:
    """The title and the tags. Those that were read as events are taken out of the main line."""
    main, tags = record.sections[0], {}
    typed = [_title_line(text, setup, line) for line, text in record.title]
    if title := "\n".join(typed).strip("\n"):
        tags[TITLE] = title
    given, first_event = list(record.tags), None
    for entry in main.entries:
        if entry.tag is not None and _is_tag(entry, entry.tag[0], setup):
            given.append((entry.line, *entry.tag))
            entry.leave_comment()
        elif not entry.is_comment:
            first_event = entry.line
            break
    lines: dict[str, int] = {}
    for line, name, value in sorted(given):
        try:
            ((name, text),) = read_tags({name: value}).items()
            if name in lines:
                raise BadRecord(f"{quote(name + ':')} was already given at line {lines[name]}.")
            if len(lines) >= MAX_TAGS:
                raise BadRecord(f"A game has at most {MAX_TAGS} tags.", code="limit")
        except LudologError as error:
            raise at_line(error, line) from None
        lines[name] = line
        if text is not None:
            tags[name] = f"{tags[name]}\n{text}" if name in tags else text
    settings = {**record.header, **{f"option {n}": one for n, one in record.options.items()}}
    for key, setting in settings.items():
        if first_event and setting.line > first_event:
            raise at_line(reader.too_late(key, first_event), setting.line)
    return tags


def _is_tag(entry: PlayLine, name: str, setup: Setup) -> bool:
    """Is a `word: value` line a tag, and not somebody's move? Raises BadRecord for a slip."""
    word = tidy(name).casefold()
    players = [tidy(one).casefold() for one in setup.players]
    if word in players or re.fullmatch("(seat)?[0-9]+", word) or is_move(entry.text, setup):
        return False
    if word not in _USUAL_TAGS:
        options = [one.lower() for one in type(setup.options).model_fields]
        if word.replace("-", "_") in options:
            message = f"Write a setting as 'option {word}: VALUE', and a tag as 'tag {word}: TEXT'."
            raise at_line(BadRecord(message), entry.line)
        if reader.near_miss(word, ["option"]):
            raise at_line(BadRecord("Write an option as 'option NAME: VALUE'."), entry.line)
        if entry.text.lower() in ("manual", "auto"):
            raise at_line(reader.misspelt(word, "dealer"), entry.line)
        if known := reader.near_miss(word, reader.KEYS):
            raise _not_a_tag(reader.misspelt(word, known), name, entry.line)
        if reader.near_miss(word, players):
            raise _not_a_tag(reader.unknown_actor(name, setup.players), name, entry.line)
    return True


def _not_a_tag(slip: BadRecord, name: str, line: int) -> LudologError:
    return at_line(BadRecord(f"{slip.message} For a tag, write 'tag {name}: TEXT'."), line)


def is_move(text: str, setup: Setup) -> bool:
    try:
        setup.notation.parse(text)
    except BadNotation:
        return False
    return True


def _title_line(text: str, setup: Setup, line: int) -> str:
    if (inner := _quoted_title(text, setup)) is not None:
        return made_safe(inner)
    try:
        _check_title_line(text, setup)
    except LudologError as error:
        raise at_line(error, line) from None
    return made_safe(_TITLE_KEY.sub("", text))


def _check_title_line(typed: str, setup: Setup) -> None:
    """A title must not be a setting or a move gone astray."""
    text, key = reader.title_parts(typed)
    if known := reader.near_miss(key, reader.GAME_KEYS):
        raise reader.misspelt(key, known)
    options = [re.sub("_", "[ _-]", name) + " ?[:=]" for name in type(setup.options).model_fields]
    setting = "|".join([r"options?[ :=]", r"seed \d+$", "dealer (manual|auto)", *options])
    if re.match(setting, text, re.IGNORECASE):
        raise BadRecord("Write a setting as 'option NAME: VALUE', 'seed: 7' or 'dealer: manual'.")
    if is_move(re.sub(r"^[0-9.:) ]+", "", text), setup):
        raise BadRecord("A move stands above the header. Move it below, or quote the title.")


def _quoted_title(text: str, setup: Setup) -> str | None:
    """The line inside a JSON string, if it needed the quotes. Other quotes belong to the title."""
    with suppress(ValueError):
        if text.startswith('"') and not _is_plain_title(inner := json.loads(text), setup):
            return str(inner)
    return None


def _is_plain_title(text: str, setup: Setup) -> bool:
    """Would this line of a title be read back as it is?"""
    try:
        _check_title_line(text, setup)
    except BadRecord:
        return False
    code, key = reader.title_parts(text)
    is_bare = text == text.strip().strip("\ufeff") and bool(code) and key not in reader.KEYS
    return is_bare and not _TITLE_KEY.match(text) and _quoted_title(text, setup) is None


# Writing


def write(setup: Setup, tags: Mapping[str, str]) -> Iterator[str]:
    """The title and the header, up to the dealer's lines."""
    if TITLE in tags:
        for line in tags[TITLE].split("\n"):
            yield line if _is_plain_title(line, setup) else json.dumps(line, ensure_ascii=False)
        yield ""
    others = {name: text for name, text in sorted(tags.items()) if name != TITLE}
    rules, options = setup.rules, options_data(setup.options)
    yield from writer.header_lines(rules.name, rules.version, setup.players, options)
    for name, text in others.items():
        plain = f"{name}: {text}"
        explicit = f"tag {name}: {json.dumps(text, ensure_ascii=False)}"
        yield plain if _reads_as_tag(plain, setup) == {composed(name): text} else explicit


def _reads_as_tag(line: str, setup: Setup) -> dict[str, str] | None:
    try:
        lines = reader.lines_of(f"rules: x\nplayers: 1\n{line}")
        return take_tags(reader.read_record(lines), setup)
    except LudologError:
        return None
