"""Release 2, taken from Git and imported under another name, as a yardstick for the bots."""

import atexit
import io
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from zipfile import ZipFile

COMMIT, NAME = "a05c018", "ludolog_2"


@cache
def _unpack():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    command = ["git", "archive", "--format=zip", f"{COMMIT}:src/ludolog"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[1])
    ZipFile(io.BytesIO(archive)).extractall(folder / NAME)
    for path in folder.rglob("*.py"):
        source = re.sub(
            r'(from |import |")ludolog(?=[. \n])', rf"\1{NAME}", path.read_text("utf-8")
        )
        path.write_text(source, "utf-8")
    sys.path.append(str(folder))


def module(name):
    _unpack()
    return import_module(f"{NAME}.{name}")


def start(game, players, seed, options=None):
    """Its opening position. A seed deals the same as today, so a game can be played in both."""
    rules = getattr(module(f"games.{game}"), game.title())()
    return module("projections.position").start(rules, players, seed=seed, options=options)
