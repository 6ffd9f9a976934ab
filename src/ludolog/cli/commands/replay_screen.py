"""Stepping through a replay by key, on the whole screen."""

import asyncio
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from prompt_toolkit import ANSI, Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import AnyDimension, FormattedTextControl, HSplit, Layout, Window

from ludolog.cli.output import Parts, in_colour, styled

_USUAL_SPEED = 2.0
_KEYS = "Left/Right step  PgUp/PgDn 10  Home/End  Space {}  {}Q quit"


class ReplayScreen:
    """With a `speed` it starts by playing, and ends at the last ply unless a key was pressed."""

    def __init__(
        self,
        plies: int,
        draw: Callable[[int], tuple[list[Parts], list[Parts]]],
        speed: float | None,
    ) -> None:
        """`draw(at)` gives a ply's caption and its table."""
        self._plies, self._draw = plies, draw
        self._go(0)
        self._scrolled = 0
        self._pause = 1 / (speed or _USUAL_SPEED)
        self._playing = self._unattended = speed is not None
        panes = [
            _pane(lambda: [self._heading], height=1),
            _pane(lambda: self._table[self._top() :]),
            _pane(self._words_shown, height=lambda: len(self._words_shown())),
            _pane(self._footer, height=1),
        ]
        self._app: Application[None] = Application(
            Layout(HSplit(panes)), key_bindings=self._bindings(), full_screen=True
        )

    def run(self) -> int:
        """Returns the ply that was shown at the end."""

        def fail(_: object, context: dict[str, Any]) -> None:
            if not self._app.is_done:
                self._app.exit(exception=context.get("exception") or RuntimeError(context))

        def start() -> None:
            asyncio.get_running_loop().set_exception_handler(fail)
            self._app.create_background_task(self._advance())

        # prompt_toolkit's own handler would show a game's crash as a traceback, and carry on.
        self._app.run(start, set_exception_handler=False)
        return self._at

    def _bindings(self) -> KeyBindings:
        actions: dict[str, Callable[[], object]] = {
            "right enter n l": lambda: self._step(1),
            "left backspace p b h": lambda: self._step(-1),
            "pagedown": lambda: self._step(10),
            "pageup": lambda: self._step(-10),
            "end G": lambda: self._step(self._plies),
            "home g": lambda: self._step(-self._plies),
            "down j": lambda: self._scroll(3),
            "up k": lambda: self._scroll(-3),
            "space": self._play_or_pause,
            "q Q escape c-d": lambda: self._app.exit(),
            "c-c": lambda: self._app.exit(exception=KeyboardInterrupt),
        }
        bindings = KeyBindings()
        for keys, action in actions.items():
            for key in keys.split():
                bindings.add(key)(partial(_on_key, action))
        return bindings

    def _go(self, at: int) -> None:
        self._at = max(0, min(at, self._plies - 1))
        (self._heading, *self._words), self._table = self._draw(self._at)

    def _step(self, plies: int) -> None:
        self._playing = self._unattended = False
        self._go(self._at + plies)

    def _play_or_pause(self) -> None:
        self._playing, self._unattended = not self._playing, False
        if self._playing and self._at == self._plies - 1:
            self._go(0)

    async def _advance(self) -> None:
        while True:
            await asyncio.sleep(self._pause)
            if self._playing:
                self._playing = self._at < self._plies - 1
                self._go(self._at + 1)
                self._app.invalidate()
            if self._unattended and not self._playing:
                self._app.exit()
                return

    def _words_shown(self) -> list[Parts]:
        """The move in words and its notes, on at most half of the screen."""
        room = max(2, self._app.output.get_size().rows // 2)
        if len(self._words) <= room:
            return self._words
        return [*self._words[: room - 1], [("... Q prints the rest.", "dim")]]

    def _overflow(self) -> int:
        """How many lines of the table do not fit between the caption and the keys."""
        return max(
            0, len(self._table) - (self._app.output.get_size().rows - 2 - len(self._words_shown()))
        )

    def _top(self) -> int:
        return min(self._scrolled, self._overflow())

    def _scroll(self, lines: int) -> None:
        self._scrolled = max(0, self._top() + lines)

    def _footer(self) -> list[Parts]:
        scrolling = "Up/Down scroll  " if self._overflow() else ""
        return [[(_KEYS.format("pause" if self._playing else "play", scrolling), "reverse")]]


def _on_key(action: Callable[[], object], _: object) -> None:
    action()


def _pane(lines: Callable[[], list[Parts]], height: AnyDimension = None) -> Window:
    def text() -> ANSI:
        shown = "\n".join(styled(*line, colour=in_colour(sys.stdout)) for line in lines())
        return ANSI(shown.encode(sys.stdout.encoding, "look-alike").decode(sys.stdout.encoding))

    return Window(FormattedTextControl(text), height=height, always_hide_cursor=True)
