"""The legal moves as a numbered menu, which can be narrowed and completed word by word."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from ludolog.cli.near import plain
from ludolog.cli.output import Part, columns, say, width
from ludolog.errors import BadNotation
from ludolog.events.moves import Move

#: A longer list is folded into groups, of at most so many for each kind of move.
_LONGEST_LIST, _MOST_GROUPS = 48, 12


class Choice(NamedTuple):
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
        self.choices = [Choice(number, move, words[move]) for number, move in enumerate(ordered, 1)]

    def numbered(self, digits: str) -> Move:
        if len(digits) > 9 or not 1 <= int(digits) <= len(self.choices):
            raise BadNotation(f"The moves are numbered from 1 to {len(self.choices)}.")
        return self.choices[int(digits) - 1].move

    def beginning(self, words: list[str]) -> list[Choice]:
        """The choices that begin with these lower-case words."""
        return [
            choice
            for choice in self.choices
            if [word.lower() for word in choice.words[: len(words)]] == words
        ]

    def following(self, words: list[str]) -> list[str]:
        """The words that can come after these in a legal move."""
        depth = len(words)
        longer = [choice for choice in self.beginning(words) if len(choice.words) > depth]
        return list(dict.fromkeys(choice.words[depth] for choice in longer))

    def print_folded(self) -> None:
        if len(self.choices) <= _LONGEST_LIST:
            print_choices(self.choices)
            return
        groups = [group for kind in _groups(self.choices, 1) for group in _fold(kind)]
        _print_cells([_cell(group) for group in groups])
        say(("Type a move's first words to list the rest, or press Tab.", "dim"))


def _groups(choices: list[Choice], depth: int) -> list[list[Choice]]:
    return [list(group) for _, group in groupby(choices, lambda choice: choice.words[:depth])]


def _fold(kind: list[Choice]) -> list[list[Choice]]:
    """The finest split of one kind of move that has few enough groups."""
    depths = range(max(len(choice.words) for choice in kind), 0, -1)
    splits = (_groups(kind, depth) for depth in depths)
    return next(split for split in splits if len(split) <= _MOST_GROUPS)


def _cell(group: list[Choice]) -> tuple[str, str]:
    first, last = group[0], group[-1]
    if first is last:
        return str(first.number), str(first.move)
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(first.words, last.words, strict=False))
    return f"{first.number}-{last.number}", " ".join([*(word for word, _ in shared), "..."])


def print_choices(choices: Iterable[Choice]) -> None:
    _print_cells([_cell([choice]) for choice in choices])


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
