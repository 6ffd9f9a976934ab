"""All that the commands print. No text is read as markup, and none can steer the terminal.

Importing rich would be a large part of a short command's time, so only progress bars use it.
"""

import codecs
import io
import json
import os
import re
import shlex
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TextIO

import typer
from pydantic_core import to_jsonable_python

from ludolog.rules import Span

Part = str | Span
#: One printed line.
Parts = Sequence[Part]

# Control characters but for the line end, marks that reorder text, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_EFFECTS = ("bold", "dim", "italic", "underline", "reverse")
_VIRTUAL_TERMINAL_PROCESSING = 4
_NARROWEST_COLUMN = 16


def safe(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


def is_terminal(stream: TextIO) -> bool:
    """Is this a terminal that obeys escape codes?"""
    return stream.isatty() and os.environ.get("TERM") != "dumb" and _turn_on_escape_codes(stream)


def _turn_on_escape_codes(stream: TextIO) -> bool:
    """A Windows console prints them as text unless it is asked not to, and an old one always."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        return bool(
            kernel.GetConsoleMode(console, ctypes.pointer(mode))
            and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
        )
    return True


def in_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return is_terminal(stream) or bool(os.environ.get("FORCE_COLOR"))


@cache
def _escape_codes(style: str) -> str:
    front, _, back = f" {style} ".partition(" on ")
    asked: dict[str, Any] = {word: True for word in style.split() if word in _EFFECTS}
    for key, words in ("fg", front), ("bg", back):
        asked[key] = next((word for word in words.split() if word in _COLOURS), None)
    return typer.style("{}", **asked)


def _spans(parts: Iterable[Part]) -> list[Span]:
    return [(part, "") if isinstance(part, str) else part for part in parts]


def styled(*parts: Part, colour: bool = True) -> str:
    """Parts as one string that is safe to write. A part is text, or (text, a Sheet's style)."""
    return "".join(
        _escape_codes(style).format(safe(text)) if colour and style and text else safe(text)
        for text, style in _spans(parts)
    )


def unstyled(parts: Parts) -> str:
    return styled(*parts, colour=False)


def say(*parts: Part, err: bool = False) -> None:
    """Print a line: `say("Turn: ", (name, "bold"))`."""
    stream = sys.stderr if err else sys.stdout
    stream.write(styled(*parts, colour=in_colour(stream)).rstrip(" ") + "\n")


def flush() -> None:
    sys.stdout.flush()


def print_lines(lines: Iterable[Parts]) -> None:
    for line in lines:
        say(*line)


def print_json(value: Any) -> None:
    """Print plain data or pydantic models, in ASCII so that any terminal or pipe can carry it."""
    say(json.dumps(to_jsonable_python(value), indent=2 if is_terminal(sys.stdout) else None))


def print_utf8(text: str) -> None:
    """Print a file's text as UTF-8, whatever the terminal's encoding."""
    flush()
    sys.stdout.buffer.write(text.encode())


def columns(text: str) -> int:
    """How wide a text is on a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def table_lines(
    header: Sequence[str], rows: Iterable[Sequence[Part]], right: str | range = ""
) -> Iterator[list[Part]]:
    """Aligned columns, never cut. `right` has the titles or numbers of those to align right.

    A column whose title is empty is left out.
    """
    table = [_spans((title, "dim") for title in header), *map(_spans, rows)]
    widths = [max(columns(text) for text, _ in column) for column in zip(*table, strict=True)]
    numbers = right if isinstance(right, range) else [header.index(one) for one in right.split()]
    *before, last = (number for number, title in enumerate(header) if title)
    for row in table:
        line: list[Part] = []
        for number in before:
            gap = " " * (widths[number] - columns(row[number][0]))
            line += [gap, row[number], "  "] if number in numbers else [row[number], gap, "  "]
        text, style = row[last]
        if last in numbers:
            yield [*line, " " * (widths[last] - columns(text)), (text, style)]
        else:
            yield [*line, (_folded(text, sum(widths[one] + 2 for one in before)), style)]


def _folded(cell: str, start: int) -> str:
    """A table's last cell, wrapped if it would run past a terminal's edge."""
    edge = typer.get_terminal_size().columns if is_terminal(sys.stdout) else sys.maxsize
    if not cell or start + columns(cell) <= edge:
        return cell
    import textwrap

    indent = start if edge - start >= _NARROWEST_COLUMN else 4
    lines = textwrap.wrap(cell, max(edge - indent, 1), break_on_hyphens=False)
    return f"\n{' ' * indent}".join(lines if indent == start else ["", *lines])


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[Part]], right: str | range = ""
) -> None:
    print_lines(table_lines(header, rows, right))


def width() -> int:
    """How long a line of prose may be. It is the same in every pipe."""
    return min(typer.get_terminal_size().columns, 100) if is_terminal(sys.stdout) else 100


def wrapped(text: str, indent: int = 0) -> list[str]:
    """Prose in lines that fit after an indent."""
    import textwrap

    room = max(width() - indent, 30)
    return textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False) or [""]


def print_wrapped(text: str, *lead: Part, style: str = "") -> None:
    """Print prose in lines that fit, each starting under the end of `lead`."""
    indent = sum(columns(part) for part, _ in _spans(lead))
    for line in wrapped(text, indent):
        say(*lead, (line, style))
        lead = (" " * indent,)


def for_shell(*words: object) -> str:
    """Words as they must be typed in this system's shell."""
    quoted = _in_double_quotes if sys.platform == "win32" else shlex.quote
    return " ".join(quoted(str(word)) for word in words)


def _in_double_quotes(word: str) -> str:
    """cmd.exe takes no others. A backslash is special there only if a quote follows it."""
    if re.fullmatch(r"\w[\w@:.-]*|--[\w-]+", word):
        return word
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives `report(done, total)`, which moves a bar on standard error if that is a terminal."""
    if not is_terminal(sys.stderr):
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    title = TextColumn("{task.description}", markup=False)
    parts = title, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*parts, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(safe(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def prepare_streams() -> None:
    """Stand in for a closed stream, and let a terminal that lacks a character show a look-alike."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    codecs.register_error("look-alike", _look_alikes)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="look-alike")


def _look_alikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_look_alike, error.object[error.start : error.end])), error.end


# By a word of the character's Unicode name; the first that fits.
_LOOKS = {
    " AND ": "+", "HORIZONTAL": "-", "VERTICAL": "|", "UPPER RIGHT TO": "/", "UPPER LEFT TO": "\\",
    "DASH": "-", "MINUS": "-", "RIGHT": ">", "LEFT": "<", "UP": "^", "DOWN": "v", "DOT": ".",
    "CIRCLE": "o", "BULLET": "*", "STAR": "*", "DIAMOND": "*", "SQUARE": "#", "BLOCK": "#",
    "SHADE": ":", "MULTIPLICATION": "x",
}  # fmt: skip


def _look_alike(char: str) -> str:
    if (base := unicodedata.normalize("NFKD", char)[0]).isascii():
        return base
    name = "" if char.isalpha() else unicodedata.name(char, "")
    return next((look for word, look in _LOOKS.items() if word in name), "?")
