"""A drawing for the terminal: characters with styles, and no markup to mistake a name for."""

from collections.abc import Iterator
from itertools import groupby

#: Text and its style. A style is words from: bold, dim, italic, underline, reverse, a colour
#: (black, red, green, yellow, blue, magenta, cyan, white) and `on` a colour.
Span = tuple[str, str]

_SEAT_COLOURS = ("magenta", "cyan", "yellow", "green", "red", "blue")


def seat_style(seat: int) -> str:
    """The style that marks a seat's name and pieces in every game."""
    return f"bold {_SEAT_COLOURS[seat % len(_SEAT_COLOURS)]}"


class Sheet:
    """Lines of styled text. `str(sheet)` is the drawing without its colours."""

    def __init__(self) -> None:
        self._rows: list[list[Span]] = []
        self._question: int | None = None

    @property
    def height(self) -> int:
        return len(self._rows)

    def line(self, *parts: str | Span) -> None:
        """Add a line at the bottom: `sheet.line("Turn: ", (name, "bold"))`."""
        spans = [(part, "") if isinstance(part, str) else part for part in parts]
        self._rows.append([(char, style) for text, style in spans for char in text])

    def put(self, x: int, y: int, text: str, style: str = "") -> None:
        """Write over column x of line y and those to its right, growing the sheet as needed."""
        self._rows.extend([] for _ in range(y + 1 - len(self._rows)))
        row = self._rows[y]
        row.extend([(" ", "")] * (x - len(row)))
        row[x : x + len(text)] = [(char, style) for char in text]

    def begin_question(self) -> None:
        """The lines from here on ask for the next move. A game that ends early leaves them out."""
        self._question = self.height

    def drop_question(self) -> None:
        if self._question is not None:
            del self._rows[self._question :]

    def spans(self) -> Iterator[list[Span]]:
        """Each line as runs of one style."""
        for row in self._rows:
            runs = groupby(row, key=lambda cell: cell[1])
            yield [("".join([char for char, _ in cells]), style) for style, cells in runs]

    def __str__(self) -> str:
        return "\n".join("".join([char for char, _ in row]).rstrip() for row in self._rows)
