"""The one keyboard and screen that the people at a game share."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import ANSI
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.shortcuts import CompleteStyle

from ludolog.cli import output
from ludolog.cli.play.menu import words_of
from ludolog.rules import Span

#: Given the words typed so far, those that can come next.
Following = Callable[[list[str]], list[str]]

_LONGEST_LINE = 1_000
_CLEAR_WITH_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_ERASE_LINE = "\r\x1b[K"


class NextWord(Completer):
    def __init__(self, following: Following) -> None:
        self._following = following

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterator[Completion]:
        before, _space, begun = document.text_before_cursor.rpartition(" ")
        words = words_of(before)
        for word in self._following(words):
            if word.lower().startswith(begun.lower()):
                space = " " if self._following([*words, word.lower()]) else ""
                yield Completion(word + space, -len(begun), display=word)


class Keyboard:
    """A line editor on a terminal, and plain lines from a pipe or a file."""

    def __init__(self) -> None:
        self.is_live = sys.stdin is not None and sys.stdin.isatty()
        self._can_draw = output.is_terminal(sys.stdout)
        # One for each player, since what was typed can be a secret.
        self._histories: defaultdict[object, InMemoryHistory] = defaultdict(InMemoryHistory)

    def ask(self, who: Span, following: Following, typist: object = None) -> str:
        """One line. Raises EOFError at the end of input."""
        output.flush()
        if not (self.is_live and self._can_draw):
            return self._read_line(who)
        session: PromptSession[str] = PromptSession(
            ANSI(output.styled(who, "> ", colour=output.in_colour(sys.stdout))),
            history=self._histories[typist],
            completer=NextWord(following),
            complete_style=CompleteStyle.MULTI_COLUMN,
            complete_while_typing=False,
            reserve_space_for_menu=4,
        )
        return session.prompt()

    def _read_line(self, who: Span) -> str:
        self._write(output.styled(who, "> ", colour=False))
        line = sys.stdin.buffer.readline(_LONGEST_LINE) if sys.stdin else b""
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(_LONGEST_LINE)
        text = line.decode("utf-8-sig", "replace").strip()
        if not (self.is_live and line):
            output.say(text)
        if not line:
            raise EOFError
        return text

    def clear(self) -> None:
        if self.is_live:
            self._write(_CLEAR_WITH_SCROLLBACK if self._can_draw else "\n" * 200)

    @contextmanager
    def waiting_for(self, name: str) -> Iterator[None]:
        if not self._can_draw:
            yield
            return
        self._write(output.safe(f"{name} is thinking..."))
        try:
            yield
        finally:
            self._write(_ERASE_LINE)

    @staticmethod
    def _write(text: str) -> None:
        sys.stdout.write(text)
        output.flush()
