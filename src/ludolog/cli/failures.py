"""How a command ends: an exit status, and a message on standard error but never a traceback."""

import errno
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from traceback import FrameSummary, extract_tb

import typer

from ludolog.cli import output
from ludolog.cli.urls import hide_passwords
from ludolog.errors import IllegalMove, LudologError

DONE, REFUSED, WRONG_USAGE = 0, 1, 2
# What a shell reports for a program that SIGINT or SIGPIPE has ended.
INTERRUPTED, PIPE_CLOSED = 130, 141

#: By an error's code, what to do about it on the command line.
_ADVICE = {
    "was-open": " Add --reopen.",
    "out-of-time": " The host can run 'ludolog timeouts' or 'ludolog add-time'.",
}


class WrongUsage(LudologError):
    """The command line makes no sense, whatever is in the database. The exit status is 2."""

    code = "usage"


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the imports of an optional dependency: says how to install it if it is missing."""
    try:
        yield
    except ImportError as error:
        message = f'This needs the extra "{extra}": pip install "ludolog[{extra}]"'
        raise LudologError(message, code="missing-extra") from error


def exit_status(run: Callable[[], None], words: Sequence[str]) -> int:
    """Run the command in `words`, report what went wrong if anything did, and give its status."""
    hint = ""
    try:
        _run_and_flush(run)
    except typer.Exit as stop:
        return stop.exit_code
    except (KeyboardInterrupt, typer.Abort):
        status, code, message = INTERRUPTED, "interrupted", "Interrupted."
    except typer.TyperException as error:
        status, code, message = error.exit_code, WrongUsage.code, error.format_message()
        if context := getattr(error, "ctx", None):
            hint = f"\nTry '{context.command_path} --help'."
    except LudologError as error:
        status = WRONG_USAGE if isinstance(error, WrongUsage) else REFUSED
        code, message = error.code, error.message
        message += _ADVICE.get(code, "")
        hint = f" [{code}]" if isinstance(error, IllegalMove) else ""
    except Exception as error:
        if _is_closed_pipe(error):
            _discard_output()
            return PIPE_CLOSED
        if os.environ.get("LUDOLOG_DEBUG"):
            raise
        status, (code, message) = REFUSED, _unexpected(error)
    else:
        return DONE
    message = hide_passwords(message, [*words, os.environ.get("LUDOLOG_DB", "")])
    with suppress(OSError):
        if "--json" in words:
            output.say(json.dumps({"code": code, "message": message}), err=True)
        else:
            output.say(("Error:", "bold red"), f" {message}{hint}", err=True)
    return status


def _run_and_flush(run: Callable[[], None]) -> None:
    try:
        run()
    except Exception as error:
        # Python wraps a KeyboardInterrupt that arrives while it makes a class.
        causes = error.__cause__, error.__cause__ and error.__cause__.__cause__
        if any(isinstance(cause, KeyboardInterrupt) for cause in causes):
            raise KeyboardInterrupt from None
        raise
    finally:
        output.flush()


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and getattr(error, "errno", None) == errno.EINVAL:
        return _is_from_output(error)  # Windows has no better word for it
    return isinstance(error, BrokenPipeError)


def _is_from_output(error: Exception) -> bool:
    return _origin(error).filename == output.__file__


def _unexpected(error: Exception) -> tuple[str, str]:
    if isinstance(error, OSError) and _is_from_output(error):
        _discard_output()
        return "cannot-write", f"Cannot write the output: {error.strerror}."
    advice = "This is a bug in that code. Set LUDOLOG_DEBUG=1 to see how it got there."
    return "crash", f"{describe_crash(error)}\n{advice}"


def describe_crash(error: Exception) -> str:
    place = _origin(error)
    where = f"{place.name} ({place.filename}, line {place.lineno})"
    return f"{type(error).__name__} in {where}: {str(error)[:500]}"


def _origin(error: Exception) -> FrameSummary:
    return extract_tb(error.__traceback__)[-1]


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, and would complain again."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
