"""A process for bots to think in, where they cannot hold the server's GIL and can be stopped.

It runs this file. `multiprocessing` would run the main script of whoever embeds the service.
"""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

from ludolog.bots import Bot, choose
from ludolog.errors import LudologError
from ludolog.projections.position import Position

_MOVE, _FAILED, _CANNOT_LOAD = range(3)


class BotFailed(LudologError):
    code = "bot-failed"


class Thinker:
    """One thread asks it for moves. The process starts at the first, and again after a failure."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._process: subprocess.Popen[bytes] | None = None

    def choose(self, bot: Bot, position: Position, seat: int) -> str:
        """The text of the bot's move. Raises BotFailed."""
        try:
            question = pickle.dumps((bot, position, seat))
        except (pickle.PicklingError, AttributeError, TypeError):
            outcome, text = _CANNOT_LOAD, ""
        else:
            outcome, text = self._ask(question)
        if outcome == _CANNOT_LOAD:  # rules or a bot that no other process can import
            outcome, text = _think(bot, position, seat)
        if outcome == _FAILED:
            raise BotFailed(text)
        return text

    def _ask(self, question: bytes) -> tuple[int, str]:
        alarm = threading.Timer(self._seconds, self.interrupt)
        alarm.daemon = True
        try:
            if self._process is None or self._process.poll() is not None:
                self.close()
                self._process = _start()
            alarm.start()
            _send(question, self._process.stdin)
            answer: tuple[int, str] = pickle.load(self._process.stdout)  # type: ignore[arg-type]
            return answer
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            return _FAILED, f"Its process died, or took over {self._seconds:g} seconds."
        finally:
            alarm.cancel()

    def interrupt(self) -> None:
        """Make `choose` fail now. Any thread may call this."""
        if process := self._process:
            process.kill()

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        start_new_session=True,  # Ctrl-C is for the server, which then ends this
    )


def _send(value: object, pipe: Any) -> None:
    pickle.dump(value, pipe)
    pipe.flush()


def _think(bot: Bot, position: Position, seat: int) -> tuple[int, str]:
    try:
        return _MOVE, str(choose(bot, position, seat))
    except Exception as error:
        return _FAILED, f"{type(error).__name__}: {error}"


def _answer(question: bytes) -> tuple[int, str]:
    try:
        asked = pickle.loads(question)
    except Exception:
        return _CANNOT_LOAD, ""
    return _think(*asked)


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a bot's prints must not land among the answers
    if hasattr(os, "nice"):
        os.nice(5)
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            _send(_answer(pickle.load(sys.stdin.buffer)), answers)


if __name__ == "__main__":
    _serve()
