import re
import runpy
import shlex

import pytest
from typer.testing import CliRunner

import ludolog
from ludolog.cli.app import app
from tests.cli.terminal import ROOT, run

generate = runpy.run_path(str(ROOT / "cli" / "generate.py"))
COMMANDS = generate["commands"]()
TRANSCRIPTS = sorted((ROOT / "cli" / "transcripts").glob("*.txt"))


def test_the_commands_that_were_released_are_still_there():
    released = (
        "backup branch demo diff export fuzz import list log move moves new play redo replay rules "
        "serve show simulate stats tree undo verify"
    )
    assert set(COMMANDS) >= set(released.split())


def test_the_reference_is_what_the_code_generates():
    written = generate["README"].read_text(encoding="utf-8")
    assert written == generate["reference"](), "Run: python cli/generate.py"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_has_help(name):
    command = COMMANDS[name]
    assert command.help
    assert [one.name for one in command.params if not one.help] == []
    assert f"Usage: ludolog {name}" in run([name, "--help"]).stdout


def test_the_bare_command_lists_every_other():
    assert re.findall(r"^  ([a-z][a-z-]+)  ", run([]).stdout, re.MULTILINE) == list(COMMANDS)


def test_version_is_the_packages():
    assert run("--version").stdout == f"ludolog {ludolog.__version__}\n"


def test_there_are_transcripts():
    assert len(TRANSCRIPTS) >= 3


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_a_transcript_replays(path, folder):
    text = re.sub(r"^#.*\n", "", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    before, *exchanges = re.split(r"^\$ ludolog ", text, flags=re.MULTILINE)
    assert exchanges and not before.strip()
    for exchange in exchanges:
        command, *shown = exchange.strip().split("\n")
        status = int(shown.pop()[6:-1]) if shown[-1].startswith("[exit ") else 0
        result = CliRunner().invoke(app, shlex.split(command))
        pattern = "".join("(.*\n)*" if line == "..." else re.escape(f"{line}\n") for line in shown)
        assert re.fullmatch(pattern, result.output), f"$ ludolog {command}\n{result.output}"
        assert result.exit_code == status, command
