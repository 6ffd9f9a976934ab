"""Paths as each system writes them, in errors, in hints and on a Windows share."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ludolog.cli.output import for_shell
from tests.cli.terminal import data, error, run

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize(
    "command", ["list --db", "import", "restore", "salvage out.db --db", "rules --rules"]
)
def test_an_error_names_a_path_as_it_was_typed(command):
    path = r"games\new\club.py" + ":Game" * ("--rules" in command)
    assert f"'{path}'" in error(f"{command} '{path}'")["message"]


def test_code_in_a_file_on_a_drive_still_needs_its_object():
    assert "module:object" in error(r"rules 'C:\games\club.py'")["message"]


def test_the_systems_shell_reads_a_hint_as_it_was_meant():
    words = ["g:what-if@3", "--db", r"C:\My games\club.db", "R&D (old)", "Ann's", "a,b^|", ""]
    words += ['say "hi"', "ends\\"]
    echo = for_shell(sys.executable, "-c", "import sys; print(ascii(sys.argv[1:]))", *words)
    done = subprocess.run(echo, shell=True, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == ascii(words)


@pytest.fixture(params=["share", "long"])
def far_folder(request, folder):
    """A folder whose path begins with two backslashes."""
    if sys.platform != "win32":
        pytest.skip("only Windows has such paths")
    if request.param == "long":
        yield Path(rf"\\?\{folder}")
        return
    if "LUDOLOG_SHARE" not in os.environ:
        pytest.skip(r"needs a folder like \\localhost\share in LUDOLOG_SHARE")
    with tempfile.TemporaryDirectory(dir=os.environ["LUDOLOG_SHARE"]) as path:
        yield Path(path)


def test_a_store_on_a_share_is_played_backed_up_and_restored(far_folder):
    live, copy = far_folder / "the club #1.db", far_folder / "copy.db"
    run(f"new tikal --name g --seed 7 --db '{live}'")
    run(f"move g lay 2,3 r4 --db '{live}'")
    run(f"backup '{copy}' --db '{live}'")
    run(f"undo g --db '{live}'")
    run(f"restore '{copy}' --replace --db '{live}'")
    assert data(f"show g --db '{live}'")["ply"] == 1
