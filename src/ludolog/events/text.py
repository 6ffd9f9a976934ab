"""Text as people type and save it, made plain."""

import codecs
import re
from collections.abc import Iterator
from unicodedata import combining, normalize

from ludolog.errors import BadRecord, at_line

MAX_FILE_BYTES = 16 * 2**20
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 10_000
_MOST_ACCENTS = 256

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_LINE_ENDS = ("\r\r\n", "\r\n", "\r", "\x85", "\u2028", "\u2029")


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, UTF-16, UTF-32 or Windows-1252."""
    check_size(len(data))
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    for attempt in (encoding,) if encoding else ("utf-8", "cp1252"):
        try:
            text = data.decode(attempt)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise BadRecord("This is not a text file. Save it as UTF-8 text.", code="not-text")


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadRecord(f"The text is over the limit of {MAX_FILE_BYTES >> 20} MiB.", code="limit")


def tidy(text: str) -> str:
    """Plain digits, dashes and quotes, and single spaces with none at the ends."""
    if not text.isascii():
        # Normalising takes time quadratic in a run of accents, and no real line has so many.
        if len(text) <= _MOST_ACCENTS or sum(map(bool, map(combining, text))) <= _MOST_ACCENTS:
            text = normalize("NFKC", text)
        text = text.translate(_LOOK_ALIKES)
    return " ".join(text.split())


def spaced(text: str) -> str:
    """Typed words in the spacing in which moves are written."""
    return tidy(text).replace(" ,", ",").replace(", ", ",")


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, as typed, with its number from 1."""
    check_size(len(text))
    text = text.lstrip("\ufeff").rstrip("\x1a")
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    if text.count("\n") > MAX_LINES:
        raise BadRecord(f"The text is over the limit of {MAX_LINES:,} lines.", code="limit")
    number, counted = 1, 0
    for match in re.finditer(r"\S[^\n]*", text):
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
