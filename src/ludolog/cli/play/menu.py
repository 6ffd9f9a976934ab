"""The legal moves as a numbered menu, which can be narrowed and completed word by word."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from ludolog import BadNotation, LegalMove
from ludolog.cli.matching import labelled_with, plain
from ludolog.cli.output import Part, columns, say, width, wrapped
from ludolog.cli.wording import label_of

#: A longer list is folded into groups, of at most so many for each kind of move.
_LONGEST_LIST, _MOST_GROUPS = 48, 12
#: Labels take a line each, where notation fits in several columns.
_LONGEST_LABELLED = 24
_NUMBERS = re.compile(r"(\d+)(?:-(\d+))?")


class MenuItem(NamedTuple):
    number: int
    move: LegalMove
    words: list[str]


class _Row(NamedTuple):
    """One move, or a group of them, as it is printed."""

    numbers: str
    text: str
    label: str


def words_of(text: str) -> list[str]:
    return plain(text).split()


def _in_natural_order(text: str) -> list[str | int]:
    parts = re.split(r"((?<!\w)-\d+|\d+)", text)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


class Menu:
    """Moves of one kind stand together, so that any first words name a run of numbers."""

    def __init__(self, moves: Sequence[LegalMove]) -> None:
        verbs = dict.fromkeys(move.text.split()[0] for move in moves)
        places = {verb: place for place, verb in enumerate(verbs)}

        def order(move: LegalMove) -> tuple[object, ...]:
            verb, *rest = move.text.split()
            return places[verb], *map(_in_natural_order, rest)

        ordered = enumerate(sorted(moves, key=order), 1)
        self.items = [MenuItem(number, move, move.text.split()) for number, move in ordered]
        #: Not if a move or a piece may be written as a number, which could be taken for the menu's.
        self.is_numbered = not any(_NUMBERS.fullmatch(verb) or verb == "deal" for verb in verbs)

    def numbered(self, text: str) -> list[MenuItem]:
        """The item with a number, or those in a range such as `6-10`. None for any other text."""
        found = _NUMBERS.fullmatch(text)
        if found is None or not self.is_numbered:
            return []
        first, last = (int(digits[:10]) for digits in (found[1], found[2] or found[1]))
        if not 1 <= first <= last <= len(self.items):
            raise BadNotation(f"The moves are numbered from 1 to {len(self.items)}.")
        return self.items[first - 1 : last]

    def beginning(self, words: list[str]) -> list[MenuItem]:
        """The items that begin with these lower-case words."""
        return [
            item
            for item in self.items
            if [word.lower() for word in item.words[: len(words)]] == words
        ]

    def labelled_with(self, text: str) -> list[MenuItem]:
        found = {move.text for move in labelled_with(text, [item.move for item in self.items])}
        return [item for item in self.items if item.move.text in found]

    def following(self, words: list[str]) -> list[str]:
        """The words that can come after these in a legal move."""
        depth = len(words)
        longer = [item for item in self.beginning(words) if len(item.words) > depth]
        return list(dict.fromkeys(item.words[depth] for item in longer))

    def print_folded(self) -> None:
        is_labelled = any(label_of(item.move) for item in self.items)
        groups = [[item] for item in self.items]
        if len(groups) > (_LONGEST_LABELLED if is_labelled else _LONGEST_LIST):
            groups = [group for kind in _groups(self.items, 1) for group in _fold(kind)]
        self._print(groups)
        if len(groups) < len(self.items):
            numbers = "its numbers or " if self.is_numbered else ""
            say((f"To open a group, type {numbers}its first words, or press Tab.", "dim"))

    def print_items(self, items: Sequence[MenuItem]) -> None:
        self._print([[item] for item in items])

    def _print(self, groups: Sequence[list[MenuItem]]) -> None:
        rows = [_row(group) for group in groups]
        if not self.is_numbered:
            rows = [row._replace(numbers="") for row in rows]
        (_print_lines if any(row.label for row in rows) else _print_columns)(rows)


def _groups(items: list[MenuItem], depth: int) -> list[list[MenuItem]]:
    return [list(group) for _, group in groupby(items, lambda item: item.words[:depth])]


def _fold(kind: list[MenuItem]) -> list[list[MenuItem]]:
    """The finest split of one kind of move that has few enough groups."""
    depths = range(max(len(item.words) for item in kind), 0, -1)
    splits = (_groups(kind, depth) for depth in depths)
    return next(split for split in splits if len(split) <= _MOST_GROUPS)


def _row(group: list[MenuItem]) -> _Row:
    first, last = group[0], group[-1]
    if first is last:
        return _Row(str(first.number), first.move.text, label_of(first.move))
    text = _shared_start([item.move.text for item in group])
    label = _shared_start([label_of(item.move) for item in group])
    return _Row(f"{first.number}-{last.number}", text, label)


def _shared_start(texts: list[str]) -> str:
    by_place = zip(*(text.split() for text in texts), strict=False)
    shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, by_place)]
    return " ".join([*shared, "..."]) if shared else ""


def _print_lines(rows: Sequence[_Row]) -> None:
    """Each label, with the notation after it for those who would rather type that."""
    indent = max(len(row.numbers) for row in rows)
    for numbers, text, label in rows:
        lead: Part = numbers.rjust(indent), "cyan"
        *lines, last = wrapped(label or text, indent + len(text) + 5)
        for line in lines:
            say(lead, " ", line)
            lead = " " * indent
        say(lead, " ", last, (f"  [{text}]" if label else "", "dim"))


def _print_columns(rows: Sequence[_Row]) -> None:
    indent = max(len(row.numbers) for row in rows)
    widest = max(columns(row.text) for row in rows) + 3
    across = max(1, width() // (indent + 1 + widest))
    down = -(-len(rows) // across)
    for first in range(down):
        line: list[Part] = []
        for numbers, text, _ in rows[first::down]:
            line += [(numbers.rjust(indent), "cyan"), " ", text, " " * (widest - columns(text))]
        say(*line)
