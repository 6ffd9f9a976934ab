"""The command line, run in this process for speed."""

import json
from pathlib import Path

from typer.testing import CliRunner

from ludolog.cli.app import app

ROOT = Path(__file__).parents[2]


def run(command, *typed, status=0):
    """What a command prints, given these lines of input."""
    lines = "".join(f"{line}\n" for line in typed)
    result = CliRunner().invoke(app, command.split(), input=lines)
    assert result.exit_code == status, result.output
    return result.output


def run_json(command):
    return json.loads(run(f"{command} --json"))
