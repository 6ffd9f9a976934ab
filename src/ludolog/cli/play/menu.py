"""The legal moves as a numbered menu, which can be narrowed and completed word by word."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from ludolog.cli.matching import plain
from ludolog.cli.output import Part, columns, say, width
from ludolog.errors import BadNotation
from ludolog.events.moves import Move

#: A longer list is folded into groups, of at most so many for each kind of move.
_LONGEST_LIST, _MOST_GROUPS = 48, 12


class MenuItem(NamedTuple):
    number: int
    move: Move
    words: list[str]


def words_of(text: str) -> list[str]:
    return plain(text).split()


def _in_natural_order(text: str) -> list[str | int]:
    parts = re.split(r"((?<!\w)-\d+|\d+)", text)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


class Menu:
    """Moves of one kind stand together, so that any first words name a run of numbers."""

    def __init__(self, moves: Sequence[Move]) -> None:
        words = {move: str(move).split() for move in moves}
        verbs = list(dict.fromkeys(each[0] for each in words.values()))
        ordered = sorted(
            moves,
            key=lambda move: (verbs.index(words[move][0]), *map(_in_natural_order, words[move])),
        )
        self.items = [MenuItem(number, move, words[move]) for number, move in enumerate(ordered, 1)]

    def numbered(self, digits: str) -> Move:
        if len(digits) > 9 or not 1 <= int(digits) <= len(self.items):
            raise BadNotation(f"The moves are numbered from 1 to {len(self.items)}.")
        return self.items[int(digits) - 1].move

    def beginning(self, words: list[str]) -> list[MenuItem]:
        """The items that begin with these lower-case words."""
        return [
            item
            for item in self.items
            if [word.lower() for word in item.words[: len(words)]] == words
        ]

    def following(self, words: list[str]) -> list[str]:
        """The words that can come after these in a legal move."""
        depth = len(words)
        longer = [item for item in self.beginning(words) if len(item.words) > depth]
        return list(dict.fromkeys(item.words[depth] for item in longer))

    def print_folded(self) -> None:
        if len(self.items) <= _LONGEST_LIST:
            print_items(self.items)
            return
        groups = [group for kind in _groups(self.items, 1) for group in _fold(kind)]
        _print_cells([_cell(group) for group in groups])
        say(("Type a move's first words to list the rest, or press Tab.", "dim"))


def _groups(items: list[MenuItem], depth: int) -> list[list[MenuItem]]:
    return [list(group) for _, group in groupby(items, lambda item: item.words[:depth])]


def _fold(kind: list[MenuItem]) -> list[list[MenuItem]]:
    """The finest split of one kind of move that has few enough groups."""
    depths = range(max(len(item.words) for item in kind), 0, -1)
    splits = (_groups(kind, depth) for depth in depths)
    return next(split for split in splits if len(split) <= _MOST_GROUPS)


def _cell(group: list[MenuItem]) -> tuple[str, str]:
    first, last = group[0], group[-1]
    if first is last:
        return str(first.number), str(first.move)
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(first.words, last.words, strict=False))
    return f"{first.number}-{last.number}", " ".join([*(word for word, _ in shared), "..."])


def print_items(items: Iterable[MenuItem]) -> None:
    _print_cells([_cell([item]) for item in items])


def _print_cells(cells: Sequence[tuple[str, str]]) -> None:
    """Print (label, text) pairs down as many columns as fit."""
    label_width = max(len(label) for label, _ in cells)
    text_width = max(columns(text) for _, text in cells) + 3
    across = max(1, width() // (label_width + 1 + text_width))
    down = -(-len(cells) // across)
    for row in range(down):
        line: list[Part] = []
        for label, text in cells[row::down]:
            line += [
                (label.rjust(label_width), "cyan"),
                " ",
                text,
                " " * (text_width - columns(text)),
            ]
        say(*line)
