"""Tags and notes, checked as they come in. Whatever passes can be written in a record."""

import re
from collections.abc import Mapping

from ludolog.errors import BadOptions, quote
from ludolog.names import MAX_NAME_LENGTH, composed, is_name
from ludolog.projections.setup import UNSAFE

TITLE = "title"
MAX_TAGS = 64
MAX_TAG_LENGTH = 500
MAX_TITLE_LINES = 100
#: For a note or the title. One line of it then fits on a line of a record.
MAX_TEXT_LENGTH = 8_000


def made_safe(text: str) -> str:
    """For the title and comments of a record, which are not refused for what they hold."""
    return UNSAFE.sub("\ufffd", text)


def read_text(text: object, what: str, limit: int = MAX_TEXT_LENGTH) -> str | None:
    """With plain line ends and no space after a line. None if that leaves nothing."""
    code = f"bad-{what}"
    if text is None:
        return None
    if not isinstance(text, str):
        raise BadOptions(f"A {what} is text, not {quote(text)}.", code=code)
    if len(text) > limit:
        message = f"A {what} is at most {limit:,} characters, and this has {len(text):,}."
        raise BadOptions(message, code="limit")
    lines = re.split("\r\n?|\n", text)
    if any(map(UNSAFE.search, lines)):
        raise BadOptions(f"The {what} {quote(text)} holds a control character.", code=code)
    return "\n".join(line.rstrip() for line in lines).strip("\n") or None


def read_tags(tags: object) -> dict[str, str | None]:
    if not isinstance(tags, Mapping):
        raise BadOptions(f"Tags map names to texts; this is {quote(tags)}.", code="bad-tag")
    check_tag_count(len(tags) // 2)  # each may be replacing another
    return dict(_read_tag(name, value) for name, value in tags.items())


def _read_tag(name: object, value: object) -> tuple[str, str | None]:
    if not is_name(name):
        raise BadOptions(
            f"A tag's name is 1 to {MAX_NAME_LENGTH} letters, digits, hyphens and underscores, "
            f"not {quote(name)}.",
            code="bad-tag",
        )
    is_title = name.lower() == TITLE
    text = read_text(value, "tag", MAX_TEXT_LENGTH if is_title else MAX_TAG_LENGTH)
    if text is not None and text.count("\n") >= (MAX_TITLE_LINES if is_title else 1):
        message = f"A tag is one line, and a title at most {MAX_TITLE_LINES}."
        raise BadOptions(message, code="bad-tag")
    return TITLE if is_title else composed(name), text


def check_tag_count(count: int) -> None:
    if count > MAX_TAGS:
        raise BadOptions(f"A game has at most {MAX_TAGS} tags.", code="limit")
