"""Running the command line in a test: in this process, or as a real one."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import ludolog
from ludolog.cli.app import app
from tests.toys import Counting, Secrets

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "ludolog"]
SETTINGS = ("LUDOLOG_DB", "LUDOLOG_RULES", "LUDOLOG_DEBUG", "NO_COLOR", "FORCE_COLOR")
TOYS = "tests.toys:Counting tests.toys:Secrets"

on_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def run(command, *, exits=0, **settings):
    """Run a command line, which must end with that exit status."""
    result = CliRunner().invoke(app, command, catch_exceptions=False, **settings)
    assert result.exit_code == exits, result.output
    return result


def printed(command, *typed, status=0):
    """What a command prints, given these lines of input."""
    return run(command, exits=status, input="".join(f"{line}\n" for line in typed)).output


def data(command, **settings):
    """The one JSON value that a command prints with --json."""
    return json.loads(run(f"{command} --json", **settings).stdout)


def error(command, *, exits=1, **settings):
    """The error that a command prints with --json, and nothing beside it."""
    result = run(f"{command} --json", exits=exits, **settings)
    assert result.stdout == ""
    found = json.loads(result.stderr)
    assert list(found) == ["code", "message"]
    return found


def stored(path="ludolog.db"):
    return ludolog.open(path, rules=[Counting, Secrets], synchronous="normal")


def environment(**settings):
    return os.environ | {"PYTHONPATH": str(ROOT)} | settings


def process(*words, env=None, **settings):
    settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | settings
    return subprocess.run([*PROGRAM, *words], env=environment(**env or {}), timeout=120, **settings)


def screen(*words):
    """The program on a pseudo-terminal."""
    import pexpect

    settings = environment(TERM="xterm", NO_COLOR="1")
    command = [*PROGRAM[1:], *words]
    return pexpect.spawn(PROGRAM[0], command, env=settings, encoding="utf-8", timeout=60)
