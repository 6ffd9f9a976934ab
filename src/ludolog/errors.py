"""Every error that ludolog raises."""

import difflib
from collections.abc import Iterable
from typing import TypeVar


class LudologError(Exception):
    """A refusal, with a stable `code` for programs and a `message` for players."""

    code = "error"
    #: The line of the record that was being read, if any.
    line: int | None = None

    def __init__(self, message: str, *, code: str | None = None) -> None:
        super().__init__(message)
        if code is not None:
            self.code = code

    @property
    def message(self) -> str:
        return str(self.args[0])


class BadNotation(LudologError):
    """The text or JSON is not a move of this game in any position."""

    code = "bad-notation"


class BadRecord(LudologError):
    """A record or other typed file cannot be read."""

    code = "bad-record"


class BadOptions(LudologError):
    """An option, player list, name, seed or other argument is not acceptable."""

    code = "bad-options"


class IllegalMove(LudologError):
    """A well-formed move that the rules refuse here. `code` names the rule."""

    code = "illegal-move"


class Conflict(LudologError):
    """A stale `expect=`, a `key=` used for another command, or a name that is taken."""

    code = "conflict"


class UndoRefused(LudologError):
    """There is nothing to undo or redo, or doing so would not be fair play."""

    code = "undo-refused"


class Forbidden(LudologError):
    """A seat or a spectator may not see or do this, or not until the game is over."""

    code = "host-only"


class NotFound(LudologError):
    """No such file, game, branch, seat, ply or event."""

    code = "not-found"


class UnknownRules(LudologError):
    """No installed game has this name and version."""

    code = "unknown-rules"


class CorruptLog(LudologError):
    """A stored game is damaged. `event` is the id of the bad row, when it is known."""

    code = "corrupt-log"

    def __init__(self, message: str, *, code: str | None = None, event: int | None = None) -> None:
        super().__init__(message, code=code)
        self.event = event


class StorageError(LudologError):
    """The database file cannot be used: it is not ours, too new, read-only, full or busy."""

    code = "storage"


def used_after_fork() -> StorageError:
    message = "A store cannot be used after a fork. Open it again in this process."
    return StorageError(message, code="forked")


ErrorT = TypeVar("ErrorT", bound=LudologError)


def at_line(error: ErrorT, line: int) -> ErrorT:
    """Name the line of a record that caused an error, unless one is named already."""
    if error.line is None:
        error.line = line
        error.args = (f"line {line}: {error.message}",)
    return error


def quote(value: object, limit: int = 60) -> str:
    """A user's value as it may stand in a message: short, and with no control characters."""
    if isinstance(value, int) and value.bit_length() > 160:
        return "a huge number"  # repr() itself refuses the largest ones
    if isinstance(value, str):
        cut = value if len(value) <= limit else value[:limit] + "..."
        return repr(cut).replace("\\\\", "\\")  # a Windows path must read as it was typed
    if value is None or isinstance(value, int | float):
        return repr(value)
    return f"a value of type {type(value).__name__}"


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing when none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    typed = word[:100].casefold() if isinstance(word, str) else ""
    close = difflib.get_close_matches(typed, by_folded, n=1)
    return f" Did you mean {quote(by_folded[close[0]])}?" if close else ""
