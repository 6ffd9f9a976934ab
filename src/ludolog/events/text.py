"""Text as people type and save it, made plain."""

import re
from collections.abc import Iterator
from unicodedata import combining, normalize

from ludolog.errors import BadRecord, at_line

MAX_FILE_BYTES = 16 * 2**20
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 10_000
_MOST_ACCENTS = 256
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]

# Stored records leave other characters unescaped, so adding to this would misread them.
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")
# French sets a space inside its quotes, which is no part of what they hold.
_GUILLEMETS = re.compile(r"\u00ab\s([^\u00ab\u00bb]*+)\u00bb")
# A character of UTF-8, unless Windows-1252 makes a word's end of it, as in `René »` or `CAFÉ !`.
_UTF_8 = re.compile(
    rb"(?![\xc7-\xcb\xe0\xe7-\xee][\x85\x92\x94\xa0\xbb]++(?![\x80-\xbf]))"
    rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf]"
)


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16, UTF-32 or Windows-1252. Raises BadRecord."""
    from charset_normalizer import from_bytes  # slow to import, and most commands read no file

    check_size(len(data))
    is_wide = b"\0" in data
    readings = from_bytes(data, cp_isolation=_WIDE if is_wide else _NARROW, threshold=99)
    # Its own first choice is Windows-1252 for some sound UTF-8 that has several scripts in it.
    texts = (one for one in readings if "\0" not in str(one))
    read = min(texts, key=lambda one: one.encoding == "cp1252", default=None)
    if not is_wide and (read is None or read.encoding == "cp1252") and _UTF_8.search(data):
        message = "The file is UTF-8, but this line is not. Type its accented letters again."
        before = data.decode(errors="replace").partition("\ufffd")[0]
        raise at_line(BadRecord(message, code="not-text"), len(f"{before}.".splitlines()))
    if read is None:
        raise BadRecord("This is not a text file. Save it as UTF-8 text.", code="not-text")
    return str(read)


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadRecord(f"The text is over the limit of {MAX_FILE_BYTES >> 20} MiB.", code="limit")


def tidy(text: str) -> str:
    """Plain digits, dashes and quotes, and single spaces with none at the ends."""
    if not text.isascii():
        # Normalising takes time quadratic in a run of accents, and no real line has so many.
        if len(text) <= _MOST_ACCENTS or sum(map(bool, map(combining, text))) <= _MOST_ACCENTS:
            text = normalize("NFKC", text)
        text = _GUILLEMETS.sub(lambda match: f'"{match[1].strip()}"', text).translate(_LOOK_ALIKES)
    return " ".join(text.split())


def spaced(text: str) -> str:
    """Typed words in the spacing in which moves are written."""
    return tidy(text).replace(" ,", ",").replace(", ", ",")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, as typed, with its number from 1."""
    check_size(len(text))
    text = text.rstrip("\x1a")
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    if text.count("\n") + (not text.endswith("\n")) > MAX_LINES:
        raise BadRecord(f"The text is over the limit of {MAX_LINES:,} lines.", code="limit")
    number, counted = 1, 0
    # Files that were joined may each begin with a byte-order mark.
    for match in re.finditer(r"[^\s\ufeff][^\n]*", text):
        number += text.count("\n", counted, match.start())
        counted = match.end()
        if len(match[0]) > MAX_LINE_LENGTH:
            message = f"The line is over the limit of {MAX_LINE_LENGTH:,} characters."
            raise at_line(BadRecord(message, code="limit"), number)
        yield number, match[0].rstrip()


def typed_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a typed file, tidied, without blank lines and `#` comments."""
    for number, line in numbered_lines(text):
        if plain := tidy(line.partition("#")[0]):
            yield number, plain
